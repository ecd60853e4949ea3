use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Need, Output, Tool};
use crate::chat::branch;
use crate::media::document;

const MOST_BYTES: usize = 16_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct DocumentRead {
    /// By default the last one attached.
    name: Option<String>,
    query: Option<String>,
    first_page: Option<usize>,
    last_page: Option<usize>,
}

impl Tool for DocumentRead {
    const NAME: &str = "document_read";
    const DESCRIPTION: &str = "Searches an attached document with query, or reads its pages. Cite page numbers.";
    const NEEDS: Need = Need::Document;
    const SUBJECT: &[&str] = &["query", "name"];

    fn run(self, context: &Context) -> Result<Output, String> {
        let archive = context.archive()?;
        let wanted = self.name.as_deref().filter(|name| !name.is_empty());
        let document = branch::documents(&archive)
            .rfind(|document| wanted.is_none_or(|name| document.name.eq_ignore_ascii_case(name)));
        let document = document.ok_or_else(|| {
            let names: Vec<&str> = branch::documents(&archive).map(|document| document.name.as_str()).collect();
            format!("No document has that name. Attached are: {}.", names.join(", "))
        })?;
        let blobs = context.blobs(&Vec::from_iter(document.file.as_ref().map(|file| file.extracted)))?;
        let extracted = document.extracted(&blobs).ok_or("The document is no longer stored.")?;

        if let Some(query) = self.query.filter(|query| !query.trim().is_empty()) {
            return Ok(extracted.search(&query).into());
        }
        let first = self.first_page.unwrap_or(1);
        let max_bytes = context.limits.usable.clamp(document::TEXT_PAGE_BYTES * 2, MOST_BYTES * 2) / 2;
        Ok(extracted.read(first, self.last_page.unwrap_or(first), max_bytes)?.into())
    }
}
