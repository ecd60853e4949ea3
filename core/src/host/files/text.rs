//! A text file as lines over its own bytes, so that an edit leaves all other bytes alone.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Error, Result};

pub(crate) struct Text<'a> {
    bytes: &'a [u8],
    encoding: &'static Encoding,
    bom: usize,
    /// A line feed, or a carriage return in a file that has no line feed.
    separator: u8,
}

pub(crate) struct Line {
    /// Without the line end.
    pub body: Range<usize>,
    /// Empty for a last line that has none.
    ending: &'static str,
    /// Where the next line starts.
    next: usize,
}

impl<'a> Text<'a> {
    /// `None` for a binary file, which is one with a NUL character.
    pub(crate) fn new(bytes: &'a [u8]) -> Option<Self> {
        let marked = Encoding::for_bom(bytes);
        let (encoding, bom) = marked.unwrap_or((UTF_8, 0));
        let mut text = Self { bytes, encoding, bom, separator: b'\n' };
        if text.find(0, bom).is_some() {
            return None;
        }
        if text.find(b'\n', bom).is_none() {
            text.separator = b'\r';
        }
        if marked.is_none() && str::from_utf8(bytes).is_err() {
            text.encoding = crate::base::file::guess_encoding(bytes);
        }
        Some(text)
    }

    /// An edit can sway the guess between legacy encodings, which would make untouched lines look changed.
    pub(crate) fn following(mut self, earlier: &Text<'_>) -> Self {
        if [self.encoding, earlier.encoding].iter().all(|encoding| encoding.output_encoding() != UTF_8) {
            self.encoding = earlier.encoding;
        }
        self
    }

    pub(crate) fn separator(&self) -> char {
        self.separator.into()
    }

    pub(crate) fn whole(&self) -> Cow<'a, str> {
        self.decode(self.bom..self.bytes.len())
    }

    pub(crate) fn decode(&self, range: Range<usize>) -> Cow<'a, str> {
        self.encoding.decode_without_bom_handling(&self.bytes[range]).0
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = Line> {
        std::iter::successors(self.line_at(self.bom), |line| self.line_at(line.next))
    }

    /// The file with the lines `start..=end`, counted from 1, replaced by those of `content`.
    pub(crate) fn splice(&self, start: usize, end: usize, content: &str) -> Result<Vec<u8>> {
        let lines = self.lines().count();
        if (lines, start, end) == (0, 1, 1) {
            return self.rewrite(content);
        }
        let line = |number: usize| self.lines().nth(number.checked_sub(1)?);
        let (Some(first), Some(last), true) = (line(start), line(end), start <= end) else {
            return Err(Error::Range { start, end, lines: lines.max(1) });
        };
        let ending = Some(first.ending).filter(|ending| !ending.is_empty()).or_else(|| self.usual_ending());
        let mut new = content.lines().collect::<Vec<_>>().join(ending.unwrap_or("\n"));
        if !content.is_empty() {
            new.push_str(last.ending);
        }
        Ok([&self.bytes[..first.body.start], &self.encode(&new)?, &self.bytes[last.next..]].concat())
    }

    /// `content` with this file's encoding, byte order mark and line ends.
    pub(crate) fn rewrite(&self, content: &str) -> Result<Vec<u8>> {
        let content = content.strip_prefix('\u{feff}').filter(|_| self.bom > 0).unwrap_or(content);
        let converted = self.usual_ending().map(|ending| content.replace("\r\n", "\n").replace('\n', ending));
        Ok([&self.bytes[..self.bom], &self.encode(converted.as_deref().unwrap_or(content))?].concat())
    }

    fn usual_ending(&self) -> Option<&'static str> {
        let counted = ["\r", "\r\n", "\n"].map(|it| (it, self.lines().filter(|line| line.ending == it).count()));
        counted.into_iter().filter(|(_, count)| *count > 0).max_by_key(|(_, count)| *count).map(|(ending, _)| ending)
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>> {
        if let Some(unit) = self.utf16() {
            return Ok(text.encode_utf16().flat_map(unit).collect());
        }
        // The encoder writes a stand-in for what it cannot hold, so only reading it back tells.
        let survives = |text: &str| self.encoding.decode_without_bom_handling(&self.encoding.encode(text).0).0 == text;
        match text.chars().find(|character| !character.is_ascii() && !survives(character.encode_utf8(&mut [0; 4]))) {
            Some(character) => Err(Error::Unencodable { character, encoding: self.encoding.name() }),
            None => Ok(self.encoding.encode(text).0.into_owned()),
        }
    }

    fn line_at(&self, start: usize) -> Option<Line> {
        let length = self.bytes.len();
        let Some(at) = self.find(self.separator, start) else {
            return (start < length).then_some(Line { body: start..length, ending: "", next: length });
        };
        let (width, before) = (if self.utf16().is_some() { 2 } else { 1 }, &self.bytes[start..at]);
        let follows_return = match self.utf16() {
            Some(unit) => before.ends_with(&unit(b'\r'.into())),
            None => before.ends_with(b"\r"),
        };
        let ending = match self.separator {
            b'\r' => "\r",
            _ if follows_return => "\r\n",
            _ => "\n",
        };
        let next = at + width;
        Some(Line { body: start..next - ending.len() * width, ending, next })
    }

    /// Finds a control character. Outside UTF-16, its byte is never a part of another character.
    fn find(&self, control: u8, from: usize) -> Option<usize> {
        let rest = &self.bytes[from..];
        let offset = match self.utf16() {
            Some(unit) => 2 * rest.as_chunks().0.iter().position(|pair| *pair == unit(control.into()))?,
            None => rest.iter().position(|byte| *byte == control)?,
        };
        Some(from + offset)
    }

    /// How this file writes a UTF-16 code unit, if it does.
    fn utf16(&self) -> Option<fn(u16) -> [u8; 2]> {
        match self.encoding {
            encoding if encoding == UTF_16LE => Some(u16::to_le_bytes),
            encoding if encoding == UTF_16BE => Some(u16::to_be_bytes),
            _ => None,
        }
    }
}

/// The part of a long line that is shown: at most `length` bytes, with `focus` in sight.
pub(crate) fn window(line: &str, focus: usize, length: usize) -> Range<usize> {
    let start = if focus < length / 2 { 0 } else { (focus - length / 4).min(line.len().saturating_sub(length)) };
    line.ceil_char_boundary(start)..line.floor_char_boundary(start + length)
}

/// That part, with an ellipsis on each side that was cut.
pub(crate) fn excerpt(line: &str, window: Range<usize>) -> String {
    let mark = |is_cut| if is_cut { "…" } else { "" };
    [mark(window.start > 0), &line[window.clone()], mark(window.end < line.len())].concat()
}
