//! Where the search index is kept: for each chat, a row of segments and their vectors, whose bytes only `search` understands.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::database::{Reader, Writer};
use super::key::Key;
use super::mend::Entries;
use super::{Result, Store};
use crate::chat::{Chat, Digest, Entry, Id, ProjectName};

/// The store at one moment.
pub(crate) struct Snapshot<'a>(&'a Reader<'a>);

/// The part of a [`Chat`] that its index depends on.
pub(crate) struct Tip {
    pub id: Id<Chat>,
    pub head: Option<Id<Entry>>,
    pub updated: Timestamp,
    pub title: String,
}

/// A stretch of a branch.
pub(crate) struct Path {
    /// The parent of the first id.
    pub below: Option<Id<Entry>>,
    pub ids: Vec<Id<Entry>>,
}

/// Replaces all of a chat's segments but the first `kept`.
pub(crate) struct Update {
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

    /// `merge` gets the segment and its vectors as they are now, as its text may have been erased since it was read.
    /// Returns whether anything changed.
    pub(crate) fn update_vectors(
        &self,
        chat: Id<Chat>,
        number: usize,
        merge: impl Fn(&[u8], &[u8]) -> Option<Vec<u8>>,
    ) -> Result<bool> {
        self.0.database.write(|writer| {
            let (reader, key) = (writer.reader(), Key::segment_vectors(chat, number));
            let old = reader.raw(&key)?.unwrap_or_default();
            let new = reader.raw(&Key::segment(chat, number))?.and_then(|segment| merge(segment, old));
            let Some(new) = new.filter(|new| new != old) else { return Ok(false) };
            writer.put_raw(&key, &new)?;
            Ok(true)
        })
    }

    /// Takes the pages that have been read off this process's memory.
    pub fn release_memory(&self) -> Result<()> {
        self.0.database.release_memory()
    }

    pub(crate) fn update_index(&self, updates: &[Update]) -> Result<()> {
        self.0.database.write(|writer| updates.iter().try_for_each(|update| apply(writer, update)))
    }
}

impl Snapshot<'_> {
    /// Of one chat, or of all.
    pub(crate) fn tips(&self, only: Option<Id<Chat>>, project: Option<&ProjectName>) -> Result<Vec<Tip>> {
        let chats = match only {
            Some(id) => vec![super::record(self.0, id)?],
            None => super::listed(self.0)?,
        };
        let chats = chats.into_iter().filter(|chat| project.is_none() || chat.options.project.as_ref() == project);
        Ok(chats.map(|Chat { id, head, updated, title, .. }| Tip { id, head, updated, title }).collect())
    }

    /// Up to the first damaged one.
    pub(crate) fn segments(&self, chat: Id<Chat>) -> Result<Vec<&[u8]>> {
        Ok(self.0.all_raw_checked_once(&Key::segments(chat))?.into_iter().map_while(|segment| segment).collect())
    }

    /// Empty if there are none.
    pub(crate) fn vectors(&self, chat: Id<Chat>, segment: usize) -> Result<&[u8]> {
        Ok(self.0.all_raw_checked_once(&Key::segment_vectors(chat, segment))?.pop().flatten().unwrap_or_default())
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, chat: Id<Chat>, blob: Digest) -> Option<T> {
        self.0.get(&Key::blob(chat, blob)).ok()?
    }

    pub(crate) fn entry(&self, chat: Id<Chat>, id: Id<Entry>) -> Result<Entry> {
        Entries::of(self.0, chat).next(id)
    }

    /// The ids down to `head`, from the root or from just below the nearest ancestor that is `known`.
    pub(crate) fn path(&self, chat: Id<Chat>, head: Id<Entry>, known: impl Fn(Id<Entry>) -> bool) -> Result<Path> {
        #[derive(Deserialize)]
        struct Link {
            parent: Option<Id<Entry>>,
        }

        let mut ids = vec![head];
        let mut next = head;
        let mut mended = Entries::of(self.0, chat);
        for _ in 0..2 * self.0.len()? {
            let link = self.0.get::<Link>(&Key::entry(chat, next))?;
            match link.map_or_else(|| mended.next(next).map(|lost| lost.parent), |link| Ok(link.parent))? {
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
}

/// An update was made from a snapshot. Since then its text may have been erased, or its kept segments replaced.
fn apply(writer: &mut Writer<'_>, update: &Update) -> Result<()> {
    let reader = writer.reader();
    let stored = reader.all_raw(&Key::segments(update.chat))?;
    let fits = update
        .kept
        .checked_sub(1)
        .is_none_or(|at| stored.get(at).copied().flatten().is_some_and(|it| it.starts_with(&update.follows)));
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
