//! Attached documents: their text by page, and the parts of it that a model gets. Extracting and rendering block.

mod pdf;
mod reader;
mod search;
#[cfg(test)]
mod tests;
mod text;

pub use reader::{READER_COMMAND, find_library, serve};

use std::path::Path;

use crate::chat::media::{DocumentKind as Kind, Extracted, Unreadable as Error};
use crate::media::picture::Prepared;
use reader::Reader;

pub(crate) const MAX_PDF_BYTES: usize = 200_000_000;
pub(crate) const MAX_PDF_PAGES: usize = 10_000;
/// Of a text file, and of the text in a PDF.
pub(crate) const MAX_TEXT_BYTES: usize = 32_000_000;
pub(crate) const TEXT_PAGE_BYTES: usize = 4000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub pages_shown: usize,
}

/// The content decides what a file is. `program` is Waggle's executable.
pub(crate) fn extract(bytes: &[u8], program: &Path) -> Result<Extracted, Error> {
    if is_pdf(bytes) {
        Ok(Extracted { kind: Kind::Pdf, pages: Reader::new(program).text(bytes)? })
    } else {
        Ok(Extracted { kind: Kind::Text, pages: text::pages(bytes)? })
    }
}

/// The first `count` pages of a PDF, or all if it has fewer.
pub(crate) fn render_pages(bytes: &[u8], program: &Path, count: usize) -> Result<Vec<Prepared>, Error> {
    Reader::new(program).pictures(bytes, count)
}

fn is_pdf(bytes: &[u8]) -> bool {
    const HEADER: &[u8] = b"%PDF-";
    // A PDF may have junk before its header, but a text may also speak of that header.
    let has_late_header = bytes.windows(HEADER.len()).take(1024).any(|window| window == HEADER);
    bytes.starts_with(HEADER) || has_late_header && bytes.trim_ascii_end().ends_with(b"%%EOF")
}

impl Extracted {
    pub(crate) fn of_text(text: &str) -> Self {
        Self { kind: Kind::Text, pages: text::cut(text) }
    }
    pub(crate) fn has_text(&self) -> bool {
        self.pages.iter().any(|page| !page.trim().is_empty())
    }

    /// As many whole pages from the beginning as fit, which may be none.
    pub(crate) fn excerpt(&self, max_bytes: usize) -> Excerpt {
        let pages = self.numbered().map(|(number, page)| match self.kind {
            Kind::Pdf => marked(number, page),
            Kind::Text => page.to_owned(),
        });
        fitting(pages, max_bytes)
    }

    /// Pages `first` to `last`, inclusive, each under its number. What does not fit gives way to a note that says
    /// where to read on. The error is for a model.
    pub(crate) fn read(&self, first: usize, last: usize, max_bytes: usize) -> Result<String, String> {
        let count = self.pages.len();
        let Some(first_page) = first.checked_sub(1).and_then(|index| self.pages.get(index)) else {
            return Err(format!("There is no page {first}. Pages count from 1, and the document has {count}."));
        };
        if last < first {
            return Err(format!("The last page ({last}) must not come before the first ({first})."));
        }
        let pages = || self.numbered().take(last).skip(first - 1).map(|(number, page)| marked(number, page));
        let all = fitting(pages(), max_bytes);
        if first + all.pages_shown > last.min(count) {
            return Ok(all.text);
        }
        let read_on = |number: usize| format!("[No more fits. Read on from page {number} of {count}.]");
        let some = fitting(pages(), max_bytes.saturating_sub(read_on(count).len()));
        if some.pages_shown > 0 {
            return Ok(some.text + &read_on(first + some.pages_shown));
        }
        let note = format!("\n[The rest of page {first} does not fit. Search to find a passage in it.]");
        let mut start = marked(first, first_page);
        start.truncate(start.floor_char_boundary(max_bytes.saturating_sub(note.len())));
        Ok(start + &note)
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.pages.iter().map(String::as_str))
    }
}

fn marked(number: usize, page: &str) -> String {
    match page.trim_end() {
        "" => format!("[Page {number} has no text]\n\n"),
        text => format!("[Page {number}]\n{text}\n\n"),
    }
}

fn fitting(pages: impl Iterator<Item = String>, max_bytes: usize) -> Excerpt {
    let mut excerpt = Excerpt::default();
    for page in pages {
        if excerpt.text.len() + page.len() > max_bytes {
            break;
        }
        excerpt.text += &page;
        excerpt.pages_shown += 1;
    }
    excerpt
}
