//! Chats on disk, shared by all Waggle processes of one home. Every call blocks.

mod backup;
mod blob;
mod database;
mod deck;
mod draft;
mod error;
mod folder;
mod graves;
mod health;
pub(crate) mod index;
mod key;
mod mend;
mod pages;
mod run;
mod salvage;
mod sealed;
pub mod search;
#[cfg(test)]
mod tests;
mod versions;
mod warrant;

pub use backup::Backup;
pub use error::Error;
pub(crate) use folder::TurnLock;
pub use health::{Harm, Health};
pub use salvage::{Salvaged, salvage};
pub(crate) use versions::{Intake, Versions};

use std::collections::HashSet;
use std::sync::Arc;

use jiff::Timestamp;

use self::database::{Database, Reader, Writer};
use self::folder::Folder;
use self::key::Key;
use self::mend::Entries;
use crate::base::home::Home;
use crate::chat::entry::Body;
use crate::chat::{Blobs, Chat, Entry, Id};

type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone)]
pub struct Store(Arc<Shared>);

/// The database comes first, so that it closes while the folder is still held.
#[derive(Debug)]
struct Shared {
    database: Database,
    folder: Folder,
}

/// What [`Store::merge`] did with one chat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Merged {
    New,
    Extended,
    Known,
}

/// Differs after every write, by any process.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Revision(usize);

impl Store {
    pub fn open(home: &Home) -> Result<Self> {
        let (folder, database) = Folder::enter(home.store())?;
        Ok(Self(Arc::new(Shared { database, folder })))
    }

    /// Ends the use of all clones, and wipes deleted chats from the file unless another process has it open.
    pub(crate) fn close(&self) {
        self.0.database.close();
        self.0.folder.leave();
    }

    pub fn versions(&self) -> Versions {
        Versions::of(self.0.folder.path())
    }

    pub(crate) fn revision(&self) -> Result<Revision> {
        self.0.database.read(|reader| Ok(Revision(reader.transaction_id())))
    }

    /// In all processes. It falls with no write when one of them is killed.
    pub(crate) fn running_turns(&self) -> usize {
        self.0.folder.locked_chats()
    }

    /// Pinned chats first, then the newest first. The steps of workflows are left out.
    pub fn chats(&self) -> Result<Vec<Chat>> {
        let mut chats = self.0.database.read(listed)?;
        chats.sort_by_key(|chat| std::cmp::Reverse((chat.pinned, chat.last_used())));
        Ok(chats)
    }

    pub fn chat(&self, id: Id<Chat>) -> Result<Chat> {
        self.0.database.read(|reader| record(reader, id))
    }

    /// The entries from the root to the head.
    pub fn branch(&self, chat: Id<Chat>) -> Result<Vec<Entry>> {
        self.tail(chat, usize::MAX)
    }

    /// The last `count` entries of the branch.
    pub fn tail(&self, chat: Id<Chat>, count: usize) -> Result<Vec<Entry>> {
        let mut read = 0;
        self.tail_until(chat, move |_| {
            read += 1;
            read >= count
        })
    }

    /// Reads back from the head, up to and with the entry for which `is_first` holds.
    pub fn tail_until(&self, chat: Id<Chat>, is_first: impl FnMut(&Entry) -> bool + Clone) -> Result<Vec<Entry>> {
        self.read_back(chat, None, is_first)
    }

    /// The entries from the root to this one, on whichever branch.
    pub(crate) fn branch_to(&self, chat: Id<Chat>, last: Id<Entry>) -> Result<Vec<Entry>> {
        self.read_back(chat, Some(last), |_| false)
    }

    fn read_back(
        &self,
        chat: Id<Chat>,
        from: Option<Id<Entry>>,
        is_first: impl FnMut(&Entry) -> bool + Clone,
    ) -> Result<Vec<Entry>> {
        self.0.database.read(|reader| {
            let mut is_first = is_first.clone();
            let head = record(reader, chat)?.head;
            let mut entries: Vec<Entry> = Vec::new();
            let mut next = from.or(head);
            let mut stored = Entries::of(reader, chat);
            while let Some(id) = next {
                let entry = self.settled(chat, head, stored.next(id)?);
                next = if is_first(&entry) { None } else { entry.parent };
                entries.push(entry);
            }
            entries.reverse();
            Ok(entries)
        })
    }

    pub(crate) fn entry(&self, chat: Id<Chat>, id: Id<Entry>) -> Result<Entry> {
        self.0.database.read(|reader| Entries::of(reader, chat).next(id))
    }

