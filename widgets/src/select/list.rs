//! The open list of a pick list. It scrolls by whole lines.

use std::ops::Range;

use iced::advanced::text::{self, Renderer as _};
use iced::advanced::widget::Operation;
use iced::advanced::{Clipboard, Layout, Overlay, Renderer as _, Shell, layout, mouse, renderer};
use iced::keyboard::{self, Key, key::Named};
use iced::{Event, Point, Rectangle, Renderer, Size, Theme, alignment, border};

use crate::font;
use crate::theme::{Colors, radius, size, space};

const LINE: f32 = 30.0;
const MOST_LINES: usize = 10;

pub(super) struct State {
    highlighted: usize,
    /// In lines. `None` until it is known how many fit.
    first: Option<f32>,
}

pub(super) struct List<'a, Message> {
    /// `None` closes it.
    pub state: &'a mut Option<State>,
    pub labels: &'a [String],
    pub chosen: Option<usize>,
    pub on_choose: &'a dyn Fn(usize) -> Message,
    pub face: Rectangle,
}

impl State {
    pub(super) fn highlighted(&self) -> Option<usize> {
        Some(self.highlighted)
    }

    pub(super) fn at(chosen: Option<usize>) -> Self {
        Self { highlighted: chosen.unwrap_or(0), first: None }
    }
}

impl<Message> List<'_, Message> {
    fn shown(&self, bounds: Rectangle) -> Range<usize> {
        let count = ((bounds.height - space::S) / LINE).round() as usize;
        let first = self
            .state
            .as_ref()
            .map_or(0, |state| state.first.map_or(state.highlighted.saturating_sub(count / 2), |first| first as usize));
        let first = first.min(self.labels.len().saturating_sub(count));
        first..self.labels.len().min(first + count)
    }

    fn lines(&self, bounds: Rectangle) -> impl Iterator<Item = (usize, Rectangle)> + use<Message> {
        let first = Rectangle { height: LINE, ..bounds.shrink(space::XS) };
        self.shown(bounds)
            .zip(0..)
            .map(move |(index, place)| (index, Rectangle { y: first.y + place as f32 * LINE, ..first }))
    }

    fn close(&mut self, chosen: Option<usize>, shell: &mut Shell<'_, Message>) {
        *self.state = None;
        if let Some(index) = chosen.filter(|index| *index < self.labels.len()) {
            shell.publish((self.on_choose)(index));
        }
        shell.invalidate_layout();
    }
}

impl<Message> Overlay<Message, Theme, Renderer> for List<'_, Message> {
    fn layout(&mut self, _renderer: &Renderer, window: Size) -> layout::Node {
        let (above, below) = (self.face.y, window.height - self.face.y - self.face.height);
        let fitting = ((above.max(below) - space::L - space::XS) / LINE) as usize;
        let height = self.labels.len().min(MOST_LINES).min(fitting).max(1) as f32 * LINE + space::S;
        let y = if height + space::XS <= below {
            self.face.y + self.face.height + space::XS
        } else {
            above - height - space::XS
        };
        layout::Node::new(Size::new(self.face.width, height)).move_to(Point::new(self.face.x, y.round()))
    }

    fn operate(&mut self, layout: Layout<'_>, _renderer: &Renderer, operation: &mut dyn Operation) {
        self.lines(layout.bounds()).for_each(|(index, bounds)| operation.text(None, bounds, &self.labels[index]));
    }

    fn update(
        &mut self,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _renderer: &Renderer,
        _clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
    ) {
        let shown = self.shown(layout.bounds());
        let hovered = self.lines(layout.bounds()).find(|(_, bounds)| cursor.is_over(*bounds)).map(|(index, _)| index);
        let Some(State { highlighted, first }) = self.state else { return };
        let first = first.get_or_insert(shown.start as f32);
        match event {
            Event::Mouse(mouse::Event::CursorMoved { .. }) => *highlighted = hovered.unwrap_or(*highlighted),
            Event::Mouse(mouse::Event::ButtonPressed(_)) => self.close(hovered, shell),
            Event::Mouse(mouse::Event::WheelScrolled { delta }) => {
                let lines = match *delta {
                    mouse::ScrollDelta::Lines { y, .. } => y * 2.0,
                    mouse::ScrollDelta::Pixels { y, .. } => y / LINE,
                };
                *first = (*first - lines).clamp(0.0, (self.labels.len() - shown.len()) as f32);
            }
            Event::Keyboard(keyboard::Event::KeyPressed { key, .. }) => match key.as_ref() {
                Key::Named(Named::Escape | Named::Tab) => self.close(None, shell),
                Key::Named(Named::Enter | Named::Space) => {
                    let chosen = Some(*highlighted);
                    self.close(chosen, shell);
                }
                key => {
                    *highlighted = super::reached(self.labels, Some(*highlighted), key).unwrap_or(*highlighted);
                    *first = shown.start.max((*highlighted + 1).saturating_sub(shown.len())).min(*highlighted) as f32;
                }
            },
            _ => return,
        }
        shell.capture_event();
        shell.request_redraw();
    }

    fn mouse_interaction(&self, layout: Layout<'_>, cursor: mouse::Cursor, _: &Renderer) -> mouse::Interaction {
        if cursor.is_over(layout.bounds()) { mouse::Interaction::Pointer } else { mouse::Interaction::None }
    }

    fn draw(&self, renderer: &mut Renderer, theme: &Theme, _: &renderer::Style, layout: Layout<'_>, _: mouse::Cursor) {
        let (Some(state), colors, bounds) = (&self.state, Colors::of(theme), layout.bounds()) else { return };
        let quad = |bounds, border| renderer::Quad { bounds, border, ..renderer::Quad::default() };
        renderer.fill_quad(quad(bounds, border::rounded(radius::M).width(1).color(colors.border)), colors.raised);
        for (index, line) in self.lines(bounds) {
            if index == state.highlighted {
                renderer.fill_quad(quad(line, border::rounded(radius::S)), colors.hovered);
            }
            let is_chosen = Some(index) == self.chosen;
            let text = text::Text {
                content: self.labels[index].clone(),
                bounds: line.size(),
                size: size::LABEL.into(),
                line_height: text::LineHeight::Absolute(LINE.into()),
                font: if is_chosen { font::BOLD } else { font::TEXT },
                align_x: text::Alignment::Default,
                align_y: alignment::Vertical::Top,
                shaping: text::Shaping::Advanced,
                wrapping: text::Wrapping::None,
            };
            let color = if is_chosen { colors.accent_text } else { colors.text };
            renderer.fill_text(text, Point::new(line.x + 6.0, line.y), color, line);
        }
        let shown = self.shown(bounds);
        if shown.len() < self.labels.len() {
            let share = |lines: usize| (bounds.height - space::L) * lines as f32 / self.labels.len() as f32;
            let (x, y) = (bounds.x + bounds.width - space::S, bounds.y + space::S + share(shown.start));
            let thumb = Rectangle { x, y, width: space::XS, height: share(shown.len()) };
            renderer.fill_quad(quad(thumb, border::rounded(2)), colors.muted.scale_alpha(0.4));
        }
    }
}
