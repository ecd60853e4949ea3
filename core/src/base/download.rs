//! Downloads that resume, are verified, and are cancelled by dropping their future.

mod job;
#[cfg(test)]
pub(crate) mod mock;
mod source;
#[cfg(test)]
mod tests;
mod transfer;

pub(crate) use job::Job;
pub(crate) use source::Source;
pub(crate) use transfer::{Checksum, Download, fetch};

use std::io;
use std::path::{Path, PathBuf};

/// `done` and `total` count the bytes of the current stage. Reported about ten times a second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub stage: Stage,
    pub done: u64,
    pub total: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Downloading,
    Verifying,
    Converting,
    Unpacking,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("the connection to {host} failed: {cause}")]
    Network { host: String, cause: String },
    #[error("{host} has stopped sending")]
    Stalled { host: String },
    #[error("{host} answered with status {status}")]
    Refused { host: String, status: u16 },
    #[error("{} did not match its checksum and was discarded", path.display())]
    Corrupt { path: PathBuf },
    #[error("no space is left for {}", path.display())]
    DiskFull { path: PathBuf },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    /// Ends the work of a future that was dropped, so no caller receives it.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull { path: path.into() },
            _ => Self::File { path: path.into(), cause: error.to_string() },
        }
    }
}
