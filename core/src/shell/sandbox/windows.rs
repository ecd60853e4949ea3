//! Windows has no sandbox, so no cell can be made.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::scope::Scope;
use crate::shell::host::Host;
use crate::shell::{Error, Sandbox};

pub enum Cell {}

impl Cell {
    pub fn new(_: Sandbox, _: bool, _: &Scope, _: &Host, _: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn command(&self, _: &Path, _: &Path) -> io::Result<Command> {
        match *self {}
    }

    pub fn close(self) -> Result<Vec<PathBuf>, Error> {
        match self {}
    }
}
