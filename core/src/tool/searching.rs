//! What the tools that search have in common.

use std::time::{Duration, Instant};

use super::Context;
use crate::chat::{Entry, Id};
use crate::feature::meaning;
use crate::store::search::{self, Filter, Hit, Models};

pub(super) const MOST_PASSAGES: usize = 8;
/// For the vectors that the background has not made yet, such as those of a document that was just attached.
pub(super) const EMBEDDING_TIME: Duration = Duration::from_secs(3);

impl Context {
    pub(super) fn search_models(&self) -> Models {
        meaning::load_or_words(&self.home, &self.settings.search)
    }

    /// Says to go on until the time is up, or the user stops the turn.
    pub(super) fn for_at_most(&self, time: Duration) -> impl Fn(usize) -> bool + Sync + use<> {
        let (end, stop) = (Instant::now() + time, self.stop.clone());
        move |_| Instant::now() < end && !stop.is_cancelled()
    }

    pub(super) fn search_chat(
        &self,
        words: &str,
        document: Option<(Id<Entry>, usize)>,
        limit: usize,
    ) -> Result<Vec<Hit>, String> {
        let (filter, models) = (Filter { chat: Some(self.chat), document, ..Filter::default() }, self.search_models());
        if let Some(embedder) = &models.embedder
            && let Err(error) = search::embed(&self.store, self.chat, embedder, &self.for_at_most(EMBEDDING_TIME))
        {
            tracing::warn!("searching without all vectors: {error}");
        }
        search::find(&self.store, words, &filter, &models, limit).map_err(|error| error.to_string())
    }
}
