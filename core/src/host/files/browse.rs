//! Listing and searching the shared folders for a model.

use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

use super::slot::{Missing, Slot, open_folder};
use super::text::{self, Text};
use super::walk::{self, Entry, Walk};
use super::{Error, Files, MAX_EDITED, MAX_READ, Result};
use crate::host::scope::Access;

const MAX_LISTED: usize = 400;
const MAX_MATCHES: usize = 100;
/// In a search of many files, so that one of them cannot crowd out the others.
const MAX_MATCHES_IN_FILE: usize = 20;
const MAX_SEARCHED_FILES: usize = 200_000;
const MAX_SEARCHED_BYTES: usize = 512 << 20;
const EXCERPT_BYTES: usize = 240;

impl Files<'_> {
    /// What is in and below a folder, or in all shared folders. Where that is too much, the deepest is left out.
    pub(crate) fn list(&self, path: Option<&str>) -> Result<String> {
        let starts = self.starts(path)?;
        let mut rows = Vec::new();
        for start in &starts {
            open_folder(start, Missing::Fail)?.entries().map_err(|error| Error::io(start, &error))?;
            let note = if self.scope.access(start) == Some(Access::ReadOnly) { " (read-only)" } else { "" };
            rows.push(format!("Folder {}{note}", start.display()));
        }
        let mut entries = Walk::new(&self.scope, starts).unignored();
        let mut listed: Vec<_> = entries.by_ref().take(MAX_LISTED).map(|entry| self.row(&entry)).collect();
        listed.sort();
        if listed.is_empty() {
            listed.push("[Empty, apart from ignored files.]".into());
        } else if entries.next().is_some() {
            listed.push("[There is more. List a subfolder, or find files by name with local_search_files.]".into());
        }
        Ok([rows, listed].concat().join("\n"))
    }

    /// Finds plain text, in any case, in the names and lines of the files below `path`, or in that one file.
    pub(crate) fn search(&self, query: &str, path: Option<&str>) -> Result<String> {
        if query.trim().is_empty() || query.contains('\n') {
            return Err(Error::BadQuery);
        }
        let mut search = Search { files: self, query: folded(query), rows: Vec::new(), bytes: 0, unread: 0 };
        let starts = self.starts(path)?;
        let is_complete = match (path, starts.as_slice()) {
            (Some(_), [file]) if !file.is_dir() => {
                let slot = Slot::open(file, Missing::Fail)?;
                search.look_in(&slot, &slot.read(MAX_READ)?.0, MAX_MATCHES);
                true
            }
            _ => search.look_through(Walk::new(&self.scope, starts).unignored()),
        };
        Ok(search.report(is_complete))
    }

    fn starts(&self, path: Option<&str>) -> Result<Vec<PathBuf>> {
        match path {
            Some(path) => Ok(vec![self.resolve(path, Access::ReadOnly)?]),
            None if self.scope.folders.is_empty() => Err(Error::NoFolders),
            None => Ok(walk::roots(&self.scope, Access::ReadOnly)),
        }
    }

    fn row(&self, entry: &Entry) -> String {
        let suffix = match entry.kind {
            kind if kind.is_dir() => "/",
            kind if kind.is_symlink() => " (link)",
            _ => "",
        };
        self.address(&entry.slot.path) + suffix
    }
}

struct Search<'a> {
    files: &'a Files<'a>,
    query: String,
    rows: Vec<String>,
    bytes: usize,
    unread: usize,
}

impl Search<'_> {
    /// Whether it got to the end.
    fn look_through(&mut self, entries: impl Iterator<Item = Entry>) -> bool {
        for (count, entry) in entries.enumerate() {
            if self.rows.len() >= MAX_MATCHES || self.bytes > MAX_SEARCHED_BYTES || count >= MAX_SEARCHED_FILES {
                return false;
            }
            let row = self.files.row(&entry);
            let name = if self.query.contains('/') { row.as_str().into() } else { entry.slot.name().to_string_lossy() };
            if folded(&name).contains(&self.query) {
                self.rows.push(row);
            }
            if entry.kind.is_file() {
                match entry.slot.read(MAX_EDITED) {
                    Ok((bytes, _)) => self.look_in(&entry.slot, &bytes, MAX_MATCHES_IN_FILE),
                    Err(_) => self.unread += 1,
                }
            }
        }
        true
    }

    fn look_in(&mut self, slot: &Slot, bytes: &[u8], limit: usize) {
        self.bytes += bytes.len();
        let Some(file) = Text::new(bytes).filter(|file| folded(&file.whole()).contains(&self.query)) else { return };
        let address = self.files.address(&slot.path);
        let mut matches = file.lines().zip(1usize..).filter_map(|(line, number)| {
            let line: String = file.decode(line.body).nfc().collect();
            let line_folded = folded(&line);
            // Folding can change a character's length, so the place is carried over in characters.
            let before = line_folded[..line_folded.find(&self.query)?].chars().count();
            let at = line.char_indices().nth(before).map_or(0, |(at, _)| at);
            Some(format!("{address}:{number}: {}", text::excerpt(&line, text::window(&line, at, EXCERPT_BYTES))))
        });
        let room = limit.min(MAX_MATCHES.saturating_sub(self.rows.len()));
        self.rows.extend(matches.by_ref().take(room));
        if matches.next().is_some() {
            self.rows.push(format!("[{address} has more matches.]"));
        }
    }

    fn report(mut self, is_complete: bool) -> String {
        if self.rows.is_empty() {
            self.rows.push("No match. The query is taken as plain text, not as a pattern.".into());
        }
        if self.unread > 0 {
            self.rows.push(format!("[{} file(s) were too large to search, or could not be read.]", self.unread));
        }
        if !is_complete {
            self.rows.push("[The search stopped at its limit. Narrow the query or the path.]".into());
        }
        self.rows.join("\n")
    }
}

/// One lower-case character for each composed one.
fn folded(text: &str) -> String {
    let lower = |character: char| character.to_lowercase().take(1);
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.nfc().flat_map(lower).collect() }
}

#[cfg(test)]
mod tests;
