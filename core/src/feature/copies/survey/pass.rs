//! One walk through a folder, following no link.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, FileType, Metadata};

use super::{Care, Landmark, Survey, below};
use crate::feature::copies::Stamp;
use crate::host::files::Error;
use crate::host::files::slot::{Missing, Slot, open_folder};
use crate::host::files::walk::{HISTORIES, is_expendable};
use crate::host::scope::{Access, HIDDEN_NAME, is_any};

/// Of one shared folder. Each takes about 300 bytes of memory.
const MAX_COVERED: usize = 500_000;
const MAX_DEPTH: usize = 100;
const MAX_GLANCED_DEPTH: usize = 6;
const MAX_GLANCED_FOLDERS: usize = 10_000;
const NEVER_GLANCED: &str = "node_modules";

pub(crate) struct Pass<'a> {
    survey: &'a mut Survey,
    /// In the order of their paths.
    found: Vec<(PathBuf, Stamp)>,
    covered_elsewhere: usize,
    entries: usize,
}

impl<'a> Pass<'a> {
    pub(crate) fn new(survey: &'a mut Survey, covered_elsewhere: usize) -> Self {
        Self { survey, found: Vec::new(), covered_elsewhere, entries: 0 }
    }

    /// What is covered, and how many entries were met.
    pub(crate) fn finish(self) -> (Vec<(PathBuf, Stamp)>, usize) {
        (self.found, self.entries)
    }

    pub(crate) fn root(&mut self, path: &Path, care: Care) {
        match open_folder(path, Missing::Fail).map(|folder| self.list(folder, path, care)) {
            Ok(Ok(())) | Err(Error::NotFound(_)) => {}
            _ => self.miss(path, care),
        }
    }

    /// `care` is that of the folder that it lies in.
    pub(crate) fn one(&mut self, path: &Path, care: Care) {
        if let Ok(slot) = Slot::open(path, Missing::Fail)
            && let Ok(about) = slot.metadata()
        {
            self.visit(slot, about.file_type(), Some(about), care);
        }
    }

    fn list(&mut self, folder: Dir, path: &Path, care: Care) -> io::Result<()> {
        if self.survey.watcher.as_mut().is_some_and(|watcher| !watcher.watch(&folder, path, care == Care::Cover)) {
            self.survey.watcher = None;
        }
        let mut entries = Vec::new();
        for entry in folder.entries()? {
            let entry = entry?;
            // Some file systems do not give the type with the name.
            let kind = entry.file_type().ok().filter(|kind| *kind != FileType::unknown() && care != Care::Cover);
            match kind
                .map_or_else(|| entry.metadata().map(|about| (about.file_type(), Some(about))), |kind| Ok((kind, None)))
            {
                Ok((kind, about)) => entries.push((entry.file_name(), kind, about)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        entries.sort_unstable_by(|(one, ..), (other, ..)| one.cmp(other));
        let folder = Rc::new(folder);
        for (name, kind, about) in entries {
            self.visit(Slot { folder: folder.clone(), path: path.join(name) }, kind, about, care);
        }
        Ok(())
    }

    fn visit(&mut self, slot: Slot, kind: FileType, about: Option<Metadata>, around: Care) {
        self.entries += 1;
        if self.survey.skipped.contains(&slot.path) {
            return;
        }
        let landmark = self.landmark(&slot, kind);
        self.survey.landmarks.extend(landmark.map(|landmark| (slot.path.clone(), landmark)));
        let care = match (landmark, around) {
            (Some(Landmark::Secret | Landmark::Socket), _) => return,
            // History is never expendable, wherever it lies.
            (Some(Landmark::Repository), _) => Care::Cover,
            (_, Care::Cover) if kind.is_dir() && self.is_expendable(&slot) => Care::Glance { depth: 0 },
            (_, Care::Cover) => Care::Cover,
            (_, Care::Glance { depth }) => Care::Glance { depth: depth + 1 },
        };
        let stamp = if care == Care::Cover {
            about.or_else(|| slot.metadata().ok()).as_ref().and_then(Stamp::of)
        } else {
            None
        };
        self.found.extend(stamp.map(|stamp| (slot.path.clone(), stamp)));
        if !kind.is_dir() {
            return;
        }
        if !self.may_enter(&slot, care) {
            return self.miss(&slot.path, care);
        }
        if let Care::Glance { depth } = care {
            self.survey.glanced.insert(slot.path.clone(), depth);
        }
        match slot.folder.open_dir_nofollow(slot.name()).and_then(|folder| self.list(folder, &slot.path, care)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound && !is_out_of_reach(stamp) => {
                self.miss(&slot.path, care)
            }
            _ => {}
        }
    }

    fn landmark(&self, slot: &Slot, kind: FileType) -> Option<Landmark> {
        #[cfg(unix)]
        let is_socket = cap_std::fs::FileTypeExt::is_socket(&kind);
        #[cfg(not(unix))]
        let is_socket = (kind, false).1;
        if is_any(slot.name(), &[HIDDEN_NAME]) {
            Some(Landmark::Secret)
        } else if is_any(slot.name(), &[".git"]) && self.survey.folder.access == Access::Writable {
            Some(Landmark::Repository)
        } else {
            is_socket.then_some(Landmark::Socket)
        }
    }

    /// A folder that is covered stays so. Else one command could make it expendable for the next.
    fn is_expendable(&self, slot: &Slot) -> bool {
        !self.survey.files.contains_key(slot.path.as_path())
            && !slot.path.iter().any(|name| is_any(name, &HISTORIES))
            && is_expendable(slot)
    }

    fn may_enter(&self, slot: &Slot, care: Care) -> bool {
        match care {
            Care::Cover => {
                let was_entered = || below(&self.survey.files, &slot.path).nth(1).is_some();
                slot.path.components().count() <= MAX_DEPTH
                    && (self.covered_elsewhere + self.found.len() < MAX_COVERED || was_entered())
            }
            Care::Glance { depth } => {
                depth <= MAX_GLANCED_DEPTH
                    && self.survey.glanced.len() < MAX_GLANCED_FOLDERS
                    && slot.name() != NEVER_GLANCED
            }
        }
    }

    fn miss(&mut self, folder: &Path, care: Care) {
        if care == Care::Cover {
            self.survey.landmarks.insert(folder.into(), Landmark::Unseen);
        }
    }
}

/// Another user's folder, such as `lost+found`, in which a command can change nothing either.
fn is_out_of_reach(folder: Option<Stamp>) -> bool {
    #[cfg(unix)]
    return folder.is_some_and(|folder| {
        folder.details().owner.is_some_and(|(user, _)| user != rustix::process::geteuid().as_raw())
            && folder.mode.is_some_and(|mode| mode & 0o022 == 0)
    });
    #[cfg(not(unix))]
    return folder.is_none();
}
