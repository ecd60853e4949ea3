//! What is at a path now, and putting back what was there.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::slot::{self, Missing, Slot};
use super::{Digest, Error, Result};
use crate::chat::change::{FileChange, Snapshot};

/// A change that a file tool makes.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Change {
    pub stored: FileChange,
    /// The bytes of the file before it.
    pub earlier: Option<Vec<u8>>,
    /// Those that had to be made for it.
    pub folders: Vec<FileChange>,
}

impl Change {
    pub(crate) fn all(&self) -> Vec<FileChange> {
        [&self.stored].into_iter().chain(&self.folders).cloned().collect()
    }
}

/// A file of more than `most_bytes` is not read, and so is unknown.
pub(crate) fn look(path: &Path, most_bytes: u64) -> Snapshot {
    let read = || {
        let slot = Slot::open(path, Missing::Fail)?;
        let about = slot.metadata()?;
        Ok(if about.is_dir() {
            Snapshot::Folder { mode: slot::mode(&about) }
        } else if about.is_symlink() {
            Snapshot::Link(slot.target()?)
        } else if about.len() <= most_bytes {
            let (file, about) = slot.file()?;
            slot::snapshot(Digest::of_stream(file).map_err(|error| Error::io(path, &error))?, &about)
        } else {
            Snapshot::Unknown
        })
    };
    match read() {
        Ok(snapshot) => snapshot,
        Err(Error::NotFound(_) | Error::NotFolder(_)) => Snapshot::Absent,
        Err(_) => Snapshot::Unknown,
    }
}

/// Makes each path what its snapshot says, and returns those for which that failed. `open` gives a file's bytes.
pub(crate) fn restore<'a>(
    wanted: &[(&Path, &Snapshot)],
    open: impl Fn(&Path, Digest) -> io::Result<Box<dyn Read + 'a>>,
) -> Vec<(PathBuf, Error)> {
    let mut outer_first = wanted.to_vec();
    outer_first.sort_by_key(|(path, _)| *path);
    let mut failures = Vec::new();
    let mut note =
        |path: &Path, result: Result<()>| failures.extend(result.err().map(|error| (path.to_owned(), error)));

    // Folders stay open to their owner until all within them is done.
    for (path, _) in &outer_first {
        if let Snapshot::Folder { mode } = look(path, 0) {
            let _ = set_folder_mode(path, mode.map(|mode| mode | 0o700));
        }
    }
    for (path, _) in outer_first.iter().rev().filter(|(_, snapshot)| **snapshot == Snapshot::Absent) {
        note(path, remove(path));
    }
    for (path, snapshot) in &outer_first {
        note(path, put(path, snapshot, &open));
    }
    for (path, snapshot) in outer_first.iter().rev().filter(|(_, snapshot)| matches!(snapshot, Snapshot::Folder { .. }))
    {
        note(path, set_folder_mode(path, snapshot.mode()));
    }
    failures
}

/// A folder that still holds something stays.
fn remove(path: &Path) -> Result<()> {
    let removed = Slot::open(path, Missing::Fail).and_then(|slot| {
        if !slot.metadata()?.is_dir() {
            return slot.remove();
        }
        let _ = slot.folder.remove_dir(slot.name());
        Ok(())
    });
    if matches!(removed, Err(Error::NotFound(_) | Error::NotFolder(_))) { Ok(()) } else { removed }
}

