//! Keeps of a Git configuration only the settings that are known to start no program.

const SWITCHED_OFF: &[u8] = b"# Switched off by Waggle: ";

/// What `git init`, `clone`, `remote add` and `submodule` write, and who commits.
const HARMLESS: [(&str, &str); 10] = [
    ("branch", "description merge rebase remote"),
    (
        "core",
        "autocrlf bare eol filemode ignorecase logallrefupdates precomposeunicode quotepath repositoryformatversion \
         sparsecheckout sparsecheckoutcone symlinks",
    ),
    ("extensions", "objectformat refstorage relativeworktrees worktreeconfig"),
    ("gc", "auto"),
    ("init", "defaultbranch"),
    ("pull", "ff rebase"),
    ("push", "autosetupremote default"),
    ("remote", "fetch mirror tagopt url"),
    ("submodule", "active url"),
    ("user", "email name"),
];

/// Every other line becomes a comment, and so does one that is not in the plain form that Git itself writes. What the
/// user had in the same section of the `earlier` file stays.
pub(crate) fn harmless(config: &[u8], earlier: &[u8], is_submodule: bool) -> Vec<u8> {
    let (mut kept, trusted) = (Vec::new(), Vec::from_iter(lines(earlier).map(|(header, text, _)| (header, text))));
    for (header, text, line) in lines(config) {
        let is_harmless = match section_of(header) {
            _ if text.is_empty() || text.starts_with(['#', ';']) => true,
            // A backslash at the end would take in the next line.
            _ if text.ends_with('\\') => false,
            Some(section) => {
                text == header || is_known(&section, text, is_submodule) || trusted.contains(&(header, text))
            }
            None => false,
        };
        if !is_harmless {
            kept.extend(SWITCHED_OFF);
        }
        kept.extend(line);
    }
    kept
}

/// Each with its section's header, its trimmed text and its bytes.
fn lines(config: &[u8]) -> impl Iterator<Item = (&str, &str, &[u8])> {
    let mut header = "";
    config.split_inclusive(|byte| *byte == b'\n').map(move |line| {
        let text = std::str::from_utf8(line).unwrap_or("\\").trim_ascii();
        if text.starts_with('[') {
            header = text;
        }
        (header, text, line)
    })
}

/// Of `[name]` or `[name "part"]`, alone on its line.
fn section_of(header: &str) -> Option<String> {
    let inner = header.strip_prefix('[')?.strip_suffix(']')?;
    let (name, part) = inner.split_once(' ').unwrap_or((inner, "\"\""));
    let is_plain = !part.strip_prefix('"')?.strip_suffix('"')?.contains(['"', '\\']);
    (is_plain && name.chars().all(|letter| letter.is_ascii_alphanumeric())).then(|| name.to_ascii_lowercase())
}

fn is_known(section: &str, setting: &str, is_submodule: bool) -> bool {
    let key = setting.split('=').next().unwrap_or_default().trim_ascii().to_ascii_lowercase();
    HARMLESS.iter().any(|(name, keys)| *name == section && keys.split_whitespace().any(|it| it == key))
        || (is_submodule && (section, &*key) == ("core", "worktree"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn active(config: &str) -> String {
        let kept = String::from_utf8(harmless(config.as_bytes(), b"", false)).unwrap();
        kept.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn what_git_writes_for_a_clone_stays_as_it_is() {
        let config = "[core]\n\tfilemode = true\n\tlogAllRefUpdates = true\n[remote \"origin\"]\n\turl = https://example.org/a\n\
            \tfetch = +refs/heads/*:refs/remotes/origin/*\n[user]\n\tname = \"Jörg; Ö\"\r\n";
        assert_eq!(harmless(config.as_bytes(), b"", false), config.as_bytes());
    }

    #[test]
    fn all_else_is_switched_off_in_any_spelling() {
        for (config, expected) in [
            ("[core]\n\tFSMonitor = x\n\tbare = false", "[core]\n\tbare = false"),
            ("[core] fsmonitor = x\nbare = false", ""),
            ("[include]\npath = x\n[alias]\nst = !x", "[include]\n[alias]"),
            ("[user]\n[core.x]\nname = a", "[user]"),
            ("[core]\nbare = \\\n[user]\nname = a", "[core]\n[user]\nname = a"),
            ("[core \"]pager=x;\"\"]\n[core]\nworktree = /", "[core]"),
        ] {
            assert_eq!(active(config), expected, "{config}");
        }
    }
}
