//! A TIFF file, which from a scanner or a fax has several pages.

use super::{Converted, Error, Extracted, Kind, MAX_PAGES, SCANNED_PAGES};
use crate::media::picture;

/// Of the header: where the first page's directory is.
const FIRST_PAGE: std::ops::Range<usize> = 4..8;
const ENTRY_BYTES: usize = 12;

pub(super) fn read(bytes: &[u8]) -> Result<Converted, Error> {
    let (pages, mut file) = (directories(bytes)?, bytes.to_vec());
    // The decoder reads only the first page, so each in turn is made the first.
    let scan = |directory: &[u8; 4]| {
        file[FIRST_PAGE].copy_from_slice(directory);
        Ok(picture::prepare_pixels(picture::read(&file)?)?)
    };
    let scans = pages.iter().take(SCANNED_PAGES).map(scan).collect::<Result<Vec<_>, Error>>()?;
    if scans.is_empty() {
        return Err(Error::Damaged);
    }
    Ok(Converted { extracted: Extracted::new(Kind::Pages, vec![String::new(); pages.len()]), scans })
}

/// Their offsets as the file writes them. Each directory ends with that of the next.
fn directories(bytes: &[u8]) -> Result<Vec<[u8; 4]>, Error> {
    let number = |written: &[u8]| {
        let add = |sum: usize, byte: &u8| sum << 8 | usize::from(*byte);
        if bytes.starts_with(b"II") { written.iter().rfold(0, add) } else { written.iter().fold(0, add) }
    };
    let (mut found, mut at) = (Vec::new(), FIRST_PAGE.start);
    while let Some(offset) = bytes.get(at..).and_then(<[u8]>::first_chunk::<4>)
        && let start @ 1.. = number(offset)
        && found.len() < MAX_PAGES
        && !found.contains(offset)
    {
        let entries = bytes.get(start..start + 2).ok_or(Error::Damaged)?;
        found.push(*offset);
        at = start + 2 + number(entries) * ENTRY_BYTES;
    }
    Ok(found)
}
