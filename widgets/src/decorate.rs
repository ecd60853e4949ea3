//! A widget that is its content, but for the few things that a [`Decorator`] changes.

use iced::advanced::widget::{Operation, Tree, tree};
use iced::advanced::{Clipboard, Layout, Shell, Widget, layout, mouse, overlay, renderer};
use iced::{Element, Event, Length, Rectangle, Renderer, Size, Theme, Vector};

use crate::access::{self, Deed, Node};

/// The content, while it is being updated.
pub(crate) struct Inner<'a, 'b, Message> {
    element: &'a mut Element<'b, Message>,
    tree: &'a mut Tree,
    layout: Layout<'a>,
    cursor: mouse::Cursor,
    renderer: &'a Renderer,
    clipboard: &'a mut dyn Clipboard,
    viewport: &'a Rectangle,
}

impl<Message> Inner<'_, '_, Message> {
    pub(crate) fn pass(&mut self, event: &Event, shell: &mut Shell<'_, Message>) {
        let Self { element, tree, layout, cursor, renderer, clipboard, viewport } = self;
        element.as_widget_mut().update(tree, event, *layout, *cursor, renderer, *clipboard, shell, viewport);
    }

    pub(crate) fn interaction(&self) -> mouse::Interaction {
        self.element.as_widget().mouse_interaction(self.tree, self.layout, self.cursor, self.viewport, self.renderer)
    }

    pub(crate) fn operate(&mut self, operation: &mut dyn Operation) {
        self.element.as_widget_mut().operate(self.tree, self.layout, self.renderer, operation);
    }
}

/// An event, with the pointer and the content's place at that moment.
pub(crate) struct Input<'a> {
    pub event: &'a Event,
    pub cursor: mouse::Cursor,
    pub bounds: Rectangle,
}

pub(crate) trait Decorator<Message> {
    type State: Default + 'static;

    /// Anything but `None` keeps the layers below from reacting to the pointer.
    const LEAST_INTERACTION: mouse::Interaction = mouse::Interaction::None;

    /// The content gets only the events that this passes on.
    fn update(
        &mut self,
        state: &mut Self::State,
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        inner: Inner<'_, '_, Message>,
    );

    fn diff(&self, _state: &mut Self::State) {}

    fn size(&self, content: Size<Length>) -> Size<Length> {
        content
    }

    /// Returns a node whose only child is the content.
    fn place(&self, content: layout::Node, _limits: &layout::Limits) -> layout::Node {
        layout::Node::with_children(content.size(), vec![content])
    }

    fn operate(&self, _state: &mut Self::State, _bounds: Rectangle, _operation: &mut dyn Operation) {}

    /// For a screen reader. All that the content reports lies in this node.
    fn describe(&self, _content: &Tree) -> Option<Node> {
        None
    }

    /// A screen reader has pressed it.
    fn press(&self, _state: &mut Self::State) {}

    fn draw_over(&self, _state: &Self::State, _bounds: Rectangle, _renderer: &mut Renderer, _theme: &Theme) {}
}

pub(crate) fn decorate<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    decorator: impl Decorator<Message> + 'a,
) -> Element<'a, Message> {
    Element::new(Decorated { content: content.into(), decorator })
}

struct Decorated<'a, Message, D> {
    content: Element<'a, Message>,
    decorator: D,
}

impl<Message, D: Decorator<Message>> Widget<Message, Theme, Renderer> for Decorated<'_, Message, D> {
    fn tag(&self) -> tree::Tag {
        // That of `()` alone would pass for a widget without any state.
        tree::Tag::of::<(D::State,)>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(D::State::default())
    }

    fn children(&self) -> Vec<Tree> {
        vec![Tree::new(&self.content)]
    }

    fn diff(&self, tree: &mut Tree) {
        self.decorator.diff(tree.state.downcast_mut());
        tree.diff_children(&[&self.content]);
    }

    fn size(&self) -> Size<Length> {
        self.decorator.size(self.content.as_widget().size())
    }

    fn layout(&mut self, tree: &mut Tree, renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        self.decorator.place(self.content.as_widget_mut().layout(&mut tree.children[0], renderer, limits), limits)
    }

    fn operate(&mut self, tree: &mut Tree, layout: Layout<'_>, renderer: &Renderer, operation: &mut dyn Operation) {
        let bounds = layout.child(0).bounds();
        let node = access::words(operation).and_then(|_| self.decorator.describe(&tree.children[0]));
        let is_described = node.is_some();
        if node.and_then(|node| access::begin(operation, bounds, || node)) == Some(Deed::Press) {
            self.decorator.press(tree.state.downcast_mut());
        }
        self.decorator.operate(tree.state.downcast_mut(), bounds, operation);
        self.content.as_widget_mut().operate(&mut tree.children[0], layout.child(0), renderer, operation);
        if is_described {
            access::end(operation);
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
        viewport: &Rectangle,
    ) {
        let (element, layout) = (&mut self.content, layout.child(0));
        let inner = Inner { element, tree: &mut tree.children[0], layout, cursor, renderer, clipboard, viewport };
        self.decorator.update(
            tree.state.downcast_mut(),
            Input { event, cursor, bounds: layout.bounds() },
            shell,
            inner,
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
        let content = self.content.as_widget();
        content
            .mouse_interaction(&tree.children[0], layout.child(0), cursor, viewport, renderer)
            .max(D::LEAST_INTERACTION)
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
        self.content.as_widget().draw(&tree.children[0], renderer, theme, style, layout.child(0), cursor, viewport);
        self.decorator.draw_over(tree.state.downcast_ref(), layout.child(0).bounds(), renderer, theme);
    }

    fn overlay<'b>(
        &'b mut self,
        tree: &'b mut Tree,
        layout: Layout<'b>,
        renderer: &Renderer,
        viewport: &Rectangle,
        translation: Vector,
    ) -> Option<overlay::Element<'b, Message, Theme, Renderer>> {
        self.content.as_widget_mut().overlay(&mut tree.children[0], layout.child(0), renderer, viewport, translation)
    }
}