fn put<'a>(
    path: &Path,
    snapshot: &Snapshot,
    open: impl Fn(&Path, Digest) -> io::Result<Box<dyn Read + 'a>>,
) -> Result<()> {
    match snapshot {
        Snapshot::Absent => Ok(()),
        Snapshot::File { digest, mode, details } => {
            // Read twice, so that a damaged copy never takes the place of a file.
            let is_whole = open(path, *digest).and_then(Digest::of_stream).is_ok_and(|found| found == *digest);
            let content = open(path, *digest).ok().filter(|_| is_whole).ok_or_else(|| Error::NotKept(path.into()))?;
            make_room(path)?.write(content, *mode, *details)
        }
        Snapshot::Link(target) => make_room(path)?.link(target),
        Snapshot::Folder { .. } => {
            let slot = Slot::open(path, Missing::Create)?;
            if slot.metadata().is_ok_and(|found| !found.is_dir()) {
                slot.remove()?;
            }
            slot::open_folder(path, Missing::Create).map(drop)
        }
        Snapshot::Unknown => Err(Error::NotKept(path.into())),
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

fn set_folder_mode(path: &Path, mode: Option<u32>) -> Result<()> {
    let slot = Slot::open(path, Missing::Fail)?;
    let about = slot.metadata()?;
    match mode {
        #[cfg(unix)]
        Some(mode) if about.is_dir() && slot::mode(&about) != Some(mode) => {
            let permissions = cap_std::fs::PermissionsExt::from_mode(mode);
            slot.folder.set_permissions(slot.name(), permissions).map_err(|error| Error::io(path, &error))
        }
        _ if about.is_dir() => Ok(()),
        _ => Err(Error::NotFolder(path.into())),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::host::files::fixture::Fixture;

    const BYTES: &[u8] = b"\0\xff\r\n";

    fn file() -> Snapshot {
        Snapshot::File { digest: Digest::of(BYTES), mode: Some(0o751), details: Default::default() }
    }

    fn put_back(path: &Path, snapshot: &Snapshot) -> Option<Error> {
        restore(&[(path, snapshot)], |_, _| Ok(Box::new(BYTES))).pop().map(|(_, error)| error)
    }

    #[test]
    fn a_version_comes_back_with_its_folders_and_mode() {
        let fixture = Fixture::new();
        let path = fixture.path("gone/too/a.bin");
        assert_eq!(look(&path, 9), Snapshot::Absent);
        assert_eq!(put_back(&path, &file()), None);
        assert!(look(&path, 9).is_same(&file()));
        for _ in 0..2 {
            assert_eq!(put_back(&path, &Snapshot::Absent), None);
            assert_eq!(fs::read_dir(fixture.path("gone/too")).unwrap().count(), 0);
        }
    }

    #[test]
    fn nothing_is_restored_through_a_link() {
        let fixture = Fixture::new().with("../outside/a.txt", "theirs");
        symlink("../outside", fixture.path("folder")).unwrap();
        symlink("../outside/a.txt", fixture.path("a.txt")).unwrap();
        fs::hard_link(fixture.path("../outside/a.txt"), fixture.path("hard")).unwrap();
        assert_eq!(put_back(&fixture.path("folder/a.txt"), &file()), Some(Error::NotFolder(fixture.path("folder"))));
        assert_eq!(put_back(&fixture.path("folder/a.txt"), &Snapshot::Absent), None);
        for name in ["a.txt", "hard"] {
            assert_eq!(put_back(&fixture.path(name), &file()), None);
            assert_eq!((fixture.get(name), fixture.get("../outside/a.txt")), (BYTES.into(), b"theirs".into()));
        }
    }

    #[test]
    fn a_restore_that_cannot_be_done_loses_nothing() {
        let fixture = Fixture::new().with("a/b", "kept");
        let (folder, path) = (fixture.path("a"), fixture.path("a/b"));
        let damaged = Snapshot::File { digest: Digest::of(b"other"), mode: None, details: Default::default() };
        for snapshot in [Snapshot::Unknown, damaged] {
            assert_eq!(put_back(&path, &snapshot), Some(Error::NotKept(path.clone())));
        }
        assert_eq!(put_back(&folder, &file()), Some(Error::IsFolder(folder.clone())));
        assert_eq!(put_back(&folder, &Snapshot::Absent), None);
        assert_eq!(fixture.get("a/b"), b"kept");
    }
}
