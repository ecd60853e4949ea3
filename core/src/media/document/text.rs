//! Text files, cut into pages.

use super::{Error, MAX_TEXT_BYTES, TEXT_PAGE_BYTES};
use crate::base::file;

pub(super) fn read(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > MAX_TEXT_BYTES { Err(Error::TooLarge) } else { Ok(file::decode(bytes)) }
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

/// After the last line that fits. A longer line is cut between words if it has any.
fn page_end(text: &str) -> usize {
    if text.len() <= TEXT_PAGE_BYTES {
        return text.len();
    }
    let most = &text[..text.floor_char_boundary(TEXT_PAGE_BYTES)];
    ['\n', '\r', ' '].into_iter().find_map(|end| most.rfind(end)).map_or(most.len(), |at| at + 1)
}
