use iced::widget::container;
use iced::widget::scrollable::{self, Direction, Rail, Scrollbar, Scroller, Status, Style};
use iced::{Border, Color, Theme, border};

use crate::theme::{Colors, radius};

pub const THICKNESS: f32 = 5.0;
pub const MARGIN: f32 = 2.0;
pub const SHORTEST_THUMB: f32 = 36.0;
const AT_REST: f32 = 0.25;

pub fn vertical() -> Direction {
    Direction::Vertical(bar())
}

pub fn bar() -> Scrollbar {
    Scrollbar::new().width(THICKNESS).scroller_width(THICKNESS).margin(MARGIN)
}

pub fn slim(theme: &Theme, status: Status) -> Style {
    let strength = match status {
        Status::Active { .. } => AT_REST,
        Status::Hovered { .. } => 0.4,
        Status::Dragged { .. } => 0.7,
    };
    let scroller = Scroller {
        background: Colors::of(theme).muted.scale_alpha(strength).into(),
        border: border::rounded(radius::S),
    };
    let rail = Rail { background: None, border: Border::default(), scroller };
    Style { vertical_rail: rail, horizontal_rail: rail, ..scrollable::default(theme, status) }
}

/// For a scrollable whose [`thumb`] is drawn over it.
pub fn thumbless(theme: &Theme, status: Status) -> Style {
    let mut style = slim(theme, status);
    style.vertical_rail.scroller.background = Color::TRANSPARENT.into();
    style
}

pub fn thumb(theme: &Theme) -> container::Style {
    container::background(Colors::of(theme).muted.scale_alpha(AT_REST)).border(border::rounded(radius::S))
}
