//! Which files there are at one moment, and the marks by which a change to one shows.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cap_std::fs::Metadata;

use crate::files::slot;
use crate::files::walk::{self, Walk};
use crate::scope::{Access, Scope};

/// The coarsest step of a file system's clock. Two writes within it can leave the same times.
pub const CLOCK_STEP: Duration = Duration::from_secs(2);
/// How far the clock that dates new files can be behind the system's.
const CLOCK_LAG: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub struct Survey {
    /// Regular files and links.
    pub files: HashMap<Arc<Path>, Stamp>,
    /// Folders that should have been looked into, but could not be.
    pub missed: HashSet<PathBuf>,
    /// Every folder that was met, and whether it is watched.
    folders: HashMap<PathBuf, bool>,
    begun: SystemTime,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    pub mode: Option<u32>,
    inode: u64,
    created: Option<SystemTime>,
    /// On Unix this is the inode's change time, which no program can set back.
    changed: SystemTime,
}

impl Survey {
    /// Keeps to the folders that an `earlier` survey chose. Else a new rule in a `.gitignore` would make files seem
    /// deleted or created.
    pub fn take(scope: &Scope, max_entries: usize, earlier: Option<&Self>) -> Self {
        let (mut files, mut folders, begun) = (HashMap::new(), HashMap::new(), SystemTime::now());
        let was_missed = |path: &PathBuf| earlier.is_some_and(|earlier| earlier.missed.contains(path));
        let mut roots = walk::roots(scope, Access::Writable);
        roots.retain(|root| !was_missed(root));
        let mut walk = Walk::new(scope, roots.clone());
        while let Some(entry) = walk.find(|entry| entry.access == Access::Writable) {
            let path = &entry.slot.path;
            if entry.kind.is_dir() {
                let chosen = earlier.and_then(|earlier| earlier.folders.get(path).copied());
                let is_watched = chosen.unwrap_or(!entry.is_ignored) && !was_missed(path);
                if is_watched {
                    walk.enter(&entry);
                }
                folders.insert(path.clone(), is_watched);
            } else if let Some(metadata) = entry.slot.metadata().ok().filter(|it| it.is_file() || it.is_symlink()) {
                files.insert(path.as_path().into(), Stamp::of(&metadata));
            }
            if files.len() + folders.len() >= max_entries {
                walk.cut_short();
            }
        }
        folders.extend(roots.into_iter().map(|root| (root, true)));
        Self { files, missed: walk.missed.into_iter().collect(), folders, begun }
    }

    /// Whether a file that has this stamp is certainly as it was at this survey.
    pub fn vouches_for(&self, path: &Path, stamp: &Stamp) -> bool {
        self.files.get(path) == Some(stamp) && self.age(stamp.changed) > CLOCK_STEP
    }

    pub fn is_sure_to_lack(&self, path: &Path) -> bool {
        let nearest = || path.ancestors().skip(1).find(|folder| self.folders.contains_key(*folder));
        !self.files.contains_key(path) && nearest().is_some_and(|folder| !self.missed.contains(folder))
    }

    /// Whether the file already existed at this survey, wherever it was.
    pub fn came_after(&self, stamp: &Stamp) -> bool {
        stamp.created.is_some_and(|created| self.age(created) > CLOCK_LAG)
    }

    fn age(&self, time: SystemTime) -> Duration {
        self.begun.duration_since(time).unwrap_or_default()
    }
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let (inode, changed) = {
            use cap_std::fs::MetadataExt;
            let since = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            (metadata.ino(), UNIX_EPOCH + since)
        };
        #[cfg(not(unix))]
        let (inode, changed) = (0, metadata.modified().map_or(UNIX_EPOCH, |time| time.into_std()));
        let created = metadata.created().ok().map(|time| time.into_std()).filter(|time| *time > UNIX_EPOCH);
        Self { size: metadata.len(), mode: slot::mode(metadata), inode, created, changed }
    }

    /// Stays the same when the file is moved.
    pub fn identity(&self) -> (u64, Option<SystemTime>) {
        (self.inode, self.created)
    }
}
