//! macOS and Windows tell of changes only some time later, so there a folder is always looked through.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

pub enum Watcher {}

impl Watcher {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn watch(&mut self, _: &Dir, _: &Path, _: bool) -> bool {
        match *self {}
    }

    pub fn changed(&mut self) -> Option<BTreeSet<PathBuf>> {
        match *self {}
    }
}
