//! A change to one file, and how it is taken back.

use std::io;
use std::path::{Path, PathBuf};

use super::slot::{Missing, Slot};
use super::{Diff, Digest, Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    /// Absolute and free of links.
    pub path: PathBuf,
    /// Relative to its shared folder.
    pub name: String,
    /// `None` if the file was created.
    pub before: Option<Version>,
    /// `None` if the file was deleted.
    pub after: Option<Version>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Version {
    pub content: Content,
    /// A regular file's Unix permissions.
    pub mode: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Bytes(Vec<u8>),
    /// A symbolic link with this target.
    Link(PathBuf),
    /// No copy was kept: the file was beyond a limit, or could not be read.
    TooLarge,
}

impl Change {
    pub fn diff(&self) -> Diff {
        Diff::between(self.before.as_ref(), self.after.as_ref())
    }
}

impl Version {
    /// What [`state`] gives while this version is on disk. `None` if no copy was kept.
    pub fn digest(&self) -> Option<Digest> {
        match &self.content {
            Content::Bytes(bytes) => Some(Digest::of(bytes)),
            Content::Link(target) => Some(Digest::of(&[b"\0link\0", target.as_os_str().as_encoded_bytes()].concat())),
            Content::TooLarge => None,
        }
    }
}

/// The digest of the file or link at a change's path, or `None` if there is neither.
pub fn state(path: &Path) -> io::Result<Option<Digest>> {
    let digest = || {
        let slot = Slot::open(path, Missing::Fail)?;
        if slot.metadata()?.is_symlink() {
            return Ok(slot.version(0)?.digest());
        }
        Digest::of_stream(slot.file()?.0).map(Some).map_err(|error| Error::io(path, &error))
    };
    match digest() {
        Err(Error::NotFound(_) | Error::NotFolder(_) | Error::IsFolder(_) | Error::Special(_)) => Ok(None),
        result => result.map_err(io::Error::other),
    }
}

/// Puts a version back at a change's path, whole or not at all. `None` removes the file.
pub fn restore(path: &Path, version: Option<&Version>) -> Result<()> {
    let Some(Version { content, mode }) = version else {
        return match Slot::open(path, Missing::Fail).and_then(|slot| slot.remove()) {
            Err(Error::NotFound(_)) => Ok(()),
            result => result,
        };
    };
    match content {
        Content::Bytes(bytes) => make_room(path)?.write(bytes, *mode),
        Content::Link(target) => make_room(path)?.link(target),
        Content::TooLarge => Err(Error::NotKept(path.into())),
    }
}

/// A folder that has taken the file's place gives way only if it is empty.
fn make_room(path: &Path) -> Result<Slot> {
    let slot = Slot::open(path, Missing::Create)?;
    if slot.metadata().is_ok_and(|found| found.is_dir()) {
        slot.folder.remove_dir(slot.name()).map_err(|_| Error::IsFolder(path.into()))?;
    }
    Ok(slot)
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::files::fixture::Fixture;

    fn version(bytes: &[u8]) -> Version {
        Version { content: Content::Bytes(bytes.into()), mode: Some(0o751) }
    }

    #[test]
    fn a_version_comes_back_with_its_folders_and_mode() {
        let fixture = Fixture::new();
        let (path, version) = (fixture.path("gone/too/a.bin"), version(b"\0\xff\r\n"));
        assert_eq!(state(&path).unwrap(), None);
        restore(&path, Some(&version)).unwrap();
        assert_eq!(Slot::open(&path, Missing::Fail).unwrap().version(9).unwrap(), version);
        assert_eq!(state(&path).unwrap(), version.digest());
        for _ in 0..2 {
            restore(&path, None).unwrap();
            assert_eq!(fs::read_dir(fixture.path("gone/too")).unwrap().count(), 0);
        }
    }

    #[test]
    fn nothing_is_restored_through_a_link() {
        let fixture = Fixture::new().with("../outside/a.txt", "theirs");
        symlink("../outside", fixture.path("folder")).unwrap();
        symlink("../outside/a.txt", fixture.path("a.txt")).unwrap();
        for version in [Some(&version(b"ours")), None] {
            assert_eq!(restore(&fixture.path("folder/a.txt"), version), Err(Error::NotFolder(fixture.path("folder"))));
        }
        restore(&fixture.path("a.txt"), Some(&version(b"ours"))).unwrap();
        assert_eq!((fixture.get("a.txt"), fixture.get("../outside/a.txt")), (b"ours".into(), b"theirs".into()));
    }

    #[test]
    fn a_restore_that_cannot_be_done_loses_nothing() {
        let fixture = Fixture::new().with("a/b", "kept");
        let (folder, file) = (fixture.path("a"), fixture.path("a/b"));
        let unknown = Version { content: Content::TooLarge, mode: None };
        assert_eq!(restore(&file, Some(&unknown)), Err(Error::NotKept(file)));
        assert_eq!(restore(&folder, Some(&version(b""))), Err(Error::IsFolder(folder.clone())));
        assert!(restore(&folder, None).is_err());
        assert_eq!(fixture.get("a/b"), b"kept");
    }
}
