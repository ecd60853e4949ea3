//! Another app's chat as its reader understood it, and how that becomes a sound tree of entries.

use std::collections::{HashMap, HashSet};
use std::mem;

use jiff::Timestamp;

use super::draft::{Draft, Origin, Part};
use crate::chat::entry::Body;
use crate::chat::provider::ModelRef;
use crate::chat::{self, Chat, Entry, Id, Options, tree};

const MAX_TITLE: usize = 200;

pub(crate) struct Conversation<'a> {
    pub id: Id<Chat>,
    pub title: &'a str,
    pub created: Option<Timestamp>,
    pub updated: Option<Timestamp>,
    pub nodes: Vec<Node<'a>>,
    /// The key of the node that the shown branch ends in.
    pub shown: Option<&'a str>,
    pub skipped_parts: usize,
}

/// One message. One without parts leaves no entry, and its children move up.
pub(crate) struct Node<'a> {
    /// The same in every export of the chat.
    pub key: &'a str,
    /// A position among the nodes.
    pub parent: Option<usize>,
    pub at: Option<Timestamp>,
    pub model: Option<ModelRef>,
    pub parts: Vec<Part>,
}

impl Conversation<'_> {
    /// `None` if there is nothing in it to show.
    pub(crate) fn into_chat(mut self) -> Option<(Chat, Vec<Entry>)> {
        let earliest = || self.nodes.iter().filter_map(|node| node.at).min();
        let created = self.created.or_else(earliest).or(self.updated).unwrap_or_else(Timestamp::now);
        let (entries, shown) = self.entries(created);
        let head = shown.or_else(|| newest_leaf(&entries))?;
        let updated = self.updated.or_else(|| entries.iter().map(|entry| entry.at).max()).unwrap_or(created);
        let title = title(self.title, &entries);
        let options = Options::default();
        let chat = Chat {
            id: self.id,
            title,
            created,
            updated,
            asked: None,
            pinned: false,
            archived: false,
            mark: None,
            head: Some(head),
            options,
        };
        Some((chat, entries))
    }

    /// All entries, each after its parent, and the last one of the shown branch.
    fn entries(&mut self, created: Timestamp) -> (Vec<Entry>, Option<Id<Entry>>) {
        let mut parents: Vec<_> = self.nodes.iter().map(|node| node.parent).collect();
        tree::cut_cycles(&mut parents);
        let mut children = vec![Vec::new(); parents.len()];
        let mut stack = Vec::new();
        for (position, parent) in parents.into_iter().enumerate().rev() {
            match parent {
                Some(parent) => children[parent].push(position),
                None => stack.push((position, created, Draft::default())),
            }
        }

        let names = self.node_names();
        let (mut entries, mut head) = (Vec::new(), None);
        while let Some((position, inherited, mut draft)) = stack.pop() {
            let node = &mut self.nodes[position];
            let at = node.at.unwrap_or(inherited);
            for (index, part) in mem::take(&mut node.parts).into_iter().enumerate() {
                let id = Id::derived(&format!("{}/{index}", names[position]));
                draft.add(part, Origin { id, at, model: node.model.clone() }, &mut entries);
            }
            let is_shown = self.shown == Some(node.key);
            match children[position].as_slice() {
                // Thoughts and calls are messages of their own in some exports, and belong with what follows them.
                &[only] if !draft.has_text() && !is_shown => stack.push((only, at, draft)),
                children => {
                    let last = draft.close(&mut entries);
                    stack.extend(children.iter().map(|&child| (child, at, Draft::after(last))));
                    if is_shown {
                        head = last;
                    }
                }
            }
        }
        (entries, head)
    }

    /// Unique even where keys are missing or repeated.
    fn node_names(&self) -> Vec<Id<Entry>> {
        let mut uses = HashMap::new();
        let name = |node: &Node<'_>, count: usize| Id::derived(&format!("{}/{}/{count}", self.id, node.key));
        self.nodes.iter().map(|node| name(node, *uses.entry(node.key).and_modify(|n| *n += 1).or_insert(0))).collect()
    }
}

fn newest_leaf(entries: &[Entry]) -> Option<Id<Entry>> {
    let parents: HashSet<_> = entries.iter().filter_map(|entry| entry.parent).collect();
    entries.iter().filter(|entry| !parents.contains(&entry.id)).max_by_key(|entry| entry.at).map(|entry| entry.id)
}

fn title(given: &str, entries: &[Entry]) -> String {
    let given: String = given.trim().chars().take(MAX_TITLE).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let derived = entries.iter().map(|entry| match &entry.body {
        Body::User(message) => chat::title_of(&message.text),
        Body::Answer(answer) => chat::title_of(&answer.text),
        _ => String::new(),
    });
    std::iter::once(given).chain(derived).find(|title| !title.is_empty()).unwrap_or_default()
}
