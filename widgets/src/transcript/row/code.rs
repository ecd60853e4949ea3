//! Code, and the panel that it shares with trees.

use iced::{Point, Rectangle, Size, Vector};

use super::frame::BUTTON;
use super::text::{Run, Text, Type, runs};
use super::{BlockInput, Button, Patch, Press, Sheet, Wide, corners};
use crate::theme::{radius, size, space};
use crate::transcript::assets::Asset;
use crate::transcript::section::RowId;
use crate::{Icon, font};
use waggle_markup::markdown::{Code, Slice};

pub(crate) const PADDING: f32 = 14.0;
const HEADER: f32 = 36.0;

pub(crate) fn lay_out(sheet: &mut Sheet<'_>, code: &Code, input: &BlockInput) {
    let look = sheet.look;
    let switch =
        input.fold.map(|(drawing, _)| (Icon::Shapes, look.labels.show_drawing.as_str(), Press::Toggle(drawing)));
    let origin = open_panel(sheet, code.slice, code.language.as_deref().unwrap_or_default(), switch);
    let tokens = if let Asset::Tokens(tokens) = &input.asset { &**tokens } else { &[] };

    let (mut colored, mut done) = (Vec::new(), 0);
    let plain = Run::new("").font(font::MONO);
    for token in tokens {
        colored.extend(runs(&code.text[done..token.range.start], plain.clone()));
        colored.extend(runs(&code.text[token.range.clone()], plain.clone().color(token.role.color(sheet.look.colors))));
        done = token.range.end;
    }
    colored.extend(runs(&code.text[done..], plain));

    let mut text = Text::new(colored, mono(sheet), f32::INFINITY);
    text.origin = origin;
    close_panel(sheet, code.slice, input.group, origin + text.size().into());
    sheet.row.texts.push(text);
}

/// A formula that cannot be set.
pub(crate) fn source(sheet: &mut Sheet<'_>, latex: &str) {
    let mut text = Text::plain(latex, mono(sheet), sheet.width - 2.0 * PADDING);
    text.origin = Point::new(sheet.left + PADDING, sheet.top + space::S);
    sheet.end_at(text.origin.y + text.size().height + space::S);
    sheet.row.panels.push(Patch::new(sheet.content_bounds(), sheet.look.colors.sunken, radius::M));
    sheet.row.texts.push(text);
}

pub(crate) fn mono(sheet: &Sheet<'_>) -> Type {
    Type { line_height: 20.0, ..Type::new(font::MONO, size::SMALL, sheet.look.colors.text) }
}

/// Adds the header if the slice is the first. Returns where the content begins.
pub(crate) fn open_panel(
    sheet: &mut Sheet<'_>,
    slice: Slice,
    title: &str,
    extra: Option<(Icon, &str, Press)>,
) -> Point {
    let origin = Point::new(sheet.left + PADDING, sheet.top);
    if slice.index > 0 {
        return origin;
    }
    let style = Type::new(font::TEXT, size::CAPTION, sheet.look.colors.muted);
    let (top, mut right) = (sheet.top + space::XS, sheet.left + sheet.width - space::XS);
    let look = sheet.look;
    for (icon, label, press) in
        [Some((Icon::Copy, look.labels.copy.as_str(), Press::CopyGroup)), extra].into_iter().flatten()
    {
        let place = |size: Size| {
            Point::new((right - space::S - size.width).floor(), top + ((BUTTON - size.height) / 2.0).round())
        };
        let left = sheet.add_label(label, style, f32::INFINITY, place).x - BUTTON;
        let bounds = Rectangle { x: left, y: top, width: right - left, height: BUTTON };
        sheet.row.buttons.push(Button { bounds, press, icon: Some(icon), is_shy: false });
        right = left;
    }
    sheet.add_line(title, style, Point::new(origin.x, top), Size::new(right - origin.x, BUTTON));
    origin + Vector::new(0.0, HEADER)
}

/// `end` is the content's bottom right corner.
pub(crate) fn close_panel(sheet: &mut Sheet<'_>, slice: Slice, group: RowId, end: Point) {
    sheet.end_at(end.y + if slice.is_last { PADDING } else { 0.0 });
    let bounds = sheet.content_bounds();
    let rounding = corners(radius::L, slice.index == 0, slice.is_last);
    sheet.row.panels.push(Patch::new(bounds, sheet.look.colors.sunken, rounding));
    let window = bounds.shrink([0.0, PADDING]);
    sheet.row.wide = Some(Wide { group, window, content_width: end.x - window.x });
}
