//! The store's keys: one byte for the kind of record, then ids. Values are JSON, but for blobs.

use std::borrow::Cow;

use crate::chat::learning::Exercise;
use crate::chat::workflow::Run;
use crate::chat::{Chat, Digest, Entry, Id};

/// A whole key, or the beginning of many.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key(Cow<'static, [u8]>);

impl Key {
    /// The one value that is never sealed, so that an older Waggle can tell that the store is newer.
    pub(crate) const BARE_FORMAT: Self = Self(Cow::Borrowed(b"F"));
    pub(crate) const FORMAT: Self = Self(Cow::Borrowed(b"V"));
    /// Each is followed by what was erased, and holds the moment.
    pub(crate) const GRAVES: Self = Self(Cow::Borrowed(b"g"));
    /// Present while the file's free pages may hold the text of an erased chat.
    pub(crate) const NEEDS_WIPING: Self = Self(Cow::Borrowed(b"W"));
    pub(crate) const CHATS: Self = Self(Cow::Borrowed(b"c"));
    pub(crate) const DELETED: Self = Self(Cow::Borrowed(b"x"));
    pub(crate) const WINDOW_SIZE: Self = Self(Cow::Borrowed(b"S"));
    pub(crate) const RUNS: Self = Self(Cow::Borrowed(b"r"));
    pub(crate) const DECKS: Self = Self(Cow::Borrowed(b"k"));
    pub(crate) const ENTRIES: Self = Self(Cow::Borrowed(b"e"));
    pub(crate) const BLOBS: Self = Self(Cow::Borrowed(b"B"));
    pub(crate) const DRAFTS: Self = Self(Cow::Borrowed(b"d"));
    const SEGMENTS: Self = Self(Cow::Borrowed(b"s"));
    const VECTORS: Self = Self(Cow::Borrowed(b"v"));

    pub(crate) fn chat(id: Id<Chat>) -> Self {
        Self::CHATS.and(id)
    }

    pub(crate) fn deleted(id: Id<Chat>) -> Self {
        Self::DELETED.and(id)
    }

    pub(crate) fn entries(chat: Id<Chat>) -> Self {
        Self::ENTRIES.and(chat)
    }

    pub(crate) fn entry(chat: Id<Chat>, id: Id<Entry>) -> Self {
        Self::entries(chat).and(id)
    }

    pub(crate) fn blobs(chat: Id<Chat>) -> Self {
        Self::BLOBS.and(chat)
    }

    pub(crate) fn blob(chat: Id<Chat>, digest: Digest) -> Self {
        Self([Self::blobs(chat).bytes(), &digest.bytes()].concat().into())
    }

    pub(crate) fn segments(chat: Id<Chat>) -> Self {
        Self::SEGMENTS.and(chat)
    }

    pub(crate) fn segment(chat: Id<Chat>, number: usize) -> Self {
        Self([Self::segments(chat).bytes(), &(number as u64).to_be_bytes()].concat().into())
    }

    pub(crate) fn vectors(chat: Id<Chat>) -> Self {
        Self::VECTORS.and(chat)
    }

    pub(crate) fn segment_vectors(chat: Id<Chat>, number: usize) -> Self {
        Self([Self::vectors(chat).bytes(), &(number as u64).to_be_bytes()].concat().into())
    }

    /// The beginning of all its keys. In format 1, the one record that holds it whole.
    pub(crate) fn deck(chat: Id<Chat>) -> Self {
        Self::DECKS.and(chat)
    }

    pub(crate) fn cards(chat: Id<Chat>) -> Self {
        Self([Self::deck(chat).bytes(), b"c"].concat().into())
    }

    pub(crate) fn card(chat: Id<Chat>, id: Id<Exercise>) -> Self {
        Self::cards(chat).and(id)
    }

    pub(crate) fn reviews(chat: Id<Chat>, card: Id<Exercise>) -> Self {
        Self([Self::deck(chat).bytes(), b"r", &card.bytes()].concat().into())
    }

    pub(crate) fn run(id: Id<Run>) -> Self {
        Self::RUNS.and(id)
    }

    pub(crate) fn draft(chat: Option<Id<Chat>>) -> Self {
        chat.map_or(Self::DRAFTS, |chat| Self::DRAFTS.and(chat))
    }

    pub(crate) fn grave(erased: &Self) -> Self {
        Self([Self::GRAVES.bytes(), erased.bytes()].concat().into())
    }

    pub(crate) fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// The chat or run that the record belongs to.
    pub(crate) fn owner<T>(&self) -> Option<Id<T>> {
        self.0.get(1..)?.first_chunk().copied().map(Id::from_bytes)
    }

    /// All that shows damage in a store of format 1, which has no checksums.
    pub(crate) fn can_hold(&self, payload: &[u8]) -> bool {
        if self.starts_with(&Self::BLOBS) {
            self.0.ends_with(&Digest::of(payload).bytes())
        } else {
            self.is_of_index() || serde_json::from_slice::<serde::de::IgnoredAny>(payload).is_ok()
        }
    }

    /// The search index can be rebuilt, and its values are not JSON.
    pub(crate) fn is_of_index(&self) -> bool {
        self.starts_with(&Self::SEGMENTS) || self.starts_with(&Self::VECTORS)
    }

    /// Whether it only serves the file that it is in, and so is not copied to another.
    pub(crate) fn is_bookkeeping(&self) -> bool {
        [Self::BARE_FORMAT, Self::FORMAT, Self::NEEDS_WIPING].contains(self) || self.starts_with(&Self::GRAVES)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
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
