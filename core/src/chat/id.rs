use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

/// Names one `T`, as 16 hex digits. Ids are not counted, so any process can make one without asking the store.
pub struct Id<T>([u8; 8], PhantomData<fn() -> T>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("an id is 16 hex digits")]
pub struct InvalidId;

impl<T> Id<T> {
    pub fn random() -> Self {
        Self::derived(&uuid::Uuid::new_v4().to_string())
    }

    /// Always the same id for the same name, which is how an import knows what it has seen.
    pub(crate) fn derived(name: &str) -> Self {
        let hash = Sha256::digest(name);
        Self::from_bytes(std::array::from_fn(|at| hash[at]))
    }

    /// For code that has to hold an id without knowing its type.
    pub fn to_bits(self) -> u64 {
        u64::from_be_bytes(self.0)
    }

    pub fn from_bits(bits: u64) -> Self {
        Self::from_bytes(bits.to_be_bytes())
    }

    pub(crate) fn from_bytes(bytes: [u8; 8]) -> Self {
        Self(bytes, PhantomData)
    }

    pub(crate) fn bytes(self) -> [u8; 8] {
        self.0
    }
}

impl<T> Default for Id<T> {
    fn default() -> Self {
        Self::random()
    }
}

impl<T> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl<T> FromStr for Id<T> {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        hex::FromHex::from_hex(text).map(Self::from_bytes).map_err(|_| InvalidId)
    }
}

impl<T> Serialize for Id<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, T> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

// Deriving these would demand them of `T`.

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
