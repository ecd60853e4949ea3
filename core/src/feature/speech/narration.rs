//! From an answer's Markdown, as it streams, to sentences that can be spoken.
//!
//! `splitter` cuts the text, `prose` parses each piece, and `saying` and `formula` put it into words.

mod formula;
mod language;
mod prose;
mod saying;
mod splitter;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use waggle_markup::markdown::MAX_DEPTH;

use prose::{Cell, Piece};
use saying::Tongue;
use splitter::Splitter;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sentence {
    /// As it was written.
    pub markdown: String,
    pub phrases: Vec<Phrase>,
}

/// What one voice says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Phrase {
    pub text: String,
    /// A code such as `de`.
    pub language: String,
}

pub(crate) struct Narration {
    splitter: Splitter,
    reader: prose::Reader,
    /// Still in Markdown.
    sentences: VecDeque<String>,
    language: String,
    /// Of the table that is being read.
    header: Option<Vec<Cell>>,
}

impl Sentence {
    pub(crate) fn text(&self) -> String {
        Vec::from_iter(self.phrases.iter().map(|phrase| phrase.text.as_str())).join(" ")
    }
}

impl Narration {
    pub(crate) fn new(language: &str) -> Self {
        Self {
            splitter: Splitter::default(),
            reader: prose::Reader::default(),
            sentences: VecDeque::new(),
            language: language.into(),
            header: None,
        }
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
        // A fold that is never closed ends with its text.
        self.sentences.extend(std::iter::repeat_n("</details>".to_owned(), MAX_DEPTH));
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::new(&self.language);
    }

    pub(crate) fn next_sentence(&mut self) -> Option<Sentence> {
        loop {
            let markdown = self.sentences.pop_front()?;
            let pieces = self.pieces(&markdown);
            let unmarked = pieces.iter().filter_map(Piece::unmarked_words).collect::<String>();
            if let Some(language) = language::other_than(&self.language, &unmarked) {
                self.language = language.into();
            }
            let phrases = self.phrases(&pieces);
            if !phrases.is_empty() {
                return Some(Sentence { markdown, phrases });
            }
        }
    }

    /// In a table, each cell is named by its column.
    fn pieces(&mut self, markdown: &str) -> Vec<Piece> {
        let tongue = Tongue::of(&self.language);
        let cells = self.reader.cells(markdown, tongue);
        let [pause, colon] = [", ", ": "].map(Piece::words);
        if !splitter::is_row(markdown) {
            self.header = None;
            return cells.join(&pause);
        }
        let worded = |cell: Cell| {
            let mark = saying::mark(&cell.iter().filter_map(Piece::unmarked_words).collect::<String>(), tongue);
            mark.map_or(cell, |word| vec![Piece::words(word)])
        };
        let cells = Vec::from_iter(cells.into_iter().skip(1).map(worded));
        let Some(header) = &self.header else {
            let title = Piece::words(tongue.pick("A table: ", "Eine Tabelle: "));
            let names = Vec::from_iter(self.header.insert(cells).iter().filter(|name| !prose::is_blank(name)).cloned());
            return [vec![title], names.join(&pause)].concat();
        };
        if markdown.trim().chars().all(|mark| "|-: ".contains(mark)) {
            return Vec::new();
        }
        let columns = header.iter().map(Some).chain(std::iter::repeat(None));
        let named =
            cells.into_iter().zip(columns).filter(|(cell, _)| !prose::is_blank(cell)).map(
                |(cell, column)| match column.filter(|column| !prose::is_blank(column)) {
                    Some(column) => [column.clone(), cell].join(&colon),
                    None => cell,
                },
            );
        Vec::from_iter(named).join(&pause)
    }

    fn phrases(&self, pieces: &[Piece]) -> Vec<Phrase> {
        let phrase = |run: &[Piece]| {
            let language = run[0].language.as_deref().unwrap_or(&self.language);
            Phrase { text: saying::said(run, Tongue::of(language)), language: language.into() }
        };
        let runs = pieces.chunk_by(|one, other| one.language == other.language);
        runs.map(phrase).filter(|phrase| phrase.text.contains(char::is_alphanumeric)).collect()
    }
}

/// As it is read aloud.
pub fn formula_in_words(latex: &str, language: crate::base::language::Language) -> String {
    let is_german = language == crate::base::language::Language::German;
    formula::spoken(latex, if is_german { saying::Tongue::German } else { saying::Tongue::English })
}
