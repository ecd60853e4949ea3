//! The two ends of dragging something with the mouse. What is being dragged is the application's state.

use iced::advanced::{Shell, mouse};
use iced::{Element, Event, Point};

use crate::decorate::{Decorator, Inner, Input, decorate};

/// A hand that clicks moves a little too.
const LEAST_DISTANCE: f32 = 8.0;

struct Source<Message>(Message);

struct Target<Message> {
    on_drop: Option<Message>,
    on_miss: Option<Message>,
}

/// The content gets all events as it would otherwise.
pub fn source<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    on_drag: Message,
) -> Element<'a, Message> {
    decorate(content, Source(on_drag))
}

/// For the button's release over the content, and anywhere else.
pub fn target<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    on_drop: Option<Message>,
    on_miss: Option<Message>,
) -> Element<'a, Message> {
    decorate(content, Target { on_drop, on_miss })
}

impl<Message: Clone> Decorator<Message> for Source<Message> {
    /// Where the button went down.
    type State = Option<Point>;

    fn update(
        &mut self,
        pressed: &mut Option<Point>,
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        mut inner: Inner<'_, '_, Message>,
    ) {
        match input.event {
            Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Left)) => {
                *pressed = input.cursor.position_over(input.bounds);
            }
            Event::Mouse(mouse::Event::ButtonReleased(mouse::Button::Left)) => *pressed = None,
            Event::Mouse(mouse::Event::CursorMoved { .. }) => {
                // Outside a scrollable, its content is told of no position.
                let is_far =
                    |from: &mut Point| input.cursor.position().is_none_or(|at| at.distance(*from) > LEAST_DISTANCE);
                if pressed.take_if(is_far).is_some() {
                    shell.publish(self.0.clone());
                }
            }
            _ => {}
        }
        inner.pass(input.event, shell);
    }
}

impl<Message> Decorator<Message> for Target<Message> {
    type State = ();

    fn update(
        &mut self,
        (): &mut (),
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        mut inner: Inner<'_, '_, Message>,
    ) {
        inner.pass(input.event, shell);
        if *input.event == Event::Mouse(mouse::Event::ButtonReleased(mouse::Button::Left)) {
            let message = if input.cursor.is_over(input.bounds) { &mut self.on_drop } else { &mut self.on_miss };
            message.take().into_iter().for_each(|message| shell.publish(message));
        }
    }
}
