//! How much of a message's pictures and documents a model gets, and in what form.

use crate::chat::entry::{Body, Message, Notice};
use crate::chat::media::{self, Document, DocumentKind};
use crate::chat::{Blobs, Digest};
use crate::context::budget::{TOKENS_PER_PDF_PAGE, TOKENS_PER_PICTURE};
use crate::model::provider::Capabilities;
use crate::model::provider::request::{Image, Part};

/// Of the usable budget, for all of one message's documents. The rest is for the talk about them.
const DOCUMENT_SHARE: f64 = 0.4;
const BYTES_PER_TOKEN: f64 = 3.5;
const MAX_NATIVE_PAGES: usize = 100;
const MAX_NATIVE_BYTES: usize = 12_000_000;
const NO_IMAGE: &str = "(An image is left out here.)";

#[derive(Clone, Copy)]
pub(crate) struct Media<'a> {
    pub blobs: &'a Blobs,
    pub capabilities: Capabilities,
    pub usable_tokens: usize,
}

/// Those of an entry that a request to such a model may hold.
pub(crate) fn blobs_for(body: &Body, can: Capabilities) -> Vec<Digest> {
    let mut blobs = if can.vision { body.images().map(|image| image.blob).collect() } else { Vec::new() };
    for file in body.files() {
        blobs.push(file.extracted);
        if can.documents && file.kind == DocumentKind::Pdf {
            blobs.push(file.original);
        }
    }
    blobs
}

impl Media<'_> {
    /// The parts before the message's own words, and what the user has to be told about them.
    pub(crate) fn of(&self, message: &Message) -> (Vec<Part>, Vec<Notice>) {
        let (mut parts, mut notices) = (Vec::new(), Vec::new());
        let tokens =
            self.usable_tokens as f64 * DOCUMENT_SHARE / (message.documents.len() + message.links.len()).max(1) as f64;
        for document in &message.documents {
            notices.extend(self.add_document(document, tokens, &mut parts));
        }
        for link in &message.links {
            let shown = &link.text[..link.text.floor_char_boundary((tokens * BYTES_PER_TOKEN) as usize)];
            let text = match shown.rsplit_once('\n') {
                Some((lines, _)) if shown.len() < link.text.len() => {
                    format!("{lines}\n(Read on with local_read_file.)")
                }
                _ => shown.to_owned(),
            };
            parts.push(Part::Text(format!("<file path={:?}>\n{text}\n</file>", link.name)));
        }
        for image in &message.images {
            parts.push(self.image(image).map_or_else(|| Part::Text(NO_IMAGE.into()), Part::Image));
        }
        if !message.images.is_empty() && !self.capabilities.vision {
            notices.push(Notice::ImagesLeftOut);
        }
        (parts, notices)
    }

    pub(crate) fn image(&self, image: &media::Image) -> Option<Image> {
        if !self.capabilities.vision {
            return None;
        }
        Some(Image { format: image.format, data: self.blobs.get(image.blob)?.clone() })
    }

    fn add_document(&self, document: &Document, tokens: f64, parts: &mut Vec<Part>) -> Option<Notice> {
        let name = document.name.clone();
        let framed = |text: &str| Part::Text(format!("<document name={:?}>\n{text}\n</document>", document.name));
        if document.is_unreadable() {
            let told = document.fault.as_ref().map(|fault| format!("(This file cannot be read: {fault})"));
            parts.push(framed(told.as_ref().unwrap_or(&document.text)));
            return Some(Notice::Unreadable { name });
        }
        let pdf = document.file.as_ref().filter(|file| file.kind == DocumentKind::Pdf);

        if let Some(file) = pdf
            && self.capabilities.documents
            && file.pages <= MAX_NATIVE_PAGES.min(tokens as usize / TOKENS_PER_PDF_PAGE)
            && let Some(data) = self.blobs.get(file.original).filter(|data| data.len() <= MAX_NATIVE_BYTES)
        {
            parts.push(Part::Pdf { name, data: data.clone(), pages: file.pages });
            return None;
        }
        if let Some(file) = document.file.as_ref().filter(|file| !file.scans.is_empty()) {
            let fitting = (tokens as usize / TOKENS_PER_PICTURE).max(1);
            let scans: Vec<Image> = file.scans.iter().take(fitting).filter_map(|scan| self.image(scan)).collect();
            let shown = scans.len();
            parts.push(framed(&format!(
                "(A scan of {} page(s) with no text. {shown} of them follow as pictures.)",
                file.pages
            )));
            parts.extend(scans.into_iter().map(Part::Image));
            return Some(Notice::DocumentWithoutText { name, shown, pages: file.pages });
        }

        let Some(extracted) = document.extracted(self.blobs) else {
            parts.push(framed("(This document is left out here.)"));
            return None;
        };
        if !extracted.has_text() && extracted.kind != DocumentKind::Text {
            parts.push(framed("(This document has no text. If it has pictures, they cannot be shown.)"));
            return Some(Notice::NoText { name });
        }
        let (excerpt, pages) = (extracted.excerpt((tokens * BYTES_PER_TOKEN) as usize), extracted.pages.len());
        let shown = excerpt.pages_shown;
        if shown == pages {
            parts.push(framed(&excerpt.text));
            return None;
        }
        let text = match extracted.pages.first() {
            Some(first) if shown == 0 => format!(
                "{}\n(This is only the beginning of {pages} page(s).",
                &first[..first.floor_char_boundary((tokens * BYTES_PER_TOKEN) as usize)]
            ),
            _ => format!("{}\n(These are {shown} of {pages} pages.", excerpt.text),
        };
        parts.push(framed(&format!("{text} If you have document_read, it searches and reads all of them.)")));
        Some(Notice::DocumentCut { name, shown, pages })
    }
}
