//! Answers in words. Since other words can say the same, none is ever called wrong.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::choice::bare;
use super::{Grade, Slip, is_too_long, phrase};

/// Between answers of which any one will do.
pub(crate) const ALTERNATIVE: &str = " | ";
/// In a shorter word, another letter makes another word.
const SHORTEST_WITH_TYPO: usize = 5;
const OPENINGS: &str = "it's|it is|that's|i think|es ist|das ist|the|a|an|to";
const BLANKS: [&str; 3] = ["[…]", "__", "..."];

pub(crate) fn words(given: &str, key: &str, question: &str) -> Grade {
    if given.trim() == key.trim() {
        return Grade::Right;
    } else if is_too_long(given) || is_too_long(key) || bare(given).is_empty() {
        return Grade::Unsure;
    }
    let (said, asked) = (bare(given), format!(" {} ", bare(question)));
    let answers = Vec::from_iter(
        key.split(ALTERNATIVE)
            .chain([key])
            .flat_map(|it| [bare(&it.replace(['(', ')'], "")), bare(&without_asides(it))]),
    );
    // Where the question has the same words, it may be about their case or punctuation.
    if asked.contains(&format!(" {said} ")) && said.contains(' ')
        || key
            .split(ALTERNATIVE)
            .any(|key| differs_in_telling_case(given, key) || may_test_spelling(given, key, question))
    {
        Grade::Unsure
    } else if answers
        .iter()
        .any(|answer| *answer == said || is_introduced(&said, answer) || fills(question, answer, given))
    {
        Grade::Right
    } else if answers.iter().any(|answer| is_without_accents(&said, answer)) {
        Grade::Nearly(Slip::Accent)
    } else if answers.iter().any(|answer| is_typo(&said, answer)) {
        Grade::Nearly(Slip::Typo)
    } else {
        Grade::Unsure
    }
}

/// In `Co`, `Aa`, `Sie` and `NaCl`, other capitals make another answer. In `DNA` and `Paris` they do not.
fn differs_in_telling_case(given: &str, key: &str) -> bool {
    let [given, key] = [given, key].map(|text| text.trim().trim_end_matches(['.', '!']));
    let (length, capitals) = (key.chars().count(), key.chars().filter(|c| c.is_uppercase()).count());
    let is_telling = match (length, capitals) {
        _ if key.contains([' ', '-']) => false,
        (..=2, _) | (3, 1..=2) => true,
        _ => key.chars().skip(1).any(char::is_uppercase) && key.chars().any(char::is_lowercase),
    };
    is_telling && given != key && given.to_lowercase() == key.to_lowercase()
}

/// Whether the two differ in an apostrophe, or in the case of a word that the question leaves open, as `(e/E)ssen` does.
fn may_test_spelling(given: &str, key: &str, question: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let has_apostrophe = |text: &str| text.contains(['\'', '’']);
    let is_left_open =
        letters(key).chars().count() > 3 && !question.contains(key) && letters(question).contains(&letters(key));
    bare(given) == bare(key) && (has_apostrophe(key) && !has_apostrophe(given) || is_left_open && !given.contains(key))
}

/// "It's the dog" for `dog`.
fn is_introduced(said: &str, answer: &str) -> bool {
    said.strip_suffix(answer)
        .is_some_and(|start| start.ends_with(' ') && phrase::skip(&phrase::words(start), OPENINGS).is_empty())
}

/// Whether `said` is `word` with words from around the question's blank.
pub(super) fn fills(question: &str, word: &str, said: &str) -> bool {
    let Some((before, after)) = BLANKS.iter().find_map(|blank| question.split_once(blank)) else { return false };
    let [before, word, after, said] = [before, word, after, said].map(|text| format!(" {} ", bare(text)));
    said.match_indices(&word).any(|(at, _)| {
        let (left, right) = (&said[..=at], &said[at + word.len() - 1..]);
        left.len() + right.len() > 2 && before.ends_with(left) && after.starts_with(right)
    })
}

/// `run` of `(to) run`.
fn without_asides(text: &str) -> String {
    let mut parts = text.split('(');
    let first = parts.next().unwrap_or_default();
    parts.fold(first.to_owned(), |kept, part| kept + part.split_once(')').map_or(part, |(_, after)| after))
}

fn is_without_accents(said: &str, answer: &str) -> bool {
    let unmarked = |text: &str| text.replace('ß', "ss").nfd().filter(|c| !is_combining_mark(*c)).collect::<String>();
    let spelt_out = answer.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue");
    [answer, &spelt_out].iter().any(|answer| unmarked(answer) == unmarked(said))
}

fn is_typo(said: &str, answer: &str) -> bool {
    let figures = |text: &str| text.replace(|c: char| c.is_alphabetic() || c == ' ' || c == '\'', "");
    answer.chars().count() >= SHORTEST_WITH_TYPO
        && figures(said) == figures(answer)
        && strsim::osa_distance(said, answer) == 1
}
