//! What is in one shared folder, and which of it has a copy.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use self::pass::Pass;
use super::stamp::{Kind, Stamp};
use super::watcher::Watcher;
use crate::chat::Digest;
use crate::host::files::slot::{Missing, open_folder};
use crate::host::scope::{Access, Scope, SharedFolder};

mod pass;

/// Up to here, looking at every entry is quick, and needs no trust in the system's word.
const FEW_ENTRIES: usize = if cfg!(test) { 20 } else { 10_000 };

/// Cloning takes no time, and comparing two takes as long as they differ.
pub(crate) type Files = imbl::OrdMap<Arc<Path>, Known>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Known {
    pub stamp: Stamp,
    pub copy: Option<Copy>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Copy {
    /// In the mirror's pack, with the stamp's size.
    Packed {
        digest: [u8; 32],
        offset: u64,
    },
    /// In a file of its own.
    Single {
        digest: [u8; 32],
    },
    Link(OsString),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Landmark {
    Repository,
    Secret,
    Socket,
    /// A folder that should be covered, but is unreadable or beyond the limits.
    Unseen,
}

/// What is done with a folder's entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Care {
    Cover,
    /// Only landmarks are looked for, as in build output and in what no command can write.
    Glance {
        depth: usize,
    },
}

pub(crate) struct Survey {
    pub folder: SharedFolder,
    /// Hidden paths, and shared folders, which have surveys of their own.
    skipped: Vec<PathBuf>,
    pub files: Files,
    pub landmarks: BTreeMap<PathBuf, Landmark>,
    /// Those whose entry in `files` the journal lacks.
    pub unjournaled: BTreeSet<Arc<Path>>,
    pub uncopied: BTreeSet<Arc<Path>>,
    /// These can be written through another name, with no event for this one.
    multiply_named: BTreeSet<Arc<Path>>,
    /// Named in the journal by another process.
    doubtful: BTreeSet<PathBuf>,
    glanced: BTreeMap<PathBuf, usize>,
    watcher: Option<Watcher>,
    last_pass: Option<WholePass>,
}

struct WholePass {
    root: Option<Stamp>,
    entries: usize,
    took: Duration,
}

impl Survey {
    pub(crate) fn new(folder: SharedFolder, scope: &Scope) -> Self {
        Self::skipping(skipped(&folder.path, scope), folder)
    }

    pub(crate) fn suits(&self, folder: &SharedFolder, scope: &Scope) -> bool {
        self.folder == *folder && self.skipped == skipped(&folder.path, scope)
    }

    pub(crate) fn clear(&mut self) {
        *self = Self::skipping(std::mem::take(&mut self.skipped), self.folder.clone());
    }

    /// Takes what the journal says, until the next look at the disk.
    pub(crate) fn assume(&mut self, path: &Path, known: Option<Known>) {
        self.set(path.into(), known);
        self.unjournaled.remove(path);
        if self.last_pass.is_some() {
            self.doubtful.insert(path.into());
        }
    }

    pub(crate) fn set(&mut self, path: Arc<Path>, known: Option<Known>) {
        let is_uncopied = known.as_ref().is_some_and(Known::lacks_copy);
        let has_other_names = known.as_ref().is_some_and(|known| known.stamp.has_other_names());
        for (set, is_in) in [(&mut self.uncopied, is_uncopied), (&mut self.multiply_named, has_other_names)] {
            if is_in {
                set.insert(path.clone())
            } else {
                set.remove(&path)
            };
        }
        self.unjournaled.insert(path.clone());
        match known {
            Some(known) => self.files.insert(path, known),
            None => self.files.remove(&path),
        };
    }

    /// Looks at what may have changed, and at everything if that is quick beside the time `since` the last look.
    pub(crate) fn refresh(&mut self, since: Duration) {
        let told = self.watcher.as_mut().and_then(Watcher::changed);
        let is_trusted =
            self.last_pass.as_ref().is_some_and(|last| last.root == self.root_stamp() && since < last.took * 10);
        let Some(mut paths) = told.filter(|_| is_trusted) else { return self.look_through() };
        paths.append(&mut self.doubtful);
        paths.extend(self.multiply_named.iter().map(|path| path.to_path_buf()));
        let named_before = self.multiply_named.clone();
        if paths.len() > FEW_ENTRIES {
            return self.look_through();
        }
        let mut done: Option<PathBuf> = None;
        for path in paths {
            if done.as_ref().is_none_or(|done| !path.starts_with(done)) {
                done = Some(self.look_at(&path));
            }
        }
        // A file that has got a second name may have been written through it.
        if self.watcher.is_none() || !self.multiply_named.is_subset(&named_before) {
            self.look_through();
        }
    }

    /// Hard links through which a command could write a file that has no copy, with their sizes.
    pub(crate) fn expendable_names_of_uncopied(&self) -> Vec<(PathBuf, u64)> {
        let linked = self.uncopied.iter().filter(|path| self.multiply_named.contains(*path));
        let linked = BTreeSet::from_iter(linked.filter_map(|path| Some(self.files.get(path)?.stamp.identity().0)));
        if linked.is_empty() {
            return Vec::new();
        }
        let entries = walkdir::WalkDir::new(&self.folder.path).same_file_system(true).into_iter().flatten();
        let entries = entries.filter(|entry| entry.file_type().is_file() && !self.files.contains_key(entry.path()));
        let name = |entry: walkdir::DirEntry| {
            let stamp = Stamp::of(&cap_std::fs::Metadata::from_just_metadata(entry.metadata().ok()?))?;
            linked.contains(&stamp.identity().0).then(|| (entry.into_path(), stamp.size))
        };
        entries.filter_map(name).collect()
    }

    fn skipping(skipped: Vec<PathBuf>, folder: SharedFolder) -> Self {
        let (files, landmarks, unjournaled, uncopied, multiply_named, doubtful, glanced) = Default::default();
        Self {
            folder,
            skipped,
            files,
            landmarks,
            unjournaled,
            uncopied,
            multiply_named,
            doubtful,
            glanced,
            watcher: None,
            last_pass: None,
        }
    }

    fn look_through(&mut self) {
        let (began, root) = (Instant::now(), self.folder.path.clone());
        // A program that runs one command has no use for it.
        let is_worth_it = self.last_pass.as_ref().is_some_and(|last| last.entries > FEW_ENTRIES);
        self.watcher = if is_worth_it { Watcher::new() } else { None };
        self.doubtful.clear();
        let entries = self.renew(&root, |pass, care| pass.root(&root, care));
        self.last_pass = Some(WholePass { root: self.root_stamp(), entries, took: began.elapsed() });
    }

    /// Returns what was looked at: the path, or the outermost folder around it that is new here.
    fn look_at(&mut self, path: &Path) -> PathBuf {
        let has_known_parent = |path: &&Path| path.parent().is_some_and(|parent| self.care_of(parent).is_some());
        let path = path.ancestors().find(has_known_parent).unwrap_or(path);
        if let Some(care) = path.parent().and_then(|parent| self.care_of(parent)) {
            self.renew(path, |pass, _| pass.one(path, care));
        }
        path.into()
    }

    fn care_of(&self, folder: &Path) -> Option<Care> {
        if folder == self.folder.path {
            return Some(if self.folder.access == Access::Writable { Care::Cover } else { Care::Glance { depth: 0 } });
        }
        let is_covered = self.files.get(folder).is_some_and(|known| known.stamp.kind == Kind::Folder)
            && self.landmarks.get(folder) != Some(&Landmark::Unseen);
        if is_covered {
            Some(Care::Cover)
        } else {
            self.glanced.get(folder).map(|depth| Care::Glance { depth: *depth })
        }
    }

    /// Replaces all that is known of `path` and below with what `walk` finds. Returns the number of entries.
    fn renew(&mut self, path: &Path, walk: impl FnOnce(&mut Pass<'_>, Care)) -> usize {
        remove_below(&mut self.landmarks, path);
        remove_below(&mut self.glanced, path);
        let (before, care) = (self.files.clone(), self.care_of(&self.folder.path).unwrap_or(Care::Cover));
        let elsewhere = before.len() - below(&before, path).count();
        let mut pass = Pass::new(self, elsewhere);
        walk(&mut pass, care);
        let (found, entries) = pass.finish();

        let mut known = below(&before, path).peekable();
        for (path, stamp) in found {
            while let Some((gone, _)) = known.next_if(|(known, _)| ***known < *path) {
                self.set(gone.clone(), None);
            }
            if known.next_if(|(known, _)| ***known == *path).is_none_or(|(_, known)| known.stamp != stamp) {
                self.set(path.into(), Some(Known { stamp, copy: None }));
            }
        }
        known.for_each(|(gone, _)| self.set(gone.clone(), None));
        entries
    }

    fn root_stamp(&self) -> Option<Stamp> {
        Stamp::of(&open_folder(&self.folder.path, Missing::Fail).ok()?.dir_metadata().ok()?)
    }
}

impl Known {
    pub(crate) fn lacks_copy(&self) -> bool {
        self.copy.is_none() && self.stamp.kind != Kind::Folder
    }
}

impl Copy {
    pub(crate) fn digest(&self) -> Option<Digest> {
        if let Self::Packed { digest, .. } | Self::Single { digest } = self { Some((*digest).into()) } else { None }
    }
}

/// The path and all within it, in order.
fn below<'a>(files: &'a Files, path: &'a Path) -> impl Iterator<Item = (&'a Arc<Path>, &'a Known)> {
    files
        .range::<_, Path>((Bound::Included(path), Bound::Unbounded))
        .take_while(move |(known, _)| known.starts_with(path))
}

fn remove_below<T>(map: &mut BTreeMap<PathBuf, T>, path: &Path) {
    let below = map.range(path.to_owned()..).map(|(known, _)| known).take_while(|known| known.starts_with(path));
    for known in Vec::from_iter(below.cloned()) {
        map.remove(&known);
    }
}

fn skipped(root: &Path, scope: &Scope) -> Vec<PathBuf> {
    let paths = scope.hidden.iter().chain(scope.folders.iter().map(|folder| &folder.path));
    paths.filter(|path| path.starts_with(root) && *path != root).cloned().collect()
}
