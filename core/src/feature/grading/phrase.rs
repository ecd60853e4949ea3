//! Finds set phrases among words. A list of phrases is written as `"one phrase|another"`.

/// In lower case, without punctuation.
pub(crate) fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace('’', "'");
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'').map(|word| word.trim_matches('\''));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The number of words in the longest of `phrases` that `words` begin with.
pub(crate) fn leading(words: &[impl AsRef<str>], phrases: &str) -> Option<usize> {
    let length = |phrase: &str| {
        let mut words = words.iter().map(AsRef::as_ref);
        phrase.split(' ').try_fold(0, |length, word| (words.next() == Some(word)).then_some(length + 1))
    };
    phrases.split('|').filter_map(length).max()
}

/// What is left after any number of `phrases`.
pub(crate) fn skip<'a>(mut words: &'a [String], phrases: &str) -> &'a [String] {
    while let Some(length) = leading(words, phrases) {
        words = &words[length..];
    }
    words
}

/// The `4` of "4, because it is twice 2".
pub(crate) fn before_reason(text: &str) -> Option<&str> {
    let begins_reason = |at: &usize| {
        let word = text[at + 1..].split([' ', ',']).next().unwrap_or_default();
        ["because", "since", "weil", "denn"].iter().any(|reason| word.eq_ignore_ascii_case(reason))
    };
    text.match_indices(' ').map(|(at, _)| at).find(begins_reason).map(|at| text[..at].trim_end_matches([',', ' ']))
}

pub(crate) fn has_or(text: &str) -> bool {
    words(text).iter().any(|word| word == "or" || word == "oder")
}
