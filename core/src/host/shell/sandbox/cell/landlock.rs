//! Landlock: the command sees the real system, and the kernel refuses what was not granted. Seccomp adds the rest.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::policy::Policy;
use super::seccomp::{self, Sockets};
use crate::host::scope::Access;
use crate::host::shell::tree;

/// Before this version, of Linux 6.2, any file could be truncated.
const REQUIRED: ABI = ABI::V3;
/// Adds devices' controls, and keeps signals inside.
const WANTED: ABI = ABI::V6;
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
/// With no namespace of its own, these would reach other programs' shared memory and queues.
const SHARED_WITH_DESKTOP: [i64; 6] =
    [libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl, libc::SYS_semctl];

#[expect(unsafe_code, reason = "only the child itself can enter the sandbox, between fork and exec")]
pub(crate) fn command(policy: &Policy, program: &Path) -> io::Result<Command> {
    let mut ruleset = Some(ruleset(policy).map_err(io::Error::other)?);
    let sockets = if policy.network { Sockets::Internet } else { Sockets::None };
    let filter = seccomp::filter(sockets, &SHARED_WITH_DESKTOP)?;
    let enter = move || {
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        ruleset.take().ok_or(io::ErrorKind::InvalidInput)?.restrict_self().map_err(|_| io::Error::last_os_error())?;
        seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error())
    };
    let mut command = tree::command(program);
    // SAFETY: the closure makes system calls with what was built beforehand, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(enter) };
    Ok(command)
}

fn ruleset(policy: &Policy) -> Result<RulesetCreated, RulesetError> {
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(REQUIRED))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(WANTED))?
        .scope(landlock::Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate))?
        // Landlock itself keeps the environment, memory and files of processes outside from being read here.
        .add_rules(path_beneath_rules(["/proc"], rights(Some(Access::ReadOnly))))?;
    for (path, access) in grants(policy) {
        ruleset = ruleset.add_rules(path_beneath_rules([path], access))?;
    }
    Ok(ruleset)
}

/// A grant holds for all beneath it. So a folder with something stricter inside gets only what that may have,
/// and its entries are granted one by one.
fn grants(policy: &Policy) -> Vec<(PathBuf, BitFlags<AccessFs>)> {
    let mut grants = Vec::new();
    let mut open: Vec<_> =
        policy.rules.iter().filter(|(_, access)| access.is_some()).map(|(path, _)| path.clone()).collect();
    while let Some(path) = open.pop() {
        let access = policy.access(&path);
        let inner = policy.rules.iter().filter(|(inner, _)| inner.starts_with(&path));
        let strictest = inner.map(|(_, access)| *access).fold(access, Ord::min);
        if strictest < access {
            let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            // Granting a link would grant its target.
            open.extend(entries.filter(|entry| !entry.is_symlink() && !policy.rules.contains_key(entry)));
        }
        grants.push((path, rights(strictest) | AccessFs::ReadDir));
    }
    grants
}

fn rights(access: Option<Access>) -> BitFlags<AccessFs> {
    match access {
        None => BitFlags::EMPTY,
        Some(Access::ReadOnly) => AccessFs::from_read(WANTED),
        Some(Access::Writable) => AccessFs::from_all(WANTED) & !(AccessFs::MakeChar | AccessFs::MakeBlock),
    }
}
