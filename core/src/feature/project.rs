//! The projects' folder, with one TOML file for each. A chat names its project. Every call blocks.

use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::base::file;
use crate::base::home::Home;
use crate::chat::provider::{self, ModelRef};
use crate::chat::{Chat, Id, Options, ProjectName};
use crate::host::scope::{Access, Scope, SharedFolder};
use crate::settings::{self, Settings};
use crate::store::{self, Store};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    pub rules: String,
    /// Of its documents.
    pub folders: Vec<PathBuf>,
    pub provider: Option<provider::Name>,
    pub model: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Saved {
    pub name: ProjectName,
    /// Of its file.
    pub text: String,
    pub project: Result<Project, settings::Error>,
}

#[derive(Debug, Clone)]
pub enum Change {
    /// With the text of its file, and these chats in it.
    Create(ProjectName, String, Vec<Id<Chat>>),
    /// From the first to the second. What else is in the file stays.
    Edit(ProjectName, Box<(Project, Project)>),
    Rename(ProjectName, ProjectName),
    /// Its chats and documents stay.
    Delete(ProjectName),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("there is no project {0}")]
    Unknown(String),
    #[error("there is a project {0} already")]
    Taken(ProjectName),
    #[error(transparent)]
    File(#[from] settings::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

impl Project {
    pub fn model(&self, settings: &Settings) -> Option<ModelRef> {
        let provider = self.provider.as_ref().or(settings.default_provider())?;
        let default = settings.default_model().filter(|default| default.provider == *provider).map(|it| it.model);
        Some(ModelRef { provider: provider.clone(), model: self.model.clone().or(default)? })
    }

    /// A path that is not absolute is left out, as it would depend on where Waggle was started.
    pub fn scope(&self, home: &Home) -> Scope {
        let shared =
            self.paths().filter(|path| path.has_root()).map(|path| SharedFolder { path, access: Access::ReadOnly });
        Scope::new(home, shared, None)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().map(|path| file::typed_path(&path.to_string_lossy()))
    }
}

/// By name.
pub fn all(home: &Home) -> Vec<Saved> {
    let files = fs::read_dir(home.projects()).into_iter().flatten().flatten();
    let names = files.filter_map(|file| ProjectName::new(file.file_name().to_str()?.strip_suffix(".toml")?));
    let text = |name: &ProjectName| file::decode(&fs::read(path(home, name)).unwrap_or_default());
    let mut saved = Vec::from_iter(names.map(|name| Saved { text: text(&name), project: read(home, &name), name }));
    saved.sort_by(|one, other| one.name.cmp(&other.name));
    saved
}

/// By its name in any case. It has a file, or a chat.
pub fn find(home: &Home, store: &Store, wanted: &str) -> Result<ProjectName, Error> {
    let mut names = Vec::from_iter(all(home).into_iter().map(|saved| saved.name));
    names.extend(store.chats()?.into_iter().filter_map(|chat| chat.options.project));
    let exact = names.iter().find(|name| name.as_str() == wanted);
    exact.or(names.iter().find(|name| name.is_like(wanted))).cloned().ok_or_else(|| Error::Unknown(wanted.into()))
}

/// One that has no file, as that of an imported chat, is empty.
pub fn of_chat(home: &Home, options: &Options) -> Result<Project, settings::Error> {
    options.project.as_ref().map_or_else(|| Ok(Project::default()), |name| read(home, name))
}

pub(crate) fn read(home: &Home, name: &ProjectName) -> Result<Project, settings::Error> {
    settings::load_any(&path(home, name))
}

pub(crate) fn create(home: &Home, name: &ProjectName, text: &str) -> io::Result<()> {
    file::create_private_folder(&home.projects())?;
    file::write_atomically(&path(home, name), text.as_bytes())
}

pub(crate) fn edit(home: &Home, name: &ProjectName, old: &Project, new: &Project) -> Result<(), settings::Error> {
    settings::save(&path(home, name), old, new)
}

pub(crate) fn apply(home: &Home, store: &Store, change: Change) -> Result<(), Error> {
    let failed = |name, error: io::Error| settings::Error::Io { path: path(home, name), reason: error.to_string() };
    let check_free = |name: &ProjectName, own: Option<&ProjectName>| {
        let taken = all(home).into_iter().find(|it| it.name.is_like(name.as_str()) && Some(&it.name) != own);
        taken.map_or(Ok(()), |saved| Err(Error::Taken(saved.name)))
    };
    let chats_of = |name: &ProjectName| -> Result<Vec<_>, Error> {
        Ok(store.chats()?.iter().filter(|chat| chat.options.project.as_ref() == Some(name)).map(|it| it.id).collect())
    };
    let (chats, project) = match &change {
        Change::Create(name, text, chats) => {
            check_free(name, None)?;
            create(home, name, text).map_err(|error| failed(name, error))?;
            (chats.clone(), Some(name))
        }
        Change::Edit(name, versions) => return Ok(edit(home, name, &versions.0, &versions.1)?),
        Change::Rename(old, new) => {
            check_free(new, Some(old))?;
            if_present(fs::rename(path(home, old), path(home, new))).map_err(|error| failed(old, error))?;
            (chats_of(old)?, Some(new))
        }
        Change::Delete(name) => {
            if_present(fs::remove_file(path(home, name))).map_err(|error| failed(name, error))?;
            (chats_of(name)?, None)
        }
    };
    Ok(store.edit_all(&chats, |chat| chat.options.project = project.cloned())?)
}

fn if_present(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn path(home: &Home, name: &ProjectName) -> PathBuf {
    home.projects().join(format!("{name}.toml"))
}
