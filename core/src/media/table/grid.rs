//! The cells of a table as they were written, in one string. Rows that hold nothing are not kept.

use super::number::Reading;
use super::{MAX_CELLS, MAX_COLUMNS, MAX_ROWS, too_large};

/// Thousands of a workbook's cells can share one long text.
const MAX_TEXT_BYTES: usize = 200 << 20;
/// For a title and a header.
const SPARE_ROWS: usize = 50;

#[derive(Default)]
pub(super) struct Grid {
    text: String,
    cells: Vec<Cell>,
    rows: Vec<Row>,
    /// Where in `cells` the row begins that is being written.
    open_row: usize,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    start: u32,
    end: u32,
    /// The file stores it as a number, so a point in it is a decimal point.
    is_exact: bool,
}

#[derive(Clone, Copy)]
struct Row {
    /// As an editor or a spreadsheet counts.
    line: u32,
    first_cell: u32,
    width: u32,
}

impl Grid {
    pub(super) fn push_text(&mut self, text: &str) {
        self.push(text.trim(), false);
    }

    pub(super) fn push_number(&mut self, value: f64, unit: &str) {
        self.push(&format!("{value}{unit}"), true);
    }

    /// Blank cells, so that the next one is in this column.
    pub(super) fn skip_to(&mut self, column: usize) -> Result<(), String> {
        if column >= MAX_COLUMNS || self.text.len() > MAX_TEXT_BYTES {
            return Err(too_large());
        }
        self.cells.resize(self.open_row + column, Cell::default());
        Ok(())
    }

    pub(super) fn end_row(&mut self, line: usize) -> Result<(), String> {
        let cells = &self.cells[self.open_row..];
        if cells.iter().all(|cell| cell.is_blank()) {
            self.cells.truncate(self.open_row);
            return Ok(());
        }
        let has_room = self.rows.len() < MAX_ROWS + SPARE_ROWS && self.text.len() <= MAX_TEXT_BYTES;
        if !has_room || cells.len() > MAX_COLUMNS || self.cells.len() > MAX_CELLS {
            return Err(too_large());
        }
        self.rows.push(Row { line: line as u32, first_cell: self.open_row as u32, width: cells.len() as u32 });
        self.open_row = self.cells.len();
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn rows(&self) -> std::ops::Range<u32> {
        0..self.rows.len() as u32
    }

    pub(super) fn line(&self, row: u32) -> usize {
        self.rows[row as usize].line as usize
    }

    pub(super) fn width(&self, row: u32) -> usize {
        self.rows[row as usize].width as usize
    }

    pub(super) fn text(&self, row: u32, column: usize) -> &str {
        let cell = self.cell(row, column);
        &self.text[cell.start as usize..cell.end as usize]
    }

    pub(super) fn texts(&self, row: u32) -> impl Iterator<Item = &str> + Clone {
        (0..self.width(row)).map(move |column| self.text(row, column))
    }

    /// The number of cells that hold something.
    pub(super) fn filled(&self, row: u32) -> usize {
        self.texts(row).filter(|text| !text.is_empty()).count()
    }

    pub(super) fn number(&self, row: u32, column: usize) -> Reading {
        let reading = Reading::of(self.text(row, column));
        if self.cell(row, column).is_exact { reading.settled() } else { reading }
    }

    pub(super) fn retain(&mut self, is_kept: &[bool]) {
        let mut is_kept = is_kept.iter();
        self.rows.retain(|_| is_kept.next() == Some(&true));
    }

    /// Gives a merged label to each of its rows. A merged amount stays one amount.
    pub(super) fn unmerge(&mut self, column: usize, first_line: usize, last_line: usize) {
        let Ok(top) = self.rows.binary_search_by_key(&first_line, |row| row.line as usize) else { return };
        let (top, end) = (top as u32, self.rows.partition_point(|row| row.line as usize <= last_line) as u32);
        let is_first = self.texts(top).take(column).all(str::is_empty);
        if is_first || self.is_label(top, column) {
            (top + 1..end).for_each(|row| self.copy_down(row, column));
        }
    }

    pub(super) fn fill_down(&mut self, columns: usize) {
        for row in 1..self.len() as u32 {
            // Only the blanks that a row begins with.
            let blanks = self.texts(row).take(columns).take_while(|text| text.is_empty()).count();
            (0..blanks).for_each(|column| self.copy_down(row, column));
        }
    }

    fn is_label(&self, row: u32, column: usize) -> bool {
        self.number(row, column).value().is_none() || super::number::is_year(self.text(row, column))
    }

    fn copy_down(&mut self, row: u32, column: usize) {
        let (above, own) = (self.cell(row - 1, column), self.rows[row as usize]);
        if column < own.width as usize {
            self.cells[own.first_cell as usize + column] = above;
        } else if self.cells.len() < 2 * MAX_CELLS {
            // The row has no room for it, so it moves to the end.
            let first = self.cells.len();
            self.cells.extend_from_within(own.first_cell as usize..(own.first_cell + own.width) as usize);
            self.cells.resize(first + column, Cell::default());
            self.cells.push(above);
            self.rows[row as usize] = Row { first_cell: first as u32, width: column as u32 + 1, ..own };
        }
    }

    fn cell(&self, row: u32, column: usize) -> Cell {
        let row = self.rows[row as usize];
        if column < row.width as usize { self.cells[row.first_cell as usize + column] } else { Cell::default() }
    }

    fn push(&mut self, text: &str, is_exact: bool) {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.cells.push(Cell { start, end: self.text.len() as u32, is_exact });
    }
}

impl Cell {
    fn is_blank(self) -> bool {
        self.start == self.end
    }
}
