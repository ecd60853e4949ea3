//! Reading the one fact that Waggle needs from a GGUF file's header.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

/// A header holds the vocabulary, some ten megabytes at most.
const MAX_HEADER_BYTES: u64 = 64 << 20;

const U32: u32 = 4;
const TEXT: u32 = 8;
const ARRAY: u32 = 9;
const U64: u32 = 10;

/// The context window that a model was trained for.
pub(crate) fn trained_window(path: &Path) -> io::Result<u64> {
    let mut header = Header(BufReader::new(File::open(path)?).take(MAX_HEADER_BYTES));
    if header.bytes()? != *b"GGUF" || !matches!(header.u32()?, 2 | 3) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let _tensors = header.u64()?;
    for _ in 0..header.u64()? {
        let key = header.text()?;
        let is_window = key.split_once('.').is_some_and(|(_architecture, field)| field == "context_length");
        match header.u32()? {
            U32 if is_window => return header.u32().map(u64::from),
            U64 if is_window => return header.u64(),
            ARRAY => {
                let kind = header.u32()?;
                (0..header.u64()?).try_for_each(|_| header.skip(kind))?;
            }
            kind => header.skip(kind)?,
        }
    }
    Err(io::ErrorKind::NotFound.into())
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
