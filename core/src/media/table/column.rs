//! A column, and what it holds. It is a number or a date only if nearly all of its cells are.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use rayon::prelude::*;

use super::grid::Grid;
use super::{Hints, Origin, cautions, date, listed, number, quoted, shortened, totals};
use crate::chat::chart::{Reason, Skipped};

/// The rows in which other columns may show the decimal mark.
const SAMPLED_ROWS: usize = 200;
/// Dates repeat, so each is read once. Past so many they evidently do not.
const MOST_REMEMBERED_DATES: usize = 50_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Text,
    Number,
    /// Whole numbers that name a year. Nobody adds them up.
    Year,
    Date,
    DateTime,
}

#[derive(Clone)]
pub(crate) struct Column {
    pub name: String,
    pub holds: Type,
    pub unit: Option<&'static str>,
    /// What had to be assumed, for whoever uses the column.
    pub note: Option<String>,
    /// What has to be settled before its values can be used.
    pub doubt: Option<String>,
    grid: Arc<Grid>,
    index: usize,
    /// A text's are found only when they are needed.
    values: OnceLock<Values>,
    has_misfits: bool,
    /// Two cells differ only in a last zero, as the sections 1.1 and 1.10 do.
    has_twins: bool,
    decimal_comma: Option<bool>,
    origin: Origin,
}

#[derive(Clone, Default)]
struct Values {
    /// A number, a date's seconds, or a text's rank. NaN, which takes half the room of an `Option`, where there is none.
    of_row: Vec<f64>,
    /// For each rank, a row that has it.
    examples: Vec<u32>,
}

/// Counts the cells that speak for one way of reading, and those that speak for the other.
#[derive(Default)]
struct Evidence([usize; 2]);

pub(super) fn read_all(grid: &Arc<Grid>, names: Vec<String>, origin: Origin, hints: &Hints) -> Vec<Arc<Column>> {
    let mut marks = Evidence::default();
    for row in grid.rows().take(SAMPLED_ROWS) {
        (0..names.len()).for_each(|column| marks.add(grid.number(row, column).shows_comma()));
    }
    let read = |(index, name)| {
        let text = Column {
            name,
            holds: Type::Text,
            unit: None,
            note: None,
            doubt: None,
            grid: grid.clone(),
            index,
            values: OnceLock::new(),
            has_misfits: false,
            has_twins: false,
            decimal_comma: hints.decimal_comma.or(marks.verdict()),
            origin,
        };
        text.typed(hints.day_first)
    };
    let mut columns: Vec<_> = names.into_par_iter().enumerate().map(read).collect();
    cautions::note_on_amounts(&mut columns);
    columns.into_iter().map(Arc::new).collect()
}

impl Column {
    fn typed(self, day_first: Option<bool>) -> Self {
        let mut texts = self.rows().map(|row| self.text(row));
        let filled = |step| texts.clone().step_by(step).filter(|text| !self.is_left_blank(text));
        let mut sample = Vec::from_iter(filled(self.grid.len() / SAMPLED_ROWS + 1));
        if sample.len() < SAMPLED_ROWS / 4 {
            sample = filled(1).step_by(filled(1).count() / SAMPLED_ROWS + 1).collect();
        }
        let is_usual = |test: &dyn Fn(&str) -> bool| {
            !sample.is_empty() && 4 * sample.iter().filter(|text| test(text)).count() >= 3 * sample.len()
        };
        if !sample.is_empty() && sample.iter().all(|text| date::is_dotted_month(text) || date::is_compact(text)) {
            self.as_dates(day_first)
        } else if is_usual(&|text| number::Reading::of(text).value().is_some()) && !texts.any(number::is_code) {
            let holds = if sample.iter().all(|text| number::is_year(text)) { Type::Year } else { Type::Number };
            Self { holds, ..self.as_numbers() }
        } else if is_usual(&|text| date::Reading::of(text).in_order(true).is_some()) && !is_usual(&date::is_season) {
            self.as_dates(day_first)
        } else {
            self
        }
    }

