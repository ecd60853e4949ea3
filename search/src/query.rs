//! What a query asks for.

use std::ops::Range;

use crate::language::{Language, Stems};
use crate::words::{self, is_unspaced};

/// A set of a query's terms, one bit for each.
pub(crate) type Terms = u128;

const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

/// A shorter word is inside many by chance.
const LEAST_PART_BYTES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    Words,
    /// Also "Erklärung" in "Steuererklärung". That reads all the words of each segment.
    AndTheirParts,
}

pub(crate) struct Query {
    /// One for each word, in order, as far as [`Terms`] has bits.
    pub terms: Vec<Term>,
    /// What stands in quotes, or else the whole query. Messages that hold these to the letter come first.
    pub phrases: Vec<Range<usize>>,
    /// Terms written as one, like `parse_config` or `10.0.0.1`, which count once more where they stand together.
    pub compounds: Vec<Range<usize>>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Term {
    pub word: String,
    pub role: Role,
    /// It also counts inside longer words.
    pub is_part: bool,
    reach: Reach,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// A hit holds at least one of these.
    Key,
    /// Weighs little.
    Filler,
}

#[derive(Debug, PartialEq)]
enum Reach {
    Exact,
    Inflections(Stems),
    Completions,
}

impl Query {
    /// The last word may still be being typed, so it stands for its completions unless it `occurs` as it is.
    pub(crate) fn parse(text: &str, matching: Matching, occurs: impl Fn(&Term) -> bool) -> Self {
        let mut query = Self { terms: Vec::new(), phrases: Vec::new(), compounds: Vec::new() };
        for (number, passage) in text.split(QUOTES).enumerate() {
            let first = query.terms.len();
            for chunk in passage.split(|letter: char| letter.is_whitespace() || matches!(letter, '\'' | '’')) {
                query.add(chunk);
            }
            if number % 2 == 1 && query.terms.len() > first {
                query.phrases.push(first..query.terms.len());
            }
        }
        for term in query.terms.iter_mut().filter(|_| matching == Matching::AndTheirParts) {
            term.is_part = term.is_inflected() && term.word.len() >= LEAST_PART_BYTES;
        }
        if let Some(last) = query.terms.last_mut().filter(|last| last.reach != Reach::Completions && !occurs(last)) {
            last.reach = Reach::Completions;
        }
        if query.terms.iter().all(|term| term.role == Role::Filler) {
            query.terms.iter_mut().for_each(|term| term.role = Role::Key);
        }
        if query.phrases.is_empty() {
            query.phrases.push(0..query.terms.len());
        }
        query
    }

    fn add(&mut self, chunk: &str) {
        let first = self.terms.len();
        let mut previous_end = 0;
        for word in words::split(chunk).take(Terms::BITS as usize - first) {
            let mut term = Term::new(word.folded.into_owned());
            // The last character of a run was already part of a pair.
            if word.range.end == std::mem::replace(&mut previous_end, word.range.end) {
                term.role = Role::Filler;
            }
            self.terms.push(term);
        }
        if self.terms.len() > first + 1 {
            self.compounds.push(first..self.terms.len());
        }
    }
}

impl Term {
    fn new(word: String) -> Self {
        let role = if Language::of_stop_word(&word).is_some() { Role::Filler } else { Role::Key };
        let mut term =
            Self { reach: Stems::of(&word).map_or(Reach::Exact, Reach::Inflections), word, role, is_part: false };
        if term.is_half_a_pair() {
            term.reach = Reach::Completions;
        }
        term
    }

    /// A single character of a script that is indexed in pairs.
    pub(crate) fn is_half_a_pair(&self) -> bool {
        self.word.parse().is_ok_and(is_unspaced)
    }

    /// How all the words that match begin.
    pub(crate) fn root(&self) -> &str {
        match &self.reach {
            Reach::Inflections(stems) => stems.root(&self.word),
            Reach::Exact | Reach::Completions => &self.word,
        }
    }

    pub(crate) fn is_prefix(&self) -> bool {
        self.reach == Reach::Completions
    }

    pub(crate) fn is_inflected(&self) -> bool {
        matches!(self.reach, Reach::Inflections(_))
    }

    /// The language of the texts in which `word` counts as this term.
    pub(crate) fn matches(&self, word: &str) -> Option<Language> {
        match &self.reach {
            _ if self.is_part && word.contains(&self.word) => Some(Language::Either),
            _ if !word.starts_with(self.root()) => None,
            Reach::Exact => (word == self.word).then_some(Language::Either),
            Reach::Inflections(stems) => stems.agree(&Stems::of(word)?),
            Reach::Completions => Some(Language::Either),
        }
    }
}
