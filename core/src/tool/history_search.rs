use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Kind, Output, Tool};

use crate::store::search;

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
        let hits = search::find(&context.store, &self.query, Some(context.chat), MOST_HITS)
            .map_err(|error| error.to_string())?;
        if hits.is_empty() {
            return Ok("Nothing found. Try other words.".to_owned().into());
        }
        let lines: Vec<_> = hits.iter().map(|hit| format!("{} {}: {}", hit.index, hit.entry, hit.snippet)).collect();
        Ok(format!("Index, id and snippet, best first:\n{}", context.page(&lines.join("\n"))).into())
    }
}
