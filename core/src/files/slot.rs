//! Reads and writes at an absolute path through directory handles, following no link on the way or at the end.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use cap_tempfile::TempFile;

use super::{Content, Error, Result, Version};

/// What to do about folders on the way that do not exist.
#[derive(Clone, Copy, PartialEq)]
pub enum Missing {
    Fail,
    Create,
}

pub fn open_folder(path: &Path, missing: Missing) -> Result<Dir> {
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
pub struct Slot {
    pub folder: Rc<Dir>,
    pub path: PathBuf,
}

impl Slot {
    pub fn open(path: &Path, missing: Missing) -> Result<Self> {
        let parent = path.parent().ok_or_else(|| Error::IsFolder(path.into()))?;
        Ok(Self { folder: Rc::new(open_folder(parent, missing)?), path: path.into() })
    }

    /// The slot of another file, which shares this one's handle if it lies in the same folder.
    pub fn hop(&self, path: &Path) -> Result<Self> {
        if self.path.parent() == path.parent() {
            return Ok(Self { folder: self.folder.clone(), path: path.into() });
        }
        Self::open(path, Missing::Fail)
    }

    pub fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    pub fn metadata(&self) -> Result<Metadata> {
        self.folder.symlink_metadata(self.name()).map_err(|error| self.failed(&error))
    }

    /// Opens a regular file, and nothing else.
    pub fn file(&self) -> Result<(File, Metadata)> {
        let regular = |metadata: Metadata| match metadata.file_type() {
            kind if kind.is_file() => Ok(metadata),
            kind if kind.is_dir() => Err(Error::IsFolder(self.path.clone())),
            _ => Err(Error::Special(self.path.clone())),
        };
        regular(self.metadata()?)?;
        // A pipe may have taken the file's place since, and opening one waits for a writer.
        let mut options = OpenOptions::new();
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        let file = self.folder.open_with(self.name(), &options).map_err(|error| self.failed(&error))?;
        let metadata = regular(file.metadata().map_err(|error| self.failed(&error))?)?;
        Ok((file, metadata))
    }

    pub fn read(&self, limit: u64) -> Result<(Vec<u8>, Metadata)> {
        let too_large = || Error::TooLarge { path: self.path.clone(), limit };
        let (file, metadata) = self.file()?;
        if metadata.len() > limit {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| self.failed(&error))?;
        if bytes.len() as u64 > limit { Err(too_large()) } else { Ok((bytes, metadata)) }
    }

    /// The file or the link itself.
    pub fn version(&self, limit: u64) -> Result<Version> {
        if self.metadata()?.is_symlink() {
            let target = self.folder.read_link_contents(self.name()).map_err(|error| self.failed(&error))?;
            return Ok(Version { content: Content::Link(target), mode: None });
        }
        let (bytes, metadata) = self.read(limit)?;
        Ok(Version { content: Content::Bytes(bytes), mode: mode(&metadata) })
    }

    /// Whole or not at all. Without a mode, the file gets that of any new file.
    pub fn write(&self, bytes: &[u8], mode: Option<u32>) -> Result<()> {
        let write = || {
            // Where the system allows, it has no name until it is whole, so a crash leaves nothing behind.
            let mut file = TempFile::new(&self.folder)?;
            self.pass_on(file.as_file(), mode)?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.replace(self.name())
        };
        write().map_err(|error| self.failed(&error))
    }

    pub fn link(&self, target: &Path) -> Result<()> {
        #[cfg(unix)]
        return self.replace(|temporary| self.folder.symlink_contents(target, temporary));
        #[cfg(not(unix))]
        return self.replace(|temporary| DirExt::symlink(&*self.folder, target, temporary));
    }

    pub fn remove(&self) -> Result<()> {
        self.folder.remove_file_or_symlink(self.name()).map_err(|error| self.failed(&error))
    }

    fn replace(&self, make: impl FnOnce(&str) -> io::Result<()>) -> Result<()> {
        let temporary = format!(".waggle-{}", uuid::Uuid::new_v4().simple());
        make(&temporary).and_then(|()| self.folder.rename(&temporary, &self.folder, self.name())).map_err(|error| {
            self.folder.remove_file(&temporary).ok();
            self.failed(&error)
        })
    }

    /// Gives a new file the owner and mode of the one that it replaces.
    #[cfg(unix)]
    fn pass_on(&self, file: &File, mode: Option<u32>) -> io::Result<()> {
        use cap_std::fs::{MetadataExt, Permissions, PermissionsExt};

        if let Ok(replaced) = self.metadata() {
            // Only root may give a file away, but anyone may keep a group that they are in.
            std::os::unix::fs::fchown(file, None, Some(replaced.gid())).ok();
            std::os::unix::fs::fchown(file, Some(replaced.uid()), None).ok();
        }
        mode.map_or(Ok(()), |mode| file.set_permissions(Permissions::from_mode(mode)))
    }

    #[cfg(not(unix))]
    fn pass_on(&self, _file: &File, _mode: Option<u32>) -> io::Result<()> {
        Ok(())
    }

    fn failed(&self, error: &io::Error) -> Error {
        Error::io(&self.path, error)
    }
}

#[cfg(unix)]
pub fn mode(metadata: &Metadata) -> Option<u32> {
    metadata.is_file().then(|| cap_std::fs::MetadataExt::mode(metadata) & 0o7777)
}

#[cfg(not(unix))]
pub fn mode(_: &Metadata) -> Option<u32> {
    None
}
