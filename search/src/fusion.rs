//! Adds up what words, meaning and the reranker say of each row. Each has one vote, worth between 0 and 1.

use std::collections::BinaryHeap;

use crate::rank::WordScores;
use crate::{Found, Part, Place, Reranker, Vector};

/// What a row gains of the scores one and two away: a reply seldom repeats what it is about.
const NEIGHBOUR_SHARES: [f32; 2] = [0.3, 0.15];
/// Words get their whole vote only if some row has this share of the query.
const FAIR_COVER: f32 = 0.5;
/// A row without any of the words is a hit if it is nearer to the best in meaning than to the average.
const LEAST_MEANING: f32 = 0.5;

/// In the order of what counts most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Standing {
    phrases: u8,
    /// The bits of a float that is never negative, which are in its order.
    score: u32,
    pub has_words: bool,
}

/// The hits, the best first.
pub(crate) fn ranked(
    parts: &[Part<'_>],
    words: &WordScores,
    meaning: Option<&Vector>,
    admits: impl Fn(Place) -> bool,
) -> impl Iterator<Item = (Place, Standing)> {
    let places = || {
        let rows_of = |(part, it): (usize, &Part<'_>)| (0..it.segment.rows.len()).map(move |row| Place { part, row });
        parts.iter().enumerate().flat_map(rows_of)
    };
    let admitted = Vec::from_iter(places().map(admits));
    let follows = Vec::from_iter(parts.iter().flat_map(|part| part.segment.rows).map(|row| row.follows()));
    let by_words = vote(in_context(&words.own, &follows), &admitted, FAIR_COVER * words.whole_query);
    let nearness = meaning.map(|meaning| nearness(parts, meaning, admitted.len()));
    let by_meaning = nearness.as_ref().map(|all| vote(in_context(&above_average(all), &follows), &admitted, 0.0));

    let hits = places().enumerate().filter(|(at, _)| admitted[*at]).filter_map(|(at, place)| {
        let has_vector = nearness.as_ref().is_some_and(|all| all[at].is_some());
        let meaning = by_meaning.as_ref().filter(|_| has_vector).map(|votes| votes[at]);
        let (has_words, phrases) = (words.has_key[at] || words.phrases[at] > 0, words.phrases[at]);
        // Until a row has its vector, its words vote twice.
        let score = by_words[at] + meaning.unwrap_or(by_words[at]);
        let standing = Standing { phrases, score: score.to_bits(), has_words };
        (has_words || meaning >= Some(LEAST_MEANING)).then_some((standing, place.part as u32, place.row as u32))
    });
    let mut hits = BinaryHeap::from_iter(hits);
    std::iter::from_fn(move || {
        let (standing, part, row) = hits.pop()?;
        Some((Place { part: part as usize, row: row as usize }, standing))
    })
}

/// The reranker weighs as much as words and meaning together. If it fails, the order stays.
pub(crate) fn rerank(best: &mut [(Found, Standing)], reranker: &Reranker, query: &str) {
    let passages = Vec::from_iter(best.iter().map(|(found, _)| found.passage.as_str()));
    let Ok(verdicts) = reranker.judge(query, &passages) else { return };
    let earlier = Vec::from_iter(best.iter().map(|(_, standing)| f32::from_bits(standing.score)));
    for ((_, standing), (earlier, verdict)) in best.iter_mut().zip(spread(&earlier).zip(spread(&verdicts))) {
        standing.score = (earlier + verdict).to_bits();
    }
    best.sort_by_key(|(_, standing)| std::cmp::Reverse(*standing));
}

/// From 0 for the least to 1 for the most.
fn spread(scores: &[f32]) -> impl Iterator<Item = f32> {
    let (least, most) = scores.iter().fold((f32::MAX, f32::MIN), |(least, most), it| (it.min(least), it.max(most)));
    scores.iter().map(move |score| (score - least) / (most - least).max(f32::EPSILON))
}

/// Of each row's nearest passage.
fn nearness(parts: &[Part<'_>], meaning: &Vector, rows: usize) -> Vec<Option<f32>> {
    let (mut all, mut first) = (vec![None::<f32>; rows], 0);
    for part in parts {
        for (row, cosine) in part.cosines(meaning) {
            all[first + row] = Some(all[first + row].map_or(cosine, |known| known.max(cosine)));
        }
        first += part.segment.rows.len();
    }
    all
}

/// To a model all texts are somewhat alike, so only the distance from the average tells anything.
fn above_average(nearness: &[Option<f32>]) -> Vec<f32> {
    let (sum, count) = nearness.iter().flatten().fold((0.0, 0), |(sum, count), it| (sum + f64::from(*it), count + 1));
    let average = if count > 1 { (sum / f64::from(count)) as f32 } else { 0.0 };
    nearness.iter().map(|it| it.map_or(0.0, |it| (it - average).max(0.0))).collect()
}

fn in_context(own: &[f32], follows: &[bool]) -> Vec<f32> {
    let mut scores = own.to_vec();
    for (distance, share) in (1..).zip(NEIGHBOUR_SHARES) {
        for at in (distance..own.len()).filter(|at| !follows[at + 1 - distance..=*at].contains(&false)) {
            scores[at] += share * own[at - distance];
            scores[at - distance] += share * own[at];
        }
    }
    scores
}

/// As shares of the best that is admitted, or of `least_best` if that is more.
fn vote(mut scores: Vec<f32>, admitted: &[bool], least_best: f32) -> Vec<f32> {
    let open = scores.iter().zip(admitted).filter(|(_, is_admitted)| **is_admitted);
    let best = open.fold(least_best.max(f32::EPSILON), |best, (score, _)| best.max(*score));
    scores.iter_mut().for_each(|score| *score /= best);
    scores
}
