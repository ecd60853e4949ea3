//! A round of tool calls, and the reminders that may follow it.

use std::collections::{BTreeMap, HashMap};

use super::{Turn, recap};
use crate::chat::entry::{Body, Notice, Outcome, ToolCall};
use crate::chat::learning::{Lesson, Step};
use crate::chat::{Switch, branch};
use crate::engine::Error;

const MOST_FAILURE_REMINDERS: u32 = 4;
/// Rounds of other work between two reminders of open tasks.
const TODO_INTERVAL: u32 = 3;

/// What the reminders go by, over the rounds of one turn.
#[derive(Default)]
pub(crate) struct Tally {
    failures_in_a_row: HashMap<String, u32>,
    failure_reminders: u32,
    rounds_since_tasks: u32,
}

impl Turn<'_> {
    pub(super) async fn run_tools(&mut self, calls: Vec<ToolCall>, tally: &mut Tally) -> Result<(), Error> {
        let (limits, every) = (self.budget(), self.record.settings().parameters.tool_failure_reminder);
        let mut to_be_reminded = BTreeMap::new();
        tally.rounds_since_tasks += 1;
        for call in calls {
            self.check_stop()?;
            let (result, follow_up) = self.call(call, limits).await?;
            let failures = tally.failures_in_a_row.entry(result.name.clone()).or_default();
            *failures = if result.outcome == Outcome::Ok { 0 } else { *failures + 1 };
            if *failures == 0 {
                to_be_reminded.remove(&result.name);
            } else if failures.is_multiple_of(every) {
                to_be_reminded.insert(result.name, *failures);
            }
            if result.tasks.is_some() {
                tally.rounds_since_tasks = 0;
            }
            // An exercise should be the last thing that the learner sees.
            if let Some(Body::Lesson(Lesson { step: Step::Posed, .. })) = follow_up {
                recap::add(self.record).await?;
            }
            if let Some(body) = follow_up {
                self.record.add(body).await?;
            }
        }
        self.check_stop()?;
        for (tool, count) in to_be_reminded {
            if tally.failure_reminders < MOST_FAILURE_REMINDERS {
                tally.failure_reminders += 1;
                self.record.add(Notice::ToolFailures { tool, count }).await?;
            }
        }
        if tally.rounds_since_tasks % TODO_INTERVAL == 1 {
            self.remind_of_open_tasks().await?;
        }
        Ok(())
    }

    fn check_stop(&self) -> Result<(), Error> {
        if self.controls.stop.is_cancelled() { Err(Error::Stopped) } else { Ok(()) }
    }

    async fn remind_of_open_tasks(&mut self) -> Result<(), Error> {
        let switch = self.record.options().todo_reminder.unwrap_or(self.record.settings().tools.todo_reminder.into());
        let open = branch::tasks(self.record.branch()).iter().filter(|task| task.is_pending());
        let open = Vec::from_iter(open.map(|task| format!("{}. {}", task.id, task.title)));
        if switch == Switch::Off || open.is_empty() { Ok(()) } else { self.record.add(Notice::OpenTasks(open)).await }
    }
}
