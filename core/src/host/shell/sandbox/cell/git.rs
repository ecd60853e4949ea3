//! Locks what Git would later run outside the sandbox. What cannot be locked, `guard` takes back afterwards.

use std::path::{Path, PathBuf};

use super::policy::Policy;
use crate::host::scope::{Access, GUARDED_IN_GIT, LEADS_TO_GUARDED};

/// Each one slows the start of every command.
const MAX_LOCKED: usize = 100;
const MAX_DEPTH: usize = 12;

pub(crate) fn lock(repositories: &[PathBuf], policy: &mut Policy) {
    let mut repositories =
        Vec::from_iter(repositories.iter().filter(|git| policy.access(git) == Some(Access::Writable)));
    repositories.sort_by_key(|path| path.components().count());
    for path in repositories.into_iter().flat_map(|git| with_inner_folders(git)).take(MAX_LOCKED) {
        let mut guarded = vec![path.clone()];
        if is_real_folder(&path) {
            if path.ends_with(".git") {
                // Only what exists can be locked.
                let _ = std::fs::create_dir(path.join("hooks"));
            }
            guarded = GUARDED_IN_GIT.iter().chain(&LEADS_TO_GUARDED).map(|name| path.join(name)).collect();
            policy.pinned.insert(path);
        }
        for path in guarded.into_iter().filter(|path| path.exists() && !path.is_symlink()) {
            policy.rules.entry(path).or_insert(Some(Access::ReadOnly));
        }
    }
}

/// With the folders of its submodules and worktrees.
fn with_inner_folders(git: &Path) -> Vec<PathBuf> {
    let (mut found, mut unseen) = (Vec::new(), vec![(git.to_owned(), 0)]);
    while let Some((path, depth)) = unseen.pop() {
        let is_repository = path == git || path.join("HEAD").is_file();
        if is_real_folder(&path) && depth < MAX_DEPTH {
            // A submodule's name may have slashes, so plain folders can lie in between.
            let inner: Vec<_> = if is_repository {
                vec![path.join("modules"), path.join("worktrees")]
            } else {
                path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
            };
            unseen.extend(inner.into_iter().filter(|path| is_real_folder(path)).map(|path| (path, depth + 1)));
        }
        if is_repository {
            found.push(path);
        }
    }
    found
}

fn is_real_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| about.is_dir())
}
