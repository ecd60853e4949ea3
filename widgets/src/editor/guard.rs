use iced::advanced::{Shell, input_method};
use iced::keyboard::{self, Key, key::Named};
use iced::time::Instant;
use iced::{Element, Event, window};

use crate::decorate::{Decorator, Inner, Input, decorate};

struct Guard;

struct State {
    is_composing: bool,
    created: Instant,
}

/// Keeps Enter and Escape from an editor while an input method composes, and holds its caret still:
/// each blink would draw a frame.
pub fn guard<'a, Message: 'a>(editor: impl Into<Element<'a, Message>>) -> Element<'a, Message> {
    decorate(editor, Guard)
}

impl Default for State {
    fn default() -> Self {
        Self { is_composing: false, created: Instant::now() }
    }
}

impl<Message> Decorator<Message> for Guard {
    type State = State;

    fn update(
        &mut self,
        state: &mut State,
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        mut inner: Inner<'_, '_, Message>,
    ) {
        match input.event {
            Event::InputMethod(change) => {
                state.is_composing = matches!(change, input_method::Event::Preedit(text, _) if !text.is_empty());
                inner.pass(input.event, shell);
            }
            Event::Keyboard(keyboard::Event::KeyPressed { key: Key::Named(Named::Enter | Named::Escape), .. })
                if state.is_composing =>
            {
                shell.capture_event();
            }
            // For the editor no time passes, so its caret stays in the first half of a blink.
            Event::Window(window::Event::RedrawRequested(_)) => {
                let request = shell.redraw_request();
                inner.pass(&Event::Window(window::Event::RedrawRequested(state.created)), shell);
                Shell::replace_redraw_request(shell, request);
            }
            _ => inner.pass(input.event, shell),
        }
    }
}
