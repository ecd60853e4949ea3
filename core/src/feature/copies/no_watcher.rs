//! macOS and Windows tell of changes only some time later, so there a folder is always looked through.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

pub(crate) enum Watcher {}

impl Watcher {
    pub(crate) fn new() -> Option<Self> {
        None
    }

    pub(crate) fn watch(&mut self, _: &Dir, _: &Path, _: bool) -> bool {
        match *self {}
    }

    pub(crate) fn changed(&mut self) -> Option<BTreeSet<PathBuf>> {
        match *self {}
    }
}
