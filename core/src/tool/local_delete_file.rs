use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Need, Output, Tool};

#[derive(Deserialize, JsonSchema)]
pub(super) struct DeleteFile {
    path: String,
}

impl Tool for DeleteFile {
    const NAME: &str = "local_delete_file";
    const DESCRIPTION: &str = "Deletes a file.";
    const NEEDS: Need = Need::Folder;
    const SUBJECT: &[&str] = &["path"];
    const DEED: Deed = Deed::Changed;

    fn run(self, context: &Context) -> Result<Output, String> {
        let files = context.files();
        context.confirm_deletion(vec![files.check_delete(&self.path)?.display().to_string()], None)?;
        Ok(files.delete(&self.path)?.into())
    }
}
