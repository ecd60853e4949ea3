//! Text files, cut into pages.

use super::{Error, MAX_TEXT_BYTES, TEXT_PAGE_BYTES};
use crate::base::file;

const SAMPLE_BYTES: usize = 8192;

pub(super) fn pages(bytes: &[u8]) -> Result<Vec<String>, Error> {
    if is_binary(&file::decode(bytes.get(..SAMPLE_BYTES).unwrap_or(bytes))) {
        return Err(Error::NotText);
    }
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(Error::TooLarge);
    }
    Ok(cut(&file::decode(bytes)))
}

pub(super) fn cut(text: &str) -> Vec<String> {
    let (mut pages, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let page;
        (page, rest) = rest.split_at(page_end(rest));
        pages.push(page.to_owned());
    }
    pages
}

/// A log may hold a stray control character. Of compressed data, one byte in ten is one.
fn is_binary(sample: &str) -> bool {
    let is_foreign = |byte: &u8| matches!(byte, 0..=6 | 14..=25);
    sample.bytes().filter(is_foreign).count() * 50 > sample.len()
}

/// After the last line that fits. A longer line is cut between words if it has any.
fn page_end(text: &str) -> usize {
    if text.len() <= TEXT_PAGE_BYTES {
        return text.len();
    }
    let most = &text[..text.floor_char_boundary(TEXT_PAGE_BYTES)];
    ['\n', '\r', ' '].into_iter().find_map(|end| most.rfind(end)).map_or(most.len(), |at| at + 1)
}
