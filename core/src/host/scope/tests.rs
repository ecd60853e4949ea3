use std::fs;

use tempfile::TempDir;

use super::Access::{ReadOnly, Writable};
use super::*;
use crate::base::path::Real;

/// A scope over fresh folders, of which `home` is Waggle's.
fn scope(root: &Path, home: &str, shared: &[(&str, Access)], working: Option<&str>) -> Scope {
    let shared = shared.iter().map(|(name, access)| SharedFolder { path: root.join(name), access: *access });
    Scope::new(&Home::at(root.join(home)), shared, working.map(|name| root.join(name)).as_deref())
}

fn folders(names: &[&str]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let root = folder.path().real().unwrap();
    for name in names {
        fs::create_dir_all(root.join(name)).unwrap();
    }
    (folder, root)
}

#[test]
fn each_path_has_its_access() {
    let (_folder, root) = folders(&["a/locked/open", "both"]);
    let shared =
        [("a/locked/open", Writable), ("a", Writable), ("a/locked", ReadOnly), ("both", ReadOnly), ("both", Writable)];
    let scope = scope(&root, "a/not/made/yet", &shared, None);
    for (expected, paths) in [
        (Some(Writable), "a a/x a/config a/hooks/x a/.gitignore a/.sshx a/locked/open/x a/not/made/x"),
        (Some(Writable), "a/.git/index a/.git/refs/heads/config a/.git/logs/refs/heads/hooks/x"),
        (Some(ReadOnly), "a/locked a/locked/x both/x a/.git/config a/.git/hooks/x a/b/.GIT/Hooks/x"),
        (Some(ReadOnly), "a/b/.git a/.git/commondir a/.git/modules/m/config a/.git/worktrees/w/config.worktree"),
        (None, "ab x a/../x a/.ssh a/b/.SSH/id a/not/made/yet/settings.toml"),
    ] {
        for path in paths.split(' ') {
            assert_eq!(scope.access(&root.join(path)), expected, "{path}");
        }
    }
}

#[test]
fn only_reachable_folders_are_shared_or_worked_in() {
    let (_folder, root) = folders(&["a/sub", "a/.ssh", "home/store", "outside"]);
    fs::write(root.join("a/file"), "").unwrap();
    let shared = ["missing", "a/file", "home/store", "a/.ssh", "a"].map(|name| (name, Writable));
    for (asked, expected) in [("a/sub", "a/sub"), ("outside", "a"), ("a/file", "a"), ("a/.ssh", "a"), ("gone", "a")] {
        let scope = scope(&root, "home", &shared, Some(asked));
        assert_eq!(scope.folders, [SharedFolder { path: root.join("a"), access: Writable }]);
        assert_eq!(scope.working, Some(root.join(expected)));
    }
}

#[cfg(unix)]
#[test]
fn settings_that_are_linked_into_a_shared_folder_stay_hidden() {
    let (_folder, root) = folders(&["dotfiles", "home"]);
    fs::write(root.join("dotfiles/waggle.toml"), "").unwrap();
    std::os::unix::fs::symlink("../dotfiles/waggle.toml", root.join("home/settings.toml")).unwrap();
    let scope = scope(&root, "home", &[("dotfiles", Writable)], None);
    assert_eq!(scope.access(&root.join("dotfiles/waggle.toml")), None);
    assert_eq!(scope.access(&root.join("dotfiles/vimrc")), Some(Writable));
}
