//! The conversations that are held in memory: the one that shows, the one that has not begun, and any that run or have
//! an error to tell.

use std::collections::HashMap;

use iced::Task;
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::turn;

use super::{Addressed, Conversation, Loaded};
use crate::window::Context;

pub struct Conversations {
    current: Conversation,
    others: HashMap<Id<Chat>, Conversation>,
    /// The chat that was clicked last, while it is being read.
    awaited: Option<Id<Chat>>,
}

impl Conversations {
    pub fn new(draft: &str) -> Self {
        Self { current: Conversation::blank(draft), others: HashMap::new(), awaited: None }
    }

    pub fn current(&self) -> &Conversation {
        &self.current
    }

    pub fn current_mut(&mut self) -> &mut Conversation {
        &mut self.current
    }

    pub fn get_mut(&mut self, id: Id<Chat>) -> Option<&mut Conversation> {
        if id == self.current.id { Some(&mut self.current) } else { self.others.get_mut(&id) }
    }

    pub fn is_on_blank(&self) -> bool {
        self.current.stored.is_none()
    }

    pub fn is_running(&self, id: Id<Chat>) -> bool {
        self.others
            .get(&id)
            .or(Some(&self.current))
            .is_some_and(|conversation| conversation.id == id && conversation.log.is_running())
    }

    pub fn is_awaiting(&self, id: Id<Chat>) -> bool {
        self.awaited == Some(id)
    }

    /// `false` if the chat has to be read first.
    pub fn show(&mut self, id: Id<Chat>, context: &Context) -> bool {
        if let Some(conversation) = self.others.remove(&id) {
            self.switch_to(conversation, context);
        }
        self.awaited = (id != self.current.id).then_some(id);
        self.awaited.is_none()
    }

    pub fn show_blank(&mut self, context: &Context) {
        self.awaited = None;
        if !self.is_on_blank() {
            let kept = self.others.extract_if(|_, other| other.stored.is_none()).next();
            self.switch_to(kept.map_or_else(|| Conversation::blank(""), |(_, blank)| blank), context);
        }
    }

    pub fn show_loaded(&mut self, loaded: Loaded, context: &Context) -> Task<Addressed> {
        let mut conversation = Conversation::blank(&loaded.draft);
        let task = conversation.load(loaded, context);
        let id = conversation.id;
        self.switch_to(conversation, context);
        task.map(move |message| Addressed(id, message))
    }

    pub fn close(&mut self, id: Id<Chat>, context: &Context) {
        if id == self.current.id {
            self.show_blank(context);
        }
        self.others.remove(&id);
    }

    pub fn on_turn_event(&mut self, id: Id<Chat>, event: turn::Event, context: &Context) {
        if let Some(conversation) = self.get_mut(id) {
            conversation.on_turn_event(event, context);
        }
    }

    fn switch_to(&mut self, conversation: Conversation, context: &Context) {
        self.awaited = None;
        let mut left = std::mem::replace(&mut self.current, conversation);
        left.save_draft(context);
        left.plus = None;
        self.others.retain(|_, other| other.stored.is_none() || other.log.is_running() || other.problem.is_some());
        // It stays for one more switch, in case the turn that it has just asked for has not begun yet.
        self.others.insert(left.id, left);
    }
}
