//! Finding words in the text as it is shown, closed folds included.

use std::sync::Weak;

use super::section::{RowId, Section, SectionId};
use super::selection::{Place, Selection};

/// The newest matches are kept.
const MAX_MATCHES: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

#[derive(Debug, Default)]
pub(crate) struct Matches {
    /// In reading order. Each lies within one text.
    list: Vec<Selection>,
    current: usize,
}

/// Slow. Gives up once nobody holds `wanted` any more.
pub(crate) fn search(query: &str, sections: &[(SectionId, Section)], wanted: &Weak<()>) -> Vec<Selection> {
    let Ok(pattern) = regex::RegexBuilder::new(&regex::escape(query)).case_insensitive(true).build() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (id, section) in sections.iter().rev().take_while(|_| wanted.strong_count() > 0) {
        for (index, block) in section.body.peek().iter().enumerate().rev() {
            for (cell, text) in section.body.texts(block).into_iter().enumerate().rev() {
                let place = |byte| Place { row: RowId::block(*id, index), cell, byte };
                let from = found.len();
                found.extend(
                    pattern.find_iter(text).map(|hit| Selection { start: place(hit.start()), end: place(hit.end()) }),
                );
                found[from..].reverse();
            }
            if found.len() >= MAX_MATCHES {
                found.truncate(MAX_MATCHES);
                return found.into_iter().rev().collect();
            }
        }
    }
    found.into_iter().rev().collect()
}

impl Matches {
    /// Begins with the last match that is not after `place`.
    pub(crate) fn new(list: Vec<Selection>, place: Option<Place>) -> Self {
        Self { current: list.partition_point(|found| Some(found.start) <= place).saturating_sub(1), list }
    }

    pub(crate) fn step(&mut self, direction: Direction) {
        let count = self.list.len().max(1);
        self.current = (self.current + if direction == Direction::Up { count - 1 } else { 1 }) % count;
    }

    pub(crate) fn current(&self) -> Option<Selection> {
        self.list.get(self.current).copied()
    }

    /// The current match, counted from 1, and how many there are.
    pub(crate) fn count(&self) -> (usize, usize) {
        (self.list.len().min(self.current + 1), self.list.len())
    }

    pub(crate) fn in_row(&self, row: RowId) -> impl Iterator<Item = &Selection> {
        let first = self.list.partition_point(|found| found.start.row < row);
        self.list[first..].iter().take_while(move |found| found.start.row == row)
    }
}
