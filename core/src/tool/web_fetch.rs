use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::prompt::Confirmation;
use super::{Context, Deed, Icon, Need, Output, Tool};
use crate::chat::media::Unreadable;
use crate::feature::web::{self, Trust, Vouched};
use crate::host::reader;
use crate::media::table::shortened;

#[derive(Deserialize, JsonSchema)]
pub(super) struct WebFetch {
    url: String,
}

impl Tool for WebFetch {
    const NAME: &str = "web_fetch";
    const DESCRIPTION: &str =
        "Reads a web page or PDF. Give the address exactly as the user or a search did. Cite it by its number, as [1].";
    const NEEDS: Need = Need::Web;
    const ICON: Icon = Icon::Web;
    const SUBJECT: &[&str] = &["url"];
    const DEED: Deed = Deed::Browsed;

    fn run(self, context: &Context) -> Result<Output, String> {
        let given = self.url.trim();
        let address = Url::parse(&if given.contains("://") { given.into() } else { format!("https://{given}") }).ok();
        let address = address.filter(|address| matches!(address.scheme(), "http" | "https"));
        let address = address.ok_or_else(|| web::Error::NotWeb(shortened(given)).to_string())?;
        let archive = context.archive()?;
        let vouched = Vouched::of(&archive);
        // A private one is refused below, whatever the user would say.
        if vouched.trust(&address) == Trust::None && !web::is_private_by_name(&address) {
            context.confirm(Confirmation::Fetch(address.to_string()))?;
        }

        let page = context.wait_for(web::fetch(address.clone(), &vouched))?;
        let read = page.format().and_then(|format| reader::read(&page.bytes, format, &context.program));
        let document = read.map_err(|fault: Unreadable| format!("It cannot be read: {fault}."))?.extracted;
        let text = document.whole();
        let title = text.strip_prefix("# ").and_then(|rest| rest.lines().next());
        if !document.has_text() || title.is_some_and(|title| text.trim_end().len() == title.len() + 2) {
            return Err("It has no text. It may be a scan, or need JavaScript or a sign-in.".into());
        }
        let mut output = Output::from_the_web();
        output.add_source(shortened(title.unwrap_or_default()), address.clone(), true, &archive);
        if page.address != address {
            output.result.text += &format!("(It redirects to {}.)\n", page.address);
        }
        output.result.text += &format!("\n{text}");
        Ok(output)
    }
}
