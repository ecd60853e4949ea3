//! The user's side of a command: home folder, variables, PATH and shell.

use std::collections::{BTreeMap, HashSet};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::{End, execute, tree};
use crate::chat::provider::Kind;

const LOGIN_TIMEOUT: Duration = Duration::from_secs(3);
/// Sets the answer apart from whatever the user's profile prints.
const MARK: &str = "waggle-path:";
const OTHER_KEY_VARIABLES: [&str; 2] = ["HF_TOKEN", "LLAMA_API_KEY"];

pub(crate) type Variables = BTreeMap<OsString, OsString>;

#[derive(Debug, Clone, Default)]
pub(crate) struct Host {
    #[cfg_attr(windows, expect(dead_code, reason = "only a sandbox needs it"))]
    pub home: Option<PathBuf>,
    pub path: OsString,
    pub variables: Variables,
}

impl Host {
    /// Blocks the first time.
    pub(crate) fn current() -> Self {
        Self { home: env::home_dir(), path: login_path().into(), variables: env::vars_os().collect() }
    }

    pub(crate) fn without_keys(mut self, secret: &[String]) -> Self {
        let usual = Kind::ALL.into_iter().flat_map(Kind::key_variables).chain(&OTHER_KEY_VARIABLES).copied();
        let keys: Vec<&str> = secret.iter().map(String::as_str).chain(usual.map(|name| -> &str { name })).collect();
        self.variables.retain(|name, _| !keys.iter().any(|key| name.eq_ignore_ascii_case(key)));
        self
    }

    pub(crate) fn shell(&self) -> PathBuf {
        let (best, usual) = if cfg!(windows) { ("pwsh", "powershell.exe") } else { ("bash", "/bin/sh") };
        let found = which::which_in_global(best, Some(&self.path)).ok().and_then(|mut found| found.next());
        found.unwrap_or_else(|| usual.into())
    }
}

/// The PATH that the user has in a terminal, even if Waggle was started from a launcher.
///
/// The first call blocks for up to three seconds while it asks the login shell.
pub(crate) fn login_path() -> &'static OsStr {
    static PATH: LazyLock<OsString> = LazyLock::new(|| {
        let shell = env::var_os("SHELL").unwrap_or_else(|| "/bin/sh".into());
        let login = if cfg!(unix) { ask_for_path(tree::command(shell), LOGIN_TIMEOUT) } else { None };
        merge(&env::var_os("PATH").unwrap_or_default(), login.unwrap_or_default().as_ref())
    });
    &PATH
}

fn ask_for_path(mut shell: std::process::Command, timeout: Duration) -> Option<String> {
    // Interactive, because version managers add themselves in .bashrc or .zshrc. This line suits fish too.
    shell.args(["-l", "-i", "-c", &format!("printf '\\n%s' {MARK}; printenv PATH")]);
    let limit = |elapsed: Duration| if elapsed >= timeout { Some(End::TimedOut) } else { None };
    let (_, output) = execute::watch(shell, limit, &mut drop, &CancellationToken::new()).ok()?;
    output.lines().find_map(|line| line.strip_prefix(MARK)).map(String::from)
}

/// What only Waggle's own PATH has goes first: the user chose it, as by activating a virtual environment.
fn merge(own: &OsStr, login: &OsStr) -> OsString {
    let login: Vec<_> = env::split_paths(login).collect();
    let chosen = env::split_paths(own).filter(|folder| !login.contains(folder));
    let mut seen = HashSet::new();
    let folders =
        chosen.chain(login.iter().cloned()).filter(|folder| folder.is_absolute() && seen.insert(folder.clone()));
    env::join_paths(folders).unwrap_or_else(|_| own.into())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn ask(profile: &str, timeout: Duration) -> Option<String> {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join(".profile"), profile).unwrap();
        let mut shell = tree::command("/bin/sh");
        shell.env_clear().env("HOME", home.path());
        ask_for_path(shell, timeout)
    }

    #[test]
    fn the_login_shell_is_heard_through_a_talkative_profile() {
        let path = ask("printf Welcome; export PATH='/my tools:/usr/bin:/bin'", Duration::from_secs(60));
        assert_eq!(path.as_deref(), Some("/my tools:/usr/bin:/bin"));
    }

    #[test]
    fn a_profile_that_hangs_is_given_up() {
        assert_eq!(ask("sleep 1000", Duration::from_millis(50)), None);
    }

    #[test]
    fn paths_are_merged() {
        for (own, login, merged) in [
            ("/usr/bin", "/shims:/usr/bin", "/shims:/usr/bin"),
            ("/venv:/usr/bin", "/shims:/usr/bin", "/venv:/shims:/usr/bin"),
            ("/a:.::/a", "", "/a"),
        ] {
            assert_eq!(merge(own.as_ref(), login.as_ref()), merged);
        }
    }
}
