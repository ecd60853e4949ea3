//! What a file has beside its bytes, on Unix.

use std::io;

use cap_std::fs::{File, Metadata, MetadataExt, Permissions, PermissionsExt};
use xattr::FileExt;

use crate::chat::change::Details;

/// Of a regular file or a folder.
pub(crate) fn mode(about: &Metadata) -> Option<u32> {
    (about.is_file() || about.is_dir()).then(|| about.mode() & 0o7777)
}

pub(crate) fn details(about: &Metadata) -> Details {
    Details {
        modified: super::modified(about),
        owner: Some((about.uid(), about.gid())),
        inode: (about.nlink() > 1).then(|| about.ino()),
    }
}

pub(crate) fn set_mode(file: &File, mode: Option<u32>) -> io::Result<()> {
    mode.map_or(Ok(()), |mode| file.set_permissions(Permissions::from_mode(mode)))
}

pub(crate) fn set_owner(file: &File, owner: Option<(u32, u32)>) -> io::Result<()> {
    let (user, group) = owner.unzip();
    // Only root may give a file away, but anyone may keep a group that they are in.
    std::os::unix::fs::fchown(file, None, group).and(std::os::unix::fs::fchown(file, user, None))
}

/// Gives `new` the owner and the extended attributes of `old`. On Linux those hold the access lists too.
pub(crate) fn pass_on(old: &File, about: &Metadata, new: &File) -> io::Result<()> {
    set_owner(new, details(about).owner)?;
    let (old, new) = (old.try_clone()?.into_std(), new.try_clone()?.into_std());
    // Listing fails on a file system that has none.
    for name in old.list_xattr().into_iter().flatten() {
        let value = old.get_xattr(&name)?;
        if new.get_xattr(&name)? != value {
            new.set_xattr(&name, &value.unwrap_or_default())?;
        }
    }
    Ok(())
}
