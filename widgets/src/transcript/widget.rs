use iced::advanced::text::Paragraph as _;
use iced::advanced::widget::{self, Operation, Tree, operation, tree};
use iced::advanced::{Clipboard, Layout, Renderer as _, Shell, Widget, layout, mouse, renderer};
use iced::{Element, Event, Length, Rectangle, Renderer, Size, Theme, Vector};

use super::input::{Handler, Spoken, State};
use super::reading::Reading;
use super::{Action, Content, Look, paint};
use crate::access::{self, Node, Role, Term};
use crate::embed::{Control, Key};

/// So much of the rows stays in view.
const ABOVE_TAIL: f32 = 32.0;

pub struct Transcript<'a, Message> {
    content: &'a Content,
    look: &'a Look,
    on_action: fn(Action) -> Message,
    controls: Box<dyn Fn(Key) -> Vec<Control<Message>> + 'a>,
    id: Option<widget::Id>,
    is_main: bool,
    tail: Option<Element<'a, Message>>,
}

pub fn transcript<'a, Message>(
    content: &'a Content,
    look: &'a Look,
    on_action: fn(Action) -> Message,
) -> Transcript<'a, Message> {
    Transcript { content, look, on_action, controls: Box::new(|_| Vec::new()), id: None, is_main: true, tail: None }
}

impl<'a, Message> Transcript<'a, Message> {
    /// Asked in every frame, for what is in view. So the controls follow the application's state by themselves.
    pub fn controls(self, controls: impl Fn(Key) -> Vec<Control<Message>> + 'a) -> Self {
        Self { controls: Box::new(controls), ..self }
    }

    /// The page keys then scroll it only while it has the focus.
    pub fn aside(self) -> Self {
        Self { is_main: false, ..self }
    }

    /// Follows the last row, and scrolls with it. It has to be lower than the view.
    pub fn tail(self, tail: Option<Element<'a, Message>>) -> Self {
        Self { tail, ..self }
    }

    fn faces(&self, key: Key) -> Vec<Control<()>> {
        (self.controls)(key).into_iter().map(|control| control.map(drop)).collect()
    }

    fn report_texts(&self, operation: &mut dyn Operation, corner: Vector) {
        let viewport = self.content.viewport.borrow();
        for placed in &viewport.placed {
            for text in &placed.row.texts {
                let origin = text.origin + viewport.inner_origin(placed) + corner;
                operation.text(None, Rectangle::new(origin, text.size()), &text.content);
            }
            for label in &placed.row.labels {
                let bounds =
                    Rectangle::new(label.origin + viewport.origin(placed) + corner, label.paragraph.min_bounds());
                operation.text(None, bounds, label.paragraph.buffer().lines.first().map_or("", |line| line.text()));
            }
        }
    }

    pub fn id(self, id: impl Into<widget::Id>) -> Self {
        Self { id: Some(id.into()), ..self }
    }
}

/// A selection lasts only while the transcript has the focus, so Ctrl+C never has two meanings.
struct Focus<'a>(&'a mut State, &'a Content);

impl operation::Focusable for Focus<'_> {
    fn is_focused(&self) -> bool {
        self.0.is_focused
    }

    fn focus(&mut self) {
        (self.0.is_focused, self.0.is_by_keys) = (true, true);
    }

    fn unfocus(&mut self) {
        (self.0.is_focused, self.0.cursor) = (false, None);
        self.1.selection.set(None);
    }
}

