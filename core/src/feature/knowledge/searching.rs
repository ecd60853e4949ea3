//! The passages that answer a question.

use std::cell::OnceCell;
use std::path::PathBuf;

use waggle_search::{Found, Matching, Place, Texts};

use super::Shelf;
use super::cache::Indexed;
use crate::chat::media::Extracted;
use crate::media::document::Extent;
use crate::store::search::{Models, Passage, Question};

struct Document<'a> {
    name: &'a str,
    indexed: Indexed,
    /// Only that of a hit is read.
    content: OnceCell<Option<Extracted>>,
}

struct Rows<'a> {
    documents: Vec<(&'a Document<'a>, &'a [Extent], usize)>,
    read: &'a dyn Fn(usize) -> Option<Extracted>,
}

impl Shelf {
    /// The best first, each with the path of its file.
    pub(crate) fn search(&self, words: &str, models: &Models, limit: usize) -> Vec<(PathBuf, Passage)> {
        let model = models.embedder.as_ref().map(|embedder| embedder.id());
        let (files, documents): (Vec<_>, Vec<_>) = self
            .documents()
            .filter_map(|(file, _)| Some((file, Document::new(&file.name, file.cached.indexed(model)?))))
            .unzip();
        let found = search(&documents, &|at| files[at].cached.content(), words, models, limit);
        found.into_iter().map(|(at, passage)| (files[at].path.clone(), passage)).collect()
    }
}

/// In a text that is in no index, by its words.
pub(crate) fn search_text(name: &str, content: &Extracted, words: &str, limit: usize) -> Vec<Passage> {
    let documents = [Document::new(name, Indexed::of("", content))];
    let found = search(&documents, &|_| Some(content.clone()), words, &Models::default(), limit);
    found.into_iter().map(|(_, passage)| passage).collect()
}

fn search(
    documents: &[Document<'_>],
    read: &dyn Fn(usize) -> Option<Extracted>,
    words: &str,
    models: &Models,
    limit: usize,
) -> Vec<(usize, Passage)> {
    let model = models.embedder.as_ref().map(|embedder| embedder.id());
    let parsed = documents.iter().enumerate().filter_map(|(at, document)| {
        let (extents, part) = document.indexed.parse(model)?;
        Some(((document, extents, at), part))
    });
    let (documents, parts): (Vec<_>, Vec<_>) = parsed.unzip();
    let rows = Rows { documents, read };
    let found = Question::new(words, models).ask(&parts, &rows, Matching::AndTheirParts, limit);
    let describe = |Found { place, passage, .. }| {
        let (document, extents, at) = rows.documents[place.part];
        let page = extents.get(place.row)?.page();
        Some((at, Passage::new(document.name.into(), rows.content(place)?, page, passage)))
    };
    found.into_iter().filter_map(describe).collect()
}

impl<'a> Document<'a> {
    fn new(name: &'a str, indexed: Indexed) -> Self {
        Self { name, indexed, content: OnceCell::new() }
    }
}

impl Rows<'_> {
    fn content(&self, place: Place) -> Option<&Extracted> {
        let (document, _, at) = self.documents[place.part];
        document.content.get_or_init(|| (self.read)(at)).as_ref()
    }
}

impl Texts for Rows<'_> {
    type Item = Place;

    fn item(&self, place: Place) -> Place {
        place
    }

    fn text(&self, place: Place) -> Option<String> {
        let extent = self.documents[place.part].1.get(place.row)?;
        self.content(place)?.passage(extent).map(String::from)
    }
}
