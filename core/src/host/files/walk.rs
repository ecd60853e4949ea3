//! Goes through folders, the shallowest first, following no link and yielding nothing that is out of reach.
//!
//! `ignore`'s own walker opens whatever is named `.gitignore`, and a command can make that a pipe or a link. So it
//! only matches here, and the rules are read like any other file.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cap_std::fs::{Dir, FileType};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::slot::{Missing, Slot, open_folder};
use super::{Error, Result};
use crate::host::scope::{Access, Scope};

const MAX_DEPTH: usize = 100;
const MAX_GITIGNORE_BYTES: u64 = 256 << 10;

pub(crate) const HISTORIES: [&str; 3] = [".git", ".hg", ".svn"];
/// Made by tools, whether or not a `.gitignore` says so.
const GENERATED: &str =
    ".gradle .mypy_cache .next .nuxt .pytest_cache .ruff_cache .tox .venv __pycache__ node_modules venv";
/// People give these names to folders too, so they count as generated only beside their tool's file.
const GENERATED_BESIDE: [(&str, &[&str]); 3] = [
    ("build", &["CMakeLists.txt", "build.gradle", "build.gradle.kts", "pyproject.toml", "setup.py"]),
    ("dist", &["package.json", "pyproject.toml", "setup.py"]),
    ("target", &["Cargo.toml", "pom.xml"]),
];

/// The `.gitignore` files that apply in a folder, the outermost first.
type Rules = Vec<Rc<Gitignore>>;

pub(crate) struct Entry {
    pub slot: Slot,
    pub kind: FileType,
    /// By a `.gitignore`, or as a generated folder.
    pub is_ignored: bool,
}

/// Yields what is in the folders that it starts from, and in those that it is told to [`enter`](Self::enter).
pub(crate) struct Walk<'a> {
    scope: &'a Scope,
    starts: Vec<PathBuf>,
    waiting: VecDeque<(PathBuf, Rules)>,
    /// Of the folder that is being gone through.
    entries: std::vec::IntoIter<Entry>,
    rules: Rules,
    /// Folders that were to be gone through, but could not be.
    pub missed: Vec<PathBuf>,
}

/// The working folder and the shared folders, where they give that access.
pub(crate) fn roots(scope: &Scope, needed: Access) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    for path in scope.working.iter().chain(scope.folders.iter().map(|folder| &folder.path)) {
        if scope.access(path) >= Some(needed) && !roots.contains(path) {
            roots.push(path.clone());
        }
    }
    roots
}

impl<'a> Walk<'a> {
    pub(crate) fn new(scope: &'a Scope, starts: Vec<PathBuf>) -> Self {
        let waiting = starts.iter().map(|start| (start.clone(), rules_above(scope, start))).collect();
        Self { scope, starts, waiting, entries: Vec::new().into_iter(), rules: Rules::new(), missed: Vec::new() }
    }

    /// Takes the folder that was yielded last.
    pub(crate) fn enter(&mut self, folder: &Entry) {
        if !self.starts.contains(&folder.slot.path) {
            self.waiting.push_back((folder.slot.path.clone(), self.rules.clone()));
        }
    }

    /// Enters every folder, and leaves out all that is ignored.
    pub(crate) fn unignored(mut self) -> impl Iterator<Item = Entry> {
        std::iter::from_fn(move || {
            let entry = self.find(|entry| !entry.is_ignored)?;
            if entry.kind.is_dir() {
                self.enter(&entry);
            }
            Some(entry)
        })
    }

    fn begin(&mut self, path: &Path, rules: Rules) -> Result<()> {
        let failed = |error| Error::io(path, &error);
        let folder = Rc::new(open_folder(path, Missing::Fail)?);
        self.rules = rules;
        self.rules.extend(gitignore(&folder, path));
        let mut entries = Vec::new();
        for found in folder.entries().map_err(failed)? {
            let found = found.map_err(failed)?;
            let slot = Slot { folder: folder.clone(), path: path.join(found.file_name()) };
            // Some file systems do not give the type with the name.
            let kind = found.file_type().ok().filter(|kind| *kind != FileType::unknown());
            let kind = kind.or_else(|| Some(slot.metadata().ok()?.file_type()));
            if let Some(kind) = kind.filter(|_| self.scope.access(&slot.path).is_some()) {
                entries.push(Entry { is_ignored: self.is_ignored(&slot, kind), slot, kind });
            }
        }
        entries.sort_unstable_by(|one, other| one.slot.path.as_os_str().cmp(other.slot.path.as_os_str()));
        self.entries = entries.into_iter();
        Ok(())
    }

    fn is_ignored(&self, slot: &Slot, kind: FileType) -> bool {
        let mut verdicts = self.rules.iter().rev().map(|rules| rules.matched(&slot.path, kind.is_dir()));
        (kind.is_dir() && (HISTORIES.iter().any(|name| slot.name() == *name) || is_expendable(slot)))
            || verdicts.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
    }
}

impl Iterator for Walk<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        while self.entries.len() == 0 {
            let (path, rules) = self.waiting.pop_front()?;
            let is_too_deep = path.components().count() > MAX_DEPTH;
            if is_too_deep || !matches!(self.begin(&path, rules), Ok(()) | Err(Error::NotFound(_))) {
                self.missed.push(path);
            }
        }
        self.entries.next()
    }
}

/// Whether a folder holds only build output or caches.
pub(crate) fn is_expendable(slot: &Slot) -> bool {
    let name = slot.name();
    let is_beside = |files: &[&str]| files.iter().any(|file| slot.folder.exists(file));
    GENERATED.split(' ').any(|generated| name == generated)
        || GENERATED_BESIDE.iter().any(|(generated, files)| name == *generated && is_beside(files))
        || slot.folder.exists(Path::new(name).join("CACHEDIR.TAG"))
}

fn rules_above(scope: &Scope, start: &Path) -> Rules {
    let above = start.ancestors().skip(1).take_while(|path| scope.access(path).is_some());
    let read = |path| gitignore(&Rc::new(open_folder(path, Missing::Fail).ok()?), path);
    let mut rules: Rules = above.filter_map(read).collect();
    rules.reverse();
    rules
}

fn gitignore(folder: &Rc<Dir>, path: &Path) -> Option<Rc<Gitignore>> {
    let (bytes, _) = Slot { folder: folder.clone(), path: path.join(".gitignore") }.read(MAX_GITIGNORE_BYTES).ok()?;
    let mut builder = GitignoreBuilder::new(path);
    for line in crate::base::file::decode(&bytes).lines() {
        // Git too passes over a pattern that it cannot read.
        builder.add_line(None, line).ok();
    }
    builder.build().ok().map(Rc::new)
}
