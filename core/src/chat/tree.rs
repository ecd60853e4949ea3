//! The branches that Rewind and Regenerate leave behind.

use std::collections::HashMap;

use jiff::Timestamp;

use super::{Entry, Id};

/// How a chat's entries hang together, without their content.
#[derive(Debug, Clone, Default)]
pub struct Tree {
    /// Oldest first.
    children: HashMap<Option<Id<Entry>>, Vec<Child>>,
}

type Child = (Timestamp, Id<Entry>);

/// The versions at one place of a branch, oldest first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fork {
    pub versions: Vec<Id<Entry>>,
    pub shown: usize,
}

impl Tree {
    pub fn new(entries: &[Entry]) -> Self {
        let mut tree = Self::default();
        entries.iter().for_each(|entry| tree.children.entry(entry.parent).or_default().push((entry.at, entry.id)));
        tree.children.values_mut().for_each(|children| children.sort());
        tree
    }

    pub fn children(&self, parent: Option<Id<Entry>>) -> impl DoubleEndedIterator<Item = Id<Entry>> {
        self.children.get(&parent).into_iter().flatten().map(|(_, id)| *id)
    }

    pub fn fork(&self, entry: &Entry) -> Option<Fork> {
        let versions: Vec<_> = self.children(entry.parent).collect();
        let shown = versions.iter().position(|id| *id == entry.id)?;
        (versions.len() > 1).then_some(Fork { versions, shown })
    }

    /// Where this version ends, by way of its newest versions.
    pub fn leaf(&self, from: Id<Entry>) -> Id<Entry> {
        std::iter::successors(Some(from), |id| self.children(Some(*id)).next_back()).last().unwrap_or(from)
    }

    /// An entry and all that follows from it.
    pub fn subtree(&self, root: Id<Entry>) -> Vec<Id<Entry>> {
        let mut found = vec![root];
        for next in 0.. {
            let Some(id) = found.get(next).copied() else { break };
            found.extend(self.children(Some(id)));
        }
        found
    }
}
