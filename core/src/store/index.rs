//! Where the search index is kept: for each chat, a row of segments whose bytes only `search` understands.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::database::{Reader, Writer};
use super::key::Key;
use super::{Error, Result, Store};
use crate::chat::{Chat, Entry, Id};

/// The store at one moment.
pub struct Snapshot<'a>(&'a Reader<'a>);

/// The part of a [`Chat`] that changes with its branch.
#[derive(Deserialize)]
pub struct Tip {
    pub id: Id<Chat>,
    pub head: Option<Id<Entry>>,
    pub updated: Timestamp,
}

/// A stretch of a branch.
pub struct Path {
    /// The parent of the first id.
    pub below: Option<Id<Entry>>,
    pub ids: Vec<Id<Entry>>,
}

/// Replaces all of a chat's segments but the first `kept`.
pub struct Update {
    pub chat: Id<Chat>,
    pub kept: usize,
    /// How the last kept segment begins.
    pub follows: Vec<u8>,
    pub segments: Vec<Vec<u8>>,
    /// The last entry that the segments cover.
    pub last: Id<Entry>,
}

impl Store {
    pub(crate) fn snapshot<T>(&self, work: impl Fn(&Snapshot<'_>) -> Result<T>) -> Result<T> {
        self.0.database.read(|reader| work(&Snapshot(reader)))
    }

    pub(crate) fn update_index(&self, updates: &[Update]) -> Result<()> {
        self.0.database.write(|writer| updates.iter().try_for_each(|update| apply(writer, update)))
    }
}

impl Snapshot<'_> {
    /// Of one chat, or of all.
    pub fn tips(&self, only: Option<Id<Chat>>) -> Result<Vec<Tip>> {
        match only {
            Some(id) => Ok(vec![self.0.get(&Key::chat(id))?.ok_or(Error::UnknownChat(id))?]),
            None => Ok(super::listed(self.0)?
                .into_iter()
                .map(|Chat { id, head, updated, .. }| Tip { id, head, updated })
                .collect()),
        }
    }

    pub fn segments(&self, chat: Id<Chat>) -> Result<Vec<&[u8]>> {
        self.0.all_raw(&Key::segments(chat))
    }

    pub fn entry(&self, chat: Id<Chat>, id: Id<Entry>) -> Result<Entry> {
        self.part_of_entry(chat, id)
    }

    /// The ids down to `head`, from the root or from just below the nearest ancestor that is `known`.
    pub fn path(&self, chat: Id<Chat>, head: Id<Entry>, known: impl Fn(Id<Entry>) -> bool) -> Result<Path> {
        #[derive(Deserialize)]
        struct Link {
            parent: Option<Id<Entry>>,
        }

        let mut ids = vec![head];
        let mut next = head;
        for _ in 0..self.0.len()? {
            match self.part_of_entry::<Link>(chat, next)?.parent {
                Some(parent) if !known(parent) => next = parent,
                below => {
                    ids.reverse();
                    return Ok(Path { below, ids });
                }
            }
            ids.push(next);
        }
        Err(self.0.damaged("a branch runs in a circle"))
    }

    fn part_of_entry<T: DeserializeOwned>(&self, chat: Id<Chat>, id: Id<Entry>) -> Result<T> {
        self.0.get(&Key::entry(chat, id))?.ok_or_else(|| self.0.damaged("an entry is missing"))
    }
}

/// An update was made from a snapshot. Since then its text may have been erased, or its kept segments replaced.
fn apply(writer: &mut Writer<'_>, update: &Update) -> Result<()> {
    let reader = writer.reader();
    let stored = reader.all_raw(&Key::segments(update.chat))?;
    let fits =
        update.kept.checked_sub(1).is_none_or(|at| stored.get(at).is_some_and(|it| it.starts_with(&update.follows)));
    if !fits || !reader.contains(&Key::entry(update.chat, update.last))? {
        return Ok(());
    }
    for number in update.kept..stored.len() {
        writer.remove(&Key::segment(update.chat, number))?;
    }
    for (number, segment) in (update.kept..).zip(&update.segments) {
        writer.put_raw(&Key::segment(update.chat, number), segment)?;
    }
    Ok(())
}
