//! Reading `settings.toml`, and changing it without disturbing what a person wrote there. Every call blocks.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::Settings;
use crate::base::file;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{path}, line {line}: {reason}")]
    Invalid { path: PathBuf, line: usize, reason: String },
    /// As in a Windows path between double quotes.
    #[error("{path}, line {line}: a backslash begins no escape")]
    Backslash { path: PathBuf, line: usize },
    #[error("{path}: {reason}")]
    Io { path: PathBuf, reason: String },
}

/// A missing file is the default settings.
pub fn load(path: &Path) -> Result<Settings, Error> {
    parse(path, &read(path)?)
}

/// Of any TOML file that a person may edit. A missing one is empty.
pub(crate) fn load_any<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    parse(path, &read(path)?)
}

/// Writes the keys in which `new` differs from `old`. A file that cannot be read is never overwritten.
pub fn save<T: Serialize + DeserializeOwned>(path: &Path, old: &T, new: &T) -> Result<(), Error> {
    let text = read(path)?;
    parse::<T>(path, &text)?;
    let mut document: DocumentMut = text.parse().map_err(|error| io_error(path, error))?;
    let [old, new] =
        [old, new].map(|settings| toml_edit::ser::to_document(settings).map_err(|error| io_error(path, error)));
    let blank = toml_edit::ser::to_document(&super::Provider::default()).map_err(|error| io_error(path, error))?;
    apply(document.as_table_mut(), old?.as_table(), new?.as_table(), blank.as_table());

    file::create_private_folder(path.parent().unwrap_or(path))
        .and_then(|()| file::write_atomically(path, document.to_string().as_bytes()))
        .map_err(|error| io_error(path, error))
}

fn read(path: &Path) -> Result<String, Error> {
    match fs::read(path) {
        Ok(bytes) => Ok(file::decode(&bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(io_error(path, error)),
    }
}

fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    toml_edit::de::from_str(text).map_err(|error| {
        let before = text.as_bytes().iter().take(error.span().map_or(0, |span| span.start));
        let line = 1 + before.filter(|byte| **byte == b'\n').count();
        if toml_edit::de::from_str::<T>(&text.replace('\\', "/")).is_ok() {
            return Error::Backslash { path: path.into(), line };
        }
        Error::Invalid { path: path.into(), line, reason: error.message().trim().to_owned() }
    })
}

fn io_error(path: &Path, error: impl ToString) -> Error {
    Error::Io { path: path.into(), reason: error.to_string() }
}

/// A table that `old` lacks is compared with `blank`, so that a new provider brings no line that says nothing.
fn apply(file: &mut dyn TableLike, old: &dyn TableLike, new: &dyn TableLike, blank: &dyn TableLike) {
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        file.remove(key);
    }
    for (key, item) in
        new.iter().filter(|(key, item)| old.get(key).is_none_or(|old| old.to_string() != item.to_string()))
    {
        if let Some(new) = item.as_table_like() {
            let old = old.get(key).and_then(Item::as_table_like);
            let mut header = Table::new();
            header.set_implicit(new.iter().all(|(_, item)| item.is_table_like()));
            if let Some(table) = file.entry(key).or_insert(Item::Table(header)).as_table_like_mut() {
                let mut unsaid = Table::new();
                unsaid.extend(blank.iter().filter(|(key, _)| *key != "kind").map(|(key, item)| (key, item.clone())));
                apply(table, old.unwrap_or(&unsaid), new, blank);
            }
        } else if let Some(value) = item.as_value() {
            set(file, key, value.clone());
        }
    }
}

fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::provider::Name;
    use crate::model::provider::Stated;
    use crate::settings::{Provider, Theme};

    fn change(text: &[u8], edit: impl FnOnce(&mut Settings)) -> String {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        fs::write(&path, text).unwrap();
        let old = load(&path).unwrap();
        let mut new = old.clone();
        edit(&mut new);
        save(&path, &old, &new).unwrap();
        assert_eq!(load(&path).unwrap(), new);
        fs::read_to_string(&path).unwrap()
    }

    #[test]
    fn comments_and_unknown_keys_survive_a_change() {
        let text = "# Mine\nmodel = \"a\" # fast\nfuture = 1\n\n[appearance] # looks\nzoom = 110\n";
        let saved = change(text.as_bytes(), |settings| {
            settings.model = Some("b".into());
            settings.appearance.theme = Theme::Dark;
        });
        assert_eq!(saved, text.replace("\"a\"", "\"b\"") + "theme = \"dark\"\n");
    }

    #[test]
    fn a_new_provider_brings_only_what_was_set() {
        let saved = change(b"", |settings| drop(settings.local_provider()));
        assert_eq!(saved.trim(), "[providers.\"llama.cpp\"]\nkind = \"llama\"\nauto_start = true");
    }

    #[test]
    fn any_way_of_writing_a_table_can_be_changed() {
        let main = Name("main".into());
        for text in [
            "providers = { main = { url = \"x\" } }",
            "providers.main.url = \"x\"",
            "\u{feff}[providers.main]\r\nurl = \"x\"\r\n",
        ] {
            change(text.as_bytes(), |settings| {
                let provider = settings.providers.get_mut(&main).unwrap();
                provider.url = None;
                provider.models.insert("m".into(), Stated { vision: Some(true), ..Stated::default() });
                settings.add_provider("main", Provider::default());
            });
            change(text.as_bytes(), |settings| settings.remove_provider(&main));
        }
    }

    #[test]
    fn a_broken_file_is_reported_with_its_line_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        for text in ["model = \"m\"\n\nprovider = main\n", "model = \"m\"\n[providers.main]\nkind = \"other\"\n"] {
            fs::write(&path, text).unwrap();
            assert!(matches!(load(&path), Err(Error::Invalid { line: 3, .. })), "{:?}", load(&path));
            assert!(save(&path, &Settings::default(), &Settings::default()).is_err());
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }
}
