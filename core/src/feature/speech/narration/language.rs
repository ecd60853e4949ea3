//! Noticing that an answer has changed its language.

use whatlang::Detector;

use crate::feature::speech::models::VOICES;

/// Fewer letters than this say little about their language.
const TELLING_LETTERS: usize = 20;

pub(super) fn other_than(current: &str, text: &str) -> Option<&'static str> {
    if text.matches(char::is_alphabetic).count() < TELLING_LETTERS {
        return None;
    }
    let best = Detector::with_allowlist(VOICES.map(|voice| voice.detected_as).into()).detect_lang(text)?;
    // It need not be told from its neighbours, only from the language so far.
    let rivals = match VOICES.iter().find(|voice| voice.language == current) {
        Some(voice) if voice.detected_as == best => return None,
        Some(voice) => Detector::with_allowlist(vec![best, voice.detected_as]),
        None => Detector::new(),
    };
    rivals.detect(text).filter(|found| found.lang() == best && found.is_reliable())?;
    VOICES.iter().find(|voice| voice.detected_as == best).map(|voice| voice.language)
}
