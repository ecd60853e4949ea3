//! CSV and its relatives.

use super::{Cell, Grid, HEAD_ROWS, MAX_COLUMNS, Origin, Row, too_large};
use crate::base::file;

/// Of two that fit equally the later wins: a comma may well be part of a number.
const DELIMITERS: [u8; 4] = *b",|;\t";

pub(crate) fn read(bytes: &[u8], wanted: &[&str]) -> Result<(Grid, Origin), String> {
    let text = file::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    if text.trim_end_matches('\0').contains('\0') {
        return Err("The file is neither CSV text nor an .xlsx workbook.".into());
    }
    let delimiter = DELIMITERS.into_iter().max_by_key(|delimiter| fitness(&text, *delimiter, wanted)).unwrap_or(b',');
    Ok((grid(&text, delimiter, usize::MAX)?, Origin::Text { delimiter }))
}

/// A delimiter is right if it brings out the wanted columns, and rows as long as their header.
fn fitness(text: &str, delimiter: u8, wanted: &[&str]) -> Option<(usize, bool, usize)> {
    // Too many columns are a likelier truth than a single one.
    let Ok(head) = grid(text, delimiter, 2 * HEAD_ROWS) else { return Some((0, true, 0)) };
    let (_, header, named) = head.header(wanted)?;
    let width = header.cells.len();
    Some((named, width > 1, head.rows.iter().filter(|row| row.cells.len() == width).count()))
}

fn grid(text: &str, delimiter: u8, rows: usize) -> Result<Grid, String> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut grid, mut record) = (Grid::default(), csv::StringRecord::new());
    while grid.rows.len() < rows && reader.read_record(&mut record).map_err(|error| error.to_string())? {
        if record.len() > MAX_COLUMNS {
            return Err(too_large());
        }
        // A record's position lies before the blank lines that lead up to it.
        let line = record.position().map_or(0, |start| {
            start.line() as usize + text.bytes().skip(start.byte() as usize).take_while(|byte| *byte == b'\n').count()
        });
        let cells = record.iter().map(|field| Cell::Text(unwrapped(field.trim()).into())).collect();
        grid.push(Row { line, cells })?;
    }
    Ok(grid)
}

/// Quotes that follow a space, or the `="007"` with which exports keep a spreadsheet from seeing a number.
fn unwrapped(field: &str) -> &str {
    let inner = field.strip_prefix('=').unwrap_or(field).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(field)
}
