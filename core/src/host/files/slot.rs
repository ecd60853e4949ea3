//! Reads and writes at an absolute path through directory handles, following no link on the way or at the end.

#[cfg_attr(windows, path = "slot/windows.rs")]
mod attributes;

pub(crate) use attributes::{details, mode};

use std::ffi::OsStr;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::time::{SystemTime, UNIX_EPOCH};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use cap_tempfile::TempFile;

use self::attributes::{pass_on, set_mode, set_owner};
use super::{Digest, Error, Result};
use crate::chat::change::{Details, Snapshot};

/// What to do about folders on the way that do not exist.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Missing {
    Fail,
    Create,
}

pub(crate) fn open_folder(path: &Path, missing: Missing) -> Result<Dir> {
    let failed = |error| Error::io(path, &error);
    let mut reached: PathBuf = path.components().take_while(|part| !matches!(part, Component::Normal(_))).collect();
    let names = path.components().skip(reached.components().count());
    let mut folder = Dir::open_ambient_dir(&reached, cap_std::ambient_authority()).map_err(failed)?;
    for name in names {
        reached.push(name);
        if missing == Missing::Create && folder.symlink_metadata(name).is_err() {
            folder.create_dir(name).map_err(failed)?;
        }
        folder = folder.open_dir_nofollow(name).map_err(|error| match folder.symlink_metadata(name) {
            Ok(found) if !found.is_dir() => Error::NotFolder(reached.clone()),
            _ => failed(error),
        })?;
    }
    Ok(folder)
}

/// A name in an open folder. There may or may not be a file of that name.
pub(crate) struct Slot {
    pub folder: Rc<Dir>,
    pub path: PathBuf,
}

impl Slot {
    pub(crate) fn open(path: &Path, missing: Missing) -> Result<Self> {
        let parent = path.parent().ok_or_else(|| Error::IsFolder(path.into()))?;
        Ok(Self { folder: Rc::new(open_folder(parent, missing)?), path: path.into() })
    }

    /// The slot of another file, which shares this one's handle if it lies in the same folder.
    pub(crate) fn hop(&self, path: &Path) -> Result<Self> {
        if self.path.parent() == path.parent() {
            return Ok(Self { folder: self.folder.clone(), path: path.into() });
        }
        Self::open(path, Missing::Fail)
    }

    pub(crate) fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    pub(crate) fn metadata(&self) -> Result<Metadata> {
        self.folder.symlink_metadata(self.name()).map_err(|error| self.failed(&error))
    }

    /// Opens a regular file, and nothing else.
    pub(crate) fn file(&self) -> Result<(File, Metadata)> {
        let regular = |metadata: Metadata| match metadata.file_type() {
            kind if kind.is_file() => Ok(metadata),
            kind if kind.is_dir() => Err(Error::IsFolder(self.path.clone())),
            _ => Err(Error::Special(self.path.clone())),
        };
        regular(self.metadata()?)?;
        let file = self.open_with(OpenOptions::new().read(true)).map_err(|error| self.failed(&error))?;
        let metadata = regular(file.metadata().map_err(|error| self.failed(&error))?)?;
        Ok((file, metadata))
    }

    pub(crate) fn read(&self, limit: u64) -> Result<(Vec<u8>, Metadata)> {
        let too_large = || Error::TooLarge { path: self.path.clone(), limit };
        let (file, metadata) = self.file()?;
        if metadata.len() > limit {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| self.failed(&error))?;
        if bytes.len() as u64 > limit { Err(too_large()) } else { Ok((bytes, metadata)) }
    }

    /// Of a link.
    pub(crate) fn target(&self) -> Result<PathBuf> {
        self.folder.read_link_contents(self.name()).map_err(|error| self.failed(&error))
    }

    /// As an editor saves. A new file takes the old one's place, whole or not at all, if it can have all of the old
    /// one's attributes. Else, and where other names lead to it, the old one is written over.
    ///
    /// Without a mode, a new file gets the usual one. The date in `details` counts only for a file that is gone.
    pub(crate) fn write(&self, mut content: impl Read, mode: Option<u32>, details: Details) -> Result<()> {
        let mut write = || {
            // Where the system allows, it has no name until it is whole, so a crash leaves nothing behind.
            let fresh = TempFile::new(&self.folder);
            let old = self.file().ok();
            if let Some((old, about)) = &old {
                let is_alike = fresh.as_ref().is_ok_and(|fresh| pass_on(old, about, fresh.as_file()).is_ok());
                // Names that it has been given since belong to another file.
                let must_stay = self::details(about).inode.map_or(!is_alike, |inode| details.inode == Some(inode));
                if must_stay && let Ok(mut file) = self.open_with(OpenOptions::new().write(true)) {
                    io::copy(&mut content, &mut file)?;
                    let length = file.stream_position()?;
                    file.set_len(length)?;
                    return set_mode(&file, mode.filter(|mode| Some(*mode) != self::mode(about))).and(file.sync_all());
                }
            }
            let mut fresh = fresh?;
            if old.is_none() {
                set_owner(fresh.as_file(), details.owner).ok();
            }
            set_mode(fresh.as_file(), mode)?;
            io::copy(&mut content, &mut fresh)?;
            if let Some(modified) = details.modified.filter(|_| old.is_none()) {
                fresh.as_file().try_clone()?.into_std().set_modified(modified)?;
            }
            fresh.as_file().sync_all()?;
            fresh.replace(self.name())
        };
        write().map_err(|error| self.failed(&error))
    }

    pub(crate) fn link(&self, target: &Path) -> Result<()> {
        let temporary = format!(".waggle-{}", uuid::Uuid::new_v4().simple());
        #[cfg(unix)]
        let made = self.folder.symlink_contents(target, &temporary);
        #[cfg(not(unix))]
        let made = DirExt::symlink(&*self.folder, target, &temporary);
        made.and_then(|()| self.folder.rename(&temporary, &self.folder, self.name())).map_err(|error| {
            self.folder.remove_file(&temporary).ok();
            self.failed(&error)
        })
    }

    pub(crate) fn remove(&self) -> Result<()> {
        self.folder.remove_file_or_symlink(self.name()).map_err(|error| self.failed(&error))
    }

    fn open_with(&self, options: &mut OpenOptions) -> io::Result<File> {
        // A pipe may have taken the file's place, and opening one waits for its other end.
        self.folder.open_with(self.name(), options.follow(FollowSymlinks::No).nonblock(true))
    }

    fn failed(&self, error: &io::Error) -> Error {
        Error::io(&self.path, error)
    }
}

fn modified(about: &Metadata) -> Option<SystemTime> {
    about.modified().ok().map(|time| time.into_std()).filter(|time| *time >= UNIX_EPOCH)
}

pub(crate) fn snapshot(digest: Digest, about: &Metadata) -> Snapshot {
    Snapshot::File { digest, mode: mode(about), details: details(about) }
}
