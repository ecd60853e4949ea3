//! The first lines of `<details>` and of alerts.

use iced::{Point, Rectangle};
use waggle_markup::markdown::{Alert, Rich};

use super::text::Type;
use super::{Button, Press, Sheet, frame, nesting};
use crate::theme::{size, space};
use crate::transcript::section::RowId;
use crate::{Icon, font};

pub(super) fn details(sheet: &mut Sheet<'_>, summary: &Rich, (row, is_open): (RowId, bool)) {
    let unnamed = Rich::plain(&sheet.look.labels.details);
    let summary = if summary.text.is_empty() { &unnamed } else { summary };
    let mut text =
        sheet.shape_rich(summary, Type { font: font::MEDIUM, ..sheet.body_type() }, sheet.width - frame::INDENT);
    text.origin = Point::new(sheet.left + frame::INDENT, sheet.top + 2.0);
    let height = text.size().height + space::XS;

    let center = Point::new(sheet.left + size::ICON / 2.0, sheet.top + height / 2.0);
    sheet.add_icon(if is_open { Icon::ChevronDown } else { Icon::ChevronRight }, sheet.look.colors.muted, center);
    let width = frame::INDENT + text.size().width + space::M;
    let bounds = Rectangle { x: sheet.left - space::XS, y: sheet.top, width, height };
    sheet.row.buttons.push(Button { bounds, press: Press::Toggle(row), icon: None, is_shy: false });
    sheet.end_at(sheet.top + height);
    sheet.add_rich(summary, text);
}

pub(super) fn alert(sheet: &mut Sheet<'_>, alert: Alert) {
    let look = sheet.look;
    let (icon, color) = nesting::sign(alert, look.colors);
    let style = Type { font: font::BOLD, color, ..sheet.body_type() };
    sheet.add_icon(icon, color, Point::new(sheet.left + size::ICON / 2.0, sheet.top + style.line_height / 2.0));
    let origin = Point::new(sheet.left + frame::INDENT, sheet.top);
    sheet.add_label(look.labels.alert(alert), style, f32::INFINITY, |_| origin);
    sheet.end_at(sheet.top + style.line_height);
}
