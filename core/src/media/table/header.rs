//! Where a table begins and what its columns are called. A header has words above columns of numbers or dates.

use std::collections::HashSet;

use super::grid::Grid;
use super::{Hints, Origin, date, folded, is_same, number, on_one_line, shortened};
use crate::chat::chart::{Reason, Skipped};

/// How far down the header may be.
pub(super) const HEAD_ROWS: usize = 50;
const SAMPLED_ROWS: u32 = 200;

pub(super) struct Header {
    pub names: Vec<String>,
    pub note: Option<String>,
    /// The last row of the header, if there is one.
    row: Option<u32>,
    first_data_row: u32,
}

/// What the rows are like that are far enough down to be data.
struct Body<'a> {
    grid: &'a Grid,
    /// Those that hold mostly numbers or dates.
    value_columns: Vec<usize>,
    usual_fill: usize,
}

/// How many of the wanted names a row has.
pub(super) fn named(grid: &Grid, row: u32, wanted: &[String]) -> usize {
    wanted.iter().filter(|name| grid.texts(row).any(|text| is_same(text, name))).count()
}

impl Header {
    pub(super) fn find(grid: &Grid, origin: Origin, hints: &Hints) -> Result<Self, String> {
        if grid.len() == 0 {
            return Err("The table is empty.".into());
        }
        if origin == Origin::Records {
            return Ok(Self::at(grid, None, 0, origin));
        }
        let (body, head) = (Body::of(grid), || grid.rows().take(HEAD_ROWS));
        let naming = head().rev().max_by_key(|row| named(grid, *row, &hints.wanted));
        let row = match hints.header_row {
            Some(0) => None,
            Some(line) => Some(grid.rows().find(|row| grid.line(*row) == line).ok_or(format!("Row {line} is empty."))?),
            None => naming.filter(|row| named(grid, *row, &hints.wanted) > 0).or_else(|| body.header_row()),
        };
        let Some(row) = row else {
            let first = head().find(|row| body.is_data(*row)).unwrap_or(0);
            let note = format!(
                "The table has no header, so its data begin in row {}. If that is wrong, set header_row.",
                grid.line(first)
            );
            let names = distinct(vec![String::new(); widest(grid, first)]);
            return Ok(Self { names, note: Some(note), row: None, first_data_row: first });
        };
        Ok(match row.checked_sub(1) {
            _ if hints.header_row.is_some() => Self::at(grid, None, row, origin),
            _ if body.is_second_row(row + 1) => Self::at(grid, Some(row), row + 1, origin),
            Some(above) if body.is_first_row(above) => Self::at(grid, Some(above), row, origin),
            _ => Self::at(grid, None, row, origin),
        })
    }

    fn at(grid: &Grid, upper: Option<u32>, row: u32, origin: Origin) -> Self {
        let width = if origin == Origin::Sheet { widest(grid, row) } else { grid.width(row) };
        let width = width.max(upper.map_or(0, |upper| grid.width(upper)));
        let mut group = "";
        let name = |column: usize| {
            let (above, own) = (upper.map_or("", |upper| grid.text(upper, column)), grid.text(row, column));
            // A name that spans columns stands only above the first of them.
            if !above.is_empty() || own.is_empty() {
                group = above;
            }
            on_one_line(&if group == own { own.into() } else { format!("{group} {own}") })
        };
        let line = grid.line(row);
        let note = match upper {
            Some(upper) => Some(format!("Rows {} and {line} are the header.", grid.line(upper))),
            None if row > 0 => Some(format!("The header is in row {line}, and what is above it was not read.")),
            None => None,
        };
        Self { names: distinct((0..width).map(name).collect()), note, row: Some(row), first_data_row: row + 1 }
    }

    /// After a blank row, a header of its own, perhaps with a title above it.
    fn next_table(&self, grid: &Grid) -> Option<u32> {
        let (own, body) = (self.row?, Body::of(grid));
        let is_header = |row: u32| {
            body.has(row + 1)
                && body.names_columns(row)
                && body.is_data(row + 1)
                && !grid.texts(own).eq(grid.texts(row))
        };
        let mut after_gaps =
            (self.first_data_row + 1..grid.len() as u32).filter(|row| grid.line(*row) > grid.line(row - 1) + 1);
        after_gaps.find(|row| is_header(*row) || (grid.filled(*row) == 1 && is_header(row + 1)))
    }

