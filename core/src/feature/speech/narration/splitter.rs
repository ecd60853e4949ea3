//! Cutting streamed Markdown into sentences, and leaving out the code blocks.
//!
//! The cuts do not depend on how the text was divided when it arrived.

use std::mem;

use waggle_markup::END_OF_LANGUAGE;

use crate::feature::speech::wording::is_among;

/// In bytes. A longer sentence is cut at a space, so that speech can begin.
const LONG: usize = 300;
/// Cut anywhere, even in a formula that never closes.
const TOO_LONG: usize = 1000;
/// The first sentence is cut after a clause of this length, so that its sound comes sooner.
const FIRST_CLAUSE: usize = 12;
const ABBREVIATIONS: &str = "dr mr mrs ms prof st vs fig approx bzw ca nr vgl ggf evtl inkl sog abb mio mrd";
const CLOSERS: [char; 9] = ['*', '_', '"', '\'', ')', '”', '“', '’', '»'];

#[derive(Default)]
pub(crate) struct Splitter {
    sentence: String,
    /// What ends the code span or formula that is open.
    closer: Option<&'static str>,
    /// The marks that opened the code block that is open.
    fence: Option<String>,
    has_begun: bool,
}

impl Splitter {
    pub(crate) fn push(&mut self, markdown: &str) -> Vec<String> {
        let mut sentences = Vec::new();
        for character in markdown.chars() {
            if let Some(sentence) = self.take(character) {
                self.has_begun |= !sentence.trim().is_empty();
                sentences.push(sentence);
            }
        }
        sentences
    }

    pub(crate) fn finish(mut self) -> Option<String> {
        self.end_line()
    }

    fn take(&mut self, next: char) -> Option<String> {
        // A fold is parsed together with its summary.
        let awaits_summary = matches!(self.sentence.trim(), "<details>" | "<details open>");
        if next == '\n' && !awaits_summary && !matches!(self.closer, Some("$$" | r"\]" | "</summary>")) {
            return self.end_line();
        }
        if self.fence.is_some() || fence(&self.sentence).is_some() {
            self.sentence.extend((self.sentence.len() < LONG).then_some(next));
            return None;
        }
        if self.sentence.len() >= TOO_LONG {
            self.closer = None;
        }
        let is_over = self.sentence.len() >= TOO_LONG || (self.closer.is_none() && self.ends_before(next));
        let finished = is_over.then(|| mem::take(&mut self.sentence));
        self.sentence.push(next);
        self.closer = self.closer_after(next);
        finished
    }

    fn end_line(&mut self) -> Option<String> {
        let line = mem::take(&mut self.sentence);
        self.closer = None;
        match (&self.fence, fence(&line)) {
            (None, None) => return Some(line),
            (None, Some((marks, _))) => self.fence = Some(marks.into()),
            (Some(open), Some((marks, ""))) if marks.starts_with(open) => self.fence = None,
            (Some(_), _) => {}
        }
        None
    }

    fn ends_before(&self, next: char) -> bool {
        if is_row(&self.sentence) {
            return false;
        }
        if self.sentence.ends_with(['。', '！', '？']) {
            return true;
        }
        // A sign goes on with a sum, as after a factorial.
        if next.is_whitespace() || next == '=' || !self.sentence.ends_with(char::is_whitespace) {
            return false;
        }
        let text = self.sentence.trim_end().trim_end_matches(END_OF_LANGUAGE).trim_end_matches(CLOSERS);
        let ends_clause = text.strip_suffix([',', ';', ':']).is_some_and(|text| text.ends_with(char::is_alphabetic));
        if ends_clause && !self.has_begun && text.len() >= FIRST_CLAUSE && !text.contains(['[', '(', '~']) {
            return true;
        }
        let is_end = match text.strip_suffix('.') {
            Some(text) => !is_shortened(text.rsplit([' ', '.', '(', '*']).next().unwrap_or_default(), next),
            None => text.ends_with(['!', '?']),
        };
        (is_end && !next.is_lowercase()) || self.sentence.len() >= LONG
    }

    fn closer_after(&self, last: char) -> Option<&'static str> {
        let text = &self.sentence;
        if let Some(closer) = self.closer {
            return (!text.ends_with(closer)).then_some(closer);
        }
        let pairs = [
            ("$$", "$$"),
            (r"\[", r"\]"),
            (r"\(", r"\)"),
            ("`", "`"),
            ("<span lang=", END_OF_LANGUAGE),
            ("<summary>", "</summary>"),
        ];
        let pair = pairs.into_iter().find(|(opener, _)| text.ends_with(opener)).map(|(_, closer)| closer);
        // A dollar sign before a digit may be a price, which nothing closes.
        let before = text.strip_suffix(last).and_then(|text| text.strip_suffix('$'));
        let starts_word = before.is_some_and(|before| before.is_empty() || before.ends_with([' ', '(']));
        pair.or((starts_word && !last.is_ascii_digit() && !last.is_whitespace()).then_some("$"))
    }
}

pub(super) fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

/// Whether a full stop after this word marks an abbreviation, an initial or an ordinal number.
fn is_shortened(word: &str, next: char) -> bool {
    let is_before_number = next.is_ascii_digit() && word.len() <= 4 && word.chars().all(char::is_alphabetic);
    let is_initial = word.chars().count() == 1 && word.contains(char::is_alphabetic);
    let is_ordinal = (1..=2).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit());
    is_initial || is_ordinal || is_before_number || is_among(&word.to_lowercase(), ABBREVIATIONS)
}

/// The marks of a line that opens or closes a code block, and what follows them.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(|mark: char| mark.is_ascii_digit() || " \t>-*.".contains(mark));
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marks, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !rest.contains('`')).then_some((marks, rest.trim()))
}
