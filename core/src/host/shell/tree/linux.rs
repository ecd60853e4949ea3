//! The root of the tree is a keeper: a fork of Waggle that is the command's parent, and stays outside the sandbox.
//!
//! The kernel hands the keeper every orphan below it, so neither `setsid` nor a double fork leads away from it.
//! It ends them all when the command exits, on SIGTERM, or when Waggle dies, and then exits as the command did.
//!
//! All but [`Tie`] and [`prepare`] runs in the fork of a threaded process, so it must not allocate or take a lock.

#![expect(unsafe_code, reason = "the keeper is made between fork and exec")]

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::{io, ptr};

use rustix::fs::{Mode, OFlags, RawDir};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};

pub(crate) struct Tie(Pid);

impl Tie {
    pub(crate) fn new(keeper: &Child) -> io::Result<Self> {
        Ok(Self(Pid::from_child(keeper)))
    }

    pub(crate) fn cut(self, keeper: &mut Child) {
        // Once it has been waited for, its id may be another process's.
        if matches!(keeper.try_wait(), Ok(None)) {
            let _ = process::kill_process(self.0, Signal::TERM);
            let _ = process::kill_process(self.0, Signal::CONT);
        }
    }
}

pub(crate) fn prepare(command: &mut Command) {
    let waggle = process::getpid();
    // SAFETY: `split` only makes system calls, with buffers on the stack.
    unsafe { command.pre_exec(move || split(waggle)) };
}

/// Returns only in the process that is to become the command.
fn split(waggle: Pid) -> io::Result<()> {
    process::setsid()?;
    match process::set_child_subreaper(Some(process::getpid())) {
        // qemu does not pass this call on. No sandbox works there either, and the process group is still ended.
        Ok(()) | Err(Errno::INVAL) => {}
        Err(error) => return Err(error.into()),
    }
    let usual_mask = set_mask(&all_signals());
    die_with(waggle, Signal::TERM)?;
    // The store's file, for one, is opened without this flag.
    // SAFETY: setting a descriptor's flag touches no memory.
    for_each_open_file(|file| _ = (file > 2).then(|| unsafe { libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC) }))?;

    let keeper = process::getpid();
    // SAFETY: this process has one thread.
    let forked = unsafe { libc::fork() };
    if forked < 0 {
        return Err(io::Error::last_os_error());
    }
    if let Some(command) = Pid::from_raw(forked) {
        keep(command);
    }
    set_mask(&usual_mask);
    // In a group of its own, the command's `kill 0` spares the keeper.
    process::setpgid(None, None)?;
    die_with(keeper, Signal::KILL)
}

fn die_with(parent: Pid, signal: Signal) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(signal))?;
    if process::getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
}

fn keep(command: Pid) -> ! {
    // Among them are Waggle's locks, and the pipe whose closing tells it that the command has started.
    // SAFETY: this function never returns to the code that owns the descriptors.
    let _ = for_each_open_file(|file| _ = unsafe { libc::close(file) });
    let code = wait_for(command);
    let _ = process::kill_process_group(command, Signal::KILL);
    // Each death hands over the next generation.
    while reap(|_, _| {}) && kill_children() {
        let _ = process::wait(WaitOptions::empty());
    }
    if code.is_none() {
        let _ = process::kill_process(process::getpid(), Signal::KILL);
    }
    // SAFETY: `_exit` runs none of Waggle's exit handlers.
    unsafe { libc::_exit(code.unwrap_or(1)) }
}

/// The command's exit code, unless it dies of a signal or the keeper is told to end it.
fn wait_for(command: Pid) -> Option<i32> {
    let mut ended = None;
    // SAFETY: the set is initialised, and the call accepts null for the details.
    while ended.is_none() && unsafe { libc::sigwaitinfo(&all_signals(), ptr::null_mut()) } != libc::SIGTERM {
        reap(|child, code| ended = ended.or((child == command).then_some(code)));
    }
    ended.flatten()
}

/// Collects the children that have ended. Returns whether any are left.
fn reap(mut on_end: impl FnMut(Pid, Option<i32>)) -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some((child, status))) => on_end(child, status.exit_status()),
            Ok(None) => return true,
            Err(_) => return false,
        }
    }
}

/// Returns whether there was one that may be killed, which a child of `sudo` may not.
fn kill_children() -> bool {
    let only_ask = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let mut has_killed = false;
    let _ = for_each_number(c"/proc", |number, _| {
        let child = Pid::from_raw(number).filter(|&id| process::waitid(WaitId::Pid(id), only_ask).is_ok());
        has_killed |= child.is_some_and(|child| process::kill_process(child, Signal::KILL).is_ok());
    });
    has_killed
}

fn for_each_open_file(mut visit: impl FnMut(RawFd)) -> io::Result<()> {
    for_each_number(c"/proc/self/fd", |file, listing| {
        if file != listing {
            visit(file);
        }
    })
}

/// Visits the entries whose name is a number. The second argument is the descriptor of the listing itself.
fn for_each_number(folder: &CStr, mut visit: impl FnMut(i32, RawFd)) -> io::Result<()> {
    let folder = rustix::fs::open(folder, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
    let mut buffer = [MaybeUninit::uninit(); 4096];
    let mut entries = RawDir::new(&folder, &mut buffer);
    while let Some(entry) = entries.next() {
        if let Some(number) = entry?.file_name().to_str().ok().and_then(|name| name.parse().ok()) {
            visit(number, folder.as_raw_fd());
        }
    }
    Ok(())
}

fn all_signals() -> libc::sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: a set of zeros is valid, and the call fills it.
    unsafe {
        libc::sigfillset(set.as_mut_ptr());
        set.assume_init()
    }
}

/// Returns the mask that was in force.
fn set_mask(blocked: &libc::sigset_t) -> libc::sigset_t {
    let mut before = *blocked;
    // SAFETY: both pointers are to valid sets.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, blocked, &mut before) };
    before
}
