//! iced's field for one line, which also tells a screen reader its text and caret.

use iced::advanced::Shell;
use iced::advanced::graphics::text::Paragraph;
use iced::advanced::widget::{Id, Tree};
use iced::widget::text_input::{self, TextInput, cursor};
use iced::{Element, Length, Padding, Theme};

use crate::access::{Node, Role, Value};
use crate::decorate::{Decorator, Inner, Input, decorate};

pub struct Field<'a, Message> {
    inner: TextInput<'a, Message>,
    about: About,
}

struct About {
    name: String,
    text: String,
    is_secure: bool,
}

/// Its placeholder is its name, unless a group around it has one.
pub fn field<'a, Message: Clone + 'a>(
    placeholder: &str,
    text: &str,
    on_input: impl Fn(String) -> Message + 'a,
) -> Field<'a, Message> {
    let about = About { name: placeholder.into(), text: text.into(), is_secure: false };
    Field { inner: TextInput::new(placeholder, text).on_input(on_input), about }
}

impl<'a, Message: Clone> Field<'a, Message> {
    pub fn id(self, id: impl Into<Id>) -> Self {
        Self { inner: self.inner.id(id), ..self }
    }

    pub fn named(mut self, name: String) -> Self {
        self.about.name = name;
        self
    }

    pub fn on_submit(self, message: Message) -> Self {
        self.on_submit_maybe(Some(message))
    }

    pub fn on_submit_maybe(self, message: Option<Message>) -> Self {
        Self { inner: self.inner.on_submit_maybe(message), ..self }
    }

    pub fn secure(self, is_secure: bool) -> Self {
        Self { inner: self.inner.secure(is_secure), about: About { is_secure, ..self.about } }
    }

    pub fn padding(self, padding: impl Into<Padding>) -> Self {
        Self { inner: self.inner.padding(padding), ..self }
    }

    pub fn width(self, width: impl Into<Length>) -> Self {
        Self { inner: self.inner.width(width), ..self }
    }

    pub fn size(self, size: f32) -> Self {
        Self { inner: self.inner.size(size), ..self }
    }

    pub fn style(self, style: impl Fn(&Theme, text_input::Status) -> text_input::Style + 'a) -> Self {
        Self { inner: self.inner.style(style), ..self }
    }
}

impl<'a, Message: Clone + 'a> From<Field<'a, Message>> for Element<'a, Message> {
    fn from(field: Field<'a, Message>) -> Self {
        decorate(field.inner, field.about)
    }
}

impl<Message> Decorator<Message> for About {
    type State = ();

    fn update(
        &mut self,
        (): &mut (),
        input: Input<'_>,
        shell: &mut Shell<'_, Message>,
        mut inner: Inner<'_, '_, Message>,
    ) {
        inner.pass(input.event, shell);
    }

    fn describe(&self, content: &Tree) -> Option<Node> {
        let (role, value) = match text_input::Value::new(&self.text) {
            value if self.is_secure => (Role::PasswordInput, value.secure()),
            value => (Role::TextInput, value),
        };
        let ends = match content.state.downcast_ref::<text_input::State<Paragraph>>().cursor().state(&value) {
            cursor::State::Index(at) => [at, at],
            cursor::State::Selection { start, end } => [start, end],
        };
        let selection = ends.map(|grapheme| value.until(grapheme).to_string().len());
        // A placeholder may change while the field has the focus.
        Some(Node {
            value: Some(Value::Text(value.to_string(), selection)),
            key: Some(0),
            ..Node::new(role, &self.name)
        })
    }
}
