//! Decides, by looking at the disk, which edits and deletions count.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::budget::Budget;
use super::{Intent, Value};
use crate::base::path::Real;
use crate::host::scope::Scope;

/// Stands for the command's temp folder, which does not exist yet.
pub(crate) const TEMP: &str = "/<temp>";
const SNIFFED_BYTES: u64 = 8192;
const MAX_SOURCE_CHARS: usize = 200;

pub(crate) struct Disk<'a> {
    scope: &'a Scope,
    budget: &'a Budget,
    /// Folders that the command makes on its way.
    made: HashSet<PathBuf>,
    /// After a move, a name that is free now may hold one of the user's files.
    pub has_moved: bool,
    edits: BTreeSet<PathBuf>,
    deletes: BTreeSet<String>,
}

impl<'a> Disk<'a> {
    pub(crate) fn new(scope: &'a Scope, budget: &'a Budget) -> Self {
        Self { scope, budget, made: HashSet::new(), has_moved: false, edits: BTreeSet::new(), deletes: BTreeSet::new() }
    }

    pub(crate) fn into_intent(self) -> Intent {
        Intent { edits: self.edits.into_iter().collect(), deletes: self.deletes.into_iter().collect() }
    }

    pub(crate) fn make_folder(&mut self, folder: Option<&Path>, name: &Value) {
        if let Some(path) = name.text().and_then(|name| self.resolve(folder, name)) {
            let new: Vec<_> = path.ancestors().take_while(|folder| !self.made.contains(*folder)).collect();
            self.made.extend(new.into_iter().map(PathBuf::from));
        }
    }

    /// Where `cd` leads. `None` if that is not known, or if it may fail.
    pub(crate) fn enter(&self, folder: Option<&Path>, name: &Value) -> Option<PathBuf> {
        self.resolve(folder, name.text()?)
            .filter(|path| path.is_dir() || path.starts_with(TEMP) || self.made.contains(path))
    }

    pub(crate) fn edit(&mut self, folder: Option<&Path>, file: &Value) {
        for name in file.candidates() {
            let Some(path) = self.resolve(folder, name) else { continue };
            if self.scope.access(&path).is_some() && !self.edits.contains(&path) && is_text(&path) {
                self.edits.insert(path);
            }
        }
    }

    pub(crate) fn delete(&mut self, folder: Option<&Path>, file: &Value) {
        let counts = |path: &PathBuf| self.touches_shared(path) && (self.has_moved || path.symlink_metadata().is_ok());
        let mut paths = file.candidates().iter().filter(|name| !name.is_empty()).map(|name| self.entry(folder, name));
        match file {
            Value::Text(_) => match paths.next() {
                Some(Some(path)) if counts(&path) => _ = self.deletes.insert(self.name_of(&path)),
                Some(None) => self.delete_unknown(file.source()),
                _ => {}
            },
            Value::Among { .. } if !paths.any(|path| path.as_ref().is_none_or(counts)) => {}
            _ => self.delete_unknown(file.source()),
        }
    }

    pub(crate) fn delete_unknown(&mut self, source: &str) {
        let mut shown: String = source.chars().take(MAX_SOURCE_CHARS).collect();
        if shown.len() < source.len() {
            shown.push('…');
        }
        self.deletes.insert(shown);
    }

    /// Whether it lies in a shared folder, or has one inside.
    pub(crate) fn touches_shared(&self, path: &Path) -> bool {
        self.scope.folders.iter().any(|shared| path.starts_with(&shared.path) || shared.path.starts_with(path))
    }

    /// The real path, whether or not all of it exists. `None` for a relative name in an unknown folder, or
    /// once the budget is spent.
    pub(crate) fn resolve(&self, folder: Option<&Path>, name: &str) -> Option<PathBuf> {
        let name = Path::new(name);
        if self.scope.is_foreign(name) {
            return None;
        }
        let mut path = if name.has_root() { PathBuf::new() } else { folder?.to_owned() };
        self.budget.lookup(path.as_os_str().len() + name.as_os_str().len())?;
        for component in name.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = path.pop(),
                _ => path.push(component),
            }
            self.budget.lookup(path.as_os_str().len())?;
            if path.is_symlink() {
                path = path.real().unwrap_or(path);
            }
        }
        Some(path)
    }

    /// As [`Self::resolve`], but a link at the end stands for itself, as it does for `rm`.
    fn entry(&self, folder: Option<&Path>, name: &str) -> Option<PathBuf> {
        let (parent, last) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        if matches!(last, "" | "." | "..") {
            self.resolve(folder, name)
        } else {
            Some(self.resolve(folder, parent)?.join(last))
        }
    }

    fn name_of(&self, path: &Path) -> String {
        let within = self.scope.working.as_ref().and_then(|working| path.strip_prefix(working).ok());
        within.filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).display().to_string()
    }
}

fn is_text(path: &Path) -> bool {
    let mut start = Vec::new();
    // Opening a named pipe would wait for a writer.
    path.is_file()
        && File::open(path).and_then(|file| file.take(SNIFFED_BYTES).read_to_end(&mut start)).is_ok()
        && (!start.contains(&0) || encoding_rs::Encoding::for_bom(&start).is_some())
}
