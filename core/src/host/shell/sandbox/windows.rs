//! Windows has no sandbox, so no cell can be made.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::host::shell::host::Host;
use crate::host::shell::{Launch, Sandbox};

pub(crate) fn command(_: Sandbox, _: bool, _: &Launch, _: &Host, _: &Path, _: &Path) -> io::Result<Command> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn bare(_: Sandbox, _: Vec<PathBuf>, _: &Launch, _: &Path) -> io::Result<Command> {
    Err(io::ErrorKind::Unsupported.into())
}
