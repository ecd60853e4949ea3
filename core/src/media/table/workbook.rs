//! Workbooks: .xlsx, .xls and .ods. Their dates become ISO text, and their durations `h:mm:ss`.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xlsx};

use super::grid::Grid;
use super::header::{self, HEAD_ROWS};
use super::open_document::Layout;
use super::{Hints, is_same, listed, number, quoted, too_large};

pub(super) const MAX_UNPACKED: u64 = 200 << 20;
const NO_PERCENT_SIGNS: &str = "Percent signs are not read from an .xls file, so a cell that is shown as 7% is 0.07.";
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

type Bytes<'a> = Cursor<&'a [u8]>;

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn open(bytes: &[u8]) -> Result<Sheets<Bytes<'_>>, String> {
    if bytes.starts_with(ZIP) {
        check_unpacked_size(bytes)?;
    }
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| unreadable("it is damaged, protected by a password, or another kind of document"))
}

/// Unless a sheet is named, the first that has the wanted columns, or else the first that looks like a table.
pub(super) fn read(bytes: &[u8], hints: &Hints, notes: &mut Vec<String>) -> Result<Grid, String> {
    let mut workbook = open(bytes)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let mut others = Vec::from_iter(sheets.into_iter().map(|sheet| sheet.name));
    let mut fitness = |name: &String| {
        let head = cells(&mut workbook, name, HEAD_ROWS, &Layout::default()).ok()?;
        let named = head.rows().map(|row| header::named(&head, row, &hints.wanted)).max()?;
        Some((named, head.rows().filter(|row| head.filled(*row) > 1).count() > 1))
    };
    let name = match &hints.sheet {
        Some(sheet) => (others.iter().find(|name| is_same(name, sheet)))
            .ok_or_else(|| format!("There is no sheet {}. The sheets are: {}.", quoted(sheet), listed(&others)))?,
        None => others.iter().rev().max_by_key(|name| fitness(name)).ok_or("The workbook has no sheet with cells.")?,
    }
    .clone();
    others.retain(|other| *other != name);
    if !others.is_empty() {
        notes.push(format!("Read the sheet {}; the others are {}.", quoted(&name), listed(&others)));
    }

    let grid = sheet(&mut workbook, &name, bytes)?;
    if matches!(workbook, Sheets::Xls(_)) && has_fractions(&grid) {
        notes.push(NO_PERCENT_SIGNS.into());
    }
    Ok(grid)
}

/// With its merged labels in each of their rows.
pub(super) fn sheet(workbook: &mut Sheets<Bytes<'_>>, name: &str, bytes: &[u8]) -> Result<Grid, String> {
    let mut layout = Layout::default();
    let place = workbook.sheet_names().iter().position(|sheet| sheet == name).unwrap_or(0);
    match workbook {
        Sheets::Xlsx(workbook) => layout.merged = workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?,
        Sheets::Xls(workbook) => layout.merged = workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?,
        Sheets::Ods(_) => layout = Layout::read(bytes, place)?,
        _ => {}
    }
    let mut grid = cells(workbook, name, usize::MAX, &layout)?;
    for merged in layout.merged {
        grid.unmerge(merged.start.1 as usize, merged.start.0 as usize + 1, merged.end.0 as usize + 1);
    }
    Ok(grid)
}

fn has_fractions(grid: &Grid) -> bool {
    grid.rows().flat_map(|row| grid.texts(row)).any(|text| text.trim_start_matches('-').starts_with("0."))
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
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

fn cells(workbook: &mut Sheets<Bytes<'_>>, sheet: &str, rows: usize, layout: &Layout) -> Result<Grid, String> {
    if let Sheets::Xlsx(workbook) = workbook {
        return streamed(workbook, sheet, rows);
    }
    let (range, mut grid) = (workbook.worksheet_range(sheet).map_err(unreadable)?, Grid::default());
    let (top, left) = range.start().unwrap_or_default();
    for (row, values) in (top..).zip(range.rows()) {
        for (column, value) in (left..).zip(values).filter(|(_, value)| **value != Data::Empty) {
            grid.skip_to(column as usize)?;
            push(&mut grid, value, if layout.is_percentage(row, column) { "%" } else { "" });
        }
        grid.end_row(row as usize + 1)?;
        if grid.len() >= rows {
            break;
        }
    }
    Ok(grid)
}

/// Cell by cell, since a whole range would take memory for every empty cell up to the farthest one.
fn streamed(workbook: &mut Xlsx<Bytes<'_>>, sheet: &str, rows: usize) -> Result<Grid, String> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let (mut grid, mut line) = (Grid::default(), 0);
    while grid.len() < rows
        && let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)?
    {
        let ((row, column), value) = (cell.get_position(), Data::from(cell.get_value().clone()));
        if value == Data::Empty {
            continue;
        }
        if row as usize + 1 != line {
            grid.end_row(line)?;
            line = row as usize + 1;
        }
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        grid.skip_to(column as usize)?;
        match (&value, format.map_or("", |format| &format.format_code)) {
            // As a postcode is shown.
            (Data::Float(code), zeros)
                if zeros.len() > 2 && zeros.bytes().all(|sign| sign == b'0') && code.fract() == 0.0 =>
            {
                grid.push_text(&format!("{code:00$}", zeros.len()));
            }
            (_, format) => push(&mut grid, &value, unit(format)),
        }
    }
    grid.end_row(line)?;
    Ok(grid)
}

/// That a number format shows. A percent sign that is quoted or escaped does not scale the number.
fn unit(format: &str) -> &'static str {
    if format.split('"').step_by(2).any(|code| code.contains('%') && !code.contains("\\%")) {
        return "%";
    }
    // `[$` only opens the name of a currency or a language.
    ["€", "£", "¥", "CHF", "$"]
        .into_iter()
        .find(|sign| format.split("[$").any(|part| part.contains(sign)))
        .unwrap_or("")
}

fn push(grid: &mut Grid, value: &Data, unit: &str) {
    let scale = if unit == "%" { 100.0 } else { 1.0 };
    match value {
        Data::Int(value) => grid.push_number(*value as f64 * scale, unit),
        Data::Float(value) if unit == "%" => grid.push_number(number::tidy(value * scale), unit),
        Data::Float(value) => grid.push_number(*value, unit),
        Data::DateTimeIso(time) => grid.push_text(time.trim_end_matches("T00:00:00")),
        Data::DurationIso(text) if let Ok(duration) = text.parse::<jiff::SignedDuration>() => {
            grid.push_text(&clock(duration.as_secs_f64()));
        }
        Data::DateTime(value) if value.is_duration() || value.as_f64() < 1.0 => {
            grid.push_text(&clock(value.as_f64() * 86_400.0));
        }
        Data::DateTime(value) => {
            let (year, month, day, hour, minute, second, _) = value.to_ymd_hms_milli();
            let written = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            grid.push_text(written.trim_end_matches(" 00:00:00"));
        }
        other => grid.push_text(&other.to_string()),
    }
}

fn clock(seconds: f64) -> String {
    let (sign, seconds) = (if seconds < 0.0 { "-" } else { "" }, seconds.abs().round() as u64);
    format!("{sign}{:02}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60)
}

pub(super) fn unreadable(error: impl Display) -> String {
    format!("The file cannot be read as a workbook: {error}")
}
