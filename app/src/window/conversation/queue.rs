//! Messages that wait for the running answer to end.

use std::sync::Arc;

use iced::widget::{column, container, row, text};
use iced::{Center, Element, Fill};
use waggle_core::attachment::{Attachment, Outgoing};
use waggle_core::chat::Id;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, ellipsis, style};

use super::{Action, Conversation, focus};
use crate::i18n::t;
use crate::window::{Context, parts};

const TALLEST: f32 = 3.5 * parts::CONTROL;

#[derive(Default)]
pub(crate) struct Queue {
    /// The first may go while one of them is being clicked, so they are not known by their places.
    messages: Vec<(Id<Outgoing>, Outgoing)>,
    /// The input field is to be queued once its files have been read.
    pub is_awaited: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum Message {
    Send(Id<Outgoing>),
    Edit(Id<Outgoing>),
    Remove(Id<Outgoing>),
}

impl Conversation {
    pub(super) fn enqueue(&mut self, context: &Context) -> Action {
        if !self.log.is_running() && self.card.is_none() {
            return self.send(context);
        }
        let message = self.take_message(context);
        self.queue.is_awaited = message.is_none();
        self.queue.messages.extend(message.map(|message| (Id::random(), message)));
        self.save_draft(context);
        Action::Run(focus())
    }

    /// After an answer. An open exercise would take the message for the learner's reply.
    pub(super) fn send_queued(&mut self, context: &Context) {
        if let Some((next, _)) = self.queue.messages.first().filter(|_| self.open_exercise().is_none()) {
            self.update_queue(Message::Send(*next), context);
        }
    }

    pub(super) fn update_queue(&mut self, message: Message, context: &Context) -> Action {
        let (Message::Send(id) | Message::Edit(id) | Message::Remove(id)) = message;
        let Some(at) = self.queue.messages.iter().position(|(own, _)| *own == id) else { return Action::None };
        let (_, queued) = self.queue.messages.remove(at);
        self.composer.touch();
        match message {
            Message::Send(_) => self.post(queued, context),
            Message::Edit(_) => return Action::Run(self.give_back(queued, context)),
            Message::Remove(_) => self.save_draft(context),
        }
        Action::Run(focus())
    }
}

impl Queue {
    pub(crate) fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    pub(crate) fn last(&self) -> Option<Id<Outgoing>> {
        self.messages.last().map(|(id, _)| *id)
    }

    /// Their texts, and then this one.
    pub(crate) fn before(&self, draft: String) -> String {
        let texts = self.messages.iter().map(|(_, message)| &message.text).chain([&draft]);
        Vec::from_iter(texts.filter(|text| !text.is_empty()).map(String::as_str)).join("\n\n")
    }

    pub(crate) fn attachments(&self) -> impl Iterator<Item = Arc<Attachment>> {
        self.messages.iter().flat_map(|(_, message)| message.attachments.iter().cloned())
    }

    pub(crate) fn view(&self, is_running: bool) -> Option<Element<'_, Message>> {
        if self.is_empty() {
            return None;
        }
        let line = |(id, message): &(Id<Outgoing>, Outgoing)| {
            let names = message.attachments.iter().map(|attachment| attachment.name.as_str());
            let words = Vec::from_iter(message.text.split_whitespace().take(60).chain(names)).join(" ");
            let line = row![
                Icon::Queue.view().style(style::text::muted),
                container(ellipsis(words).size(size::SMALL)).width(Fill).padding([0.0, space::S]),
                parts::icon_button(Icon::ArrowUp, t!("send-now"), Message::Send(*id)),
                parts::icon_button(Icon::Edit, t!("edit"), Message::Edit(*id)),
                parts::icon_button(Icon::Close, t!("remove"), Message::Remove(*id)),
            ];
            line.align_y(Center).into()
        };
        let state = text(if is_running { t!("queued") } else { t!("queued-held") }).size(size::CAPTION);
        let lines = container(parts::scrolling(column(self.messages.iter().map(line)))).max_height(TALLEST);
        let queue = column![state.style(style::text::muted), lines, parts::divider()];
        Some(queue.padding([space::XS, space::S]).into())
    }
}
