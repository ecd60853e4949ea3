//! The tree is a job, which Windows ends when its handle closes, however that comes about.

use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

const CREATE_SUSPENDED: u32 = 0x0000_0004;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

#[expect(unsafe_code, reason = "`std` can start a process suspended, but cannot resume it")]
#[link(name = "ntdll")]
unsafe extern "system" {
    safe fn NtResumeProcess(process: RawHandle) -> i32;
}

pub(crate) struct Tie(Job);

impl Tie {
    pub(crate) fn new(shell: &Child) -> io::Result<Self> {
        let job = job()?;
        job.assign_process(shell.as_raw_handle() as isize)?;
        match NtResumeProcess(shell.as_raw_handle()) {
            0.. => Ok(Self(job)),
            status => Err(io::Error::other(format!("the process could not be resumed: {status:#x}"))),
        }
    }

    pub(crate) fn cut(self, _shell: &mut Child) {
        drop(self.0);
    }
}

pub(crate) fn prepare(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

/// Until it is in its job. What it started before that would stay outside.
pub(crate) fn hold_back(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED);
}

/// All that this process starts from now on ends with it.
pub(crate) fn tie_children() -> io::Result<()> {
    let job = job()?;
    job.assign_current_process()?;
    // Closing it would end this process too.
    std::mem::forget(job);
    Ok(())
}

fn job() -> io::Result<Job> {
    Ok(Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    use super::super::{Tree, command};

    #[test]
    fn a_grandchild_ends_with_the_tree() {
        let mut shell = command("cmd");
        shell.args(["/c", "cmd", "/k", "echo", "begun"]);
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut tree = Tree::spawn(shell).unwrap();
        let (_input_that_it_waits_for, output, _) = tree.take_pipes().unwrap();
        let (mut output, mut line) = (BufReader::new(output), String::new());
        output.read_line(&mut line).unwrap();
        assert_eq!(line.trim(), "begun");
        drop(tree);
        // The pipe ends only when nobody holds it.
        output.read_to_end(&mut Vec::new()).unwrap();
    }
}
