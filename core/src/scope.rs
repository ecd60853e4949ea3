//! What of the user's disk a model may reach. The file tools and the shell's sandbox both go by this.

use std::path::{Component, Path, PathBuf};

use crate::Home;

/// Out of reach wherever it lies.
pub const HIDDEN_NAME: &str = ".ssh";
/// In a `.git` folder these can start programs outside the sandbox, so they are read-only.
pub const GUARDED_IN_GIT: [&str; 2] = ["hooks", "config"];

/// All paths are absolute and free of links.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Scope {
    pub folders: Vec<SharedFolder>,
    /// Waggle's own settings, keys and chats. Out of reach even inside a shared folder.
    pub hidden: Vec<PathBuf>,
    /// Where commands start and relative paths are tried first. It lies in a shared folder.
    pub working: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SharedFolder {
    pub path: PathBuf,
    pub access: Access,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    ReadOnly,
    Writable,
}

impl Scope {
    /// Blocks. Folders that do not exist are left out.
    pub fn new(home: &Home, shared: impl IntoIterator<Item = SharedFolder>, working: Option<&Path>) -> Self {
        let real = |path: &Path| std::fs::canonicalize(path).ok();
        let folders =
            shared.into_iter().filter_map(|folder| Some(SharedFolder { path: real(&folder.path)?, ..folder }));
        let hidden = [home.data(), home.config()].into_iter().filter_map(real).collect();
        let mut scope = Self { folders: folders.collect(), hidden, working: None };
        let first = scope.folders.first().map(|folder| folder.path.clone());
        scope.working = working.and_then(real).filter(|working| scope.access(working).is_some()).or(first);
        scope
    }

    /// For an absolute path that is free of links and `..`. The innermost shared folder decides.
    pub fn access(&self, path: &Path) -> Option<Access> {
        let names: Vec<_> = path.components().map(Component::as_os_str).collect();
        if self.hidden.iter().any(|hidden| path.starts_with(hidden))
            || names.iter().any(|name| name.eq_ignore_ascii_case(HIDDEN_NAME))
        {
            return None;
        }
        let around = self.folders.iter().filter(|folder| path.starts_with(&folder.path));
        let folder = around.max_by_key(|folder| (folder.path.as_os_str().len(), folder.access == Access::ReadOnly))?;
        let mut in_git = names.iter().skip_while(|name| !name.eq_ignore_ascii_case(".git"));
        let is_guarded = in_git.any(|name| GUARDED_IN_GIT.iter().any(|guarded| name.eq_ignore_ascii_case(guarded)));
        Some(if is_guarded { Access::ReadOnly } else { folder.access })
    }
}
