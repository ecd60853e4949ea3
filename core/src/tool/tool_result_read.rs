use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Output, Tool};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ToolResultRead {
    handle: String,
    offset: Option<usize>,
}

impl Tool for ToolResultRead {
    const NAME: &str = "tool_result_read";
    const DESCRIPTION: &str = "Reads more of a tool result that was cut.";

    fn run(self, context: &Context) -> Result<Output, String> {
        let branch = context.archive()?;
        let entry =
            branch.iter().find(|entry| entry.id.to_string() == self.handle.trim()).ok_or("There is no such handle.")?;
        Ok(context.read_on(&context.full_text(entry)?, self.offset)?.into())
    }
}
