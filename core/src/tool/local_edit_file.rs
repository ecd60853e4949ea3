use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Need, Output, Tool};
use crate::chat::branch;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct EditFile {
    path: String,
    start_line: usize,
    end_line: usize,
    new_content: String,
}

impl Tool for EditFile {
    const NAME: &str = "local_edit_file";
    const DESCRIPTION: &str = "Changes part of a file: replaces lines startLine to endLine (from 1, inclusive) \
        with newContent. Empty newContent removes them. Read the file numbered again before each edit.";
    const NEEDS: Need = Need::Folder;
    const SUBJECT: &[&str] = &["path"];
    const DEED: Deed = Deed::Changed;

    fn run(self, context: &Context) -> Result<Output, String> {
        let seen = branch::seen(&context.branch);
        Ok(context.files().edit(&self.path, self.start_line, self.end_line, &self.new_content, &seen)?.into())
    }
}
