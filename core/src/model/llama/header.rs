//! Reading a model's dimensions from a GGUF file's header.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

/// A header holds the vocabulary, some ten megabytes at most.
const MAX_HEADER_BYTES: u64 = 64 << 20;

const U32: u32 = 4;
const I32: u32 = 5;
const TEXT: u32 = 8;
const ARRAY: u32 = 9;
const U64: u32 = 10;

/// The whole numbers of the header, by their names without the architecture.
#[derive(Default)]
pub(crate) struct Dimensions(HashMap<String, u64>);

impl Dimensions {
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let mut header = Header(BufReader::new(File::open(path)?).take(MAX_HEADER_BYTES));
        if header.bytes()? != *b"GGUF" || !matches!(header.u32()?, 2 | 3) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let (_tensors, mut numbers) = (header.u64()?, HashMap::new());
        for _ in 0..header.u64()? {
            let key = header.text()?;
            let (architecture, field) = key.split_once('.').unwrap_or_default();
            // The vocabulary is long, and comes after the dimensions.
            if architecture == "tokenizer" && numbers.contains_key("context_length") {
                break;
            }
            let (kind, count) = match header.u32()? {
                ARRAY => (header.u32()?, header.u64()?),
                kind => (kind, 1),
            };
            // Of a list with a number for each layer, the largest.
            let mut largest = None;
            for _ in 0..count {
                match kind {
                    U32 | I32 => largest = largest.max(Some(header.u32()?.into())),
                    U64 => largest = largest.max(Some(header.u64()?)),
                    _ => header.skip(kind)?,
                }
            }
            numbers.extend(largest.map(|number| (field.to_owned(), number)));
        }
        Ok(Self(numbers))
    }

    pub(crate) fn trained_window(&self) -> Option<u32> {
        u32::try_from(self.get("context_length")?).ok()
    }

    /// Two bytes for each number of the keys and values. A model with a sliding window needs less.
    pub(crate) fn bytes_per_token(&self) -> Option<u64> {
        let heads = self.get("attention.head_count")?;
        let key = self.get("attention.key_length").or(Some(self.get("embedding_length")? / heads))?;
        let value = self.get("attention.value_length").unwrap_or(key);
        let layers = self.get("block_count")? / self.get("full_attention_interval").unwrap_or(1);
        let factors = [layers, self.get("attention.head_count_kv").unwrap_or(heads), key.checked_add(value)?];
        factors.into_iter().try_fold(2, u64::checked_mul)
    }

    fn get(&self, field: &str) -> Option<u64> {
        self.0.get(field).copied().filter(|number| *number > 0)
    }
}

struct Header<R>(R);

impl<R: Read> Header<R> {
    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.0.read_exact(&mut bytes).map(|()| bytes)
    }

    fn u32(&mut self) -> io::Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> io::Result<u64> {
        self.bytes().map(u64::from_le_bytes)
    }

    fn text(&mut self) -> io::Result<String> {
        let length = self.u64()?;
        let mut bytes = Vec::new();
        self.0.by_ref().take(length).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// The kinds besides text are numbers and booleans of 1, 2, 4 and 8 bytes.
    fn skip(&mut self, kind: u32) -> io::Result<()> {
        match kind {
            0 | 1 | 7 => self.bytes::<1>().map(drop),
            2 | 3 => self.bytes::<2>().map(drop),
            4..=6 => self.bytes::<4>().map(drop),
            10..=12 => self.bytes::<8>().map(drop),
            TEXT => self.text().map(drop),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}
