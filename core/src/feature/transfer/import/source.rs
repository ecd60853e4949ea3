//! The JSON files of an export: the file itself, or the lists of chats in a zip and in the zips within it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::feature::transfer::error::Fault;

const MAX_BYTES: u64 = 16 << 30;
/// Chats shrink to about a tenth in a zip, and a zip bomb to a thousandth.
const MAX_EXPANSION: u64 = 200;
/// Up to this size any expansion is harmless.
const SMALL_BYTES: u64 = 32 << 20;
/// Of zips in zips.
const MAX_DEPTH: usize = 2;

type Archive = ZipArchive<BufReader<File>>;

pub(crate) struct Source {
    /// Of all the JSON, unpacked.
    pub bytes: u64,
    container: Container,
}

enum Container {
    Damaged(Option<Fault>),
    Bare(Option<BufReader<File>>),
    Zip(Archive, std::vec::IntoIter<usize>),
}

impl Source {
    /// Of a file, the zips in it included.
    pub(crate) fn all_in(path: &Path) -> Result<Vec<Self>, Fault> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let (mut reader, mut sources) = (BufReader::new(file), Vec::new());
        let mut room = length.saturating_mul(MAX_EXPANSION).clamp(SMALL_BYTES, MAX_BYTES);
        if reader.fill_buf()?.starts_with(b"PK") {
            Self::add_zip(ZipArchive::new(reader)?, MAX_DEPTH, &mut room, &mut sources)?;
        } else {
            spend(&mut room, length)?;
            sources.push(Self { bytes: length, container: Container::Bare(Some(reader)) });
        }
        if sources.is_empty() { Err(Fault::Foreign) } else { Ok(sources) }
    }

    fn add_zip(mut archive: Archive, depth: usize, room: &mut u64, sources: &mut Vec<Self>) -> Result<(), Fault> {
        let lists = find(&archive, |name| name.starts_with("conversations") && name.ends_with(".json"));
        if !lists.is_empty() {
            let mut bytes = 0u64;
            for &index in &lists {
                bytes = bytes.saturating_add(archive.by_index_data(index)?.size());
            }
            spend(room, bytes)?;
            sources.push(Self { bytes, container: Container::Zip(archive, lists.into_iter()) });
            return Ok(());
        }
        // Those with the attachments are large, and hold no chats.
        let inner = find(&archive, |name| depth > 0 && name.ends_with(".zip") && !name.starts_with("files_"));
        for index in inner {
            let (mut packed, mut unpacked) = (archive.by_index(index)?, tempfile::tempfile()?);
            spend(room, packed.size())?;
            let opened = io::copy(&mut packed, &mut unpacked).map_err(Fault::from);
            match opened.and_then(|_| Ok(ZipArchive::new(BufReader::new(unpacked))?)) {
                Ok(inner) => Self::add_zip(inner, depth - 1, room, sources)?,
                // It must not cost the other parts.
                Err(fault) => sources.push(Self { bytes: 0, container: Container::Damaged(Some(fault)) }),
            }
        }
        Ok(())
    }

    pub(crate) fn next_file(&mut self) -> Result<Option<Box<dyn Read + '_>>, Fault> {
        match &mut self.container {
            Container::Damaged(fault) => fault.take().map_or(Ok(None), Err),
            Container::Bare(reader) => Ok(reader.take().map(|reader| Box::new(reader) as _)),
            Container::Zip(archive, lists) => {
                let Some(index) = lists.next() else { return Ok(None) };
                // Reading fails where a file grows past the size that it declared.
                Ok(Some(Box::new(archive.by_index(index)?)))
            }
        }
    }
}

/// By their names in lower case, and in their order. macOS adds a `._` file for each.
fn find(archive: &Archive, is_wanted: impl Fn(&str) -> bool) -> Vec<usize> {
    let is_it = |path: &[u8]| {
        let name = String::from_utf8_lossy(path.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(path));
        !name.starts_with("._") && is_wanted(&name.to_lowercase())
    };
    let mut found: Vec<_> = archive.file_names_raw().zip(0..).filter(|(path, _)| is_it(path)).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, index)| index).collect()
}

fn spend(room: &mut u64, bytes: u64) -> Result<(), Fault> {
    *room = room.checked_sub(bytes).ok_or(Fault::TooLarge)?;
    Ok(())
}
