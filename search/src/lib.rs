//! One ranking for chats and documents: by words, by meaning where there are vectors, and then by a reranker.
//!
//! Texts are the rows of [`Segment`]s, and their [`Vectors`] lie beside those. Both are bytes that are read in place. Where
//! they are kept, and what a row stands for, is the caller's business.

mod fusion;
mod language;
mod model;
mod passage;
mod query;
mod rank;
mod segment;
mod snippet;
#[cfg(test)]
mod tests;
mod vectors;
mod words;

pub use model::{Embedder, Error, FILES, ModelId, Reranker};
pub use passage::passages;
pub use query::Matching;
pub use segment::{Builder, Link, Segment};
pub use vectors::{Embedded, Unembedded, Vector, Vectors};

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use self::query::Query;

/// How many of the best a reranker reads.
const RERANKED: usize = 40;

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub segment: Segment<'a>,
    pub vectors: Vectors<'a>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub part: usize,
    pub row: usize,
}

/// What the rows stand for.
pub trait Texts {
    /// Of the rows of one item, only the best is a hit.
    type Item: Eq + Hash;

    fn item(&self, place: Place) -> Self::Item;
    /// `None` if it is no longer to be had.
    fn text(&self, place: Place) -> Option<String>;
    fn admits(&self, _: Place) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub words: &'a str,
    pub matching: Matching,
    /// Of `words`, by the model that made the parts' vectors.
    pub meaning: Option<&'a Vector>,
    pub reranker: Option<&'a Reranker>,
    pub limit: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub place: Place,
    /// Of the row's text, what is nearest to the query in meaning.
    pub passage: String,
    /// One line of about 200 characters.
    pub snippet: String,
    /// The bytes of the snippet that matched, in order and apart.
    pub marked: Vec<Range<usize>>,
}

/// The best first. Of equals, the later row comes first.
pub fn find(parts: &[Part<'_>], texts: &impl Texts, request: &Request<'_>) -> Vec<Found> {
    let query = Query::parse(request.words, request.matching, |last| rank::occurs(parts, last));
    if query.terms.is_empty() {
        return Vec::new();
    }
    let words = rank::score(parts, &query);
    let wanted = if request.reranker.is_some() { request.limit.max(RERANKED) } else { request.limit };
    let mut seen = HashSet::new();
    let ranked = fusion::ranked(parts, &words, request.meaning, |place| texts.admits(place));
    let described = ranked.filter(|(place, _)| seen.insert(texts.item(*place))).filter_map(|(place, standing)| {
        let (text, part) = (texts.text(place)?, &parts[place.part]);
        let nearest = request.meaning.and_then(|meaning| part.nearest_passage(place.row, meaning));
        let passage = passages(&text).nth(nearest.unwrap_or(0)).map_or("", |range| &text[range]);
        let snippet_of = |text| snippet::of(text, part.segment.rows[place.row].language(), &query, &words.weights);
        let (snippet, marked) = snippet_of(if standing.has_words { &text } else { passage });
        Some((Found { place, passage: passage.into(), snippet, marked }, standing))
    });
    let mut best = Vec::from_iter(described.take(wanted));
    if let Some(reranker) = request.reranker {
        let judged = best.len().min(RERANKED);
        fusion::rerank(&mut best[..judged], reranker, request.words);
    }
    best.into_iter().take(request.limit).map(|(found, _)| found).collect()
}
