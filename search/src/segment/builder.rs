//! Texts to a segment's bytes.

use foldhash::HashMap;
use unsigned_varint::encode;
use zerocopy::IntoBytes;

use super::{Header, Link, Row, Slot, VERSION, initials};
use crate::language::Language;
use crate::words;

#[derive(Default)]
pub struct Builder {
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
    pub fn words(&self) -> usize {
        self.next_place as usize
    }

    pub fn finish(self) -> Vec<u8> {
        let Self { rows, words, .. } = self;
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
        let header =
            Header { version: VERSION.into(), rows: (rows.len() as u32).into(), slots: (slots.len() as u32).into() };
        [header.as_bytes(), rows.as_bytes(), slots.as_bytes(), &records].concat()
    }

    pub fn add(&mut self, text: &str, link: Link) {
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
            digest: crc32fast::hash(text.as_bytes()).into(),
            link: link as u8,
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
