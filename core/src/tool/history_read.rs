use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Kind, Output, Tool};
use crate::chat::branch;

#[derive(Deserialize, JsonSchema)]
pub(super) struct HistoryRead {
    id: Option<String>,
    index: Option<usize>,
    /// Where to go on in a long one.
    offset: Option<usize>,
}

impl Tool for HistoryRead {
    const NAME: &str = "history_read";
    const DESCRIPTION: &str = "Reads one original message, by id or index.";
    const KIND: Kind = Kind::Recall;

    fn run(self, context: &Context) -> Result<Output, String> {
        let branch = context.archive()?;
        let found = match self.id.filter(|id| !id.is_empty()) {
            Some(id) => branch.iter().find(|entry| entry.id.to_string() == id.trim()),
            None => branch::indexed(&branch).find(|(index, _)| Some(*index) == self.index).map(|(_, entry)| entry),
        };
        let entry = found.ok_or("There is no such message. history_overview lists them.")?;
        Ok(format!("{}: {}", entry.body.speaker(), context.read_on(&context.full_text(entry)?, self.offset)?).into())
    }
}
