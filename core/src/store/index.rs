//! Where the search index is kept: for each chat, a row of segments whose bytes only `search` understands.

use jiff::Timestamp;
use serde::Deserialize;

use super::database::{Reader, Writer};
use super::key::Key;
use super::mend::Entries;
use super::{Result, Store};
use crate::chat::{Chat, Entry, Id};

/// The store at one moment.
pub(crate) struct Snapshot<'a>(&'a Reader<'a>);

/// The part of a [`Chat`] that changes with its branch.
pub(crate) struct Tip {
    pub id: Id<Chat>,
    pub head: Option<Id<Entry>>,
    pub updated: Timestamp,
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

    pub(crate) fn update_index(&self, updates: &[Update]) -> Result<()> {
        self.0.database.write(|writer| updates.iter().try_for_each(|update| apply(writer, update)))
    }
}

impl Snapshot<'_> {
    /// Of one chat, or of all.
    pub(crate) fn tips(&self, only: Option<Id<Chat>>) -> Result<Vec<Tip>> {
        let chats = match only {
            Some(id) => vec![super::record(self.0, id)?],
            None => super::listed(self.0)?,
        };
        Ok(chats.into_iter().map(|Chat { id, head, updated, .. }| Tip { id, head, updated }).collect())
    }

    /// Up to the first damaged one.
    pub(crate) fn segments(&self, chat: Id<Chat>) -> Result<Vec<&[u8]>> {
        Ok(self.0.all_raw_checked_once(&Key::segments(chat))?.into_iter().map_while(|segment| segment).collect())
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
