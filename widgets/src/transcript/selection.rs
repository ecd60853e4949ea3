//! Places in the model, and the text between two of them.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::section::{Part, RowId, Section, SectionId, Sections};
use crate::markdown::{Block, Gap, Marker, Nest};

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
        let text = match place.row.part {
            Part::Block(index) => sections.get(place.row.section).and_then(|section| section.blocks().get(index)),
            Part::Head | Part::Foot => None,
        };
        let text = text.and_then(|block| block.kind.texts().get(place.cell).copied()).unwrap_or_default();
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

    /// As plain text. Slow for a large selection.
    pub(crate) fn text(&self, sections: &[(SectionId, Section)]) -> String {
        let mut copied = String::new();
        for (id, section) in sections.iter().filter(|(_, section)| section.is_open) {
            for (index, block) in section.body.peek().iter().enumerate() {
                let row = RowId::block(*id, index);
                let cells = block.kind.texts().into_iter().enumerate().filter_map(|(cell, text)| {
                    let range = self.within(row, cell)?;
                    Some(&text[text.floor_char_boundary(range.start)..text.floor_char_boundary(range.end)])
                });
                let cells: Vec<&str> = cells.collect();
                if cells.is_empty() {
                    continue;
                }
                if !copied.is_empty() {
                    copied.push_str(if index == 0 { "\n\n" } else { separator(block.gap) });
                }
                // Words from inside one item are wanted without its bullet.
                if self.start <= Place::start_of(row) && self.start.row != self.end.row {
                    copied.push_str(&list_prefix(block));
                }
                copied.push_str(&cells.join("\t"));
            }
        }
        copied
    }
}

/// The source of a code block or tree.
pub(crate) fn source_of(group: &[Block]) -> String {
    let pieces = group.iter().enumerate().flat_map(|(index, block)| {
        [if index == 0 { "" } else { separator(block.gap) }].into_iter().chain(block.kind.texts())
    });
    pieces.collect()
}

fn separator(gap: Gap) -> &'static str {
    match gap {
        Gap::None => "",
        Gap::Line | Gap::Item => "\n",
        Gap::Paragraph => "\n\n",
    }
}

fn list_prefix(block: &Block) -> String {
    if !matches!(block.nesting.last(), Some(Nest::ItemStart(_))) {
        return String::new();
    }
    let levels = block.nesting.iter().map(|nest| match nest {
        Nest::QuoteStart | Nest::Quote => String::new(),
        Nest::Item(_) => "  ".into(),
        Nest::ItemStart(Marker::Bullet) => "- ".into(),
        Nest::ItemStart(Marker::Number(number)) => format!("{number}. "),
        Nest::ItemStart(Marker::OpenTask) => "- [ ] ".into(),
        Nest::ItemStart(Marker::DoneTask) => "- [x] ".into(),
    });
    levels.collect()
}
