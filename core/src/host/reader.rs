//! The reader: a process for one document, so that a crash, a hang or a hunger for memory ends nothing else. Where
//! there is a sandbox it runs in there, with no network and none of the user's files.
//!
//! It takes an [`Order`] as its argument. Its last line of output is a `Result` in JSON.

#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{fs, panic, thread};

use process_control::{ChildExt, Control};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::shell::{PrivateFolder, Sandbox, tree};
use crate::chat::media::Unreadable as Error;
use crate::media::document::{self, Converted, Format, MAX_BYTES};

/// The first argument with which Waggle's executable is to call [`serve`] instead of doing anything else.
pub const COMMAND: &str = "document-reader";

const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory_bytes: 1_500_000_000 };
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

struct Reader<'a> {
    program: &'a Path,
    limits: Limits,
    sandbox: Option<Sandbox>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Limits {
    time: Duration,
    memory_bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Order {
    /// The reader deletes it. Bubblewrap needs the standard input for itself.
    file: PathBuf,
    format: Format,
    limits: Limits,
}

/// `program` is Waggle's executable. Blocks.
pub(crate) fn read(bytes: &[u8], format: Format, program: &Path) -> Result<Converted, Error> {
    if format == Format::Text {
        return document::convert(bytes, &format);
    }
    Reader { program, limits: LIMITS, sandbox: Sandbox::probe() }.read(bytes, format)
}

impl Reader<'_> {
    fn read(&self, bytes: &[u8], format: Format) -> Result<Converted, Error> {
        if bytes.len() > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        let failed = |error: io::Error| Error::Reader(format!("{}: {error}", self.program.display()));
        let private = PrivateFolder::create().map_err(failed)?;
        let order = Order { file: private.path().join("document"), format, limits: self.limits };
        fs::write(&order.file, bytes).map_err(failed)?;
        let output = self.run(&order, private.path()).map_err(failed)?.ok_or(Error::Timeout)?;
        let answer = output.stdout.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        serde_json::from_slice(answer).unwrap_or_else(|_| {
            tracing::warn!("the reader ended without an answer ({})", output.status);
            // If it never came to the file, the file is not to blame.
            let complaint = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            Err(if order.file.exists() && !complaint.is_empty() { Error::Reader(complaint) } else { Error::Damaged })
        })
    }

    /// `None` when the time is up.
    fn run(&self, order: &Order, private: &Path) -> io::Result<Option<process_control::Output>> {
        let mut command = match self.sandbox {
            Some(sandbox) => sandbox.around(self.program, document::find_library(self.program), private)?,
            None => tree::command(self.program),
        };
        command.arg(COMMAND).arg(serde_json::to_string(order)?).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn()?.controlled_with_output().time_limit(order.limits.time).terminate_for_timeout().wait()
    }
}

/// The reader's `main`. `arguments` are those after [`COMMAND`].
pub fn serve(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let order = arguments.next().and_then(|order| serde_json::from_slice(order.as_encoded_bytes()).ok());
    let Some(Order { file, format, limits }) = order else {
        eprintln!("{COMMAND}: this command is for Waggle's own use");
        return ExitCode::FAILURE;
    };
    thread::spawn(move || {
        let breach = wait_for_breach(limits);
        // Held to the end, so that no other answer follows.
        let mut output = io::stdout().lock();
        let _ = writeln!(output, "{}", json!(Err::<(), _>(breach)));
        process::exit(1)
    });
    let bytes = fs::read(&file).and_then(|bytes| fs::remove_file(&file).map(|()| bytes));
    let answer = bytes
        .map_err(|error| Error::Reader(error.to_string()))
        .and_then(|bytes| panic::catch_unwind(|| document::convert(&bytes, &format)).unwrap_or(Err(Error::Damaged)));
    let answer = serde_json::to_string(&answer).unwrap_or_default();
    writeln!(io::stdout(), "{answer}").map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The reader watches itself: macOS enforces no memory limit, and the parent may be gone when the time is up.
fn wait_for_breach(limits: Limits) -> Error {
    let mut system = match System::new() {
        Ok(system) => system,
        Err(error) => return Error::Reader(error.to_string()),
    };
    let (start, this) = (Instant::now(), Pid::from_u32(process::id()));
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    while start.elapsed() < limits.time {
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[this]), false, memory_only);
        if system.process(this).is_some_and(|process| process.memory() > limits.memory_bytes) {
            return Error::TooLarge;
        }
        thread::sleep(WATCH_INTERVAL);
    }
    Error::Timeout
}
