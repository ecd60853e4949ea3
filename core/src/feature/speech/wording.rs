//! Judging what Whisper wrote: whether it is speech at all, and whether the speaker is done.

const FILLERS: &str = "um uh uhm erm hm hmm mm mhm äh ähm öhm";
/// Whisper puts a full stop even after these, though a sentence hardly ends with one.
const LEAD_ONS: &str = "a an the my your our their and or but because if whether than to of for with about from into \
    at as like equals plus minus times gleich durch i i'm i'd we very maybe und oder aber weil dass ob wenn sondern der die dem den des eine einen einem einer \
    eines mein meine für von vom zum zur im ich";

/// In words. A shorter one, such as "Please tell me", is often only a beginning.
const SHORTEST_STATEMENT: usize = 4;

/// What Whisper has made of a stretch of sound.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Heard {
    /// Empty for a noise.
    pub text: String,
    /// From 0 to 1.
    pub confidence: f32,
    /// By its melody, and by how sure Whisper is of its last mark.
    pub ending: Ending,
}

/// Whether the speaker is done.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ending {
    Sure,
    Likely,
    #[default]
    Doubtful,
    Open,
}

/// The words that were really spoken, perhaps none.
pub(crate) fn spoken(written: &str) -> String {
    // Whisper quotes what sounds like an order.
    let unquoted = written.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|it| !it.contains('"'));
    let text = without_repeats(&without_annotations(unquoted.unwrap_or(written)));
    if words(&text).all(|word| is_among(&word, FILLERS)) { String::new() } else { text }
}

impl Ending {
    /// `is_reply` is for an answer to a question, which need be no sentence, and which is judged once it has gone.
    pub(crate) fn of(text: &str, by_sound: Self, is_reply: bool) -> Self {
        let text = text.trim_end_matches(['"', '”', '“', '»', '\'']);
        let last = words(text).last().unwrap_or_default();
        // The letter of an option is no article.
        let is_letter = is_reply && last.len() == 1 && words(text).count() == 1;
        let leads_on = (is_among(&last, LEAD_ONS) || is_among(&last, FILLERS)) && !is_letter;
        let by_words = match text.chars().next_back() {
            Some('?' | '!' | '？' | '！' | '。' | '؟' | '।') => Self::Sure,
            _ if leads_on || text.ends_with("..") => Self::Open,
            Some('.') if words(text).count() < SHORTEST_STATEMENT => Self::Likely,
            Some('.') => Self::Sure,
            // Whisper puts no full stop after a word or two.
            Some(last) if last.is_alphanumeric() && (is_reply || words(text).count() <= 2) => Self::Doubtful,
            _ => Self::Open,
        };
        by_words.max(if is_reply { Self::Doubtful } else { by_sound })
    }
}

/// Whether all of the words are among those that were played.
pub(crate) fn is_within(text: &str, played: &str) -> bool {
    words(text).all(|word| words(played).any(|other| other == word))
}

/// Joins stretches of speech, any of which may be empty.
pub(crate) fn join<'a>(parts: impl IntoIterator<Item = &'a String>) -> String {
    parts.into_iter().map(String::as_str).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// In lower case, without punctuation.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|character: char| !character.is_alphanumeric() && character != '\'');
    words.filter(|word| word.contains(char::is_alphanumeric)).map(str::to_lowercase)
}

pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// In a short window Whisper sometimes writes a sentence again and again, until it is cut off.
fn without_repeats(text: &str) -> String {
    let mut sentences = Vec::from_iter(text.split_inclusive(['.', '?', '!']));
    let is_number = |text: &str| text.starts_with(|digit: char| digit.is_ascii_digit());
    sentences.dedup_by(|next, last| {
        next.starts_with(' ')
            && last.trim().to_lowercase().starts_with(&next.trim().to_lowercase())
            && !is_number(next.trim())
    });
    sentences.concat()
}

/// Drops `[BLANK_AUDIO]`, `(wind blowing)`, `*laughs*`, `♪ lyrics ♪` and the marks of a new speaker.
fn without_annotations(written: &str) -> String {
    let (mut text, mut closer) = (String::new(), None);
    for character in written.trim_start_matches([' ', '-', '>']).chars() {
        match (closer, character) {
            (Some(_), _) => closer = closer.filter(|closer| *closer != character),
            (None, '[') => closer = Some(']'),
            (None, '(') => closer = Some(')'),
            (None, '♪') => closer = Some('♪'),
            (None, '*') if written.matches('*').count() > 1 => closer = Some('*'),
            (None, _) => text.push(character),
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_whisper_invents_is_dropped() {
        for (written, expected) in [
            (" [BLANK_AUDIO]", ""),
            (" (wind blowing) *sighs* ♪ la ♪ .", ""),
            (" Tell me. Tell me. Tell", "Tell me."),
            (" Well... 1.1.1.1 it is.", "Well... 1.1.1.1 it is."),
            (" Hmm.", ""),
            (" \"Stop.\"", "Stop."),
            (" - Hello [cough] there.", "Hello there."),
            (" What is 3 * 4?", "What is 3 * 4?"),
        ] {
            assert_eq!(spoken(written), expected, "{written}");
        }
    }

    #[test]
    fn a_sentence_is_finished_unless_it_trails_off() {
        use Ending::{Doubtful, Likely, Open, Sure};
        let check = |texts: &[&str], by_sound, is_reply, expected| {
            texts.iter().for_each(|text| assert_eq!(Ending::of(text, by_sound, is_reply), expected, "{text}"));
        };
        let finished = ["Tell me some more.", "What for?", "Mach das Licht aus.", "He said to \"go.\"", "你好。"];
        check(&finished, Sure, false, Sure);
        check(&finished, Doubtful, false, Doubtful);
        check(&["Please tell me."], Sure, false, Likely);
        check(&["seven", "Thank you"], Sure, false, Doubtful);
        check(&["A.", "x equals 4", "I think it is twelve."], Sure, true, Doubtful);
        check(
            &["I would like to.", "So I thought...", "First,", "Tell me all", "Ich möchte, ähm.", "Rom und.", ""],
            Sure,
            false,
            Open,
        );
        check(&["x equals.", "It is a."], Sure, true, Open);
    }
}
