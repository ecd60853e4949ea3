//! Keeps a command from planting what Git would later run outside the sandbox.
//!
//! What the sandbox can lock is locked. The rest is copied beforehand and restored afterwards.

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::policy::Policy;
use super::saved::{self, Saved};
use super::search;
use crate::scope::{Access, GUARDED_IN_GIT, Scope};
use crate::shell::Error;

/// Through these, Git takes its configuration from elsewhere.
const DETOURS: [&str; 2] = ["commondir", "config.worktree"];
const HOOKS: &str = "hooks";
const DISABLED: &str = "disabled";

pub struct Guard {
    scope: Scope,
    repositories: Vec<Repository>,
}

struct Repository {
    /// A `.git` folder, or a file that points to one.
    path: PathBuf,
    before: fs::Metadata,
    locked: Vec<PathBuf>,
    saved: Vec<(PathBuf, Saved)>,
}

impl Guard {
    /// The sandbox can lock the first `lockable` of the repositories.
    pub fn new(scope: &Scope, repositories: &[PathBuf], lockable: usize) -> io::Result<Self> {
        let repositories = repositories.iter().enumerate().map(|(index, path)| {
            Repository::new(path, index < lockable)
                .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
        });
        Ok(Self { scope: scope.clone(), repositories: repositories.collect::<io::Result<_>>()? })
    }

    pub fn lock(&self, policy: &mut Policy) {
        for repository in self.repositories.iter().filter(|repository| !repository.locked.is_empty()) {
            if repository.before.is_dir() {
                policy.pinned.insert(repository.path.clone());
            }
            for path in &repository.locked {
                policy.rules.entry(path.clone()).or_insert(Some(Access::ReadOnly));
            }
        }
    }

    /// A repository that fails does not keep the others from being restored.
    pub fn restore(self) -> Result<Vec<PathBuf>, Error> {
        let mut restored = Vec::new();
        let mut outcome = Ok(());
        let mut note = |path: &Path, result: io::Result<()>| {
            if let Err(error) = result {
                outcome = Err(Error::NotRestored { path: path.into(), reason: error.to_string() });
            }
        };
        for repository in &self.repositories {
            note(&repository.path, repository.restore(&mut restored));
        }
        for path in search::search(&self.scope).repositories {
            if !self.repositories.iter().any(|known| known.path == path && known.is_same_folder(&path)) {
                note(&path, self.disable_new_hooks(&path, &mut restored));
            }
        }
        restored.sort();
        outcome.map(|()| restored)
    }

    /// For a repository that the command made, copied or moved. Hooks are renamed, as they may be the user's own.
    fn disable_new_hooks(&self, repository: &Path, restored: &mut Vec<PathBuf>) -> io::Result<()> {
        let folder = repository.join(HOOKS);
        let is_locked = |known: &Repository| known.locked.contains(&known.path.join(HOOKS));
        if repository.is_symlink()
            || self.repositories.iter().any(|known| is_locked(known) && known.is_same_folder(repository))
        {
            return Ok(());
        }
        let hooks = match saved::look_at(&folder)? {
            Some(about) if about.is_dir() => saved::names(&folder)?.iter().map(|name| folder.join(name)).collect(),
            Some(_) => vec![folder],
            None => Vec::new(),
        };
        // No hook that Git runs has an ending, as `pre-commit.sample` has.
        for hook in hooks.into_iter().filter(|hook| hook.extension().is_none()) {
            if !self.repositories.iter().any(|known| known.had_hook(&hook)) {
                fs::rename(&hook, hook.with_extension(DISABLED))?;
                restored.push(hook);
            }
        }
        Ok(())
    }
}

impl Repository {
    fn new(path: &Path, is_lockable: bool) -> io::Result<Self> {
        let before = path.symlink_metadata()?;
        let mut guarded = vec![path.to_owned()];
        if before.is_dir() {
            guarded = GUARDED_IN_GIT.iter().chain(&DETOURS).map(|name| path.join(name)).collect();
            if is_lockable && path.ends_with(".git") {
                // Only what exists can be locked. If this fails, it exists or will be restored to missing.
                let _ = fs::create_dir(path.join(HOOKS));
            }
        }
        let (locked, open): (Vec<_>, Vec<_>) =
            guarded.into_iter().partition(|path| is_lockable && path.exists() && !path.is_symlink());
        let saved = open.into_iter().map(|path| Saved::read(&path).map(|saved| (path, saved)));
        Ok(Self { path: path.into(), before, locked, saved: saved.collect::<io::Result<_>>()? })
    }

    fn is_same_folder(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok_and(|now| (now.dev(), now.ino()) == (self.before.dev(), self.before.ino()))
    }

    fn had_hook(&self, hook: &Path) -> bool {
        self.saved.iter().any(|(_, saved)| match saved {
            Saved::Folder(_, hooks) => {
                hook.file_name().and_then(|name| hooks.get(name)).is_some_and(|saved| saved.matches(hook))
            }
            _ => false,
        })
    }

    fn restore(&self, restored: &mut Vec<PathBuf>) -> io::Result<()> {
        // A repository that is gone runs nothing. Behind a link that the command made, these would be other files.
        let Some(now) = saved::look_at(&self.path)? else { return Ok(()) };
        if self.path.ancestors().skip(1).any(Path::is_symlink) {
            return Ok(());
        }
        if self.before.is_dir() && !now.is_dir() {
            return Saved::Missing.restore(&self.path, restored);
        }
        if self.before.is_dir() && now.mode() != self.before.mode() {
            fs::set_permissions(&self.path, fs::Permissions::from_mode(self.before.mode()))?;
        }
        self.saved.iter().try_for_each(|(path, saved)| saved.restore(path, restored))
    }
}
