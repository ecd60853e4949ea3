//! A layer for the top of a `stack`: content at a point, kept inside the window, that a click elsewhere dismisses.

use iced::advanced::{Shell, layout, mouse};
use iced::{Element, Event, Length, Point, Size};

use crate::decorate::{Decorator, Inner, Input, decorate};
use crate::theme::space;

struct Popup<Message> {
    at: Point,
    on_dismiss: Message,
}

pub fn popup<'a, Message: Clone + 'a>(
    content: impl Into<Element<'a, Message>>,
    at: Point,
    on_dismiss: Message,
) -> Element<'a, Message> {
    decorate(content, Popup { at, on_dismiss })
}

impl<Message: Clone> Decorator<Message> for Popup<Message> {
    type State = ();

    const LEAST_INTERACTION: mouse::Interaction = mouse::Interaction::Idle;

    fn size(&self, _content: Size<Length>) -> Size<Length> {
        Size::new(Length::Fill, Length::Fill)
    }

    fn place(&self, content: layout::Node, limits: &layout::Limits) -> layout::Node {
        let last = limits.max() - content.size() - Size::new(space::S, space::S);
        let at = Point::new(self.at.x.min(last.width).max(0.0).round(), self.at.y.min(last.height).max(0.0).round());
        layout::Node::with_children(limits.max(), vec![content.move_to(at)])
    }

    fn update(
        &mut self,
        (): &mut (),
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        mut inner: Inner<'_, '_, Message>,
    ) {
        inner.pass(input.event, shell);
        if let Event::Mouse(mouse::Event::ButtonPressed(_) | mouse::Event::WheelScrolled { .. }) = input.event {
            if !input.cursor.is_over(input.bounds) {
                shell.publish(self.on_dismiss.clone());
            }
            shell.capture_event();
        }
    }
}
