use iced::widget::{progress_bar, text_editor, text_input};
use iced::{Border, Color, Theme, border};

use crate::theme::{Colors, radius};

pub fn field(theme: &Theme, status: text_input::Status) -> text_input::Style {
    let colors = Colors::of(theme);
    let border = outline(colors, matches!(status, text_input::Status::Focused { .. }));
    text_input::Style { background: colors.background.into(), border, ..bare_field(theme, status) }
}

/// For a field inside something that has its own frame.
pub fn bare_field(theme: &Theme, _status: text_input::Status) -> text_input::Style {
    let Colors { muted, text, selection, .. } = *Colors::of(theme);
    text_input::Style {
        background: Color::TRANSPARENT.into(),
        border: Border::default(),
        icon: muted,
        placeholder: muted,
        value: text,
        selection,
    }
}

pub fn editor(theme: &Theme, status: text_editor::Status) -> text_editor::Style {
    let colors = Colors::of(theme);
    let border = outline(colors, matches!(status, text_editor::Status::Focused { .. }));
    text_editor::Style { background: colors.background.into(), border, ..bare_editor(theme, status) }
}

pub fn bare_editor(theme: &Theme, _status: text_editor::Status) -> text_editor::Style {
    let Colors { muted, text, selection, .. } = *Colors::of(theme);
    text_editor::Style {
        background: Color::TRANSPARENT.into(),
        border: Border::default(),
        placeholder: muted,
        value: text,
        selection,
    }
}

pub fn progress(theme: &Theme) -> progress_bar::Style {
    let colors = Colors::of(theme);
    progress_bar::Style {
        background: colors.hovered.into(),
        bar: colors.accent.into(),
        border: border::rounded(radius::S),
    }
}

fn outline(colors: &Colors, is_focused: bool) -> Border {
    border::rounded(radius::M).width(1).color(if is_focused { colors.accent } else { colors.border })
}
