//! Makes the vectors that a chat's segments lack. No transaction is open while the model works.

use waggle_search::{Embedder, ModelId, Part, Unembedded, Vectors};

use super::Filter;
use super::index::{self, Stretch};
use super::segment::Segment;
use super::texts::Library;
use crate::chat::{Chat, Id};
use crate::store::index::Snapshot;
use crate::store::{Error, Store};

/// Rows that are read and saved at a time.
const STEP: usize = 256;

/// The chats with texts that have no vector, the newest first, and how many each has.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Backlog(pub Vec<(Id<Chat>, usize)>);

impl Backlog {
    pub fn of(store: &Store, filter: &Filter, model: ModelId) -> Result<Self, Error> {
        let backlog = read(store, filter, |snapshot, stretches| {
            let missing = parts(snapshot, stretches, Some(model))?.into_iter().map(|part| part.unembedded().len());
            let all = Vec::from_iter(stretches.iter().map(|stretch| stretch.tip.id).zip(missing));
            let by_chat = all.chunk_by(|one, other| one.0 == other.0).rev();
            let sums = by_chat.map(|own| (own[0].0, own.iter().map(|(_, missing)| missing).sum()));
            Ok(Self(sums.filter(|(_, missing)| *missing > 0).collect()))
        });
        store.release_memory()?;
        backlog
    }

    pub fn texts(&self) -> usize {
        self.0.iter().map(|(_, missing)| missing).sum()
    }
}

/// Works through one chat from its end. `go_on` is told how many more texts are done, and may end the work.
pub fn embed(store: &Store, chat: Id<Chat>, embedder: &Embedder, go_on: &dyn Fn(usize) -> bool) -> Result<(), Error> {
    let (filter, model) = (Filter { chat: Some(chat), ..Filter::default() }, embedder.id());
    while go_on(0) {
        let step = match read(store, &filter, |snapshot, stretches| next_step(snapshot, stretches, model)) {
            Err(Error::UnknownChat(_)) => None,
            step => step?,
        };
        let Some((number, rows)) = step else { break };
        let embedded = embedder
            .rows(&rows, go_on)
            .map_err(|error| Error::io(&error.path, &std::io::Error::other(error.reason)))?;
        let is_saved = store.update_vectors(chat, number, |segment, old| {
            let part = Part { segment: Segment::parse(segment)?.words, vectors: Vectors::parse(old, model) };
            Some(part.vectors_with(model, &embedded))
        })?;
        // The chat has changed meanwhile, or its words could not be saved.
        if !is_saved {
            break;
        }
    }
    Ok(())
}

pub(super) fn parts<'a>(
    snapshot: &'a Snapshot<'_>,
    stretches: &[Stretch<'a>],
    model: Option<ModelId>,
) -> Result<Vec<Part<'a>>, Error> {
    let part = |stretch: &Stretch<'a>| {
        let vectors = match model {
            Some(model) => Vectors::parse(snapshot.vectors(stretch.tip.id, stretch.number)?, model),
            None => Vectors::default(),
        };
        Ok(Part { segment: stretch.segment.words, vectors })
    };
    stretches.iter().map(part).collect()
}

fn read<T>(
    store: &Store,
    filter: &Filter,
    work: impl Fn(&Snapshot<'_>, &[Stretch<'_>]) -> Result<T, Error>,
) -> Result<T, Error> {
    index::read(store, filter, index::BATCH_BYTES, |updates| store.update_index(updates), work)
}

/// A segment's number, and some of its rows.
fn next_step(
    snapshot: &Snapshot<'_>,
    stretches: &[Stretch<'_>],
    model: ModelId,
) -> Result<Option<(usize, Vec<Unembedded>)>, Error> {
    let library = Library::new(snapshot);
    for (stretch, part) in stretches.iter().zip(parts(snapshot, stretches, Some(model))?).rev() {
        let text = |row: usize| library.text_to_embed(stretch.tip, &stretch.segment.labels[row]);
        let rows = Vec::from_iter(part.unembedded().into_iter().take(STEP).map(|row| part.to_embed(row, text(row))));
        if !rows.is_empty() {
            return Ok(Some((stretch.number, rows)));
        }
    }
    Ok(None)
}
