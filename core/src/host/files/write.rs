//! Editing, writing and deleting. Each gives the change that it made, or makes none.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::read::{PAGE_BYTES, Page};
use super::slot::{self, Missing, Slot};
use super::text::Text;
use super::{Change, Digest, Error, Files, MAX_EDITED, Result, Seen, resolve};
use crate::chat::change::{Author, Details, FileChange, Snapshot};
use crate::chat::diff::Diff;
use crate::host::scope::Access;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Done {
    /// For the model.
    pub text: String,
    pub change: Change,
}

/// What is at a path, and its bytes if it is a file.
type Version = (Snapshot, Option<Vec<u8>>);

impl Files<'_> {
    /// Replaces the lines `start..=end`, counted from 1. `seen` must hold a numbered read of the file as it is now.
    pub(crate) fn edit(&self, path: &str, start: usize, end: usize, new_content: &str, seen: &[Seen]) -> Result<Done> {
        let _turn = take_turn();
        let path = self.resolve(path, Access::Writable)?;
        let old = Existing::open(&path)?;
        let file = Text::new(&old.bytes).ok_or_else(|| Error::Binary(path.clone()))?;
        old.check_seen(seen.iter().filter(|seen| seen.numbered))?;
        let bytes = file.splice(start, end, new_content)?;

        let removed = Page::of(&file, start..=end, true, PAGE_BYTES);
        let mut text = format!(
            "Replaced lines {start} to {end} of {} with {} line(s). Read it again before another edit.\n",
            self.address(&path),
            new_content.lines().count(),
        );
        if !removed.text.is_empty() {
            text += &format!("Removed:\n{}", removed.text);
            if removed.next <= end {
                text += &format!("[and {} more lines]", end + 1 - removed.next);
            }
        }
        Ok(Done { text, change: self.replace(old, bytes)? })
    }

    /// Creates a file, or overwrites one of which `seen` holds a read as it is now.
    pub(crate) fn write(&self, path: &str, content: &str, seen: &[Seen]) -> Result<Done> {
        let _turn = take_turn();
        if path.ends_with(std::path::is_separator) {
            return Err(Error::IsFolder(path.into()));
        }
        let path = self.resolve(path, Access::Writable)?;
        let (verb, change) = match Existing::open(&path) {
            Err(Error::NotFound(_)) => ("Created", self.create(&path, content.into())?),
            old => {
                let old = old?;
                old.check_seen(seen.iter())?;
                let bytes = Text::new(&old.bytes).map_or_else(|| Ok(content.into()), |file| file.rewrite(content))?;
                ("Overwrote", self.replace(old, bytes)?)
            }
        };
        Ok(Done { text: format!("{verb} {} with {} line(s).", path.display(), content.lines().count()), change })
    }

    /// What [`Self::delete`] would remove, so that the user is asked only about what can be done.
    pub(crate) fn check_delete(&self, path: &str) -> Result<PathBuf> {
        self.deletable(path).map(|(slot, _)| slot.path)
    }

    /// Of a link, only the link is deleted.
    pub(crate) fn delete(&self, path: &str) -> Result<Done> {
        let _turn = take_turn();
        let (slot, before) = self.deletable(path)?;
        let change = self.announce(&slot.path, before, (Snapshot::Absent, None))?;
        slot.remove()?;
        let text = format!("Deleted {}.", self.address(&slot.path));
        Ok(Done { text, change })
    }

    fn deletable(&self, path: &str) -> Result<(Slot, Version)> {
        let slot = Slot::open(&self.resolve_entry(path, Access::Writable)?, Missing::Fail)?;
        let version = if slot.metadata()?.is_symlink() {
            (Snapshot::Link(slot.target()?), None)
        } else {
            let (bytes, about) = slot.read(MAX_EDITED)?;
            (slot::snapshot(Digest::of(&bytes), &about), Some(bytes))
        };
        Ok((slot, version))
    }

    fn create(&self, path: &Path, bytes: Vec<u8>) -> Result<Change> {
        check_size(path, &bytes)?;
        let after = Snapshot::File { digest: Digest::of(&bytes), mode: None, details: Details::default() };
        let change = self.announce(path, (Snapshot::Absent, None), (after, Some(&bytes)))?;
        Slot::open(path, Missing::Create)?.write(&*bytes, None, Details::default())?;
        Ok(change)
    }

    fn replace(&self, Existing { slot, bytes: old, about }: Existing, new: Vec<u8>) -> Result<Change> {
        check_size(&slot.path, &new)?;
        let snapshot = |bytes| slot::snapshot(Digest::of(bytes), &about);
        let write = |bytes| slot.write(bytes, slot::mode(&about), slot::details(&about));
        let change = self.announce(&slot.path, (snapshot(&old), Some(old.clone())), (snapshot(&new), Some(&new)))?;
        if old != new
            && let Err(error) = write(new.as_slice())
        {
            // It may have been written over in part.
            if slot.read(MAX_EDITED).is_ok_and(|(now, _)| now != old) {
                write(old.as_slice())?;
            }
            return Err(error);
        }
        Ok(change)
    }

    fn announce(&self, path: &Path, (before, earlier): Version, after: (Snapshot, Option<&[u8]>)) -> Result<Change> {
        let diff = super::diff((&before, earlier.as_deref()), (&after.0, after.1));
        let name = resolve::name(&self.scope, path);
        let stored = FileChange { path: path.into(), name, before, after: after.0, diff, author: Author::Waggle };
        let missing = path.ancestors().skip(1).take_while(|folder| !folder.exists());
        let made = |folder: &Path| FileChange {
            path: folder.into(),
            name: resolve::name(&self.scope, folder),
            before: Snapshot::Absent,
            after: Snapshot::Folder { mode: None },
            diff: Diff::default(),
            author: Author::Waggle,
        };
        let change = Change { stored, earlier, folders: missing.map(made).collect() };
        (self.witness)(&change).map_err(Error::Unrecorded)?;
        Ok(change)
    }
}

/// A file that is about to be replaced.
struct Existing {
    slot: Slot,
    bytes: Vec<u8>,
    about: cap_std::fs::Metadata,
}

impl Existing {
    fn open(path: &Path) -> Result<Self> {
        let slot = Slot::open(path, Missing::Fail)?;
        let (bytes, metadata) = slot.read(MAX_EDITED)?;
        // Renaming another file over it would get around its write protection.
        if metadata.permissions().readonly() {
            return Err(Error::ReadOnly(path.into()));
        }
        Ok(Self { slot, bytes, about: metadata })
    }

    fn check_seen<'a>(&self, seen: impl Iterator<Item = &'a Seen>) -> Result<()> {
        let (path, digest) = (&self.slot.path, Digest::of(&self.bytes));
        match seen.filter(|seen| seen.path == *path).map(|seen| seen.digest == digest).max() {
            Some(true) => Ok(()),
            Some(false) => Err(Error::Stale(path.clone())),
            None => Err(Error::Unread(path.clone())),
        }
    }
}

fn check_size(path: &Path, bytes: &[u8]) -> Result<()> {
    if bytes.len() as u64 > MAX_EDITED { Err(Error::TooLarge { path: path.into(), limit: MAX_EDITED }) } else { Ok(()) }
}

/// Chats run side by side. Of two that edit one file, the second must find it changed.
fn take_turn() -> MutexGuard<'static, ()> {
    static WRITING: Mutex<()> = Mutex::new(());
    WRITING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
