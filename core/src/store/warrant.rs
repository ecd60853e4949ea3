//! Spares a large store the check of its pages at each start: one that a clean exit vouched for, and that nothing has
//! touched since, is sound. Damage that leaves no mark can end one run, which leaves no warrant for the next.

use std::fs;
use std::path::{Path, PathBuf};

use super::database::{self, Trust};

/// Up to here the check takes a few milliseconds.
const ALWAYS_CHECKED_BYTES: u64 = 16 << 20;
/// While processes that have checked the file work on it.
const OPEN: &str = "open";

#[derive(Debug)]
pub(crate) struct Warrant {
    path: PathBuf,
    database: PathBuf,
}

impl Warrant {
    pub(crate) fn of(folder: &Path) -> Self {
        Self { path: folder.join("warrant"), database: folder.join(database::FILE) }
    }

    pub(crate) fn trust(&self, is_alone: bool) -> Trust {
        let Some(marks) = self.marks() else { return Trust::Check };
        let warrant = fs::read_to_string(&self.path).unwrap_or_default();
        if warrant == marks || (warrant == OPEN && !is_alone) { Trust::Checked } else { Trust::Check }
    }

    pub(crate) fn open(&self) {
        self.write(|_| OPEN.into());
    }

    pub(crate) fn close(&self) {
        self.write(|marks| marks);
    }

    fn write(&self, text: impl FnOnce(String) -> String) {
        if let Some(marks) = self.marks() {
            // Without a warrant the file is checked again, which only takes longer.
            let _ = fs::write(&self.path, text(marks));
        }
    }

    /// What any write to the file changes. `None` for a small one.
    fn marks(&self) -> Option<String> {
        let file = fs::metadata(&self.database).ok().filter(|file| file.len() > ALWAYS_CHECKED_BYTES)?;
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (file.ino(), file.ctime(), file.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = file.modified().ok()?;
        Some(format!("{} {changed:?}", file.len()))
    }
}
