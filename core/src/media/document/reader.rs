//! The reader: a process for one PDF, so that a crash, a hang or a hunger for memory ends nothing else.
//!
//! It takes an [`Order`] as its argument and the PDF on standard input. Its last line of output is a `Result` in JSON.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use pdfium_render::prelude::Pdfium;
use process_control::{ChildExt, Control};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Error, MAX_PDF_BYTES, pdf};
use crate::chat::media::ImageFormat;
use crate::media::picture::Prepared;

/// The first argument with which Waggle's executable is to call [`serve`] instead of doing anything else.
pub const READER_COMMAND: &str = "pdf-reader";

const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory_bytes: 1_500_000_000 };
const WATCH_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct Reader<'a> {
    pub program: &'a Path,
    pub limits: Limits,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Limits {
    pub time: Duration,
    pub memory_bytes: u64,
}

#[derive(Serialize, Deserialize)]
struct Order {
    job: Job,
    limits: Limits,
}

#[derive(Serialize, Deserialize)]
enum Job {
    Text,
    Pictures { count: usize },
}

#[derive(Serialize, Deserialize)]
struct Picture {
    format: ImageFormat,
    base64: String,
    width: u32,
    height: u32,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(program: &'a Path) -> Self {
        Self { program, limits: LIMITS }
    }

    pub(crate) fn text(&self, bytes: &[u8]) -> Result<Vec<String>, Error> {
        self.ask(Job::Text, bytes)
    }

    pub(crate) fn pictures(&self, bytes: &[u8], count: usize) -> Result<Vec<Prepared>, Error> {
        self.ask::<Vec<Picture>>(Job::Pictures { count }, bytes)?.into_iter().map(Picture::unpack).collect()
    }

    fn ask<T: DeserializeOwned>(&self, job: Job, bytes: &[u8]) -> Result<T, Error> {
        if bytes.len() > MAX_PDF_BYTES {
            return Err(Error::TooLarge);
        }
        let failed = |error: io::Error| Error::Reader(format!("{}: {error}", self.program.display()));
        let output = self.run(&Order { job, limits: self.limits }, bytes).map_err(failed)?.ok_or(Error::Timeout)?;
        let answer = output.stdout.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        serde_json::from_slice(answer).unwrap_or_else(|_| {
            tracing::warn!("the PDF reader ended without an answer ({})", output.status);
            Err(Error::Damaged)
        })
    }

    /// `None` when the time is up.
    fn run(&self, order: &Order, bytes: &[u8]) -> io::Result<Option<process_control::Output>> {
        let mut command = Command::new(self.program);
        command.arg(READER_COMMAND).arg(serde_json::to_string(order)?);
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let mut reader = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let input = reader.stdin.take();
        thread::scope(|scope| {
            // Writing fails only if the reader has ended, and then its answer says why.
            scope.spawn(|| input.map(|mut input| input.write_all(bytes)));
            reader.controlled_with_output().time_limit(order.limits.time).terminate_for_timeout().wait()
        })
    }
}

/// The reader's `main`. `arguments` are those after [`READER_COMMAND`].
pub fn serve(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let order = arguments.next().and_then(|order| serde_json::from_slice(order.as_encoded_bytes()).ok());
    let Some(Order { job, limits }) = order else {
        eprintln!("{READER_COMMAND}: this command is for Waggle's own use");
        return ExitCode::FAILURE;
    };
    thread::spawn(move || {
        let breach = wait_for_breach(limits);
        // Held to the end, so that no other answer follows.
        let mut output = io::stdout().lock();
        let _ = writeln!(output, "{}", json!(Err::<(), _>(breach)));
        process::exit(1)
    });
    let answer = json!(work(job)).to_string();
    writeln!(io::stdout(), "{answer}").map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Where libpdfium is for the executable `program`: in a build folder, a Linux package or a macOS bundle.
pub fn find_library(program: &Path) -> Option<PathBuf> {
    let program = program.canonicalize().ok()?;
    let folder = program.parent()?;
    let above = folder.parent().unwrap_or(folder);
    // Only cargo's test binaries look straight above them, where a stranger's library could be otherwise.
    let beside = if folder.ends_with("deps") { above } else { folder };
    [beside, &above.join("lib/waggle"), &above.join("Frameworks")]
        .into_iter()
        .map(Pdfium::pdfium_platform_library_name_at_path)
        .find(|library| library.is_file())
}

fn work(job: Job) -> Result<Value, Error> {
    let failed = |error: io::Error| Error::Reader(error.to_string());
    let library = find_library(&env::current_exe().map_err(failed)?).ok_or(Error::LibraryMissing)?;
    let pdfium = pdf::load(&library)?;
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(failed)?;
    let document = pdf::open(&pdfium, &bytes)?;
    Ok(match job {
        Job::Text => pdf::text(&document)?.into(),
        Job::Pictures { count } => json!(Vec::from_iter(pdf::pictures(&document, count)?.iter().map(Picture::pack))),
    })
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

impl Picture {
    fn pack(&Prepared { format, ref data, width, height }: &Prepared) -> Self {
        Self { format, base64: BASE64_STANDARD.encode(data), width, height }
    }

    fn unpack(self) -> Result<Prepared, Error> {
        let data = BASE64_STANDARD.decode(self.base64).map_err(|_| Error::Damaged)?;
        Ok(Prepared { format: self.format, data, width: self.width, height: self.height })
    }
}
