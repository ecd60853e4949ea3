use schemars::JsonSchema;
use serde::Deserialize;

use super::searching::MOST_PASSAGES;
use super::{Context, Deed, Need, Output, Tool};
use crate::base::file;
use crate::chat::media::{Document, DocumentKind, Extracted};
use crate::chat::{Entry, Id, branch};
use crate::feature::knowledge;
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
        let (document, attached_at) = &context.document(self.name.as_deref())?;
        let source = self.source(document, context)?;
        if let Some(query) = self.query.filter(|query| !query.trim().is_empty()) {
            let passages = match source {
                Some(source) => knowledge::search_text(&document.name, &source, &query, MOST_PASSAGES),
                None => {
                    let hits = context.search_chat(&query, Some(*attached_at), MOST_PASSAGES)?;
                    hits.into_iter().filter_map(|hit| hit.attachment).collect()
                }
            };
            if passages.is_empty() {
                return Ok("Nothing was found. Try other words, in the document's language.".to_owned().into());
            }
            let found = String::from_iter(passages.iter().map(|it| format!("\n\n[{}] {}", it.place, it.text)));
            return Ok(format!("The nearest passages, the best first:{}", context.page(&found)).into());
        }
        let extracted = source.map_or_else(|| context.extracted(document), Ok)?;
        let first = self.first_page.unwrap_or(1);
        let max_bytes = context.limits.usable.clamp(document::TEXT_PAGE_BYTES * 2, MOST_BYTES * 2) / 2;
        Ok(extracted.read(first, self.last_page.unwrap_or(first), max_bytes)?.into())
    }
}

impl DocumentRead {
    /// If it is wanted, and the document has one.
    fn source(&self, document: &Document, context: &Context) -> Result<Option<Extracted>, String> {
        if let Some(stored) = document.file.as_ref().filter(|_| self.raw == Some(true))
            && let Some(bytes) = context.blobs(&[stored.original])?.get(stored.original)
            && Format::of(&document.name, bytes).is_ok_and(|format| format.is_text(bytes))
        {
            return Ok(Some(Extracted::of_text(&file::decode(bytes))));
        }
        Ok(None)
    }
}

impl Context {
    /// By default the last one attached. With its message, and its place among that one's documents.
    fn document(&self, name: Option<&str>) -> Result<(Document, (Id<Entry>, usize)), String> {
        let (archive, wanted) = (self.archive()?, name.filter(|name| !name.is_empty()));
        let is_wanted = |document: &Document| wanted.is_none_or(|name| document.name.eq_ignore_ascii_case(name));
        let found = archive.iter().rev().find_map(|entry| {
            let documents = &entry.body.message()?.documents;
            let place = documents.iter().rposition(is_wanted)?;
            Some((documents[place].clone(), (entry.id, place)))
        });
        found.ok_or_else(|| {
            let names: Vec<&str> = branch::documents(&archive).map(|document| document.name.as_str()).collect();
            format!("No document has that name. Attached are: {}.", names.join(", "))
        })
    }

    fn extracted(&self, document: &Document) -> Result<Extracted, String> {
        let blobs = self.blobs(&Vec::from_iter(document.file.as_ref().map(|file| file.extracted)))?;
        document.extracted(&blobs).ok_or_else(|| "The document is no longer stored.".into())
    }

    pub(super) fn document_text(&self, name: &str) -> Result<String, String> {
        let Extracted { kind, pages, .. } = self.extracted(&self.document(Some(name))?.0)?;
        Ok(pages.join(if kind == DocumentKind::Text { "" } else { "\n" }))
    }
}
