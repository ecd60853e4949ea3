use iced::Theme;
use iced::widget::text::Style;

use crate::theme::Colors;

pub fn muted(theme: &Theme) -> Style {
    Style { color: Some(Colors::of(theme).muted) }
}

pub fn accent(theme: &Theme) -> Style {
    Style { color: Some(Colors::of(theme).accent_text) }
}

pub fn danger(theme: &Theme) -> Style {
    Style { color: Some(Colors::of(theme).danger) }
}

pub fn success(theme: &Theme) -> Style {
    Style { color: Some(Colors::of(theme).success) }
}
