//! Sees key presses in the order of typing, before and after its content does. A subscription would get them late.

use std::cell::Cell;

use iced::advanced::{Shell, mouse};
use iced::keyboard::{self, Key, Modifiers, key::Named};
use iced::{Element, Event, Point};

use crate::decorate::{Decorator, Inner, Input, decorate};

#[derive(Debug, Clone, Copy)]
pub struct Press<'a> {
    pub named: Option<Named>,
    /// The key's character, as on a Latin layout where it has none of its own.
    pub letter: Option<char>,
    pub modifiers: Modifiers,
    /// What it would type.
    pub text: Option<&'a str>,
}

impl Press<'_> {
    /// Alt alone: with Ctrl it would be AltGr, which types. So does Option on macOS, where Control stands in for it.
    pub fn is_alt(&self) -> bool {
        let (alt, control) = (self.modifiers.alt(), self.modifiers.control());
        if cfg!(target_os = "macos") { control && !alt } else { alt && !control }
    }

    pub fn alt_letter(&self) -> Option<char> {
        self.letter.filter(|_| self.is_alt())
    }

    /// Alt+1 is 0.
    pub fn alt_digit(&self) -> Option<usize> {
        Some(self.alt_letter()?.to_digit(10)?.checked_sub(1)? as usize)
    }
}

type Listener<'a, Message> = Box<dyn Fn(Press<'_>) -> Option<Message> + 'a>;

pub struct Keys<'a, Message> {
    /// A press that gives a message here does not reach the content.
    pub first: Listener<'a, Message>,
    /// For presses that the content did not take.
    pub last: Listener<'a, Message>,
    /// For a click anywhere, which the content gets too.
    pub on_click: Option<Message>,
    /// It is kept at the place of the last click, which a button's message does not tell.
    pub pointer: &'a Cell<Point>,
    /// Nor does it tell which of these are held.
    pub modifiers: &'a Cell<Modifiers>,
}

impl<'a, Message: 'a> Keys<'a, Message> {
    pub fn around(self, content: impl Into<Element<'a, Message>>) -> Element<'a, Message> {
        decorate(content, self)
    }
}

impl<Message> Decorator<Message> for Keys<'_, Message> {
    type State = ();

    fn update(
        &mut self,
        (): &mut (),
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        mut inner: Inner<'_, '_, Message>,
    ) {
        if let Event::Keyboard(keyboard::Event::ModifiersChanged(modifiers)) = input.event {
            self.modifiers.set(*modifiers);
        }
        if let Event::Mouse(mouse::Event::ButtonPressed(_)) = input.event {
            self.pointer.set(input.cursor.position().unwrap_or_default());
            if let Some(message) = self.on_click.take() {
                shell.publish(message);
            }
        }
        let Event::Keyboard(keyboard::Event::KeyPressed { key, physical_key, modifiers, text, .. }) = input.event
        else {
            return inner.pass(input.event, shell);
        };
        let press = Press {
            named: if let Key::Named(named) = key { Some(*named) } else { None },
            letter: key.to_latin(*physical_key),
            modifiers: *modifiers,
            text: text.as_deref().filter(|text| !text.chars().any(char::is_control)),
        };
        let mut message = (self.first)(press);
        // A shortcut that does not apply just now must not type its letter.
        let is_shortcut = press.is_alt() && press.text.is_some();
        if message.is_none() && !is_shortcut {
            inner.pass(input.event, shell);
            if !shell.is_event_captured() {
                message = (self.last)(press);
            }
        }
        if let Some(message) = message {
            shell.publish(message);
            shell.capture_event();
        }
    }
}
