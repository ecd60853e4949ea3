//! A record as it lies on disk: a header, its key, and its payload.
//!
//! The header lets a record be found and checked among any bytes, with no help from LMDB. So the same form serves in
//! the table, in a backup, and for salvage.

use std::collections::HashMap;
use std::io::{self, Read};
use std::sync::{Mutex, PoisonError};

use zerocopy::little_endian::{I64, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// It cannot occur in UTF-8.
pub(crate) const MAGIC: [u8; 4] = *b"\xffWgl";
const READ_BYTES: u64 = 1 << 20;
/// Several times the largest attachment.
const MAX_PAYLOAD_BYTES: u32 = 1 << 30;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    /// The CRC-32 of the rest of the header and of the key.
    own_checksum: U32,
    written: I64,
    payload_length: U32,
    payload_checksum: U32,
    key_length: u8,
}

/// In nanoseconds since 1970. Of two records with one key, the later counts.
pub(crate) type Moment = i64;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Sealed<'a> {
    pub key: &'a [u8],
    pub written: Moment,
    /// `None` if it is damaged.
    pub payload: Option<&'a [u8]>,
}

/// For each key, the header's checksum of the record whose payload was last found sound.
#[derive(Debug, Default)]
pub(crate) struct Checked(Mutex<HashMap<Vec<u8>, u32>>);

impl Checked {
    pub(crate) fn payload<'a>(&self, wanted: &[u8], bytes: &'a [u8]) -> Option<&'a [u8]> {
        let (header, key, rest) = split(bytes).filter(|(_, key, _)| *key == wanted)?;
        let mut checked = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if checked.get(key) != Some(&header.own_checksum.get()) {
            unseal(bytes)?.payload?;
            checked.insert(key.into(), header.own_checksum.get());
        }
        rest.get(..header.payload_length.get() as usize)
    }
}

pub(crate) fn now() -> Moment {
    jiff::Timestamp::now().as_nanosecond() as Moment
}

pub(crate) fn seal(key: &[u8], payload: &[u8], written: Moment) -> Vec<u8> {
    let mut header = Header {
        magic: MAGIC,
        own_checksum: 0.into(),
        written: written.into(),
        payload_length: (payload.len() as u32).into(),
        payload_checksum: crc32fast::hash(payload).into(),
        key_length: key.len() as u8,
    };
    header.own_checksum = header.checksum(key).into();
    [header.as_bytes(), key, payload].concat()
}

/// The record that `bytes` begin with, if its header is sound.
pub(crate) fn unseal(bytes: &[u8]) -> Option<Sealed<'_>> {
    let (header, key, rest) = split(bytes)?;
    let payload = rest.get(..header.payload_length.get() as usize);
    let payload = payload.filter(|payload| crc32fast::hash(payload) == header.payload_checksum.get());
    Some(Sealed { key, written: header.written.get(), payload })
}

/// Visits every record with a sound header, wherever it lies in `source`.
pub(crate) fn scan<E>(
    mut source: impl Read,
    on_error: impl Fn(io::Error) -> E,
    mut visit: impl FnMut(Sealed<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let longest_header = size_of::<Header>() + usize::from(u8::MAX);
    let (mut buffer, mut at, mut is_exhausted) = (Vec::new(), 0, false);
    loop {
        let found = memchr::memmem::find(&buffer[at..], &MAGIC);
        // The magic may straddle two reads.
        at = found.map_or(at.max(buffer.len().saturating_sub(MAGIC.len())), |offset| at + offset);
        let length = split(&buffer[at..])
            .map(|(header, key, _)| size_of::<Header>() + key.len() + header.payload_length.get() as usize);
        if !is_exhausted && buffer.len() - at < length.unwrap_or(longest_header) {
            buffer.drain(..at);
            at = 0;
            is_exhausted = source.by_ref().take(READ_BYTES).read_to_end(&mut buffer).map_err(&on_error)? == 0;
            continue;
        }
        if found.is_none() {
            return Ok(());
        }
        let record = unseal(&buffer[at..]);
        // Within a damaged record, newer ones may have been written.
        let step = if record.as_ref().is_some_and(|record| record.payload.is_some()) { length } else { None };
        if let Some(record) = record {
            visit(record)?;
        }
        at += step.unwrap_or(1);
    }
}

fn split(bytes: &[u8]) -> Option<(&Header, &[u8], &[u8])> {
    let (header, rest) = Header::ref_from_prefix(bytes).ok()?;
    let (key, rest) = rest.split_at_checked(header.key_length.into())?;
    let is_sound = header.magic == MAGIC
        && header.own_checksum.get() == header.checksum(key)
        && header.payload_length.get() <= MAX_PAYLOAD_BYTES;
    is_sound.then_some((header, key, rest))
}

impl Header {
    fn checksum(&self, key: &[u8]) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.as_bytes()[std::mem::offset_of!(Self, written)..]);
        hasher.update(key);
        hasher.finalize()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_flipped_bit_is_noticed() {
        let sealed = seal(b"key", b"payload", 7);
        assert_eq!(unseal(&sealed), Some(Sealed { key: b"key", written: 7, payload: Some(b"payload") }));
        for bit in 0..sealed.len() * 8 {
            let mut damaged = sealed.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(unseal(&damaged).and_then(|record| record.payload), None, "bit {bit}");
        }
    }

    #[test]
    fn records_are_found_among_other_bytes_and_across_reads() {
        let inner = seal(b"inner", b"", 0);
        let large = [&inner[..], &vec![1; 3 << 20]].concat();
        for lead in [0, READ_BYTES as usize - 2, READ_BYTES as usize - 20] {
            let cut = &seal(b"cut", &[2; 100], 0)[..60];
            let bytes = [&vec![0; lead], &seal(b"a", &large, 0), &MAGIC[..], cut, &seal(b"b", b"last", 0)].concat();
            let mut found = Vec::new();
            let note = |record: Sealed<'_>| {
                found.push((String::from_utf8(record.key.into()).unwrap(), record.payload.map(<[u8]>::len)));
                Ok(())
            };
            scan(&bytes[..], |error| error, note).unwrap();
            assert_eq!(found, [("a".into(), Some(large.len())), ("cut".into(), None), ("b".into(), Some(4))]);
        }
    }
}
