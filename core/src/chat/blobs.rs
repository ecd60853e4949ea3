//! Bytes that entries refer to by their hash.

use std::collections::BTreeMap;

use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Digest;

/// Blobs in memory. Cheap to clone.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Blobs(pub(crate) BTreeMap<Digest, Bytes>);

impl Blobs {
    pub(crate) const EMPTY: Self = Self(BTreeMap::new());

    pub(crate) fn add(&mut self, bytes: impl Into<Bytes>) -> Digest {
        let bytes = bytes.into();
        let digest = Digest::of(&bytes);
        self.0.insert(digest, bytes);
        digest
    }

    pub(crate) fn add_json(&mut self, value: &impl Serialize) -> Digest {
        // Only a map with keys that are not text can fail, and no stored type has one.
        self.add(serde_json::to_vec(value).unwrap_or_default())
    }

    pub(crate) fn get(&self, digest: Digest) -> Option<&Bytes> {
        self.0.get(&digest)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, digest: Digest) -> Option<T> {
        serde_json::from_slice(self.get(digest)?).ok()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Digest, &Bytes)> {
        self.0.iter().map(|(digest, bytes)| (*digest, bytes))
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}
