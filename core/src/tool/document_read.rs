use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Need, Output, Tool};
use crate::base::file;
use crate::chat::branch;
use crate::chat::media::{Document, DocumentKind, Extracted};
use crate::media::document::{self, Format};

const MOST_BYTES: usize = 16_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct DocumentRead {
    /// By default the last one attached.
    name: Option<String>,
    query: Option<String>,
    first_page: Option<usize>,
    last_page: Option<usize>,
    /// HTML source.
    raw: Option<bool>,
}

impl Tool for DocumentRead {
    const NAME: &str = "document_read";
    const DESCRIPTION: &str =
        "Searches an attached document with query, or reads its pages or parts. Cite pages, slides or headings.";
    const NEEDS: Need = Need::Document;
    const SUBJECT: &[&str] = &["query", "name"];
    const DEED: Deed = Deed::Read;

    fn run(self, context: &Context) -> Result<Output, String> {
        let document = &context.document(self.name.as_deref())?;
        let extracted = self.content(document, context)?;

        if let Some(query) = self.query.filter(|query| !query.trim().is_empty()) {
            return Ok(extracted.search(&query).into());
        }
        let first = self.first_page.unwrap_or(1);
        let max_bytes = context.limits.usable.clamp(document::TEXT_PAGE_BYTES * 2, MOST_BYTES * 2) / 2;
        Ok(extracted.read(first, self.last_page.unwrap_or(first), max_bytes)?.into())
    }
}

impl DocumentRead {
    fn content(&self, document: &Document, context: &Context) -> Result<Extracted, String> {
        if let Some(stored) = document.file.as_ref().filter(|_| self.raw == Some(true))
            && let Some(bytes) = context.blobs(&[stored.original])?.get(stored.original)
            && Format::of(&document.name, bytes).is_ok_and(|format| format.is_text(bytes))
        {
            return Ok(Extracted::of_text(&file::decode(bytes)));
        }
        context.extracted(document)
    }
}

impl Context {
    /// By default the last one attached.
    fn document(&self, name: Option<&str>) -> Result<Document, String> {
        let (archive, wanted) = (self.archive()?, name.filter(|name| !name.is_empty()));
        let document = branch::documents(&archive)
            .rfind(|document| wanted.is_none_or(|name| document.name.eq_ignore_ascii_case(name)));
        document.cloned().ok_or_else(|| {
            let names: Vec<&str> = branch::documents(&archive).map(|document| document.name.as_str()).collect();
            format!("No document has that name. Attached are: {}.", names.join(", "))
        })
    }

    fn extracted(&self, document: &Document) -> Result<Extracted, String> {
        let blobs = self.blobs(&Vec::from_iter(document.file.as_ref().map(|file| file.extracted)))?;
        document.extracted(&blobs).ok_or_else(|| "The document is no longer stored.".into())
    }

    pub(super) fn document_text(&self, name: &str) -> Result<String, String> {
        let Extracted { kind, pages, .. } = self.extracted(&self.document(Some(name))?)?;
        Ok(pages.join(if kind == DocumentKind::Text { "" } else { "\n" }))
    }
}
