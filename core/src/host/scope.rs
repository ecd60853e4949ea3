//! What of the user's disk a model may reach. The file tools and the shell's sandbox both go by this.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::home::Home;
use crate::base::path::{Real, has_reserved_name, remote_root};

/// Out of reach wherever it lies.
pub(crate) const HIDDEN_NAME: &str = ".ssh";
/// In a `.git` folder these can start programs outside the sandbox, so they are read-only.
pub(crate) const GUARDED_IN_GIT: [&str; 2] = ["hooks", "config"];
/// With these, Git takes its hooks or settings from another place.
pub(crate) const LEADS_TO_GUARDED: [&str; 2] = ["commondir", "config.worktree"];

/// All paths are absolute and free of links.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub folders: Vec<SharedFolder>,
    /// Waggle's own settings, keys and chats. Out of reach even inside a shared folder.
    /// Each is a folder or a file, and need not exist yet.
    pub hidden: Vec<PathBuf>,
    /// Where commands start and relative paths are tried first. It lies in a shared folder.
    pub working: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedFolder {
    pub path: PathBuf,
    pub access: Access,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Access {
    ReadOnly,
    Writable,
}

/// What lies in the shared folders that a sandbox has to treat apart.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Landmarks {
    /// Each `.git` in a writable folder, whether a folder or a file that points to one.
    pub repositories: Vec<PathBuf>,
    pub secrets: Vec<PathBuf>,
    /// Other programs'.
    pub sockets: Vec<PathBuf>,
}

impl Scope {
    /// Blocks. What is no folder, or is out of reach, is left out.
    pub(crate) fn new(home: &Home, shared: impl IntoIterator<Item = SharedFolder>, working: Option<&Path>) -> Self {
        // Any of these can be a link into a shared folder, as with dotfiles that are kept in a repository.
        let own = [
            home.data().into(),
            home.config().into(),
            home.settings(),
            home.keys(),
            home.mcp(),
            home.projects(),
            home.store(),
        ];
        let linked_keys = std::env::home_dir().map(|user| user.join(HIDDEN_NAME)).filter(|keys| keys.is_symlink());
        let mut scope = Self::default();
        for path in own.into_iter().chain(linked_keys).filter_map(|path| real_path(&std::path::absolute(path).ok()?)) {
            if !scope.is_hidden(&path) {
                scope.hidden.push(path);
            }
        }

        let reachable = |path: &Path| path.real().ok().filter(|path| path.is_dir() && !scope.is_hidden(path));
        let working = working.and_then(reachable);
        let shared = shared.into_iter().filter_map(|it| Some(SharedFolder { path: reachable(&it.path)?, ..it }));
        scope.folders = shared.collect();
        let first = scope.folders.first().map(|folder| folder.path.clone());
        scope.working = working.filter(|working| scope.access(working).is_some()).or(first);
        scope
    }

    /// For an absolute path that is free of links. The innermost shared folder decides.
    pub(crate) fn access(&self, path: &Path) -> Option<Access> {
        if self.is_hidden(path) || has_reserved_name(path) || path.components().any(|part| part == Component::ParentDir)
        {
            return None;
        }
        let around = self.folders.iter().filter(|folder| path.starts_with(&folder.path));
        let folder = around.max_by_key(|folder| (folder.path.as_os_str().len(), folder.access == Access::ReadOnly))?;
        Some(if is_guarded(path) { Access::ReadOnly } else { folder.access })
    }

    /// Whether it is on a server or device where no folder is shared. Ask before the disk is asked about it.
    pub(crate) fn is_foreign(&self, path: &Path) -> bool {
        let is_at = |root: Component, folder: &Path| {
            remote_root(folder).is_some_and(|own| own.as_os_str().eq_ignore_ascii_case(root))
        };
        remote_root(path).is_some_and(|root| !self.folders.iter().any(|folder| is_at(root, &folder.path)))
    }

    /// Whether it lies in a writable shared folder, even if it is one of Git's read-only files.
    pub(crate) fn is_in_writable_folder(&self, path: &Path) -> bool {
        let outside_git: PathBuf = path.iter().take_while(|name| !is_any(name, &[".git"])).collect();
        self.access(path).is_some() && self.access(&outside_git) == Some(Access::Writable)
    }

    fn is_hidden(&self, path: &Path) -> bool {
        self.hidden.iter().any(|hidden| path.starts_with(hidden)) || path.iter().any(|it| is_any(it, &[HIDDEN_NAME]))
    }
}

/// Where an absolute path leads, though its last parts may not exist yet. `None` if `..` is among those.
pub(crate) fn real_path(path: &Path) -> Option<PathBuf> {
    let (existing, real) = path.ancestors().find_map(|above| Some((above, above.real().ok()?)))?;
    let mut rest = path.strip_prefix(existing).ok()?.components();
    rest.try_fold(real, |real, part| matches!(part, Component::Normal(_)).then(|| real.join(part)))
}

fn is_guarded(path: &Path) -> bool {
    let mut from_git = path.iter().skip_while(|name| !is_any(name, &[".git"])).peekable();
    if from_git.next().is_none() {
        return false;
    }
    match from_git.peek() {
        // As a file, `.git` names the folder to take hooks and settings from.
        None => true,
        // A branch may have any name.
        Some(name) if is_any(name, &["refs", "logs"]) => false,
        Some(_) => from_git.any(|name| is_any(name, &GUARDED_IN_GIT) || is_any(name, &LEADS_TO_GUARDED)),
    }
}

/// In any case, as some file systems see it.
pub(crate) fn is_any(name: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|other| name.eq_ignore_ascii_case(other))
}

#[cfg(test)]
mod tests;
