//! The store's keys: one byte for the kind of record, then ids. Values are JSON, but for blobs.

use std::borrow::Cow;

use crate::chat::workflow::Run;
use crate::chat::{Chat, Digest, Entry, Id};

/// A whole key, or the beginning of many.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Key(Cow<'static, [u8]>);

impl Key {
    /// The one value that is never sealed, so that an older Waggle can tell that the store is newer.
    pub const BARE_FORMAT: Self = Self(Cow::Borrowed(b"F"));
    pub const FORMAT: Self = Self(Cow::Borrowed(b"V"));
    /// Each is followed by what was erased, and holds the moment.
    pub const GRAVES: Self = Self(Cow::Borrowed(b"g"));
    /// Present while the file's free pages may hold the text of an erased chat.
    pub const NEEDS_WIPING: Self = Self(Cow::Borrowed(b"W"));
    pub const CHATS: Self = Self(Cow::Borrowed(b"c"));
    pub const DELETED: Self = Self(Cow::Borrowed(b"x"));
    pub const WINDOW_SIZE: Self = Self(Cow::Borrowed(b"S"));
    pub const RUNS: Self = Self(Cow::Borrowed(b"r"));
    pub const DECKS: Self = Self(Cow::Borrowed(b"k"));
    pub const ENTRIES: Self = Self(Cow::Borrowed(b"e"));
    pub const BLOBS: Self = Self(Cow::Borrowed(b"B"));
    pub const DRAFTS: Self = Self(Cow::Borrowed(b"d"));
    /// The search index, whose values are not JSON.
    pub const SEGMENTS: Self = Self(Cow::Borrowed(b"s"));

    pub fn chat(id: Id<Chat>) -> Self {
        Self::CHATS.and(id)
    }

    pub fn deleted(id: Id<Chat>) -> Self {
        Self::DELETED.and(id)
    }

    pub fn entries(chat: Id<Chat>) -> Self {
        Self::ENTRIES.and(chat)
    }

    pub fn entry(chat: Id<Chat>, id: Id<Entry>) -> Self {
        Self::entries(chat).and(id)
    }

    pub fn blobs(chat: Id<Chat>) -> Self {
        Self::BLOBS.and(chat)
    }

    pub fn blob(chat: Id<Chat>, digest: Digest) -> Self {
        Self([Self::blobs(chat).bytes(), &digest.bytes()].concat().into())
    }

    pub fn segments(chat: Id<Chat>) -> Self {
        Self::SEGMENTS.and(chat)
    }

    pub fn segment(chat: Id<Chat>, number: usize) -> Self {
        Self([Self::segments(chat).bytes(), &(number as u64).to_be_bytes()].concat().into())
    }

    pub fn deck(chat: Id<Chat>) -> Self {
        Self::DECKS.and(chat)
    }

    pub fn run(id: Id<Run>) -> Self {
        Self::RUNS.and(id)
    }

    pub fn draft(chat: Option<Id<Chat>>) -> Self {
        chat.map_or(Self::DRAFTS, |chat| Self::DRAFTS.and(chat))
    }

    pub fn grave(erased: &Self) -> Self {
        Self([Self::GRAVES.bytes(), erased.bytes()].concat().into())
    }

    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// The chat or run that the record belongs to.
    pub fn owner<T>(&self) -> Option<Id<T>> {
        self.0.get(1..)?.first_chunk().copied().map(Id::from_bytes)
    }

    /// All that shows damage in a store of format 1, which has no checksums.
    pub fn can_hold(&self, payload: &[u8]) -> bool {
        if self.starts_with(&Self::BLOBS) {
            self.0.ends_with(&Digest::of(payload).bytes())
        } else {
            self.starts_with(&Self::SEGMENTS) || serde_json::from_slice::<serde::de::IgnoredAny>(payload).is_ok()
        }
    }

    /// Whether it only serves the file that it is in, and so is not copied to another.
    pub fn is_bookkeeping(&self) -> bool {
        [Self::BARE_FORMAT, Self::FORMAT, Self::NEEDS_WIPING].contains(self) || self.starts_with(&Self::GRAVES)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn and<T>(self, id: Id<T>) -> Self {
        Self([self.bytes(), &id.bytes()].concat().into())
    }
}

impl From<&[u8]> for Key {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.to_vec().into())
    }
}
