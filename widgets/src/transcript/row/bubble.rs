//! The user's own message, at the right edge.

use iced::{Point, Rectangle, Size};
use waggle_markup::markdown::Rich;

use super::{Patch, Sheet, corners};
use crate::theme::{radius, space};

pub(super) const SHARE: f32 = 0.82;
const PADDING: Size = Size::new(space::L, 10.0);

pub(super) fn lay_out(sheet: &mut Sheet<'_>, rich: &Rich, is_first: bool, is_last: bool) {
    let widest = (sheet.width * SHARE).floor() - 2.0 * PADDING.width;
    let mut text = sheet.shape_rich(rich, sheet.body_type(), widest);
    let width = if is_first && is_last { text.size().width.ceil() } else { widest } + 2.0 * PADDING.width;
    let padding = |is_edge| if is_edge { PADDING.height } else { 0.0 };

    text.origin = Point::new(sheet.width - width + PADDING.width, sheet.top + padding(is_first));
    let height = sheet.end_at(text.origin.y + text.size().height + padding(is_last));
    let bounds = Rectangle { x: sheet.width - width, y: sheet.top, width, height: height - sheet.top };
    sheet.row.panels.push(Patch::new(bounds, sheet.look.colors.accent_tint, corners(radius::XL, is_first, is_last)));
    sheet.add_rich(rich, text);
}
