//! The index of some texts, read in place.
//!
//! Its bytes are a [`Header`], a [`Row`] for each text, a [`Slot`] for each word in order, and the words' [`Record`]s.
//! The words of all its texts are numbered in one run of places, with a gap after each text that no phrase can span.

mod builder;

pub use builder::Builder;

use unsigned_varint::decode;
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, big_endian};

use crate::language::Language;

/// Segments of another version cannot be parsed, and so are built anew.
const VERSION: u32 = 2;

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub(crate) rows: &'a [Row],
    slots: &'a [Slot],
    records: &'a [u8],
}

/// Whether a text goes on from the row before it, as a reply does. That row may be in the part before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Begins,
    Follows,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    version: U32,
    rows: U32,
    slots: U32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Row {
    first_place: U32,
    words: U32,
    /// The CRC-32 of its text.
    digest: U32,
    language: u8,
    link: u8,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Slot {
    /// Lets a binary search stay within the slots.
    initials: big_endian::U32,
    record: U32,
}

/// Three fields, each behind its length. Numbers are varints, and rows and places are steps from the one before.
pub(crate) struct Record<'a> {
    pub word: &'a [u8],
    counts: &'a [u8],
    places: &'a [u8],
}

impl<'a> Segment<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = Header::ref_from_prefix(bytes).ok().filter(|(header, _)| header.version == VERSION)?;
        let (rows, rest) = <[Row]>::ref_from_prefix_with_elems(rest, header.rows.get() as usize).ok()?;
        let (slots, records) = <[Slot]>::ref_from_prefix_with_elems(rest, header.slots.get() as usize).ok()?;
        Some(Self { rows, slots, records })
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn containing(&self, part: &str) -> impl Iterator<Item = Record<'a>> {
        let (finder, records) = (memchr::memmem::Finder::new(part), self.records);
        let all = self.slots.iter().filter_map(move |slot| Record::parse(records.get(slot.record.get() as usize..)?));
        all.filter(move |record| finder.find(record.word).is_some())
    }

    pub(crate) fn word(&self, word: &str) -> Option<Record<'a>> {
        self.beginning_with(word).next().filter(|record| record.word == word.as_bytes())
    }

    pub(crate) fn beginning_with(&self, prefix: &str) -> impl Iterator<Item = Record<'a>> {
        let (prefix, records) = (prefix.as_bytes(), self.records);
        let wanted = initials(prefix);
        self.slots[self.slots.partition_point(|slot| slot.initials.get() < wanted)..]
            .iter()
            .map_while(move |slot| Record::parse(records.get(slot.record.get() as usize..)?))
            .skip_while(move |record| record.word < prefix)
            .take_while(move |record| record.word.starts_with(prefix))
    }

    pub(crate) fn row_at(&self, place: u32) -> Option<usize> {
        self.rows.partition_point(|row| row.first_place.get() <= place).checked_sub(1)
    }
}

impl Row {
    pub(crate) fn digest(&self) -> u32 {
        self.digest.get()
    }

    pub(crate) fn follows(&self) -> bool {
        self.link == Link::Follows as u8
    }

    pub(crate) fn words(&self) -> u32 {
        self.words.get()
    }

    pub(crate) fn language(&self) -> Language {
        let mut known = [Language::English, Language::German].into_iter();
        known.find(|&language| language as u8 == self.language).unwrap_or(Language::Either)
    }
}

impl<'a> Record<'a> {
    fn parse(mut bytes: &'a [u8]) -> Option<Self> {
        let mut field = || {
            let length = take_number(&mut bytes)?;
            bytes.split_off(..length as usize)
        };
        Some(Self { word: field()?, counts: field()?, places: field()? })
    }

    /// The rows that hold the word, and how often.
    pub(crate) fn counts(&self) -> impl Iterator<Item = (usize, u32)> + use<'a> {
        let (mut bytes, mut row) = (self.counts, 0_u32);
        std::iter::from_fn(move || {
            row = row.checked_add(take_number(&mut bytes)?)?;
            Some((row as usize, take_number(&mut bytes)?))
        })
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = u32> + use<'a> {
        let (mut bytes, mut place) = (self.places, 0_u32);
        std::iter::from_fn(move || {
            place = place.checked_add(take_number(&mut bytes)?)?;
            Some(place)
        })
    }
}

fn initials(word: &[u8]) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|at| word.get(at).copied().unwrap_or(0)))
}

#[inline]
fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    let (number, rest) = decode::u32(bytes).ok()?;
    *bytes = rest;
    Some(number)
}
