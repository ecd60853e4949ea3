//! A line of an ASCII tree, drawn or as its text.

use iced::{Color, Point, Rectangle, Vector, border};

use super::text::{Text, Type};
use super::{BlockInput, Patch, Press, Sheet, code};
use crate::theme::{radius, size, space};
use crate::{Icon, font};
use waggle_markup::markdown::{Guide, TreeRow};

const LINE: f32 = 32.0;
const GUIDES_ONLY_LINE: f32 = 12.0;
const LEVEL: f32 = 28.0;
/// From a level's left edge to its upright line.
const STEM: f32 = 13.0;

pub(crate) fn lay_out(sheet: &mut Sheet<'_>, row: &TreeRow, input: &BlockInput) {
    let labels = &sheet.look.labels;
    let (icon, label) = if input.as_text { (Icon::Tree, &labels.show_tree) } else { (Icon::Text, &labels.show_text) };
    let origin = code::open_panel(sheet, row.slice, "", Some((icon, label, Press::ToggleTree(input.group))));

    let end = if input.as_text {
        let mut text = Text::plain(&row.line, code::mono(sheet), f32::INFINITY);
        text.origin = origin;
        let end = origin + text.size().into();
        sheet.row.texts.push(text);
        end
    } else {
        draw(sheet, row, origin)
    };
    code::close_panel(sheet, row.slice, input.group, end);
}

/// Returns the bottom right corner.
fn draw(sheet: &mut Sheet<'_>, row: &TreeRow, origin: Point) -> Point {
    let colors = sheet.look.colors;
    let height = if row.label.is_empty() && row.comment.is_none() { GUIDES_ONLY_LINE } else { LINE };
    let mut x = origin.x;
    for guide in &row.guides {
        let upright = |height| Rectangle { x: x + STEM, y: origin.y, width: 1.0, height };
        let across =
            Rectangle { x: x + STEM + 1.0, y: origin.y + height / 2.0 - 1.0, width: LEVEL - STEM - 1.0, height: 1.0 };
        let lines: &[Rectangle] = match guide {
            Guide::Blank => &[],
            Guide::Through => &[upright(height)],
            Guide::Branch => &[upright(height), across],
            Guide::Last => &[upright(height / 2.0), across],
        };
        sheet.row.marks.extend(lines.iter().map(|line| Patch::new(*line, colors.muted.scale_alpha(0.55), 0)));
        x += LEVEL;
    }

    let node = if row.guides.is_empty() {
        (Type::new(font::MEDIUM, size::SMALL, colors.on_accent), colors.accent, colors.accent)
    } else {
        (Type::new(font::TEXT, size::SMALL, colors.text), colors.raised, colors.border)
    };
    let badge =
        (Type::new(font::MEDIUM, size::CAPTION - 1.0, colors.accent_text), colors.accent_tint, Color::TRANSPARENT);
    let comment = (Type::new(font::TEXT, size::SMALL, colors.muted), Color::TRANSPARENT, Color::TRANSPARENT);

    let mut searched = 0;
    for (content, (style, ground, outline)) in
        [(Some(&row.label), node), (row.badge.as_ref(), badge), (row.comment.as_ref(), comment)]
    {
        let Some(content) = content.filter(|content| !content.is_empty()) else { continue };
        let mut text = Text::plain(content, style, f32::INFINITY);
        // Selecting a chip selects its part of the original line.
        let start =
            row.line.get(searched..).and_then(|rest| rest.find(content.as_str())).map_or(searched, |at| searched + at);
        searched = start + content.len();
        text.bytes = start..searched;

        let padding = if ground == Color::TRANSPARENT { space::XS } else { space::S };
        text.origin = Point::new(x + padding, origin.y + ((height - style.line_height) / 2.0).floor());
        let chip = Rectangle::new(text.origin, text.size()).expand([1.5, padding]);
        sheet.row.marks.push(Patch {
            bounds: chip,
            color: ground,
            border: border::rounded(radius::M - 2.0).width(1).color(outline),
        });
        sheet.row.texts.push(text);
        x += chip.width.ceil() + 6.0;
    }
    Point::new(x, origin.y) + Vector::new(0.0, height)
}
