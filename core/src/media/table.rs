//! Reads a table as people keep them, in CSV, TSV or .xlsx. Its errors are worded for the model.

pub(crate) mod date;
mod delimited;
pub(crate) mod number;
#[cfg(test)]
mod tests;
mod workbook;

use std::borrow::Cow;
use std::cmp::Reverse;

const MAX_BYTES: usize = 32 << 20;
const MAX_ROWS: usize = 500_000;
const MAX_COLUMNS: usize = 1_000;
const MAX_CELLS: usize = 5_000_000;
/// How far down the header may be.
const HEAD_ROWS: usize = 50;
const ENGLISH_TOTALS: &[&str] = &["total", "totals", "grand total", "subtotal", "sum"];
const GERMAN_TOTALS: &[&str] = &["summe", "gesamt", "gesamtsumme", "insgesamt", "zwischensumme"];

#[derive(Debug, Clone, PartialEq)]
enum Cell {
    /// Trimmed. A workbook's dates are ISO text.
    Text(Box<str>),
    Number(f64),
    Percent(f64),
}

impl Cell {
    fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Number(number) => number.to_string().into(),
            Self::Percent(number) => format!("{number}%").into(),
        }
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_empty())
    }
}

struct Row {
    /// As an editor or a spreadsheet counts.
    line: usize,
    cells: Vec<Cell>,
}

/// Rows that hold something, within the limits.
#[derive(Default)]
struct Grid {
    rows: Vec<Row>,
    cells: usize,
}

impl Grid {
    fn push(&mut self, row: Row) -> Result<(), String> {
        if row.cells.iter().all(Cell::is_empty) {
            return Ok(());
        }
        self.cells += row.cells.len();
        if self.rows.len() > MAX_ROWS || row.cells.len() > MAX_COLUMNS || self.cells > MAX_CELLS {
            return Err(too_large());
        }
        self.rows.push(row);
        Ok(())
    }

    /// The row that names most of the wanted columns, or else has the most words, and how many it names.
    fn header(&self, wanted: &[&str]) -> Option<(usize, &Row, usize)> {
        let candidates = self.rows.iter().take(HEAD_ROWS).enumerate().map(|(index, row)| {
            let named = wanted.iter().filter(|name| row.cells.iter().any(|cell| is_same(&cell.text(), name)));
            (index, row, named.count())
        });
        candidates.min_by_key(|(_, row, named)| {
            Reverse((*named, row.cells.iter().filter(|cell| cell.text().contains(char::is_alphabetic)).count()))
        })
    }
}

fn too_large() -> String {
    format!(
        "The table is too large. The limits are {} MB, {MAX_ROWS} rows, {MAX_COLUMNS} columns and {MAX_CELLS} cells.",
        MAX_BYTES >> 20
    )
}

/// How to read what the table itself leaves open.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Hints {
    pub decimal_comma: Option<bool>,
    pub day_first: Option<bool>,
}

enum Origin {
    Text { delimiter: u8 },
    Sheet { name: String, others: Vec<String> },
}

pub(crate) struct Table {
    origin: Origin,
    names: Vec<String>,
    rows: Vec<Row>,
    /// What was left out or chosen, in sentences.
    pub notes: Vec<String>,
}

impl Table {
    /// The names of the `wanted` columns show which sheet, delimiter and header row are meant.
    pub(crate) fn read(bytes: &[u8], sheet: Option<&str>, wanted: &[&str]) -> Result<Self, String> {
        if bytes.len() > MAX_BYTES {
            return Err(too_large());
        }
        let (grid, origin) = match bytes {
            [b'P', b'K', 3, 4, ..] => workbook::read(bytes, sheet, wanted)?,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return Err("This is an old .xls or a protected workbook. Ask for a plain .xlsx or CSV file.".into());
            }
            _ => delimited::read(bytes, wanted)?,
        };
        let (index, header, _) = grid.header(wanted).ok_or("The table is empty.")?;
        let names = distinct_names(header);
        let mut table = Self { origin, names, rows: grid.rows, notes: Vec::new() };
        table.rows.drain(..=index);

