//! The passage of a text that best shows why it was found.

use std::collections::HashMap;
use std::ops::Range;

use crate::language::Language;
use crate::query::{Query, Role, Term, Terms};
use crate::words::{self, Word};

// In characters.
const LENGTH: usize = 200;
/// A narrow list shows only the beginning of a snippet, so the first match comes early.
const LEAD: usize = 40;
const ELLIPSIS: &str = "…";

struct Match {
    range: Range<usize>,
    /// Characters before it.
    column: usize,
    terms: Terms,
    /// The terms that follow here on the same word as in the query.
    chained: Terms,
}

/// The snippet, and the bytes of it that matched.
pub(crate) fn of(text: &str, language: Language, query: &Query, weights: &[f32]) -> (String, Vec<Range<usize>>) {
    let pieces = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let line = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ");
    let matches = matches(&line, language, query);
    let shown = surround(&line, best_passage(&matches, weights));

    let before = if shown.start > 0 { ELLIPSIS } else { "" };
    let after = if shown.end < line.len() { ELLIPSIS } else { "" };
    let shift = |at: usize| at.min(shown.end) - shown.start + before.len();
    let mut marked: Vec<Range<usize>> = Vec::new();
    for Match { range, .. } in matches.iter().filter(|found| shown.contains(&found.range.start)) {
        match marked.last_mut() {
            Some(last) if last.end >= shift(range.start) => last.end = last.end.max(shift(range.end)),
            _ => marked.push(shift(range.start)..shift(range.end)),
        }
    }
    ([before, &line[shown], after].concat(), marked)
}

/// Keys wherever they stand, and fillers only beside a word that they also stand beside in the query.
fn matches(line: &str, language: Language, query: &Query) -> Vec<Match> {
    let terms_where = |holds: &dyn Fn(&Term) -> bool| -> Terms {
        query.terms.iter().enumerate().map(|(at, term)| Terms::from(holds(term)) << at).sum()
    };
    let (keys, halves) = (terms_where(&|term| term.role == Role::Key), terms_where(&Term::is_half_a_pair));
    let mut judged = HashMap::new();
    let mut matches = Vec::new();
    let mut filler = None;
    let (mut previous, mut counted, mut column): (Terms, _, _) = (0, 0, 0);
    for Word { folded, mut range } in words::split(line) {
        let terms = *judged.entry(folded).or_insert_with_key(|word| {
            terms_where(&|term| term.matches(word).is_some_and(|valid| valid.overlaps(language)))
        });
        let chained = terms & (std::mem::replace(&mut previous, terms) << 1);
        matches.extend(filler.take().filter(|_| chained != 0));
        if terms == 0 {
            continue;
        }
        if terms & !halves == 0 {
            range.end = line.ceil_char_boundary(range.start + 1);
        }
        column += line[std::mem::replace(&mut counted, range.start)..range.start].chars().count();
        let found = Match { range, column, terms, chained };
        if (terms & keys) | chained == 0 {
            filler = Some(found);
        } else {
            matches.push(found);
        }
    }
    matches
}

/// Each term counts once, and once more in the query's order. Of equal passages the first wins.
fn best_passage(matches: &[Match], weights: &[f32]) -> Range<usize> {
    let weigh = |terms: Terms| -> f32 {
        weights.iter().enumerate().filter(|(at, _)| (terms >> at) & 1 == 1).map(|(_, weight)| weight).sum()
    };
    let (mut best, mut most) = (0..0, 0.0);
    for (at, first) in matches.iter().enumerate() {
        let (mut terms, mut chained, mut end) = (0, 0, 0);
        for next in matches[at..].iter().take_while(|next| next.column - first.column < LENGTH - 2 * LEAD) {
            (terms, chained, end) = (terms | next.terms, chained | next.chained, next.range.end);
        }
        let score = weigh(terms) + weigh(chained);
        if score > most {
            (best, most) = (first.range.start..end, score);
        }
    }
    best
}

/// Widens a passage to a snippet's length, and ends it between words where there are spaces.
fn surround(line: &str, passage: Range<usize>) -> Range<usize> {
    let back = |from: usize, length| line[..from].char_indices().rev().take(length).last().map_or(from, |(at, _)| at);
    let is_short = back(line.len(), LENGTH) == 0;
    let mut start = if is_short { 0 } else { back(passage.start, LEAD) };
    let mut end = line[start..].char_indices().nth(LENGTH).map_or(line.len(), |(length, _)| start + length);
    if start > 0 && !line[..start].ends_with(' ') {
        start += line[start..passage.start].find(' ').map_or(0, |space| space + 1);
    }
    if end < line.len() && !line[end..].starts_with(' ') {
        let earliest = back(end, LEAD).max(passage.end.min(end));
        end = line[earliest..end].rfind(' ').map_or(end, |space| earliest + space);
    }
    start..end
}
