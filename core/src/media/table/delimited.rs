//! CSV and its relatives.

use std::borrow::Cow;
use std::collections::HashMap;

use super::grid::Grid;
use super::number::Reading;
use super::{MAX_COLUMNS, Origin, too_large};

/// Of two that fit equally the later wins: a comma may well be part of a number.
const DELIMITERS: [u8; 4] = *b",|;\t";
const SAMPLED_ROWS: usize = 100;

pub(super) fn read(text: &str) -> Result<(Grid, Origin), String> {
    let text =
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { Cow::from(text) };
    if let Some((before, _)) = text.trim_end_matches('\0').split_once('\0') {
        let row = before.matches('\n').count() + 1;
        return Err(format!("The file is neither CSV or JSON text nor a workbook: row {row} holds a zero byte."));
    }
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    // A quotation mark that is never closed would make the right delimiter look bad.
    let has_lone_quote = memchr::memchr_iter(b'"', text.as_bytes()).count() % 2 == 1;
    let sample = if has_lone_quote { text.replace('"', "").into() } else { Cow::from(text) };
    let delimiter = DELIMITERS.into_iter().max_by_key(|delimiter| fitness(&sample, *delimiter)).unwrap_or(b',');
    let grid = grid(text, delimiter, usize::MAX)?;
    // Such a quote makes one cell of the rest of the file.
    if let Some(last) = grid.rows().last()
        && grid.texts(last).last().is_some_and(|cell| cell.contains('\n'))
        && has_lone_quote
    {
        return Err(format!("A quotation mark in row {} is never closed.", grid.line(last)));
    }
    Ok((grid, Origin::Text { delimiter }))
}

/// A delimiter is right if it splits many rows, and into as many cells as each other.
fn fitness(text: &str, delimiter: u8) -> usize {
    // Too many columns are a likelier truth than a single one.
    let Ok(head) = grid(text, delimiter, SAMPLED_ROWS) else { return 1 };
    let is_number = |row: u32| Reading::of(&Vec::from_iter(head.texts(row)).join(",")).value().is_some();
    let split = Vec::from_iter(head.rows().filter(|row| head.width(*row) > 1));
    let is_one_column = delimiter == b',' && split.first() > Some(&0) && split.iter().all(|row| is_number(*row));
    if is_one_column {
        return 0;
    }
    let mut rows_of_width = HashMap::<_, usize>::new();
    for row in &split {
        *rows_of_width.entry(head.width(*row)).or_default() += 1;
    }
    split.len() + 2 * rows_of_width.into_values().max().unwrap_or(0)
}

fn grid(text: &str, delimiter: u8, rows: usize) -> Result<Grid, String> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut grid, mut record) = (Grid::default(), csv::StringRecord::new());
    while grid.len() < rows && reader.read_record(&mut record).map_err(|error| error.to_string())? {
        if record.len() > MAX_COLUMNS {
            return Err(too_large());
        }
        // A record's position lies before the blank lines that lead up to it.
        let line = record.position().map_or(0, |start| {
            let rest = text.as_bytes().get(start.byte() as usize..).unwrap_or_default();
            start.line() as usize + rest.iter().take_while(|byte| **byte == b'\n').count()
        });
        record.iter().for_each(|field| grid.push_text(unwrapped(field)));
        grid.end_row(line)?;
    }
    Ok(grid)
}

/// Quotes that follow a space, or the `="007"` with which exports keep a spreadsheet from seeing a number.
fn unwrapped(field: &str) -> &str {
    let field = field.trim_ascii();
    let inner = field.strip_prefix('=').unwrap_or(field).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(field)
}