        let width = table.names.len();
        match &table.origin {
            Origin::Text { .. } => table.leave_out("with more cells than the header", |row| {
                row.cells.iter().skip(width).any(|cell| !cell.is_empty())
            }),
            Origin::Sheet { others, .. } if others.is_empty() => {}
            Origin::Sheet { name, others } => {
                table.notes.push(format!("Read the sheet {}; the others are {}.", quoted(name), listed(others)));
            }
        }
        table.leave_out("labelled as a total", |row| {
            let label = row.cells.iter().find(|cell| !cell.is_empty()).map(Cell::text).unwrap_or_default();
            ENGLISH_TOTALS
                .iter()
                .chain(GERMAN_TOTALS)
                .any(|total| label.trim_end_matches(':').eq_ignore_ascii_case(total))
        });
        Ok(table)
    }

    fn leave_out(&mut self, reason: &str, is_unfit: impl Fn(&Row) -> bool) {
        let lines: Vec<_> = self.rows.extract_if(.., |row| is_unfit(row)).map(|row| row.line).collect();
        if let Some(first) = lines.first() {
            self.notes.push(format!("Skipped {} {reason} (first: row {first}).", counted(lines.len(), "row")));
        }
    }

    /// For a model to read: what was left out, then the rows with tabs between their cells.
    pub(crate) fn to_text(&self) -> String {
        let row = |row| self.columns().map(|column| column.text(row)).collect::<Vec<_>>().join("\t");
        let lines = self.notes.iter().cloned().chain([self.names.join("\t")]).chain((0..self.row_count()).map(row));
        lines.collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn column(&self, name: &str) -> Result<Column<'_>, String> {
        let exact = self.columns().find(|column| column.name == name);
        let found = exact.or_else(|| self.columns().find(|column| is_same(column.name, name)));
        found.ok_or_else(|| format!("There is no column {}. {}", quoted(name), self.describe()))
    }

    pub(crate) fn describe(&self) -> String {
        let example = |column: Column| format!("{} (such as {})", quoted(column.name), quoted(&column.text(0)));
        let known: Vec<_> = self.columns().take(60).map(example).collect();
        [&[format!("The columns are: {}.", known.join(", "))], self.notes.as_slice()].concat().join(" ")
    }

    fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        self.names.iter().enumerate().map(|(index, name)| Column { table: self, index, name })
    }
}

/// Columns that have no name, or share one, are told apart by their number.
fn distinct_names(header: &Row) -> Vec<String> {
    let names: Vec<_> = header.cells.iter().map(|cell| on_one_line(&cell.text())).collect();
    let distinct = |(number, name): (usize, &String)| match names.iter().filter(|other| *other == name).count() {
        _ if name.is_empty() => format!("column {number}"),
        1 => name.clone(),
        _ => format!("{name} (column {number})"),
    };
    (1..).zip(&names).map(distinct).collect()
}

#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    table: &'a Table,
    index: usize,
    pub name: &'a str,
}

impl<'a> Column<'a> {
    pub(crate) fn text(self, row: usize) -> Cow<'a, str> {
        self.table.rows.get(row).and_then(|row| row.cells.get(self.index)).map(Cell::text).unwrap_or_default()
    }

    /// A cell's place and content, for a message.
    pub(crate) fn cite(self, row: usize) -> String {
        format!("row {}, {}", self.table.rows.get(row).map_or(0, |row| row.line), quoted(&self.text(row)))
    }

    fn cells(self) -> impl Iterator<Item = Option<&'a Cell>> {
        self.table.rows.iter().map(move |row| row.cells.get(self.index))
    }
}

pub(crate) fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whatever the case and the spacing.
pub(crate) fn is_same(a: &str, b: &str) -> bool {
    let plain = |c: &char| !c.is_whitespace();
    a.chars().filter(plain).flat_map(char::to_lowercase).eq(b.chars().filter(plain).flat_map(char::to_lowercase))
}

/// Short and on one line, since a cell can hold anything.
pub(crate) fn quoted(text: &str) -> String {
    let end = text.floor_char_boundary(80);
    format!("\"{}{}\"", on_one_line(&text[..end]), if end < text.len() { "…" } else { "" })
}

pub(crate) fn listed(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().take(20).map(|text| quoted(text.as_ref())).collect::<Vec<_>>().join(", ")
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