    /// Removes the header and all above it, its repetitions, rows that do not fit it, and notes below the table.
    pub(super) fn leave_only_data(&self, grid: &mut Grid, origin: Origin) -> Vec<Skipped> {
        let width = self.names.len();
        let next_table = if origin == Origin::Records { None } else { self.next_table(grid) };
        let is_lone_text = |row: &u32| {
            let is_word = |text: &str| !text.is_empty() && !is_value(text);
            width > 1 && origin != Origin::Records && grid.filled(*row) == 1 && grid.texts(*row).any(is_word)
        };
        // Without a gap or missing delimiters, such a row is a label that has no value.
        let is_apart =
            |row: &u32| grid.line(*row) > grid.line(row - 1) + 1 || (origin != Origin::Sheet && grid.width(*row) == 1);
        let last_rows = (self.first_data_row + 1..grid.len() as u32).rev().take_while(is_lone_text);
        let first_note = last_rows.filter(is_apart).last().unwrap_or(u32::MAX);

        let mut skipped = Vec::<Skipped>::new();
        let mut is_data = |row: u32| {
            let reason = if next_table.is_some_and(|next| row >= next) {
                Reason::OtherTable
            } else if row >= first_note {
                Reason::Footnote
            } else if (width..grid.width(row)).any(|column| !grid.text(row, column).is_empty()) {
                Reason::TooLong
            } else if width > 1 && self.row.is_some_and(|header| grid.texts(header).eq(grid.texts(row))) {
                Reason::Header
            } else {
                return true;
            };
            match skipped.iter_mut().find(|known| known.reason == reason) {
                Some(known) => known.count += 1,
                None => {
                    let cell = shortened(grid.texts(row).find(|text| !text.is_empty()).unwrap_or_default());
                    skipped.push(Skipped { reason, count: 1, first_row: grid.line(row), cell });
                }
            }
            false
        };
        let is_kept = Vec::from_iter(grid.rows().map(|row| row >= self.first_data_row && is_data(row)));
        grid.retain(&is_kept);
        skipped
    }
}

impl<'a> Body<'a> {
    fn of(grid: &'a Grid) -> Self {
        let end = SAMPLED_ROWS.min(grid.len() as u32);
        let widest = (0..end).map(|row| grid.filled(row)).max().unwrap_or(0);
        // Titles and footnotes have one cell.
        let mut sample = Vec::from_iter((0..end).filter(|row| grid.filled(*row) >= widest.min(2)));
        sample.drain(..sample.len() / 2);
        let holds_values = |column: &usize| {
            let texts = sample.iter().map(|row| grid.text(*row, *column)).filter(|text| !number::is_gap(text));
            let values = texts.clone().filter(|text| is_value(text)).count();
            values > 0 && 2 * values >= texts.count()
        };
        let width = sample.iter().map(|row| grid.width(*row)).max().unwrap_or(0);
        let mut fills = Vec::from_iter(sample.iter().map(|row| grid.filled(*row)));
        fills.sort_unstable();
        let usual_fill = fills.get(fills.len() / 2).copied().unwrap_or(0);
        Self { grid, value_columns: (0..width).filter(holds_values).collect(), usual_fill }
    }