impl<Message> Widget<Message, Theme, Renderer> for Transcript<'_, Message> {
    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State::default())
    }

    fn children(&self) -> Vec<Tree> {
        self.tail.iter().map(Tree::new).collect()
    }

    fn diff(&self, tree: &mut Tree) {
        tree.diff_children(self.tail.as_slice());
    }

    fn size(&self) -> Size<Length> {
        Size::new(Length::Fill, Length::Fill)
    }

    fn layout(&mut self, tree: &mut Tree, renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        self.content.viewport.borrow_mut().resize(limits.max(), self.look);
        let (left, width) = self.content.viewport.borrow().column();
        let room = layout::Limits::new(Size::ZERO, Size::new(width, (limits.max().height - ABOVE_TAIL).max(0.0)));
        let tail = self.tail.as_mut().map(|tail| tail.as_widget_mut().layout(&mut tree.children[0], renderer, &room));
        self.content.viewport.borrow_mut().tail = tail.as_ref().map_or(0.0, |tail| tail.size().height.ceil());
        self.content.place(&|key| self.faces(key));
        let top = self.content.viewport.borrow().tail_top();
        layout::Node::with_children(limits.max(), Vec::from_iter(tail.map(|tail| tail.move_to((left, top)))))
    }

    fn operate(&mut self, tree: &mut Tree, layout: Layout<'_>, renderer: &Renderer, operation: &mut dyn Operation) {
        let (bounds, state) = (layout.bounds(), tree.state.downcast_mut::<State>());
        let (corner, words) = (Vector::new(bounds.x, bounds.y), access::words(operation));
        if let Some(words) = words {
            let description = words.term(Term::TranscriptKeys);
            access::begin(operation, bounds, || Node {
                description,
                ..Node::new(Role::List, words.term(Term::Transcript))
            });
        }
        operation.focusable(self.id.as_ref(), bounds, &mut Focus(state, self.content));
        state.words = words.map(Spoken).or(state.words);
        match words {
            Some(words) if access::is_for_reader(operation) => {
                Reading { content: self.content, controls: &|key| self.faces(key), words }
                    .report(operation, state, corner);
            }
            Some(_) => {}
            None => self.report_texts(operation, corner),
        }
        if words.is_some() {
            access::end(operation);
        }
        if let Some(tail) = &mut self.tail {
            tail.as_widget_mut().operate(&mut tree.children[0], layout.child(0), renderer, operation);
        }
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
        _viewport: &Rectangle,
    ) {
        let (bounds, tail_top) = (layout.bounds(), self.content.viewport.borrow().tail_top());
        let mut cursor = cursor;
        if let Some(tail) = &mut self.tail {
            let (tree, layout, inside) = (&mut tree.children[0], layout.child(0), within(cursor, bounds));
            tail.as_widget_mut().update(tree, event, layout, inside, renderer, clipboard, shell, &bounds);
            match event {
                Event::Keyboard(_) | Event::Mouse(mouse::Event::WheelScrolled { .. }) if shell.is_event_captured() => {
                    return;
                }
                Event::Mouse(mouse::Event::WheelScrolled { .. }) => {}
                _ if inside.is_over(layout.bounds()) => cursor = cursor.levitate(),
                _ => {}
            }
        }
        let mut actions = Vec::new();
        let mut inner = Shell::new(&mut actions);
        let state: &mut State = tree.state.downcast_mut();
        let (content, controls, is_main) = (self.content, &|key| self.faces(key), self.is_main);
        Handler { state, content, controls, is_main, bounds, cursor, clipboard, shell: &mut inner }.handle(event);
        shell.merge(inner, self.on_action);
        if self.tail.is_some() && self.content.viewport.borrow().tail_top() != tail_top {
            shell.invalidate_layout();
        }
        if let Some(message) =
            state.pressed.take().and_then(|(key, index)| (self.controls)(key).into_iter().nth(index)?.on_press)
        {
            shell.publish(message);
        }
    }

    fn mouse_interaction(
        &self,
        tree: &Tree,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _viewport: &Rectangle,
        renderer: &Renderer,
    ) -> mouse::Interaction {
        let (bounds, cursor) = (layout.bounds(), within(cursor, layout.bounds()));
        match &self.tail {
            Some(tail) if cursor.is_over(layout.child(0).bounds()) => {
                tail.as_widget().mouse_interaction(&tree.children[0], layout.child(0), cursor, &bounds, renderer)
            }
            _ => tree.state.downcast_ref::<State>().interaction(cursor.is_over(bounds)),
        }
    }

    fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _viewport: &Rectangle,
    ) {
        paint::all(renderer, self.content, tree.state.downcast_ref(), self.look, layout.bounds());
        if let Some(tail) = &self.tail {
            let (bounds, cursor) = (layout.bounds(), within(cursor, layout.bounds()));
            renderer.with_layer(bounds, |renderer| {
                tail.as_widget().draw(&tree.children[0], renderer, theme, style, layout.child(0), cursor, &bounds);
            });
        }
    }
}

/// What has scrolled out of the view cannot be pointed at.
fn within(cursor: mouse::Cursor, bounds: Rectangle) -> mouse::Cursor {
    if cursor.is_over(bounds) { cursor } else { cursor.levitate() }
}

impl<'a, Message: 'a> From<Transcript<'a, Message>> for Element<'a, Message> {
    fn from(transcript: Transcript<'a, Message>) -> Self {
        Self::new(transcript)
    }
}
