//! Bytes that entries refer to by their hash. Each chat has its own, so they go when it does.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key::Key;
use super::{Result, Store};
use crate::chat::{Chat, Id};
use crate::files::Digest;

/// Blobs in memory. Cheap to clone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Blobs(BTreeMap<Digest, Bytes>);

impl Blobs {
    pub const EMPTY: Self = Self(BTreeMap::new());
    pub fn add(&mut self, bytes: impl Into<Bytes>) -> Digest {
        let bytes = bytes.into();
        let digest = Digest::of(&bytes);
        self.0.insert(digest, bytes);
        digest
    }

    pub fn add_json(&mut self, value: &impl Serialize) -> Digest {
        // Only a map with keys that are not text can fail, and no stored type has one.
        self.add(serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn get(&self, digest: Digest) -> Option<&Bytes> {
        self.0.get(&digest)
    }

    pub fn json<T: DeserializeOwned>(&self, digest: Digest) -> Option<T> {
        serde_json::from_slice(self.get(digest)?).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Digest, &Bytes)> {
        self.0.iter().map(|(digest, bytes)| (*digest, bytes))
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Store {
    /// Those that the chat lacks are left out.
    pub fn blobs(&self, chat: Id<Chat>, digests: &[Digest]) -> Result<Blobs> {
        self.0.database.read(|reader| {
            let found = digests.iter().map(|digest| {
                Ok(reader.raw(&Key::blob(chat, *digest))?.map(|bytes| (*digest, Bytes::copy_from_slice(bytes))))
            });
            found.filter_map(Result::transpose).collect::<Result<_>>().map(Blobs)
        })
    }

    pub fn has_blob(&self, chat: Id<Chat>, digest: Digest) -> Result<bool> {
        self.0.database.read(|reader| Ok(reader.raw(&Key::blob(chat, digest))?.is_some()))
    }

    /// For an import. A turn stores its blobs together with their entry.
    pub fn add_blobs(&self, chat: Id<Chat>, blobs: &Blobs) -> Result<()> {
        self.0.database.write(|writer| put(writer, chat, blobs))
    }
}

pub fn put(writer: &mut super::Writer<'_>, chat: Id<Chat>, blobs: &Blobs) -> Result<()> {
    blobs.iter().try_for_each(|(digest, bytes)| writer.put_raw(&Key::blob(chat, digest), bytes))
}
