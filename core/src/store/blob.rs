//! Each chat has its own blobs, so they go when it does.

use bytes::Bytes;

use super::key::Key;
use super::{Result, Store};
use crate::chat::Blobs;
use crate::chat::{Chat, Digest, Id};

impl Store {
    /// Those that the chat lacks are left out.
    pub(crate) fn blobs(&self, chat: Id<Chat>, digests: &[Digest]) -> Result<Blobs> {
        self.0.database.read(|reader| {
            let found = digests.iter().map(|digest| {
                Ok(reader.raw(&Key::blob(chat, *digest))?.map(|bytes| (*digest, Bytes::copy_from_slice(bytes))))
            });
            found.filter_map(Result::transpose).collect::<Result<_>>().map(Blobs)
        })
    }

    pub(crate) fn has_blob(&self, chat: Id<Chat>, digest: Digest) -> Result<bool> {
        self.0.database.read(|reader| Ok(reader.raw(&Key::blob(chat, digest))?.is_some()))
    }

    /// For an import. A turn stores its blobs together with their entry.
    pub(crate) fn add_blobs(&self, chat: Id<Chat>, blobs: &Blobs) -> Result<()> {
        self.0.database.write(|writer| put(writer, chat, blobs))
    }
}

pub(crate) fn put(writer: &mut super::Writer<'_>, chat: Id<Chat>, blobs: &Blobs) -> Result<()> {
    blobs.iter().try_for_each(|(digest, bytes)| writer.put_raw(&Key::blob(chat, digest), bytes))
}
