//! Reads from a command's text what it would rewrite or delete in the shared folders.
//!
//! It follows the script as a shell would, taking every branch once and running nothing.

mod budget;
mod disk;
mod expand;
mod find;
mod options;
mod programs;
mod reader;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::path::{Path, PathBuf};

use crate::host::scope::Scope;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Intent {
    /// Existing text files that the command would rewrite in place.
    pub edits: Vec<PathBuf>,
    /// What it would delete: a path, from the working folder if it lies in there, or else the text that stands for it.
    pub deletes: Vec<String>,
}

/// Blocks. Only shared folders count. A command too long, too deep or too much work to follow counts as deleting.
pub(crate) fn inspect(command: &str, scope: &Scope) -> Intent {
    inspect_at(command, scope, std::env::home_dir().as_deref())
}

fn inspect_at(command: &str, scope: &Scope, home: Option<&Path>) -> Intent {
    if scope.folders.is_empty() {
        return Intent::default();
    }
    let budget = budget::Budget::default();
    let mut reader = reader::Reader::new(scope, home, &budget);
    reader.script(command);
    if budget.is_spent() {
        reader.disk.delete_unknown(command);
    }
    // Read as bash, PowerShell shows its plain edits, but few of its ways to delete.
    if cfg!(windows) {
        super::powershell::deleting_lines(command).for_each(|line| reader.disk.delete_unknown(line));
    }
    reader.disk.into_intent()
}

/// An argument, or a line of output, as far as it can be known beforehand.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Value {
    Text(String),
    /// Some of these paths, as `source` picks them.
    Among {
        source: String,
        paths: std::rc::Rc<[String]>,
    },
    /// With the text that stands for it.
    Unknown(String),
}

impl Value {
    fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Among { .. } | Self::Unknown(_) => None,
        }
    }

    fn source(&self) -> &str {
        let (Self::Text(source) | Self::Among { source, .. } | Self::Unknown(source)) = self;
        source
    }

    fn candidates(&self) -> &[String] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::Among { paths, .. } => paths,
            Self::Unknown(_) => &[],
        }
    }
}
