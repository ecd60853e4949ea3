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
    pub(crate) fn leaf(&self, from: Id<Entry>) -> Id<Entry> {
        std::iter::successors(Some(from), |id| self.children(Some(*id)).next_back()).last().unwrap_or(from)
    }

    /// An entry and all that follows from it.
    pub(crate) fn subtree(&self, root: Id<Entry>) -> Vec<Id<Entry>> {
        let mut found = vec![root];
        for next in 0.. {
            let Some(id) = found.get(next).copied() else { break };
            found.extend(self.children(Some(id)));
        }
        found
    }
}

/// Whether entries from outside form a tree with this head.
pub(crate) fn check(head: Option<Id<Entry>>, entries: &[Entry]) -> Result<(), &'static str> {
    let positions: HashMap<_, _> = entries.iter().enumerate().map(|(at, entry)| (entry.id, at)).collect();
    if positions.len() < entries.len() {
        return Err("two entries have the same id");
    }
    if head.is_some_and(|head| !positions.contains_key(&head)) {
        return Err("the head is not among the entries");
    }
    let position = |parent| positions.get(&parent).copied().ok_or("an entry's parent is missing");
    let mut parents: Vec<_> =
        entries.iter().map(|entry| entry.parent.map(position).transpose()).collect::<Result<_, _>>()?;
    if cut_cycles(&mut parents) > 0 { Err("an entry is its own ancestor") } else { Ok(()) }
}

/// Makes one node of every cycle a root, and tells how many cycles there were. `parents` holds positions in itself.
pub(crate) fn cut_cycles(parents: &mut [Option<usize>]) -> usize {
    let mut reached_from = vec![None; parents.len()];
    let mut cycles = 0;
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(node) = next {
            if let Some(earlier) = reached_from[node] {
                if earlier == start {
                    parents[node] = None;
                    cycles += 1;
                }
                break;
            }
            reached_from[node] = Some(start);
            next = parents[node];
        }
    }
    cycles
}
