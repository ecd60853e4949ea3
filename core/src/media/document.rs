//! Documents: their text by page, and the parts of it that a model gets.
//!
//! All but plain text is read by [`convert`], which runs only in the reader process.

mod format;
mod mail;
mod marks;
mod notebook;
mod office;
mod parts;
mod passages;
mod pdf;

#[cfg(test)]
mod tests;
mod text;
mod tiff;
mod web_page;

pub(crate) use format::Format;
pub(crate) use passages::Extent;
pub use pdf::find_library;

use serde::{Deserialize, Serialize};

use crate::chat::media::{DocumentKind as Kind, Extracted, Unreadable as Error};
use crate::chat::source::Spot;
use crate::media::picture::Prepared;

pub(crate) const MAX_BYTES: usize = 200_000_000;
pub(crate) const MAX_PAGES: usize = 10_000;
pub(crate) const MAX_TEXT_BYTES: usize = 32_000_000;
/// Of the text in any other file.
const MAX_CONVERTED_BYTES: usize = 64_000_000;
pub(crate) const TEXT_PAGE_BYTES: usize = 4000;
/// Of a document without text, for a model with vision.
const SCANNED_PAGES: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Converted {
    pub extracted: Extracted,
    pub scans: Vec<Prepared>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub pages_shown: usize,
}

/// Blocks.
pub(crate) fn convert(bytes: &[u8], format: &Format) -> Result<Converted, Error> {
    let converted = match format {
        Format::Text => Extracted::of_text(&text::read(bytes)?).into(),
        Format::Pdf => pdf::read(bytes)?,
        Format::PdfPage(number) => pdf::page(bytes, *number)?,
        Format::Tiff => tiff::read(bytes)?,
        Format::Office { ending } => office::read(bytes, ending)?.into(),
        Format::Mail => parts::cut(&mail::markdown(bytes)?).into(),
        Format::Notebook => parts::cut(&notebook::markdown(bytes)?).into(),
        Format::SavedPage => parts::cut(&web_page::whole(&text::read(bytes)?)?).into(),
        Format::Article(address) => parts::cut(&web_page::main_text(&text::read(bytes)?, address)?).into(),
    };
    let length: usize = converted.extracted.pages.iter().map(String::len).sum();
    if length > MAX_CONVERTED_BYTES { Err(Error::TooLarge) } else { Ok(converted) }
}

impl From<Extracted> for Converted {
    fn from(extracted: Extracted) -> Self {
        Self { extracted, scans: Vec::new() }
    }
}

impl Extracted {
    pub(crate) fn new(kind: Kind, pages: Vec<String>) -> Self {
        Self { kind, pages, headings: Vec::new() }
    }

    pub(crate) fn of_text(text: &str) -> Self {
        Self::new(Kind::Text, text::cut(text))
    }

    /// With the numbers of its pages or slides.
    pub(crate) fn whole(&self) -> String {
        self.excerpt(usize::MAX).text
    }

    pub(crate) fn has_text(&self) -> bool {
        self.pages.iter().any(|page| !page.trim().is_empty())
    }

    /// As many whole pages from the beginning as fit, which may be none.
    pub(crate) fn excerpt(&self, max_bytes: usize) -> Excerpt {
        let pages = self.numbered().map(|(number, page)| match self.kind {
            Kind::Pdf | Kind::Pages | Kind::Slides => self.marked(number, page),
            Kind::Text | Kind::Parts => page.to_owned(),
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
        let pages = || self.numbered().take(last).skip(first - 1).map(|(number, page)| self.marked(number, page));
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
        let mut start = self.marked(first, first_page);
        start.truncate(start.floor_char_boundary(max_bytes.saturating_sub(note.len())));
        Ok(start + &note)
    }

    fn numbered(&self) -> impl Iterator<Item = (usize, &str)> {
        (1..).zip(self.pages.iter().map(String::as_str))
    }

    pub(crate) fn spot(&self, number: usize) -> Spot {
        match self.kind {
            Kind::Pdf | Kind::Pages => Spot::Page(number),
            Kind::Slides => Spot::Slide(number),
            Kind::Text | Kind::Parts if self.pages.len() == 1 => Spot::Whole,
            Kind::Text | Kind::Parts => Spot::Part(number),
        }
    }

    /// What a model cites.
    pub(crate) fn place(&self, number: usize) -> String {
        match (self.kind, self.headings.get(number - 1).filter(|heading| !heading.is_empty())) {
            (Kind::Slides, _) => format!("Slide {number}"),
            (Kind::Parts, Some(heading)) => format!("Part {number}, in \"{heading}\""),
            (Kind::Parts, None) => format!("Part {number}"),
            (Kind::Pdf | Kind::Pages | Kind::Text, _) => format!("Page {number}"),
        }
    }

    fn marked(&self, number: usize, page: &str) -> String {
        match page.trim_end() {
            "" => format!("[{} has no text]\n\n", self.place(number)),
            text => format!("[{}]\n{text}\n\n", self.place(number)),
        }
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
