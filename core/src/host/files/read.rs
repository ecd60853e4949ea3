//! Reading a file for a model, a page at a time.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::slot::{Missing, Slot};
use super::text::Text;
use super::{Digest, Error, Files, MAX_READ, Result, Seen};
use crate::host::scope::Access;
use crate::media::document::Format;

pub(crate) const PAGE_BYTES: usize = 32 << 10;
const PAGE_LINES: usize = 1000;
/// Less than a page, so that every page gets further.
const LINE_BYTES: usize = 30 << 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Read {
    Text { text: String, seen: Seen },
    Binary { bytes: Vec<u8>, seen: Seen },
}

#[cfg(test)]
impl Read {
    pub(crate) fn seen(self) -> Seen {
        let (Self::Text { seen, .. } | Self::Binary { seen, .. }) = self;
        seen
    }
}

impl Files<'_> {
    /// Lines count from 1, and `end` may lie past the last.
    pub(crate) fn read(&self, path: &str, numbered: bool, start: Option<usize>, end: Option<usize>) -> Result<Read> {
        let (path, bytes) = self.bytes(path, MAX_READ)?;
        let Some(text) = Text::new(&bytes).filter(|_| !is_document(&path.to_string_lossy(), &bytes)) else {
            return Ok(Read::Binary { seen: Seen { path, digest: Digest::of(&bytes), numbered }, bytes });
        };
        let text = page(&text, numbered, start, end)?;
        Ok(Read::Text { text, seen: Seen { path, digest: Digest::of(&bytes), numbered } })
    }

    /// Where a file really is.
    pub(crate) fn place(&self, path: &str) -> Result<PathBuf> {
        self.resolve(path, Access::ReadOnly)
    }

    /// All of it, or `None` for a file that is no text.
    pub(crate) fn text(&self, path: &str, limit: u64) -> Result<Option<String>> {
        let (_, bytes) = self.bytes(path, limit)?;
        Ok(Text::new(&bytes).map(|text| text.whole().into_owned()))
    }

    /// Where the file really is, and all of it.
    pub(crate) fn bytes(&self, path: &str, limit: u64) -> Result<(PathBuf, Vec<u8>)> {
        let path = self.resolve(path, Access::ReadOnly)?;
        let (bytes, _) = Slot::open(&path, Missing::Fail)?.read(limit)?;
        Ok((path, bytes))
    }
}

/// Whether it is more than its lines, as a PDF is that has no zero byte.
pub(super) fn is_document(name: &str, bytes: &[u8]) -> bool {
    Format::of(name, bytes).is_ok_and(|format| !format.is_text(bytes))
}

/// As [`Files::read`] would give it if it were a file.
pub(crate) fn page_of(text: &str, numbered: bool, start: Option<usize>, end: Option<usize>) -> Result<String> {
    Text::new(text.replace('\0', " ").as_bytes()).map_or(Ok(String::new()), |text| page(&text, numbered, start, end))
}

fn page(text: &Text<'_>, numbered: bool, start: Option<usize>, end: Option<usize>) -> Result<String> {
    let (lines, start) = (text.lines().count().max(1), start.unwrap_or(1).max(1));
    let end = end.unwrap_or(lines);
    if start > end.min(lines) {
        return Err(Error::Range { start, end, lines });
    }
    Ok(Page::of(text, start..=end, numbered, PAGE_BYTES).with_way_on())
}

/// As many of the wanted lines as fit.
pub(crate) struct Page {
    pub text: String,
    /// The first line after those shown.
    pub next: usize,
    lines_in_file: usize,
}

impl Page {
    pub(crate) fn of(file: &Text<'_>, wanted: RangeInclusive<usize>, numbered: bool, budget: usize) -> Self {
        let mut page = Self { text: String::new(), next: *wanted.start(), lines_in_file: file.lines().count() };
        for (line, number) in file.lines().skip(page.next.saturating_sub(1)).zip(wanted).take(PAGE_LINES) {
            let line = file.decode(line.body);
            let (shown, cut) = line.split_at(line.floor_char_boundary(LINE_BYTES));
            let label = if numbered { format!("{number}\t") } else { String::new() };
            let row = match cut.len() {
                0 => format!("{label}{shown}\n"),
                bytes => format!("{label}{shown} [{bytes} more bytes of this line are not shown]\n"),
            };
            if page.text.len() + row.len() > budget {
                break;
            }
            page.text += &row;
            page.next = number + 1;
        }
        page
    }

    /// The lines, and how to read those after them.
    pub(crate) fn with_way_on(self) -> String {
        let Self { text, next, lines_in_file: lines } = self;
        match lines {
            0 => "[The file is empty.]".into(),
            _ if next > lines => text,
            _ => format!("{text}[The file has {lines} lines. Read on with local_read_file and startLine: {next}.]"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::files::fixture::{Fixture, utf16};

    fn read(content: impl AsRef<[u8]>, numbered: bool, start: Option<usize>, end: Option<usize>) -> Result<String> {
        Fixture::new().with("a", content).files().read("a", numbered, start, end).map(|read| match read {
            Read::Text { text, .. } => text,
            Read::Binary { bytes, .. } => format!("binary file of {} bytes", bytes.len()),
        })
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        for saved in [
            "Größe\n\nfür Bären\n".into(),
            "\u{feff}Größe\r\n\r\nfür Bären".into(),
            "Größe\r\rfür Bären\r".into(),
            b"Gr\xf6\xdfe\r\n\nf\xfcr B\xe4ren\n".into(),
            utf16("Größe\r\n\r\nfür Bären", u16::to_le_bytes),
            utf16("Größe\n\nfür Bären\n", u16::to_be_bytes),
        ] {
            assert_eq!(read(&saved, true, None, None).unwrap(), "1\tGröße\n2\t\n3\tfür Bären\n", "{saved:?}");
        }
    }

    #[test]
    fn a_range_picks_lines() {
        let way_on = "b\n[The file has 3 lines. Read on with local_read_file and startLine: 3.]";
        for (start, end, expected) in [
            (Some(2), Some(2), Ok(way_on)),
            (Some(2), Some(usize::MAX), Ok("b\nc\n")),
            (Some(0), None, Ok("a\nb\nc\n")),
            (Some(4), Some(9), Err(Error::Range { start: 4, end: 9, lines: 3 })),
            (Some(3), Some(2), Err(Error::Range { start: 3, end: 2, lines: 3 })),
        ] {
            assert_eq!(read("a\nb\nc\n", false, start, end), expected.map(String::from));
        }
    }

    #[test]
    fn what_is_not_shown_is_said() {
        for (content, said) in [
            (String::new(), "empty"),
            ("\u{1}\0".into(), "binary file of 2 bytes"),
            ("x\n".repeat(5000), "startLine: 1001."),
            (format!("{}\n", "x".repeat(9999)).repeat(9), "startLine: 4."),
            ("€".repeat(20_000), "29280 more bytes"),
        ] {
            let text = read(content, true, None, None).unwrap();
            assert!(text.contains(said) && text.len() < PAGE_BYTES + 100, "{said}");
        }
    }

    #[test]
    fn bytes_keep_to_their_limit() {
        let fixture = Fixture::new().with("a", "abc");
        assert_eq!(fixture.files().bytes("a", 3), Ok((fixture.path("a"), b"abc".into())));
        assert_eq!(fixture.files().bytes("a", 2), Err(Error::TooLarge { path: fixture.path("a"), limit: 2 }));
    }
}
