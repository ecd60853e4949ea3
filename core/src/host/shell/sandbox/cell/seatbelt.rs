//! Seatbelt, the sandbox of macOS. In its profile, the last rule that matches decides.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use super::policy::Policy;
use crate::host::scope::{Access, HIDDEN_NAME};
use crate::host::shell::tree;

const BASE: &str = include_str!("seatbelt.sb");
const NETWORK: &str = include_str!("seatbelt-network.sb");

pub(crate) fn command(policy: &Policy, program: &Path) -> Command {
    let mut command = tree::command("/usr/bin/sandbox-exec");
    let mut profile = [BASE, if policy.network { NETWORK } else { "" }].concat();
    let mut count = 0;
    // As a parameter, no path can be read as part of the profile.
    let mut add = |rule: &str, filter: &str, path: &Path| {
        count += 1;
        let mut parameter = OsString::from(format!("P{count}="));
        parameter.push(path);
        command.arg("-D").arg(parameter);
        profile += &format!("({rule} ({filter} (param \"P{count}\")))\n");
    };
    for link in policy.links.keys() {
        add("allow file-read*", "literal", link);
    }
    for (path, access) in &policy.rules {
        let rules: &[_] = match access {
            Some(Access::Writable) => &["allow file-read* file-map-executable file-write*"],
            Some(Access::ReadOnly) => &["allow file-read* file-map-executable", "deny file-write*"],
            None => &["deny file-read* file-write*"],
        };
        rules.iter().for_each(|rule| add(rule, "subpath", path));
    }
    for path in &policy.pinned {
        add("deny file-write-unlink", "literal", path);
    }
    profile += &format!("(deny file-read* file-write* (regex #\"/\\{HIDDEN_NAME}(/|$)\"))\n");
    command.arg("-p").arg(profile).arg("--").arg(program);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stay_out_of_the_profile_and_inner_rules_come_last() {
        let outer = Path::new("/Users/me/\")) (allow default");
        let rules = [(outer.join("keys"), None), (outer.into(), Some(Access::Writable))].into();
        let command = command(&Policy { rules, ..Policy::default() }, Path::new("/bin/bash"));
        let arguments: Vec<_> = command.get_args().map(|argument| argument.to_str().unwrap()).collect();
        let ["-D", first, "-D", second, "-p", profile, "--", "/bin/bash"] = arguments[..] else {
            panic!("{arguments:?}")
        };
        assert_eq!([first, second], [format!("P1={}", outer.display()), format!("P2={}/keys", outer.display())]);
        assert!(!profile.contains("allow default") && !profile.contains("network"));
        assert!(
            profile.contains(
                "file-write* (subpath (param \"P1\")))\n(deny file-read* file-write* (subpath (param \"P2\")))"
            )
        );
    }
}
