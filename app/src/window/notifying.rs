//! Telling the desktop that a chat wants its user.

use iced::{Task, window};
use waggle_core::blocking;
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::turn::{Ending, Event};

use super::{Message, Waggle};
use crate::i18n::t;

impl Waggle {
    /// It says nothing of the answer, since others may see the screen.
    pub(super) fn notify(&self, chat: Id<Chat>, event: &Event) -> Task<Message> {
        if self.is_in_front || !self.context.settings.appearance.notifications || self.context.voice.mode().is_some() {
            return Task::none();
        }
        // A workflow's steps are not listed, and only their questions are told.
        let title = self.sidebar.chat(chat).map(|chat| chat.title.clone());
        let body = match event {
            Event::Asked(..) => t!("notice-asking"),
            Event::Ended(Ok(Ending::Answered)) if title.is_some() && !self.conversations.has_queued(chat) => {
                t!("notice-finished")
            }
            Event::Ended(Ok(Ending::RoundLimit)) if title.is_some() => t!("notice-asking"),
            Event::Ended(Err(_)) if title.is_some() => t!("notice-failed"),
            _ => return Task::none(),
        };
        let desktop = self.context.desktop.clone();
        let attention = Some(window::UserAttention::Informational);
        Task::batch([
            Task::future(blocking(move || {
                desktop
                    .notify(title.as_deref().unwrap_or("Waggle"), &body)
                    .inspect_err(|error| tracing::info!("no notification: {error}"))
            }))
            .discard(),
            window::oldest().and_then(move |id| window::request_user_attention(id, attention)),
        ])
    }
}
