//! Which entries the latest report stands for.

use std::collections::HashSet;

use waggle_core::chat::entry::Body;
use waggle_core::chat::{Entry, Id};

#[derive(Debug, Clone, Default)]
pub(crate) struct Folded {
    folded: HashSet<Id<Entry>>,
    /// All the others, in order.
    kept: Vec<Id<Entry>>,
    /// It lies before the entries read so far if it is not among the kept ones.
    kept_from: Option<Id<Entry>>,
}

impl Folded {
    pub(crate) fn contains(&self, entry: Id<Entry>) -> bool {
        self.folded.contains(&entry)
    }

    pub(crate) fn push(&mut self, entry: &Entry) {
        // The first message is pinned, and goes along with every report.
        if entry.parent.is_some() {
            self.kept.push(entry.id);
        }
        if let Body::Report(report) = &entry.body {
            self.kept_from = Some(report.kept_from);
            self.fold();
        }
    }

    pub(crate) fn prepend(&mut self, earlier: Self) {
        self.folded.extend(earlier.folded);
        self.kept.splice(..0, earlier.kept);
        self.kept_from = self.kept_from.or(earlier.kept_from);
        self.fold();
    }

    fn fold(&mut self) {
        let boundary = self.kept.iter().position(|entry| Some(*entry) == self.kept_from);
        self.folded.extend(self.kept.drain(..boundary.unwrap_or(0)));
    }
}