    /// The fullest row that names columns. Of several alike, the one that is nearest above the data.
    fn header_row(&self) -> Option<u32> {
        let head = || self.grid.rows().take(HEAD_ROWS);
        if self.value_columns.is_empty() {
            return head().rev().max_by_key(|row| self.grid.filled(*row));
        }
        // A row of words further down is an odd row of data, unless it is fuller than all above it.
        let mut best: Option<u32> = None;
        let mut fullest_data = 0;
        for row in head() {
            let fill = self.grid.filled(row);
            let beats_best = best.is_none_or(|best| {
                let is_apart = self.grid.line(row) > self.grid.line(best) + 1 || self.is_fact(best);
                fill > self.grid.filled(best) || (fill == self.grid.filled(best) && is_apart && fullest_data == 0)
            });
            let follows_gap = row > 0 && best.is_none() && self.grid.line(row) > self.grid.line(row - 1) + 1;
            if self.names_columns(row) && beats_best && (fill > fullest_data || follows_gap) {
                best = Some(row);
            } else if self.is_data(row) {
                fullest_data = fullest_data.max(fill);
            }
        }
        best
    }

    fn names_columns(&self, row: u32) -> bool {
        let cells = self.value_columns.iter().map(|column| self.grid.text(row, *column));
        let (values, words): (Vec<_>, Vec<_>) = cells.filter(|it| !number::is_gap(it)).partition(|it| is_value(it));
        // Years or months can stand as columns.
        let is_period = |text: &&str| number::is_year(text) || date::Reading::of(text).in_order(true).is_some();
        let is_above_amounts = || {
            let below = self.value_columns.iter().map(|column| self.grid.text(row + 1, *column));
            below.filter(|text| is_period(text)).count() < values.len()
        };
        let are_periods = values.len() > 1 && values.iter().all(is_period) && self.has(row + 1) && is_above_amounts();
        let is_title = self.grid.filled(row) == 1 && self.usual_fill > 1 && !self.grid.text(row, 0).is_empty();
        (values.is_empty() && !words.is_empty() && !is_title) || are_periods
    }

    fn is_data(&self, row: u32) -> bool {
        let has_value = self.value_columns.iter().any(|column| is_value(self.grid.text(row, *column)));
        has_value && 2 * self.grid.filled(row) >= self.usual_fill && !self.is_fact(row)
    }

    /// As `Account:;1234` above a statement.
    fn is_fact(&self, row: u32) -> bool {
        self.grid.text(row, 0).ends_with(':') && self.grid.filled(row) <= 2
    }

    /// Whether it continues the header above it, with the names of parts or with units.
    fn is_second_row(&self, row: u32) -> bool {
        self.has(row + 1) && self.grid.line(row) == self.grid.line(row - 1) + 1 && self.names_columns(row) && {
            let (above, own) = (self.grid.text(row - 1, 0), self.grid.text(row, 0));
            own.is_empty() || own == above || self.value_columns.contains(&0) || self.value_columns.len() > 1
        }
    }

    /// Whether the header below it needs it, to name all its columns and to tell them apart.
    fn is_first_row(&self, row: u32) -> bool {
        let (grid, mut seen) = (self.grid, HashSet::new());
        let has_groups = grid.texts(row).skip(1).any(|text| !text.is_empty());
        let is_unnamed = |(column, text): (usize, &'a str)| {
            if text.is_empty() { !grid.text(row, column).is_empty() } else { !seen.insert(text) }
        };
        let is_next = grid.line(row) + 1 == grid.line(row + 1);
        is_next && has_groups && !self.is_fact(row) && grid.texts(row + 1).enumerate().any(is_unnamed)
    }

    fn has(&self, row: u32) -> bool {
        (row as usize) < self.grid.len()
    }
}

fn is_value(text: &str) -> bool {
    number::Reading::of(text).value().is_some() || date::Reading::of(text).in_order(true).is_some()
}

fn widest(grid: &Grid, from: u32) -> usize {
    grid.rows().skip(from as usize).map(|row| grid.width(row)).max().unwrap_or(0)
}

/// Columns that have no name, or share one, are told apart by their number. SQL ignores the case of names.
fn distinct(names: Vec<String>) -> Vec<String> {
    let plain = Vec::from_iter(names.iter().map(|name| folded(name)));
    let distinct = |(at, name): (usize, String)| match plain.iter().filter(|other| **other == plain[at]).count() {
        _ if name.is_empty() => format!("column{}", at + 1),
        1 => name,
        _ => format!("{name} (column {})", at + 1),
    };
    names.into_iter().enumerate().map(distinct).collect()
}
