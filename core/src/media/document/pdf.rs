//! The calls into PDFium. They run only in the [reader](super::reader) process.

use std::path::Path;

use pdfium_render::prelude::{
    PdfDocument, PdfFormField, PdfFormFieldCommon, PdfPage, PdfRenderConfig, Pdfium, PdfiumError, PdfiumInternalError,
};

use super::{Error, MAX_PDF_PAGES, MAX_TEXT_BYTES};
use crate::media::picture::{self, Pixels, Prepared};

pub(super) fn load(library: &Path) -> Result<Pdfium, Error> {
    let bindings = Pdfium::bind_to_library(library);
    bindings.map(Pdfium::new).map_err(|error| Error::Reader(format!("{}: {error:?}", library.display())))
}

pub(super) fn open<'a>(pdfium: &'a Pdfium, bytes: &'a [u8]) -> Result<PdfDocument<'a>, Error> {
    let document = pdfium.load_pdf_from_byte_slice(bytes, None).map_err(|error| match error {
        PdfiumError::PdfiumLibraryInternalError(
            PdfiumInternalError::PasswordError | PdfiumInternalError::SecurityError,
        ) => Error::Password,
        _ => Error::Damaged,
    })?;
    match usize::try_from(document.pages().len()) {
        Ok(1..=MAX_PDF_PAGES) => Ok(document),
        Ok(0) | Err(_) => Err(Error::Damaged),
        Ok(_) => Err(Error::TooLarge),
    }
}

/// A damaged page among good ones is left empty, so that the others keep their numbers.
pub(super) fn text(document: &PdfDocument<'_>) -> Result<Vec<String>, Error> {
    let (mut pages, mut bytes) = (Vec::new(), 0);
    for index in document.pages().as_range() {
        let text = document.pages().get(index).and_then(|page| page_text(&page)).ok();
        bytes += text.as_ref().map_or(0, String::len);
        if bytes > MAX_TEXT_BYTES {
            return Err(Error::TooLarge);
        }
        pages.push(text);
    }
    if pages.iter().all(Option::is_none) {
        return Err(Error::Damaged);
    }
    Ok(pages.into_iter().map(Option::unwrap_or_default).collect())
}

pub(super) fn pictures(document: &PdfDocument<'_>, count: usize) -> Result<Vec<Prepared>, Error> {
    let side = picture::MAX_SIDE as i32;
    let config = PdfRenderConfig::new().set_target_width(side).set_maximum_height(side);
    let render = |index| {
        let page = document.pages().get(index).ok()?;
        let bitmap = page.render_with_config(&config).ok()?;
        let (width, height) = (bitmap.width().try_into().ok()?, bitmap.height().try_into().ok()?);
        picture::prepare_pixels(Pixels { width, height, rgba: bitmap.as_rgba_bytes() }).ok()
    };
    document.pages().as_range().take(count).map(|index| render(index).ok_or(Error::Damaged)).collect()
}

fn page_text(page: &PdfPage<'_>) -> Result<String, PdfiumError> {
    // `all` would lose text on a page that is rotated or does not begin at the origin.
    let mut text = page.text()?.inside_rect(page.boundaries().bounding()?.bounds);
    text.extend(page.annotations().iter().filter_map(|annotation| filled_in(annotation.as_form_field()?)));
    // Among these are the marks that PDFium leaves in a word that was hyphenated at the end of a line.
    text.retain(|letter| matches!(letter, '\n' | '\t') || !(letter.is_control() || letter == '\u{fffe}'));
    Ok(text)
}

/// What was entered in a form is no part of its page's text.
fn filled_in(field: &PdfFormField<'_>) -> Option<String> {
    let value = match field {
        PdfFormField::Text(text) if !text.is_password() => text.value(),
        PdfFormField::ComboBox(choice) => choice.value(),
        PdfFormField::ListBox(choice) => choice.value(),
        PdfFormField::Checkbox(checkbox) if checkbox.is_checked().ok()? => Some("checked".into()),
        PdfFormField::RadioButton(button) if button.is_checked().ok()? => button.group_value(),
        _ => None,
    };
    let value = value.filter(|value| !value.trim().is_empty())?.replace('\r', " ");
    Some(format!("\n[Form field {}] {value}", field.name().unwrap_or_default()))
}
