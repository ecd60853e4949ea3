//! Finds out what a command did to the writable shared folders, by looking at them before and after.

mod copies;
mod survey;

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use self::copies::Copies;
use self::survey::{Stamp, Survey};
use super::slot::{Missing, Slot};
use super::{Change, Content, MAX_KEPT, Version, resolve};
use crate::scope::Scope;

#[derive(Debug, Clone, Copy)]
struct Limits {
    /// No further folder is looked into once this many entries were seen.
    entries: usize,
    copies: usize,
    file_bytes: u64,
    /// For the copies made before a command, and again for the versions read after it.
    total_bytes: u64,
}

const LIMITS: Limits = Limits { entries: 200_000, copies: 50_000, file_bytes: MAX_KEPT, total_bytes: 128 << 20 };

/// Lets a watch use the copies that the last one made. Clones share them; dropping the last frees them.
#[derive(Debug, Clone, Default)]
pub struct WatchCache(Arc<Mutex<Option<Arc<Copies>>>>);

#[derive(Debug)]
pub struct Watch {
    scope: Scope,
    limits: Limits,
    copies: Arc<Copies>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    /// Deletions come first, so that undoing from last to first frees a name before it is needed.
    pub changes: Vec<Change>,
    /// The number of folders in which a change would not have been noticed: unreadable, or beyond the limits.
    pub unwatched: usize,
}

impl Watch {
    pub fn before(scope: &Scope, cache: &WatchCache) -> Self {
        Self::within(LIMITS, scope, cache)
    }

    fn within(limits: Limits, scope: &Scope, cache: &WatchCache) -> Self {
        let mut last = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let survey = Survey::take(scope, limits.entries, None);
        let copies = Arc::new(Copies::make(survey, limits, last.as_deref()));
        *last = Some(copies.clone());
        Self { scope: scope.clone(), limits, copies }
    }

    pub fn changes(&self) -> Changes {
        let earlier = &self.copies.survey;
        let now = Survey::take(&self.scope, 2 * self.limits.entries, Some(earlier));
        let mut gone = Vec::from_iter(earlier.files.iter().filter(|(path, _)| now.is_sure_to_lack(path)));
        gone.sort_unstable_by_key(|(path, _)| *path);
        let mut suspects = Vec::from_iter(now.files.iter().filter(|(path, stamp)| !earlier.vouches_for(path, stamp)));
        suspects.sort_unstable_by_key(|(path, _)| *path);

        let copied = earlier.files.iter().filter(|(path, _)| self.copies.has(path));
        let copied: HashSet<_> = copied.map(|(_, stamp)| stamp.identity()).collect();
        let mut changes = Vec::from_iter(gone.into_iter().map(|(path, _)| self.change(path, self.earlier(path), None)));
        let mut budget = self.limits.total_bytes;
        for (path, stamp) in suspects {
            if !self.copies.has(path) && earlier.files.get(path) == Some(stamp) {
                continue;
            }
            // Undo must not delete the only copy of a file that was moved here from beyond the watch.
            let is_irreplaceable = earlier.came_after(stamp) && !copied.contains(&stamp.identity());
            let before = self.earlier(path).or_else(|| is_irreplaceable.then(|| not_kept(stamp)));
            // A file with a copy is read even past the budget, to tell whether it has changed at all.
            let limit = self.limits.file_bytes.min(if self.copies.has(path) { u64::MAX } else { budget });
            let after = Slot::open(path, Missing::Fail).and_then(|slot| slot.version(limit)).ok();
            if after.is_some() && after == before {
                continue;
            }
            let after = after.filter(|_| stamp.size <= budget).inspect(|_| budget -= stamp.size);
            changes.push(self.change(path, before, Some(after.unwrap_or_else(|| not_kept(stamp)))));
        }
        Changes { changes, unwatched: earlier.missed.union(&now.missed).count() }
    }

    fn earlier(&self, path: &Path) -> Option<Version> {
        let stamp = self.copies.survey.files.get(path)?;
        Some(self.copies.get(path).map_or_else(|| not_kept(stamp), |content| Version { content, mode: stamp.mode }))
    }

    fn change(&self, path: &Path, before: Option<Version>, after: Option<Version>) -> Change {
        Change { path: path.into(), name: resolve::name(&self.scope, path), before, after }
    }
}

fn not_kept(stamp: &Stamp) -> Version {
    Version { content: Content::TooLarge, mode: stamp.mode }
}

#[cfg(all(test, unix))]
mod tests;
