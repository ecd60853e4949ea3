//! Judging what Whisper wrote: whether it is speech at all, and whether the speaker is done.

/// Whisper learnt from subtitles, and writes these for sounds that are not speech.
const STOCK_PHRASES: &str =
    "you|thank you|thanks|thank you very much|bye|bye bye|okay|oh|so|the|and|danke|vielen dank|tschüss";
const CREDITS: [&str; 6] = [
    "thanks for watching",
    "thank you for watching",
    "subtitles by",
    "untertitel der",
    "untertitel im auftrag",
    "untertitelung",
];
const FILLERS: &str = "um uh uhm erm hm hmm mm mhm äh ähm öhm";
/// Whisper puts a full stop even after these, though a sentence hardly ends with one.
const LEAD_ONS: &str = "a an the my your our their and or but because if whether than to of for with about from into \
    at as like i i'm i'd we very maybe und oder aber weil dass ob wenn sondern der die dem den des eine einen einem einer \
    eines mein meine für von vom zum zur im ich";
const INTERJECTIONS: &str = "stop wait no yes stopp halt warte moment nein ja";

/// Mean probabilities of the tokens.
const LEAST_CONFIDENCE: f32 = 0.2;
const LEAST_STOCK_CONFIDENCE: f32 = 0.45;

/// The words that were really spoken, perhaps none.
pub(crate) fn spoken(written: &str, confidence: f32) -> String {
    let text = without_repeats(&without_annotations(written));
    let phrase = words(&text).collect::<Vec<_>>().join(" ");
    let is_stock = STOCK_PHRASES.split('|').any(|stock| stock == phrase);
    let is_invented = confidence < if is_stock { LEAST_STOCK_CONFIDENCE } else { LEAST_CONFIDENCE }
        || (CREDITS.iter().any(|credit| phrase.starts_with(credit)) && words(&text).count() < 8);
    if is_invented || words(&text).all(|word| is_among(&word, FILLERS)) { String::new() } else { text }
}

pub(crate) fn looks_finished(text: &str) -> bool {
    let text = text.trim_end_matches(['"', '”', '“', '»', '\'']);
    let last = words(text).last().unwrap_or_default();
    match text.chars().next_back() {
        Some('?' | '!' | '？' | '！' | '。' | '؟' | '।') => true,
        Some('.') => !text.ends_with("..") && !is_among(&last, LEAD_ONS) && !is_among(&last, FILLERS),
        _ => false,
    }
}

/// Whether a scrap of speech is a call such as "Stop!" that cannot be the echo of `played`.
pub(crate) fn is_interjection(text: &str, played: &str) -> bool {
    words(text).any(|word| is_among(&word, INTERJECTIONS) && !words(played).any(|other| other == word))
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
        next.starts_with(' ') && last.trim().starts_with(next.trim()) && !is_number(next.trim())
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
        for (written, confidence, expected) in [
            (" [BLANK_AUDIO]", 0.9, ""),
            (" (wind blowing) *sighs* ♪ la ♪ .", 0.9, ""),
            (" Thank you.", 0.4, ""),
            (" Thank you.", 0.8, "Thank you."),
            (" Thanks for watching!", 0.9, ""),
            (" Untertitel im Auftrag des ZDF, 2020", 0.9, ""),
            (" Tell me. Tell me. Tell", 0.8, "Tell me."),
            (" Well... 1.1.1.1 it is.", 0.8, "Well... 1.1.1.1 it is."),
            (" Hmm.", 0.9, ""),
            (" Purple monkey.", 0.1, ""),
            (" - Hello [cough] there.", 0.5, "Hello there."),
            (" What is 3 * 4?", 0.8, "What is 3 * 4?"),
        ] {
            assert_eq!(spoken(written, confidence), expected, "{written}");
        }
    }

    #[test]
    fn a_sentence_is_finished_unless_it_trails_off() {
        for text in ["Tell me more.", "What is it for?", "Mach das Licht aus.", "He said \"go.\"", "你好。"] {
            assert!(looks_finished(text), "{text}");
        }
        for text in ["I would like to.", "So I thought...", "First,", "Tell me", "Ich möchte, ähm.", "Rom und.", ""] {
            assert!(!looks_finished(text), "{text}");
        }
    }
}
