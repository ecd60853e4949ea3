//! The tree is a process group. A watcher kills it when a pipe from Waggle closes, however that comes about.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

pub(crate) struct Tie(Child);

impl Tie {
    pub(crate) fn new(leader: &Child) -> io::Result<Self> {
        let mut watcher = super::command("/bin/sh");
        watcher.args(["-c", r#"read -r line; kill -s KILL -- "-$0""#, &leader.id().to_string()]).env_clear();
        watcher.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub(crate) fn cut(mut self, leader: &mut Child) {
        // Waiting closes the pipe. Each call fails only if the process is gone.
        let _ = self.0.wait();
        let _ = leader.kill();
    }
}

#[expect(unsafe_code, reason = "only the child itself can leave the terminal, between fork and exec")]
pub(crate) fn prepare(command: &mut Command) {
    // SAFETY: the closure only makes system calls, and none of them touches memory.
    unsafe {
        command.pre_exec(|| {
            // The store's file, for one, is opened without this flag.
            for file in 3..libc::getdtablesize() {
                libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            if libc::setsid() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
        })
    };
}
