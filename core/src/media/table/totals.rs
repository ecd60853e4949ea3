//! Rows that are sums of other rows. A word such as "Total" makes a row a suspect, and its values decide.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Column, Type, counted, number};

const WORDS: &[&str] =
    &["total", "totals", "subtotal", "sum", "all", "overall", "summe", "insgesamt", "ergebnis", "alle", "zusammen"];
const MEANS: &[&str] = &["average", "mean", "durchschnitt", "mittelwert"];
/// These are mostly part of a name.
const WEAK_WORDS: &[&str] = &["all", "alle", "ergebnis", "zusammen"];
/// A total of numbers that were rounded afterwards is a little off.
const TOLERANCE: f64 = 0.005;
const MOST_MEASURES: usize = 8;
/// Of the sets of columns by which totals are grouped.
const MOST_GROUPINGS: usize = 8;

struct Suspect<'a> {
    row: u32,
    column: &'a Column,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Proof {
    None,
    /// It equals a single row, as any two rows may.
    Repeats,
    AddsUp,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    count: usize,
}

pub(super) fn is_only_word(text: &str) -> bool {
    is_word(text.strip_prefix("Grand ").or(text.strip_prefix("grand ")).unwrap_or(text))
}

fn is_word(word: &str) -> bool {
    let word = word.trim_end_matches(':');
    let begins_so = word.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("gesamt"));
    let is_among = |words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    begins_so || word.ends_with("summe") || is_among(WORDS) || is_among(MEANS)
}

fn names(words: &[&str], label: &str) -> bool {
    end_words(label).iter().any(|word| words.iter().any(|known| word.trim_end_matches(':').eq_ignore_ascii_case(known)))
}

fn end_words(text: &str) -> [&str; 2] {
    let bytes = text.as_bytes();
    let first = &text[..bytes.iter().position(|byte| *byte == b' ').unwrap_or(text.len())];
    [first, &text[bytes.iter().rposition(|byte| *byte == b' ').map_or(0, |space| space + 1)..]]
}

fn has_word(text: &str) -> bool {
    let [first, last] = end_words(text);
    is_word(first) || (first.len() < text.len() && is_word(last))
}

/// The totals with their labels. A row that may be one stays, and gets a note.
pub(super) fn find(columns: &[Arc<Column>], notes: &mut Vec<String>) -> Vec<(u32, String)> {
    let (measures, labels): (Vec<&Column>, Vec<_>) =
        columns.iter().map(|column| &**column).partition(|column| column.holds == Type::Number);
    let Some(first_measure) = measures.first() else { return Vec::new() };
    let mut suspects = BTreeMap::new();
    for column in columns {
        let is_suspect =
            |row: &u32| (column.holds == Type::Text || column.value(*row).is_none()) && has_word(column.text(*row));
        for row in column.rows().into_par_iter().filter(is_suspect).collect::<Vec<_>>() {
            suspects.entry(row).or_insert(Suspect { row, column });
        }
    }
    // A spreadsheet's sum often has no label at all.
    if let Some((row, column)) = first_measure.rows().last().zip(labels.first())
        && labels.iter().all(|column| column.text(row).is_empty())
    {
        suspects.entry(row).or_insert(Suspect { row, column });
    }

    let suspects = Vec::from_iter(suspects.into_values());
    let measures = &measures[..measures.len().min(MOST_MEASURES)];
    let mut is_total = judge(&suspects, &Vec::from_iter(suspects.iter().map(|it| it.row)), measures, &labels);
    // "All Saints" may have spoilt a sum by being left out of it.
    let still_suspect = suspects.iter().zip(&is_total).filter(|(it, is_total)| **is_total || is_only_word(it.label()));
    let apart = Vec::from_iter(still_suspect.map(|(suspect, _)| suspect.row));
    if apart.len() < suspects.len() {
        let again = judge(&suspects, &apart, measures, &labels);
        for ((is_total, again), suspect) in is_total.iter_mut().zip(again).zip(&suspects) {
            *is_total |= again && is_only_word(suspect.label());
        }
    }

    let (totals, kept): (Vec<_>, Vec<_>) = suspects.iter().zip(is_total).partition(|(_, is_total)| *is_total);
    let is_worded = |label: &str| has_word(label) && (is_only_word(label) || !names(WEAK_WORDS, label));
    let doubtful = Vec::from_iter(kept.iter().map(|(suspect, _)| suspect).filter(|it| is_worded(it.label())));
    if let Some(first) = doubtful.first() {
        notes.push(format!(
            "Kept {} called a total that the other rows do not add up to (first: {}). If it is one, filter it out.",
            counted(doubtful.len(), "row"),
            first.column.cite(first.row)
        ));
    } else {
        let known = Vec::from_iter(totals.iter().map(|(suspect, _)| suspect.row));
        notes.extend(unlabelled(measures, labels.first().unwrap_or(first_measure), &known));
    }
    totals.into_iter().map(|(suspect, _)| (suspect.row, suspect.label().to_owned())).collect()
}

