//! Puts Waggle's folder on the user's PATH, or takes it off, for the Windows installer.
//!
//! NSIS cannot do that itself: its strings end after 1,024 characters, and a longer PATH would be lost.

/// The first argument. The second is `add` or `remove`.
#[cfg(windows)]
pub(super) const COMMAND: &str = "user-path";

#[cfg(windows)]
pub(super) fn run(wanted: Option<std::ffi::OsString>) -> Result<(), Box<dyn std::error::Error>> {
    const NAME: &str = "Path";
    let program = std::env::current_exe()?;
    let folder = program.parent().and_then(std::path::Path::to_str).ok_or("the folder has no name")?;
    let variables = windows_registry::CURRENT_USER.create("Environment")?;
    let is_set = variables.values()?.any(|(name, _)| name.eq_ignore_ascii_case(NAME));
    let old = if is_set { variables.get_string(NAME)? } else { String::new() };
    let new = match wanted {
        Some(word) if word == "add" => with(&old, folder),
        Some(word) if word == "remove" => without(&old, folder),
        _ => return Err("this command is for Waggle's installer".into()),
    };
    if new != old {
        variables.set_expand_string(NAME, new)?;
    }
    Ok(())
}

fn with(path: &str, folder: &str) -> String {
    if without(path, folder) != path {
        path.into()
    } else if path.is_empty() {
        folder.into()
    } else {
        format!("{path};{folder}")
    }
}

fn without(path: &str, folder: &str) -> String {
    let plain = |entry: &str| entry.trim_matches('"').trim_end_matches('\\').to_lowercase();
    Vec::from_iter(path.split(';').filter(|entry| plain(entry) != plain(folder))).join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_comes_once_and_goes_without_a_trace() {
        for path in ["", r"%USERPROFILE%\bin;", r"C:\Waggle\more;;D:\x"] {
            let added = with(path, r"C:\Waggle");
            assert!(added.ends_with(r"C:\Waggle") && with(&added, r"c:\waggle\") == added);
            assert_eq!(without(&added, r"C:\Waggle"), path);
        }
    }
}
