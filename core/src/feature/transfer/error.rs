use std::path::PathBuf;

use crate::store;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("cannot read {path}: {message}")]
    Read { path: PathBuf, message: String },
    #[error("{path} is not an export of ChatGPT, Claude or Waggle")]
    NotAnExport { path: PathBuf },
    /// Claude's list of downloads, with the names of those that hold the chats.
    #[error("{path} only lists the downloads. The chats are in {}", zips.join(", "))]
    Manifest { path: PathBuf, zips: Vec<String> },
    /// Cut off, or no valid zip or JSON.
    #[error("{path} is damaged: {message}")]
    Damaged { path: PathBuf, message: String },
    #[error("{path} is too large to import")]
    TooLarge { path: PathBuf },
    #[error("{path} was written by a newer Waggle")]
    NewerVersion { path: PathBuf },
    #[error("{path} must end in .md, .json or .html")]
    UnknownEnding { path: PathBuf },
    #[error("cannot write {path}: {message}")]
    Write { path: PathBuf, message: String },
    #[error(transparent)]
    Store(#[from] store::Error),
}

/// Why a file, or one chat in it, cannot be imported. The readers know no path; [`Fault::at`] adds it.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Fault {
    Read(String),
    Foreign,
    Manifest(Vec<String>),
    Damaged(String),
    TooLarge,
    NewerVersion,
    Store(store::Error),
}

impl Fault {
    pub(crate) fn at(self, path: impl Into<PathBuf>) -> Error {
        let path = path.into();
        match self {
            Self::Read(message) => Error::Read { path, message },
            Self::Foreign => Error::NotAnExport { path },
            Self::Manifest(zips) => Error::Manifest { path, zips },
            Self::Damaged(message) => Error::Damaged { path, message },
            Self::TooLarge => Error::TooLarge { path },
            Self::NewerVersion => Error::NewerVersion { path },
            Self::Store(error) => Error::Store(error),
        }
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match error.kind() {
            InvalidData | InvalidInput | UnexpectedEof => Self::Damaged(error.to_string()),
            _ => Self::Read(error.to_string()),
        }
    }
}

impl From<zip::result::ZipError> for Fault {
    fn from(error: zip::result::ZipError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}
