//! The shared folders as they were before a command, and how they differ now.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use imbl::ordmap::DiffItem;
use serde::{Deserialize, Serialize};

use super::journal::Position;
use super::mirror::{Mirror, Shelf};
use super::survey::{Copy, Files, Known, Landmark};
use super::{Kind, Shared, Stamp, lock};
use crate::chat::Digest;
use crate::chat::change::{Author, FileChange, Snapshot};
use crate::chat::diff::Diff;
use crate::host::files::slot::{Missing, Slot};
use crate::host::files::{self, MAX_EDITED};
use crate::host::scope::{Landmarks, Scope};
use crate::store::Intake;

/// Of one command's changes. Each diff is stored in the chat.
const MAX_DIFFS: usize = 200;

pub(crate) struct Baseline {
    scope: Scope,
    roots: Vec<Root>,
    pub landmarks: Landmarks,
    pub uncopied: Vec<Uncopied>,
}

/// A writable shared folder.
struct Root {
    mirror: Shared,
    files: Files,
    shelf: Shelf,
    bookmark: Bookmark,
}

/// With this, another process finds a baseline again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    pub(super) root: PathBuf,
    pub(super) position: Position,
    pub(super) unseen: Vec<OsString>,
}

/// A file, or a folder that could not be looked into, which Undo could not bring back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Uncopied {
    pub path: PathBuf,
    pub shared_folder: PathBuf,
    pub bytes: u64,
}

/// A path whose stamp is no longer the same.
#[derive(Debug, Clone)]
pub(crate) struct Difference {
    pub path: Arc<Path>,
    pub before: Option<Stamp>,
    pub now: Option<Stamp>,
}

impl Difference {
    pub(crate) fn was_made_after(&self, time: SystemTime) -> bool {
        self.before.is_none() && self.now.is_some_and(|now| now.was_born_after(time))
    }

    pub(crate) fn has_changed_after(&self, time: SystemTime) -> bool {
        self.now.is_some_and(|now| now.has_changed_after(time))
    }
}

impl Baseline {
    pub(super) fn new(scope: Scope) -> Self {
        Self { scope, roots: Vec::new(), landmarks: Landmarks::default(), uncopied: Vec::new() }
    }

    pub(super) fn add(&mut self, shared: &Shared, mirror: &Mirror) {
        let (survey, root, mut unseen) = (&mirror.survey, &mirror.survey.folder.path, Vec::new());
        for (path, landmark) in &survey.landmarks {
            let list = match landmark {
                Landmark::Repository => &mut self.landmarks.repositories,
                Landmark::Secret => &mut self.landmarks.secrets,
                Landmark::Socket => &mut self.landmarks.sockets,
                Landmark::Unseen => &mut unseen,
            };
            list.push(path.clone());
        }
        let Some((journal, shelf)) = mirror.journal.as_ref().zip(mirror.shelf()) else { return };
        for path in survey.uncopied.iter().map(|path| &**path).chain(unseen.iter().map(PathBuf::as_path)) {
            let bytes = survey.files.get(path).map_or(0, |known| known.stamp.size);
            self.uncopied.push(Uncopied { path: path.into(), shared_folder: root.clone(), bytes });
        }
        for (path, bytes) in survey.expendable_names_of_uncopied() {
            self.uncopied.push(Uncopied { path, shared_folder: root.clone(), bytes });
        }
        let bookmark = Bookmark {
            root: root.clone(),
            position: journal.position,
            unseen: unseen.into_iter().map(Into::into).collect(),
        };
        self.roots.push(Root { mirror: shared.clone(), files: survey.files.clone(), shelf, bookmark });
    }

    pub(crate) fn scope(&self) -> &Scope {
        &self.scope
    }

    pub(crate) fn bookmarks(&self) -> Vec<Bookmark> {
        self.roots.iter().map(|root| root.bookmark.clone()).collect()
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.roots.iter().flat_map(|root| root.files.keys()).map(|path| &**path)
    }

