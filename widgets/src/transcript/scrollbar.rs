//! Where the scrollbars and the button that returns to the end lie.

use iced::{Point, Rectangle, Size};

use super::sections::Sections;
use super::viewport::{Scroll, Strip, Viewport};
use crate::style::scrollable::{SHORTEST_THUMB, THICKNESS};
use crate::theme::space;

/// The thumb is thinner, but can be caught this far from the edge.
pub(crate) const GRIP: f32 = 14.0;
const JUMP_BUTTON: f32 = 34.0;

/// The upright scrollbar. It goes by the sections' weights, since most rows have no height.
pub(crate) struct Bar {
    pub thumb: Rectangle,
    /// How far the thumb can move.
    travel: f32,
    /// The positions that the top of the view can have.
    start: f64,
    length: f64,
}

impl Bar {
    /// `None` if all is in view.
    pub(crate) fn of(viewport: &Viewport, sections: &Sections) -> Option<Self> {
        let (first, last, size) = (viewport.placed.first()?, viewport.placed.last()?, viewport.size);
        if viewport.scroll == Scroll::Following && Some(first.id) == sections.first_row() && first.y >= 0.0 {
            return None;
        }
        let top = sections.position(first.id, -first.y / first.row.height.max(1.0));
        let bottom = sections.position(last.id, ((size.height - last.y) / last.row.height.max(1.0)).min(1.0));
        let span = sections.span();
        let length = (span.end - span.start - (bottom - top)).max(1.0);

        let track = size.height - 2.0 * space::XS;
        let height = (track * size.height / (size.height + (span.end - span.start) as f32)).max(SHORTEST_THUMB).round();
        let share = if viewport.scroll == Scroll::Following {
            1.0
        } else {
            ((top - span.start) / length).clamp(0.0, 1.0) as f32
        };
        let travel = (track - height).max(1.0);
        let thumb = Rectangle {
            x: size.width - THICKNESS - 3.0,
            y: space::XS + (travel * share).round(),
            width: THICKNESS,
            height,
        };
        Some(Self { thumb, travel, start: span.start, length })
    }

    /// The position for a thumb whose top is at `y`. `None` is the end.
    pub(crate) fn position_for(&self, y: f32) -> Option<f64> {
        let share = (y - space::XS) / self.travel;
        (share < 1.0).then(|| self.start + self.length * f64::from(share.max(0.0)))
    }
}

impl Strip {
    pub(crate) fn thumb(&self) -> Rectangle {
        let Rectangle { x, y, width, height } = self.bounds;
        let length = self.thumb_length();
        let share = self.offset / (self.content_width - width);
        Rectangle {
            x: x + (width - length) * share.min(1.0),
            y: y + height - THICKNESS - 2.0,
            width: length,
            height: THICKNESS,
        }
    }

    /// The offset for a thumb whose left end is at `x`.
    pub(crate) fn offset_for(&self, x: f32) -> f32 {
        (x - self.bounds.x) / (self.bounds.width - self.thumb_length()).max(1.0)
            * (self.content_width - self.bounds.width)
    }

    fn thumb_length(&self) -> f32 {
        (self.bounds.width * self.bounds.width / self.content_width).max(SHORTEST_THUMB)
    }
}

pub(crate) fn jump_button(viewport: &Viewport) -> Option<Rectangle> {
    let Size { width, height } = viewport.size;
    let origin = Point::new(((width - JUMP_BUTTON) / 2.0).round(), height - JUMP_BUTTON - space::M);
    // It would lie on the tail.
    let shows_tail = viewport.tail > 0.0 && viewport.tail_top() < height;
    (viewport.scroll != Scroll::Following && !shows_tail)
        .then_some(Rectangle::new(origin, Size::new(JUMP_BUTTON, JUMP_BUTTON)))
}
