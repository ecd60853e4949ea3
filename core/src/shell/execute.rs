//! One command from start to clean-up, on one thread.

use std::io::{self, PipeReader, Read};
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::host::Host;
use super::output::Output;
use super::sandbox::Cell;
use super::tree::{self, Tree};
use super::{Confinement, End, Error, Finished, Launch};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// How long to go on reading from a pipe that a process beyond our reach holds open.
const DRAIN_LIMIT: Duration = Duration::from_millis(500);
const CHUNK_BYTES: usize = 16 * 1024;
const QUEUED_CHUNKS: usize = 4;

/// Nobody is there to page or to answer, and output should come as it happens.
const UNATTENDED: [(&str, &str); 6] = [
    ("TERM", "dumb"),
    ("NO_COLOR", "1"),
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("PYTHONUNBUFFERED", "1"),
];

pub fn execute(
    launch: &Launch,
    host: Host,
    on_output: &mut dyn FnMut(String),
    stop: &CancellationToken,
) -> Result<Finished, Error> {
    let host = host.without_keys(&launch.secret_variables);
    let private = PrivateFolder::create().map_err(Error::start)?;
    let temp = private.0.path().join("tmp");
    std::fs::create_dir(&temp).map_err(Error::start)?;
    let working = launch.scope.working.as_deref().unwrap_or(&temp);
    if !working.is_dir() {
        return Err(Error::Start(format!("the folder {} no longer exists", working.display())));
    }

    let (shell, arguments) = host.shell(&launch.command);
    let (mut command, cell) = match launch.confinement {
        Confinement::Sandboxed { sandbox, network } => {
            let cell = Cell::new(sandbox, network, &launch.scope, &host, private.0.path()).map_err(Error::sandbox)?;
            (cell.command(&shell, working).map_err(Error::sandbox)?, Some(cell))
        }
        Confinement::Unconfined => {
            let mut command = tree::command(&shell);
            command.env_clear().envs(&host.variables);
            (command, None)
        }
    };
    command.args(arguments).current_dir(working).env("PATH", &host.path).envs(UNATTENDED);
    command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, &temp)));

    let watched = watch(command, launch.timeout, on_output, stop);
    let restored = cell.map(Cell::close).transpose()?.unwrap_or_default();
    let (end, output) = watched.map_err(Error::start)?;
    Ok(Finished { end, output, restored })
}

/// Runs a command from [`tree::command`] until it ends or has to, and ends all that it started.
pub fn watch(
    mut command: Command,
    timeout: Duration,
    on_output: &mut dyn FnMut(String),
    stop: &CancellationToken,
) -> io::Result<(End, String)> {
    if stop.is_cancelled() {
        return Ok((End::Stopped, String::new()));
    }
    // One pipe for both streams keeps their order.
    let (reader, writer) = io::pipe()?;
    command.stdout(writer.try_clone()?).stderr(writer);
    let chunks = read_in_background(reader)?;
    let mut tree = Tree::spawn(command)?;

    let started = Instant::now();
    let mut output = Output::new(on_output);
    let end = loop {
        match chunks.recv_timeout(WATCH_INTERVAL) {
            Ok(chunk) => output.push(&chunk),
            Err(RecvTimeoutError::Timeout) => output.show_unfinished_line(),
            Err(RecvTimeoutError::Disconnected) => thread::sleep(WATCH_INTERVAL),
        }
        if let Some(status) = tree.try_wait()? {
            break status.code().map_or(End::Signalled, End::Exited);
        } else if stop.is_cancelled() {
            break End::Stopped;
        } else if output.is_too_much() {
            break End::TooMuchOutput;
        } else if started.elapsed() >= timeout {
            break End::TimedOut;
        }
    };
    drop(tree);

    let ended = Instant::now();
    while let Some(chunk) = DRAIN_LIMIT.checked_sub(ended.elapsed()).and_then(|left| chunks.recv_timeout(left).ok()) {
        output.push(&chunk);
    }
    Ok((end, output.finish()))
}

fn read_in_background(mut pipe: PipeReader) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
    thread::Builder::new().name("shell-output".into()).spawn(move || {
        let mut buffer = [0; CHUNK_BYTES];
        loop {
            match pipe.read(&mut buffer) {
                Ok(length @ 1..) if sender.send(buffer[..length].to_vec()).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    })?;
    Ok(chunks)
}

/// A folder for one command, which only the user can enter. It is removed when dropped.
struct PrivateFolder(TempDir);

impl PrivateFolder {
    fn create() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("waggle-");
        // Sandboxes go by paths that are free of links.
        #[cfg(unix)]
        let folder = builder
            .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .tempdir_in(std::env::temp_dir().canonicalize()?);
        #[cfg(windows)]
        let folder = builder.tempdir();
        folder.map(Self)
    }
}

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        if let Err(error) = remove_folder(self.0.path()) {
            tracing::warn!(%error, folder = %self.0.path().display(), "a command's temp folder stays behind");
        }
    }
}

/// Removes a folder even if a command has made parts of it read-only, as Go does. Follows no link.
pub fn remove_folder(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        let mut closed = vec![folder.to_owned()];
        while let Some(folder) = closed.pop() {
            std::fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            let entries = folder.read_dir()?.flatten();
            closed.extend(
                entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()),
            );
        }
    }
    std::fs::remove_dir_all(folder)
}
