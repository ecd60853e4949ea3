//! A copy in memory of a file or a small folder, and putting it back. No link is ever followed.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::path::{Path, PathBuf};

use crate::shell::execute::remove_folder;

const MAX_FILE_BYTES: u64 = 64 * 1024 * 1024;

pub enum Saved {
    Missing,
    File(Permissions, Vec<u8>),
    Link(PathBuf),
    Folder(Permissions, BTreeMap<OsString, Saved>),
}

impl Saved {
    pub fn read(path: &Path) -> io::Result<Self> {
        Ok(match look_at(path)? {
            Some(about) if about.is_symlink() => Self::Link(path.read_link()?),
            Some(about) if about.is_dir() => {
                let entries = names(path)?.into_iter().map(|name| Ok((name.clone(), Self::read(&path.join(name))?)));
                Self::Folder(about.permissions(), entries.collect::<io::Result<_>>()?)
            }
            Some(about) if about.len() > MAX_FILE_BYTES => return Err(io::ErrorKind::FileTooLarge.into()),
            Some(about) if about.is_file() => Self::File(about.permissions(), fs::read(path)?),
            _ => Self::Missing,
        })
    }

    /// Whether this is a file or a link, and `path` is just like it.
    pub fn matches(&self, path: &Path) -> bool {
        match self {
            Self::File(permissions, bytes) => path.symlink_metadata().is_ok_and(|about| {
                (about.is_file() && about.permissions() == *permissions && about.len() == bytes.len() as u64)
                    && fs::read(path).is_ok_and(|now| now == *bytes)
            }),
            Self::Link(target) => path.read_link().is_ok_and(|now| now == *target),
            Self::Missing | Self::Folder(..) => false,
        }
    }

    /// Adds to `restored` each path that had changed.
    pub fn restore(&self, path: &Path, restored: &mut Vec<PathBuf>) -> io::Result<()> {
        match (self, look_at(path)?) {
            (Self::Missing, None) => {}
            (Self::Folder(permissions, entries), Some(about)) if about.is_dir() => {
                if about.permissions() != *permissions {
                    fs::set_permissions(path, permissions.clone())?;
                    restored.push(path.into());
                }
                for added in names(path)?.into_iter().filter(|name| !entries.contains_key(name)) {
                    Self::Missing.restore(&path.join(added), restored)?;
                }
                entries.iter().try_for_each(|(name, saved)| saved.restore(&path.join(name), restored))?;
            }
            _ if self.matches(path) => {}
            (_, now) => {
                match now {
                    Some(about) if about.is_dir() => remove_folder(path)?,
                    Some(_) => fs::remove_file(path)?,
                    None => {}
                }
                self.write(path)?;
                restored.push(path.into());
            }
        }
        Ok(())
    }

    fn write(&self, path: &Path) -> io::Result<()> {
        match self {
            Self::Missing => Ok(()),
            Self::Link(target) => std::os::unix::fs::symlink(target, path),
            Self::File(permissions, bytes) => {
                io::Write::write_all(&mut fs::File::create_new(path)?, bytes)?;
                fs::set_permissions(path, permissions.clone())
            }
            Self::Folder(permissions, entries) => {
                fs::create_dir(path)?;
                entries.iter().try_for_each(|(name, saved)| saved.write(&path.join(name)))?;
                fs::set_permissions(path, permissions.clone())
            }
        }
    }
}

pub fn look_at(path: &Path) -> io::Result<Option<Metadata>> {
    match path.symlink_metadata() {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        about => about.map(Some),
    }
}

pub fn names(folder: &Path) -> io::Result<Vec<OsString>> {
    folder.read_dir()?.map(|entry| Ok(entry?.file_name())).collect()
}
