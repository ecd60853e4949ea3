//! The rows above and below a section's text.

use iced::{Point, Rectangle, Size};

use super::text::Type;
use super::{Button, Press, Sheet};
use crate::theme::{size, space};
use crate::transcript::section::{Heading, Role, Sign, Tone};
use crate::{Icon, font};

pub const BUTTON: f32 = 28.0;
/// From the column's edge to the text of a fold or note.
pub const INDENT: f32 = 24.0;
/// So that an icon lines up with the text above it, and not its button's edge.
const OVERHANG: f32 = 6.0;

pub fn head(sheet: &mut Sheet<'_>, role: &Role, is_open: bool) {
    let height = match role {
        Role::User => space::XL - space::XS,
        Role::Answer { .. } => space::XS,
        Role::Fold(heading) => {
            let style = sign(sheet, heading);
            let title = sheet.add_line(
                &heading.title,
                style,
                Point::new(INDENT, 0.0),
                Size::new(sheet.width - 2.0 * INDENT, BUTTON),
            );
            let chevron = Point::new(title.x + title.width + space::M, BUTTON / 2.0);
            sheet.add_icon(
                if is_open { Icon::ChevronDown } else { Icon::ChevronRight },
                sheet.look.colors.muted,
                chevron,
            );
            let bounds = Rectangle { x: -OVERHANG, y: 0.0, width: chevron.x + space::M + OVERHANG, height: BUTTON };
            sheet.row.buttons.push(Button { bounds, press: Press::ToggleFold, icon: None, is_shy: false });
            BUTTON + space::XS
        }
        Role::Note(heading) => {
            let style = sign(sheet, heading);
            let margin = (BUTTON - style.line_height) / 2.0;
            let title =
                sheet.add_label(&heading.title, style, sheet.width - INDENT, |_| Point::new(INDENT, margin.floor()));
            title.height.max(style.line_height) + 2.0 * margin + space::XS
        }
    };
    sheet.end_at(height);
}

pub fn foot(sheet: &mut Sheet<'_>, role: &Role, is_open: bool, is_streaming: bool) {
    let copy = |x, is_shy| {
        let bounds = Rectangle { x, y: space::XS / 2.0, width: BUTTON, height: BUTTON };
        Button { bounds, press: Press::CopySection, icon: Some(Icon::Copy), is_shy }
    };
    match role {
        Role::User => sheet.row.buttons.push(copy(sheet.width - BUTTON, true)),
        Role::Answer { .. } if is_streaming => {}
        Role::Answer { caption } => {
            sheet.row.buttons.push(copy(-OVERHANG, false));
            let style = Type::new(font::TEXT, size::CAPTION, sheet.look.colors.muted);
            sheet.add_line(
                caption,
                style,
                Point::new(BUTTON, space::XS / 2.0),
                Size::new(sheet.width - BUTTON, BUTTON),
            );
        }
        Role::Fold(_) | Role::Note(_) => {
            sheet.end_at(if is_open && matches!(role, Role::Fold(_)) { space::M } else { 0.0 });
            return;
        }
    }
    sheet.end_at(BUTTON + space::XS);
}

/// Adds a heading's icon or spinner, and returns the type for its title.
fn sign(sheet: &mut Sheet<'_>, heading: &Heading) -> Type {
    let colors = sheet.look.colors;
    let color = match heading.tone {
        Tone::Quiet => colors.muted,
        Tone::Warning => colors.accent_text,
        Tone::Failure => colors.danger,
    };
    let center = Point::new(size::ICON / 2.0, BUTTON / 2.0);
    match heading.sign {
        Sign::Icon(icon) => sheet.add_icon(icon, color, center),
        Sign::Spinner => sheet.row.spinner = Some(Rectangle::new(center, Size::ZERO).expand(size::ICON / 2.0)),
    }
    Type::new(font::TEXT, size::SMALL, color)
}
