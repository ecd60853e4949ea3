//! Finds the messages that answer a question, on the current branch of each chat.
//!
//! The index is a cache in the store that only searching writes. It holds words unstemmed, in order of the alphabet,
//! so that a query finds their inflections and completions side by side.

mod index;
mod language;
mod query;
mod rank;
mod segment;
mod snippet;
#[cfg(test)]
mod tests;
mod words;

use std::borrow::Cow;
use std::ops::Range;

use self::index::Part;
use self::query::Query;
use crate::chat::entry::Body;
use crate::chat::learning::{Lesson, Step};
use crate::chat::{Chat, Entry, Id};
use crate::store::index::Snapshot;
use crate::store::{Error, Store};

const TOOL_RESULT_BYTES: usize = 16 << 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    pub chat: Id<Chat>,
    pub entry: Id<Entry>,
    /// In the branch.
    pub position: usize,
    /// Counts user messages and answers from 0. Another kind of entry has that of the message before it.
    pub index: usize,
    /// One line of about 200 characters.
    pub snippet: String,
    /// The bytes of the snippet that matched, in order and apart.
    pub marked: Vec<Range<usize>>,
}

/// What of an entry is searchable. If this changes for entries that may be stored, raise `segment::VERSION`.
pub(crate) fn text_of(entry: &Entry) -> Option<Cow<'_, str>> {
    let text = match &entry.body {
        Body::User(message) => {
            message.documents.iter().fold(Cow::from(&message.text), |text, document| text + "\n" + &*document.name)
        }
        Body::Answer(answer) => Cow::from(&answer.text),
        // Format 1 has only the name to tell by.
        // Format 1 has no such mark.
        Body::ToolResult(result) if result.is_recalled || result.name.starts_with("history_") => return None,
        Body::ToolResult(result) => Cow::from(&result.text[..result.text.floor_char_boundary(TOOL_RESULT_BYTES)]),
        Body::Report(report) => Cow::from(&report.text),
        Body::Lesson(Lesson { step: Step::Posed, attempt }) => Cow::from(&attempt.exercise.question),
        Body::Notice(_) | Body::Recap(_) | Body::Plan(_) | Body::Lesson(_) | Body::Reminder(_) => return None,
    };
    (!text.is_empty()).then_some(text)
}

/// The best hits first, in all chats or `within` one. Blocks, and first indexes what has changed since the last time.
pub fn find(store: &Store, query: &str, within: Option<Id<Chat>>, limit: usize) -> Result<Vec<Hit>, Error> {
    let save = |updates: &[_]| store.update_index(updates);
    index::read(store, within, index::BATCH_BYTES, save, |snapshot, parts| hits(snapshot, parts, query, limit))
}

fn hits(snapshot: &Snapshot<'_>, parts: &[Part<'_>], query: &str, limit: usize) -> Result<Vec<Hit>, Error> {
    let query = Query::parse(query, |last| rank::occurs(parts, last));
    let ranking = rank::rank(parts, &query, limit);
    let hits = ranking.best.iter().map(|&(chat, row)| {
        let entry = snapshot.entry(chat, row.entry())?;
        let text = text_of(&entry).unwrap_or_default();
        let (snippet, marked) = snippet::of(&text, row.language(), &query, &ranking.weights);
        Ok(Hit { chat, entry: entry.id, position: row.position(), index: row.index(), snippet, marked })
    });
    // An entry that was damaged after it was indexed has nothing to show.
    hits.filter(|hit| !hit.as_ref().is_ok_and(|hit: &Hit| hit.snippet.is_empty())).collect()
}
