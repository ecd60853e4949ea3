use iced::widget::scrollable::{self, Direction, Rail, Scrollbar, Scroller, Status, Style};
use iced::{Border, Theme, border};

use crate::theme::{Colors, radius};

pub fn vertical() -> Direction {
    Direction::Vertical(bar())
}

pub fn bar() -> Scrollbar {
    Scrollbar::new().width(5).scroller_width(5).margin(2)
}

pub fn slim(theme: &Theme, status: Status) -> Style {
    let strength = match status {
        Status::Active { .. } => 0.25,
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
