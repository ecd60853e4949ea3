//! What a command may reach, in terms that each sandbox translates into its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::toolchains::{self, Toolchains};
use crate::base::path::Real;
use crate::host::scope::{Access, HIDDEN_NAME, Scope};
use crate::host::shell::host::Host;
use crate::host::shell::{ATTACHMENTS, Launch};

#[cfg(target_os = "linux")]
const SYSTEM: &str = "
    /usr /bin /sbin /lib /lib32 /lib64 /etc /etc/resolv.conf /opt /sys /snap /nix/store /gnu/store /run/current-system";
#[cfg(not(target_os = "linux"))]
const SYSTEM: &str = "
    /usr /bin /sbin /etc /opt /nix/store /System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes
    /Library/Apple /Library/Developer /Library/Frameworks /Library/Java /Library/Perl /Library/Preferences
    /Applications/Xcode.app /var/db/dyld /var/db/timezone /var/select /var/run/resolv.conf";
const SECRETS_IN_HOME: [&str; 3] = [HIDDEN_NAME, ".cargo/credentials", ".cargo/credentials.toml"];

/// All paths are free of links.
#[derive(Default)]
pub(crate) struct Policy {
    /// The innermost rule decides, and `None` hides. Outer paths sort first.
    pub rules: BTreeMap<PathBuf, Option<Access>>,
    /// Writable folders that must keep their name, lest what they protect be found unprotected the next time.
    pub pinned: BTreeSet<PathBuf>,
    /// The links through which the system's and the toolchains' paths are known, with their targets.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// Other programs' sockets in shared folders.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "Seatbelt refuses them with the network"))]
    pub sockets: Vec<PathBuf>,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Bubblewrap mounts it elsewhere"))]
    pub private: PathBuf,
    pub network: bool,
}

impl Policy {
    pub(crate) fn new(launch: &Launch, host: &Host, toolchains: &Toolchains, network: bool) -> Self {
        let Launch { scope, landmarks, locked, private, .. } = launch;
        let mut policy =
            Self { sockets: landmarks.sockets.clone(), private: private.clone(), network, ..Self::default() };
        let home = host.home.as_ref().and_then(|home| home.real().ok());
        for path in SYSTEM.split_whitespace() {
            policy.allow_reading(path.as_ref(), scope);
        }
        // It may lie among the system's folders, as /usr/home does.
        if let Some(home) = home.as_ref().filter(|home| policy.access(home).is_some() && scope.access(home).is_none()) {
            policy.rules.insert(home.clone(), None);
        }
        let holds_home =
            |path: &Path| home.as_ref().zip(path.real().ok()).is_some_and(|(home, path)| home.starts_with(path));
        for path in toolchains.paths.iter().filter(|path| !holds_home(path)) {
            policy.allow_reading(path, scope);
        }
        for folder in scope.folders.iter().filter(|folder| folder.path.is_dir()) {
            policy.rules.extend(scope.access(&folder.path).map(|access| (folder.path.clone(), Some(access))));
        }
        let in_home: Vec<_> = SECRETS_IN_HOME.iter().filter_map(|name| toolchains::locate(host, name)).collect();
        for secret in scope.hidden.iter().chain(&in_home).chain(&landmarks.secrets) {
            policy.hide(secret);
        }
        for path in locked {
            policy.lock(path);
        }
        policy.rules.insert(private.clone(), Some(Access::Writable));
        if private.join(ATTACHMENTS).exists() {
            policy.lock(&private.join(ATTACHMENTS));
        }
        policy
    }

    pub(crate) fn access(&self, path: &Path) -> Option<Access> {
        path.ancestors().find_map(|outer| self.rules.get(outer)).copied().flatten()
    }

    fn allow_reading(&mut self, path: &Path, scope: &Scope) {
        let Ok(real) = path.real() else { return };
        self.links.extend(
            path.ancestors()
                .filter(|step| step.is_symlink())
                .filter_map(|link| Some((link.parent()?.real().ok()?.join(link.file_name()?), link.real().ok()?))),
        );
        if self.access(&real).is_none() && scope.access(&real).is_none() {
            self.rules.insert(real, Some(Access::ReadOnly));
        }
    }

    fn hide(&mut self, secret: &Path) {
        let Ok(secret) = secret.real() else { return };
        self.rules.retain(|path, _| !path.starts_with(&secret));
        if self.access(&secret).is_some() {
            self.pin_around(&secret);
            self.rules.insert(secret, None);
        }
    }

    fn lock(&mut self, path: &Path) {
        if self.access(path) == Some(Access::Writable) {
            self.pin_around(path);
            self.rules.insert(path.into(), Some(Access::ReadOnly));
        }
    }

    fn pin_around(&mut self, path: &Path) {
        let around = path.ancestors().skip(1).filter(|outer| self.access(outer) == Some(Access::Writable));
        let around: Vec<_> = around.map(PathBuf::from).collect();
        self.pinned.extend(around);
    }
}
