//! Sees key presses in the order of typing, before and after its content does. A subscription would get them late.

use std::cell::Cell;

use iced::advanced::widget::{Operation, Tree};
use iced::advanced::{Clipboard, Layout, Shell, Widget, layout, mouse, overlay, renderer};
use iced::keyboard::{self, Key, Modifiers, key::Named};
use iced::{Element, Event, Length, Point, Rectangle, Renderer, Size, Theme, Vector};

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
    content: Element<'a, Message>,
    first: Listener<'a, Message>,
    last: Listener<'a, Message>,
    on_click: Option<Message>,
    pointer: &'a Cell<Point>,
}

/// `pointer` is kept at the place of the last click, which a button's message does not tell.
pub fn keys<'a, Message>(content: impl Into<Element<'a, Message>>, pointer: &'a Cell<Point>) -> Keys<'a, Message> {
    Keys { content: content.into(), first: Box::new(|_| None), last: Box::new(|_| None), on_click: None, pointer }
}

impl<'a, Message> Keys<'a, Message> {
    /// A press that gives a message does not reach the content.
    pub fn first(self, listener: impl Fn(Press<'_>) -> Option<Message> + 'a) -> Self {
        Self { first: Box::new(listener), ..self }
    }

    /// For a click anywhere, which the content gets too.
    pub fn on_click(self, on_click: Option<Message>) -> Self {
        Self { on_click, ..self }
    }

    /// For presses that the content did not take.
    pub fn last(self, listener: impl Fn(Press<'_>) -> Option<Message> + 'a) -> Self {
        Self { last: Box::new(listener), ..self }
    }
}

impl<Message> Widget<Message, Theme, Renderer> for Keys<'_, Message> {
    fn children(&self) -> Vec<Tree> {
        vec![Tree::new(&self.content)]
    }

    fn diff(&self, tree: &mut Tree) {
        tree.diff_children(&[&self.content]);
    }

    fn size(&self) -> Size<Length> {
        self.content.as_widget().size()
    }

    fn layout(&mut self, tree: &mut Tree, renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        self.content.as_widget_mut().layout(&mut tree.children[0], renderer, limits)
    }

    fn operate(&mut self, tree: &mut Tree, layout: Layout<'_>, renderer: &Renderer, operation: &mut dyn Operation) {
        self.content.as_widget_mut().operate(&mut tree.children[0], layout, renderer, operation);
    }

    fn update(
        &mut self,
        tree: &mut Tree,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        renderer: &Renderer,
        clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
        viewport: &Rectangle,
    ) {
        let press = match event {
            Event::Keyboard(keyboard::Event::KeyPressed { key, physical_key, modifiers, text, .. }) => Some(Press {
                named: if let Key::Named(named) = key { Some(*named) } else { None },
                letter: key.to_latin(*physical_key),
                modifiers: *modifiers,
                text: text.as_deref().filter(|text| !text.chars().any(char::is_control)),
            }),
            Event::Mouse(mouse::Event::ButtonPressed(_)) => {
                self.pointer.set(cursor.position().unwrap_or_default());
                self.on_click.take().into_iter().for_each(|message| shell.publish(message));
                None
            }
            _ => None,
        };
        let mut message = press.and_then(&self.first);
        // A shortcut that does not apply just now must not type its letter.
        if message.is_none() && !press.is_some_and(|press| press.is_alt() && press.text.is_some()) {
            self.content.as_widget_mut().update(
                &mut tree.children[0],
                event,
                layout,
                cursor,
                renderer,
                clipboard,
                shell,
                viewport,
            );
            message = press.filter(|_| !shell.is_event_captured()).and_then(&self.last);
        }
        if let Some(message) = message {
            shell.publish(message);
            shell.capture_event();
        }
    }

    fn mouse_interaction(
        &self,
        tree: &Tree,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        viewport: &Rectangle,
        renderer: &Renderer,
    ) -> mouse::Interaction {
        self.content.as_widget().mouse_interaction(&tree.children[0], layout, cursor, viewport, renderer)
    }

    fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        viewport: &Rectangle,
    ) {
        self.content.as_widget().draw(&tree.children[0], renderer, theme, style, layout, cursor, viewport);
    }

    fn overlay<'b>(
        &'b mut self,
        tree: &'b mut Tree,
        layout: Layout<'b>,
        renderer: &Renderer,
        viewport: &Rectangle,
        translation: Vector,
    ) -> Option<overlay::Element<'b, Message, Theme, Renderer>> {
        self.content.as_widget_mut().overlay(&mut tree.children[0], layout, renderer, viewport, translation)
    }
}

impl<'a, Message: 'a> From<Keys<'a, Message>> for Element<'a, Message> {
    fn from(keys: Keys<'a, Message>) -> Self {
        Self::new(keys)
    }
}
