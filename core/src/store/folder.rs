//! The store's folder, and the OS locks through which its processes know of each other.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use super::database::{self, Database, Format, Trust};
use super::graves::Graves;
use super::key::Key;
use super::warrant::Warrant;
use super::{Error, Result, Versions, backup};
use crate::base::file;
use crate::chat::{Chat, Id};

const TURNS: &str = "turns";
const FRESH: &str = "fresh";
/// Holds the tables into which backups are unpacked.
const SCRATCH: &str = "scratch";
/// The store as it was before its migration.
const FORMAT_1: &str = "format-1.mdb";

#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    /// Locked shared by every process that has the database open.
    presence: LockFile,
    /// Once the file is known to be sound.
    warrant: Option<Warrant>,
}

/// Held for as long as a turn runs in a chat.
#[derive(Debug)]
pub struct TurnLock {
    _file: LockFile,
}

#[derive(Debug)]
struct LockFile(File);

impl Drop for LockFile {
    fn drop(&mut self) {
        // Closing would not do: a child that another thread is just starting has the file open too.
        let _ = self.0.unlock();
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if let Some(warrant) = &self.warrant
            && self.become_alone()
        {
            warrant.close();
        }
    }
}

impl Folder {
    pub(crate) fn enter(path: PathBuf) -> Result<(Self, Database)> {
        let mut folder = Self::at(path)?;
        let (warrant, is_alone) = (Warrant::of(&folder.path), folder.become_alone());
        let mut trust = warrant.trust(is_alone);
        if is_alone {
            if folder.path.join(database::FILE).exists() {
                folder.tidy(Database::open(&folder.path, trust)?);
            } else {
                folder.replace_database(|_| Ok(()))?;
            }
            trust = Trust::Checked;
            warrant.open();
            folder.check(folder.presence.0.unlock())?;
        }
        folder.check(folder.presence.0.lock_shared())?;
        let database = Database::open(&folder.path, trust)?;
        folder.warrant = Some(warrant);
        Ok((folder, database))
    }

    /// Without opening the database, and with no other process there.
    pub(crate) fn occupy(path: PathBuf) -> Result<Self> {
        let folder = Self::at(path)?;
        if folder.become_alone() { Ok(folder) } else { Err(Error::InUse) }
    }

    /// Call only once the database is closed.
    pub(crate) fn leave(&self) {
        if self.become_alone() {
            if let Ok(database) = Database::open(&self.path, Trust::Checked) {
                self.tidy(database);
            }
            self.warrant.iter().for_each(Warrant::close);
            let _ = self.presence.0.unlock();
        }
    }

    /// For a table that is needed only for a while.
    pub(crate) fn scratch(&self) -> Result<tempfile::TempDir> {
        let scratch = self.path.join(SCRATCH);
        self.check(file::create_private_folder(&scratch).and_then(|()| tempfile::tempdir_in(&scratch)))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn lock_chat(&self, chat: Id<Chat>) -> Result<TurnLock> {
        self.check(file::create_private_folder(&self.path.join(TURNS)))?;
        let file = self.check(file::open_lock(&self.turn_file(chat)))?;
        // Someone who only looks holds the lock for an instant.
        for _ in 0..10 {
            match file.try_lock() {
                Ok(()) => return Ok(TurnLock { _file: LockFile(file) }),
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(10)),
                Err(TryLockError::Error(error)) => return self.check(Err(error)),
            }
        }
        Err(Error::Busy)
    }

    pub(crate) fn is_chat_locked(&self, chat: Id<Chat>) -> bool {
        File::open(self.turn_file(chat))
            .is_ok_and(|file| matches!(file.try_lock_shared().map(|()| LockFile(file)), Err(TryLockError::WouldBlock)))
    }

    pub(crate) fn locked_chats(&self) -> usize {
        let files = fs::read_dir(self.path.join(TURNS)).into_iter().flatten().flatten();
        files
            .filter_map(|file| file.file_name().to_str()?.parse().ok())
            .filter(|chat| self.is_chat_locked(*chat))
            .count()
    }

