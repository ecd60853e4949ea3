//! Finds what needs protection inside the shared folders.

use std::collections::{BTreeSet, VecDeque};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use crate::scope::{Access, HIDDEN_NAME, Scope};

/// How many folders may lie between a shared folder and what is found.
const MAX_DEPTH: usize = 6;
/// For each shared folder. The search goes level by level, so the deepest are left out.
const MAX_FOLDERS: usize = 10_000;
const SKIPPED: &str = "node_modules";

#[derive(Default)]
pub struct Found {
    /// Each writable `.git`, whether a folder or a file that points to one, and the folders of submodules and
    /// worktrees within it. The shallowest come first.
    pub repositories: Vec<PathBuf>,
    pub secrets: Vec<PathBuf>,
    pub sockets: Vec<PathBuf>,
}

pub fn search(scope: &Scope) -> Found {
    let mut found = Found::default();
    let roots: BTreeSet<&Path> = scope.folders.iter().map(|folder| folder.path.as_path()).collect();
    for root in &roots {
        let mut queue = VecDeque::from([(root.to_path_buf(), 0)]);
        for _ in 0..MAX_FOLDERS {
            let Some((folder, depth)) = queue.pop_front() else { break };
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
                if name.eq_ignore_ascii_case(HIDDEN_NAME) {
                    found.secrets.push(entry.path());
                } else if name.eq_ignore_ascii_case(".git") {
                    found.add_repository(entry.path(), scope);
                } else if kind.is_socket() {
                    found.sockets.push(entry.path());
                } else if kind.is_dir() && depth < MAX_DEPTH && name != SKIPPED {
                    let path = entry.path();
                    if !roots.contains(path.as_path()) && !scope.hidden.contains(&path) {
                        queue.push_back((path, depth + 1));
                    }
                }
            }
        }
    }
    found.repositories.sort_by_key(|path| path.components().count());
    found
}

impl Found {
    fn add_repository(&mut self, git: PathBuf, scope: &Scope) {
        // To the file tools `.git` itself is read-only, but a command may commit.
        if git.parent().and_then(|project| scope.access(project)) != Some(Access::Writable) {
            return;
        }
        let is_real_folder = |path: &Path| path.symlink_metadata().is_ok_and(|about| about.is_dir());
        let mut unseen = vec![(git.clone(), 0)];
        while let Some((path, depth)) = unseen.pop() {
            let is_repository = path == git || path.join("HEAD").is_file();
            if is_real_folder(&path) && depth < 2 * MAX_DEPTH {
                // A submodule's name may have slashes, so plain folders can lie in between.
                let inner: Vec<_> = if is_repository {
                    vec![path.join("modules"), path.join("worktrees")]
                } else {
                    path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
                };
                unseen.extend(inner.into_iter().filter(|path| is_real_folder(path)).map(|path| (path, depth + 1)));
            }
            if is_repository {
                self.repositories.push(path);
            }
        }
    }
}
