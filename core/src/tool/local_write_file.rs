use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Need, Output, Tool};
use crate::chat::branch;

#[derive(Deserialize, JsonSchema)]
pub(super) struct WriteFile {
    path: String,
    content: String,
}

impl Tool for WriteFile {
    const NAME: &str = "local_write_file";
    const DESCRIPTION: &str = "Creates a file, or overwrites one that you have read. Not for partial changes.";
    const NEEDS: Need = Need::Folder;
    const SUBJECT: &[&str] = &["path"];
    const DEED: Deed = Deed::Changed;

    fn run(self, context: &Context) -> Result<Output, String> {
        Ok(context.files().write(&self.path, &self.content, &branch::seen(&context.branch))?.into())
    }
}
