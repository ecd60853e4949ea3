//! Reads a chat around its damage. A lost entry gets a stand-in, which keeps the branch in one piece, and a lost
//! chat record is rebuilt from the entries. Nothing here writes.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;

use super::database::Reader;
use super::key::Key;
use super::{Error, Result};
use crate::chat::entry::{Body, Notice};
use crate::chat::tree::Tree;
use crate::chat::{Chat, Confinement, Entry, Id, Options};

/// Reads one chat's entries by their ids.
pub(crate) struct Entries<'a> {
    reader: &'a Reader<'a>,
    chat: Id<Chat>,
    /// Worked out when the first entry is missed.
    stand_ins: Option<Vec<Entry>>,
    /// How many more entries a branch can have that runs in no circle.
    left: Option<usize>,
}

impl<'a> Entries<'a> {
    pub(crate) fn of(reader: &'a Reader<'a>, chat: Id<Chat>) -> Self {
        Self { reader, chat, stand_ins: None, left: None }
    }

    pub(crate) fn next(&mut self, id: Id<Entry>) -> Result<Entry> {
        let left = self.left.map_or_else(|| self.reader.len().map(|records| 2 * records), Ok)?;
        self.left = Some(left.checked_sub(1).ok_or_else(|| self.reader.damaged("a branch runs in a circle"))?);
        if let Some(entry) = self.reader.get(&Key::entry(self.chat, id))? {
            return Ok(entry);
        }
        if self.stand_ins.is_none() {
            let head = chat(self.reader, self.chat)?.and_then(|chat| chat.head);
            self.stand_ins = Some(stand_ins(&self.reader.all(&Key::entries(self.chat))?, head));
        }
        self.stand_ins.iter().flatten().find(|entry| entry.id == id).cloned().ok_or(Error::UnknownChat(self.chat))
    }
}

/// All entries, in no order.
pub(crate) fn tree(reader: &Reader<'_>, chat: Id<Chat>, head: Option<Id<Entry>>) -> Result<Vec<Entry>> {
    let mut entries = reader.all(&Key::entries(chat))?;
    entries.extend(stand_ins(&entries, head));
    Ok(entries)
}

pub(crate) fn chat(reader: &Reader<'_>, id: Id<Chat>) -> Result<Option<Chat>> {
    match reader.get(&Key::chat(id))? {
        None if !reader.contains(&Key::deleted(id))? => Ok(rebuilt(id, &reader.all(&Key::entries(id))?)),
        stored => Ok(stored),
    }
}

/// With the steps of workflows, in no order.
pub(crate) fn chats(reader: &Reader<'_>) -> Result<Vec<Chat>> {
    let records = reader.all_raw(&Key::CHATS)?;
    let sound: Option<_> = records.into_iter().map(|record| serde_json::from_slice(record?).ok()).collect();
    sound.map_or_else(|| chats_by_their_entries(reader), Ok)
}

/// Also finds the chats whose record is gone altogether.
pub(crate) fn chats_by_their_entries(reader: &Reader<'_>) -> Result<Vec<Chat>> {
    let keys = [reader.keys(&Key::CHATS)?, reader.keys(&Key::ENTRIES)?];
    let ids: BTreeSet<Id<Chat>> = keys.iter().flatten().filter_map(Key::owner).collect();
    ids.into_iter().filter_map(|id| chat(reader, id).transpose()).collect()
}

/// One for each entry that the head or another entry names and `entries` lack.
///
/// The parent of a lost entry is lost with it. It is taken to be the latest end of a branch before it.
pub(crate) fn stand_ins(entries: &[Entry], head: Option<Id<Entry>>) -> Vec<Entry> {
    let times: HashMap<_, _> = entries.iter().map(|entry| (entry.id, entry.at)).collect();
    let named =
        entries.iter().filter_map(|entry| Some((entry.at, entry.parent?))).chain(head.map(|id| (Timestamp::MAX, id)));
    let mut lost = Vec::from_iter(named.filter(|(_, id)| !times.contains_key(id)));
    if lost.is_empty() {
        return Vec::new();
    }
    let (tree, mut seen) = (Tree::new(entries), HashSet::new());
    lost.sort();
    lost.retain(|(_, id)| seen.insert(*id));
    // Where times are equal, the head still has to end up below all the rest.
    lost.sort_by_key(|(before, id)| (*before, head.is_some_and(|head| tree.subtree(*id).contains(&head))));

    let ends_below = |root| {
        let ends = tree.subtree(root).into_iter().filter(|id| tree.children(Some(*id)).next().is_none());
        ends.filter_map(|id| Some((*times.get(&id)?, id)))
    };
    let mut ends: BTreeSet<_> = tree.children(None).flat_map(ends_below).collect();
    let mut stand_ins = Vec::new();
    for (before, id) in lost {
        let parent = ends.iter().rfind(|(at, _)| *at <= before).or(ends.first()).copied();
        ends.retain(|end| Some(*end) != parent);
        ends.extend(ends_below(id));
        let at = parent.map_or(before.min(Timestamp::now()), |(at, _)| at);
        stand_ins.push(Entry { id, parent: parent.map(|(_, id)| id), at, body: Body::Notice(Notice::Lost) });
    }
    stand_ins
}

/// The end of the branch that was written in last.
pub(crate) fn latest(entries: &[Entry]) -> Option<&Entry> {
    let parents: HashSet<_> = entries.iter().filter_map(|entry| entry.parent).collect();
    entries.iter().filter(|entry| !parents.contains(&entry.id)).max_by_key(|entry| entry.at)
}

fn rebuilt(id: Id<Chat>, entries: &[Entry]) -> Option<Chat> {
    let (created, head) = (entries.iter().map(|entry| entry.at).min()?, latest(entries)?);
    let messages =
        entries.iter().filter_map(|entry| Some((entry.parent.is_some(), entry.at, &entry.body.message()?.text)));
    // The lost options may have held the chat in the sandbox.
    let options = Options { sandbox: Some(Confinement::On), ..Options::default() };
    let chat = Chat::new(id, messages.min().map_or("", |(.., text)| text), options);
    Some(Chat { created, updated: head.at, head: Some(head.id), ..chat })
}
