//! What calamine does not tell of an .ods file: which cells are merged, and which are percentages.

use std::io::{BufReader, Cursor};

use calamine::Dimensions;
use quick_xml::events::Event;

use super::workbook::unreadable;
use crate::media::xml::attribute;

#[derive(Default)]
pub(super) struct Layout {
    pub merged: Vec<Dimensions>,
    /// In the order of their rows and columns.
    percentages: Vec<Dimensions>,
}

impl Layout {
    /// Of the sheet at this place in the workbook.
    pub(super) fn read(bytes: &[u8], sheet: usize) -> Result<Self, String> {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        let content = BufReader::new(archive.by_name("content.xml").map_err(unreadable)?);
        let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
        let (mut layout, mut sheets) = (Self::default(), 0);
        let (mut rows, mut next_column) = (0..0_u32, 0_u32);
        loop {
            buffer.clear();
            let element = match reader.read_event_into(&mut buffer).map_err(unreadable)? {
                Event::Start(element) | Event::Empty(element) => element,
                Event::Eof => return Ok(layout),
                _ => continue,
            };
            let count = |name| attribute(&element, name).and_then(|count| count.parse().ok()).unwrap_or(1_u32).max(1);
            match element.name().0 {
                "table:table" => sheets += 1,
                _ if sheets != sheet + 1 => {}
                "table:table-row" => {
                    rows = rows.end..rows.end.saturating_add(count("table:number-rows-repeated"));
                    next_column = 0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let start = (rows.start, next_column);
                    next_column = next_column.saturating_add(count("table:number-columns-repeated"));
                    let below = count("table:number-rows-spanned") - 1;
                    if below > 0 {
                        layout.merged.push(Dimensions::new(start, (start.0.saturating_add(below), start.1)));
                    }
                    if attribute(&element, "office:value-type").as_deref() == Some("percentage") {
                        layout.percentages.push(Dimensions::new(start, (rows.end.saturating_sub(1), next_column - 1)));
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn is_percentage(&self, row: u32, column: u32) -> bool {
        let from = self.percentages.partition_point(|cells| cells.end.0 < row);
        let mut in_row = self.percentages[from..].iter().take_while(|cells| cells.start.0 <= row);
        in_row.any(|cells| cells.contains(row, column))
    }
}
