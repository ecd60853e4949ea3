//! BM25 over the segments. All their rows are numbered in one run, so that each tally is a plain array.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::index::Part;
use super::language::Language;
use super::query::{Query, Role, Term};
use super::segment::{Record, Row, Segment};
use crate::chat::{Chat, Id};

// BM25's usual k1 and b.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
const FILLER_WEIGHT: f32 = 0.1;
/// What a message gains of the scores one and two away: a reply seldom repeats what it is about.
const NEIGHBOUR_SHARES: [f32; 2] = [0.3, 0.15];

pub(crate) struct Ranking<'a> {
    pub best: Vec<(Id<Chat>, &'a Row)>,
    /// How telling each term of the query is.
    pub weights: Vec<f32>,
}

/// What is known of each row.
struct Scores {
    /// The count at which a term earns half of its weight. It grows with the text's length.
    halfway: Vec<f32>,
    own: Vec<f32>,
    has_key: Vec<bool>,
    phrases: Vec<u8>,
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

pub(crate) fn rank<'a>(parts: &[Part<'a>], query: &Query, limit: usize) -> Ranking<'a> {
    let rows: Vec<_> = parts.iter().flat_map(|part| part.segment.rows.iter().map(|row| (part.chat, row))).collect();
    let mut scores = Scores::new(&rows);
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
    Ranking { best: scores.best(&rows, limit).map(|at| rows[at]).collect(), weights }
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
        Self { term, judged: HashMap::new() }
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
    }
}

impl Scores {
    fn new(rows: &[(Id<Chat>, &Row)]) -> Self {
        let words: u64 = rows.iter().map(|(_, row)| u64::from(row.words())).sum();
        let average = words.max(1) as f32 / rows.len() as f32;
        let halfway = |row: &Row| SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * row.words() as f32 / average);
        Self {
            halfway: rows.iter().map(|(_, row)| halfway(row)).collect(),
            own: vec![0.0; rows.len()],
            has_key: vec![false; rows.len()],
            phrases: vec![0; rows.len()],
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
        weight
    }

    /// Of equals, the newest comes first.
    fn best(&self, rows: &[(Id<Chat>, &Row)], limit: usize) -> impl Iterator<Item = usize> + use<> {
        let in_context = |at: usize| {
            let own = |near: usize| rows.get(near).filter(|it| it.0 == rows[at].0).map_or(0.0, |_| self.own[near]);
            let around = |distance| at.checked_sub(distance).map_or(0.0, own) + own(at + distance);
            self.own[at] + (1..).zip(NEIGHBOUR_SHARES).map(|(distance, share)| share * around(distance)).sum::<f32>()
        };
        let hits = (0..rows.len()).filter(|&at| self.has_key[at] || self.phrases[at] > 0);
        // Scores are never negative, so their bits are in the same order.
        let mut hits: Vec<_> = hits.map(|at| Reverse((self.phrases[at], in_context(at).to_bits(), at))).collect();
        if limit < hits.len() {
            hits.select_nth_unstable(limit);
            hits.truncate(limit);
        }
        hits.sort_unstable();
        hits.into_iter().map(|Reverse((_, _, at))| at)
    }
}
