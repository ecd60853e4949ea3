//! The tree is a job, which Windows ends when its handle closes, however that comes about.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(crate) struct Tie(Job);

impl Tie {
    pub(crate) fn new(shell: &Child) -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_process(shell.as_raw_handle() as isize)?;
        Ok(Self(job))
    }

    pub(crate) fn cut(self, _shell: &mut Child) {
        drop(self.0);
    }
}

pub(crate) fn prepare(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}
