//! The store's keys: one byte for the kind of record, then ids. Values are JSON, but for blobs.

use std::borrow::Cow;

use crate::chat::{Chat, Entry, Id};
use crate::files::Digest;
use crate::workflow::Run;

/// A whole key, or the beginning of many.
#[derive(Debug)]
pub struct Key(Cow<'static, [u8]>);

impl Key {
    pub const FORMAT: Self = Self(Cow::Borrowed(b"F"));
    /// Present while the file's free pages may hold the text of an erased chat.
    pub const NEEDS_WIPING: Self = Self(Cow::Borrowed(b"W"));
    pub const CHATS: Self = Self(Cow::Borrowed(b"c"));
    pub const DELETED: Self = Self(Cow::Borrowed(b"x"));
    pub const WINDOW_SIZE: Self = Self(Cow::Borrowed(b"S"));
    pub const RUNS: Self = Self(Cow::Borrowed(b"r"));
    const DECKS: Self = Self(Cow::Borrowed(b"k"));
    const ENTRIES: Self = Self(Cow::Borrowed(b"e"));
    const BLOBS: Self = Self(Cow::Borrowed(b"B"));
    const DRAFTS: Self = Self(Cow::Borrowed(b"d"));
    /// The search index, whose values are not JSON.
    const SEGMENTS: Self = Self(Cow::Borrowed(b"s"));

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

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn and<T>(self, id: Id<T>) -> Self {
        Self([self.bytes(), &id.bytes()].concat().into())
    }
}
