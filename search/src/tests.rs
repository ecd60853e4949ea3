mod real;

use super::*;

/// One segment, in which each text follows the one before.
struct Talk {
    texts: Vec<String>,
    segment: Vec<u8>,
    vectors: Vec<u8>,
}

impl Talk {
    fn new(texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let (texts, mut builder) = (Vec::from_iter(texts.into_iter().map(Into::into)), Builder::default());
        texts.iter().for_each(|text: &String| builder.add(text, Link::Follows));
        Self { texts, segment: builder.finish(), vectors: Vec::new() }
    }

    fn part(&self, embedder: Option<&Embedder>) -> Part<'_> {
        let vectors = embedder.map(|embedder| Vectors::parse(&self.vectors, embedder.id())).unwrap_or_default();
        Part { segment: Segment::parse(&self.segment).unwrap(), vectors }
    }

    /// Returns how many rows needed it.
    fn embed(&mut self, embedder: &Embedder) -> usize {
        let part = self.part(Some(embedder));
        let rows = Vec::from_iter(part.unembedded().into_iter().map(|row| part.to_embed(row, self.texts[row].clone())));
        self.vectors = part.vectors_with(embedder.id(), &embedder.rows(&rows, &|_| true).unwrap());
        rows.len()
    }

    fn find(&self, words: &str, embedder: Option<&Embedder>, reranker: Option<&Reranker>) -> Vec<Found> {
        let meaning = embedder.map(|embedder| embedder.query(words).unwrap());
        let request = Request { words, matching: Matching::Words, meaning: meaning.as_ref(), reranker, limit: 10 };
        find(&[self.part(embedder)], self, &request)
    }
}

impl Texts for Talk {
    type Item = Place;

    fn item(&self, place: Place) -> Place {
        place
    }

    fn text(&self, place: Place) -> Option<String> {
        self.texts.get(place.row).cloned()
    }
}

#[test]
fn a_document_is_also_searched_inside_its_words() {
    let talk = Talk::new(["The cell wall.", "Die Zellwände der ÄPFEL.", "线粒体是细胞的能量工厂。", "ภาษาไทยง่าย"]);
    for (words, expected) in
        [("Wände", &[1][..]), ("äpfel", &[1]), ("细胞的工厂是什么", &[2]), ("ไทย", &[3]), ("all", &[]), ("?!", &[])]
    {
        let request = Request { words, matching: Matching::AndTheirParts, meaning: None, reranker: None, limit: 9 };
        let found = find(&[talk.part(None)], &talk, &request);
        assert_eq!(Vec::from_iter(found.iter().map(|found| found.place.row)), expected, "{words}");
    }
}

#[test]
fn a_text_keeps_its_vector_when_it_moves_and_loses_it_when_it_changes() {
    let (model, before, after) = (ModelId(1), Talk::new(["a", "b", "c"]), Talk::new(["new", "a", "changed", "c"]));
    let part = before.part(None);
    let embedded =
        |row| Embedded { digest: part.to_embed(row, String::new()).digest, vectors: vec![Vector::of(&[1.0, 2.0])] };
    let old = part.vectors_with(model, &[0, 1, 2].map(embedded));
    let with = |vectors, model| Part { vectors: Vectors::parse(vectors, model), ..after.part(None) };
    assert_eq!(with(&old, model).unembedded(), [0, 1, 2, 3]);
    let moved = with(&old, model).vectors_with(model, &[]);
    assert_eq!(with(&moved, model).unembedded(), [0, 2]);
    assert_eq!(with(&moved, ModelId(2)).unembedded().len(), 4);
}
