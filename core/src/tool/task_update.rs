use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Icon, Kind, Output, Tool};
use crate::chat::branch;
use crate::chat::task::Status;

#[derive(Deserialize, JsonSchema)]
pub(super) struct TaskUpdate {
    id: usize,
    status: Status,
}

impl Tool for TaskUpdate {
    const NAME: &str = "task_update";
    const DESCRIPTION: &str = "Sets a task's status.";
    const KIND: Kind = Kind::Tick;
    const ICON: Icon = Icon::Tasks;
    const SUBJECT: &[&str] = &["status"];
    const DEED: Deed = Deed::Planned;

    fn run(self, context: &Context) -> Result<Output, String> {
        let mut tasks = branch::tasks(&context.branch).to_vec();
        let task = tasks.iter_mut().find(|task| task.id == self.id);
        let task = task.ok_or("There is no such task. Each user message clears the list.")?;
        task.status = self.status;
        Ok(Output::of_tasks(tasks))
    }
}