    fn turn_file(&self, chat: Id<Chat>) -> PathBuf {
        self.path.join(TURNS).join(chat.to_string())
    }

    fn at(path: PathBuf) -> Result<Self> {
        let presence = file::create_private_folder(&path).and_then(|()| file::open_lock(&path.join("presence")));
        Ok(Self { presence: LockFile(presence.map_err(|error| Error::io(&path, &error))?), path, warrant: None })
    }

    /// Gives up this process's share of the lock, and takes all of it if no other has one.
    fn become_alone(&self) -> bool {
        // Windows fails to unlock what is not locked.
        let _ = self.presence.0.unlock();
        self.presence.0.try_lock().is_ok()
    }

    /// What only a process that is alone can do. What fails, as on a full disk, is tried again the next time.
    fn tidy(&self, database: Database) {
        for leftover in [TURNS, FRESH, SCRATCH] {
            let _ = fs::remove_dir_all(self.path.join(leftover));
        }
        if let Err(error) = self.rewrite(database) {
            tracing::warn!("the store could not be written anew: {error}");
        }
    }

    /// Migrates, and wipes. LMDB only marks pages as free, so the text of an erased chat goes when all the rest moves
    /// to a new file.
    fn rewrite(&self, old: Database) -> Result<()> {
        for chat in old.read(|reader| reader.keys(&Key::DELETED))?.iter().filter_map(Key::owner) {
            old.write(|writer| super::erase(writer, chat))?;
        }
        let earlier = self.path.join(FORMAT_1);
        if old.read(|reader| reader.contains(&Key::NEEDS_WIPING))? {
            let _ = fs::remove_file(earlier);
            backup::forget(&self.path, &old.read(Graves::read)?);
            old.read(|reader| {
                Versions::of(&self.path).retain_chats(|chat| Ok(!reader.keys(&Key::entries(chat))?.is_empty()))
            })?;
        } else if old.format() == Format::Bare {
            self.check(self.keep_database_as(&earlier))?;
        } else {
            return Ok(());
        }
        self.replace_database(move |new| old.copy_to(new, |key| !key.is_bookkeeping()))
    }

    /// Gives the file a second name, which takes no room, unless the file system has no links.
    pub(crate) fn keep_database_as(&self, kept: &Path) -> io::Result<()> {
        let file = self.path.join(database::FILE);
        let _ = fs::remove_file(kept);
        fs::hard_link(&file, kept).or_else(|_| fs::copy(&file, kept).and_then(|_| file::open_lock(kept)?.sync_all()))
    }

    /// A crash at any moment leaves either the old file or the complete new one.
    pub(crate) fn replace_database<T>(&self, fill: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        let fresh = self.path.join(FRESH);
        let _ = fs::remove_dir_all(&fresh);
        self.check(file::create_private_folder(&fresh))?;
        let filled = Database::create(&fresh).and_then(|database| fill(&database));
        let replaced = filled.and_then(|filled| {
            // The first store has no lock file yet.
            for name in [database::LOCK_FILE, database::FILE] {
                self.check(fs::rename(fresh.join(name), self.path.join(name)))?;
            }
            self.check(file::sync_folder(&self.path))?;
            Ok(filled)
        });
        let _ = fs::remove_dir_all(&fresh);
        replaced
    }

    pub(crate) fn check<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|error| Error::io(&self.path, &error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_the_open_file_does_not_keep_a_chat_locked() {
        let path = tempfile::tempdir().unwrap();
        let (folder, chat) = (Folder::enter(path.path().into()).unwrap().0, Id::random());
        let lock = folder.lock_chat(chat).unwrap();
        let _as_after_a_fork = lock._file.0.try_clone().unwrap();
        assert!(folder.is_chat_locked(chat));
        drop(lock);
        assert!(!folder.is_chat_locked(chat));
    }
}
