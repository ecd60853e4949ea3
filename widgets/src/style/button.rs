use iced::widget::button::{Status, Style};
use iced::{Color, Theme, border};

use crate::theme::{Colors, radius};

/// The one thing to do on a page.
pub fn primary(theme: &Theme, status: Status) -> Style {
    let colors = Colors::of(theme);
    match status {
        Status::Active => filled(Some(colors.accent), colors.on_accent),
        Status::Hovered | Status::Pressed => {
            filled(Some(iced::theme::palette::lighten(colors.accent, 0.04)), colors.on_accent)
        }
        Status::Disabled => filled(Some(colors.hovered), colors.muted),
    }
}

pub fn round(theme: &Theme, status: Status) -> Style {
    Style { border: border::rounded(f32::MAX), ..primary(theme, status) }
}

pub fn outlined(theme: &Theme, status: Status) -> Style {
    let colors = Colors::of(theme);
    let style = match status {
        Status::Active => filled(Some(colors.raised), colors.text),
        Status::Hovered | Status::Pressed => filled(Some(colors.hovered), colors.text),
        Status::Disabled => filled(None, colors.muted),
    };
    Style { border: style.border.color(colors.border).width(1), ..style }
}

pub fn danger(theme: &Theme, status: Status) -> Style {
    Style { text_color: Colors::of(theme).danger, ..outlined(theme, status) }
}

/// Only an icon or a word until the pointer comes.
pub fn quiet(theme: &Theme, status: Status) -> Style {
    let colors = Colors::of(theme);
    match status {
        Status::Active => filled(None, colors.muted),
        Status::Hovered | Status::Pressed => filled(Some(colors.hovered), colors.text),
        Status::Disabled => filled(None, colors.muted.scale_alpha(0.5)),
    }
}

/// A small one on top of a picture.
pub fn badge(theme: &Theme, status: Status) -> Style {
    let style = outlined(theme, status);
    Style { border: style.border.rounded(f32::MAX), ..style }
}

/// A line of a list or menu.
pub fn row(is_selected: bool) -> impl Fn(&Theme, Status) -> Style {
    move |theme, status| {
        let colors = Colors::of(theme);
        match status {
            Status::Disabled => filled(None, colors.muted),
            _ if is_selected => filled(Some(colors.hovered), colors.text),
            Status::Hovered | Status::Pressed => filled(Some(colors.hovered.scale_alpha(0.6)), colors.text),
            Status::Active => filled(None, colors.text),
        }
    }
}

/// One of a few choices that stand side by side.
pub fn choice(is_chosen: bool) -> impl Fn(&Theme, Status) -> Style {
    move |theme, status| {
        let colors = Colors::of(theme);
        if is_chosen {
            Style {
                border: border::rounded(radius::M).color(colors.accent).width(1),
                ..filled(Some(colors.accent_tint), colors.text)
            }
        } else {
            outlined(theme, status)
        }
    }
}

fn filled(background: Option<Color>, text_color: Color) -> Style {
    Style { background: background.map(Into::into), text_color, border: border::rounded(radius::M), ..Style::default() }
}
