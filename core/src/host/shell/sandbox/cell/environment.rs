//! The variables and the home folder that a sandboxed command gets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::toolchains::Toolchains;
use crate::base::path::Real;
use crate::host::scope::Scope;
use crate::host::shell::Launch;
use crate::host::shell::host::{Host, Variables};

const PASSED_ON: &str = "
    LANG LANGUAGE TZ USER LOGNAME RUSTUP_TOOLCHAIN PYENV_VERSION DEVELOPER_DIR SDKROOT
    SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS";
/// Passed on with the network, in either case, unless they hold a password.
const PROXIES: [&str; 4] = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"];

/// Makes the command's home folder in its private one, and returns its variables.
pub(crate) fn prepare(host: &Host, launch: &Launch, toolchains: &Toolchains, network: bool) -> io::Result<Variables> {
    let mut variables = host.variables.clone();
    variables.retain(|name, value| {
        let is_proxy = PROXIES.iter().any(|proxy| name.eq_ignore_ascii_case(proxy));
        PASSED_ON.split_whitespace().any(|passed| name == passed)
            || name.as_encoded_bytes().starts_with(b"LC_")
            || (network && is_proxy && !value.as_encoded_bytes().contains(&b'@'))
    });
    variables.extend(toolchains.variables.iter().map(|(name, path)| (name.into(), path.into())));
    variables.insert("HOME".into(), home(host, &launch.scope, toolchains, &launch.private)?.into());
    Ok(variables)
}

/// Programs want to write caches at home, and some fail on settings that they can see but not read. So unless the
/// real home folder is shared, they get an empty one with links to the toolchains and shared folders of the real one.
fn home(host: &Host, scope: &Scope, toolchains: &Toolchains, private: &Path) -> io::Result<PathBuf> {
    let mut links: BTreeMap<&Path, &Path> =
        toolchains.in_home.iter().map(|(name, path)| (name.as_path(), path.as_path())).collect();
    if let Some(real) = host.home.as_ref().and_then(|home| home.real().ok()) {
        if scope.access(&real).is_some() {
            return Ok(real);
        }
        let shared = scope.folders.iter().filter(|folder| scope.access(&folder.path).is_some());
        links.extend(shared.filter_map(|folder| Some((folder.path.strip_prefix(&real).ok()?, folder.path.as_path()))));
    }
    let home = private.join("home");
    fs::create_dir(&home)?;
    for (name, target) in &links {
        // A link within a link would be made in the user's own folder.
        if !name.ancestors().skip(1).any(|outer| links.contains_key(outer)) {
            let link = home.join(name);
            fs::create_dir_all(link.parent().unwrap_or(&home))?;
            std::os::unix::fs::symlink(target, link)?;
        }
    }
    Ok(home)
}
