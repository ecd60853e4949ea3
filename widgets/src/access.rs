//! What a screen reader finds in the window.
//!
//! Widgets describe themselves to one [operation](read), which runs only while a reader is there. Text needs no
//! description, and a control without a name takes that of its text, of the [`hint`] around it, or of its icon.

mod bridge;
mod gather;
mod tree;

pub use accesskit::Role;
pub use bridge::{Bridge, Request};
pub use gather::{act, read, step_focus};

use iced::advanced::Shell;
use iced::advanced::widget::{Operation, Tree};
use iced::{Element, Rectangle};

use crate::decorate::{Decorator, Inner, Input, decorate};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    pub role: Role,
    pub name: String,
    pub description: String,
    pub value: Option<Value>,
    pub is_disabled: bool,
    /// Of a tick, or of one among several choices.
    pub is_chosen: Option<bool>,
    /// It is highlighted in a list or menu.
    pub is_selected: bool,
    pub is_open: Option<bool>,
    pub is_focused: bool,
    /// It is announced when it appears, or its words change.
    pub is_news: bool,
    pub can_be_pressed: bool,
    pub level: Option<usize>,
    pub bounds: Rectangle,
    pub children: Vec<Node>,
    /// Tells it from its siblings, in place of its name.
    pub key: Option<u64>,
    /// Its place among all that describe themselves, and that of what takes the focus for it among the focusable.
    pub number: Option<usize>,
    pub focusable: Option<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// With the selection's anchor and the caret, in bytes.
    Text(String, [usize; 2]),
    Choice(String),
    /// From 0 to 1.
    Share(f32),
}

/// In the user's language.
pub trait Words: Sync {
    /// `None` for one that only decorates.
    fn icon(&self, glyph: char) -> Option<String>;
    fn formula(&self, latex: &str) -> String;
    fn struck(&self, words: &str) -> String;
    fn term(&self, term: Term) -> String;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Transcript,
    TranscriptKeys,
    User,
    Assistant,
    Code,
    Picture,
    Removed,
    Added,
    Done,
    Open,
    Failed,
    Working,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Press,
    Focus,
}

/// What widgets say to [`Operation::custom`].
enum Signal {
    WhoAsks(Option<&'static dyn Words>),
    /// The other that asks is Tab.
    IsReader(bool),
    Begin(Box<Node>, Option<Deed>),
    End,
}

struct Described<F>(F);

impl Node {
    pub fn new(role: Role, name: impl Into<String>) -> Self {
        Self { role, name: name.into(), ..Self::default() }
    }

    /// With no name, it takes that of all its text.
    pub fn news(role: Role) -> Self {
        Self { role, is_news: true, ..Self::default() }
    }

    /// Itself first.
    pub fn all(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        Box::new(std::iter::once(self).chain(self.children.iter().flat_map(Self::all)))
    }

    pub fn is_control(&self) -> bool {
        self.focusable.is_some() || self.can_be_pressed || self.is_disabled
    }
}

/// `describe` is called only for a reader.
pub fn described<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    describe: impl Fn() -> Node + 'a,
) -> Element<'a, Message> {
    decorate(content, Described(describe))
}

/// The name of the control inside, or its description if it has a name.
pub fn hint<'a, Message: 'a>(content: impl Into<Element<'a, Message>>, words: String) -> Element<'a, Message> {
    described(content, move || Node::new(Role::Tooltip, &words))
}

/// `None` unless the operation wants descriptions.
pub(crate) fn words(operation: &mut dyn Operation) -> Option<&'static dyn Words> {
    let mut signal = Signal::WhoAsks(None);
    operation.custom(None, Rectangle::default(), &mut signal);
    if let Signal::WhoAsks(words) = signal { words } else { None }
}

pub(crate) fn is_for_reader(operation: &mut dyn Operation) -> bool {
    let mut signal = Signal::IsReader(false);
    operation.custom(None, Rectangle::default(), &mut signal);
    matches!(signal, Signal::IsReader(true))
}

/// All that is reported until [`end`] lies in this node. Returns what the reader wants done to it.
pub(crate) fn begin(operation: &mut dyn Operation, bounds: Rectangle, describe: impl FnOnce() -> Node) -> Option<Deed> {
    words(operation)?;
    let mut signal = Signal::Begin(Box::new(describe()), None);
    operation.custom(None, bounds, &mut signal);
    if let Signal::Begin(_, deed) = signal { deed } else { None }
}

pub(crate) fn end(operation: &mut dyn Operation) {
    operation.custom(None, Rectangle::default(), &mut Signal::End);
}

impl<Message, F: Fn() -> Node> Decorator<Message> for Described<F> {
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

    fn describe(&self, _: &Tree) -> Option<Node> {
        Some((self.0)())
    }
}
