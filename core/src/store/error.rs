use std::io;
use std::path::{Path, PathBuf};

use crate::chat::{Chat, Id};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("there is no chat {0}")]
    UnknownChat(Id<Chat>),
    #[error("another process is answering in this chat")]
    Busy,
    #[error("another process has the store open")]
    InUse,
    #[error("the disk that holds {path} is full")]
    DiskFull { path: PathBuf },
    #[error("{path} is damaged: {reason}")]
    Damaged { path: PathBuf, reason: String },
    #[error("{path} was written by a newer Waggle")]
    TooNew { path: PathBuf },
    #[error("{path}: {reason}")]
    Io { path: PathBuf, reason: String },
}

impl Error {
    pub(super) fn io(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull { path: path.into() },
            _ => Self::Io { path: path.into(), reason: error.to_string() },
        }
    }

    pub(super) fn damaged(path: &Path, reason: impl ToString) -> Self {
        Self::Damaged { path: path.into(), reason: reason.to_string() }
    }

    pub(super) fn database(path: &Path, error: heed::Error) -> Self {
        use heed::MdbError::{BadTxn, Corrupted, CursorFull, Incompatible, Invalid, PageNotFound, VersionMismatch};

        match error {
            // LMDB reports a write that stopped part of the way as EIO, and a full disk is what stops one.
            heed::Error::Io(error) if cfg!(unix) && error.raw_os_error() == Some(5) && is_full(path) => {
                Self::DiskFull { path: path.into() }
            }
            heed::Error::Io(error) => Self::io(path, &error),
            heed::Error::Mdb(
                BadTxn | Corrupted | CursorFull | Incompatible | Invalid | PageNotFound | VersionMismatch,
            ) => Self::damaged(path, error),
            error => Self::Io { path: path.into(), reason: error.to_string() },
        }
    }
}

fn is_full(folder: &Path) -> bool {
    let probe = tempfile::tempfile_in(folder).and_then(|mut file| io::Write::write_all(&mut file, &[0; 1 << 16]));
    probe.is_err_and(|error| matches!(Error::io(folder, &error), Error::DiskFull { .. }))
}
