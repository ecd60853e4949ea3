//! Keeps a command from planting what Git would later run outside the sandbox.
//!
//! In a repository that was there before, hooks and settings that the sandbox could not lock are put back. In a new
//! one they are switched off, and never removed, since they may be the user's own. So are those that have changed since
//! a killed command ended.

mod config;

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use crate::base::path::Real;
use crate::chat::Digest;
use crate::chat::change::{Details, Snapshot};
use crate::feature::copies::{Baseline, Difference};
use crate::host::files::slot::{self, Missing, Slot};
use crate::host::files::{self, Error};
use crate::host::scope::{GUARDED_IN_GIT, LEADS_TO_GUARDED, is_any};

const HOOKS: &str = "hooks";
const DISABLED: &str = "disabled";
/// With `HEAD` and one of these, Git takes any folder for a repository.
const REPOSITORY_MARKS: [&str; 2] = ["objects", "commondir"];
const MAX_READ_BYTES: u64 = 1 << 20;

struct Inspection<'a> {
    baseline: &'a Baseline,
    ended: SystemTime,
    disarmed: Vec<PathBuf>,
    failures: &'a mut Vec<(PathBuf, Error)>,
}

/// Returns the paths that were put back or switched off.
pub(crate) fn disarm(
    baseline: &Baseline,
    differences: &[Difference],
    ended: SystemTime,
    failures: &mut Vec<(PathBuf, Error)>,
) -> Vec<PathBuf> {
    let mut inspection = Inspection { baseline, ended, disarmed: Vec::new(), failures };
    let made_later = differences.iter().filter(|it| it.was_made_after(ended)).map(|it| &*it.path);
    let made_later = HashSet::<&Path>::from_iter(made_later);
    let differences =
        Vec::from_iter(differences.iter().filter(|it| !made_later.contains(&*it.path) || is_settings(&it.path)));
    let touched = BTreeSet::from_iter(differences.iter().filter_map(|it| repository_decided_by(&it.path)));
    let (old, new): (Vec<&Path>, Vec<&Path>) = touched
        .into_iter()
        .filter(|folder| is_repository_now(folder) && !made_later.contains(folder))
        .partition(|folder| inspection.was_repository(folder));
    for folder in old {
        inspection.put_back(folder, &differences);
    }
    if !new.is_empty() {
        let trusted = inspection.trusted();
        new.iter().for_each(|folder| inspection.switch_off(folder, &trusted));
    }
    for pointer in differences.iter().filter(|it| it.now.is_some() && is_git(&it.path) && !is_folder(&it.path)) {
        inspection.check_pointer(&pointer.path);
    }
    inspection.disarmed.sort();
    inspection.disarmed
}

impl Inspection<'_> {
    fn was_repository(&self, folder: &Path) -> bool {
        is_repository(folder, |path| self.baseline.before(path))
    }

    fn put_back(&mut self, repository: &Path, differences: &[&Difference]) {
        let has_changed = |path: &Path| {
            let (before, now) = (self.baseline.before(path), files::look(path, u64::MAX));
            // The sandbox makes this folder so that it can lock it.
            let is_new_hooks = path.ends_with(HOOKS) && before == Snapshot::Absent && !now.has_content();
            !before.is_same(&now) && !is_new_hooks
        };
        let guarded =
            differences.iter().filter(|it| guarding_folder(&it.path) == Some(repository) && has_changed(&it.path));
        let (later, changed): (Vec<&Difference>, Vec<_>) = guarded.partition(|it| it.has_changed_after(self.ended));
        later.iter().for_each(|it| self.switch_off_file(&it.path));
        let changed = Vec::from_iter(changed.iter().map(|it| &*it.path));
        if !changed.is_empty() {
            // With the folder's own permissions, which the command may have taken away.
            self.failures.extend(self.baseline.put_back(&[&changed[..], &[repository]].concat()));
            self.disarmed.extend(changed.into_iter().map(PathBuf::from));
        }
    }

    /// The hooks and settings that the user's repositories had. A moved or copied one may keep them.
    fn trusted(&self) -> HashSet<(PathBuf, Digest)> {
        let guarded =
            self.baseline.paths().filter(|path| guarding_folder(path).is_some_and(|it| self.was_repository(it)));
        guarded.filter_map(|path| identity(path, &self.baseline.before(path))).collect()
    }

    fn switch_off(&mut self, repository: &Path, trusted: &HashSet<(PathBuf, Digest)>) {
        let hooks = repository.join(HOOKS);
        let mut paths = Vec::from_iter(["config", "config.worktree", "commondir"].map(|name| repository.join(name)));
        if is_folder(&hooks) {
            // No hook that Git runs has an ending, as `pre-commit.sample` has.
            let files = fs::read_dir(&hooks).into_iter().flatten().flatten().map(|hook| hook.path());
            paths.extend(files.filter(|hook| hook.extension().is_none()));
        } else {
            paths.push(hooks.clone());
        }
        for path in paths {
            let now = files::look(&path, MAX_READ_BYTES);
            if now != Snapshot::Absent && !identity(&path, &now).is_some_and(|it| trusted.contains(&it)) {
                self.switch_off_file(&path);
            }
        }
    }

    fn switch_off_file(&mut self, path: &Path) {
        if is_settings(path) && files::look(path, MAX_READ_BYTES).digest().is_some() {
            let done = keep_harmless_settings(path, &self.baseline.bytes(path).unwrap_or_default());
            self.note(path, done);
        } else if !(path.ends_with("commondir") && self.leads_to_repository(path, "")) {
            self.disable(path);
        }
    }

    /// A `.git` that is a file or a link says where the repository is.
    fn check_pointer(&mut self, pointer: &Path) {
        let before = self.baseline.before(pointer);
        if before.holds_the_same(&files::look(pointer, MAX_READ_BYTES)) {
            return;
        }
        if before.has_content() {
            self.failures.extend(self.baseline.put_back(&[pointer]));
            self.disarmed.push(pointer.into());
        } else if !self.leads_to_repository(pointer, "gitdir: ") {
            self.disable(pointer);
        }
    }

    /// To one whose hooks and settings are watched too.
    fn leads_to_repository(&self, pointer: &Path, prefix: &str) -> bool {
        let target = || {
            let (bytes, _) = Slot::open(pointer, Missing::Fail).ok()?.read(MAX_READ_BYTES).ok()?;
            let named = std::str::from_utf8(&bytes).ok()?.strip_prefix(prefix)?.trim_end_matches(['\r', '\n']);
            let (named, mut folder) = (Path::new(named), pointer.parent()?.to_owned());
            // Through a link, a later command could lead it elsewhere.
            for part in named.components() {
                folder.push(part);
                folder = Some(&folder).filter(|folder| is_folder(folder))?.real().ok()?;
            }
            Some(folder)
        };
        target().is_some_and(|folder| is_repository_now(&folder) && self.baseline.covers(&folder.join("HEAD")))
    }

    fn disable(&mut self, path: &Path) {
        let renamed = Slot::open(path, Missing::Fail).and_then(|slot| {
            let name = Path::new(slot.name()).with_added_extension(DISABLED);
            slot.folder.rename(slot.name(), &slot.folder, name).map_err(|error| failed(path, &error))
        });
        self.note(path, renamed.map(|()| true));
    }

    fn note(&mut self, path: &Path, has_changed: files::Result<bool>) {
        match has_changed {
            Ok(true) => self.disarmed.push(path.into()),
            Ok(false) => {}
            Err(error) => self.failures.push((path.into(), error)),
        }
    }
}

