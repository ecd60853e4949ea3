//! The index of one stretch of a branch, read in place from the store's map: a [`Header`], a [`Label`] for each row, and
//! the rows' words.

use waggle_search::Link;
use zerocopy::little_endian::{I64, I128, U32};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use super::texts::{self, File};
use crate::chat::entry::Body;
use crate::chat::{Entry, Id};
use crate::media::document::Extent;
use crate::store::index::Tip;

/// Segments of another version are built anew.
const VERSION: u32 = 2;
/// In place of a time, on each segment but the one that ends in the head.
const SEALED: i128 = i128::MIN;
// A new message rebuilds its chat's last segment, while a query looks into every segment.
const MOST_ENTRIES: u32 = 1024;
const MOST_WORDS: usize = 32 << 10;

#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    header: &'a Header,
    pub labels: &'a [Label],
    pub words: waggle_search::Segment<'a>,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    version: U32,
    last: [u8; 8],
    /// The chat's `updated` and the CRC-32 of its title, when `last` was its head.
    updated: I128,
    title: U32,
    root: [u8; 8],
    /// Counted from the root.
    entries: U32,
    messages: U32,
    labels: U32,
    /// Whether the next entry's text has one to follow.
    is_in_talk: u8,
}

/// What a row stands for.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(super) struct Label {
    entry: [u8; 8],
    position: U32,
    index: U32,
    second: I64,
    origin: U32,
    is_tool_result: u8,
    /// Within a file.
    pub extent: Extent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Entry,
    /// It leads to the first entry, and has the time of the last.
    Title,
    /// By its place in [`texts::files_of`].
    File(usize),
}

pub(super) struct Builder {
    header: Header,
    labels: Vec<Label>,
    words: waggle_search::Builder,
}

impl<'a> Segment<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = Header::ref_from_prefix(bytes).ok().filter(|(header, _)| header.version == VERSION)?;
        let (labels, rest) = <[Label]>::ref_from_prefix_with_elems(rest, header.labels.get() as usize).ok()?;
        let words = waggle_search::Segment::parse(rest).filter(|words| words.rows() == labels.len())?;
        Some(Self { header, labels, words })
    }

    pub(super) fn header(&self) -> &'a [u8] {
        self.header.as_bytes()
    }

    /// The last entry that it covers.
    pub(super) fn last(&self) -> Id<Entry> {
        Id::from_bytes(self.header.last)
    }

    /// None of its entries was the head, so none can have been rewritten since.
    pub(super) fn is_sealed(&self) -> bool {
        self.header.updated == SEALED
    }

    pub(super) fn ends_in(&self, tip: &Tip) -> bool {
        Some(self.last()) == tip.head
            && self.header.updated == tip.updated.as_nanosecond()
            && self.header.title == crc32fast::hash(tip.title.as_bytes())
    }
}

impl Label {
    pub(super) fn entry(&self) -> Id<Entry> {
        Id::from_bytes(self.entry)
    }

    pub(super) fn position(&self) -> usize {
        self.position.get() as usize
    }

    pub(super) fn index(&self) -> usize {
        self.index.get() as usize
    }

    pub(super) fn second(&self) -> i64 {
        self.second.get()
    }

    pub(super) fn is_tool_result(&self) -> bool {
        self.is_tool_result != 0
    }

    pub(super) fn origin(&self) -> Origin {
        match self.origin.get() {
            0 => Origin::Entry,
            1 => Origin::Title,
            file => Origin::File(file as usize - 2),
        }
    }

    fn of(self, origin: Origin) -> Self {
        let number = match origin {
            Origin::Entry => 0,
            Origin::Title => 1,
            Origin::File(file) => file as u32 + 2,
        };
        Self { origin: number.into(), ..self }
    }
}

impl Builder {
    pub(super) fn after(segment: Option<Segment<'_>>) -> Self {
        let header = segment.map_or(Header::new_zeroed(), |segment| *segment.header);
        Self { header, labels: Vec::new(), words: waggle_search::Builder::default() }
    }

    pub(super) fn add(&mut self, entry: &Entry, files: &[File]) {
        if self.header.entries == 0 {
            self.header.root = entry.id.bytes();
        }
        self.header.messages += u32::from(matches!(entry.body, Body::User(_) | Body::Answer(_)));
        let label = Label {
            entry: entry.id.bytes(),
            position: self.header.entries,
            index: self.header.messages.get().saturating_sub(1).into(),
            second: entry.at.as_second().into(),
            is_tool_result: matches!(entry.body, Body::ToolResult(_)).into(),
            ..Label::new_zeroed()
        };
        for (place, content) in files.iter().enumerate().filter_map(|(at, file)| Some((at, file.content.as_ref()?))) {
            let extents = content.index("", &mut self.words);
            self.labels.extend(extents.into_iter().map(|extent| Label { extent, ..label.of(Origin::File(place)) }));
            self.header.is_in_talk = 0;
        }
        if let Some(text) = texts::text_of(entry) {
            self.words.add(&text, if self.header.is_in_talk == 0 { Link::Begins } else { Link::Follows });
            self.labels.push(label.of(Origin::Entry));
            self.header.is_in_talk = 1;
        }
        self.header.entries += 1;
    }

    pub(super) fn is_full(&self) -> bool {
        self.header.entries.get().is_multiple_of(MOST_ENTRIES) || self.words.words() >= MOST_WORDS
    }

    /// Ends a segment after `last` and begins the next. `tip` is given if `last` is its head.
    pub(super) fn finish(&mut self, last: Id<Entry>, tip: Option<&Tip>) -> Vec<u8> {
        if let Some(tip) = tip {
            let label =
                Label { entry: self.header.root, second: tip.updated.as_second().into(), ..Label::new_zeroed() };
            self.words.add(&tip.title, Link::Begins);
            self.labels.push(label.of(Origin::Title));
        }
        let labels = std::mem::take(&mut self.labels);
        let header = Header {
            version: VERSION.into(),
            last: last.bytes(),
            updated: tip.map_or(SEALED, |tip| tip.updated.as_nanosecond()).into(),
            title: tip.map_or(0, |tip| crc32fast::hash(tip.title.as_bytes())).into(),
            labels: (labels.len() as u32).into(),
            ..self.header
        };
        [header.as_bytes(), labels.as_bytes(), &std::mem::take(&mut self.words).finish()].concat()
    }
}
