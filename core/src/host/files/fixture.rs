//! Fresh shared folders for a test.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Files, Seen};
use crate::base::home::Home;
use crate::host::scope::{Access, Scope, SharedFolder, real_path};

/// Shares `notes`, `other` and, read-only, `archive`. Waggle's home is `notes/data`. Paths are relative to `notes`.
pub(crate) struct Fixture {
    root: TempDir,
    pub scope: Scope,
}

impl Fixture {
    pub(crate) fn new() -> Self {
        let root = TempDir::new().unwrap();
        let shared = [("notes", Access::Writable), ("other", Access::Writable), ("archive", Access::ReadOnly)];
        let shared = shared.map(|(name, access)| SharedFolder { path: root.path().join(name), access });
        for folder in &shared {
            fs::create_dir(&folder.path).unwrap();
        }
        Self { scope: Scope::new(&Home::at(root.path().join("notes/data")), shared, None), root }
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        let root = real_path(self.root.path()).unwrap();
        name.strip_prefix("../").map_or_else(|| root.join("notes").join(name), |name| root.join(name))
    }

    pub(crate) fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn files(&self) -> Files<'static> {
        Files::new(&self.scope)
    }

    /// A numbered read of the file as it is now.
    pub(crate) fn seen(&self, name: &str) -> [Seen; 1] {
        [self.files().read(name, true, None, None).unwrap().seen()]
    }

    #[cfg(unix)]
    pub(crate) fn run(&self, script: &str) {
        let status = std::process::Command::new("sh").args(["-ec", script]).current_dir(self.path("")).status();
        assert!(status.unwrap().success(), "{script}");
    }
}

/// With a byte order mark.
pub(crate) fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}
