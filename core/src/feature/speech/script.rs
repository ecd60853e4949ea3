//! The sentences of one answer, and how far they have been spoken.
//!
//! A voice does not say where its words lie, so the place within a sentence is taken from the share that was played.

use std::collections::VecDeque;

use super::narration::{Narration, Sentence};
use super::turn::Playback;

/// So many say where an answer was cut off, and may come back as an echo.
const LAST_WORDS: usize = 10;
/// For an echo, since the place is an estimate.
const WORDS_AHEAD: usize = 3;

pub(crate) struct Script {
    pub narration: Narration,
    sentences: Vec<Sentence>,
    /// The sentence that sounds, or is the next to.
    current: usize,
    /// The lengths of the current sentence and those after it, as far as the speaker has them, in samples.
    lengths: VecDeque<usize>,
    /// Of the current one.
    played: usize,
    is_hushed: bool,
}

impl Script {
    pub(crate) fn new(language: &str) -> Self {
        let (sentences, lengths) = Default::default();
        Self { narration: Narration::new(language), sentences, current: 0, lengths, played: 0, is_hushed: false }
    }

    /// For the next answer.
    pub(crate) fn clear(&mut self) {
        self.narration.clear();
        self.sentences.clear();
        self.go_to(0);
    }

    /// Adds a question, which is read even if what went before it was cut off.
    pub(crate) fn follow_up(&mut self, question: &str) {
        if self.is_hushed {
            self.clear();
        }
        self.narration.flush();
        self.narration.push(question);
        self.narration.flush();
    }

    /// The first that the speaker does not have.
    pub(crate) fn next(&mut self) -> Option<&Sentence> {
        let next = self.current + self.lengths.len();
        if next == self.sentences.len() {
            self.sentences.extend(self.narration.next_sentence());
        }
        self.sentences.get(next).filter(|_| !self.is_hushed)
    }

    /// The speaker has been given the [next](Self::next) one.
    pub(crate) fn queue(&mut self, length: usize) {
        self.lengths.push_back(length);
    }

    /// Takes how many samples the speaker still has.
    pub(crate) fn follow(&mut self, left: usize) {
        if self.is_hushed {
            return;
        }
        self.played = self.lengths.iter().sum::<usize>().saturating_sub(left);
        while let Some(length) = self.lengths.pop_front_if(|length| *length <= self.played) {
            (self.current, self.played) = (self.current + 1, self.played - length);
        }
    }

    /// With its number.
    pub(crate) fn sounding(&self) -> Option<(usize, &Sentence)> {
        self.sentences
            .get(self.current)
            .filter(|_| !self.lengths.is_empty() && !self.is_hushed)
            .map(|it| (self.current, it))
    }

    /// It goes on between two sentences.
    pub(crate) fn playback(&self) -> Playback {
        let has_begun = self.current > 0 || !self.lengths.is_empty();
        if !has_begun || self.is_hushed || self.current == self.sentences.len() {
            return Playback::Silent;
        }
        // A reply may come while the next sentence sounds.
        let recent = &self.sentences[self.current.saturating_sub(1)..=self.current];
        if recent.iter().any(|sentence| sentence.text().ends_with('?')) {
            Playback::Question
        } else {
            Playback::Statement
        }
    }

    /// Returns the last words that were heard, if any are left unsaid.
    pub(crate) fn hush(&mut self, expects_more: bool) -> Option<String> {
        let is_cut = !self.is_hushed && (self.next().is_some() || self.current < self.sentences.len() || expects_more);
        self.is_hushed = true;
        is_cut.then(|| self.last_words(0))
    }

    pub(crate) fn echo(&self) -> String {
        self.last_words(WORDS_AHEAD)
    }

    /// Goes back to what the user has just heard: a sentence, or after the end, all.
    pub(crate) fn repeat(&mut self) {
        let is_under_way = self.lengths.front().is_some_and(|length| 2 * self.played >= *length);
        self.go_to(if self.current == self.sentences.len() {
            0
        } else {
            self.current.saturating_sub(usize::from(!is_under_way))
        });
    }

    /// Begins the current sentence anew, as for another speed.
    pub(crate) fn restart_sentence(&mut self) {
        if !self.is_hushed {
            self.go_to(self.current);
        }
    }

    fn go_to(&mut self, sentence: usize) {
        (self.current, self.played, self.is_hushed) = (sentence, 0, false);
        self.lengths.clear();
    }

    fn last_words(&self, ahead: usize) -> String {
        let text = self.sentences.get(self.current).map(Sentence::text).unwrap_or_default();
        let reached = self.lengths.front().map_or(0, |length| text.len() * self.played / length.max(&1));
        let begun = text[..text.floor_char_boundary(reached)].matches(' ').count() + ahead;
        let before =
            Vec::from_iter(self.sentences[self.current.saturating_sub(2)..self.current].iter().map(Sentence::text));
        let words = before.iter().flat_map(|sentence| sentence.split(' ')).chain(text.split_whitespace().take(begun));
        let words = Vec::from_iter(words);
        words[words.len().saturating_sub(LAST_WORDS + ahead)..].join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three sentences of 100 samples each.
    fn played(samples: usize) -> Script {
        let mut script = Script::new("en");
        script.narration.push("One two. Aaa bbb ccc ddd. Really?");
        script.narration.flush();
        while script.next().is_some() {
            script.queue(100);
        }
        script.follow(300 - samples);
        script
    }

    #[test]
    fn it_knows_up_to_which_word_it_was_heard() {
        assert_eq!(played(0).hush(false).unwrap(), "");
        assert_eq!(played(160).hush(false).unwrap(), "One two. Aaa bbb");
        assert_eq!(played(300).hush(false), None);
        assert_eq!(played(300).hush(true).unwrap(), "Aaa bbb ccc ddd. Really?");
        let expected = [Playback::Statement, Playback::Question, Playback::Silent];
        assert_eq!([160, 250, 300].map(|samples| played(samples).playback()), expected);
    }

    #[test]
    fn it_repeats_what_was_just_heard_even_after_a_stop() {
        for (samples, expected) in
            [(180, "Aaa bbb ccc ddd."), (210, "Aaa bbb ccc ddd."), (120, "One two."), (300, "One two.")]
        {
            let mut script = played(samples);
            script.hush(false);
            assert_eq!(script.next(), None);
            script.repeat();
            assert_eq!(script.next().unwrap().text(), expected, "{samples}");
        }
    }
}
