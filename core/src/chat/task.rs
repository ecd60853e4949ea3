//! The model's own list of steps for one response.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// From 1.
    pub id: usize,
    pub title: String,
    pub status: Status,
    /// A subtask comes after its parent and has none of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    InProgress,
    Done,
    Discarded,
}

impl Task {
    pub(crate) fn is_pending(&self) -> bool {
        matches!(self.status, Status::Open | Status::InProgress)
    }
}

/// The one that is being worked on: of several, the innermost.
pub(crate) fn active(tasks: &[Task]) -> Option<&Task> {
    let mut running = tasks.iter().filter(|task| task.status == Status::InProgress);
    running.clone().find(|task| task.parent.is_some()).or_else(|| running.next())
}

/// For a model to read.
pub(crate) fn listed<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> String {
    let line = |task: &Task| {
        format!("{}{}. {} ({:?})", if task.parent.is_some() { "  " } else { "" }, task.id, task.title, task.status)
    };
    tasks.into_iter().map(line).collect::<Vec<_>>().join("\n")
}
