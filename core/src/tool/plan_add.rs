use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Icon, Need, Output, Tool};
use crate::chat::plan::Edit;

#[derive(Deserialize, JsonSchema)]
pub(super) struct PlanAdd {
    titles: Vec<String>,
    /// An id, for subtasks.
    parent: Option<usize>,
}

impl Tool for PlanAdd {
    const NAME: &str = "plan_add";
    const DESCRIPTION: &str = "Adds entries to the chat's long-term plan, for goals that span many messages or days.";
    const NEEDS: Need = Need::Plan;
    const ICON: Icon = Icon::Plan;
    const SUBJECT: &[&str] = &["titles"];
    const DEED: Deed = Deed::Planned;

    fn run(self, context: &Context) -> Result<Output, String> {
        if self.titles.is_empty() {
            return Err("Give at least one title.".into());
        }
        let parent = self.parent.filter(|parent| *parent > 0);
        Output::of_plan(context, self.titles.into_iter().map(|title| Edit::Add { title, parent }))
    }
}
