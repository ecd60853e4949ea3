//! Excel's .xlsx, read cell by cell: a whole range would take memory for every empty cell up to the farthest one.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{Cell, Grid, HEAD_ROWS, MAX_COLUMNS, Origin, Row, is_same, listed, number, quoted, too_large};

const MAX_UNPACKED: u64 = 200 << 20;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(crate) fn read(bytes: &[u8], sheet: Option<&str>, wanted: &[&str]) -> Result<(Grid, Origin), String> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let mut others: Vec<_> = sheets.into_iter().map(|sheet| sheet.name).collect();
    let name = match sheet {
        Some(sheet) => others
            .iter()
            .find(|name| is_same(name, sheet))
            .ok_or_else(|| format!("There is no sheet {}. The sheets are: {}.", quoted(sheet), listed(&others)))?,
        None => (others.iter().rev())
            .max_by_key(|name| Some(grid(&mut workbook, name, HEAD_ROWS).ok()?.header(wanted)?.2))
            .ok_or("The workbook has no sheet with cells.")?,
    }
    .clone();
    others.retain(|other| *other != name);
    Ok((grid(&mut workbook, &name, usize::MAX)?, Origin::Sheet { name, others }))
}

/// By unpacking, since the sizes that an archive states can be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut left = MAX_UNPACKED;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(unreadable)?;
        let size = match entry.size() {
            stated if stated > left => stated,
            _ => io::copy(&mut entry.take(left + 1), &mut io::sink()).map_err(unreadable)?,
        };
        left = (left.checked_sub(size))
            .ok_or_else(|| format!("The workbook is too large: it unpacks to over {} MB.", MAX_UNPACKED >> 20))?;
    }
    Ok(())
}

fn grid(workbook: &mut Workbook, sheet: &str, rows: usize) -> Result<Grid, String> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let (mut grid, mut row) = (Grid::default(), Row { line: 0, cells: Vec::new() });
    // Thousands of cells can share one long text.
    let mut text_left = MAX_UNPACKED as usize;
    while grid.rows.len() < rows
        && let Some((found, style)) = reader.next_cell_with_style_id().map_err(unreadable)?
    {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let cell = cell(found.get_value(), format.is_some_and(|format| is_percent(&format.format_code)));
        if cell.is_empty() {
            continue;
        }
        let (line, column) = (found.get_position().0 as usize + 1, found.get_position().1 as usize);
        if let Cell::Text(text) = &cell {
            text_left = text_left.checked_sub(text.len()).ok_or_else(too_large)?;
        }
        if column >= MAX_COLUMNS {
            return Err(too_large());
        }
        if line != row.line {
            grid.push(std::mem::replace(&mut row, Row { line, cells: Vec::new() }))?;
        }
        row.cells.resize(column, Cell::Text("".into()));
        row.cells.push(cell);
    }
    grid.push(row)?;
    Ok(grid)
}

/// A percent sign that is quoted or escaped does not scale the number.
fn is_percent(format: &str) -> bool {
    format.split('"').step_by(2).any(|code| code.contains('%') && !code.contains("\\%"))
}

fn cell(value: &DataRef, is_percent: bool) -> Cell {
    let number = |value: f64| if is_percent { Cell::Percent(number::tidy(value * 100.0)) } else { Cell::Number(value) };
    let text = |text: &str| Cell::Text(text.trim().into());
    match value {
        DataRef::Int(value) => number(*value as f64),
        DataRef::Float(value) => number(*value),
        DataRef::String(value) | DataRef::DateTimeIso(value) | DataRef::DurationIso(value) => text(value),
        DataRef::SharedString(value) => text(value),
        DataRef::Bool(value) => text(&value.to_string()),
        DataRef::DateTime(value) if value.is_duration() || value.as_f64() < 1.0 => {
            let seconds = (value.as_f64() * 86_400.0).round() as u64;
            text(&format!("{:02}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60))
        }
        DataRef::DateTime(value) => {
            let (year, month, day, hour, minute, second, _) = value.to_ymd_hms_milli();
            let written = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            text(written.trim_end_matches(" 00:00:00"))
        }
        DataRef::Error(error) => text(&error.to_string()),
        DataRef::Empty => text(""),
    }
}

fn unreadable(error: impl Display) -> String {
    format!("The file cannot be read as an .xlsx workbook: {error}")
}
