//! Runs a model's shell commands.
//!
//! [`inspect`] reads a command beforehand, as a courtesy. The [`Sandbox`] in which [`run`] starts it is the boundary.

mod execute;
mod host;
mod inspect;
mod output;
mod powershell;
mod private;
mod sandbox;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;
pub(crate) mod tree;

use std::path::PathBuf;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::host::scope::{Landmarks, Scope};
use host::Host;
pub(crate) use host::login_path;
pub(crate) use inspect::inspect;
pub(crate) use private::{MAX_TEMP_BYTES, PrivateFolder};
pub use sandbox::Sandbox;

/// In a command's private folder. A sandbox keeps it read-only.
pub(crate) const ATTACHMENTS: &str = "attachments";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Launch {
    pub command: String,
    /// The command starts in its working folder, else in the private temp folder.
    pub scope: Scope,
    pub landmarks: Landmarks,
    /// Files and folders that a sandbox keeps read-only, though their shared folder is writable.
    pub locked: Vec<PathBuf>,
    /// The path of a [`PrivateFolder`], and how much may be put in there.
    pub private: PathBuf,
    pub temp_bytes: u64,
    pub confinement: Confinement,
    pub timeout: Duration,
    /// Variables that hold keys, beyond the providers' usual ones. No command gets them.
    pub secret_variables: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Confinement {
    Sandboxed { sandbox: Sandbox, network: bool },
    Unconfined,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Finished {
    pub end: End,
    /// Standard output and error as plain text. A long one keeps its beginning and end, and says what is left out.
    pub output: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Exited(i32),
    /// Bubblewrap does not tell this apart from an exit with 128 plus the signal's number.
    Signalled,
    TimedOut,
    Stopped,
    TooMuchOutput,
    TooMuchTemp,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    #[error("the command could not be started: {0}")]
    Start(String),
    #[error("the sandbox could not be set up, so the command did not run: {0}")]
    Sandbox(String),
}

impl Error {
    fn start(error: impl ToString) -> Self {
        Self::Start(error.to_string())
    }

    fn sandbox(error: impl ToString) -> Self {
        Self::Sandbox(error.to_string())
    }
}

/// Runs a command to its end, and returns once all that it started has ended too.
///
/// `on_output` gets plain text as it comes, up to a cap. Dropping the future ends the command as `stop` does.
pub(crate) async fn run(
    launch: Launch,
    on_output: impl FnMut(String) + Send,
    stop: CancellationToken,
) -> Result<Finished, Error> {
    run_on(Host::current, launch, on_output, stop).await
}

async fn run_on(
    host: impl FnOnce() -> Host + Send + 'static,
    launch: Launch,
    mut on_output: impl FnMut(String) + Send,
    stop: CancellationToken,
) -> Result<Finished, Error> {
    let stop = stop.child_token();
    let _stop_when_dropped = stop.clone().drop_guard();
    let (sender, mut pieces) = mpsc::unbounded_channel();
    // The thread outlives a dropped future, so it always gets to clean up.
    let work = tokio::task::spawn_blocking(move || {
        execute::execute(&launch, host(), &mut |piece| drop(sender.send(piece)), &stop)
    });
    while let Some(piece) = pieces.recv().await {
        on_output(piece);
    }
    work.await.map_err(Error::start)?
}
