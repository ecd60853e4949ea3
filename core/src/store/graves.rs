//! What the user has erased, so that neither salvage nor a backup brings it back.

use std::collections::HashMap;

use super::Result;
use super::database::Reader;
use super::key::Key;
use super::sealed::Moment;

/// Each erased key or beginning of keys, and when it was erased.
pub(crate) struct Graves(HashMap<Vec<u8>, Moment>);

impl Graves {
    pub(crate) fn read(reader: &Reader<'_>) -> Result<Self> {
        let mut graves = HashMap::new();
        for key in reader.keys(&Key::GRAVES)? {
            if let Some(moment) = reader.get(&key)? {
                graves.insert(key.bytes()[Key::GRAVES.bytes().len()..].to_vec(), moment);
            }
        }
        Ok(Self(graves))
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.keys().map(|key| Key::from(key.as_slice()))
    }

    /// A record that was written later, as by an import, lives.
    pub(crate) fn hold(&self, key: &[u8], written: Moment) -> bool {
        // A kind and an id.
        const CHAT_PREFIX: usize = 9;
        let prefixes = [key, key.get(..CHAT_PREFIX).unwrap_or(key)];
        prefixes.iter().filter_map(|prefix| self.0.get(*prefix)).any(|erased| *erased > written)
    }
}
