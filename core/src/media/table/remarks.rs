//! What an .xlsx sheet says beside its values: comments, and formulas that were saved without their results.

use std::io::{self, Cursor};

use calamine::{DataRef, Sheets};
use quick_xml::Reader;
use quick_xml::events::Event;
use zip::ZipArchive;

use super::on_one_line;
use crate::media::xml::attribute;

const MOST: usize = 500;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// A line for each.
pub(super) fn of_sheet(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str, bytes: &[u8]) -> Vec<String> {
    let Sheets::Xlsx(book) = book else { return Vec::new() };
    let mut remarks = comments(sheet, bytes).unwrap_or_default();
    let Ok(mut cells) = book.worksheet_cells_reader(sheet) else { return remarks };
    while remarks.len() < MOST
        && let Ok(Some(cell)) = cells.next_cell_with_formula()
    {
        if let (Some(formula), DataRef::Empty, (row, column)) = (cell.formula, cell.value, cell.pos) {
            remarks.push(format!(
                "{}{} is blank, since the file has no result for its formula: ={formula}",
                letters(column),
                row + 1
            ));
        }
    }
    remarks
}

fn letters(column: u32) -> String {
    let before = if column >= 26 { letters(column / 26 - 1) } else { String::new() };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

fn comments(sheet: &str, bytes: &[u8]) -> Option<Vec<String>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    let link = attribute_of(&part(&mut archive, "workbook.xml")?, ("name", sheet), "r:id")?;
    let file = attribute_of(&part(&mut archive, "workbook.xml.rels")?, ("Id", &link), "Target")?;
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments";
    let file = attribute_of(&part(&mut archive, &format!("{file}.rels"))?, ("Type", kind), "Target")?;

    let (xml, mut comments) = (part(&mut archive, &file)?, Vec::new());
    let mut reader = Reader::from_str(&xml);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) if element.name().0 == "comment" => {
                comments.push(format!("Comment on {}: ", attribute(&element, "ref")?));
            }
            Event::Start(element) if element.name().0 == "t" => {
                *comments.last_mut()? += &quick_xml::escape::unescape(&reader.read_text(element.name()).ok()?).ok()?;
            }
            Event::Eof => return Some(comments.iter().map(|comment| on_one_line(comment)).collect()),
            _ => {}
        }
    }
}

/// By the last part of its path, which is enough to tell these apart.
fn part(archive: &mut Archive<'_>, path: &str) -> Option<String> {
    let ending = format!("/{}", path.rsplit('/').next()?);
    let index = (0..archive.len())
        .find(|at| archive.by_index_raw(*at).is_ok_and(|file| file.name_raw().ends_with(ending.as_bytes())))?;
    io::read_to_string(archive.by_index(index).ok()?).ok()
}

/// Of the element that has the `known` attribute.
fn attribute_of(xml: &str, known: (&str, &str), wanted: &str) -> Option<String> {
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) | Event::Empty(element) => {
                let value = |name| Some(quick_xml::escape::unescape(&attribute(&element, name)?).ok()?.into_owned());
                if value(known.0).as_deref() == Some(known.1) {
                    return value(wanted);
                }
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}