    /// Whether a change to it would be noticed from now on.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| lock(&root.mirror).survey.files.contains_key(path))
    }

    pub(crate) fn before(&self, path: &Path) -> Snapshot {
        let Some((_, Known { stamp, copy })) = self.find(path) else { return Snapshot::Absent };
        match (copy, copy.as_ref().and_then(Copy::digest)) {
            _ if stamp.kind == Kind::Folder => Snapshot::Folder { mode: stamp.mode },
            (_, Some(digest)) => Snapshot::File { digest, mode: stamp.mode, details: stamp.details() },
            (Some(Copy::Link(target)), _) => Snapshot::Link(target.into()),
            _ => Snapshot::Unknown,
        }
    }

    /// `ran` is how long the command did.
    pub(crate) fn differences(&self, ran: Duration) -> Vec<Difference> {
        let mut differences = Vec::new();
        for root in &self.roots {
            let mut mirror = lock(&root.mirror);
            // Another command may have failed, and made the mirror forget which folders stay covered.
            if mirror.survey.files.is_empty() {
                root.files
                    .iter()
                    .for_each(|(path, known)| mirror.survey.assume(path, Some(Known { copy: None, ..known.clone() })));
            }
            mirror.survey.refresh(ran);
            for item in root.files.diff(&mirror.survey.files) {
                let (path, before, now) = match item {
                    DiffItem::Add(path, now) => (path, None, Some(now.stamp)),
                    DiffItem::Update { old: (path, before), new: (_, now) } => {
                        (path, Some(before.stamp), Some(now.stamp))
                    }
                    DiffItem::Remove(path, before) => (path, Some(before.stamp), None),
                };
                let was_unseen =
                    root.bookmark.unseen.iter().any(|folder| path.starts_with(folder) && **path != *folder);
                if before != now && !was_unseen {
                    differences.push(Difference { path: path.clone(), before, now });
                }
            }
        }
        differences
    }

    /// Returns the paths for which that failed.
    pub(crate) fn put_back(&self, paths: &[&Path]) -> Vec<(PathBuf, files::Error)> {
        let snapshots = Vec::from_iter(paths.iter().map(|path| self.before(path)));
        files::restore(&Vec::from_iter(paths.iter().copied().zip(&snapshots)), |path, _| self.open(path))
    }

    /// Makes changes of the differences, and keeps each earlier version. A new file of more than `most_bytes` is not read.
    /// What happened outside the time in which the command `ran` is marked as not known to be its work.
    pub(crate) fn changes(
        &self,
        differences: &[Difference],
        ran: std::ops::Range<SystemTime>,
        most_bytes: u64,
        intake: &mut Intake,
    ) -> io::Result<Vec<FileChange>> {
        let copied =
            differences.iter().filter(|it| self.before(&it.path) != Snapshot::Unknown).filter_map(|it| it.before);
        let copied: HashSet<_> = copied.map(|stamp| stamp.identity()).collect();
        let (mut changes, mut kept, mut diffs) = (Vec::new(), HashMap::new(), 0);
        for difference @ Difference { path, before: earlier, now } in differences {
            let mut before = self.before(path);
            let seems_same = earlier.zip(*now).is_some_and(|(earlier, now)| now.seems_like(&earlier));
            if (before == Snapshot::Unknown && seems_same) || difference.was_made_after(ran.end) {
                continue;
            }
            let mut after = files::look(path, most_bytes.max(earlier.map_or(0, |earlier| earlier.size)));
            if before.is_same(&after) || (before == Snapshot::Absent && self.is_new_git_object(path)) {
                continue;
            }
            let is_from_elsewhere = now.is_some_and(|now| {
                now.kind == Kind::File
                    && !now.has_other_names()
                    && now.was_born_before(ran.start)
                    && !copied.contains(&now.identity())
            });
            // Undo must not remove a file that was moved here from where there is no copy.
            if before == Snapshot::Absent && is_from_elsewhere {
                before = Snapshot::Unknown;
            }
            if let Some(digest) = before.digest() {
                let is_kept = match kept.get(&digest) {
                    Some(is_kept) => *is_kept,
                    None => self.keep(path, digest, intake)?,
                };
                kept.insert(digest, is_kept);
                before = if is_kept { before } else { Snapshot::Unknown };
            }
            let name = files::name(&self.scope, path);
            let (diff, author) = (Diff::not_compared(), Author::Unknown);
            let mut change = FileChange { path: path.to_path_buf(), name, before, after: after.clone(), diff, author };
            if diffs < MAX_DIFFS && !change.is_of_folder() && change.repository().is_none() {
                change.diff = self.diff(&change);
                diffs += 1;
            }
            if difference.has_changed_after(ran.end) {
                after = Snapshot::Unknown;
            }
            changes.push(FileChange { after, ..change });
        }
        Ok(changes)
    }

    /// `false` if the copy is damaged or gone.
    fn keep(&self, path: &Path, digest: Digest, intake: &mut Intake) -> io::Result<bool> {
        let Ok(content) = self.open(path) else { return Ok(false) };
        let single = self.find(path).and_then(|(root, known)| root.shelf.single(known.copy.as_ref()?));
        Ok(digest == if let Some(single) = single { intake.add_link(&single)? } else { intake.add(content)? })
    }

    /// Of a file that is small enough for a diff.
    pub(crate) fn bytes(&self, path: &Path) -> Option<Vec<u8>> {
        if self.find(path)?.1.stamp.size > MAX_EDITED {
            return None;
        }
        let mut bytes = Vec::new();
        self.open(path).ok()?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    fn diff(&self, change: &FileChange) -> Diff {
        let old = self.bytes(&change.path);
        let new = Slot::open(&change.path, Missing::Fail).and_then(|slot| slot.read(MAX_EDITED)).ok();
        files::diff((&change.before, old.as_deref()), (&change.after, new.as_ref().map(|(bytes, _)| &bytes[..])))
    }

    /// An object that nothing names does no harm, while removing one can break what the user has committed since.
    fn is_new_git_object(&self, path: &Path) -> bool {
        path.ancestors().skip(1).any(|folder| {
            folder.ends_with("objects")
                && folder.iter().any(|name| name == ".git")
                && self.find(&folder.with_file_name("HEAD")).is_some()
        })
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let (root, known) = self.find(path).ok_or(io::ErrorKind::NotFound)?;
        root.shelf.open(known)
    }

    fn find(&self, path: &Path) -> Option<(&Root, &Known)> {
        self.roots.iter().find_map(|root| Some((root, root.files.get(path)?)))
    }
}
