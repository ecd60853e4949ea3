//! From an answer's Markdown, as it streams, to sentences that can be spoken.

mod formula;
mod prose;
mod splitter;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use whatlang::Detector;

use super::models::VOICES;
use splitter::Splitter;

/// Fewer letters than this say little about their language.
const TELLING_LETTERS: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sentence {
    pub text: String,
    /// A code such as `de`.
    pub language: String,
}

pub(crate) struct Narration {
    splitter: Splitter,
    /// Still in Markdown.
    sentences: VecDeque<String>,
    language: String,
}

impl Narration {
    pub(crate) fn new(language: &str) -> Self {
        Self { splitter: Splitter::default(), sentences: VecDeque::new(), language: language.into() }
    }

    /// An answer is taken to be in the user's language until a sentence is clearly in another.
    pub(crate) fn expect_language(&mut self, language: &str) {
        language.clone_into(&mut self.language);
    }

    pub(crate) fn push(&mut self, markdown: &str) {
        self.sentences.extend(self.splitter.push(markdown));
    }

    /// The text so far is complete.
    pub(crate) fn flush(&mut self) {
        self.sentences.extend(std::mem::take(&mut self.splitter).finish());
    }

    pub(crate) fn clear(&mut self) {
        self.splitter = Splitter::default();
        self.sentences.clear();
    }

    pub(crate) fn next_sentence(&mut self) -> Option<Sentence> {
        loop {
            let markdown = self.sentences.pop_front()?;
            let without_formulas = prose::plain(&markdown, |_| String::new());
            if let Some(language) = other_language(&without_formulas, &self.language) {
                self.language = language.into();
            }
            let text = prose::plain(&markdown, |latex| formula::spoken(latex, &self.language));
            if text.contains(char::is_alphanumeric) {
                return Some(Sentence { text, language: self.language.clone() });
            }
        }
    }
}

fn other_language(text: &str, current: &str) -> Option<&'static str> {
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
