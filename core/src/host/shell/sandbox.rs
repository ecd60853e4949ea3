//! The operating systems' sandboxes, and which of them works here.

#[cfg_attr(windows, path = "sandbox/windows.rs")]
mod cell;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::execute::execute;
use super::host::Host;
use super::{Confinement, End, Finished, Launch, MAX_TEMP_BYTES, PrivateFolder};
use crate::base::path::Real;
use crate::host::scope::{Landmarks, Scope};
pub(super) use cell::command;

const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
/// Where a sandbox's own programs are looked for. The user's PATH may lead into a folder that commands can write.
const SYSTEM_PATH: &str = "/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sandbox {
    Bubblewrap,
    Landlock,
    Seatbelt,
}

impl Sandbox {
    /// The best first.
    pub(crate) const ALL: [Self; 3] = [Self::Bubblewrap, Self::Landlock, Self::Seatbelt];

    /// The sandbox that `WAGGLE_SANDBOX` names if that one works, else the best that does. Blocks the first time.
    pub fn probe() -> Option<Self> {
        Self::choose(&std::env::var("WAGGLE_SANDBOX").unwrap_or_default(), Self::is_available)
    }

    /// Whether a command really runs in it. Blocks the first time.
    pub fn is_available(self) -> bool {
        static TRIED: [OnceLock<bool>; Sandbox::ALL.len()] = [const { OnceLock::new() }; _];
        *TRIED[self as usize].get_or_init(|| self.runs_a_command())
    }

    /// Runs one of our own programs with no network. Of the user's files it has only `library` and `private`.
    pub(crate) fn around(self, program: &Path, library: Option<PathBuf>, private: &Path) -> io::Result<Command> {
        let program = program.real()?;
        // Those that this process was started with.
        let libraries = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let folders = std::env::split_paths(&libraries).filter(|folder| folder.is_absolute());
        let readable = folders.chain(library).chain([program.clone()]).collect();
        let mut command = cell::bare(self, readable, &self.launch("", private), &program)?;
        command.env("LD_LIBRARY_PATH", libraries).current_dir(private);
        Ok(command)
    }

    /// Landlock cannot take away within a folder what it grants for the whole.
    pub(crate) fn can_lock_files(self) -> bool {
        self != Self::Landlock
    }

    /// The same in every language.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bubblewrap => "Bubblewrap",
            Self::Landlock => "Landlock",
            Self::Seatbelt => "Seatbelt",
        }
    }

    fn choose(wanted: &str, works: impl Fn(Self) -> bool) -> Option<Self> {
        let named = Self::ALL.into_iter().filter(|sandbox| sandbox.name().eq_ignore_ascii_case(wanted));
        named.chain(Self::ALL).find(|&sandbox| works(sandbox))
    }

    fn launch(self, command: &str, private: &Path) -> Launch {
        Launch {
            command: command.into(),
            scope: Scope::default(),
            landmarks: Landmarks::default(),
            locked: Vec::new(),
            private: private.into(),
            temp_bytes: MAX_TEMP_BYTES,
            confinement: Confinement::Sandboxed { sandbox: self, network: false },
            timeout: PROBE_TIMEOUT,
            secret_variables: Vec::new(),
        }
    }

    fn runs_a_command(self) -> bool {
        let Ok(private) = PrivateFolder::create() else { return false };
        let launch = self.launch("echo > probe", private.path());
        let host = Host { path: SYSTEM_PATH.into(), ..Host::default() };
        let result = execute(&launch, host, &mut drop, &CancellationToken::new());
        tracing::info!(sandbox = self.name(), ?result, "tried a sandbox");
        matches!(result, Ok(Finished { end: End::Exited(0), .. }))
    }
}

#[cfg(test)]
mod tests {
    use super::Sandbox::{self, Bubblewrap, Landlock};

    #[test]
    fn the_variable_picks_a_sandbox_but_cannot_turn_it_off() {
        let both = [Bubblewrap, Landlock].as_slice();
        for (wanted, working, chosen) in [
            ("", both, Some(Bubblewrap)),
            ("landlock", both, Some(Landlock)),
            ("none", both, Some(Bubblewrap)),
            ("bubblewrap", &[Landlock], Some(Landlock)),
            ("", &[], None),
        ] {
            assert_eq!(Sandbox::choose(wanted, |sandbox| working.contains(&sandbox)), chosen, "{wanted}");
        }
    }
}
