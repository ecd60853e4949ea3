//! A process and all that it starts. They end when the [`Tree`] is dropped, and when Waggle is killed.

#[cfg_attr(target_os = "linux", path = "tree/linux.rs")]
#[cfg_attr(all(unix, not(target_os = "linux")), path = "tree/unix.rs")]
#[cfg_attr(windows, path = "tree/windows.rs")]
mod platform;

use std::ffi::OsStr;
use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

#[cfg(windows)]
pub(crate) use platform::tie_children;

/// A command for [`Tree::spawn`]. It has no input, no terminal, and none of Waggle's open files.
pub(crate) fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    platform::prepare(&mut command);
    command
}

/// Stays on the thread that spawned it: on Linux, that thread's end is the tree's end.
pub(crate) struct Tree {
    root: Child,
    tie: Option<platform::Tie>,
}

impl Tree {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        #[cfg(windows)]
        platform::hold_back(&mut command);
        let mut root = command.spawn()?;
        let tie = platform::Tie::new(&root).inspect_err(|_| drop(root.kill().and_then(|()| root.wait())))?;
        Ok(Self { root, tie: Some(tie) })
    }

    /// Hands over the command's three streams, if all are piped.
    pub(crate) fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((self.root.stdin.take()?, self.root.stdout.take()?, self.root.stderr.take()?))
    }

    pub(crate) fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.root.try_wait()
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        if let Some(tie) = self.tie.take() {
            tie.cut(&mut self.root);
        }
        // Fails only if the process is gone.
        let _ = self.root.wait();
    }
}
