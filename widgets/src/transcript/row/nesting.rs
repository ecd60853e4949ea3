//! What a block lies in: folds, quotes and lists, with their bars and markers, and the type that follows from them.

use iced::{Color, Point, Rectangle, Size, Vector};
use waggle_markup::markdown::{Alert, Block, Kind, Marker, Nest};
use waggle_markup::typeset::Place;

use super::text::Type;
use super::{Patch, Sheet, frame};
use crate::theme::{Colors, size, space};
use crate::transcript::{Look, Role};
use crate::{Icon, formula};

const LIST_INDENT: f32 = 26.0;
const DIGIT_WIDTH: f32 = 9.5;

/// Upright, from `y` to the end of the row.
pub(super) struct Bar {
    x: f32,
    y: f32,
    width: f32,
    color: Color,
}

/// What a block lies on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ground {
    Page,
    Fold,
    Other,
}

/// The size and colour of a block's text.
pub(super) fn pen(block: &Block, ground: Ground, colors: &Colors) -> (f32, Color) {
    let is_footnote = |nest: &Nest| matches!(nest, Nest::ItemStart(Marker::Footnote) | Nest::Item(Marker::Footnote));
    let is_aside = ground == Ground::Fold || block.nesting.iter().any(is_footnote);
    let is_quoted = block.nesting.iter().any(|nest| matches!(nest, Nest::QuoteStart(None) | Nest::Quote(None)));
    let size = match (&block.kind, ground) {
        (Kind::Heading { level: 1, .. }, Ground::Page) => size::DISPLAY - 2.0,
        (Kind::Heading { level: 2, .. }, Ground::Page) => size::TITLE,
        (Kind::Heading { level: 3, .. }, Ground::Page) => size::HEADING,
        (Kind::Formula(_), _) => size::ICON,
        (Kind::Table(_), _) => size::LABEL,
        _ if is_aside => size::LABEL,
        _ => size::BODY,
    };
    (size, if is_aside || is_quoted { colors.muted } else { colors.text })
}

pub(crate) fn formula_look(role: &Role, block: &Block, look: &Look) -> formula::Look {
    let ground = match role {
        Role::Fold(_) => Ground::Fold,
        Role::User | Role::Card(_) => Ground::Other,
        Role::Answer { .. } | Role::Note(_) | Role::Divider(_) | Role::Bare => Ground::Page,
    };
    let (size, color) = pen(block, ground, look.colors);
    let place = if let Kind::Formula(_) = block.kind { Place::OwnLine } else { Place::InText };
    formula::Look { place, size, color, scale: look.scale }
}

/// Moves the sheet's room inside them all, and adds the markers. Returns the bars, which need the row's height.
pub(super) fn enter(sheet: &mut Sheet<'_>, block: &Block, ground: Ground) -> Vec<Bar> {
    let (colors, mut bars) = (sheet.look.colors, Vec::new());
    (sheet.text_size, sheet.ink) = pen(block, ground, colors);
    for _ in 0..block.folds.len() + usize::from(ground == Ground::Fold) {
        bars.push(Bar { x: sheet.left + frame::BAR, y: 0.0, width: 2.0, color: colors.border });
        indent(sheet, frame::INDENT);
    }
    for (depth, nest) in block.nesting.iter().enumerate() {
        match nest {
            Nest::QuoteStart(alert) | Nest::Quote(alert) => {
                let y = if let Nest::Quote(_) = nest { 0.0 } else { sheet.top };
                bars.push(Bar {
                    x: sheet.left,
                    y,
                    width: 3.0,
                    color: alert.map_or(colors.border, |it| sign(it, colors).1),
                });
                indent(sheet, space::L);
            }
            Nest::Item(marker) => indent(sheet, marker_width(*marker)),
            Nest::ItemStart(marker) => {
                let lists_around =
                    block.nesting[..depth].iter().filter(|nest| matches!(nest, Nest::Item(_) | Nest::ItemStart(_)));
                add_marker(sheet, *marker, lists_around.count());
                indent(sheet, marker_width(*marker));
            }
        }
    }
    bars
}

pub(super) fn leave(sheet: &mut Sheet<'_>, bars: Vec<Bar>) {
    for Bar { x, y, width, color } in bars {
        sheet.row.panels.push(Patch::new(Rectangle { x, y, width, height: sheet.row.height - y }, color, 0));
    }
}

pub(super) fn indent(sheet: &mut Sheet<'_>, by: f32) {
    let by = by.min(sheet.width / 4.0);
    sheet.left += by;
    sheet.width -= by;
}

pub(super) fn sign(alert: Alert, colors: &Colors) -> (Icon, Color) {
    match alert {
        Alert::Note => (Icon::Info, colors.syntax.function),
        Alert::Tip => (Icon::Bulb, colors.success),
        Alert::Important => (Icon::Flag, colors.syntax.keyword),
        Alert::Warning => (Icon::Warning, colors.accent_text),
        Alert::Caution => (Icon::Alert, colors.danger),
    }
}

fn marker_width(marker: Marker) -> f32 {
    match marker {
        Marker::Number(number @ 100..) => LIST_INDENT + DIGIT_WIDTH * (number.ilog10() - 1) as f32,
        Marker::Footnote => 0.0,
        _ => LIST_INDENT,
    }
}

fn add_marker(sheet: &mut Sheet<'_>, marker: Marker, level: usize) {
    let colors = sheet.look.colors;
    let style = Type { color: colors.muted, ..sheet.body_type() };
    let center = Point::new(sheet.left + 10.0, sheet.top + style.line_height / 2.0);
    match marker {
        Marker::Bullet => {
            let mut dot = Patch::new(Rectangle::new(center, Size::ZERO).expand(2.5), colors.muted, 2.5);
            if level % 2 == 1 {
                (dot.color, dot.border) = (iced::Color::TRANSPARENT, dot.border.width(1).color(colors.muted));
            }
            sheet.row.panels.push(dot);
        }
        Marker::Number(number) => {
            let right = Point::new(sheet.left + marker_width(marker) - 6.0, sheet.top);
            sheet.add_label(&format!("{number}."), style, f32::INFINITY, |size| right - Vector::new(size.width, 0.0));
        }
        Marker::Footnote => {}
        Marker::OpenTask => sheet.add_icon(Icon::Unchecked, colors.muted, center),
        Marker::DoneTask => sheet.add_icon(Icon::Checked, colors.accent_text, center),
    }
}
