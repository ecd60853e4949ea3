//! Reaching everything by keyboard: a ring that takes the focus for widgets that cannot, and Tab that scrolls to it.

use iced::advanced::widget::operation::{self, Focusable, Outcome, Scrollable};
use iced::advanced::widget::{Id, Operation, Tree, operate, tree};
use iced::advanced::{Clipboard, Layout, Renderer as _, Shell, Widget, layout, mouse, overlay, renderer};
use iced::keyboard::key::Named;
use iced::keyboard::{self, Key};
use iced::widget::button;
use iced::{Color, Element, Event, Length, Padding, Rectangle, Renderer, Size, Task, Theme, Vector, border};

use crate::theme::{Colors, radius, space};

/// iced's button, which Enter and Space press once Tab has reached it. A click does not focus it.
pub struct Button<'a, Message> {
    inner: button::Button<'a, Message>,
    on_press: Option<Message>,
}

/// Takes the focus in its content's place, and turns keys into messages while it has it.
pub struct Ring<'a, Message> {
    content: Element<'a, Message>,
    /// Without one it is passed over.
    on_key: Option<OnKey<'a, Message>>,
    is_focused_by_click: bool,
}

type OnKey<'a, Message> = Box<dyn Fn(Key<&str>) -> Option<Message> + 'a>;

#[derive(Default)]
struct State {
    is_focused: bool,
}

impl<'a, Message: Clone> Button<'a, Message> {
    /// Without a message it is greyed.
    pub fn new(content: impl Into<Element<'a, Message>>, on_press: Option<Message>) -> Self {
        Self { inner: button(content).on_press_maybe(on_press.clone()), on_press }
    }

    pub fn width(self, width: impl Into<Length>) -> Self {
        Self { inner: self.inner.width(width), ..self }
    }

    pub fn height(self, height: impl Into<Length>) -> Self {
        Self { inner: self.inner.height(height), ..self }
    }

    pub fn padding(self, padding: impl Into<Padding>) -> Self {
        Self { inner: self.inner.padding(padding), ..self }
    }

    pub fn style(self, style: impl Fn(&Theme, button::Status) -> button::Style + 'a) -> Self {
        Self { inner: self.inner.style(style), ..self }
    }
}

pub fn ring<'a, Message>(
    content: impl Into<Element<'a, Message>>,
    on_key: impl Fn(Key<&str>) -> Option<Message> + 'a,
) -> Ring<'a, Message> {
    Ring { content: content.into(), on_key: Some(Box::new(on_key)), is_focused_by_click: true }
}

impl<Message> Widget<Message, Theme, Renderer> for Ring<'_, Message> {
    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State::default())
    }

    fn children(&self) -> Vec<Tree> {
        vec![Tree::new(&self.content)]
    }

    fn diff(&self, tree: &mut Tree) {
        tree.state.downcast_mut::<State>().is_focused &= self.on_key.is_some();
        tree.diff_children(&[&self.content]);
    }

    fn size(&self) -> Size<Length> {
        self.content.as_widget().size()
    }

    fn layout(&mut self, tree: &mut Tree, renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        self.content.as_widget_mut().layout(&mut tree.children[0], renderer, limits)
    }

    fn operate(&mut self, tree: &mut Tree, layout: Layout<'_>, renderer: &Renderer, operation: &mut dyn Operation) {
        if self.on_key.is_some() {
            operation.focusable(None, layout.bounds(), tree.state.downcast_mut::<State>());
        }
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
        let state = tree.state.downcast_mut::<State>();
        match event {
            Event::Keyboard(keyboard::Event::KeyPressed { key, modifiers, .. })
                if state.is_focused && !shell.is_event_captured() && !(modifiers.command() || modifiers.alt()) =>
            {
                if let Some(message) = self.on_key.as_ref().and_then(|on_key| on_key(key.as_ref())) {
                    shell.publish(message);
                    shell.capture_event();
                }
            }
            Event::Mouse(mouse::Event::ButtonPressed(_)) => {
                let is_focused = self.is_focused_by_click && cursor.is_over(layout.bounds());
                if std::mem::replace(&mut state.is_focused, is_focused) != is_focused {
                    shell.request_redraw();
                }
            }
            _ => {}
        }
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
        if tree.state.downcast_ref::<State>().is_focused {
            let border = border::rounded(radius::M).width(2).color(Colors::of(theme).accent_text);
            renderer.fill_quad(
                renderer::Quad { bounds: layout.bounds(), border, ..renderer::Quad::default() },
                Color::TRANSPARENT,
            );
        }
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

impl<'a, Message: 'a> From<Ring<'a, Message>> for Element<'a, Message> {
    fn from(ring: Ring<'a, Message>) -> Self {
        Self::new(ring)
    }
}

impl<'a, Message: Clone + 'a> From<Button<'a, Message>> for Element<'a, Message> {
    fn from(Button { inner, on_press }: Button<'a, Message>) -> Self {
        let on_key = on_press.map(|message| -> OnKey<'a, Message> {
            Box::new(move |key| matches!(key, Key::Named(Named::Enter | Named::Space)).then(|| message.clone()))
        });
        Ring { content: inner.into(), on_key, is_focused_by_click: false }.into()
    }
}

impl Focusable for State {
    fn is_focused(&self) -> bool {
        self.is_focused
    }

    fn focus(&mut self) {
        self.is_focused = true;
    }

    fn unfocus(&mut self) {
        self.is_focused = false;
    }
}

/// Scrolls whatever holds the focused widget until that is in view.
pub fn reveal<T: Send + 'static>() -> Task<T> {
    operate(Find(None))
}

struct Find(Option<Rectangle>);

struct Reveal(Rectangle);

impl<T> Operation<T> for Find {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation<T>)) {
        operate(self);
    }

    fn focusable(&mut self, _id: Option<&Id>, bounds: Rectangle, state: &mut dyn Focusable) {
        self.0 = self.0.or(state.is_focused().then_some(bounds));
    }

    fn finish(&self) -> Outcome<T> {
        self.0.map_or(Outcome::None, |bounds| Outcome::Chain(Box::new(Reveal(bounds))))
    }
}

impl<T> Operation<T> for Reveal {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation<T>)) {
        operate(self);
    }

    fn scrollable(
        &mut self,
        _id: Option<&Id>,
        bounds: Rectangle,
        content: Rectangle,
        scrolled: Vector,
        state: &mut dyn Scrollable,
    ) {
        if content.contains(self.0.center()) {
            let top = self.0.y - content.y;
            let y = scrolled.y.max(top + self.0.height + space::XXL - bounds.height).min(top - space::XXL).max(0.0);
            state.scroll_to(operation::scrollable::AbsoluteOffset { x: None, y: Some(y) });
        }
    }
}
