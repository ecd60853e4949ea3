//! A sandbox, set up for one command.

#[cfg(target_os = "linux")]
mod bubblewrap;
mod environment;
mod git;
#[cfg(target_os = "linux")]
mod landlock;
mod policy;
mod saved;
mod search;
mod seatbelt;
#[cfg(target_os = "linux")]
mod seccomp;
mod toolchains;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::scope::Scope;
use crate::shell::host::Host;
use crate::shell::{Error, Sandbox};
use policy::Policy;
use toolchains::Toolchains;

/// Each one slows the start of every command. Those past this number are restored afterwards instead.
const MAX_LOCKED_REPOSITORIES: usize = 100;

pub struct Cell {
    sandbox: Sandbox,
    policy: Policy,
    variables: BTreeMap<OsString, OsString>,
    git: git::Guard,
}

impl Cell {
    /// `private` is the command's own folder.
    pub fn new(sandbox: Sandbox, network: bool, scope: &Scope, host: &Host, private: &Path) -> io::Result<Self> {
        let found = search::search(scope);
        // Landlock cannot take away within a folder what it grants for the whole.
        let lockable = if sandbox == Sandbox::Landlock { 0 } else { MAX_LOCKED_REPOSITORIES };
        let git = git::Guard::new(scope, &found.repositories, lockable)?;
        let toolchains = Toolchains::of(host, network);
        let variables = environment::prepare(host, scope, &toolchains, network, private)?;
        let mut policy = Policy::new(scope, host, &toolchains, &found, private, network);
        git.lock(&mut policy);
        Ok(Self { sandbox, policy, variables, git })
    }

    /// Runs `program` inside. Further arguments are the program's.
    pub fn command(&self, program: &Path, working: &Path) -> io::Result<Command> {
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

    /// Takes back what the sandbox could not prevent, and returns those paths. All processes must have ended.
    pub fn close(self) -> Result<Vec<PathBuf>, Error> {
        self.git.restore()
    }
}
