//! Short notes that float over the page and go by themselves.

use std::time::Duration;

use iced::widget::{bottom, column, container, opaque, row, text};
use iced::{Element, Fill, Task, padding};
use waggle_widgets::access::Role;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, style};

use super::{parts, sidebar};
use crate::i18n::t;

const ABOVE_SETTINGS: f32 = 48.0;
const ABOVE_INPUT: f32 = 112.0;
const BRIEFLY: Duration = Duration::from_secs(5);
const LONG_ENOUGH_TO_ACT: Duration = Duration::from_secs(10);

pub(crate) struct Toasts<T> {
    shown: Vec<Toast<T>>,
    count: u64,
}

struct Toast<T> {
    id: Id,
    text: String,
    kind: Kind<T>,
}

enum Kind<T> {
    Note,
    Error,
    Undoable { undo: T, commit: T },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Id(u64);

#[derive(Debug, Clone, Copy)]
pub enum Message {
    Undo(Id),
    Dismiss(Id),
}

impl<T> Default for Toasts<T> {
    fn default() -> Self {
        Self { shown: Vec::new(), count: 0 }
    }
}

impl<T> Toasts<T> {
    pub(crate) fn show(&mut self, text: String) -> Task<Message> {
        dismiss_after(self.add(text, Kind::Note), BRIEFLY)
    }

    /// Stays until it is closed.
    pub(crate) fn show_error(&mut self, text: String) -> Task<Message> {
        self.shown.retain(|toast| toast.text != text);
        self.add(text, Kind::Error);
        Task::none()
    }

    /// One of `undo` and `commit` comes back from [`Self::update`].
    pub(crate) fn offer_undo(&mut self, text: String, undo: T, commit: T) -> Task<Message> {
        dismiss_after(self.add(text, Kind::Undoable { undo, commit }), LONG_ENOUGH_TO_ACT)
    }

    pub(crate) fn update(&mut self, message: Message) -> Option<T> {
        let (Message::Undo(id) | Message::Dismiss(id)) = message;
        let toast = self.shown.remove(self.shown.iter().position(|toast| toast.id == id)?);
        match (toast.kind, message) {
            (Kind::Undoable { undo, .. }, Message::Undo(_)) => Some(undo),
            (Kind::Undoable { commit, .. }, Message::Dismiss(_)) => Some(commit),
            (Kind::Note | Kind::Error, _) => None,
        }
    }

    /// They lie over the foot of the sidebar, where they hide no control, or above the input field if that is away.
    pub(crate) fn view(&self, shows_sidebar: bool) -> Option<Element<'_, Message>> {
        let toasts = self.shown.iter().map(|toast| {
            let undo = matches!(toast.kind, Kind::Undoable { .. })
                .then(|| parts::primary(text(t!("undo")), Some(Message::Undo(toast.id))));
            let close = parts::square(Icon::Close.view(), Some(Message::Dismiss(toast.id)));
            let undo = undo.map(|undo| parts::aside(Some(t!("said-undoable")), undo));
            let content = column![parts::news(Role::Log, parts::body(&toast.text).size(size::SMALL)), undo]
                .spacing(space::S)
                .padding(6);
            let look = if matches!(toast.kind, Kind::Error) { style::container::error } else { style::container::card };
            opaque(container(row![content.width(Fill), close]).padding(6).style(look))
        });
        let margin = padding::horizontal(space::S).bottom(if shows_sidebar { ABOVE_SETTINGS } else { ABOVE_INPUT });
        (!self.shown.is_empty()).then(|| bottom(column(toasts).spacing(2).width(sidebar::WIDTH).padding(margin)).into())
    }

    fn add(&mut self, text: String, kind: Kind<T>) -> Id {
        self.count += 1;
        self.shown.push(Toast { id: Id(self.count), text, kind });
        Id(self.count)
    }
}

fn dismiss_after(id: Id, delay: Duration) -> Task<Message> {
    Task::future(async move {
        tokio::time::sleep(delay).await;
        Message::Dismiss(id)
    })
}
