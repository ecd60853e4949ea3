use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Need, Output, Tool};

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListFiles {
    path: Option<String>,
}

impl Tool for ListFiles {
    const NAME: &str = "local_list_files";
    const DESCRIPTION: &str = "Lists a folder, by default the shared ones.";
    const NEEDS: Need = Need::Folder;
    const SUBJECT: &[&str] = &["path"];
    const DEED: Deed = Deed::Searched;

    fn run(self, context: &Context) -> Result<Output, String> {
        Ok(context.files().list(self.path.as_deref())?.into())
    }
}
