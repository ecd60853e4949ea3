//! What is kept of each file, under the hash of its path: its text, its words, its vectors, and what state these are in.
//!
//! A piece that is missing or fails its checksum makes the file count as unread.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use waggle_search::{Builder, Embedder, ModelId, Part, Segment, Vectors};
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, IntoBytes};

use super::{Error, GoOn, Skipped};
use crate::base::file;
use crate::base::home::Home;
use crate::chat::Digest;
use crate::chat::media::Extracted;
use crate::media::document::Extent;

/// Of a file and the folders above it, so many are searched with its text.
const NAMES: usize = 4;
const ABOUT: &str = "about";
const TEXT: &str = "text";
const WORDS: &str = "words";
const VECTORS: &str = "vectors";

/// The path of its pieces, but for their endings.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Cached(PathBuf);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Stamp {
    bytes: u64,
    modified: Option<jiff::Timestamp>,
    /// A copy can bring its time of modification along, but not this one.
    changed: Option<jiff::Timestamp>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct About {
    pub stamp: Stamp,
    pub skipped: Option<Skipped>,
    /// Once all its passages have a vector.
    pub embedded_by: Option<ModelId>,
}

/// A document's rows: one for each passage.
pub(super) struct Indexed {
    words: Vec<u8>,
    vectors: Vec<u8>,
}

impl Stamp {
    pub(super) fn of(metadata: &cap_std::fs::Metadata) -> Self {
        let time = |time: io::Result<cap_std::time::SystemTime>| time.ok()?.into_std().try_into().ok();
        #[cfg(unix)]
        let changed = {
            use cap_std::fs::MetadataExt;
            jiff::Timestamp::new(metadata.ctime(), metadata.ctime_nsec() as i32).ok()
        };
        #[cfg(not(unix))]
        let changed = time(metadata.created());
        Self { bytes: metadata.len(), modified: time(metadata.modified()), changed }
    }
}

impl Indexed {
    pub(super) fn of(name: &str, content: &Extracted) -> Self {
        let mut builder = Builder::default();
        let extents = content.index(name, &mut builder);
        let words = [U32::new(extents.len() as u32).as_bytes(), extents.as_bytes(), &builder.finish()].concat();
        Self { words, vectors: Vec::new() }
    }

    pub(super) fn parse(&self, model: Option<ModelId>) -> Option<(&[Extent], Part<'_>)> {
        let (count, rest) = U32::ref_from_prefix(&self.words).ok()?;
        let (extents, rest) = <[Extent]>::ref_from_prefix_with_elems(rest, count.get() as usize).ok()?;
        let vectors = model.map(|model| Vectors::parse(&self.vectors, model)).unwrap_or_default();
        Some((extents, Part { segment: Segment::parse(rest)?, vectors }))
    }
}

impl Cached {
    pub(super) fn of(home: &Home, path: &Path) -> Self {
        Self(home.knowledge().join(Digest::of(path.as_os_str().as_encoded_bytes()).to_string()))
    }

    pub(super) fn about(&self) -> Option<About> {
        serde_json::from_slice(&self.read(ABOUT)?).ok()
    }

    pub(super) fn content(&self) -> Option<Extracted> {
        self.or_forget(self.read(TEXT).and_then(|json| serde_json::from_slice(&json).ok()))
    }

    pub(super) fn indexed(&self, model: Option<ModelId>) -> Option<Indexed> {
        let vectors = model.and_then(|_| self.read(VECTORS)).unwrap_or_default();
        let indexed = self.read(WORDS).map(|words| Indexed { words, vectors });
        self.or_forget(indexed.filter(|indexed| indexed.parse(None).is_some()))
    }

    /// Passages that have stayed as they were keep their vectors.
    pub(super) fn replace(
        &self,
        stamp: Stamp,
        path: &Path,
        content: Result<Extracted, Skipped>,
    ) -> Result<About, Error> {
        match &content {
            Ok(content) => {
                let name = Vec::from_iter(path.iter().rev().take(NAMES).map(|name| name.to_string_lossy())).join(" ");
                self.write_json(TEXT, content)?;
                self.write(WORDS, &Indexed::of(&name, content).words)?;
            }
            Err(_) => [TEXT, WORDS, VECTORS].into_iter().for_each(|piece| self.remove(piece)),
        }
        let about = About { stamp, skipped: content.err(), embedded_by: None };
        self.write_json(ABOUT, &about)?;
        Ok(about)
    }

    pub(super) fn unembedded(&self, model: ModelId) -> usize {
        let indexed = self.indexed(Some(model));
        let parsed = indexed.as_ref().and_then(|indexed| indexed.parse(Some(model)));
        parsed.map_or(0, |(_, part)| part.unembedded().len())
    }

    pub(super) fn embed(&self, about: &About, embedder: &Embedder, go_on: GoOn<'_>) -> Result<(), Error> {
        let model = embedder.id();
        let (Some(indexed), Some(content)) = (self.indexed(Some(model)), self.content()) else { return Ok(()) };
        let Some((extents, part)) = indexed.parse(Some(model)) else { return Ok(()) };
        let moved = part.vectors_with(model, &[]);
        let part = Part { vectors: Vectors::parse(&moved, model), ..part };
        let to_embed = |row| Some(part.to_embed(row, content.passage(extents.get(row)?)?.into()));
        let rows = Vec::from_iter(part.unembedded().into_iter().filter_map(to_embed));
        let embedded = embedder.rows(&rows, go_on)?;
        self.write(VECTORS, &part.vectors_with(model, &embedded))?;
        // Another process may have read a newer version meanwhile.
        if embedded.len() == rows.len() && self.about().is_some_and(|now| now.stamp == about.stamp) {
            self.write_json(ABOUT, &About { embedded_by: Some(model), ..about.clone() })?;
        }
        Ok(())
    }

    fn or_forget<T>(&self, piece: Option<T>) -> Option<T> {
        if piece.is_none() {
            self.remove(ABOUT);
        }
        piece
    }

    fn read(&self, piece: &str) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.0.with_extension(piece)).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(size_of::<u32>())?);
        (checksum == crc32fast::hash(&bytes).to_le_bytes()).then_some(bytes)
    }

    fn write_json(&self, piece: &str, value: &impl Serialize) -> Result<(), Error> {
        self.write(piece, &serde_json::to_vec(value).unwrap_or_default())
    }

    /// Whole, but without waiting for the disk.
    fn write(&self, piece: &str, bytes: &[u8]) -> Result<(), Error> {
        let (path, folder) = (self.0.with_extension(piece), self.0.parent().unwrap_or(&self.0));
        let write = || -> io::Result<()> {
            file::create_private_folder(folder)?;
            let name = format!("{}.", self.0.file_name().unwrap_or_default().display());
            let mut partial = tempfile::NamedTempFile::with_prefix_in(name, folder)?;
            partial.write_all(bytes)?;
            partial.write_all(&crc32fast::hash(bytes).to_le_bytes())?;
            partial.persist(&path)?;
            Ok(())
        };
        write().map_err(|error| Error::Cache { path: folder.into(), reason: error.to_string() })
    }

    fn remove(&self, piece: &str) {
        // It may not be there.
        let _ = fs::remove_file(self.0.with_extension(piece));
    }
}

pub(super) fn sweep(home: &Home, kept: &HashSet<&Cached>) {
    for path in fs::read_dir(home.knowledge()).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if !kept.contains(&Cached(path.with_extension(""))) {
            // The next sweep tries again.
            let _ = fs::remove_file(path);
        }
    }
}
