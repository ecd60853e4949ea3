//! BM25 over the segments. All their rows are numbered in one run, so that each tally is a plain array.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::Part;
use crate::language::Language;
use crate::query::{Query, Role, Term};
use crate::segment::{Record, Segment};

// BM25's usual k1 and b.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
const FILLER_WEIGHT: f32 = 0.1;

/// What is known of each row.
pub(crate) struct WordScores {
    /// The count at which a term earns half of its weight. It grows with the text's length.
    halfway: Vec<f32>,
    pub own: Vec<f32>,
    pub has_key: Vec<bool>,
    pub phrases: Vec<u8>,
    /// How telling each term of the query is.
    pub weights: Vec<f32>,
    /// The score of a row of average length that has each term once.
    pub whole_query: f32,
}

/// Finds a term's words in segment after segment, and stems each word only once.
struct Forms<'a> {
    term: &'a Term,
    judged: HashMap<&'a [u8], Option<Language>>,
}

pub(crate) fn occurs(parts: &[Part<'_>], term: &Term) -> bool {
    let mut forms = Forms::of(term);
    parts.iter().any(|part| {
        let mut found = false;
        forms.visit(&part.segment, |_, _| found = true);
        found
    })
}

pub(crate) fn score(parts: &[Part<'_>], query: &Query) -> WordScores {
    let mut scores = WordScores::new(parts);
    let mut weights: Vec<f32> = Vec::new();
    for (at, term) in query.terms.iter().enumerate() {
        weights.push(match query.terms[..at].iter().position(|earlier| earlier == term) {
            Some(earlier) => weights[earlier],
            None => {
                let mut forms = Forms::of(term);
                let counts = count(parts, |segment, counts| {
                    forms.visit(segment, |row, count| counts[row] = counts[row].saturating_add(count));
                });
                scores.add(&counts, term.role)
            }
        });
    }
    for compound in &query.compounds {
        scores.add(&count_phrase(parts, &query.terms[compound.clone()]), Role::Key);
    }
    for phrase in &query.phrases {
        for (held, count) in scores.phrases.iter_mut().zip(count_phrase(parts, &query.terms[phrase.clone()])) {
            *held += u8::from(count > 0);
        }
    }
    WordScores { weights, ..scores }
}

/// One count for each row, filled in a segment at a time.
fn count<'a>(parts: &[Part<'a>], mut fill: impl FnMut(&Segment<'a>, &mut [u32])) -> Vec<u32> {
    let mut counts = vec![0; parts.iter().map(|part| part.segment.rows.len()).sum()];
    let mut first = 0;
    for Part { segment, .. } in parts {
        fill(segment, &mut counts[first..][..segment.rows.len()]);
        first += segment.rows.len();
    }
    counts
}

fn count_phrase(parts: &[Part<'_>], phrase: &[Term]) -> Vec<u32> {
    // Long keys tend to be rare, and rule out a segment soonest.
    let mut terms: Vec<_> = (0..).zip(phrase).collect();
    terms.sort_by_key(|(_, term)| (term.role, Reverse(term.word.len())));
    count(parts, |segment, counts| {
        for row in phrase_starts(segment, &terms).into_iter().filter_map(|place| segment.row_at(place)) {
            counts[row] += 1;
        }
    })
}

/// The places from which each term stands at its offset, uninflected.
fn phrase_starts(segment: &Segment<'_>, terms: &[(u32, &Term)]) -> Vec<u32> {
    let Some((&(offset, first), rest)) = terms.split_first() else { return Vec::new() };
    let mut starts: Vec<u32> = places(segment, first).into_iter().filter_map(|it| it.checked_sub(offset)).collect();
    for &(offset, term) in rest {
        if starts.is_empty() {
            break;
        }
        let mut places = places(segment, term).into_iter().filter_map(|place| place.checked_sub(offset)).peekable();
        starts.retain(|start| {
            while places.next_if(|place| place < start).is_some() {}
            places.peek() == Some(start)
        });
    }
    starts
}

fn places(segment: &Segment<'_>, term: &Term) -> Vec<u32> {
    if term.is_prefix() {
        let mut places: Vec<_> = segment.beginning_with(&term.word).flat_map(|record| record.places()).collect();
        places.sort_unstable();
        places
    } else {
        segment.word(&term.word).map(|record| record.places().collect()).unwrap_or_default()
    }
}

impl<'a> Forms<'a> {
    fn of(term: &'a Term) -> Self {
        Self { term, judged: HashMap::default() }
    }

    /// Calls `found` with a row and a count, for each form in each row.
    fn visit(&mut self, segment: &Segment<'a>, mut found: impl FnMut(usize, u32)) {
        let term = self.term;
        let mut report = |record: Record<'_>, language: Language| {
            for (at, count) in record.counts() {
                if segment.rows.get(at).is_some_and(|row| language.overlaps(row.language())) {
                    found(at, count);
                }
            }
        };
        if term.is_inflected() {
            for record in segment.beginning_with(term.root()) {
                let judge = || term.matches(str::from_utf8(record.word).ok()?);
                if let Some(language) = *self.judged.entry(record.word).or_insert_with(judge) {
                    report(record, language);
                }
            }
        } else if term.is_prefix() {
            segment.beginning_with(&term.word).for_each(|record| report(record, Language::Either));
        } else if let Some(record) = segment.word(&term.word) {
            report(record, Language::Either);
        }
        if term.is_part {
            let compounds = segment.containing(&term.word).filter(|it| !it.word.starts_with(term.root().as_bytes()));
            compounds.for_each(|record| report(record, Language::Either));
        }
    }
}

impl WordScores {
    fn new(parts: &[Part<'_>]) -> Self {
        let lengths = Vec::from_iter(parts.iter().flat_map(|part| part.segment.rows).map(|row| row.words()));
        let (rows, words) = (lengths.len(), lengths.iter().copied().map(u64::from).sum::<u64>());
        let average = words.max(1) as f32 / rows as f32;
        let halfway = |length: u32| SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length as f32 / average);
        Self {
            halfway: lengths.into_iter().map(halfway).collect(),
            own: vec![0.0; rows],
            has_key: vec![false; rows],
            phrases: vec![0; rows],
            weights: Vec::new(),
            whole_query: 0.0,
        }
    }

    /// Returns the weight that the term got.
    fn add(&mut self, counts: &[u32], role: Role) -> f32 {
        let holders = counts.iter().filter(|&&count| count > 0).count() as f32;
        let rarity = ((counts.len() as f32 - holders + 0.5) / (holders + 0.5)).ln_1p();
        let weight = if role == Role::Key { rarity } else { rarity * FILLER_WEIGHT };
        for ((own, halfway), &count) in self.own.iter_mut().zip(&self.halfway).zip(counts) {
            *own += weight * count as f32 / (count as f32 + halfway);
        }
        if role == Role::Key {
            self.has_key.iter_mut().zip(counts).for_each(|(has_key, &count)| *has_key |= count > 0);
        }
        self.whole_query += weight / (1.0 + SATURATION);
        weight
    }
}