    /// Whether `1.234` is about one or about a thousand follows from the rest of the column, or else of the table.
    pub(crate) fn as_numbers(&self) -> Self {
        let (mut marks, mut units, mut unclear) = (Evidence::default(), BTreeSet::new(), Vec::new());
        let mut has_bare = false;
        let read = |row| {
            let reading = self.grid.number(row, self.index);
            marks.add(reading.shows_comma());
            units.extend(reading.value().and(reading.unit));
            has_bare |= reading.unit.is_none() && reading.value().is_some_and(|value| value != 0.0);
            if reading.is_ambiguous() {
                unclear.push(row);
            }
            reading.value()
        };
        let mut values = Vec::from_iter(self.grid.rows().map(read));
        let (name, mut note, mut doubt) = (quoted(&self.name), None, None);
        if let Some(first) = unclear.first() {
            let said = format!("In {name}, the decimal mark is unclear ({}).", self.cite(*first));
            match marks.verdict().or(self.decimal_comma) {
                Some(has_comma) => {
                    for row in unclear {
                        values[row as usize] = self.grid.number(row, self.index).with_mark(has_comma);
                    }
                }
                None if matches!(self.origin, Origin::Text { delimiter: b',' } | Origin::Records) => {
                    note = Some(format!("{said} It was taken to be a point; if not, set decimal_comma."));
                }
                None => doubt = Some(format!("{said} Set decimal_comma to true or false.")),
            }
        }
        if units.len() > 1 {
            note = Some(format!("{name} mixes {}, which were not converted.", listed(&units)));
        } else if has_bare && units.contains("%") {
            note = Some(format!("{name} mixes percentages and plain numbers: 7% is read as 7, and 0.07 as 0.07."));
        } else if units.contains(number::HOURS) {
            note = Some(format!(
                "{name} is in hours: 1:30 is read as 1.5. That is wrong if it means minutes and seconds."
            ));
        }
        let twins = self.twins();
        if let Some((short, long)) = twins {
            let as_written = quoted(&self.name_as_written());
            note.get_or_insert(format!(
                "In {name}, {short} and {long} are one number. If they are labels, query {as_written} instead."
            ));
        }
        let unit = if units.len() == 1 { units.pop_first() } else { None };
        Self { unit, note, doubt, has_twins: twins.is_some(), ..self.with_values(Type::Number, values) }
    }

    fn twins(&self) -> Option<(&str, &str)> {
        let texts = self.rows().map(|row| self.text(row));
        let short = foldhash::HashSet::from_iter(texts.clone().filter(|text| matches!(text.as_bytes(), [.., b'.', _])));
        if short.is_empty() {
            return None;
        }
        texts.into_iter().find_map(|long| Some((*short.get(long.strip_suffix('0')?)?, long)))
    }

    /// Whether `01/02/2024` is in January follows from the rest of the column.
    fn as_dates(&self, day_first: Option<bool>) -> Self {
        let (mut orders, mut unclear, mut known) = (Evidence::default(), Vec::new(), HashMap::default());
        let read = |row| {
            let text = self.text(row);
            let (reading, seconds) = known.get(text).copied().unwrap_or_else(|| {
                let reading = date::Reading::of(text);
                let read = (reading, reading.in_order(true).map(date::seconds));
                if known.len() < MOST_REMEMBERED_DATES {
                    known.insert(text, read);
                }
                read
            });
            orders.add(reading.shows_day_first());
            if reading.is_ambiguous() {
                unclear.push((row, reading));
            }
            seconds
        };
        let mut values = Vec::from_iter(self.grid.rows().map(read));
        let (order, mut doubt) = (orders.verdict().or(day_first), None);
        if let (None, Some((first, _))) = (order, unclear.first()) {
            let (name, cell) = (quoted(&self.name), self.cite(*first));
            doubt = Some(format!(
                "In {name}, the order of day and month is unclear ({cell}). Set day_first to true or false."
            ));
        } else if order == Some(false) {
            for (row, reading) in unclear {
                values[row as usize] = reading.in_order(false).map(date::seconds);
            }
        }
        let has_clock = values.iter().flatten().any(|seconds| *seconds as i64 % date::DAY as i64 != 0);
        let latest = self.grid.rows().max_by_key(|row| values[*row as usize].map(|seconds| seconds as i64));
        let note = latest.and_then(|row| {
            let year = date::civil(values[row as usize]?).year();
            let is_guessed = year > date::civil(jiff::Timestamp::now().as_second() as f64).year() + 1
                && !self.text(row).contains(&year.to_string());
            is_guessed.then(|| {
                format!("In {}, the century is a guess: {} is read as {year}.", quoted(&self.name), self.cite(row))
            })
        });
        Self { doubt, note, ..self.with_values(if has_clock { Type::DateTime } else { Type::Date }, values) }
    }

    /// With each value changed, as a date is to the start of its month.
    pub(crate) fn mapped(&self, holds: Type, mut change: impl FnMut(f64) -> f64) -> Self {
        self.with_values(holds, self.rows().map(|row| self.value(row).map(&mut change)).collect())
    }

    pub(crate) fn as_written(self: &Arc<Self>) -> Arc<Self> {
        if self.holds == Type::Text {
            return self.clone();
        }
        Arc::new(Self { values: OnceLock::new(), ..self.with_values(Type::Text, Vec::new()) })
    }

    /// Numbers that are equal where its cells are. SQL groups by them much faster than by text.
    pub(crate) fn as_keys(&self) -> Self {
        let values = Values { of_row: self.values().to_vec(), examples: Vec::new() };
        Self { values: values.into(), ..self.with_values(Type::Number, Vec::new()) }
    }

