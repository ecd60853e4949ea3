//! Finds the pages of one document that a query is about, ranked by BM25.

use super::Extracted;
use crate::media::table::on_one_line;

const MAX_HITS: usize = 10;
const MAX_TERMS: usize = 24;
const SNIPPET_BYTES: usize = 400;
/// How many of a term's matches on a page are tried as the middle of its snippet.
const SNIPPET_TRIES: usize = 20;
/// Longer terms also match inside words, which finds plurals and compounds.
const SHORT_WORD_CHARS: usize = 3;
const SATURATION: f64 = 1.2;
const LENGTH_PENALTY: f64 = 0.75;

struct Page {
    number: usize,
    /// On one line, so that a phrase is found across line ends.
    text: String,
    /// For each term, its offsets in `text`.
    matches: Vec<Vec<usize>>,
}

impl Extracted {
    /// The best pages with a passage of each, worded for a model. At most about 5,000 bytes.
    pub(crate) fn search(&self, query: &str) -> String {
        let terms = terms(query);
        if terms.is_empty() {
            return "The query has no words. Give the words to look for.".into();
        }
        let pages: Vec<Page> = self.numbered().map(|(number, text)| Page::new(number, text, &terms)).collect();
        let weights: Vec<f64> = (0..terms.len()).map(|term| rarity(&pages, term)).collect();
        let mean_length = pages.iter().map(|page| page.text.len()).sum::<usize>() as f64 / pages.len() as f64;
        let scored = pages.iter().map(|page| (page.score(&weights, mean_length), page));
        let mut hits: Vec<(f64, &Page)> = scored.filter(|(score, _)| *score > 0.0).collect();
        if hits.is_empty() {
            return "No page has any of these words. Try others, or word stems, in the document's language.".into();
        }
        hits.sort_by(|(left, _), (right, _)| right.total_cmp(left));
        let mut answer = format!("Matches on {} of {} pages. The best first:", hits.len(), pages.len());
        for (_, page) in hits.iter().take(MAX_HITS) {
            answer += &format!("\n\n[{}] {}", self.place(page.number), page.snippet(&weights));
        }
        answer
    }
}

impl Page {
    fn new(number: usize, text: &str, terms: &[String]) -> Self {
        let text = on_one_line(text);
        let folded = fold_case(&text);
        Self { number, matches: terms.iter().map(|term| offsets(&folded, term)).collect(), text }
    }

    fn score(&self, weights: &[f64], mean_length: f64) -> f64 {
        let damping = SATURATION * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * self.text.len() as f64 / mean_length);
        let counts = self.matches.iter().map(|offsets| offsets.len() as f64);
        counts.zip(weights).map(|(count, weight)| weight * count / (count + damping)).sum()
    }

    /// The passage in which the weightiest terms meet.
    fn snippet(&self, weights: &[f64]) -> String {
        let weight_around = |middle: usize| -> f64 {
            let is_near = |offsets: &[usize]| offsets.iter().any(|at| at.abs_diff(middle) < SNIPPET_BYTES / 3);
            self.matches.iter().zip(weights).filter(|(offsets, _)| is_near(offsets)).map(|(_, weight)| weight).sum()
        };
        let tries = self.matches.iter().flat_map(|offsets| offsets.iter().take(SNIPPET_TRIES));
        let best = tries.map(|&at| (weight_around(at), at)).min_by(|(left, _), (right, _)| right.total_cmp(left));
        let start = self.text.floor_char_boundary(best.map_or(0, |(_, at)| at.saturating_sub(SNIPPET_BYTES / 2)));
        let end = self.text.floor_char_boundary(start + SNIPPET_BYTES);
        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        format!("{}{}{}", ellipsis(start > 0), &self.text[start..end], ellipsis(end < self.text.len()))
    }
}

/// The query as one phrase, and each of its words.
fn terms(query: &str) -> Vec<String> {
    let phrase = fold_case(&on_one_line(query));
    let phrase = phrase.trim_matches(|letter: char| !letter.is_alphanumeric());
    let mut terms = Vec::new();
    let words = phrase.split(|letter: char| !letter.is_alphanumeric()).flat_map(pieces);
    for term in std::iter::once(phrase.to_owned()).chain(words) {
        if terms.len() < MAX_TERMS && !term.is_empty() && !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms
}

/// In a script without spaces, pairs of characters stand in for words.
fn pieces(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    let runs = letters.chunk_by(|&left, &right| is_unspaced(left) == is_unspaced(right));
    runs.flat_map(|run| run.windows(if run.len() > 1 && is_unspaced(run[0]) { 2 } else { run.len() }))
        .map(String::from_iter)
        .collect()
}

/// Thai, Lao, kana and Han; and Hangul, whose short words take their particles without a space.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn offsets(text: &str, term: &str) -> Vec<usize> {
    let must_stand_alone = term.chars().count() <= SHORT_WORD_CHARS && !term.contains(is_unspaced);
    let continues = |letter: char| letter.is_alphanumeric() && !is_unspaced(letter);
    let stands_alone = |at: usize| !text[..at].ends_with(continues) && !text[at + term.len()..].starts_with(continues);
    text.match_indices(term).map(|(at, _)| at).filter(|&at| !must_stand_alone || stands_alone(at)).collect()
}

fn rarity(pages: &[Page], term: usize) -> f64 {
    let with_term = pages.iter().filter(|page| !page.matches[term].is_empty()).count() as f64;
    ((pages.len() as f64 + 1.0) / (with_term + 0.5)).ln()
}

/// Lower case with every offset unchanged, so the few letters whose length would change stay as they are.
fn fold_case(text: &str) -> String {
    let fold = |letter: char| letter.to_lowercase().next().filter(|lower| lower.len_utf8() == letter.len_utf8());
    text.chars().map(|letter| fold(letter).unwrap_or(letter)).collect()
}
