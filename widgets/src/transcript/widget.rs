use iced::advanced::text::Paragraph as _;
use iced::advanced::widget::{self, Operation, Tree, operation, tree};
use iced::advanced::{Clipboard, Layout, Shell, Widget, layout, mouse, renderer};
use iced::{Element, Event, Length, Rectangle, Renderer, Size, Theme, Vector};

use super::input::{Handler, State};
use super::{Action, Content, Look, paint};
use crate::embed::{Control, Key};

pub struct Transcript<'a, Message> {
    content: &'a Content,
    look: &'a Look,
    on_action: fn(Action) -> Message,
    controls: Box<dyn Fn(Key) -> Vec<Control<Message>> + 'a>,
    id: Option<widget::Id>,
    is_main: bool,
}

pub fn transcript<'a, Message>(
    content: &'a Content,
    look: &'a Look,
    on_action: fn(Action) -> Message,
) -> Transcript<'a, Message> {
    Transcript { content, look, on_action, controls: Box::new(|_| Vec::new()), id: None, is_main: true }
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

    fn faces(&self, key: Key) -> Vec<Control<()>> {
        (self.controls)(key).into_iter().map(|control| control.map(drop)).collect()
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
        self.0.is_focused = true;
    }

    fn unfocus(&mut self) {
        self.0.is_focused = false;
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

    fn size(&self) -> Size<Length> {
        Size::new(Length::Fill, Length::Fill)
    }

    fn layout(&mut self, _tree: &mut Tree, _renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        self.content.viewport.borrow_mut().resize(limits.max(), self.look);
        self.content.place(&|key| self.faces(key));
        layout::Node::new(limits.max())
    }

    fn operate(&mut self, tree: &mut Tree, layout: Layout<'_>, _renderer: &Renderer, operation: &mut dyn Operation) {
        operation.focusable(self.id.as_ref(), layout.bounds(), &mut Focus(tree.state.downcast_mut(), self.content));

        let viewport = self.content.viewport.borrow();
        let corner = Vector::new(layout.bounds().x, layout.bounds().y);
        for placed in &viewport.placed {
            for text in &placed.row.texts {
                let origin = text.origin + viewport.inner_origin(placed) + corner;
                operation.text(None, Rectangle::new(origin, text.size()), &text.content());
            }
            for label in &placed.row.labels {
                let bounds =
                    Rectangle::new(label.origin + viewport.origin(placed) + corner, label.paragraph.min_bounds());
                operation.text(None, bounds, label.paragraph.buffer().lines.first().map_or("", |line| line.text()));
            }
        }
    }

    fn update(
        &mut self,
        tree: &mut Tree,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _renderer: &Renderer,
        clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
        _viewport: &Rectangle,
    ) {
        let mut actions = Vec::new();
        let mut inner = Shell::new(&mut actions);
        let state: &mut State = tree.state.downcast_mut();
        let (content, controls, is_main) = (self.content, &|key| self.faces(key), self.is_main);
        Handler { state, content, controls, is_main, bounds: layout.bounds(), cursor, clipboard, shell: &mut inner }
            .handle(event);
        shell.merge(inner, self.on_action);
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
        _renderer: &Renderer,
    ) -> mouse::Interaction {
        tree.state.downcast_ref::<State>().interaction(cursor.is_over(layout.bounds()))
    }

    fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        _theme: &Theme,
        _style: &renderer::Style,
        layout: Layout<'_>,
        _cursor: mouse::Cursor,
        _viewport: &Rectangle,
    ) {
        paint::all(renderer, self.content, tree.state.downcast_ref(), self.look, layout.bounds());
    }
}

impl<'a, Message: 'a> From<Transcript<'a, Message>> for Element<'a, Message> {
    fn from(transcript: Transcript<'a, Message>) -> Self {
        Self::new(transcript)
    }
}
