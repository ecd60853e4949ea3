//! The keeper: a small process that is llama-server's parent, and ends it once no Waggle process needs it.
//!
//! No process that uses the server can be its parent: it may be killed, or end while another still needs the server.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::thread;
use std::time::Duration;

use super::shared::{Lock, Order, Shared};

/// The first argument with which Waggle's executable is to call [`keep`] instead of doing anything else.
pub const KEEPER_COMMAND: &str = "llama-keeper";

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const START_INTERVAL: Duration = Duration::from_millis(5);

/// The keeper's `main`. `arguments` are those after [`KEEPER_COMMAND`].
pub fn keep(mut arguments: impl Iterator<Item = OsString>) -> ExitCode {
    let folder = arguments.next().ok_or_else(|| io::Error::other("this command is for Waggle's own use"));
    match folder.and_then(|folder| serve(&Shared::new(folder.into()))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log(format_args!("{KEEPER_COMMAND}: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// Starts a keeper for `order`, and returns once it is at work or has ended.
pub(super) fn start(executable: &Path, shared: &Shared, order: &Order) -> io::Result<()> {
    let log = shared.place(order)?;
    let mut command = Command::new(executable);
    command.arg(KEEPER_COMMAND).arg(shared.folder()).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    let mut keeper = detach(&mut command).spawn().map_err(|error| naming(executable, &error))?;
    while !shared.has_keeper()? && keeper.try_wait()?.is_none() {
        thread::sleep(START_INTERVAL);
    }
    // A child that nobody waits for stays in the process table.
    thread::Builder::new().name(KEEPER_COMMAND.into()).spawn(move || keeper.wait()).map(drop)
}

fn serve(shared: &Shared) -> io::Result<()> {
    #[cfg(windows)]
    crate::host::shell::tree::tie_children()?;
    let _keeper = shared.wait_for(Lock::Keeper)?;
    let Some(order) = shared.order()? else { return Ok(()) };
    // Failures are logged while the lock is held: its release is the signal to read the log.
    let _newcomers_wait = watch(shared, &order).inspect_err(|error| log(format_args!("{error}")));
    if shared.order()?.as_ref() == Some(&order) {
        shared.withdraw()?;
    }
    Ok(())
}

/// Runs the server until it ends or has to. Returns the users' lock if the last user is gone.
fn watch(shared: &Shared, order: &Order) -> io::Result<Option<File>> {
    let program = order.program();
    let mut server = Running(server_command(shared, order).spawn().map_err(|error| naming(program, &error))?);
    while shared.order()?.as_ref() == Some(order) {
        if let Some(status) = server.0.try_wait()? {
            return Err(io::Error::other(format!("{} ended ({status})", program.display())));
        }
        if let Some(users) = shared.try_exclusive(Lock::Users)? {
            return Ok(Some(users));
        }
        thread::sleep(WATCH_INTERVAL);
    }
    Ok(None)
}

fn server_command(shared: &Shared, order: &Order) -> Command {
    let Order { setup, port, key, cpu_program } = order;
    let mut command = command(order.program());
    command.arg("--model").arg(&setup.model);
    if let Some(mmproj) = &setup.mmproj {
        command.arg("--mmproj").arg(mmproj);
    }
    command.args(["--host", &Ipv4Addr::LOCALHOST.to_string(), "--port", &port.to_string()]);
    command.args(["--ctx-size", &setup.context_window.to_string(), "--jinja"]);
    command.arg("--slot-save-path").arg(shared.prefixes());
    if cpu_program.is_some() {
        command.args(["--device", "none"]);
    }
    // It reports progress, and notices a Stop, only between batches. It computes no more than this at once anyway.
    if env::var_os("LLAMA_ARG_BATCH").or(env::var_os("LLAMA_ARG_UBATCH")).is_none() {
        command.env("LLAMA_ARG_BATCH", "512");
    }
    // Other users can read a process's arguments, but not its environment.
    command.env("LLAMA_API_KEY", key);
    #[cfg(target_os = "linux")]
    die_with_keeper(&mut command);
    command
}

/// For a llama-server. On Windows it needs the Visual C++ runtime, which the installer puts beside Waggle.
pub(super) fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    if cfg!(windows)
        && let Ok(waggle) = env::current_exe()
    {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain(waggle.parent().map(Path::to_owned));
        command.env("PATH", env::join_paths(folders).unwrap_or_else(|_| path.clone()));
    }
    detach(&mut command);
    command
}

/// A server that is killed when it goes out of scope. It has nothing to save.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(Some(_))) {
            return;
        }
        // The program may be a script that has started the real one. Each call fails only if the process is gone.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "only the child itself can ask for the signal, between fork and exec")]
fn die_with_keeper(command: &mut Command) {
    use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};

    let keeper = getpid();
    let ask_for_signal = move || {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        if getppid() == Some(keeper) { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    };
    // SAFETY: the closure makes two system calls, and neither allocates nor takes a lock.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, ask_for_signal) };
}

/// Keeps a terminal's Ctrl+C from reaching the process, and on Windows gives it no console window.
fn detach(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    }
    command
}

fn naming(program: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", program.display()))
}

/// The keeper's standard error is the server's log. On a full disk, `eprintln!` would panic.
fn log(line: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "{line}");
}
