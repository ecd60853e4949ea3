//! A whole workbook for reading: every sheet, with its titles, totals and notes.

use calamine::{Reader, SheetType, SheetVisible};

use super::grid::Grid;
use super::{on_one_line, remarks, too_large, workbook};

pub(crate) enum SheetsError {
    TooLarge,
    Unreadable,
}

pub(crate) fn sheets_as_markdown(bytes: &[u8]) -> Result<String, SheetsError> {
    let cause = |said: String| if said == too_large() { SheetsError::TooLarge } else { SheetsError::Unreadable };
    let (mut book, mut markdown) = (workbook::open(bytes).map_err(cause)?, String::new());
    for sheet in book.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let hidden = if sheet.visible == SheetVisible::Visible { "" } else { " (hidden)" };
        markdown += &format!("# Sheet {}{hidden}\n", sheet.name);
        write(&workbook::sheet(&mut book, &sheet.name, bytes).map_err(cause)?, &mut markdown);
        markdown.extend(remarks::of_sheet(&mut book, &sheet.name, bytes).iter().map(|remark| format!("\n{remark}\n")));
        markdown.push('\n');
    }
    Ok(markdown)
}

/// Rows that follow each other are a table, but for lone cells above it.
fn write(grid: &Grid, markdown: &mut String) {
    let mut is_in_table = false;
    for row in grid.rows() {
        is_in_table &= grid.line(row) == grid.line(row.saturating_sub(1)) + 1;
        let cells = Vec::from_iter(grid.texts(row).map(|text| on_one_line(text).replace('|', "\\|")));
        if is_in_table {
            *markdown += &format!("| {} |\n", cells.join(" | "));
        } else if grid.filled(row) == 1 && !grid.text(row, 0).is_empty() {
            *markdown += &format!("\n{}\n", cells[0]);
        } else {
            *markdown += &format!("\n| {} |\n|{}\n", cells.join(" | "), " --- |".repeat(cells.len()));
            is_in_table = true;
        }
    }
}
