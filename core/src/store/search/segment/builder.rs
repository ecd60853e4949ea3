//! Entries to a segment's bytes.

use std::collections::HashMap;

use jiff::Timestamp;
use unsigned_varint::encode;
use zerocopy::IntoBytes;

use super::{Header, Row, SEALED, Segment, Slot, VERSION, initials};
use crate::chat::entry::Body;
use crate::chat::{Entry, Id};
use crate::store::search::language::Language;
use crate::store::search::{text_of, words};

// A new message rebuilds its chat's last segment, while a query looks into every segment.
const MOST_ENTRIES: u32 = 1024;
const MOST_PLACES: u32 = 32 << 10;

#[derive(Default)]
pub(crate) struct Builder {
    /// Counted from the root.
    entries: u32,
    messages: u32,
    rows: Vec<Row>,
    words: HashMap<String, Occurrences>,
    next_place: u32,
}

struct Occurrences {
    stop_word: Option<Language>,
    /// Row and place.
    list: Vec<(u32, u32)>,
}

impl Builder {
    pub(crate) fn after(segment: Option<Segment<'_>>) -> Self {
        let Some(Segment { header, .. }) = segment else { return Self::default() };
        Self { entries: header.entries.get(), messages: header.messages.get(), ..Self::default() }
    }

    pub(crate) fn add(&mut self, entry: &Entry) {
        self.messages += u32::from(matches!(entry.body, Body::User(_) | Body::Answer(_)));
        if let Some(text) = text_of(entry) {
            self.add_text(entry.id, &text);
        }
        self.entries += 1;
    }

    pub(crate) fn is_full(&self) -> bool {
        self.entries.is_multiple_of(MOST_ENTRIES) || self.next_place >= MOST_PLACES
    }

    /// Ends a segment after `last` and begins the next. `updated` is the chat's if `last` is its head.
    pub(crate) fn finish(&mut self, last: Id<Entry>, updated: Option<Timestamp>) -> Vec<u8> {
        let next = Self { entries: self.entries, messages: self.messages, ..Self::default() };
        let Self { entries, messages, rows, words, .. } = std::mem::replace(self, next);
        let mut words: Vec<_> = words.into_iter().collect();
        words.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));

        let (mut slots, mut records) = (Vec::new(), Vec::new());
        for (word, occurrences) in &words {
            slots.push(Slot { initials: initials(word.as_bytes()).into(), record: (records.len() as u32).into() });
            for field in [word.as_bytes(), &occurrences.counts(), &occurrences.places()] {
                put_number(&mut records, field.len() as u32);
                records.extend_from_slice(field);
            }
        }
        let header = Header {
            version: VERSION.into(),
            last: last.bytes(),
            updated: updated.map_or(SEALED, Timestamp::as_nanosecond).into(),
            entries: entries.into(),
            messages: messages.into(),
            rows: (rows.len() as u32).into(),
            slots: (slots.len() as u32).into(),
        };
        [header.as_bytes(), rows.as_bytes(), slots.as_bytes(), &records].concat()
    }

    fn add_text(&mut self, entry: Id<Entry>, text: &str) {
        let (row, first_place) = (self.rows.len() as u32, self.next_place);
        let (mut english, mut german) = (0, 0);
        for word in words::split(text) {
            let occurrences = match self.words.get_mut(&*word.folded) {
                Some(known) => known,
                None => self.words.entry(word.folded.into_owned()).or_insert_with_key(|word| Occurrences::of(word)),
            };
            occurrences.list.push((row, self.next_place));
            english += usize::from(occurrences.stop_word == Some(Language::English));
            german += usize::from(occurrences.stop_word == Some(Language::German));
            self.next_place += 1;
        }
        self.rows.push(Row {
            entry: entry.bytes(),
            position: self.entries.into(),
            index: self.messages.saturating_sub(1).into(),
            first_place: first_place.into(),
            words: (self.next_place - first_place).into(),
            language: Language::of_text(english, german) as u8,
        });
        self.next_place += 1;
    }
}

impl Occurrences {
    fn of(word: &str) -> Self {
        Self { stop_word: Language::of_stop_word(word), list: Vec::new() }
    }

    fn counts(&self) -> Vec<u8> {
        let (mut bytes, mut previous) = (Vec::new(), 0);
        for in_row in self.list.chunk_by(|one, other| one.0 == other.0) {
            let (row, _) = in_row[0];
            put_number(&mut bytes, row - std::mem::replace(&mut previous, row));
            put_number(&mut bytes, in_row.len() as u32);
        }
        bytes
    }

    fn places(&self) -> Vec<u8> {
        let (mut bytes, mut previous) = (Vec::new(), 0);
        for &(_, place) in &self.list {
            put_number(&mut bytes, place - std::mem::replace(&mut previous, place));
        }
        bytes
    }
}

fn put_number(bytes: &mut Vec<u8>, number: u32) {
    bytes.extend_from_slice(encode::u32(number, &mut encode::u32_buffer()));
}
