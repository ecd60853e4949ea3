//! The folder that one command has to itself, for its home and its temporary files.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::base::file;

pub(crate) const MAX_TEMP_BYTES: u64 = 4_000_000_000;
const PREFIX: &str = "waggle-";
const MEASURING_INTERVAL: Duration = Duration::from_millis(200);

/// Only the user can enter it. It is removed when dropped.
pub(crate) struct PrivateFolder(PathBuf);

/// Watches how much a command puts in there.
pub(crate) struct Gauge<'a> {
    folder: &'a Path,
    limit: u64,
    due: Instant,
}

impl PrivateFolder {
    pub(crate) fn create() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX);
        #[cfg(unix)]
        let folder = {
            use crate::base::path::Real;

            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
            // Sandboxes go by paths that are free of links.
            let within = |parent: &Path| builder.tempdir_in(parent.real()?);
            // On many Linux systems /tmp is memory, and /var/tmp never is.
            let on_disk = if cfg!(target_os = "linux") { within(Path::new("/var/tmp")).ok() } else { None };
            on_disk.map_or_else(|| within(&std::env::temp_dir()), Ok)
        };
        #[cfg(windows)]
        let folder = builder.tempdir();
        Ok(Self(folder?.keep()))
    }

    /// Takes over the one that a killed process left.
    pub(crate) fn adopt(path: PathBuf) -> Option<Self> {
        let is_ours = path.file_name()?.to_str()?.starts_with(PREFIX) && path.symlink_metadata().ok()?.is_dir();
        is_ours.then(|| Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        if let Err(error) = remove_folder(&self.0) {
            tracing::warn!(%error, folder = %self.0.display(), "a command's temp folder stays behind");
        }
    }
}

impl<'a> Gauge<'a> {
    /// It also leaves half of the disk's free space alone.
    pub(crate) fn new(folder: &'a Path, limit: u64) -> Self {
        let limit = fs4::available_space(folder).map_or(limit, |free| limit.min(free / 2));
        Self { folder, limit, due: Instant::now() + MEASURING_INTERVAL }
    }

    pub(crate) fn is_exceeded(&mut self) -> bool {
        let began = Instant::now();
        if began < self.due {
            return false;
        }
        let bytes = file::bytes_in(self.folder);
        // Measuring many files takes at most a tenth of the time.
        self.due = Instant::now() + MEASURING_INTERVAL.max(began.elapsed() * 10);
        bytes > self.limit
    }
}

/// Removes a folder even if a command has made parts of it read-only, as Go does. Follows no link.
fn remove_folder(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        let mut closed = vec![folder.to_owned()];
        while let Some(folder) = closed.pop() {
            std::fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            let inner = folder.read_dir()?.flatten().filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            closed.extend(inner.map(|entry| entry.path()));
        }
    }
    std::fs::remove_dir_all(folder)
}
