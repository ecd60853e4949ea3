//! `@name` in a message brings a file of the shared folders along.

use std::path::PathBuf;

use unicode_normalization::char::is_combining_mark;

use super::read::{PAGE_BYTES, Page, is_document};
use super::text::Text;
use super::{Digest, Error, Files, MAX_READ, Seen};
use crate::media::picture;

/// For the text of all the files in one message.
const MESSAGE_BYTES: usize = 2 * PAGE_BYTES;
const MAX_NAME_BYTES: usize = 1024;
/// How many ways are tried to part a name from the punctuation after it.
const MAX_READINGS: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Link {
    /// As it was written, without `@` and quotes. The file tools take it as a path.
    pub name: String,
    pub path: PathBuf,
    pub content: Linked,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Linked {
    Text {
        numbered: String,
        seen: Seen,
    },
    Image,
    /// A document, another binary file, or one that is too large to read.
    Other,
}

/// The files that a message links, each once, in order.
pub(crate) fn links(text: &str, files: &Files) -> Vec<Link> {
    let (mut links, mut budget, mut taken_to) = (Vec::<Link>::new(), MESSAGE_BYTES, 0);
    for at in signs(text) {
        if at < taken_to {
            continue;
        }
        let mut readings = readings(&text[at + 1..]).into_iter();
        let Some((path, name, length)) = readings.find_map(|(name, length)| Some((find(files, &name)?, name, length)))
        else {
            continue;
        };
        taken_to = at + 1 + length;
        if links.iter().all(|link| link.path != path) {
            let content = content(files, &name, &mut budget);
            links.push(Link { name, path, content });
        }
    }
    links
}

/// The link that is being typed, from its `@` to the cursor.
pub fn mention_at(text_before_cursor: &str) -> Option<&str> {
    let start = text_before_cursor.ceil_char_boundary(text_before_cursor.len().saturating_sub(MAX_NAME_BYTES));
    let line = text_before_cursor[start..].rsplit('\n').next()?;
    signs(line).map(|at| &line[at..]).find(|mention| match mention.strip_prefix("@\"") {
        Some(quoted) => closing_quote(quoted).is_none(),
        None => !mention.contains(char::is_whitespace),
    })
}

/// The link to a file, with its `@`.
pub fn link_text(name: &str) -> String {
    if name.contains(|character: char| character.is_whitespace() || character == '"') {
        format!("@\"{}\"", name.replace('"', "\"\""))
    } else {
        format!("@{name}")
    }
}

/// Where an `@` can begin a link: not inside an e-mail address or a path.
fn signs(text: &str) -> impl Iterator<Item = usize> {
    // Chinese and Japanese, from this code point on, put no space before a link.
    let joins = |before: char| (is_wordlike(before) && before < '\u{2e80}') || "._-+/\\@".contains(before);
    text.match_indices('@').map(|(at, _)| at).filter(move |at| !text[..*at].ends_with(joins))
}

/// The names that the text after an `@` may mean, the longest first, each with the length that it takes up.
fn readings(after: &str) -> Vec<(String, usize)> {
    let after = &after[..after.floor_char_boundary(MAX_NAME_BYTES)];
    if let Some(quoted) = after.strip_prefix('"') {
        return Vec::from_iter(closing_quote(quoted).map(|end| (quoted[..end].replace("\"\"", "\""), end + 2)));
    }
    let word = after.split(char::is_whitespace).next().unwrap_or_default();
    // `@a.txt.` and `@a.txt's` mean `a.txt`, but `@a.txt.bak` does not.
    let parts = |(at, character): &(usize, char)| {
        let goes_on = "._-/\\".contains(*character) && word[at + 1..].starts_with(is_wordlike);
        !is_wordlike(*character) && !goes_on
    };
    let mut ends: Vec<_> = word.char_indices().filter(parts).map(|(at, _)| at).take(MAX_READINGS).collect();
    ends.extend([word.trim_end_matches(|character| !is_wordlike(character)).len(), word.len()]);
    ends.sort_unstable();
    ends.dedup();
    ends.into_iter().rev().filter(|end| *end > 0).map(|end| (word[..end].into(), end)).collect()
}

/// A quote inside a name is written twice.
fn closing_quote(quoted: &str) -> Option<usize> {
    let mut quotes = quoted.lines().next()?.match_indices('"').map(|(at, _)| at).peekable();
    loop {
        let at = quotes.next()?;
        if quotes.next_if_eq(&(at + 1)).is_none() {
            return Some(at);
        }
    }
}

fn is_wordlike(character: char) -> bool {
    character.is_alphanumeric() || is_combining_mark(character)
}

/// Tells a regular file within reach, without reading it.
fn find(files: &Files, name: &str) -> Option<PathBuf> {
    match files.bytes(name, 0) {
        Ok((path, _)) | Err(Error::TooLarge { path, .. }) => Some(path),
        Err(_) => None,
    }
}

fn content(files: &Files, name: &str, budget: &mut usize) -> Linked {
    let Ok((path, bytes)) = files.bytes(name, MAX_READ) else { return Linked::Other };
    let Some(text) = Text::new(&bytes).filter(|_| !is_document(name, &bytes)) else {
        return if picture::is_image(&bytes) { Linked::Image } else { Linked::Other };
    };
    let page = Page::of(&text, 1..=usize::MAX, true, PAGE_BYTES.min(*budget));
    *budget -= page.text.len();
    let seen = Seen { path, digest: Digest::of(&bytes), numbered: !page.text.is_empty() || bytes.is_empty() };
    Linked::Text { numbered: page.with_way_on(), seen }
}

#[cfg(test)]
mod tests;
