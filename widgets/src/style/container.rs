use iced::widget::container::Style;
use iced::{Color, Theme, border};

use crate::theme::{Colors, radius};

pub fn sidebar(theme: &Theme) -> Style {
    Colors::of(theme).sidebar.into()
}

pub fn divider(theme: &Theme) -> Style {
    Colors::of(theme).border.into()
}

/// Also a menu.
pub fn card(theme: &Theme) -> Style {
    let colors = Colors::of(theme);
    outlined(colors.raised, colors.border, radius::L)
}

pub fn composer(theme: &Theme) -> Style {
    let colors = Colors::of(theme);
    outlined(colors.raised, colors.border, radius::XL)
}

/// A pick list while it is closed.
pub fn select(theme: &Theme) -> Style {
    let colors = Colors::of(theme);
    outlined(colors.background, colors.border, radius::M)
}

pub fn chip(theme: &Theme) -> Style {
    let colors = Colors::of(theme);
    Style::from(colors.hovered.scale_alpha(0.55)).color(colors.muted).border(border::rounded(radius::M))
}

pub fn tinted(theme: &Theme) -> Style {
    Style::from(Colors::of(theme).accent_tint).border(border::rounded(radius::L))
}

pub fn muted(theme: &Theme) -> Style {
    Style::default().color(Colors::of(theme).muted)
}

pub fn emblem(theme: &Theme, radius: f32) -> Style {
    let colors = Colors::of(theme);
    Style::from(colors.accent).color(colors.on_accent).border(border::rounded(radius))
}

pub fn stop_sign(theme: &Theme) -> Style {
    Style::from(Colors::of(theme).on_accent).border(border::rounded(2))
}

/// A card that waits for the user.
pub fn attention(theme: &Theme) -> Style {
    let colors = Colors::of(theme);
    outlined(colors.raised, colors.accent, radius::L)
}

pub fn code(theme: &Theme) -> Style {
    Style::from(Colors::of(theme).sunken).border(border::rounded(radius::M))
}

/// Over the page, behind something that has taken its place.
pub fn veil(_theme: &Theme) -> Style {
    Color::BLACK.scale_alpha(0.5).into()
}

pub fn error(theme: &Theme) -> Style {
    let colors = Colors::of(theme);
    outlined(colors.danger_tint, colors.danger.scale_alpha(0.25), radius::L)
}

pub fn tooltip(theme: &Theme) -> Style {
    let colors = Colors::of(theme);
    Style::from(colors.text).color(colors.background).border(border::rounded(radius::M))
}

fn outlined(background: Color, line: Color, radius: f32) -> Style {
    Style::from(background).border(border::rounded(radius).color(line).width(1))
}
