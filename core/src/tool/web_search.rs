use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Icon, Need, Output, Tool};
use crate::feature::web;

#[derive(Deserialize, JsonSchema)]
pub(super) struct WebSearch {
    query: String,
}

impl Tool for WebSearch {
    const NAME: &str = "web_search";
    const DESCRIPTION: &str = "Searches the web. Cite a result by its number, as [1].";
    const NEEDS: Need = Need::WebSearch;
    const ICON: Icon = Icon::Web;
    const SUBJECT: &[&str] = &["query"];
    const DEED: Deed = Deed::Browsed;

    fn run(self, context: &Context) -> Result<Output, String> {
        if self.query.trim().is_empty() {
            return Err("Give the words to search for in query.".into());
        }
        let hits = context.wait_for(web::search(&context.home, &context.settings.web, &self.query))?;
        if hits.is_empty() {
            return Ok("Nothing was found. Try other words.".to_owned().into());
        }
        let (mut output, archive) = (Output::from_the_web(), context.archive()?);
        for hit in hits {
            output.add_source(hit.title, hit.address, false, &archive);
            output.result.text += &hit.excerpt;
        }
        Ok(output)
    }
}