/// Whether there were others.
fn keep_harmless_settings(path: &Path, earlier: &[u8]) -> files::Result<bool> {
    let slot = Slot::open(path, Missing::Fail)?;
    let (written, about) = slot.read(MAX_READ_BYTES)?;
    let harmless = config::harmless(&written, earlier, path.iter().any(|name| name == "modules"));
    if harmless != written {
        slot.write(&*harmless, slot::mode(&about), Details::default())?;
    }
    Ok(harmless != written)
}

/// The folder in which `path` would be a hook or a file of settings.
fn guarding_folder(path: &Path) -> Option<&Path> {
    let is_named = |path: &Path, names: &[&str]| path.file_name().is_some_and(|name| is_any(name, names));
    let hooks = path.ancestors().take(2).filter(|path| is_named(path, &[HOOKS])).last();
    hooks.or(Some(path).filter(|path| is_named(path, &GUARDED_IN_GIT) || is_named(path, &LEADS_TO_GUARDED)))?.parent()
}

/// The folder that a change to `path` may have made a repository, or given something to run.
fn repository_decided_by(path: &Path) -> Option<&Path> {
    let makes_one = path.file_name().is_some_and(|name| is_any(name, &["HEAD", "objects"]));
    guarding_folder(path).or(if makes_one { path.parent() } else { Some(path).filter(|path| is_git(path)) })
}

fn is_repository_now(folder: &Path) -> bool {
    is_repository(folder, |path| files::look(path, 0))
}

fn is_repository(folder: &Path, look: impl Fn(&Path) -> Snapshot) -> bool {
    // A branch may have any name.
    let is_among_branches =
        folder.iter().skip_while(|name| *name != ".git").nth(1).is_some_and(|name| is_any(name, &["refs", "logs"]));
    let has = |name: &str| look(&folder.join(name)) != Snapshot::Absent;
    if is_git(folder) {
        matches!(look(folder), Snapshot::Folder { .. })
    } else {
        !is_among_branches && has("HEAD") && REPOSITORY_MARKS.into_iter().any(has)
    }
}

fn identity(path: &Path, snapshot: &Snapshot) -> Option<(PathBuf, Digest)> {
    let digest = match snapshot {
        Snapshot::Link(target) => Digest::of(&[b"\0link\0", target.as_os_str().as_encoded_bytes()].concat()),
        snapshot => snapshot.digest()?,
    };
    // Where it leads depends on where it lies.
    let name = path.file_name().filter(|name| *name != OsStr::new("commondir"))?;
    Some((name.into(), digest))
}

fn is_settings(path: &Path) -> bool {
    let is_hook = path.parent().is_some_and(|folder| folder.ends_with(HOOKS));
    !is_hook && path.file_name().is_some_and(|name| is_any(name, &["config", "config.worktree"]))
}

fn is_git(path: &Path) -> bool {
    path.file_name().is_some_and(|name| is_any(name, &[".git"]))
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| about.is_dir())
}

fn failed(path: &Path, error: &io::Error) -> Error {
    Error::Io { path: path.into(), message: error.to_string() }
}
