//! Finds the messages that answer a question, on the current branch of each chat.
//!
//! The index is a cache in the store. A search brings its words up to date, and [`embed`] its vectors.

mod index;
mod segment;
#[cfg(test)]
mod tests;
mod texts;
mod vectors;

pub(crate) use texts::text_of;
pub use vectors::{Backlog, embed};

use std::ops::Range;
use std::sync::Arc;

use jiff::Timestamp;
use waggle_search::{Embedder, Found, Matching, Part, Place, Request, Reranker, Texts, Vector};

use self::index::Stretch;
use self::segment::{Label, Origin};
use self::texts::Library;
use crate::chat::source::Spot;
use crate::chat::{Chat, Entry, Id, ProjectName};
use crate::store::index::Snapshot;
use crate::store::{Error, Store};

/// By default there are none, and words alone count.
#[derive(Clone, Default)]
pub struct Models {
    pub embedder: Option<Arc<Embedder>>,
    pub reranker: Option<Arc<Reranker>>,
}

/// By default, all chats.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Filter {
    pub chat: Option<Id<Chat>>,
    pub project: Option<ProjectName>,
    pub since: Option<Timestamp>,
    pub before: Option<Timestamp>,
    /// Only the document of this message that has this place among its documents.
    pub document: Option<(Id<Entry>, usize)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    pub chat: Id<Chat>,
    pub entry: Id<Entry>,
    /// In the branch.
    pub position: usize,
    /// Counts user messages and answers from 0. Another kind of entry has that of the message before it.
    pub index: usize,
    /// If it is in a file that came with the message.
    pub attachment: Option<Passage>,
    /// One line of about 200 characters.
    pub snippet: String,
    /// The bytes of the snippet that matched, in order and apart.
    pub marked: Vec<Range<usize>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    pub file: String,
    pub spot: Spot,
    /// What a model is told of the spot.
    pub(crate) place: String,
    pub text: String,
}

/// What is looked for, in chats or in documents.
pub(crate) struct Question<'a> {
    words: &'a str,
    meaning: Option<Vector>,
    models: &'a Models,
}

struct Rows<'a> {
    stretches: &'a [Stretch<'a>],
    filter: &'a Filter,
    library: Library<'a>,
}

/// The best hits first. Blocks, and first indexes the words that have changed since the last time.
pub fn find(store: &Store, words: &str, filter: &Filter, models: &Models, limit: usize) -> Result<Vec<Hit>, Error> {
    let (question, save) = (Question::new(words, models), |updates: &[_]| store.update_index(updates));
    let work = |snapshot: &Snapshot<'_>, stretches: &[Stretch<'_>]| hits(snapshot, stretches, &question, filter, limit);
    index::read(store, filter, index::BATCH_BYTES, save, work)
}

fn hits(
    snapshot: &Snapshot<'_>,
    stretches: &[Stretch<'_>],
    question: &Question<'_>,
    filter: &Filter,
    limit: usize,
) -> Result<Vec<Hit>, Error> {
    let parts = vectors::parts(snapshot, stretches, question.models.embedder.as_ref().map(|embedder| embedder.id()))?;
    let rows = Rows { stretches, filter, library: Library::new(snapshot) };
    let matching = if filter.document.is_some() { Matching::AndTheirParts } else { Matching::Words };
    let found = question.ask(&parts, &rows, matching, limit);
    Ok(Vec::from_iter(found.into_iter().map(|Found { place, passage, snippet, marked }| {
        let (chat, label) = (stretches[place.part].tip.id, rows.label(place));
        let attachment = rows.library.passage(chat, label, passage);
        Hit {
            chat,
            entry: label.entry(),
            position: label.position(),
            index: label.index(),
            attachment,
            snippet,
            marked,
        }
    })))
}

impl<'a> Question<'a> {
    /// If the model fails, words alone count.
    pub(crate) fn new(words: &'a str, models: &'a Models) -> Self {
        let embed =
            |embedder: &Arc<Embedder>| embedder.query(words).inspect_err(|error| tracing::warn!("{error}")).ok();
        Self { words, meaning: models.embedder.as_ref().and_then(embed), models }
    }

    pub(crate) fn ask(&self, parts: &[Part<'_>], texts: &impl Texts, matching: Matching, limit: usize) -> Vec<Found> {
        let (words, meaning, reranker) = (self.words, self.meaning.as_ref(), self.models.reranker.as_deref());
        waggle_search::find(parts, texts, &Request { words, matching, meaning, reranker, limit })
    }
}

impl Rows<'_> {
    fn label(&self, place: Place) -> &Label {
        &self.stretches[place.part].segment.labels[place.row]
    }
}

impl Texts for Rows<'_> {
    type Item = (Id<Chat>, Id<Entry>, Option<Place>);

    /// A message is one hit with all its files, unless one of them is searched.
    fn item(&self, place: Place) -> Self::Item {
        (self.stretches[place.part].tip.id, self.label(place).entry(), self.filter.document.map(|_| place))
    }

    fn text(&self, place: Place) -> Option<String> {
        self.library.text(self.stretches[place.part].tip, self.label(place))
    }

    fn admits(&self, place: Place) -> bool {
        let Filter { chat, since, before, document, .. } = *self.filter;
        let label = self.label(place);
        since.is_none_or(|since| label.second() >= since.as_second())
            && before.is_none_or(|before| label.second() < before.as_second())
            && chat.is_none_or(|_| label.origin() != Origin::Title)
            && document.is_none_or(|(entry, file)| label.entry() == entry && label.origin() == Origin::File(file))
    }
}
