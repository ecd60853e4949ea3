//! API keys: in the system keyring, or where none runs, in a file that only the user can read. Every call blocks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fmt, fs, io};

use crate::base::file;
use crate::base::home::Home;

const SERVICE: &str = "Waggle";

/// A secret, which never shows in debug output or logs.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(String);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Storage {
    Keyring,
    File(PathBuf),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

#[derive(Debug, Clone)]
pub struct Keys {
    file: PathBuf,
}

impl Key {
    /// `None` for blank text. Pasted keys often bring a line end along.
    pub fn new(text: &str) -> Option<Self> {
        Some(text.trim()).filter(|text| !text.is_empty()).map(|text| Self(text.to_owned()))
    }

    pub(crate) fn from_variable(name: &str) -> Option<Self> {
        Self::new(&std::env::var(name).ok()?)
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(…)")
    }
}

impl Keys {
    pub fn new(home: &Home) -> Self {
        Self { file: home.keys() }
    }

    /// Where a key saved now would go.
    pub fn storage(&self) -> Storage {
        match keyring::Entry::store_status() {
            Ok(()) => Storage::Keyring,
            Err(_) => Storage::File(self.file.clone()),
        }
    }

    pub(crate) fn get(&self, provider: &str) -> Result<Option<Key>, Error> {
        // A key in the file was saved while no keyring ran, and is newer than any in the keyring.
        if let Some(key) = self.read_file()?.get(provider) {
            return Ok(Key::new(key));
        }
        match self.keyring_entry(provider).and_then(|entry| entry.get_password()) {
            Ok(key) => Ok(Key::new(&key)),
            Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(None),
            Err(error) => Err(Error(error.to_string())),
        }
    }

    /// `None` forgets the key.
    pub(crate) fn set(&self, provider: &str, key: Option<&Key>) -> Result<(), Error> {
        let saved = self.keyring_entry(provider).and_then(|entry| match key {
            Some(key) => entry.set_password(key.expose()),
            None => entry.delete_credential(),
        });
        let for_file = match saved {
            Ok(()) | Err(keyring::Error::NoEntry) => None,
            Err(keyring::Error::NoDefaultStore) => key,
            Err(error) => return Err(Error(error.to_string())),
        };

        let mut keys = self.read_file()?;
        let before = match for_file {
            Some(key) => keys.insert(provider.into(), key.expose().to_owned()),
            None => keys.remove(provider),
        };
        if before.as_deref() == for_file.map(Key::expose) {
            return Ok(());
        }
        self.write_file(&keys).map_err(|error| self.file_error(error))
    }

    /// The account names the home too, so that two homes on one machine keep their own keys.
    fn keyring_entry(&self, provider: &str) -> keyring::Result<keyring::Entry> {
        let home = self.file.parent().unwrap_or(&self.file);
        keyring::Entry::new(SERVICE, &format!("{provider} ({})", home.display()))
    }

    fn read_file(&self) -> Result<BTreeMap<String, String>, Error> {
        match fs::read(&self.file) {
            // The parser's own message could quote a key.
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|_| self.file_error(io::ErrorKind::InvalidData.into())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(BTreeMap::new()),
            Err(error) => Err(self.file_error(error)),
        }
    }

    fn write_file(&self, keys: &BTreeMap<String, String>) -> io::Result<()> {
        file::create_private_folder(self.file.parent().unwrap_or(&self.file))?;
        file::write_atomically(&self.file, &serde_json::to_vec_pretty(keys)?)
    }

    fn file_error(&self, error: io::Error) -> Error {
        Error(format!("{}: {error}", self.file.display()))
    }
}
