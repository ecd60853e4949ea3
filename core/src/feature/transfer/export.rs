//! Writes one chat to a file.

mod html;
mod markdown;
mod prose;
mod transcript;

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use waggle_markup::markdown::Alert;

use super::{Error, native};
use crate::base::file::write_atomically;
use crate::chat::entry::{End, Notice, ToolCall};
use crate::chat::learning::Lesson;
use crate::chat::source::Spot;
use crate::chat::{Blobs, Chat, Entry, Id};
use crate::host::files::MAX_EDITED;
use crate::store::Store;

/// The words around the messages, in the user's language.
pub trait Words: Sync {
    fn label(&self, label: Label) -> String;
    fn notice(&self, notice: &Notice) -> String;
    /// `None` for a whole document.
    fn spot(&self, spot: Spot) -> Option<String>;
    /// Its heading, and what it shows in Markdown.
    fn lesson(&self, lesson: &Lesson) -> (String, String);
    /// `None` for an end that needs no remark.
    fn end(&self, end: End) -> Option<String>;
    /// Whether its arguments would give an answer away.
    fn is_hidden(&self, call: &ToolCall) -> bool;
    /// A tag such as `en`.
    fn language(&self) -> &'static str;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    You,
    Assistant,
    Thoughts,
    ToolCall,
    ToolResult,
    ToolError,
    Attachment,
    Change,
    Report,
    Plan,
    Sources,
    /// Of a drawing.
    Source,
    /// Of a fold with no summary.
    Details,
    Alert(Alert),
}

/// The file's ending chooses the format: Markdown and HTML show the current branch, and JSON holds the whole tree.
/// The file is replaced whole or not at all. Blocks.
pub fn export(store: &Store, chat: Id<Chat>, file: &Path, words: &dyn Words) -> Result<(), Error> {
    let unwritable = |message: String| Error::Write { path: file.into(), message };
    let ending = file.extension().unwrap_or_default().to_ascii_lowercase();
    let chat = store.chat(chat)?;
    let blobs_of = |entries: &[Entry]| {
        store.blobs(chat.id, &entries.iter().flat_map(|entry| entry.body.blobs()).collect::<Vec<_>>())
    };
    let text = match ending.to_str() {
        Some("md" | "markdown") => {
            markdown::document(&chat.title, &transcript::turns(&store.branch(chat.id)?, &Blobs::EMPTY, words), words)
        }
        Some("html" | "htm") => {
            let branch = store.branch(chat.id)?;
            let turns = transcript::turns(&branch, &blobs_of(&branch)?, words);
            html::document(&chat, &turns, words).map_err(|error| unwritable(error.to_string()))?
        }
        Some("json") => {
            let entries = store.entries(chat.id)?;
            let (mut blobs, versions) = (blobs_of(&entries)?, store.versions());
            let named: HashSet<_> = entries.iter().flat_map(|entry| entry.body.versions()).collect();
            let kept = versions.list(chat.id).into_iter();
            for (digest, _) in kept.filter(|(it, bytes)| named.contains(it) && *bytes <= MAX_EDITED) {
                let mut bytes = Vec::new();
                if versions.open(chat.id, digest).and_then(|mut version| version.read_to_end(&mut bytes)).is_ok() {
                    blobs.add(bytes);
                }
            }
            let belongings = native::Belongings { blobs, deck: store.deck(chat.id)? };
            native::write(chat, entries, belongings).map_err(|error| unwritable(error.to_string()))?
        }
        _ => return Err(Error::UnknownEnding { path: file.into() }),
    };
    // The whole error would name a temporary file.
    write_atomically(file, text.as_bytes()).map_err(|error| unwritable(error.kind().to_string()))
}
