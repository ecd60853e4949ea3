//! The JSON files of an export: the file itself, or the lists of chats in a zip.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::feature::transfer::error::Fault;

const MAX_BYTES: u64 = 16 << 30;
/// Chats shrink to about a tenth in a zip, and a zip bomb to a thousandth.
const MAX_EXPANSION: u64 = 200;
/// Up to this size any expansion is harmless.
const SMALL_BYTES: u64 = 32 << 20;

pub(crate) struct Source {
    /// Of all the JSON, unpacked.
    pub bytes: u64,
    container: Container,
}

enum Container {
    Bare(Option<BufReader<File>>),
    Zip(ZipArchive<BufReader<File>>, std::vec::IntoIter<usize>),
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut reader = BufReader::new(file);
        let source = if reader.fill_buf()?.starts_with(b"PK") {
            Self::zip(ZipArchive::new(reader)?)?
        } else {
            Self { bytes: length, container: Container::Bare(Some(reader)) }
        };
        let limit = length.saturating_mul(MAX_EXPANSION).clamp(SMALL_BYTES, MAX_BYTES);
        if source.bytes > limit { Err(Fault::TooLarge) } else { Ok(source) }
    }

    fn zip(archive: ZipArchive<BufReader<File>>) -> Result<Self, Fault> {
        let mut lists: Vec<_> = archive.file_names_raw().zip(0..).filter(|(name, _)| is_list_of_chats(name)).collect();
        lists.sort_unstable();
        let lists: Vec<usize> = lists.into_iter().map(|(_, index)| index).collect();
        if lists.is_empty() {
            return Err(Fault::Foreign);
        }
        let mut bytes = 0u64;
        for &index in &lists {
            bytes = bytes.saturating_add(archive.by_index_data(index)?.size());
        }
        Ok(Self { bytes, container: Container::Zip(archive, lists.into_iter()) })
    }

    pub(crate) fn next_file(&mut self) -> Result<Option<Box<dyn Read + '_>>, Fault> {
        match &mut self.container {
            Container::Bare(reader) => Ok(reader.take().map(|reader| Box::new(reader) as _)),
            Container::Zip(archive, lists) => {
                let Some(index) = lists.next() else { return Ok(None) };
                // Reading fails where a file grows past the size that it declared.
                Ok(Some(Box::new(archive.by_index(index)?)))
            }
        }
    }
}

fn is_list_of_chats(path: &[u8]) -> bool {
    let name = path.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(path).to_ascii_lowercase();
    name.starts_with(b"conversations") && name.ends_with(b".json")
}
