//! A scrolling list of equally high rows, of which only those in view are built.

use iced::widget::{self, Column, Stack, container, operation, responsive, right, scrollable, space, stack};
use iced::{Element, Fill, Task, padding};

use crate::style;
use crate::style::scrollable::{MARGIN, SHORTEST_THUMB, THICKNESS};

#[derive(Debug)]
pub struct List {
    id: widget::Id,
    row_height: f32,
    offset: f32,
}

/// A message for [`List::scrolled`].
#[derive(Debug, Clone, Copy)]
pub struct Scrolled(f32);

impl List {
    pub fn new(row_height: f32) -> Self {
        Self { id: widget::Id::unique(), row_height, offset: 0.0 }
    }

    pub fn scrolled(&mut self, Scrolled(offset): Scrolled) {
        self.offset = offset;
    }

    /// Scrolls just far enough to show a row in a list that is `height` high.
    pub fn reveal<Message>(&mut self, row: usize, height: f32) -> Task<Message> {
        let top = row as f32 * self.row_height;
        self.offset = self.offset.max(top + self.row_height - height).min(top);
        self.restore()
    }

    /// A scrollable that is built anew starts at the top.
    pub fn restore<Message>(&self) -> Task<Message> {
        operation::scroll_to(self.id.clone(), scrollable::AbsoluteOffset { x: 0.0, y: self.offset })
    }

    /// `height` is the most that can be in view.
    pub fn view<'a, Message: 'a>(
        &self,
        count: usize,
        height: f32,
        row: impl Fn(usize) -> Element<'a, Message>,
        on_scroll: fn(Scrolled) -> Message,
    ) -> Stack<'a, Message> {
        let in_view = (height / self.row_height).ceil() as usize + 1;
        let first = ((self.offset / self.row_height) as usize).min(count.saturating_sub(in_view));
        let end = count.min(first + in_view);
        let gap = |rows: usize| Element::from(space().width(1).height(rows as f32 * self.row_height));
        let rows = (first..end).map(|index| container(row(index)).center_y(self.row_height).into());
        let column = Column::from_vec([gap(first)].into_iter().chain(rows).chain([gap(count - end)]).collect());

        let length = count as f32 * self.row_height;
        let is_thumb_tiny = height * height < SHORTEST_THUMB * length;
        let list = scrollable(column.width(Fill).padding([0.0, crate::theme::space::S]))
            .id(self.id.clone())
            .direction(style::scrollable::vertical())
            .style(if is_thumb_tiny { style::scrollable::thumbless } else { style::scrollable::slim })
            .on_scroll(move |viewport| on_scroll(Scrolled(viewport.absolute_offset().y)));
        stack![list, is_thumb_tiny.then(|| thumb(self.offset, length))]
    }
}

/// Stands in for iced's, which shrinks to 2 pixels. Dragging is still the scrollable's.
fn thumb<'a, Message: 'a>(offset: f32, length: f32) -> Element<'a, Message> {
    responsive(move |size| {
        let share = (offset / (length - size.height).max(1.0)).min(1.0);
        let thumb = container(space()).width(THICKNESS).height(SHORTEST_THUMB).style(style::scrollable::thumb);
        right(thumb).padding(padding::right(MARGIN).top(share * (size.height - SHORTEST_THUMB))).into()
    })
    .into()
}
