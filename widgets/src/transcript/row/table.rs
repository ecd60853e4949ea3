//! Tables. Each row is laid out alone, so the columns' widths are estimated from the first rows' text.

use std::sync::Arc;

use iced::advanced::text::Alignment;
use iced::{Point, Rectangle};

use super::text::Type;
use super::{BlockInput, Patch, Sheet, Wide};
use crate::font;
use crate::theme::{size, space};
use waggle_markup::markdown::{Align, Block, Kind, Sense, TableRow};

const SAMPLED_ROWS: usize = 40;
const SAMPLED_CHARACTERS: usize = 120;
/// A column is squeezed no further than this, unless its text is shorter.
const COMFORTABLE: f32 = 110.0;
const LONGEST_WORD: f32 = 240.0;
const GUTTER: f32 = space::XL;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Column {
    least: f32,
    most: f32,
}

/// `blocks` begins with the table's header.
pub(crate) fn columns(blocks: &[Block]) -> Arc<[Column]> {
    let mut columns: Vec<Column> = Vec::new();
    for (index, block) in blocks.iter().take(SAMPLED_ROWS).enumerate() {
        let Kind::Table(row) = &block.kind else { break };
        if row.slice.index != index {
            break;
        }
        columns.resize(columns.len().max(row.cells.len()), Column::default());
        for (column, cell) in columns.iter_mut().zip(&row.cells) {
            let (mut word, mut line) = (0.0_f32, 0.0_f32);
            // A typeset formula is never broken.
            let characters = cell.pieces().flat_map(|(text, style)| {
                let is_whole = matches!(style.sense, Sense::Typeset(_));
                text.chars().map(move |character| if is_whole && character == ' ' { 'i' } else { character })
            });
            for character in characters.take(SAMPLED_CHARACTERS) {
                let width = advance(character) * size::LABEL;
                word = if character.is_whitespace() || character >= '\u{2e80}' { 0.0 } else { word + width };
                line = if character == '\n' { 0.0 } else { line + width };
                column.least = column.least.max(word.min(LONGEST_WORD)).max(line.min(COMFORTABLE));
                column.most = column.most.max(line);
            }
        }
    }
    columns.into()
}

/// In ems, and rather too much: a word that is wider than its column breaks.
fn advance(character: char) -> f32 {
    match character {
        '\u{2e80}'.. | '\u{2600}'..='\u{27bf}' => 1.25,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 1.0,
        'A'..='Z' => 0.76,
        ' ' => 0.35,
        _ => 0.67,
    }
}

pub(crate) fn lay_out(sheet: &mut Sheet<'_>, row: &TableRow, input: &BlockInput) {
    let colors = sheet.look.colors;
    let is_header = row.slice.index == 0;
    let style = Type::new(if is_header { font::BOLD } else { font::TEXT }, size::LABEL, sheet.ink);
    let (mut x, mut height) = (sheet.left, style.line_height);

    for (index, ((cell, align), width)) in
        row.cells.iter().zip(row.columns.iter()).zip(widths(&input.columns, sheet.width)).enumerate()
    {
        let (align, share) = match align {
            Align::Left => (Alignment::Default, 0.0),
            Align::Center => (Alignment::Center, 0.5),
            Align::Right => (Alignment::Right, 1.0),
        };
        let mut text = sheet.shape_rich(cell, Type { align, ..style }, width);
        let shift = (width - text.size().width) * share;
        (text.cell, text.origin) = (index, Point::new(x + shift, sheet.top + space::S));
        height = height.max(text.size().height);
        sheet.add_rich(cell, text);
        x += width + GUTTER;
    }

    let bottom = sheet.end_at(sheet.top + height + 2.0 * space::S + 1.0);
    let line = Rectangle { x: sheet.left, y: bottom - 1.0, width: sheet.width, height: 1.0 };
    sheet.row.panels.push(Patch::new(line, if is_header { colors.muted.scale_alpha(0.6) } else { colors.border }, 0));
    sheet.row.wide =
        Some(Wide { group: input.group, window: sheet.content_bounds(), content_width: x - GUTTER - sheet.left });
}

/// Fills the width if the columns fit at their narrowest, and else overflows it.
fn widths(columns: &[Column], width: f32) -> impl Iterator<Item = f32> {
    let room = width - GUTTER * columns.len().saturating_sub(1) as f32;
    let least: f32 = columns.iter().map(|column| column.least).sum();
    let most: f32 = columns.iter().map(|column| column.most).sum();
    let squeezed = ((room - least) / (most - least).max(1.0)).clamp(0.0, 1.0);
    let spare = (room - most).max(0.0) / columns.len() as f32;
    columns
        .iter()
        .map(move |column| (column.least + (column.most - column.least) * squeezed + spare).floor().max(size::LABEL))
}
