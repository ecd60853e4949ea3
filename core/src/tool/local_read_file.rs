use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Need, Output, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReadFile {
    path: String,
    numbered: Option<bool>,
    start_line: Option<usize>,
    end_line: Option<usize>,
}

impl Tool for ReadFile {
    const NAME: &str = "local_read_file";
    const DESCRIPTION: &str = "Reads a text file. Read it numbered before each edit.";
    const NEEDS: Need = Need::Folder;
    const SUBJECT: &[&str] = &["path"];

    fn run(self, context: &Context) -> Result<Output, String> {
        let read =
            context.files().read(&self.path, self.numbered.unwrap_or_default(), self.start_line, self.end_line)?;
        let mut output = Output::from(read.text);
        output.result.seen = Some(read.seen);
        Ok(output)
    }
}
