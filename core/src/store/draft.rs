//! What is in an input field and not sent yet. `None` is the chat that has not begun.

use super::key::Key;
use super::{Blobs, Result, Store, blob};
use crate::chat::entry::{Body, Message};
use crate::chat::{Chat, Id};

impl Store {
    pub(crate) fn draft(&self, chat: Option<Id<Chat>>) -> Result<String> {
        self.0.database.read(|reader| Ok(reader.get(&Key::draft(chat))?.unwrap_or_default()))
    }

    pub(crate) fn set_draft(&self, chat: Option<Id<Chat>>, text: &str) -> Result<()> {
        let key = Key::draft(chat);
        self.0.database.write(|writer| if text.is_empty() { writer.remove(&key) } else { writer.put(&key, &text) })
    }

    pub(crate) fn draft_attachments(&self, chat: Option<Id<Chat>>) -> Result<(Message, Blobs)> {
        let message: Message =
            self.0.database.read(|reader| Ok(reader.get(&Key::draft(Some(holder(chat))))?.unwrap_or_default()))?;
        let blobs = self.blobs(holder(chat), &Body::User(message.clone()).blobs())?;
        Ok((message, blobs))
    }

    pub(crate) fn set_draft_attachments(&self, chat: Option<Id<Chat>>, message: &Message, blobs: &Blobs) -> Result<()> {
        self.0.database.write(|writer| {
            attachment_keys(chat).iter().try_for_each(|key| writer.remove_all(key))?;
            blob::put(writer, holder(chat), blobs)?;
            if *message == Message::default() { Ok(()) } else { writer.put(&Key::draft(Some(holder(chat))), message) }
        })
    }
}

pub(crate) fn attachment_keys(chat: Option<Id<Chat>>) -> [Key; 2] {
    [Key::draft(Some(holder(chat))), Key::blobs(holder(chat))]
}

/// A draft's attachments are kept under an id of their own, so that replacing them touches none of the chat's blobs.
fn holder(chat: Option<Id<Chat>>) -> Id<Chat> {
    Id::derived(&format!("draft {}", chat.map(|chat| chat.to_string()).unwrap_or_default()))
}
