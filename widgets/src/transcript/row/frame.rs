//! The rows above and below a section's text.

use iced::{Point, Rectangle, Size};

use super::text::Type;
use super::{Button, Keyed, Press, Sheet};
use super::{Patch, corners};
use crate::theme::radius;
use crate::theme::{size, space};
use crate::transcript::section::{Heading, Role, RowId, Sign, Tone};
use crate::{Icon, font};

pub(crate) const BUTTON: f32 = 28.0;
/// From the column's edge to the text of a fold or note.
pub(crate) const INDENT: f32 = 24.0;
/// Where the bar beside what is folded lies: under the middle of its icon.
pub(crate) const BAR: f32 = size::ICON / 2.0 - 1.0;
pub(crate) const CARD_PADDING: f32 = space::L;
/// So that an icon lines up with the text above it, and not its button's edge.
const OVERHANG: f32 = 6.0;

pub(crate) fn run(sheet: &mut Sheet<'_>, row: RowId, heading: &Heading, is_open: bool) {
    let height = fold(sheet, row, heading, is_open, sheet.width);
    sheet.end_at(height);
}

pub(crate) fn head(sheet: &mut Sheet<'_>, row: RowId, role: &Role, is_open: bool, controls: &Keyed) {
    let room = add_controls(sheet, controls, Edge::Right(sheet.width), 0.0);
    let height = match role {
        Role::User => space::XL - space::XS,
        Role::Answer { .. } | Role::Bare => space::XS,
        Role::Fold(heading) => fold(sheet, row, heading, is_open, room),
        Role::Divider(words) => divider(sheet, words),
        Role::Card(heading) => {
            let style = Type { font: font::MEDIUM, ..sign(sheet, heading, Point::new(CARD_PADDING, space::M)) };
            let left = CARD_PADDING + INDENT;
            let title_room = Size::new(room - left - CARD_PADDING, BUTTON);
            sheet.add_line(&heading.title, style, Point::new(left, space::M), title_room);
            let height = sheet.end_at(space::M + BUTTON + space::XS);
            let bounds = Rectangle { x: 0.0, y: space::XS, width: sheet.width, height: height - space::XS };
            sheet.row.panels.push(Patch::new(bounds, sheet.look.colors.sunken, corners(radius::M, true, false)));
            height
        }
        Role::Note(heading) => {
            let style = sign(sheet, heading, Point::ORIGIN);
            let margin = (BUTTON - style.line_height) / 2.0;
            let title = sheet.add_label(&heading.title, style, room - INDENT, |_| Point::new(INDENT, margin.floor()));
            title.height.max(style.line_height) + 2.0 * margin + space::XS
        }
    };
    sheet.end_at(height);
}

/// Returns its height.
fn fold(sheet: &mut Sheet<'_>, row: RowId, heading: &Heading, is_open: bool, room: f32) -> f32 {
    let style = sign(sheet, heading, Point::ORIGIN);
    let title = sheet.add_line(&heading.title, style, Point::new(INDENT, 0.0), Size::new(room - 2.0 * INDENT, BUTTON));
    let chevron = Point::new(title.x + title.width + space::M, BUTTON / 2.0);
    let icon = if is_open { Icon::ChevronDown } else { Icon::ChevronRight };
    sheet.add_icon(icon, sheet.look.colors.muted, chevron);
    let bounds = Rectangle { x: -OVERHANG, y: 0.0, width: chevron.x + space::M + OVERHANG, height: BUTTON };
    sheet.row.buttons.push(Button { bounds, press: Press::Toggle(row), icon: None, is_shy: false });
    BUTTON + space::XS
}

/// Returns its height.
fn divider(sheet: &mut Sheet<'_>, words: &str) -> f32 {
    let (colors, width) = (sheet.look.colors, sheet.width);
    let style = Type::new(font::MEDIUM, size::CAPTION, colors.muted);
    let label = sheet.add_label(words, style, width, |size| Point::new(((width - size.width) / 2.0).floor(), space::L));
    let line = Rectangle { x: 0.0, y: label.center_y().floor(), width: label.x - space::M, height: 1.0 };
    for x in [0.0, width - line.width] {
        sheet.row.panels.push(Patch::new(Rectangle { x, ..line }, colors.border, 0));
    }
    label.y + label.height
}

