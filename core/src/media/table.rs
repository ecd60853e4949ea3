//! Reads a table as people keep them, and answers SQL on it. Its errors and notes are worded for the model.
//!
//! A file becomes a [`Grid`] of cells as they were written. Then its header is found, each column gets a type, and
//! the rows that are sums of others are marked.

mod cautions;
mod column;
pub(crate) mod date;
mod delimited;
mod describe;
mod functions;
mod grid;
mod header;
pub(crate) mod number;
mod open_document;
pub(crate) mod query;
mod records;
mod remarks;
mod sheets;
#[cfg(test)]
mod tests;
mod totals;
mod virtual_table;
mod workbook;

pub(crate) use column::{Column, Type};
pub(crate) use sheets::{SheetsError, sheets_as_markdown};

use std::sync::Arc;

use self::grid::Grid;
use self::header::Header;
use crate::chat::chart::{Reason, Skipped};

const MAX_BYTES: usize = 32 << 20;
pub(crate) const MAX_ROWS: usize = 500_000;
const MAX_COLUMNS: usize = 1_000;
const MAX_CELLS: usize = 5_000_000;

/// How to read what the table itself leaves open.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Hints {
    pub sheet: Option<String>,
    /// As an editor or a spreadsheet counts. 0 says that there is none.
    pub header_row: Option<usize>,
    pub decimal_comma: Option<bool>,
    pub day_first: Option<bool>,
    /// A blank label stands for the one above it.
    pub fill_down: bool,
    /// Names of columns, which show the sheet and the header row.
    pub wanted: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Origin {
    Text {
        delimiter: u8,
    },
    Sheet,
    /// Its first row is the header.
    Records,
}

pub(crate) struct Table {
    grid: Arc<Grid>,
    columns: Vec<Arc<Column>>,
    /// Rows that are sums of others, each with the label that says so.
    totals: Vec<(u32, String)>,
    skipped: Vec<Skipped>,
    /// What was chosen or is in doubt, in sentences.
    notes: Vec<String>,
}

/// Columns under the names that a query knows them by, and the rows that it sees.
#[derive(Clone)]
pub(crate) struct View {
    pub columns: Vec<(String, Arc<Column>)>,
    pub rows: Arc<[u32]>,
}

fn too_large() -> String {
    format!(
        "The table is too large. The limits are {} MB ({} MB unpacked), {MAX_ROWS} rows, {MAX_COLUMNS} columns and {MAX_CELLS} cells.",
        MAX_BYTES >> 20,
        workbook::MAX_UNPACKED >> 20
    )
}

impl Table {
    pub(crate) fn read(bytes: &[u8], hints: &Hints) -> Result<Self, String> {
        if bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
        let mut notes = Vec::new();
        let (grid, origin) = if workbook::is_workbook(bytes) {
            (workbook::read(bytes, hints, &mut notes)?, Origin::Sheet)
        } else {
            let text = crate::base::file::decode(bytes);
            match records::read(&text)? {
                Some(grid) => (grid, Origin::Records),
                None => delimited::read(&text)?,
            }
        };
        Self::of_grid(grid, origin, hints, notes)
    }

    fn of_grid(mut grid: Grid, origin: Origin, hints: &Hints, mut notes: Vec<String>) -> Result<Self, String> {
        let header = Header::find(&grid, origin, hints)?;
        let skipped = header.leave_only_data(&mut grid, origin);
        notes.extend(header.note);
        if hints.fill_down {
            grid.fill_down(header.names.len());
        }
        let grid = Arc::new(grid);
        let columns = column::read_all(&grid, header.names, origin, hints);
        let totals = if origin == Origin::Records { Vec::new() } else { totals::find(&columns, &mut notes) };
        notes.extend(cautions::undated(&columns, &totals));
        Ok(Self { grid, columns, totals, skipped, notes })
    }

    pub(crate) fn row_count(&self) -> usize {
        self.grid.len()
    }

    /// All but the totals. Those that the `request`, a query or a filter, compares with are wanted, and stay.
    pub(crate) fn view(&self, request: &str) -> (View, Vec<Skipped>) {
        let request = request.to_lowercase();
        let is_named = |label: &str| {
            let label = label.to_lowercase().replace('\'', "''");
            !label.is_empty() && request.match_indices(&format!("'{label}'")).any(|(at, _)| compares(&request[..at]))
        };
        let left_out = Vec::from_iter(self.totals.iter().filter(|(_, label)| !is_named(label)));
        let mut is_kept = vec![true; self.row_count()];
        for (row, _) in &left_out {
            is_kept[*row as usize] = false;
        }
        let rows = (0..).zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(row, _)| row).collect();
        let totals = left_out.first().map(|(row, label)| Skipped {
            reason: Reason::Total,
            count: left_out.len(),
            first_row: self.grid.line(*row),
            cell: shortened(label),
        });

        let mut columns = Vec::from_iter(self.columns.iter().map(|column| (column.name.clone(), column.clone())));
        let changed = self.columns.iter().filter(|column| column.has_misfits() || column.has_twins());
        columns.extend(changed.map(|column| (column.name_as_written(), column.as_written())));
        (View { columns, rows }, self.skipped.iter().cloned().chain(totals).collect())
    }

    pub(crate) fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Whatever the case and the spacing. The last words of a name do too, if only one column ends so.
    pub(crate) fn column(&self, name: &str) -> Result<&Arc<Column>, String> {
        let exact = self.columns.iter().find(|column| column.name == name);
        let alike = || self.columns.iter().find(|column| is_same(&column.name, name));
        let ending = format!(" {}", name.to_lowercase());
        let ending_so = Vec::from_iter(self.columns.iter().filter(|it| it.name.to_lowercase().ends_with(&ending)));
        let by_ending = if let [only] = ending_so[..] { Some(only) } else { None };
        let missing = || format!("There is no column {}. {}", quoted(name), self.list_columns());
        exact.or_else(alike).or(by_ending).ok_or_else(missing)
    }
}

/// Whether the value that follows this SQL is compared with something, and is not just a label for the result.
fn compares(sql: &str) -> bool {
    let is_listed = sql.rsplit_once('(').is_some_and(|(before, list)| {
        before.trim_end().ends_with(" in") && !list.contains(')') && !list.contains("select")
    });
    is_listed || ["=", " like", " is"].iter().any(|operator| sql.trim_end().ends_with(operator))
}

pub(crate) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Without case and spacing.
pub(crate) fn folded(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase).collect()
}

pub(crate) fn is_same(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

/// Short and on one line, since a cell can hold anything.
pub(crate) fn shortened(text: &str) -> String {
    let end = text.floor_char_boundary(80);
    format!("{}{}", on_one_line(&text[..end]), if end < text.len() { "…" } else { "" })
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text))
}

pub(crate) fn listed(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().take(20).map(|text| quoted(text.as_ref())).collect::<Vec<_>>().join(", ")
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
