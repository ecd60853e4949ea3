use iced::advanced::widget::{Operation, Tree, tree};
use iced::advanced::{Clipboard, Layout, Shell, Widget, input_method, layout, mouse, renderer};
use iced::keyboard::{self, Key, key::Named};
use iced::time::Instant;
use iced::{Element, Event, Length, Rectangle, Renderer, Size, Theme, window};

struct Guard<'a, Message>(Element<'a, Message>);

struct State {
    is_composing: bool,
    created: Instant,
}

/// Keeps Enter and Escape from an editor while an input method composes, and holds its caret still:
/// each blink would draw a frame.
pub fn guard<'a, Message: 'a>(editor: impl Into<Element<'a, Message>>) -> Element<'a, Message> {
    Element::new(Guard(editor.into()))
}

impl<Message> Widget<Message, Theme, Renderer> for Guard<'_, Message> {
    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State { is_composing: false, created: Instant::now() })
    }

    fn children(&self) -> Vec<Tree> {
        vec![Tree::new(&self.0)]
    }

    fn diff(&self, tree: &mut Tree) {
        tree.diff_children(&[&self.0]);
    }

    fn size(&self) -> Size<Length> {
        self.0.as_widget().size()
    }

    fn layout(&mut self, tree: &mut Tree, renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        self.0.as_widget_mut().layout(&mut tree.children[0], renderer, limits)
    }

    fn operate(&mut self, tree: &mut Tree, layout: Layout<'_>, renderer: &Renderer, operation: &mut dyn Operation) {
        self.0.as_widget_mut().operate(&mut tree.children[0], layout, renderer, operation);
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
        let state = tree.state.downcast_mut::<State>();
        let mut pass = |event: &Event, shell: &mut Shell<'_, Message>| {
            self.0.as_widget_mut().update(
                &mut tree.children[0],
                event,
                layout,
                cursor,
                renderer,
                clipboard,
                shell,
                viewport,
            );
        };
        match event {
            Event::InputMethod(change) => {
                state.is_composing = matches!(change, input_method::Event::Preedit(text, _) if !text.is_empty());
                pass(event, shell);
            }
            Event::Keyboard(keyboard::Event::KeyPressed { key: Key::Named(Named::Enter | Named::Escape), .. })
                if state.is_composing =>
            {
                shell.capture_event();
            }
            // For the editor no time passes, so its caret stays in the first half of a blink.
            Event::Window(window::Event::RedrawRequested(_)) => {
                let request = shell.redraw_request();
                pass(&Event::Window(window::Event::RedrawRequested(state.created)), shell);
                Shell::replace_redraw_request(shell, request);
            }
            _ => pass(event, shell),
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
        self.0.as_widget().mouse_interaction(&tree.children[0], layout, cursor, viewport, renderer)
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
        self.0.as_widget().draw(&tree.children[0], renderer, theme, style, layout, cursor, viewport);
    }
}