    /// The whole tree, in no order.
    pub fn entries(&self, chat: Id<Chat>) -> Result<Vec<Entry>> {
        self.0.database.read(|reader| {
            let head = record(reader, chat)?.head;
            let entries = mend::tree(reader, chat, head)?;
            Ok(entries.into_iter().map(|entry| self.settled(chat, head, entry)).collect())
        })
    }

    /// Claims a chat for one turn. Fails with [`Error::Busy`] while another process runs one.
    pub fn lock(&self, chat: Id<Chat>) -> Result<TurnLock> {
        let last = match self.tail(chat, 1) {
            Err(Error::UnknownChat(_)) => None,
            tail => tail?.pop(),
        };
        let lock = self.0.folder.lock_chat(chat)?;
        // Under the new lock, what a crash left open would pass for a live one.
        if let Some(entry) = last.filter(|entry| entry.body.is_interrupted()) {
            self.0.database.write(|writer| writer.put(&Key::entry(chat, entry.id), &entry))?;
        }
        Ok(lock)
    }

    /// Adds or rewrites an entry and makes it the head. A chat that is not stored yet starts as `chat`.
    pub fn append(&self, chat: &Chat, entry: &Entry) -> Result<Chat> {
        self.append_with(chat, entry, &Blobs::EMPTY)
    }

    pub(crate) fn append_with(&self, chat: &Chat, entry: &Entry, blobs: &Blobs) -> Result<Chat> {
        self.0.database.write(|writer| {
            let stored = mend::chat(&writer.reader(), chat.id)?;
            if stored.is_none() && (entry.parent.is_some() || writer.reader().contains(&Key::deleted(chat.id))?) {
                return Err(Error::UnknownChat(chat.id));
            }
            blob::put(writer, chat.id, blobs)?;
            let (chat, now) = (stored.unwrap_or_else(|| chat.clone()), Timestamp::now());
            let mut chat = Chat { head: Some(entry.id), updated: now, ..chat };
            if matches!(entry.body, Body::User(_)) {
                (chat.asked, chat.archived) = (Some(now), false);
            }
            writer.put(&Key::entry(chat.id, entry.id), entry)?;
            writer.put(&Key::chat(chat.id), &chat)?;
            Ok(chat)
        })
    }

    /// Adds or rewrites an entry, and leaves the head where it is.
    pub(crate) fn put(&self, id: Id<Chat>, entry: &Entry) -> Result<Chat> {
        self.0.database.write(|writer| {
            let chat = Chat { updated: Timestamp::now(), ..record(&writer.reader(), id)? };
            writer.put(&Key::entry(id, entry.id), entry)?;
            writer.put(&Key::chat(id), &chat)?;
            Ok(chat)
        })
    }

    pub fn edit(&self, id: Id<Chat>, change: impl Fn(&mut Chat)) -> Result<Chat> {
        self.0.database.write(|writer| {
            let mut chat = record(&writer.reader(), id)?;
            change(&mut chat);
            writer.put(&Key::chat(id), &chat)?;
            Ok(chat)
        })
    }

    /// In one step. Those that have gone meanwhile are left out.
    pub(crate) fn edit_all(&self, ids: &[Id<Chat>], change: impl Fn(&mut Chat)) -> Result<()> {
        self.0.database.write(|writer| {
            for id in ids {
                if let Some(mut chat) = mend::chat(&writer.reader(), *id)? {
                    change(&mut chat);
                    writer.put(&Key::chat(*id), &chat)?;
                }
            }
            Ok(())
        })
    }

