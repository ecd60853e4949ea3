//! The desktops' own screenshot programs, each of which saves all monitors as one picture.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use process_control::{ChildExt, Control};

use super::Error;
use crate::media::picture::{self, Pixels};

/// A program, and the arguments that come before the file's name.
pub(super) type Tool<'a> = (&'a str, &'a [&'a str]);

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(10);
pub(super) const TOOLS: &[Tool<'_>] = &[
    ("grim", &[]),
    ("spectacle", &["--background", "--nonotify", "--fullscreen", "--output"]),
    ("gnome-screenshot", &["--file"]),
    ("import", &["-silent", "-window", "root"]),
    ("scrot", &[]),
    ("maim", &[]),
];

/// From the first installed tool whose picture `cut` accepts.
pub(super) fn capture(
    tools: &[Tool<'_>],
    time_limit: Duration,
    cut: impl Fn(Pixels) -> Option<Pixels>,
) -> Result<Pixels, Error> {
    let mut failures = Vec::new();
    for &tool @ (program, _) in tools.iter().filter(|(program, _)| which::which(program).is_ok()) {
        match run(tool, time_limit).map(&cut) {
            Ok(Some(pixels)) => return Ok(pixels),
            Ok(None) => failures.push(format!("{program}: its picture does not match the monitors")),
            Err(error) => failures.push(format!("{program}: {error}")),
        }
    }
    Err(if failures.is_empty() { Error::NoTool } else { Error::Failed(failures.join("; ")) })
}

fn run((program, arguments): Tool<'_>, time_limit: Duration) -> io::Result<Pixels> {
    let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
    // The log is no pipe, which a helper that outlives the tool would hold open.
    let (file, log) = (folder.path().join("screen.png"), folder.path().join("log"));
    let mut command = Command::new(program);
    command.args(arguments).arg(&file).stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
    let status = command.spawn()?.controlled().time_limit(time_limit).terminate_for_timeout().wait()?;
    let status = status.ok_or_else(|| io::Error::other("it took too long"))?;
    if !status.success() || !file.exists() {
        let log = crate::base::file::decode(&fs::read(log)?);
        let last_words = log.trim().lines().last().unwrap_or("it saved no picture");
        return Err(io::Error::other(format!("{last_words} ({status})")));
    }
    let pixels = picture::read(&fs::read(file)?).map_err(io::Error::other)?;
    // That is all that XWayland shows to the tools made for X11.
    if pixels.colors().iter().all(|color| matches!(color, [0, 0, 0, _])) {
        return Err(io::Error::other("its picture is all black"));
    }
    Ok(pixels)
}
