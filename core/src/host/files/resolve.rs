//! From a path as a model or user writes it to the place on disk, and back.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::{Error, Files, Result};
use crate::base::file;
use crate::base::path::{Real, has_reserved_name};
use crate::host::scope::{Access, Scope, real_path};

/// More than any system allows. Resolving takes a look at the disk for each part of a path.
const MAX_PATH_BYTES: usize = 4096;

/// How the paths in a folder begin when they are written for a model or after an `@`.
#[derive(Debug, Clone)]
pub(crate) struct Label {
    folder: PathBuf,
    prefix: PathBuf,
}

/// Nothing for the working folder. Another goes by its name, or by its whole path if the name could be mistaken.
pub(crate) fn labels(scope: &Scope) -> Vec<Label> {
    let is_clear = |name: &&std::ffi::OsStr| {
        scope.folders.iter().filter(|folder| folder.path.file_name() == Some(name)).count() == 1
            && !scope.working.as_ref().is_some_and(|working| exists(&working.join(name)))
    };
    let working = scope.working.iter().map(|working| Label { folder: working.clone(), prefix: PathBuf::new() });
    let others = scope.folders.iter().map(|folder| Label {
        folder: folder.path.clone(),
        prefix: folder.path.file_name().filter(is_clear).map_or_else(|| folder.path.clone(), PathBuf::from),
    });
    working.chain(others).collect()
}

/// The path relative to its shared folder.
pub(crate) fn name(scope: &Scope, path: &Path) -> String {
    let inside = scope.folders.iter().filter_map(|folder| path.strip_prefix(&folder.path).ok());
    with_slashes(inside.min_by_key(|rest| rest.as_os_str().len()).unwrap_or(path))
}

impl Files<'_> {
    /// Where `path` leads, if that is within reach. The file need not exist.
    pub(super) fn resolve(&self, path: &str, needed: Access) -> Result<PathBuf> {
        self.admit(path, real_path(&self.locate(path)?), needed)
    }

    /// Like [`Self::resolve`], but a link at the end stands for itself.
    pub(super) fn resolve_entry(&self, path: &str, needed: Access) -> Result<PathBuf> {
        let located = self.locate(path)?;
        let real = match (located.parent(), located.file_name()) {
            (Some(parent), Some(name)) if located.is_symlink() => real_path(parent).map(|parent| parent.join(name)),
            _ => real_path(&located),
        };
        self.admit(path, real, needed)
    }

    /// A short path that [`Self::resolve`] takes back to `path`.
    pub(super) fn address(&self, path: &Path) -> String {
        let labelled = |label: &Label| Some(label.prefix.join(path.strip_prefix(&label.folder).ok()?));
        let short = self.labels.iter().find_map(labelled).filter(|short| !short.as_os_str().is_empty());
        with_slashes(short.as_deref().unwrap_or(path))
    }

    fn admit(&self, asked: &str, real: Option<PathBuf>, needed: Access) -> Result<PathBuf> {
        match real.and_then(|real| Some((self.scope.access(&real)?, real))) {
            Some((access, real)) if access >= needed => Ok(real),
            Some((_, real)) => Err(Error::ReadOnly(real)),
            None => Err(Error::OutOfReach(asked.into())),
        }
    }

    /// Decides which folder a relative path means: the first that has the file, else the one that a new file goes to.
    fn locate(&self, asked: &str) -> Result<PathBuf> {
        let working = self.scope.working.as_deref().ok_or(Error::NoFolders)?;
        if asked.len() > MAX_PATH_BYTES {
            let start = &asked[..asked.floor_char_boundary(80)];
            return Err(Error::Io { path: format!("{start}…").into(), message: "the path is too long".into() });
        }
        let is_in_home = asked.strip_prefix('~').is_some_and(|rest| rest.starts_with(std::path::is_separator));
        let path = if is_in_home { file::typed_path(asked) } else { asked.into() };
        if self.scope.is_foreign(&path) {
            return Err(Error::OutOfReach(path));
        } else if has_reserved_name(&path) {
            return Err(Error::Reserved(path));
        }
        let Some(first) = path.components().next() else { return Ok(working.into()) };
        let shared = || self.scope.folders.iter().map(|folder| folder.path.as_path());
        // The disk knows whether case matters.
        let is_named = |folder: &&Path| {
            folder
                .parent()
                .is_some_and(|parent| join(parent, first.as_ref()).real().is_ok_and(|named| named == *folder))
        };
        let above_named = || shared().filter(is_named).filter_map(Path::parent);

        let mut tried = [working].into_iter().chain(above_named()).chain(shared()).map(|base| join(base, &path));
        Ok(tried.find(|candidate| exists(candidate)).unwrap_or_else(|| {
            let named = above_named().next().filter(|_| !exists(&join(working, first.as_ref())));
            join(named.unwrap_or(working), &path)
        }))
    }
}

/// Joins with each name spelled as it is on disk, where an umlaut may be one code point or two.
fn join(base: &Path, path: &Path) -> PathBuf {
    path.components().fold(base.to_owned(), |base, part| {
        let spellings = part.as_os_str().to_str().filter(|name| !name.is_ascii()).into_iter();
        let spellings = spellings.flat_map(|name| [name.to_owned(), name.nfc().collect(), name.nfd().collect()]);
        spellings.map(|name| base.join(name)).find(|path| exists(path)).unwrap_or_else(|| base.join(part))
    })
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    if cfg!(windows) && path.is_relative() { text.replace('\\', "/") } else { text.into_owned() }
}

#[cfg(test)]
mod tests;
