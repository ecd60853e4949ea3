//! Asking a window that is open already to begin a voice chat.
//!
//! Each window holds a shared lock, and looks for a file with the request. Taking the file is its reply.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::base::file;
use crate::base::home::Home;
use crate::chat::{Chat, Id};

const PATIENCE: Duration = Duration::from_secs(3);
const LOOK_INTERVAL: Duration = Duration::from_millis(20);

/// A window's end.
pub(crate) struct Door {
    _lock: File,
    request: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Request {
    /// `None` is the one that shows.
    pub chat: Option<Id<Chat>>,
}

impl Door {
    pub(crate) fn open(home: &Home) -> std::io::Result<Self> {
        let (lock, request) = files(home)?;
        // It may be left from days ago, and must not open the microphone.
        let _ = fs::remove_file(&request);
        lock.lock_shared()?;
        Ok(Self { _lock: lock, request })
    }

    pub(crate) fn take(&self) -> Option<Request> {
        let chat = fs::read_to_string(&self.request).ok()?;
        // Of several windows, only one can remove it.
        fs::remove_file(&self.request).ok()?;
        Some(Request { chat: chat.parse().ok() })
    }
}

/// Whether a window has taken the request. Blocks only if one is open.
pub fn ask(home: &Home, Request { chat }: Request) -> bool {
    let Ok((lock, request)) = files(home) else { return false };
    let text = chat.map(|chat| chat.to_string()).unwrap_or_default();
    if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock))
        || file::write_atomically(&request, text.as_bytes()).is_err()
    {
        return false;
    }
    let start = Instant::now();
    while request.exists() && start.elapsed() < PATIENCE {
        std::thread::sleep(LOOK_INTERVAL);
    }
    fs::remove_file(request).is_err()
}

fn files(home: &Home) -> std::io::Result<(File, PathBuf)> {
    Ok((file::open_lock(&home.data().join("window.lock"))?, home.data().join("voice.request")))
}
