//! Word, PowerPoint, OpenDocument, EPUB and RTF, by anydoc. Workbooks are read as `table_query` reads them.

mod chart;
mod marking;
mod package;
mod rtf;
mod symbols;

use anydoc::{ConvertError, Format};

use self::package::Package;
use super::format::{self, ZIP};
use super::{Error, Extracted, Kind, marks, parts};
use crate::media::table::{self, SheetsError};

pub(super) fn read(bytes: &[u8], ending: &str) -> Result<Extracted, Error> {
    let Some(format) = Format::from_bytes(bytes) else {
        // An encrypted package of any kind is a compound file, which the reader of Word files recognises.
        return Err(match anydoc::to_document(bytes, Format::Docx) {
            Err(ConvertError::Encrypted) => Error::Password,
            _ => format::unknown(ending),
        });
    };
    let package = match format {
        Format::Excel | Format::Ods => return workbook(bytes, format),
        Format::Rtf => Package::plain(rtf::marked(bytes)?),
        _ if bytes.starts_with(ZIP) => Package::marked(bytes, format)?,
        _ => Package::plain(bytes.into()),
    };
    let markdown = anydoc::to_markdown_bytes(&package.bytes, format);
    let markdown = markdown.map_err(|error| if package.has_drm { Error::Password } else { cause(&error) })?;
    let markdown = parts::with_notes_in_place(&marks::spelled(&markdown));

    // Numbers that the user would not find in the file are worse than none.
    let mut pages = marks::pages(&markdown);
    Ok(match format {
        Format::Pptx | Format::Odp if package.pages == Some(pages.len() - 1) && pages[0].is_empty() => {
            Extracted::new(Kind::Slides, pages.split_off(1))
        }
        Format::Docx | Format::Odt if package.pages == Some(pages.len()) && pages.len() > 1 => {
            Extracted::new(Kind::Pages, pages)
        }
        _ => parts::cut(&markdown.replace(marks::BREAK, "")),
    })
}

fn workbook(bytes: &[u8], format: Format) -> Result<Extracted, Error> {
    match table::sheets_as_markdown(bytes) {
        Ok(markdown) => Ok(parts::cut(&markdown)),
        Err(SheetsError::TooLarge) => Err(Error::TooLarge),
        Err(SheetsError::Unreadable) => {
            Err(anydoc::to_document(bytes, format).err().map_or(Error::Damaged, |it| cause(&it)))
        }
    }
}

fn cause(error: &ConvertError) -> Error {
    match error {
        ConvertError::Encrypted => Error::Password,
        ConvertError::ResourceLimit { .. } => Error::TooLarge,
        _ => Error::Damaged,
    }
}
