//! BM25 over the segments. All their rows are numbered in one run, so that the scores are plain arrays.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::Part;
use crate::language::Language;
use crate::query::{Query, Role, Term};
use crate::segment::{Record, Segment};

// BM25's usual k1 and b.
const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.75;
const FILLER_WEIGHT: f32 = 0.1;

/// Of segments, for one thread.
const LEAST_SHARE: usize = 32;

/// The rows that hold something, each with how often.
type Holders = Vec<(u32, u32)>;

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
    let first_like = |at: usize| query.terms.iter().position(|term| *term == query.terms[at]).unwrap_or(at);
    let distinct = Vec::from_iter((0..query.terms.len()).filter(|at| first_like(*at) == *at));
    let runs = Vec::from_iter(query.compounds.iter().chain(&query.phrases).map(|run| &query.terms[run.clone()]));
    let mut tallies = tally(parts, &Vec::from_iter(distinct.iter().map(|at| &query.terms[*at])), &runs).into_iter();

    let (mut scores, mut weights) = (WordScores::new(parts), vec![0.0; query.terms.len()]);
    for (at, holders) in distinct.into_iter().zip(tallies.by_ref()) {
        weights[at] = scores.add(&holders, query.terms[at].role);
    }
    for holders in tallies.by_ref().take(query.compounds.len()) {
        scores.add(&holders, Role::Key);
    }
    tallies.flatten().for_each(|(row, _)| scores.phrases[row as usize] += 1);
    WordScores { weights: (0..weights.len()).map(|at| weights[first_like(at)]).collect(), ..scores }
}

/// For each term, and then for each run of terms. Finding a word in a segment costs mostly waiting for memory, so a
/// segment is asked everything at once, and several threads ask.
fn tally(parts: &[Part<'_>], terms: &[&Term], runs: &[&[Term]]) -> Vec<Holders> {
    let runs = Vec::from_iter(runs.iter().map(|run| {
        // Long keys tend to be rare, and rule out a segment soonest.
        let mut terms = Vec::from_iter((0..).zip(*run));
        terms.sort_by_key(|(_, term)| (term.role, Reverse(term.word.len())));
        terms
    }));
    let in_share = |share: &[Part<'_>]| {
        let (mut all, mut first) = (vec![Holders::new(); terms.len() + runs.len()], 0);
        let (mut forms, mut counts) = (Vec::from_iter(terms.iter().map(|term| Forms::of(term))), Vec::<u32>::new());
        for Part { segment, .. } in share {
            counts.resize(segment.rows(), 0);
            for (column, holders) in all.iter_mut().enumerate() {
                let mut count = |row: usize, more| counts[row] = counts[row].saturating_add(more);
                if let Some(forms) = forms.get_mut(column) {
                    forms.visit(segment, count);
                } else {
                    let starts = phrase_starts(segment, &runs[column - terms.len()]);
                    starts.into_iter().filter_map(|place| segment.row_at(place)).for_each(|row| count(row, 1));
                }
                let held = (first..).zip(&mut counts).filter(|(_, count)| **count > 0);
                holders.extend(held.map(|(row, count)| (row, std::mem::take(count))));
            }
            first += segment.rows() as u32;
        }
        (all, first)
    };
    let share = parts.len().div_ceil(rayon::current_num_threads()).max(LEAST_SHARE);
    let (mut all, mut first) = (vec![Holders::new(); terms.len() + runs.len()], 0);
    for (tallies, rows) in parts.par_chunks(share).map(in_share).collect::<Vec<_>>() {
        for (all, holders) in all.iter_mut().zip(tallies) {
            all.extend(holders.into_iter().map(|(row, count)| (first + row, count)));
        }
        first += rows;
    }
    all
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
    fn add(&mut self, holders: &Holders, role: Role) -> f32 {
        let rarity = (((self.own.len() - holders.len()) as f32 + 0.5) / (holders.len() as f32 + 0.5)).ln_1p();
        let weight = if role == Role::Key { rarity } else { rarity * FILLER_WEIGHT };
        for (row, count) in holders.iter().map(|(row, count)| (*row as usize, *count as f32)) {
            self.own[row] += weight * count / (count + self.halfway[row]);
            self.has_key[row] |= role == Role::Key;
        }
        self.whole_query += weight / (1.0 + SATURATION);
        weight
    }
}
