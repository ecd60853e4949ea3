use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Icon, Need, Output, Tool};
use crate::chat::plan::Edit;
use crate::chat::task::Status;

#[derive(Deserialize, JsonSchema)]
pub(super) struct PlanUpdate {
    id: usize,
    status: Option<Status>,
    title: Option<String>,
}

impl Tool for PlanUpdate {
    const NAME: &str = "plan_update";
    const DESCRIPTION: &str = "Sets a plan entry's status or title.";
    const NEEDS: Need = Need::Plan;
    const ICON: Icon = Icon::Plan;
    const SUBJECT: &[&str] = &["title", "status"];
    const DEED: Deed = Deed::Planned;

    fn run(self, context: &Context) -> Result<Output, String> {
        let title = self.title.filter(|title| !title.is_empty()).map(|title| Edit::Rename(self.id, title));
        let status = self.status.map(|status| Edit::Mark(self.id, status));
        if title.is_none() && status.is_none() {
            return Err("Give a status or a title.".into());
        }
        Output::of_plan(context, title.into_iter().chain(status))
    }
}
