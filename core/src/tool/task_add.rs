use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Icon, Output, Tool};
use crate::chat::branch;
use crate::chat::task::{Status, Task};

const MOST_TASKS: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub(super) struct TaskAdd {
    titles: Vec<String>,
    /// An id, for subtasks.
    parent: Option<usize>,
}

impl Tool for TaskAdd {
    const NAME: &str = "task_add";
    const DESCRIPTION: &str =
        "Adds steps to your task list for this response, which the user sees. For work of several steps.";
    const ICON: Icon = Icon::Tasks;
    const SUBJECT: &[&str] = &["titles"];
    const DEED: Deed = Deed::Planned;

    fn run(self, context: &Context) -> Result<Output, String> {
        let mut tasks = branch::tasks(&context.branch).to_vec();
        let has_blank_title = self.titles.iter().any(|title| title.trim().is_empty());
        if self.titles.is_empty() || has_blank_title || tasks.len() + self.titles.len() > MOST_TASKS {
            return Err(format!("Give titles that are not empty, for at most {MOST_TASKS} tasks in all."));
        }
        let parent = self.parent.filter(|parent| *parent > 0);
        let at = match parent {
            None => tasks.len(),
            Some(id) if tasks.iter().any(|task| task.id == id && task.parent.is_none()) => {
                tasks.iter().rposition(|task| task.id == id || task.parent == parent).map_or(0, |last| last + 1)
            }
            Some(id) => return Err(format!("There is no top-level task {id}.")),
        };
        let new =
            (tasks.len() + 1..).zip(self.titles).map(|(id, title)| Task { id, title, status: Status::Open, parent });
        tasks.splice(at..at, new);
        Ok(Output::of_tasks(tasks))
    }
}
