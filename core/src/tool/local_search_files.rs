use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Need, Output, Tool};

#[derive(Deserialize, JsonSchema)]
pub(super) struct SearchFiles {
    query: String,
    path: Option<String>,
}

impl Tool for SearchFiles {
    const NAME: &str = "local_search_files";
    const DESCRIPTION: &str = "Finds text in files and their names.";
    const NEEDS: Need = Need::Folder;
    const SUBJECT: &[&str] = &["query"];
    const DEED: Deed = Deed::Searched;

    fn run(self, context: &Context) -> Result<Output, String> {
        Ok(context.files().search(&self.query, self.path.as_deref())?.into())
    }
}
