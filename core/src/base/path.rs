//! What Windows makes of paths and names.

use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

/// No name of a file holds one of these there.
pub(crate) const NOT_IN_NAMES: &str = r#"/\:*?"<>|"#;

pub trait Real {
    /// Absolute and free of links. On Windows it has no `\\?\`, which shells and people cannot use.
    fn real(&self) -> io::Result<PathBuf>;
}

impl Real for Path {
    #[expect(clippy::disallowed_methods, reason = "this is what takes its place")]
    fn real(&self) -> io::Result<PathBuf> {
        // `dunce` keeps the prefix on a long path, which would then seem to lie outside its folder. `std` puts it back
        // for each call that needs it.
        let verbatim = self.canonicalize()?;
        let mut parts = verbatim.components();
        let mut plain = match prefix(&verbatim) {
            Some(Prefix::VerbatimDisk(letter)) => PathBuf::from(format!("{}:", char::from(letter))),
            Some(Prefix::VerbatimUNC(server, share)) => format!(r"\\{}\{}", server.display(), share.display()).into(),
            _ => return Ok(verbatim),
        };
        parts.next();
        plain.extend(parts);
        Ok(plain)
    }
}

/// The server and share, or the device, that a Windows path begins with. A look at such a path makes Windows connect,
/// with the user's name and the hash of their password.
pub(crate) fn remote_root(path: &Path) -> Option<Component<'_>> {
    let is_remote = !matches!(prefix(path)?, Prefix::Disk(_) | Prefix::VerbatimDisk(_));
    path.components().next().filter(|_| is_remote)
}

/// Windows keeps these names for devices, also before a dot.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

/// Whether Windows would refuse the name, or take it for a device, a stream or another file.
pub(crate) fn is_reserved(name: &str) -> bool {
    let is_forbidden = |letter: char| letter.is_control() || NOT_IN_NAMES.contains(letter);
    is_device(name) || name.ends_with(['.', ' ']) || name.contains(is_forbidden)
}

/// Never on another system.
pub(crate) fn has_reserved_name(path: &Path) -> bool {
    let is_bad = |part| matches!(part, Component::Normal(name) if is_reserved(&name.to_string_lossy()));
    cfg!(windows) && path.components().any(is_bad)
}

fn prefix(path: &Path) -> Option<Prefix<'_>> {
    match path.components().next()? {
        Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_windows_takes_for_something_else() {
        for name in ["NUL", "con.png", "Aux .tar.gz", "COM1", "lpt².txt", ".git.", ".ssh ", "a.txt:stream", "why?"] {
            assert!(is_reserved(name), "{name}");
        }
        for name in ["null", "Company.txt", "com", "com10", "my.con", ".git", "Größe 1.csv"] {
            assert!(!is_reserved(name), "{name}");
        }
    }

    #[test]
    fn a_long_path_lies_in_its_folder_and_can_be_opened() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().real().unwrap();
        let deep = root.join("a".repeat(200)).join("b".repeat(200));
        std::fs::create_dir_all(&deep).unwrap();
        assert_eq!(deep.real().unwrap(), deep);
        assert!(!root.to_str().unwrap().contains('?'));
    }
}
