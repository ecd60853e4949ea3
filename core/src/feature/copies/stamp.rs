//! The marks by which a change to a file shows without reading it.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cap_std::fs::Metadata;
use serde::{Deserialize, Serialize};

use crate::chat::change::Details;
use crate::host::files::slot;

/// How far the clock that dates files can be behind the system's.
const CLOCK_LAG: Duration = Duration::from_millis(20);
/// The step of a file system that keeps only whole seconds.
const COARSE_STEP: Duration = Duration::from_secs(2);

/// A folder's stamp says nothing of what is in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub kind: Kind,
    pub size: u64,
    pub mode: Option<u32>,
    owner: Option<(u32, u32)>,
    inode: u64,
    has_other_names: bool,
    born: Option<Nanoseconds>,
    pub modified: Nanoseconds,
    /// On Unix this is the inode's change time, which no program can set back.
    changed: Nanoseconds,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    File,
    Link,
    Folder,
}

/// Since 1970.
type Nanoseconds = i64;

impl Stamp {
    /// `None` for a pipe, socket or device.
    pub(crate) fn of(about: &Metadata) -> Option<Self> {
        let details = slot::details(about);
        let modified = about.modified().map_or(0, |time| nanoseconds(time.into_std()));
        #[cfg(unix)]
        let (inode, changed) = {
            use cap_std::fs::MetadataExt;
            (about.ino(), about.ctime().saturating_mul(1_000_000_000).saturating_add(about.ctime_nsec()))
        };
        #[cfg(not(unix))]
        let (inode, changed) = (0, modified);
        let stamp = Self {
            kind: Kind::File,
            size: about.len(),
            mode: slot::mode(about),
            owner: details.owner,
            inode,
            has_other_names: details.inode.is_some(),
            born: about.created().ok().map(|time| nanoseconds(time.into_std())).filter(|born| *born > 0),
            modified,
            changed,
        };
        if about.is_dir() {
            Some(Self { kind: Kind::Folder, size: 0, has_other_names: false, modified: 0, changed: 0, ..stamp })
        } else if about.is_symlink() {
            Some(Self { kind: Kind::Link, ..stamp })
        } else {
            about.is_file().then_some(stamp)
        }
    }

    pub(crate) fn details(&self) -> Details {
        Details {
            modified: Some(UNIX_EPOCH + Duration::from_nanos(self.modified.unsigned_abs())),
            owner: self.owner,
            inode: self.has_other_names.then_some(self.inode),
        }
    }

    pub(super) fn has_other_names(&self) -> bool {
        self.has_other_names
    }

    /// Stays the same when the file is moved.
    pub(super) fn identity(&self) -> (u64, Option<Nanoseconds>) {
        (self.inode, self.born)
    }

    /// The same file, with the same size and date. Only a copy could prove that its bytes are the same too.
    pub(super) fn seems_like(&self, other: &Self) -> bool {
        *self == Self { changed: self.changed, has_other_names: self.has_other_names, ..*other }
    }

    /// As far as the file system says.
    pub(super) fn was_born_before(&self, time: SystemTime) -> bool {
        self.born.is_some_and(|born| born < nanoseconds(time - clock_step(born)))
    }

    pub(super) fn was_born_after(&self, time: SystemTime) -> bool {
        self.born.is_some_and(|born| born > nanoseconds(time))
    }

    pub(super) fn has_changed_after(&self, time: SystemTime) -> bool {
        self.changed > nanoseconds(time)
    }

    /// How long from now another write could still leave the same stamp.
    pub(super) fn time_to_settle(&self) -> Duration {
        let age = nanoseconds(SystemTime::now()).saturating_sub(self.changed);
        // One from the future is on another clock, and waiting would not help.
        clock_step(self.changed).saturating_sub(Duration::from_nanos(age.unsigned_abs()))
    }
}

fn clock_step(time: Nanoseconds) -> Duration {
    if time % 1_000_000_000 == 0 { COARSE_STEP } else { CLOCK_LAG }
}

fn nanoseconds(time: SystemTime) -> Nanoseconds {
    time.duration_since(UNIX_EPOCH).ok().and_then(|since| since.as_nanos().try_into().ok()).unwrap_or_default()
}
