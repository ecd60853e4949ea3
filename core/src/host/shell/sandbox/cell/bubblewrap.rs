//! Bubblewrap: the command gets its own view of the files, its own processes and its own network.

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Command;

use super::policy::Policy;
use super::seccomp::{self, Sockets};
use crate::host::scope::Access;
use crate::host::shell::sandbox::SYSTEM_PATH;
use crate::host::shell::tree;

enum Mount {
    Bind(Access),
    Hidden,
    /// This folder of the command's private one, which lies on disk and has a limit, as a tmpfs would not.
    Private(&'static str),
    /// One of Bubblewrap's own file systems, by its option.
    Fresh(&'static str),
}

pub(crate) fn command(policy: &Policy, program: &Path, working: &Path) -> io::Result<Command> {
    let bwrap = which::which_in("bwrap", Some(SYSTEM_PATH), "/")
        .map_err(|error| io::Error::other(format!("bwrap: {error}")))?;
    let mut command = tree::command(bwrap);
    command.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
    if policy.network {
        command.arg("--share-net");
    }

    let mounts = mounts(policy);
    for (path, mount) in &mounts {
        match mount {
            Mount::Bind(Access::Writable) => command.arg("--bind").arg(path),
            Mount::Bind(Access::ReadOnly) => command.arg("--ro-bind").arg(path),
            Mount::Hidden if path.is_dir() => command.arg("--tmpfs"),
            Mount::Hidden => command.args(["--ro-bind", "/dev/null"]),
            Mount::Private(name) => {
                std::fs::create_dir_all(policy.private.join(name))?;
                command.arg("--bind").arg(policy.private.join(name))
            }
            Mount::Fresh(option) => command.arg(option),
        };
        command.arg(path);
    }
    for (link, target) in policy.links.iter().filter(|(link, _)| policy.access(link).is_none()) {
        command.arg("--symlink").arg(target).arg(link);
    }
    // A write that would be lost has to fail.
    for (path, _) in mounts.iter().filter(|(path, mount)| matches!(mount, Mount::Hidden) && path.is_dir()) {
        command.arg("--remount-ro").arg(path);
    }
    command.args(["--remount-ro", "/dev"]);
    if policy.access(Path::new("/")).is_none() {
        command.args(["--remount-ro", "/"]);
    }

    // The desktop's abstract sockets belong to the network, so sharing it would share them.
    let sockets = if policy.network { Sockets::Internet } else { Sockets::InternetAndUnix };
    let mut filter = tempfile::tempfile()?;
    filter.write_all(&seccomp::to_bytes(&seccomp::filter(sockets, &[])?))?;
    filter.rewind()?;
    // Bubblewrap reads the filter from standard input and closes that, so it is opened anew inside.
    command.stdin(filter).args(["--seccomp", "0", "--chdir"]).arg(working);
    command.args(["--", "/bin/sh", "-c", r#"exec "$0" "$@" </dev/null"#]).arg(program);
    Ok(command)
}

/// Outer paths first.
fn mounts(policy: &Policy) -> BTreeMap<&Path, Mount> {
    let mut mounts = BTreeMap::new();
    // A mount point cannot be renamed.
    let pinned = policy.pinned.iter().filter(|path| policy.access(path) == Some(Access::Writable));
    mounts.extend(pinned.map(|path| (path.as_path(), Mount::Bind(Access::Writable))));
    mounts
        .extend(policy.rules.iter().map(|(path, access)| (path.as_path(), access.map_or(Mount::Hidden, Mount::Bind))));
    let sockets = policy.sockets.iter().filter(|path| policy.access(path).is_some());
    mounts.extend(sockets.map(|path| (path.as_path(), Mount::Hidden)));
    mounts.insert(Path::new("/proc"), Mount::Fresh("--proc"));
    mounts.insert(Path::new("/dev"), Mount::Fresh("--dev"));
    mounts.insert(Path::new("/dev/shm"), Mount::Private("shm"));
    if policy.access(Path::new("/tmp")).is_none() {
        mounts.insert(Path::new("/tmp"), Mount::Private("root-tmp"));
    }
    mounts
}
