use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Kind, Output, Tool};

use crate::store::search::Hit;

const MOST_HITS: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub(super) struct HistorySearch {
    query: String,
}

impl Tool for HistorySearch {
    const NAME: &str = "history_search";
    const DESCRIPTION: &str = "Finds messages of this chat, compressed ones too.";
    const KIND: Kind = Kind::Recall;
    const SUBJECT: &[&str] = &["query"];
    const DEED: Deed = Deed::Searched;

    fn run(self, context: &Context) -> Result<Output, String> {
        let hits = context.search_chat(&self.query, None, MOST_HITS)?;
        if hits.is_empty() {
            return Ok("Nothing found. Try other words.".to_owned().into());
        }
        let line = |hit: &Hit| {
            let file = hit.attachment.as_ref().map(|passage| format!(" (in {}, {})", passage.file, passage.place));
            format!("{} {}{}: {}", hit.index, hit.entry, file.unwrap_or_default(), hit.snippet)
        };
        let lines = Vec::from_iter(hits.iter().map(line));
        Ok(format!("Index, id and snippet, best first:\n{}", context.page(&lines.join("\n"))).into())
    }
}