/// Whether each is a total of rows that are not set `apart`. Suspects with the same label share their verdict.
fn judge(suspects: &[Suspect<'_>], apart: &[u32], measures: &[&Column], labels: &[&Column]) -> Vec<bool> {
    if suspects.is_empty() {
        return Vec::new();
    }
    let mut proofs = vec![Proof::None; suspects.len()];
    for measure in measures {
        let addends = || measure.rows().filter(|row| apart.binary_search(row).is_err());
        // The rows between two suspects are a block.
        let mut blocks = vec![Sum::default(); apart.len() + 1];
        addends().for_each(|row| blocks[apart.partition_point(|other| *other < row)].add(measure.value(row)));
        let mut groupings = HashMap::<Vec<usize>, HashMap<Vec<&str>, Sum>>::default();

        for (suspect, proof) in suspects.iter().zip(&mut proofs) {
            let Some(value) = measure.value(suspect.row) else { continue };
            let at = apart.partition_point(|other| *other < suspect.row);
            let mut sums = Vec::from_iter(blocks[at..].iter().take(2).copied());
            // "Ash, Total" sums the rows that have Ash too, wherever they are.
            let is_key = |text: &str| !number::is_gap(text) && !has_word(text);
            let keys = Vec::from_iter((0..labels.len()).filter(|at| is_key(labels[*at].text(suspect.row))));
            if groupings.len() < MOST_GROUPINGS || groupings.contains_key(&keys) {
                let key_of = |row: u32| Vec::from_iter(keys.iter().map(|at| labels[*at].text(row)));
                let groups = groupings.entry(keys.clone()).or_insert_with(|| {
                    let mut groups = HashMap::<_, Sum>::default();
                    addends().for_each(|row| groups.entry(key_of(row)).or_default().add(measure.value(row)));
                    groups
                });
                sums.extend(groups.get(&key_of(suspect.row)));
            }
            if names(MEANS, suspect.label()) {
                sums.iter_mut().for_each(|sum| sum.total /= sum.count.max(1) as f64);
            }
            *proof = sums.into_iter().map(|sum| sum.proves(value)).fold(*proof, Proof::max);
        }
    }

    let has_sums = proofs.contains(&Proof::AddsUp);
    let is_weak = |it: &Suspect<'_>| names(WEAK_WORDS, it.label()) && !is_only_word(it.label());
    let weak_sums = suspects.iter().zip(&proofs).filter(|(it, proof)| is_weak(it) && **proof == Proof::AddsUp).count();
    let mut votes = HashMap::<_, isize>::default();
    for (suspect, proof) in suspects.iter().zip(proofs) {
        let is_last = suspect.column.rows().last() == Some(suspect.row) && is_only_word(suspect.label());
        let is_proved = proof == Proof::AddsUp || (proof == Proof::Repeats && (has_sums || is_last));
        *votes.entry(suspect.label()).or_default() += if is_proved { 1 } else { -1 };
    }
    // In the middle of a table, "All Saints" can be a sum once by chance.
    let may_be_chance = |it: &Suspect<'_>| {
        let is_inside = it.row > 0 && it.column.rows().last() != Some(it.row);
        is_inside && is_weak(it) && weak_sums < 2
    };
    suspects.iter().map(|suspect| votes[suspect.label()] > 0 && !may_be_chance(suspect)).collect()
}

/// A first or last row such as "World" may be the sum of the rest, or be that by chance. If the rest is twice as much,
/// it holds sums too, as of continents.
fn unlabelled(measures: &[&Column], label: &Column, totals: &[u32]) -> Option<String> {
    let mut rows = label.rows().filter(|row| totals.binary_search(row).is_err());
    let all = rows.clone();
    let ends = [rows.next()?, rows.next_back()?];
    for measure in measures {
        let mut sum = Sum::default();
        all.clone().for_each(|row| sum.add(measure.value(row)));
        for (row, value) in ends.into_iter().filter_map(|row| Some((row, measure.value(row)?))) {
            let is_times = |times: f64| value != 0.0 && (sum.total - times * value).abs() <= value.abs() * 1e-6;
            if sum.count > 3 && is_times(2.0) {
                return Some(format!(
                    "One row ({}) equals the sum of all others. If it is a total, filter it out.",
                    label.cite(row)
                ));
            } else if sum.count > 6 && is_times(3.0) {
                return Some(format!(
                    "One row ({}) is half the sum of all others, so they may hold subtotals too.",
                    label.cite(row)
                ));
            }
        }
    }
    None
}

impl Suspect<'_> {
    fn label(&self) -> &str {
        self.column.text(self.row)
    }
}

impl Sum {
    fn add(&mut self, value: Option<f64>) {
        if let Some(value) = value {
            (self.total, self.count) = (self.total + value, self.count + 1);
        }
    }

    fn proves(self, value: f64) -> Proof {
        if self.count == 0 || (self.total - value).abs() > value.abs() * TOLERANCE + 1e-9 {
            Proof::None
        } else if self.count == 1 || value == 0.0 {
            Proof::Repeats
        } else {
            Proof::AddsUp
        }
    }
}
