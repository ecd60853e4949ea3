//! The calls into PDFium.

mod columns;
mod scripts;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pdfium_render::prelude::{
    PdfDocument, PdfFormField, PdfFormFieldCommon, PdfPage, PdfPageAnnotation, PdfPageAnnotationCommon,
    PdfPageAnnotationType, PdfPageText, PdfRenderConfig, Pdfium, PdfiumError, PdfiumInternalError,
};

use self::columns::Letter;
use super::{Converted, Error, Extracted, Kind, MAX_PAGES, MAX_TEXT_BYTES, SCANNED_PAGES};
use crate::base::path::Real;
use crate::media::picture::{self, Pixels, Prepared};
use crate::media::table::on_one_line;

static PDFIUM: LazyLock<Result<Pdfium, Error>> = LazyLock::new(|| {
    let library =
        std::env::current_exe().ok().and_then(|program| find_library(&program)).ok_or(Error::LibraryMissing)?;
    let bindings = Pdfium::bind_to_library(&library);
    bindings.map(Pdfium::new).map_err(|error| Error::Reader(format!("{}: {error:?}", library.display())))
});

pub(super) fn read(bytes: &[u8]) -> Result<Converted, Error> {
    let document = open(PDFIUM.as_ref().map_err(Error::clone)?, bytes)?;
    let extracted = Extracted::new(Kind::Pdf, text(&document)?);
    let scans = if extracted.has_text() { Vec::new() } else { pictures(&document, 0, SCANNED_PAGES)? };
    Ok(Converted { extracted, scans })
}

/// It is empty if the document has no such page.
pub(super) fn page(bytes: &[u8], number: usize) -> Result<Converted, Error> {
    let (document, skipped) = (open(PDFIUM.as_ref().map_err(Error::clone)?, bytes)?, number.saturating_sub(1));
    let index = document.pages().as_range().nth(skipped);
    let text = index.and_then(|index| document.pages().get(index).and_then(|page| page_text(&page)).ok());
    let extracted = Extracted::new(Kind::Pdf, vec![text.unwrap_or_default()]);
    Ok(Converted { extracted, scans: pictures(&document, skipped, 1)? })
}

/// Where libpdfium is for the executable `program`: in a build folder, a Linux package or a macOS bundle.
pub fn find_library(program: &Path) -> Option<PathBuf> {
    let program = program.real().ok()?;
    let folder = program.parent()?;
    let above = folder.parent().unwrap_or(folder);
    // Only cargo's test binaries look straight above them, where a stranger's library could be otherwise.
    let beside = if folder.ends_with("deps") { above } else { folder };
    [beside, &above.join("lib/waggle"), &above.join("Frameworks")]
        .into_iter()
        .map(Pdfium::pdfium_platform_library_name_at_path)
        .find(|library| library.is_file())
}

fn open<'a>(pdfium: &'a Pdfium, bytes: &'a [u8]) -> Result<PdfDocument<'a>, Error> {
    let document = pdfium.load_pdf_from_byte_slice(bytes, None).map_err(|error| match error {
        PdfiumError::PdfiumLibraryInternalError(
            PdfiumInternalError::PasswordError | PdfiumInternalError::SecurityError,
        ) => Error::Password,
        _ => Error::Damaged,
    })?;
    match usize::try_from(document.pages().len()) {
        Ok(1..=MAX_PAGES) => Ok(document),
        Ok(0) | Err(_) => Err(Error::Damaged),
        Ok(_) => Err(Error::TooLarge),
    }
}

/// A damaged page among good ones is left empty, so that the others keep their numbers.
fn text(document: &PdfDocument<'_>) -> Result<Vec<String>, Error> {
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

fn pictures(document: &PdfDocument<'_>, skipped: usize, count: usize) -> Result<Vec<Prepared>, Error> {
    let side = picture::MAX_SIDE as i32;
    let config = PdfRenderConfig::new().set_target_width(side).set_maximum_height(side);
    let render = |index| {
        let page = document.pages().get(index).ok()?;
        let bitmap = page.render_with_config(&config).ok()?;
        let (width, height) = (bitmap.width().try_into().ok()?, bitmap.height().try_into().ok()?);
        picture::prepare_pixels(Pixels { width, height, rgba: bitmap.as_rgba_bytes() }).ok()
    };
    document.pages().as_range().skip(skipped).take(count).map(|index| render(index).ok_or(Error::Damaged)).collect()
}

fn page_text(page: &PdfPage<'_>) -> Result<String, PdfiumError> {
    let (letters, bounds) = (page.text()?, page.boundaries().bounding()?.bounds);
    // `all` would lose text on a page that is rotated or does not begin at the origin.
    let mut text = columns::laid_out(&placed(&letters)).unwrap_or_else(|| letters.inside_rect(bounds));
    for annotation in page.annotations().iter() {
        text.extend(annotation.as_form_field().map_or_else(|| comment(&annotation, &letters), filled_in));
    }
    // Among these are the marks that PDFium leaves in a word that was hyphenated at the end of a line.
    text.retain(|letter| matches!(letter, '\n' | '\t') || !(letter.is_control() || letter == '\u{fffe}'));
    Ok(text)
}

fn placed(text: &PdfPageText<'_>) -> Vec<Letter> {
    let letter = |letter: pdfium_render::prelude::PdfPageTextChar<'_>| {
        let bounds = letter.loose_bounds().ok()?;
        let [left, right, height] = [bounds.left(), bounds.right(), bounds.height()].map(|points| points.value);
        Some(Letter { code: letter.unicode_value(), left, right, baseline: letter.origin_y().ok()?.value, height })
    };
    text.chars().iter().filter_map(letter).collect()
}

fn comment(annotation: &PdfPageAnnotation<'_>, text: &PdfPageText<'_>) -> Option<String> {
    use PdfPageAnnotationType::{Highlight, Link, Popup, Squiggly, Strikeout, Underline};
    let marked = || format!(" \"{}\"", on_one_line(&text.for_annotation(annotation).unwrap_or_default()));
    let said = on_one_line(&annotation.contents().unwrap_or_default());
    let about = match annotation.annotation_type() {
        // A pop-up repeats the comment that it belongs to.
        Link | Popup => return None,
        Highlight | Underline | Squiggly => format!(" marking{}", marked()),
        Strikeout => format!(" striking out{}", marked()),
        _ if said.is_empty() => return None,
        _ => String::new(),
    };
    let author = annotation.creator().filter(|name| !name.is_empty()).map(|name| format!(" by {name}"));
    Some(format!("\n[Comment{}{about}] {said}", author.unwrap_or_default()).trim_end().to_owned())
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
