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

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use crate::host::shell::host::Host;
use crate::host::shell::{Launch, Sandbox};
use policy::Policy;
use toolchains::Toolchains;

pub(crate) struct Cell {
    sandbox: Sandbox,
    policy: Policy,
    variables: BTreeMap<OsString, OsString>,
}

impl Cell {
    pub(crate) fn new(sandbox: Sandbox, network: bool, launch: &Launch, host: &Host) -> io::Result<Self> {
        let toolchains = Toolchains::of(host, network);
        let variables = environment::prepare(host, &launch.scope, &toolchains, network, &launch.private)?;
        let mut policy = Policy::new(launch, host, &toolchains, network);
        if sandbox.can_lock_files() {
            git::lock(&launch.landmarks.repositories, &mut policy);
        }
        Ok(Self { sandbox, policy, variables })
    }

    /// Runs `program` inside. Further arguments are the program's.
    pub(crate) fn command(&self, program: &Path, working: &Path) -> io::Result<Command> {
        let mut command = match self.sandbox {
            #[cfg(target_os = "linux")]
            Sandbox::Bubblewrap => bubblewrap::command(&self.policy, program, working)?,
            #[cfg(target_os = "linux")]
            Sandbox::Landlock => landlock::command(&self.policy, program)?,
            #[cfg(not(target_os = "linux"))]
            Sandbox::Bubblewrap | Sandbox::Landlock => return Err(io::ErrorKind::Unsupported.into()),
            Sandbox::Seatbelt => seatbelt::command(&self.policy, program),
        };
        command.env_clear().envs(&self.variables).env("PWD", working);
        Ok(command)
    }
}
