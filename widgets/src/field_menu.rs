//! What a context menu needs of every text field, without any of them knowing.
//!
//! It lies around the whole window. A field is whatever shows the text cursor and leaves a right click alone, and
//! a menu's command reaches it as the keys that mean the same.

use std::cell::Cell;

use iced::advanced::widget::operation::{Focusable, Scrollable};
use iced::advanced::widget::{Id, Operation};
use iced::advanced::{Shell, mouse};
use iced::keyboard::{self, Key, Modifiers, key};
use iced::{Element, Event, Point, Rectangle, Vector};

use crate::decorate::{Decorator, Inner, Input, decorate};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Cut,
    Copy,
    Paste,
    SelectAll,
}

struct Fields<'a, Message> {
    on_menu: fn(Point) -> Message,
    chosen: &'a Cell<Option<Command>>,
}

/// The command in `chosen` is taken out, and given to the field that has the focus.
pub fn around<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    on_menu: fn(Point) -> Message,
    chosen: &'a Cell<Option<Command>>,
) -> Element<'a, Message> {
    decorate(content, Fields { on_menu, chosen })
}

impl<Message> Decorator<Message> for Fields<'_, Message> {
    type State = ();

    fn update(
        &mut self,
        (): &mut (),
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        mut inner: Inner<'_, '_, Message>,
    ) {
        for event in self.chosen.take().into_iter().flat_map(Command::keys) {
            pass_apart(&event, &mut inner, shell);
        }
        inner.pass(input.event, shell);
        if *input.event == Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Right))
            && !shell.is_event_captured()
            && inner.interaction() == mouse::Interaction::Text
            && let Some(point) = input.cursor.position()
        {
            let mut focus = FocusAt { point, scrolled: Vector::ZERO, is_there: false };
            inner.operate(&mut focus);
            // A click would end the selection of a field that has the focus already.
            if !focus.is_there {
                for step in [mouse::Event::ButtonPressed, mouse::Event::ButtonReleased] {
                    pass_apart(&Event::Mouse(step(mouse::Button::Left)), &mut inner, shell);
                }
            }
            shell.publish((self.on_menu)(point));
        }
    }
}

/// Once one event is captured, containers would give their children no other.
fn pass_apart<Message>(event: &Event, inner: &mut Inner<'_, '_, Message>, shell: &mut Shell<'_, Message>) {
    let mut messages = Vec::new();
    inner.pass(event, &mut Shell::new(&mut messages));
    messages.into_iter().for_each(|message| shell.publish(message));
    shell.request_redraw();
}

impl Command {
    fn keys(self) -> [Event; 4] {
        let letter = match self {
            Self::Cut => "x",
            Self::Copy => "c",
            Self::Paste => "v",
            Self::SelectAll => "a",
        };
        let (key, modifiers, location) =
            (Key::Character(letter.into()), Modifiers::COMMAND, keyboard::Location::Standard);
        let (modified_key, physical_key) = (key.clone(), key::Physical::Unidentified(key::NativeCode::Unidentified));
        [
            keyboard::Event::ModifiersChanged(modifiers),
            keyboard::Event::KeyPressed {
                key: key.clone(),
                modified_key: key.clone(),
                physical_key,
                location,
                modifiers,
                text: None,
                repeat: false,
            },
            keyboard::Event::KeyReleased { key, modified_key, physical_key, location, modifiers },
            keyboard::Event::ModifiersChanged(Modifiers::empty()),
        ]
        .map(Event::Keyboard)
    }
}

/// Whether the focused widget lies under a point.
struct FocusAt {
    point: Point,
    /// By the scrollable whose content comes next.
    scrolled: Vector,
    is_there: bool,
}

impl Operation for FocusAt {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation)) {
        let outside = self.point;
        self.point += std::mem::take(&mut self.scrolled);
        operate(self);
        self.point = outside;
    }

    fn scrollable(&mut self, _: Option<&Id>, _: Rectangle, _: Rectangle, by: Vector, _: &mut dyn Scrollable) {
        self.scrolled = by;
    }

    fn focusable(&mut self, _: Option<&Id>, bounds: Rectangle, state: &mut dyn Focusable) {
        self.is_there |= state.is_focused() && bounds.contains(self.point);
    }
}
