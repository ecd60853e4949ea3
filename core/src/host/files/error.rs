//! What can go wrong with a file, worded so that a model knows what to do instead.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    #[error("No folder is shared. Ask the user to share one under Settings → Tools & Security.")]
    NoFolders,
    #[error("{0} is protected or leads outside the shared folders. local_list_files shows what you can reach.")]
    OutOfReach(PathBuf),
    #[error("{0} is read-only. Leave it as it is, or ask the user to change it.")]
    ReadOnly(PathBuf),
    #[error("{0} does not exist. Find the right path with local_list_files or local_search_files.")]
    NotFound(PathBuf),
    #[error("{0} is a folder. Name one file; local_list_files shows those in it.")]
    IsFolder(PathBuf),
    #[error("{0} is a pipe, socket, device or broken link. Name a regular file.")]
    Special(PathBuf),
    #[error("{0} is not a folder, but a file or a link.")]
    NotFolder(PathBuf),
    #[error(
        "Windows allows no such name as {0}: no device such as NUL, none of : * ? \" < > |, and no dot or space at the end."
    )]
    Reserved(PathBuf),
    #[error("{0} is a binary file and has no lines to edit.")]
    Binary(PathBuf),
    #[error("{path} is too large for this tool, which takes up to {limit} bytes.")]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("You have not read {0} with line numbers. Call local_read_file with numbered: true, then try again.")]
    Unread(PathBuf),
    #[error("{0} has changed since you read it. Call local_read_file with numbered: true, then try again.")]
    Stale(PathBuf),
    #[error("Lines {start} to {end} do not fit the file. Keep to 1 <= startLine <= endLine <= {lines}.")]
    Range { start: usize, end: usize, lines: usize },
    #[error("The file is in {encoding}, which cannot hold {character:?}. Write the text without that character.")]
    Unencodable { character: char, encoding: &'static str },
    #[error("The query must be one line of text.")]
    BadQuery,
    #[error("No copy of {0} was kept, so it cannot be restored.")]
    NotKept(PathBuf),
    #[error("Nothing was changed, because no copy could be kept for Undo: {0}")]
    Unrecorded(String),
    #[error("{path}: {message}")]
    Io { path: PathBuf, message: String },
}

impl Error {
    pub(super) fn io(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::NotFound(path.into()),
            _ => Self::Io { path: path.into(), message: error.to_string() },
        }
    }
}