    /// Removes a subtree for good, with the blobs that nothing else refers to.
    pub(crate) fn remove_entries(&self, id: Id<Chat>, removed: &[Id<Entry>], head: Option<Id<Entry>>) -> Result<()> {
        let removed: HashSet<_> = removed.iter().collect();
        let unused = self.0.database.write(|writer| {
            let chat = Chat { head, updated: Timestamp::now(), ..record(&writer.reader(), id)? };
            let entries: Vec<Entry> = writer.reader().all(&Key::entries(id))?;
            let (gone, kept): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| removed.contains(&entry.id));
            let needed: HashSet<_> = kept.iter().flat_map(|entry| entry.body.blobs()).collect();
            let mut unused = Vec::from_iter(gone.iter().flat_map(|entry| entry.body.blobs()));
            unused.retain(|blob| !needed.contains(blob));
            removed.iter().try_for_each(|entry| writer.erase(&Key::entry(id, **entry)))?;
            unused.iter().try_for_each(|blob| writer.erase(&Key::blob(id, *blob)))?;
            writer.remove_all(&Key::segments(id))?;
            writer.remove_all(&Key::vectors(id))?;
            writer.put(&Key::chat(id), &chat)?;
            Ok(unused)
        })?;
        unused.into_iter().for_each(|digest| self.versions().remove(id, digest));
        Ok(())
    }

    /// Adds the chats and entries that are missing, all or none. Each chat's entries must form a tree with its head.
    pub fn merge(&self, chats: &[(Chat, Vec<Entry>)]) -> Result<Vec<Merged>> {
        self.0.database.write(|writer| chats.iter().map(|(chat, entries)| merge(writer, chat, entries)).collect())
    }

    /// Takes a chat off the list until [`Store::restore`] or [`Store::erase`]. The next start erases it too.
    pub fn delete(&self, id: Id<Chat>) -> Result<()> {
        self.0.database.write(|writer| delete(writer, id))
    }

    pub(crate) fn restore(&self, id: Id<Chat>) -> Result<()> {
        self.0.database.write(|writer| {
            let chat: Chat = writer.reader().get(&Key::deleted(id))?.ok_or(Error::UnknownChat(id))?;
            writer.remove(&Key::deleted(id))?;
            writer.put(&Key::chat(id), &chat)
        })
    }

    /// Removes a deleted chat for good.
    pub fn erase(&self, id: Id<Chat>) -> Result<()> {
        if self.0.database.write(|writer| erase(writer, id))? {
            self.versions().remove_chat(id);
        }
        Ok(())
    }

    /// Width and height, as the window was closed.
    pub fn window_size(&self) -> Result<Option<(f32, f32)>> {
        self.0.database.read(|reader| reader.get(&Key::WINDOW_SIZE))
    }

    pub fn set_window_size(&self, size: (f32, f32)) -> Result<()> {
        self.0.database.write(|writer| writer.put(&Key::WINDOW_SIZE, &size))
    }

    /// An answer is only streaming, and a tool only running, while it is the head of a locked chat.
    fn settled(&self, chat: Id<Chat>, head: Option<Id<Entry>>, mut entry: Entry) -> Entry {
        if entry.body.is_open() && !(head == Some(entry.id) && self.0.folder.is_chat_locked(chat)) {
            entry.body.interrupt();
        }
        entry
    }
}

fn listed(reader: &Reader<'_>) -> Result<Vec<Chat>> {
    Ok(mend::chats(reader)?.into_iter().filter(|chat| chat.options.run.is_none()).collect())
}

fn record(reader: &Reader<'_>, id: Id<Chat>) -> Result<Chat> {
    mend::chat(reader, id)?.ok_or(Error::UnknownChat(id))
}

fn delete(writer: &mut Writer<'_>, id: Id<Chat>) -> Result<()> {
    let chat = record(&writer.reader(), id)?;
    writer.remove(&Key::chat(id))?;
    writer.put(&Key::deleted(id), &chat)
}

/// Whether the chat was a deleted one. No other is touched.
fn erase(writer: &mut Writer<'_>, id: Id<Chat>) -> Result<bool> {
    if !writer.reader().contains(&Key::deleted(id))? {
        return Ok(false);
    }
    let own =
        [Key::chat, Key::deleted, Key::entries, Key::blobs, Key::segments, Key::vectors, Key::deck].map(|key| key(id));
    for key in own.into_iter().chain([Key::draft(Some(id))]).chain(draft::attachment_keys(Some(id))) {
        writer.erase(&key)?;
    }
    Ok(true)
}

fn merge(writer: &mut Writer<'_>, chat: &Chat, entries: &[Entry]) -> Result<Merged> {
    erase(writer, chat.id)?;
    let stored = mend::chat(&writer.reader(), chat.id)?;
    let mut added = false;
    for entry in entries {
        let key = Key::entry(chat.id, entry.id);
        let known: Option<Entry> = writer.reader().get(&key)?;
        if known.is_none_or(|known| known.is_lost() && !entry.is_lost()) {
            writer.put(&key, entry)?;
            added = true;
        }
    }
    let (merged, chat) = match stored {
        None => (Merged::New, chat.clone()),
        Some(_) if !added => return Ok(Merged::Known),
        // A chat that went on here stays on the branch that the user wrote last.
        Some(stored) if !entries.iter().any(|entry| Some(entry.id) == stored.head) => (Merged::Extended, stored),
        Some(stored) => (
            Merged::Extended,
            Chat { head: chat.head, updated: chat.updated.max(stored.updated), asked: chat.asked, ..stored },
        ),
    };
    // An entry may have come back in the middle of the branch.
    writer.remove_all(&Key::segments(chat.id))?;
    writer.put(&Key::chat(chat.id), &chat)?;
    Ok(merged)
}
