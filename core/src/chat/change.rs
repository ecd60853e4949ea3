//! Changes to the user's files, as a chat remembers them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Digest;
use super::diff::Diff;
use super::{Entry, Id};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    /// Absolute and free of links.
    #[serde(with = "any_path")]
    pub path: PathBuf,
    /// Relative to its shared folder.
    pub name: String,
    pub before: Snapshot,
    pub after: Snapshot,
    pub diff: Diff,
    #[serde(default)]
    pub author: Author,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    #[default]
    Waggle,
    /// It happened while a command ran, so the user may have made it too.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Snapshot {
    Absent,
    /// Only the bytes of a `before` are kept, as the version or else the blob of this digest.
    File {
        digest: Digest,
        mode: Option<u32>,
        #[serde(default)]
        details: Details,
    },
    Link(#[serde(with = "any_path")] PathBuf),
    Folder {
        mode: Option<u32>,
    },
    /// There was something, but it could not be read or kept.
    Unknown,
}

/// What comes back with a file beside its bytes and permissions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// Never before 1970, which could not be stored.
    pub modified: Option<SystemTime>,
    /// User and group.
    pub owner: Option<(u32, u32)>,
    /// Of a file that has several names.
    pub inode: Option<u64>,
}

/// That the model was shown a version of a file. Editing and overwriting ask for one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    pub path: PathBuf,
    pub digest: Digest,
    pub numbered: bool,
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

    /// Only a folder came, went or got other permissions.
    pub fn is_of_folder(&self) -> bool {
        !self.before.has_content() && !self.after.has_content()
    }

    /// The `.git` that it is or lies in. Its files make sense only together, so they are shown and undone as one.
    pub fn repository(&self) -> Option<&Path> {
        self.path.ancestors().filter(|path| path.ends_with(".git")).last()
    }

    /// The path and name of the file, or of its repository.
    pub fn subject(&self) -> (&Path, &str) {
        let Some(repository) = self.repository() else { return (&self.path, &self.name) };
        let below = self.path.components().count() - repository.components().count();
        (repository, self.name.rsplitn(below + 1, '/').last().unwrap_or_default())
    }
}

impl Snapshot {
    pub(crate) fn has_content(&self) -> bool {
        !matches!(self, Self::Absent | Self::Folder { .. })
    }

    pub(crate) fn digest(&self) -> Option<Digest> {
        if let Self::File { digest, .. } = self { Some(*digest) } else { None }
    }

    /// Whether both are known to hold the same, whatever their permissions.
    pub(crate) fn holds_the_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File { digest, .. }, Self::File { digest: other, .. }) => digest == other,
            (Self::Folder { .. }, Self::Folder { .. }) => true,
            (Self::Unknown, _) => false,
            _ => self == other,
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.holds_the_same(other) && self.mode() == other.mode()
    }

    pub(crate) fn mode(&self) -> Option<u32> {
        if let Self::File { mode, .. } | Self::Folder { mode } = self { *mode } else { None }
    }
}

/// The names of the files and repositories that changed, each once.
pub(crate) fn names<'a>(changes: impl IntoIterator<Item = &'a FileChange>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    let subjects = changes.into_iter().filter(|change| !change.is_of_folder()).map(FileChange::subject);
    subjects.filter(|(path, _)| seen.insert(*path)).map(|(_, name)| name).collect()
}

/// The changes to each file or repository, in the order of their first. A file that came and went is left out.
pub fn by_subject<'a>(
    changes: impl IntoIterator<Item = (ChangeRef, &'a FileChange)>,
) -> Vec<Vec<(ChangeRef, &'a FileChange)>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::<Vec<_>>::new());
    for (made, change) in changes.into_iter().filter(|(_, it)| !it.is_of_folder() || it.repository().is_some()) {
        let place = *places.entry(change.subject().0).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push((made, change));
    }
    groups.retain(|changes| {
        let ((_, first), (_, last)) = (changes[0], changes[changes.len() - 1]);
        first.repository().is_some() || first.before != Snapshot::Absent || last.after != Snapshot::Absent
    });
    groups
}

/// Those that have a diff to show.
pub fn of_files(changes: &[FileChange]) -> impl Iterator<Item = &FileChange> {
    changes.iter().filter(|change| !change.is_of_folder() && change.repository().is_none())
}

/// A path as text, or as the system has it where it is no Unicode.
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Raw(OsString),
    }

    pub(crate) fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.to_str().map_or_else(|| Stored::Raw(path.into()), |text| Stored::Text(text.into())).serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(match Stored::deserialize(deserializer)? {
            Stored::Text(text) => text.into(),
            Stored::Raw(raw) => raw.into(),
        })
    }
}
