//! What a file has beside its bytes, on Windows.

use std::io;

use cap_std::fs::{File, Metadata};

use crate::chat::change::Details;

pub(crate) fn mode(_: &Metadata) -> Option<u32> {
    None
}

pub(crate) fn details(about: &Metadata) -> Details {
    Details { modified: super::modified(about), ..Details::default() }
}

pub(crate) fn set_mode(_: &File, _: Option<u32>) -> io::Result<()> {
    Ok(())
}

pub(crate) fn set_owner(_: &File, _: Option<(u32, u32)>) -> io::Result<()> {
    Ok(())
}

/// A new file would lack the old one's access list, streams and other names, so the old one is written over.
pub(crate) fn pass_on(_: &File, _: &Metadata, _: &File) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
