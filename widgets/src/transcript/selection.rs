//! Places in the model, and what lies between two of them.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::section::RowId;
use super::sections::Sections;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub row: RowId,
    /// Which of the block's texts. Only a table row has several.
    pub cell: usize,
    pub byte: usize,
}

/// `start` is never after `end`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Selection {
    pub start: Place,
    pub end: Place,
}

/// What a click selects, and what dragging after it adds at a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Character,
    Word,
    Line,
}

impl Place {
    pub(crate) fn start_of(row: RowId) -> Self {
        Self { row, cell: 0, byte: 0 }
    }
}

impl Selection {
    pub(crate) fn all(sections: &Sections) -> Option<Self> {
        Some(Self { start: Place::start_of(sections.first_row()?), end: Place::start_of(sections.last_row()?) })
    }

    pub(crate) fn around(place: Place, unit: Unit, sections: &Sections) -> Self {
        let text =
            sections.block(place.row).and_then(|(section, block)| section.body.texts(block).get(place.cell).copied());
        let text = text.unwrap_or_default();
        let byte = text.floor_char_boundary(place.byte);
        let range = match unit {
            Unit::Character => byte..byte,
            Unit::Word => {
                let word = text.split_word_bound_indices().take_while(|(start, _)| *start <= byte).last();
                word.map_or(0..0, |(start, word)| start..start + word.len())
            }
            Unit::Line => {
                text[..byte].rfind('\n').map_or(0, |at| at + 1)
                    ..text[byte..].find('\n').map_or(text.len(), |at| byte + at)
            }
        };
        Self { start: Place { byte: range.start, ..place }, end: Place { byte: range.end, ..place } }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.start == self.end
    }

    /// The selected bytes of one text. The range may reach past the text's end.
    pub(crate) fn within(&self, row: RowId, cell: usize) -> Option<Range<usize>> {
        let (first, last) = ((self.start.row, self.start.cell), (self.end.row, self.end.cell));
        let start = if first == (row, cell) { self.start.byte } else { 0 };
        let end = if last == (row, cell) { self.end.byte } else { usize::MAX };
        ((first..=last).contains(&(row, cell)) && start < end).then_some(start..end)
    }
}
