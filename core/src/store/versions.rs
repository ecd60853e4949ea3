//! The earlier versions of the user's files, which Undo brings back. Each is a file named by its hash, in a folder
//! of its chat. They can be large, so they are not in the table.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::base::file;
use crate::chat::{Chat, Digest, Id};

/// No version is given up for room before it is this old.
const KEPT_AT_LEAST: Duration = Duration::from_hours(7 * 24);
/// More files than this are flushed together, where the system can.
#[cfg(target_os = "linux")]
const FLUSHED_SINGLY: usize = 16;

#[derive(Debug, Clone)]
pub struct Versions(PathBuf);

/// Versions on their way in. None counts until [`Self::commit`] has made them all durable.
pub(crate) struct Intake {
    folder: PathBuf,
    files: Vec<(tempfile::TempPath, Digest)>,
}

impl Versions {
    pub(super) fn of(store: &Path) -> Self {
        Self(store.join("versions"))
    }

    pub(crate) fn intake(&self, chat: Id<Chat>) -> Intake {
        Intake { folder: self.0.join(chat.to_string()), files: Vec::new() }
    }

    pub(crate) fn open(&self, chat: Id<Chat>, digest: Digest) -> io::Result<File> {
        File::open(self.path(chat, digest))
    }

    pub(crate) fn has(&self, chat: Id<Chat>, digest: Digest) -> bool {
        self.path(chat, digest).is_file()
    }

    /// With their sizes.
    pub(crate) fn list(&self, chat: Id<Chat>) -> Vec<(Digest, u64)> {
        let version = |file: fs::DirEntry| {
            Some((file.file_name().into_string().ok()?.try_into().ok()?, file.metadata().ok()?.len()))
        };
        fs::read_dir(self.0.join(chat.to_string())).into_iter().flatten().flatten().filter_map(version).collect()
    }

    pub fn bytes(&self) -> u64 {
        file::bytes_in(&self.0)
    }

    /// Gives up old versions, the oldest first, if that frees the `needed` bytes, and then `spare` more if it can.
    /// Returns how many were freed.
    pub(crate) fn make_room(&self, needed: u64, spare: u64) -> u64 {
        let old = |file: walkdir::DirEntry| {
            let about = file.metadata().ok().filter(fs::Metadata::is_file)?;
            let kept = about.modified().ok().filter(|kept| *kept + KEPT_AT_LEAST < SystemTime::now())?;
            Some((kept, about.len(), file.into_path()))
        };
        let mut old = Vec::from_iter(walkdir::WalkDir::new(&self.0).into_iter().flatten().filter_map(old));
        if old.iter().map(|(_, bytes, _)| bytes).sum::<u64>() < needed {
            return 0;
        }
        old.sort();
        let mut freed = 0;
        for (_, bytes, path) in old {
            if freed < needed + spare && fs::remove_file(path).is_ok() {
                freed += bytes;
            }
        }
        freed
    }

    /// No change that was made so far can be undone afterwards.
    pub(crate) fn clear(&self) -> io::Result<()> {
        if self.0.exists() { fs::remove_dir_all(&self.0) } else { Ok(()) }
    }

    pub(super) fn remove(&self, chat: Id<Chat>, digest: Digest) {
        // Most blobs are no version.
        let _ = fs::remove_file(self.path(chat, digest));
    }

    pub(super) fn remove_chat(&self, chat: Id<Chat>) {
        // What stays is removed with the next wiping.
        let _ = fs::remove_dir_all(self.0.join(chat.to_string()));
    }

    pub(super) fn retain_chats(&self, exists: impl Fn(Id<Chat>) -> super::Result<bool>) -> super::Result<()> {
        let folders = fs::read_dir(&self.0).into_iter().flatten().flatten();
        for chat in folders.filter_map(|folder| folder.file_name().to_str()?.parse().ok()) {
            if !exists(chat)? {
                self.remove_chat(chat);
            }
        }
        Ok(())
    }

    fn path(&self, chat: Id<Chat>, digest: Digest) -> PathBuf {
        self.0.join(chat.to_string()).join(digest.to_string())
    }
}

impl Intake {
    pub(crate) fn add(&mut self, mut content: impl Read) -> io::Result<Digest> {
        self.add_with(|path| io::copy(&mut content, &mut File::create_new(path)?).map(drop))
    }

    /// Clones the file where the file system can.
    pub(crate) fn add_file(&mut self, source: &File) -> io::Result<Digest> {
        self.add_with(|path| file::clone_or_copy(source, path))
    }

    /// For a file of Waggle's own that never changes, and so can be shared.
    pub(crate) fn add_link(&mut self, source: &Path) -> io::Result<Digest> {
        self.add_with(|path| fs::hard_link(source, path).or_else(|_| file::clone_or_copy(&File::open(source)?, path)))
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        self.flush()?;
        for (file, digest) in self.files {
            // Not `persist`: renaming onto another name of the same file does nothing, and dropping then cleans up.
            fs::rename(&file, self.folder.join(digest.to_string()))?;
        }
        self.folder.ancestors().take(2).try_for_each(file::sync_folder)
    }

    fn add_with(&mut self, create: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<Digest> {
        file::create_private_folder(&self.folder)?;
        let path = tempfile::TempPath::try_from_path(self.folder.join(format!("new-{}", Id::<Self>::random())))?;
        create(&path)?;
        let file = file::open_lock(&path)?;
        // Its age counts from now.
        file.set_modified(SystemTime::now())?;
        let digest = Digest::of_stream(file)?;
        self.files.push((path, digest));
        Ok(digest)
    }

    fn flush(&self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if self.files.len() > FLUSHED_SINGLY {
            return Ok(rustix::fs::syncfs(File::open(&self.folder)?)?);
        }
        self.files.iter().try_for_each(|(path, _)| file::open_lock(path)?.sync_all())
    }
}
