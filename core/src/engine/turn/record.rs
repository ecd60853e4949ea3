//! A turn's hold on its chat. All that it adds goes through here: to the store first, then to whoever listens.

use super::{Context, Event, Opening};
use crate::Settings;
use crate::chat::entry::Body;
use crate::chat::{Chat, Entry, Id, Options};
use crate::engine::{Error, Providers};
use crate::store::{self, TurnLock};

pub struct Record {
    context: Context,
    chat: Chat,
    branch: Vec<Entry>,
    _lock: TurnLock,
}

impl Record {
    pub async fn open(context: Context, id: Id<Chat>, opening: &Opening) -> Result<Self, Error> {
        let (lock, stored) = context.with_store(move |store| Ok((store.lock(id)?, store.chat(id)))).await?;
        let chat = match (stored, opening) {
            (Err(store::Error::UnknownChat(_)), Opening::Message(message, options)) => {
                // The chat keeps its model when the default changes.
                let model = options.model.clone().or_else(|| context.settings.default_model());
                Chat::new(id, &message.text, Options { model, ..options.clone() })
            }
            (stored, _) => stored?,
        };

        let mut record = Self { context, chat, branch: Vec::new(), _lock: lock };
        let first = match opening {
            Opening::Message(message, _) => Some(record.save(record.next(Body::User(message.clone()))).await?),
            Opening::Resume => None,
        };
        record.emit(Event::Began);
        first.into_iter().for_each(|entry| record.emit(Event::Added(entry.into())));
        Ok(record)
    }

    /// Frees the chat for the next turn.
    pub fn close(self) -> (Context, Id<Chat>) {
        (self.context, self.chat.id)
    }

    pub async fn load_branch(&mut self) -> Result<(), Error> {
        let id = self.chat.id;
        self.branch = self.context.with_store(move |store| store.branch(id)).await?;
        Ok(())
    }

    /// An entry to follow the head, not stored yet.
    pub fn next(&self, body: Body) -> Entry {
        Entry::new(self.chat.head, body)
    }

    pub async fn add(&mut self, body: Body) -> Result<(), Error> {
        let entry = self.save(self.next(body)).await?;
        self.emit(Event::Added(entry.into()));
        Ok(())
    }

    /// Stores the next entry, or a newer state of the head.
    pub async fn save(&mut self, entry: Entry) -> Result<Entry, Error> {
        let chat = self.chat.clone();
        let (stored, entry) = self.context.with_store(move |store| Ok((store.append(&chat, &entry)?, entry))).await?;
        self.chat.head = stored.head;
        self.branch.pop_if(|last| last.id == entry.id);
        self.branch.push(entry.clone());
        Ok(entry)
    }

    pub fn emit(&self, event: Event) {
        self.context.emit(self.chat.id, event);
    }

    pub fn chat(&self) -> Id<Chat> {
        self.chat.id
    }

    /// As they were when the turn began.
    pub fn options(&self) -> &Options {
        &self.chat.options
    }

    pub fn branch(&self) -> &[Entry] {
        &self.branch
    }

    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    pub fn providers(&self) -> &Providers {
        &self.context.providers
    }
}
