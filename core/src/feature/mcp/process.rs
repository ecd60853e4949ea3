//! A server that is a program on this machine.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{env, thread};

use bytes::Bytes;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::io::StreamReader;
use tokio_util::sync::CancellationToken;

use super::entry::Program;
use super::http_client::MAX_ANSWER_BYTES;
use super::{Error, unblocked};
use crate::base::file::typed_path;
use crate::base::json;
use crate::host::shell::login_path;
use crate::host::shell::tree::{self, Tree};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
/// How long a program has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(1);
const LOG_BYTES: usize = 16 * 1024;

/// Who and where the user is, how to reach the desktop and the network, and what Windows programs need to start.
pub(crate) const INHERITED: &str = "HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TZ TMPDIR \
    XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR DISPLAY WAYLAND_DISPLAY XAUTHORITY \
    HTTP_PROXY HTTPS_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS \
    APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES COMSPEC PATHEXT SYSTEMDRIVE SYSTEMROOT WINDIR TEMP TMP \
    HOMEDRIVE HOMEPATH USERNAME USERPROFILE PROCESSOR_ARCHITECTURE";

type Pipes = (process::ChildStdout, process::ChildStdin);

/// The program and all that it has started end when this is dropped.
pub(crate) struct Process {
    keep_alive: mpsc::Sender<()>,
    gone: CancellationToken,
}

impl Process {
    pub(crate) async fn start(
        program: Program,
        log: Log,
    ) -> Result<(Self, (impl AsyncRead + Send + Unpin + use<>, ChildStdin)), Error> {
        let command = unblocked(move || command(&program)).await?;
        let (keep_alive, dropped) = mpsc::channel();
        let (report, started) = oneshot::channel();
        let gone = CancellationToken::new();
        let at_end = gone.clone().drop_guard();
        // A tree ends with the thread that spawned it, so a pool's thread will not do.
        let keep = move || {
            let _at_end = at_end;
            match spawn(command, log) {
                Err(error) => drop(report.send(Err(error))),
                Ok((mut tree, pipes)) => {
                    drop(report.send(Ok(pipes)));
                    while dropped.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout)
                        && matches!(tree.try_wait(), Ok(None))
                    {}
                }
            }
        };
        thread::Builder::new().name("mcp-server".into()).spawn(keep).map_err(unstartable)?;
        let (output, input) = started.await.map_err(|_| Error::Ended)?.map_err(unstartable)?;
        let output = ChildStdout::from_std(output).map_err(unstartable)?;
        let input = ChildStdin::from_std(input).map_err(unstartable)?;
        Ok((Self { keep_alive, gone }, (mended(output), input)))
    }

    /// For when its input has been closed.
    pub(crate) async fn end(self) {
        if timeout(GRACE, self.gone.cancelled()).await.is_err() {
            drop(self.keep_alive);
            self.gone.cancelled().await;
        }
    }
}

/// Line by line, without the half characters that would fail a whole message.
fn mended(output: ChildStdout) -> impl AsyncRead + Send + Unpin {
    let lines = futures::stream::try_unfold(BufReader::new(output), |mut output| async {
        let mut line = Vec::new();
        let length = (&mut output).take(MAX_ANSWER_BYTES as u64).read_until(b'\n', &mut line).await?;
        io::Result::Ok((length > 0).then(|| (Bytes::from(json::mended(&String::from_utf8_lossy(&line))), output)))
    });
    StreamReader::new(Box::pin(lines))
}

/// Blocks.
fn command(program: &Program) -> Result<Command, Error> {
    let home = env::home_dir().filter(|home| home.is_dir()).unwrap_or_else(env::temp_dir);
    let folder: PathBuf = program.folder.as_ref().map_or_else(|| home.clone(), |folder| home.join(typed_path(folder)));
    if !folder.is_dir() {
        return Err(Error::Entry { key: "cwd" });
    }
    let path = program.variables.get("PATH").map_or_else(|| login_path(), |path| path.as_ref());
    let find = |path| which::which_in(typed_path(&program.command), Some(path), &folder);
    let executable = find(path).or_else(|_| find(login_path())).map_err(|_| {
        // A whole command line, put here by mistake, may hold a secret.
        let mut words = program.command.split_whitespace();
        Error::NoProgram(words.next().into_iter().chain(words.next().map(|_| "…")).collect::<Vec<_>>().join(" "))
    })?;

    let inherited = env::vars_os().filter(|(name, _)| INHERITED.split(' ').any(|it| name.eq_ignore_ascii_case(it)));
    let mut command = tree::command(executable);
    command.args(&program.arguments).current_dir(folder);
    command.env_clear().envs(inherited).env("PATH", path).envs(&program.variables);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(command)
}

fn spawn(command: Command, mut log: Log) -> io::Result<(Tree, Pipes)> {
    let mut tree = Tree::spawn(command)?;
    let (input, output, mut errors) = tree.take_pipes().ok_or(io::ErrorKind::BrokenPipe)?;
    thread::Builder::new().name("mcp-log".into()).spawn(move || io::copy(&mut errors, &mut log))?;
    Ok((tree, (output, input)))
}

fn unstartable(error: io::Error) -> Error {
    Error::Unreachable(error.to_string())
}

/// The end of a program's standard error.
#[derive(Clone, Default)]
pub(crate) struct Log(Arc<Mutex<VecDeque<u8>>>);

impl Log {
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(self.bytes().make_contiguous()).into_owned()
    }

    fn bytes(&self) -> MutexGuard<'_, VecDeque<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Log {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes();
        bytes.extend(more);
        let excess = bytes.len().saturating_sub(LOG_BYTES);
        bytes.drain(..excess);
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
