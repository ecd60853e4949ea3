//! A sandbox, set up for one command.

#[cfg(target_os = "linux")]
mod bubblewrap;
mod environment;
mod git;
#[cfg(target_os = "linux")]
mod landlock;
mod policy;
mod seatbelt;
#[cfg(target_os = "linux")]
mod seccomp;
mod toolchains;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::host::shell::host::Host;
use crate::host::shell::{Launch, Sandbox};
use policy::Policy;
use toolchains::Toolchains;

/// Runs `program` inside. Further arguments are the program's.
pub(crate) fn command(
    sandbox: Sandbox,
    network: bool,
    launch: &Launch,
    host: &Host,
    program: &Path,
    working: &Path,
) -> io::Result<Command> {
    let toolchains = Toolchains::of(host, network);
    let variables = environment::prepare(host, launch, &toolchains, network)?;
    let mut policy = Policy::new(launch, host, &toolchains, network);
    if sandbox.can_lock_files() {
        git::lock(&launch.landmarks.repositories, &mut policy);
    }
    let mut command = enter(sandbox, &policy, program, working)?;
    command.envs(variables);
    Ok(command)
}

/// With no toolchains, home folder or variables.
pub(crate) fn bare(sandbox: Sandbox, readable: Vec<PathBuf>, launch: &Launch, program: &Path) -> io::Result<Command> {
    let (host, toolchains) = (
        Host { home: std::env::home_dir(), ..Host::default() },
        Toolchains { paths: readable, ..Toolchains::default() },
    );
    enter(sandbox, &Policy::new(launch, &host, &toolchains, false), program, &launch.private)
}

fn enter(sandbox: Sandbox, policy: &Policy, program: &Path, working: &Path) -> io::Result<Command> {
    let mut command = match sandbox {
        #[cfg(target_os = "linux")]
        Sandbox::Bubblewrap => bubblewrap::command(policy, program, working)?,
        #[cfg(target_os = "linux")]
        Sandbox::Landlock => landlock::command(policy, program)?,
        #[cfg(not(target_os = "linux"))]
        Sandbox::Bubblewrap | Sandbox::Landlock => return Err(io::ErrorKind::Unsupported.into()),
        Sandbox::Seatbelt => seatbelt::command(policy, program),
    };
    command.env_clear().env("PWD", working);
    Ok(command)
}