pub(crate) fn foot(sheet: &mut Sheet<'_>, role: &Role, is_open: bool, is_streaming: bool, controls: &Keyed) {
    let mut height = BUTTON + space::XS;
    let copy = |x, is_shy| {
        let bounds = Rectangle { x, y: space::XS / 2.0, width: BUTTON, height: BUTTON };
        Button { bounds, press: Press::CopySection, icon: Some(Icon::Copy), is_shy }
    };
    match role {
        Role::User => {
            let left = add_controls(sheet, controls, Edge::Right(sheet.width), space::XS / 2.0);
            sheet.row.buttons.push(copy(left - BUTTON, true));
        }
        Role::Answer { .. } if is_streaming => {}
        Role::Answer { caption, details } => {
            sheet.row.buttons.push(copy(-OVERHANG, false));
            let style = Type::new(font::TEXT, size::CAPTION, sheet.look.colors.muted);
            let x = add_controls(sheet, controls, Edge::Left(BUTTON - OVERHANG), space::XS / 2.0) + OVERHANG;
            let caption =
                sheet.add_line(caption, style, Point::new(x, space::XS / 2.0), Size::new(sheet.width - x, BUTTON));
            let (beside, width) = (caption.x + caption.width + space::M, sheet.width);
            let details = sheet.add_label(details, style, width, |size| {
                if beside + size.width <= width {
                    Point::new(beside, ((height - size.height) / 2.0).round())
                } else {
                    Point::new(0.0, BUTTON)
                }
            });
            height = height.max(details.y + details.height);
            sheet.row.labels.iter_mut().rev().take(1).for_each(|label| label.is_shy = true);
        }
        Role::Card(_) => {
            let bounds = Rectangle::with_size(Size::new(sheet.width, CARD_PADDING));
            sheet.row.panels.push(Patch::new(bounds, sheet.look.colors.sunken, corners(radius::M, false, true)));
            height = CARD_PADDING + space::M;
        }
        Role::Fold(_) | Role::Bare if is_open => height = space::M,
        Role::Fold(_) | Role::Bare | Role::Note(_) | Role::Divider(_) => height = 0.0,
    }
    sheet.end_at(height);
}

#[derive(Clone, Copy)]
pub(crate) enum Edge {
    Left(f32),
    Right(f32),
}

/// Lines the controls up from an edge, in their order. Returns where the line's other end is.
pub(crate) fn add_controls(sheet: &mut Sheet<'_>, Keyed(key, controls): &Keyed, edge: Edge, y: f32) -> f32 {
    let (Edge::Left(mut x) | Edge::Right(mut x)) = edge;
    let mut controls: Vec<_> = controls.iter().enumerate().collect();
    if let Edge::Right(_) = edge {
        controls.reverse();
    }
    for (index, control) in controls {
        let is_greyed = control.on_press.is_none() && control.icon.is_some();
        let color = sheet.look.colors.muted.scale_alpha(if is_greyed { 0.45 } else { 1.0 });
        let style = Type::new(font::TEXT, size::CAPTION, color);
        let (before, after) = match (control.icon, control.label.is_empty()) {
            (Some(_), true) => (BUTTON, 0.0),
            (Some(_), false) => (BUTTON, space::S),
            (None, _) => (space::XS, space::XS),
        };
        let mut bounds = Rectangle { x, y, width: 0.0, height: BUTTON };
        sheet.add_label(&control.label, style, f32::INFINITY, |size| {
            bounds.width = (before + size.width + after).ceil();
            bounds.x -= if let Edge::Right(_) = edge { bounds.width } else { 0.0 };
            Point::new(bounds.x + before, y + ((BUTTON - size.height) / 2.0).round())
        });
        sheet.row.labels.iter_mut().rev().take(1).for_each(|label| label.is_shy = control.is_shy);
        let press = key.zip(control.on_press).map_or(Press::Nothing, |(key, ())| Press::Control(key, index));
        sheet.row.buttons.push(Button { bounds, press, icon: control.icon, is_shy: control.is_shy });
        x = if let Edge::Right(_) = edge { bounds.x } else { bounds.x + bounds.width };
    }
    x
}

/// Adds a heading's icon or spinner, and returns the type for its title.
fn sign(sheet: &mut Sheet<'_>, heading: &Heading, at: Point) -> Type {
    let colors = sheet.look.colors;
    let color = match heading.tone {
        Tone::Quiet => colors.muted,
        Tone::Warning => colors.accent_text,
        Tone::Failure => colors.danger,
        Tone::Success => colors.success,
    };
    let center = Point::new(at.x + size::ICON / 2.0, at.y + BUTTON / 2.0);
    match heading.sign {
        Sign::Icon(icon) => sheet.add_icon(icon, color, center),
        Sign::Spinner => sheet.row.spinner = Some(Rectangle::new(center, Size::ZERO).expand(size::ICON / 2.0)),
    }
    Type::new(font::TEXT, size::SMALL, color)
}
