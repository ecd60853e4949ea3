//! What a file is. Its content decides, and its name only among the formats that are text.

use std::path::Path;

use serde::{Deserialize, Serialize};
use url::Url;

use super::Error;
use crate::base::file;

const SAMPLE_BYTES: usize = 8192;
const PDF: &[u8] = b"%PDF-";
pub(super) const RTF: &[u8] = br"{\rtf";
pub(super) const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Format {
    Text,
    Pdf,
    /// Only this page, with its picture.
    PdfPage(usize),

    Tiff,
    /// RTF, or a container that has to be opened to tell more. The ending names it if it holds nothing known.
    Office {
        ending: String,
    },
    Mail,
    Notebook,
    SavedPage,
    /// A page from the web, of which only the main text is wanted.
    Article(Url),
}

impl Format {
    pub(crate) fn of(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let ending = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_uppercase();
        if is_pdf(bytes) {
            return Ok(Self::Pdf);
        }
        if [RTF, ZIP, COMPOUND_FILE].iter().any(|signature| bytes.starts_with(signature)) {
            return Ok(Self::Office { ending });
        }
        let sample = file::decode(bytes.get(..SAMPLE_BYTES).unwrap_or(bytes));
        // Many signatures are two letters, with which a text may begin too.
        match infer::get(bytes).filter(|kind| kind.matcher_type() != infer::MatcherType::Text && sample.contains('\0'))
        {
            Some(kind) if kind.extension() == "tif" => return Ok(Self::Tiff),
            Some(kind) => return Err(Error::Format(kind.extension().to_uppercase())),
            None if is_binary(&sample) => return Err(unknown(&ending)),
            None => {}
        }
        let sample = sample.trim_start().to_lowercase();
        let is_page = sample.starts_with('<')
            && ["<html", "<!doctype html", "<title", "<body", "<meta"].iter().any(|tag| sample.contains(tag));
        Ok(match ending.as_str() {
            "EML" | "MHT" | "MHTML" => Self::Mail,
            "IPYNB" => Self::Notebook,
            // Web applications export such pages as Word files.
            "HTML" | "HTM" | "XHTML" | "DOC" | "XLS" if is_page => Self::SavedPage,
            "DOC" if sample.starts_with("mime-version:") || sample.contains("\nmime-version:") => Self::Mail,
            "DOCX" | "XLSX" | "PPTX" | "ODT" | "ODS" | "ODP" | "EPUB" if bytes.is_empty() => {
                return Err(Error::Damaged);
            }
            _ => Self::Text,
        })
    }

    /// Whether it has lines that a file tool can edit.
    pub(crate) fn is_text(&self, bytes: &[u8]) -> bool {
        !matches!(self, Self::Pdf | Self::Tiff | Self::Office { .. }) || bytes.starts_with(RTF)
    }
}

/// Of a file that holds nothing which we know.
pub(super) fn unknown(ending: &str) -> Error {
    match ending {
        "" | "TXT" | "CSV" => Error::NotText,
        "PDF" | "DOC" | "DOCX" | "XLS" | "XLSX" | "PPT" | "PPTX" | "ODT" | "ODS" | "ODP" | "EPUB" | "PNG" | "JPG"
        | "JPEG" | "TIF" | "TIFF" => Error::Damaged,
        _ => Error::Format(ending.into()),
    }
}

fn is_pdf(bytes: &[u8]) -> bool {
    // A PDF may have junk before its header, but a text may also speak of that header.
    let has_late_header = bytes.windows(PDF.len()).take(1024).any(|window| window == PDF);
    bytes.starts_with(PDF) || has_late_header && bytes.trim_ascii_end().ends_with(b"%%EOF")
}

/// A log may hold a stray control character. Of compressed data, one byte in ten is one.
fn is_binary(sample: &str) -> bool {
    let is_foreign = |byte: &u8| matches!(byte, 0..=6 | 14..=25);
    sample.bytes().filter(is_foreign).count() * 50 > sample.len()
}
