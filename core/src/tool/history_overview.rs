use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Kind, Output, Tool};
use crate::chat::branch;
use crate::store::search;

const PREVIEW: usize = 80;

#[derive(Deserialize, JsonSchema)]
pub(super) struct HistoryOverview {
    offset: Option<usize>,
}

impl Tool for HistoryOverview {
    const NAME: &str = "history_overview";
    const DESCRIPTION: &str = "Lists all messages of this chat, compressed ones too.";
    const KIND: Kind = Kind::Recall;

    fn run(self, context: &Context) -> Result<Output, String> {
        let branch = context.archive()?;
        let (mut text, mut last) = (String::new(), None);
        for (index, entry) in branch::indexed(&branch).filter(|(index, _)| *index >= self.offset.unwrap_or(0)) {
            let Some(content) = search::text_of(entry) else { continue };
            if last != Some(index) && context.page(&text).len() < text.len() {
                return Ok(format!("{text}(More from offset {index}.)").into());
            }
            let preview: String =
                content.split_whitespace().flat_map(|word| word.chars().chain(" ".chars())).take(PREVIEW).collect();
            text += &format!("{index} {} {}: {}\n", entry.id, entry.body.speaker(), preview.trim_end());
            last = Some(index);
        }
        if text.is_empty() { Err("There are no messages from that offset on.".into()) } else { Ok(text.into()) }
    }
}
