//! The workflows' folder, with one TOML file for each. Every call blocks.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::base::file;
use crate::base::home::Home;
use crate::base::path::Real;
use crate::chat::workflow::{Flaw, MOST_STEPS, Workflow};

/// These are there until a file takes their name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Example {
    Proofread,
    Decision,
}

const EXAMPLES: [(Example, &str, &str); 2] = [
    (Example::Proofread, "proofread", include_str!("../../workflows/proofread.toml")),
    (Example::Decision, "weigh-a-decision", include_str!("../../workflows/weigh-a-decision.toml")),
];

#[derive(Debug, Clone, PartialEq)]
pub struct Saved {
    pub name: String,
    /// `None` for an example.
    pub file: Option<PathBuf>,
    /// It may still have a [`Flaw`], which the editor can mend.
    pub workflow: Result<Workflow, Error>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("there is no workflow {0}")]
    Unknown(String),
    #[error("{0:?} cannot name a new workflow")]
    Name(String),
    #[error("{path}: {reason}")]
    File { path: PathBuf, reason: String },
    #[error(transparent)]
    Flaw(#[from] Flaw),
}

/// By name. `describe` words the examples.
pub fn all(home: &Home, describe: impl Fn(&Example) -> String) -> Vec<Saved> {
    let files = fs::read_dir(home.workflows()).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut saved: Vec<_> = files.filter(|path| is_toml(path)).map(read).collect();
    for (example, name, text) in EXAMPLES {
        if saved.iter().all(|own| own.name != name) {
            let workflow =
                parse(Path::new(name), text).map(|steps| Workflow { description: describe(&example), ..steps });
            saved.push(Saved { name: name.into(), file: None, workflow });
        }
    }
    saved.sort_by_key(|saved| saved.name.to_lowercase());
    saved
}

/// One that can run, by its name or the path of its file.
pub fn find(home: &Home, wanted: &str) -> Result<(String, Workflow), Error> {
    let by_name = || all(home, |_| String::new()).into_iter().find(|saved| saved.name == wanted);
    let saved = if is_toml(Path::new(wanted)) { Some(read(wanted.into())) } else { by_name() };
    let saved = saved.ok_or_else(|| Error::Unknown(wanted.into()))?;
    let workflow = saved.workflow?;
    workflow.check()?;
    Ok((saved.name, workflow))
}

/// `old` is the file that it was read from. No other is ever replaced. It need not be ready to run.
pub fn save(home: &Home, old: Option<&Path>, name: &str, workflow: &Workflow) -> Result<PathBuf, Error> {
    let path = home.workflows().join(format!("{name}.toml"));
    let is_same_file =
        old.is_some_and(|old| old == path || old.real().is_ok_and(|old| path.real().is_ok_and(|new| old == new)));
    if !is_same_file && (name.is_empty() || file::stem_for(name, "") != name || path.exists()) {
        return Err(Error::Name(name.into()));
    }
    let text = toml_edit::ser::to_string_pretty(workflow).map_err(|error| file_error(&path, error))?;
    let write = || -> io::Result<()> {
        file::create_private_folder(&home.workflows())?;
        old.filter(|old| old.exists()).map_or(Ok(()), |old| fs::rename(old, &path))?;
        file::write_atomically(&path, text.as_bytes())
    };
    write().map_err(|error| file_error(&path, error))?;
    Ok(path)
}

pub fn delete(path: &Path) -> Result<(), Error> {
    fs::remove_file(path).map_err(|error| file_error(path, error))
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
}

fn read(path: PathBuf) -> Saved {
    let workflow =
        fs::read(&path).map_err(|error| file_error(&path, error)).and_then(|bytes| parse(&path, &file::decode(&bytes)));
    Saved { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), file: Some(path), workflow }
}

fn parse(path: &Path, text: &str) -> Result<Workflow, Error> {
    let workflow: Workflow = toml_edit::de::from_str(text).map_err(|error| file_error(path, error))?;
    if (1..=MOST_STEPS).contains(&workflow.steps.len()) { Ok(workflow) } else { Err(Flaw::Size.into()) }
}

fn file_error(path: &Path, error: impl ToString) -> Error {
    Error::File { path: path.into(), reason: error.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::workflow::Step;

    fn single() -> Workflow {
        Workflow {
            steps: vec![Step { name: "a".into(), prompt: "Go".into(), ..Step::default() }],
            ..Workflow::default()
        }
    }

    #[test]
    fn saving_never_replaces_another_workflow() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let first = save(&home, None, "first", &single()).unwrap();
        save(&home, None, "second", &single()).unwrap();
        for taken in ["second", "../out", ""] {
            assert_eq!(save(&home, Some(&first), taken, &single()), Err(Error::Name(taken.into())));
        }
        save(&home, Some(&first), "third", &single()).unwrap();
        std::fs::write(home.workflows().join("broken.toml"), "[[step").unwrap();

        let all = all(&home, |_| String::new());
        let whole = all.iter().filter(|saved| saved.workflow.as_ref().is_ok_and(|workflow| workflow.check().is_ok()));
        assert_eq!(
            whole.map(|saved| saved.name.as_str()).collect::<Vec<_>>(),
            ["proofread", "second", "third", "weigh-a-decision"]
        );
        assert_eq!(find(&home, "third").unwrap().1, single());
    }
}
