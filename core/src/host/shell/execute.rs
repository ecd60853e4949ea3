//! One command from start to clean-up, on one thread.

use std::io::{self, PipeReader, Read};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::host::Host;
use super::output::Output;
use super::private::Gauge;
use super::tree::{self, Tree};
use super::{ATTACHMENTS, Confinement, End, Error, Finished, Launch, powershell, sandbox};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// How long to go on reading from a pipe that a process beyond our reach holds open.
const DRAIN_LIMIT: Duration = Duration::from_millis(500);
const CHUNK_BYTES: usize = 16 * 1024;
const QUEUED_CHUNKS: usize = 4;

/// Nobody is there to page or to answer, and output should come as it happens.
const UNATTENDED: [(&str, &str); 7] = [
    ("TERM", "dumb"),
    ("NO_COLOR", "1"),
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("GIT_TERMINAL_PROMPT", "0"),
    // Else `git status` writes the index, and seems to have changed something.
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("PYTHONUNBUFFERED", "1"),
];

pub(crate) fn execute(
    launch: &Launch,
    host: Host,
    on_output: &mut dyn FnMut(String),
    stop: &CancellationToken,
) -> Result<Finished, Error> {
    let host = host.without_keys(&launch.secret_variables);
    let temp = launch.private.join("tmp");
    std::fs::create_dir(&temp).map_err(Error::start)?;
    let working = launch.scope.working.as_deref().unwrap_or(&temp);
    if !working.is_dir() {
        return Err(Error::Start(format!("the folder {} no longer exists", working.display())));
    }

    let shell = host.shell();
    let mut command = match launch.confinement {
        Confinement::Sandboxed { sandbox, network } => {
            sandbox::command(sandbox, network, launch, &host, &shell, working).map_err(Error::sandbox)?
        }
        Confinement::Unconfined => {
            let mut command = tree::command(&shell);
            command.env_clear().envs(&host.variables);
            command
        }
    };
    if cfg!(windows) {
        powershell::hand_over(&launch.command, &mut command);
    } else {
        command.args(["-c", "--", &launch.command]);
    }
    command.current_dir(working).env("PATH", &host.path).envs(UNATTENDED);
    command
        .envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, &temp)))
        .env("ATTACHMENTS", launch.private.join(ATTACHMENTS));

    let mut gauge = Gauge::new(&launch.private, launch.temp_bytes);
    let limit = |elapsed| {
        if elapsed >= launch.timeout { Some(End::TimedOut) } else { gauge.is_exceeded().then_some(End::TooMuchTemp) }
    };
    let (end, output) = watch(command, limit, on_output, stop).map_err(Error::start)?;
    Ok(Finished { end, output })
}

/// Runs a command from [`tree::command`] until it ends or has to, and ends all that it started. `limit` gets the time so far.
pub(crate) fn watch(
    mut command: Command,
    mut limit: impl FnMut(Duration) -> Option<End>,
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
        } else if let Some(end) = limit(started.elapsed()) {
            break end;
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
