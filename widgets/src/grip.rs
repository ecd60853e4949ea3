//! An upright edge that can be dragged sideways.

use iced::advanced::{Shell, mouse};
use iced::widget::{container, mouse_area, space};
use iced::{Element, Event, Fill};

use crate::decorate::{Decorator, Inner, Input, decorate};
use crate::style;

pub const WIDTH: f32 = 6.0;

struct Grip<'a, Message> {
    on_drag: Box<dyn Fn(f32) -> Message + 'a>,
    on_release: Message,
}

/// `on_drag` gets how far the pointer is to the right of the edge.
pub fn grip<'a, Message: Clone + 'a>(
    on_drag: impl Fn(f32) -> Message + 'a,
    on_release: Message,
) -> Element<'a, Message> {
    let line = container(space()).width(1).height(Fill).style(style::container::divider);
    let area = mouse_area(container(line).width(WIDTH)).interaction(mouse::Interaction::ResizingHorizontally);
    decorate(area, Grip { on_drag: Box::new(on_drag), on_release })
}

impl<Message: Clone> Decorator<Message> for Grip<'_, Message> {
    /// While it is held, where.
    type State = Option<f32>;

    fn update(
        &mut self,
        held: &mut Option<f32>,
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        _: Inner<'_, '_, Message>,
    ) {
        let from_edge = input.cursor.land().position().map(|pointer| pointer.x - input.bounds.x);
        match (input.event, *held, from_edge) {
            (Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Left)), ..)
                if input.cursor.is_over(input.bounds) =>
            {
                *held = from_edge;
                shell.capture_event();
            }
            (Event::Mouse(mouse::Event::CursorMoved { .. }), Some(held), Some(now)) => {
                shell.publish((self.on_drag)(now - held))
            }
            (Event::Mouse(mouse::Event::ButtonReleased(mouse::Button::Left)), Some(_), _) => {
                *held = None;
                shell.publish(self.on_release.clone());
            }
            _ => {}
        }
    }
}
