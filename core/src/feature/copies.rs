//! Copies of the writable shared folders, made durable before each command, and what has changed since.
//!
//! A `survey` knows what is in a folder. Its `mirror` copies what is new and notes it in a `journal` on disk, which all
//! processes share. A [`Baseline`] is the state of the mirrors at one moment. Everything blocks.

mod baseline;
mod journal;
mod mirror;
mod room;
mod stamp;
mod survey;
#[cfg(test)]
#[cfg(unix)]
mod tests;
#[cfg_attr(not(target_os = "linux"), path = "copies/no_watcher.rs")]
mod watcher;

pub(crate) use baseline::{Baseline, Bookmark, Difference, Uncopied};
pub(crate) use room::Room;
pub(crate) use stamp::{Kind, Stamp};

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use self::mirror::Mirror;
use crate::chat::Digest;
use crate::host::scope::{Access, Scope, SharedFolder};
use crate::store::Versions;

/// Clones share what is known, so that a command costs only what has changed since the last.
#[derive(Clone)]
pub struct Copies {
    folder: PathBuf,
    mirrors: Arc<Mutex<HashMap<PathBuf, Shared>>>,
}

type Shared = Arc<Mutex<Mirror>>;

/// What bringing the copies up to date has to go by.
pub(crate) struct Terms<'a> {
    pub versions: &'a Versions,
    /// For the copies and the versions together.
    pub budget: u64,
    /// Whether no other command, running or interrupted, can need an outdated copy.
    pub is_alone: &'a dyn Fn() -> bool,
    /// Hears the percentage while much is copied, and 100 at the end.
    pub progress: &'a dyn Fn(u8) -> ControlFlow<()>,
}

impl Copies {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, mirrors: Arc::default() }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Copies what has changed, as far as there is room. All of the result is on disk.
    pub(crate) fn update(&self, scope: &Scope, terms: &Terms<'_>) -> io::Result<Baseline> {
        let mut folders = Vec::from_iter(scope.folders.iter().map(|folder| &folder.path));
        folders.sort();
        folders.dedup();
        lock(&self.mirrors).retain(|path, _| folders.contains(&path));
        if (terms.is_alone)() {
            self.remove_all_but(&folders)?;
        }

        let mut baseline = Baseline::new(scope.clone());
        for path in folders {
            let folder = SharedFolder { path: path.clone(), access: scope.access(path).unwrap_or(Access::ReadOnly) };
            let shared = self.mirror(&folder, scope);
            let mut mirror = lock(&shared);
            mirror.update(terms, || self.room(terms.versions, terms.budget)).inspect_err(|_| mirror.forget())?;
            baseline.add(&shared, &mirror);
        }
        Ok(baseline)
    }

    /// The baseline of a command whose process is gone.
    pub(crate) fn recall(&self, scope: &Scope, bookmarks: &[Bookmark]) -> io::Result<Baseline> {
        let mut baseline = Baseline::new(scope.clone());
        for bookmark in bookmarks {
            let folder = SharedFolder { path: bookmark.root.clone(), access: Access::Writable };
            let mut mirror = Mirror::new(self.place_of(&folder.path), folder, scope);
            mirror.rewind(bookmark)?;
            let shared = Arc::new(Mutex::new(mirror));
            baseline.add(&shared, &lock(&shared));
        }
        Ok(baseline)
    }

    pub(crate) fn room(&self, versions: &Versions, budget: u64) -> Room {
        Room::measure(&self.folder, versions, budget)
    }

    /// No command may be running or interrupted.
    pub(crate) fn remove_all_but(&self, shared: &[&PathBuf]) -> io::Result<()> {
        let kept = Vec::from_iter(shared.iter().map(|root| self.place_of(root)));
        let places = fs::read_dir(self.folder.join("folders")).into_iter().flatten().flatten();
        places.map(|place| place.path()).filter(|place| !kept.contains(place)).try_for_each(fs::remove_dir_all)
    }

    fn mirror(&self, folder: &SharedFolder, scope: &Scope) -> Shared {
        let fresh = || Arc::new(Mutex::new(Mirror::new(self.place_of(&folder.path), folder.clone(), scope)));
        let known = lock(&self.mirrors).entry(folder.path.clone()).or_insert_with(fresh).clone();
        if lock(&known).survey.suits(folder, scope) {
            return known;
        }
        // A command that is running keeps the old one, and so the view that it began with.
        lock(&self.mirrors).entry(folder.path.clone()).insert_entry(fresh()).get().clone()
    }

    fn place_of(&self, root: &Path) -> PathBuf {
        self.folder.join("folders").join(&Digest::of(root.as_os_str().as_encoded_bytes()).to_string()[..16])
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
