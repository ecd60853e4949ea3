//! Windows has no sandbox, so no cell can be made.

use std::io;
use std::path::Path;
use std::process::Command;

use crate::host::shell::host::Host;
use crate::host::shell::{Launch, Sandbox};

pub(crate) enum Cell {}

impl Cell {
    pub(crate) fn new(_: Sandbox, _: bool, _: &Launch, _: &Host) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn command(&self, _: &Path, _: &Path) -> io::Result<Command> {
        match *self {}
    }
}
