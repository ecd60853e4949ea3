//! Reaching everything by keyboard: a ring that takes the focus for widgets that cannot, and Tab that scrolls to it.

use iced::advanced::widget::operation::{self, Focusable, Outcome, Scrollable};
use iced::advanced::widget::{Id, Operation, Tree, operate};
use iced::advanced::{Renderer as _, Shell, mouse, renderer};
use iced::keyboard::key::Named;
use iced::keyboard::{self, Key};
use iced::widget::button;
use iced::{Color, Element, Event, Length, Padding, Rectangle, Renderer, Task, Theme, Vector, border};

use crate::access::{Node, Role};
use crate::decorate::{Decorator, Inner, Input, decorate};
use crate::theme::{Colors, radius, space};

/// iced's button, which Enter and Space press once Tab has reached it. A click does not focus it.
pub struct Button<'a, Message> {
    inner: button::Button<'a, Message>,
    on_press: Option<Message>,
    standing: Standing,
}

/// What a screen reader says of a button beside its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Plain,
    /// The line of a list or menu that is current.
    Selected,
    Tick(bool),
    /// One of several, of which one is chosen.
    Choice(bool),
    Fold {
        is_open: bool,
    },
}

struct Ring<'a, Message> {
    /// Without one it is passed over.
    on_key: Option<OnKey<'a, Message>>,
    /// Of a button. Anything else is described from outside.
    standing: Option<Standing>,
}

type OnKey<'a, Message> = Box<dyn Fn(Key<&str>) -> Option<Message> + 'a>;

#[derive(Default)]
struct State {
    is_focused: bool,
    /// By a screen reader, since the last event.
    is_pressed: bool,
}

impl<'a, Message: Clone> Button<'a, Message> {
    /// Without a message it is greyed.
    pub fn new(content: impl Into<Element<'a, Message>>, on_press: Option<Message>) -> Self {
        Self { inner: button(content).on_press_maybe(on_press.clone()), on_press, standing: Standing::Plain }
    }

    pub fn standing(self, standing: Standing) -> Self {
        Self { standing, ..self }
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

impl<Message> Decorator<Message> for Ring<'_, Message> {
    type State = State;

    fn diff(&self, state: &mut State) {
        state.is_focused &= self.on_key.is_some();
    }

    fn describe(&self, _: &Tree) -> Option<Node> {
        let node = Node {
            can_be_pressed: self.on_key.is_some(),
            is_disabled: self.on_key.is_none(),
            ..Node::new(Role::Button, "")
        };
        Some(match self.standing? {
            Standing::Plain => node,
            Standing::Selected => Node { is_selected: true, ..node },
            Standing::Tick(is_on) => Node { role: Role::CheckBox, is_chosen: Some(is_on), ..node },
            Standing::Choice(is_on) => Node { role: Role::RadioButton, is_chosen: Some(is_on), ..node },
            Standing::Fold { is_open } => Node { is_open: Some(is_open), ..node },
        })
    }

    fn press(&self, state: &mut State) {
        state.is_pressed = true;
    }

    fn operate(&self, state: &mut State, bounds: Rectangle, operation: &mut dyn Operation) {
        if self.on_key.is_some() {
            operation.focusable(None, bounds, state);
        }
    }

    fn update(
        &mut self,
        state: &mut State,
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        mut inner: Inner<'_, '_, Message>,
    ) {
        if std::mem::take(&mut state.is_pressed)
            && let Some(message) = self.on_key.as_ref().and_then(|on_key| on_key(Key::Named(Named::Enter)))
        {
            shell.publish(message);
        }
        match input.event {
            Event::Keyboard(keyboard::Event::KeyPressed { key, modifiers, .. })
                if state.is_focused && !shell.is_event_captured() && !(modifiers.command() || modifiers.alt()) =>
            {
                if let Some(message) = self.on_key.as_ref().and_then(|on_key| on_key(key.as_ref())) {
                    shell.publish(message);
                    shell.capture_event();
                }
            }
            Event::Mouse(mouse::Event::ButtonPressed(_)) if std::mem::take(&mut state.is_focused) => {
                shell.request_redraw()
            }
            _ => {}
        }
        inner.pass(input.event, shell);
    }

    fn draw_over(&self, state: &State, bounds: Rectangle, renderer: &mut Renderer, theme: &Theme) {
        if state.is_focused {
            draw_ring(bounds, renderer, theme);
        }
    }
}

pub(crate) fn draw_ring(bounds: Rectangle, renderer: &mut Renderer, theme: &Theme) {
    let border = border::rounded(radius::M).width(2).color(Colors::of(theme).accent_text);
    renderer.fill_quad(renderer::Quad { bounds, border, ..renderer::Quad::default() }, Color::TRANSPARENT);
}

/// Takes the focus in its content's place, and turns keys into messages while it has it.
pub fn ring<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    on_key: impl Fn(Key<&str>) -> Option<Message> + 'a,
) -> Element<'a, Message> {
    decorate(content, Ring { on_key: Some(Box::new(on_key)), standing: None })
}

impl<'a, Message: Clone + 'a> From<Button<'a, Message>> for Element<'a, Message> {
    fn from(Button { inner, on_press, standing }: Button<'a, Message>) -> Self {
        let on_key = on_press.map(|message| -> OnKey<'a, Message> {
            Box::new(move |key| matches!(key, Key::Named(Named::Enter | Named::Space)).then(|| message.clone()))
        });
        decorate(inner, Ring { on_key, standing: Some(standing) })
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