    /// Under which a query finds the cells that are not of the column's type.
    pub(super) fn name_as_written(&self) -> String {
        format!("{} (text)", self.name)
    }

    fn with_values(&self, holds: Type, values: Vec<Option<f64>>) -> Self {
        let has_misfits = (0..).zip(&values).any(|(row, value)| value.is_none() && !self.is_left_blank(self.text(row)));
        let (name, grid) = (self.name.clone(), self.grid.clone());
        let of_row = values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect();
        let values = Values { of_row, examples: Vec::new() }.into();
        Self { name, holds, unit: None, note: None, doubt: None, grid, values, has_misfits, has_twins: false, ..*self }
    }

    fn is_left_blank(&self, text: &str) -> bool {
        // Most cells begin with a digit, and are neither.
        !text.starts_with(|first: char| first.is_ascii_digit()) && (number::is_gap(text) || totals::is_only_word(text))
    }

    pub(crate) fn is_numeric(&self) -> bool {
        matches!(self.holds, Type::Number | Type::Year)
    }

    pub(crate) fn is_temporal(&self) -> bool {
        matches!(self.holds, Type::Date | Type::DateTime)
    }

    /// Whether a cell holds something that is not of the column's type.
    pub(crate) fn has_misfits(&self) -> bool {
        self.has_misfits
    }

    pub(crate) fn has_twins(&self) -> bool {
        self.has_twins
    }

    /// Whether only blanks come before it in the rows in which it is blank.
    pub(super) fn is_leading(&self) -> bool {
        let mut blank_rows = self.rows().filter(|row| self.text(*row).is_empty());
        blank_rows.all(|row| self.grid.texts(row).take(self.index).all(str::is_empty))
    }

    pub(crate) fn rows(&self) -> std::ops::Range<u32> {
        self.grid.rows()
    }

    pub(crate) fn text(&self, row: u32) -> &str {
        self.grid.text(row, self.index)
    }

    pub(crate) fn value(&self, row: u32) -> Option<f64> {
        let value = self.values()[row as usize];
        if value.is_nan() { None } else { Some(value) }
    }

    /// They sort as SQL sorts the column. NaN where there is none.
    pub(super) fn values(&self) -> &[f64] {
        &self.ranked().of_row
    }

    /// The text that has this value.
    pub(super) fn text_of(&self, rank: f64) -> &str {
        self.text(self.ranked().examples[rank as usize])
    }

    fn ranked(&self) -> &Values {
        self.values.get_or_init(|| {
            let mut first_rows = HashMap::default();
            let alike = Vec::from_iter(self.rows().map(|row| *first_rows.entry(self.text(row)).or_insert(row)));
            let mut sorted = Vec::from_iter(first_rows.into_iter().filter(|(text, _)| !text.is_empty()));
            sorted.sort_unstable();
            let examples = Vec::from_iter(sorted.into_iter().map(|(_, row)| row));
            let mut of_row = vec![f64::NAN; alike.len()];
            for (rank, row) in examples.iter().enumerate() {
                of_row[*row as usize] = rank as f64;
            }
            for (row, first) in alike.into_iter().enumerate() {
                of_row[row] = of_row[first as usize];
            }
            Values { of_row, examples }
        })
    }

    /// A cell's place and content, for a message.
    pub(crate) fn cite(&self, row: u32) -> String {
        format!("row {}, {}", self.grid.line(row), quoted(self.text(row)))
    }

    /// An account of those among the rows that have no value.
    pub(crate) fn lacking(&self, rows: &[u32]) -> Vec<Skipped> {
        let values = self.values();
        let lacking = rows.iter().copied().filter(|row| values[*row as usize].is_nan());
        let (empty, other): (Vec<_>, Vec<_>) = lacking.partition(|row| number::is_gap(self.text(*row)));
        let misfit = if self.is_temporal() { Reason::NotDate } else { Reason::NotNumber };
        let accounts = [(empty, Reason::Empty(self.name.clone())), (other, misfit(self.name.clone()))];
        accounts.into_iter().filter_map(|(rows, reason)| self.account(&rows, reason)).collect()
    }

    pub(crate) fn account(&self, rows: &[u32], reason: Reason) -> Option<Skipped> {
        let first = *rows.first()?;
        Some(Skipped { reason, count: rows.len(), first_row: self.grid.line(first), cell: shortened(self.text(first)) })
    }
}

impl Evidence {
    fn add(&mut self, shown: Option<bool>) {
        if let Some(shown) = shown {
            self.0[usize::from(shown)] += 1;
        }
    }

    /// `None` if no cell settles it, or if they disagree.
    fn verdict(&self) -> Option<bool> {
        match (self.0[0], self.0[1]) {
            (0, 1..) => Some(true),
            (1.., 0) => Some(false),
            _ => None,
        }
    }
}
