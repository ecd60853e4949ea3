//! A selection, as it goes to the clipboard. Slow for a large one.

use std::ops::Range;

use waggle_markup::markdown::{self, Alert, Block, Code, Gap, Kind, Rich, Sense, Slice, Syntax, html, source};

use super::Labels;
use super::section::{RowId, Section, SectionId};
use super::selection::Selection;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    /// Markdown, and HTML for a program that takes it.
    Formatted,
    Plain,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Copied {
    pub text: String,
    pub html: Option<String>,
}

pub(crate) fn copy(
    selection: Selection,
    sections: &[(SectionId, Section)],
    flavour: Flavour,
    labels: &Labels,
) -> Copied {
    let shown = sections.iter().filter(|(_, section)| section.shows_text());
    let parts = shown.map(|(id, section)| (section.body.syntax(), selected(selection, *id, section)));
    let mut parts = Vec::from_iter(parts.filter(|(_, blocks)| !blocks.is_empty()));
    let joined = |texts: Vec<String>| texts.join("\n\n");
    if flavour == Flavour::Plain || matches!(&parts[..], [(_, blocks)] if is_of_one_piece(blocks)) {
        return Copied {
            text: joined(parts.iter().map(|(_, blocks)| markdown::text_of(blocks)).collect()),
            html: None,
        };
    }
    // Words from inside one item or heading are wanted without its bullet or its `#`.
    if let [(_, blocks)] = &mut parts[..]
        && let [block] = &mut blocks[..]
        && let [rich] = block.kind.riches()
    {
        *block = Block::new(Gap::None, Kind::Paragraph(rich.clone()));
    }
    let text = joined(parts.iter().map(|(syntax, blocks)| source::write(blocks, *syntax)).collect());
    let is_typed = parts.iter().all(|(syntax, _)| matches!(syntax, Syntax::Plain | Syntax::Typed));
    Copied { text, html: (!is_typed).then(|| parts.iter().map(|(_, blocks)| html::write(blocks, labels)).collect()) }
}

pub(crate) fn whole(section: &Section, labels: &Labels) -> Copied {
    let is_markdown = matches!(section.body.syntax(), Syntax::Markdown | Syntax::Illustrated(_));
    Copied { text: section.body.source().into(), html: is_markdown.then(|| html::write(&section.body.peek(), labels)) }
}

/// A command, a cell or a bold word is wanted as it is, to be pasted into a terminal or a form.
fn is_of_one_piece(blocks: &[Block]) -> bool {
    let mut spans = blocks.iter().flat_map(|block| block.kind.spans());
    markdown::wholes(blocks).count() == 1
        && !matches!(blocks[0].kind, Kind::Formula(_) | Kind::Image { .. })
        && spans.next().is_none_or(|span| span.style.sense.latex().is_none())
        && spans.next().is_none()
}

fn selected(selection: Selection, id: SectionId, section: &Section) -> Vec<Block> {
    let blocks = section.body.peek();
    let cut = |(index, block): (usize, &Block)| {
        let (row, texts) = (RowId::block(id, index), section.body.texts(block));
        let range = |cell: usize| {
            let (text, range) = (texts.get(cell).copied().unwrap_or_default(), selection.within(row, cell)?);
            Some(text.floor_char_boundary(range.start)..text.floor_char_boundary(range.end))
        };
        let ranges = Vec::from_iter((0..texts.len().max(1)).map(range));
        let first = ranges.iter().flatten().next()?.clone();
        let mut block = block.clone();
        match &mut block.kind {
            Kind::Code(Code { text, .. }) => *text = text[first].into(),
            Kind::Tree(tree) => tree.line = tree.line[first].into(),
            Kind::Slot(_) => {
                let (slice, text) = (Slice { index: 0, is_last: true }, texts.first()?[first].into());
                block.kind = Kind::Code(Code { slice, language: Some("diff".into()), text });
            }
            Kind::Art(_) | Kind::Drawing(_) => return None,
            // Within one row, only the cells that are selected count.
            Kind::Table(table) if selection.start.row == selection.end.row => {
                let cells = table.cells.iter().zip(ranges).filter_map(|(cell, range)| Some(part(cell, range?)));
                table.cells = cells.collect();
                table.columns = table.columns[..table.cells.len()].into();
            }
            kind => {
                for (rich, range) in kind.riches_mut().iter_mut().zip(ranges) {
                    *rich = part(rich, range.unwrap_or_default());
                }
            }
        }
        Some(block)
    };
    let is_empty = |block: &Block| matches!(&block.kind, Kind::Paragraph(rich) if rich.text.is_empty());
    blocks.iter().enumerate().filter_map(cut).filter(|block| !is_empty(block)).collect()
}

/// A typeset formula is taken whole.
fn part(rich: &Rich, mut range: Range<usize>) -> Rich {
    for span in rich.spans.iter().filter(|span| matches!(span.style.sense, Sense::Typeset(_))) {
        if span.range.start < range.end && range.start < span.range.end {
            range = range.start.min(span.range.start)..range.end.max(span.range.end);
        }
    }
    rich.part(range)
}

/// Mail programs drop embedded pictures, so formulas go as text.
impl html::Medium for Labels {
    fn alert(&self, alert: Alert) -> String {
        self.alert(alert).into()
    }

    fn details(&self) -> String {
        self.details.clone()
    }
}
