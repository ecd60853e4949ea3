//! The store's folder, and the OS locks through which its processes know of each other.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use super::database::{self, Database};
use super::key::Key;
use super::{Error, Result};
use crate::chat::{Chat, Id};
use crate::file;

const TURNS: &str = "turns";
const FRESH: &str = "fresh";

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    /// Locked shared by every process that has the database open.
    presence: LockFile,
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

impl Folder {
    pub fn enter(path: PathBuf) -> Result<Self> {
        let presence = file::create_private_folder(&path).and_then(|()| file::open_lock(&path.join("presence")));
        let folder = Self { presence: LockFile(presence.map_err(|error| Error::io(&path, &error))?), path };
        if folder.presence.0.try_lock().is_ok() {
            if folder.path.join(database::FILE).exists() {
                folder.tidy();
            } else {
                folder.replace_database(|_| Ok(()))?;
            }
            folder.check(folder.presence.0.unlock())?;
        }
        folder.check(folder.presence.0.lock_shared())?;
        Ok(folder)
    }

    /// Call only once the database is closed.
    pub fn leave(&self) {
        if self.presence.0.unlock().is_ok() && self.presence.0.try_lock().is_ok() {
            self.tidy();
            let _ = self.presence.0.unlock();
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn lock_chat(&self, chat: Id<Chat>) -> Result<TurnLock> {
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

    pub fn is_chat_locked(&self, chat: Id<Chat>) -> bool {
        File::open(self.turn_file(chat))
            .is_ok_and(|file| matches!(file.try_lock_shared().map(|()| LockFile(file)), Err(TryLockError::WouldBlock)))
    }

    pub fn locked_chats(&self) -> usize {
        let files = fs::read_dir(self.path.join(TURNS)).into_iter().flatten().flatten();
        files
            .filter_map(|file| file.file_name().to_str()?.parse().ok())
            .filter(|chat| self.is_chat_locked(*chat))
            .count()
    }

    fn turn_file(&self, chat: Id<Chat>) -> PathBuf {
        self.path.join(TURNS).join(chat.to_string())
    }

    /// What only a process that is alone can do. What fails, as on a full disk, is tried again the next time.
    fn tidy(&self) {
        for leftover in [TURNS, FRESH] {
            let _ = fs::remove_dir_all(self.path.join(leftover));
        }
        if let Err(error) = self.wipe() {
            tracing::warn!("deleted chats could not be wiped: {error}");
        }
    }

    /// LMDB only marks pages as free, so the text of an erased chat goes when all the rest moves to a new file.
    fn wipe(&self) -> Result<()> {
        let old = Database::open(&self.path)?;
        for chat in old.read(|reader| reader.all::<Chat>(&Key::DELETED))? {
            old.write(|writer| super::erase(writer, chat.id))?;
        }
        if !old.read(|reader| reader.contains(&Key::NEEDS_WIPING))? {
            return Ok(());
        }
        self.replace_database(move |new| {
            old.copy_to(new)?;
            new.write(|writer| writer.remove(&Key::NEEDS_WIPING))
        })
    }

    /// A crash at any moment leaves either the old file or the complete new one.
    fn replace_database(&self, fill: impl FnOnce(&Database) -> Result<()>) -> Result<()> {
        let fresh = self.path.join(FRESH);
        let _ = fs::remove_dir_all(&fresh);
        self.check(file::create_private_folder(&fresh))?;
        let replaced = Database::create(&fresh)
            .and_then(|database| fill(&database))
            // The first store has no lock file yet.
            .and_then(|()| self.check(fs::rename(fresh.join(database::LOCK_FILE), self.path.join(database::LOCK_FILE))))
            .and_then(|()| self.check(fs::rename(fresh.join(database::FILE), self.path.join(database::FILE))));
        let _ = fs::remove_dir_all(&fresh);
        replaced
    }

    fn check<T>(&self, result: io::Result<T>) -> Result<T> {
        result.map_err(|error| Error::io(&self.path, &error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_of_the_open_file_does_not_keep_a_chat_locked() {
        let path = tempfile::tempdir().unwrap();
        let (folder, chat) = (Folder::enter(path.path().into()).unwrap(), Id::random());
        let lock = folder.lock_chat(chat).unwrap();
        let _as_after_a_fork = lock._file.0.try_clone().unwrap();
        assert!(folder.is_chat_locked(chat));
        drop(lock);
        assert!(!folder.is_chat_locked(chat));
    }
}
