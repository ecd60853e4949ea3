//! Changes to the user's files, as a chat remembers them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Entry, Id};
use crate::files::{Diff, Digest};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: PathBuf,
    /// Relative to its shared folder.
    pub name: String,
    pub before: Snapshot,
    pub after: Snapshot,
    pub diff: Diff,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Snapshot {
    Absent,
    /// Only the bytes of a `before` are kept, as the blob of this digest.
    File {
        digest: Digest,
        mode: Option<u32>,
    },
    Link(PathBuf),
    /// Beyond the size that is kept.
    Unknown,
}

/// One of a tool result's changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChangeRef {
    pub entry: Id<Entry>,
    pub index: usize,
}

impl FileChange {
    pub fn can_be_undone(&self) -> bool {
        self.before != Snapshot::Unknown
    }
}
