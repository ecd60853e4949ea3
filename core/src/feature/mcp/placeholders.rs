//! The placeholders of other apps' configurations. They are filled in only when a server starts, so that what they
//! stand for is never shown, stored or backed up.

use std::env;

use super::entry::Launch;
use super::{Error, Name, config};
use crate::base::home::Home;
use crate::base::keys::Keys;
use crate::chat::Digest;
use crate::settings;

/// A value that the user enters once, and that the keyring holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Input {
    pub id: String,
    pub description: String,
    pub is_secret: bool,
}

impl Launch {
    /// Blocks.
    pub(crate) fn filled(&self, name: &Name, home: &Home) -> Result<Self, Error> {
        let mut filled = self.clone();
        for text in filled.texts() {
            *text = fill(text, |placeholder| self.value(placeholder, name, home))?;
        }
        Ok(filled)
    }

    /// Of its `${input:ID}`.
    pub(crate) fn inputs(&self) -> Vec<String> {
        let ids = |text: &String| {
            Vec::from_iter(text.split("${input:").skip(1).filter_map(|it| Some(it.split_once('}')?.0.to_owned())))
        };
        self.clone().texts().into_iter().flat_map(|text| ids(text)).collect()
    }

    /// In the keyring. Another server that is pasted in under this one's name does not get the value.
    pub(crate) fn input_key(&self, name: &Name, id: &str) -> String {
        let target = match self {
            Self::Remote(remote) => remote.url.clone(),
            Self::Program(program) => format!("{} {:?}", program.command, program.arguments),
        };
        format!("MCP input {id} of {name} {}", hex::encode(&Digest::of(target.as_bytes()).bytes()[..8]))
    }

    fn texts(&mut self) -> Vec<&mut String> {
        match self {
            Self::Program(it) => [&mut it.command]
                .into_iter()
                .chain(&mut it.arguments)
                .chain(it.variables.values_mut())
                .chain(&mut it.folder)
                .collect(),
            Self::Remote(it) => [&mut it.url]
                .into_iter()
                .chain(it.headers.values_mut())
                .chain(&mut it.client_id)
                .chain(&mut it.client_secret)
                .collect(),
        }
    }

    /// `None` leaves it as it is written.
    fn value(&self, placeholder: &str, name: &Name, home: &Home) -> Result<Option<String>, Error> {
        let folder = || {
            let settings = settings::load(&home.settings()).ok();
            settings.and_then(|settings| settings.folders().next()).map(|folder| folder.path).ok_or(Error::NoFolder)
        };
        if let Some(id) = placeholder.strip_prefix("input:") {
            return match Keys::new(home).get(&self.input_key(name, id))? {
                Some(value) => Ok(Some(value.expose().to_owned())),
                None => Err(Error::Input(config::input(&home.mcp(), id)?)),
            };
        }
        Ok(match (placeholder, placeholder.split_once(":-")) {
            ("userHome", _) => env::home_dir().map(|home| home.display().to_string()),
            ("workspaceFolder", _) => Some(folder()?.display().to_string()),
            ("workspaceFolderBasename", _) => folder()?.file_name().map(|name| name.display().to_string()),
            ("pathSeparator" | "/", _) => Some(std::path::MAIN_SEPARATOR.into()),
            _ if let Some(variable) = placeholder.strip_prefix("env:") => Some(env::var(variable).unwrap_or_default()),
            (_, Some((variable, default))) => {
                Some(env::var(variable).ok().filter(|it| !it.is_empty()).unwrap_or(default.into()))
            }
            (variable, None) => env::var(variable).ok(),
        })
    }
}

/// A value is not searched for placeholders in turn.
fn fill(text: &str, value: impl Fn(&str) -> Result<Option<String>, Error>) -> Result<String, Error> {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, opened)) = rest.split_once("${")
        && let Some((placeholder, after)) = opened.split_once('}')
    {
        filled += before;
        filled += &value(placeholder)?.unwrap_or_else(|| format!("${{{placeholder}}}"));
        rest = after;
    }
    Ok(filled + rest)
}
