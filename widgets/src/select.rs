//! A pick list. iced's own opens at its top whatever is chosen, and lets Escape through to the window.

mod list;

use iced::advanced::widget::{Operation, Tree, operation, tree};
use iced::advanced::{Clipboard, Layout, Shell, Widget, layout, mouse, overlay, renderer};
use iced::keyboard::{self, Key, key::Named};
use iced::widget::{container, row};
use iced::{Center, Element, Event, Fill, Length, Rectangle, Renderer, Size, Theme, Vector};

use self::list::List;
use crate::access::{self, Deed, Node, Role, Value};
use crate::{Icon, ellipsis, focus, style};

struct Select<'a, Message> {
    face: Element<'a, Message>,
    labels: Vec<String>,
    chosen: Option<usize>,
    on_choose: Box<dyn Fn(usize) -> Message + 'a>,
}

#[derive(Default)]
struct State {
    is_focused: bool,
    open: Option<list::State>,
}

/// With the focus on it, the arrows step through the options, and a letter goes to the next that begins with it.
pub fn select<'a, Message: 'a>(
    labels: Vec<String>,
    chosen: Option<usize>,
    on_choose: impl Fn(usize) -> Message + 'a,
) -> Element<'a, Message> {
    let label = ellipsis(chosen.and_then(|at| labels.get(at)).cloned().unwrap_or_default()).width(Fill);
    let face = row![label, Icon::ChevronDown.view().style(style::text::muted)].align_y(Center);
    let face = container(face).width(260).padding([7, 10]).style(style::container::select).into();
    Element::new(Select { face, labels, chosen, on_choose: Box::new(on_choose) })
}

fn reached(labels: &[String], at: Option<usize>, key: Key<&str>) -> Option<usize> {
    let next = at.map_or(0, |at| at + 1);
    let to = match key {
        Key::Named(Named::ArrowDown) => Some(next),
        Key::Named(Named::ArrowUp) => at?.checked_sub(1),
        Key::Named(Named::Home) => Some(0),
        Key::Named(Named::End) => labels.len().checked_sub(1),
        Key::Character(letter) => (next..labels.len())
            .chain(0..next)
            .find(|at| labels[*at].to_lowercase().starts_with(&letter.to_lowercase())),
        _ => None,
    };
    to.filter(|to| *to < labels.len())
}

impl<Message> Widget<Message, Theme, Renderer> for Select<'_, Message> {
    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State::default())
    }

    fn children(&self) -> Vec<Tree> {
        vec![Tree::new(&self.face)]
    }

    fn diff(&self, tree: &mut Tree) {
        tree.diff_children(&[&self.face]);
    }

    fn size(&self) -> Size<Length> {
        self.face.as_widget().size()
    }

    fn layout(&mut self, tree: &mut Tree, renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        self.face.as_widget_mut().layout(&mut tree.children[0], renderer, limits)
    }

    fn operate(&mut self, tree: &mut Tree, layout: Layout<'_>, renderer: &Renderer, operation: &mut dyn Operation) {
        let state = tree.state.downcast_mut::<State>();
        let shown =
            state.open.as_ref().map_or(self.chosen, list::State::highlighted).and_then(|at| self.labels.get(at));
        let describe = || {
            let shown = shown.cloned().unwrap_or_default();
            // Readers do not all say a value that changes, but they say the words that appear.
            let said = Node { name: shown.clone(), ..Node::news(Role::Log) };
            let children = Vec::from_iter(state.is_focused.then_some(said));
            let (value, is_open) = (Some(Value::Choice(shown.clone())), Some(state.open.is_some()));
            Node { value, is_open, children, can_be_pressed: true, key: Some(0), ..Node::new(Role::ComboBox, shown) }
        };
        if access::begin(operation, layout.bounds(), describe) == Some(Deed::Press) {
            *state = State { is_focused: true, open: Some(list::State::at(self.chosen)) };
        }
        operation.focusable(None, layout.bounds(), state);
        self.face.as_widget_mut().operate(&mut tree.children[0], layout, renderer, operation);
        access::end(operation);
    }

    fn update(
        &mut self,
        tree: &mut Tree,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _renderer: &Renderer,
        _clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
        _viewport: &Rectangle,
    ) {
        let state: &mut State = tree.state.downcast_mut();
        let opens = match event {
            Event::Mouse(mouse::Event::ButtonPressed(button)) => {
                state.is_focused = cursor.is_over(layout.bounds());
                shell.request_redraw();
                state.is_focused && *button == mouse::Button::Left
            }
            Event::Keyboard(keyboard::Event::KeyPressed { key, modifiers, .. })
                if state.is_focused && !(modifiers.command() || modifiers.alt()) =>
            {
                if let Some(index) = reached(&self.labels, self.chosen, key.as_ref()) {
                    shell.publish((self.on_choose)(index));
                    shell.capture_event();
                }
                matches!(key, Key::Named(Named::Enter | Named::Space))
            }
            _ => false,
        };
        if opens {
            state.open = Some(list::State::at(self.chosen));
            shell.capture_event();
            shell.request_redraw();
        }
    }

    fn mouse_interaction(
        &self,
        _: &Tree,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _: &Rectangle,
        _: &Renderer,
    ) -> mouse::Interaction {
        if cursor.is_over(layout.bounds()) { mouse::Interaction::Pointer } else { mouse::Interaction::None }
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
        self.face.as_widget().draw(&tree.children[0], renderer, theme, style, layout, cursor, viewport);
        if tree.state.downcast_ref::<State>().is_focused {
            focus::draw_ring(layout.bounds(), renderer, theme);
        }
    }

    fn overlay<'b>(
        &'b mut self,
        tree: &'b mut Tree,
        layout: Layout<'b>,
        _renderer: &Renderer,
        _viewport: &Rectangle,
        translation: Vector,
    ) -> Option<overlay::Element<'b, Message, Theme, Renderer>> {
        let state = &mut tree.state.downcast_mut::<State>().open;
        state.as_ref()?;
        let (labels, chosen, on_choose) = (&self.labels, self.chosen, &*self.on_choose);
        Some(overlay::Element::new(Box::new(List {
            state,
            labels,
            chosen,
            on_choose,
            face: layout.bounds() + translation,
        })))
    }
}

impl operation::Focusable for State {
    fn is_focused(&self) -> bool {
        self.is_focused
    }

    fn focus(&mut self) {
        self.is_focused = true;
    }

    fn unfocus(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_reach_every_option() {
        let labels = ["Danish", "Dutch", "German"].map(String::from);
        for (at, key, expected) in [
            (None, Key::Named(Named::ArrowDown), Some(0)),
            (Some(1), Key::Named(Named::ArrowUp), Some(0)),
            (Some(2), Key::Named(Named::ArrowDown), None),
            (Some(0), Key::Named(Named::End), Some(2)),
            (Some(0), Key::Character("d"), Some(1)),
            (Some(1), Key::Character("D"), Some(0)),
            (Some(1), Key::Character("x"), None),
        ] {
            assert_eq!(reached(&labels, at, key.clone()), expected, "{at:?} {key:?}");
        }
    }
}
