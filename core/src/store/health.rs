//! Whether the store can be read whole, and if not, what is missing.

use super::database::{Database, Reader};
use super::key::Key;
use super::{Result, Store, mend};
use crate::chat::{Chat, Entry};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Health {
    pub chats: usize,
    pub damaged_records: usize,
    pub harmed: Vec<Harm>,
}

/// What one chat has lost.
#[derive(Debug, Clone, PartialEq)]
pub struct Harm {
    pub chat: Chat,
    pub entries: usize,
    /// Attachments, pictures and long tool results.
    pub files: usize,
    /// Its title and options.
    pub record: bool,
    pub cards: bool,
}

impl Store {
    /// Reads every page and every record.
    pub fn health(&self) -> Result<Health> {
        self.0.database.check_pages()?;
        let damaged = self.0.database.damaged_keys()?;
        let mut health = examine(&self.0.database, &damaged)?;
        // An import may have come without them.
        health
            .harmed
            .retain(|harm| !harm.is_only_files() || damaged.iter().any(|key| key.owner() == Some(harm.chat.id)));
        Ok(health)
    }
}

impl Health {
    pub fn is_sound(&self) -> bool {
        self.damaged_records == 0 && self.harmed.is_empty()
    }
}

impl Harm {
    fn is_only_files(&self) -> bool {
        self.entries == 0 && !self.record && !self.cards
    }
}

pub(super) fn examine(database: &Database, damaged: &[Key]) -> Result<Health> {
    let chats = database.read(mend::chats_by_their_entries)?;
    let listed = chats.iter().filter(|chat| chat.options.run.is_none()).count();
    let mut health = Health { chats: listed, damaged_records: damaged.len(), harmed: Vec::new() };
    for chat in chats {
        let harm = database.read(|reader| harm(reader, &chat, damaged))?;
        if harm.files > 0 || !harm.is_only_files() {
            health.harmed.push(harm);
        }
        database.release_memory()?;
    }
    Ok(health)
}

fn harm(reader: &Reader<'_>, chat: &Chat, damaged: &[Key]) -> Result<Harm> {
    let entries: Vec<Entry> = reader.all(&Key::entries(chat.id))?;
    let unreadable = reader.keys(&Key::entries(chat.id))?.len() - entries.len();
    let mut files = 0;
    for key in entries.iter().flat_map(|entry| entry.body.attached_blobs()).map(|blob| Key::blob(chat.id, blob)) {
        files += usize::from(!reader.contains(&key)? || damaged.contains(&key));
    }
    Ok(Harm {
        chat: chat.clone(),
        entries: mend::stand_ins(&entries, chat.head).len().max(unreadable),
        files,
        record: reader.get::<Chat>(&Key::chat(chat.id))?.is_none(),
        cards: damaged.iter().any(|key| key.starts_with(&Key::deck(chat.id))),
    })
}
