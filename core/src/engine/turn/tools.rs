//! A round of tool calls, and the reminders and the recap that may follow it.

use std::collections::{BTreeMap, HashMap};

use super::Turn;
use crate::chat::entry::{Body, Notice, Outcome, Recap, ToolCall};
use crate::chat::learning::{Lesson, Step};
use crate::chat::media::Artwork;
use crate::chat::source::Source;
use crate::chat::{Entry, Switch, branch, change};
use crate::engine::Error;
use crate::feature::artifact;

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
            if let Some(Body::Lesson(Lesson { step: Step::Posed, .. })) = follow_up
                && let Some(recap) = recap(self.record.branch())
            {
                self.record.add(Body::Recap(recap)).await?;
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

/// Of all that the response has done since its last recap, if there is anything to tell.
pub(crate) fn recap(branch: &[Entry]) -> Option<Recap> {
    let recent = branch::after_last(branch::response(branch), |body| matches!(body, Body::Recap(_)));
    let changes = branch::changes(recent);
    let can_be_undone = changes.iter().any(|(_, change)| change.can_be_undone() && !change.is_of_folder());
    let is_placed = |token: &str| branch::answers(recent).any(|answer| artifact::prose_mentions(&answer.text, token));
    let unplaced =
        branch::arts(recent).filter(|art| matches!(art.work, Artwork::Chart { .. }) && !is_placed(&art.token()));
    let recap = Recap {
        calls: branch::results(recent).count(),
        failed: branch::results(recent).filter(|result| result.outcome != Outcome::Ok).count(),
        files: change::names(changes.iter().map(|(_, change)| *change)).len(),
        changes: if can_be_undone { changes.iter().map(|(made, _)| *made).collect() } else { Vec::new() },
        unplaced: unplaced.map(|art| art.number).collect(),
        sources: sources(branch, recent),
    };
    (recap.calls > 1 || recap.files > 0 || !recap.unplaced.is_empty() || !recap.sources.is_empty()).then_some(recap)
}

/// Those that were just read or are cited. Where there are none, all that was just found.
fn sources(branch: &[Entry], recent: &[Entry]) -> Vec<Source> {
    let is_cited = |source: &&Source| branch::answers(recent).any(|answer| source.is_cited_in(&answer.text));
    let read = branch::sources(recent).filter(|source| source.was_read);
    let mut used = Vec::from_iter(read.chain(branch::sources(branch).filter(is_cited)).cloned());
    if used.is_empty() {
        used.extend(branch::sources(recent).cloned());
    }
    used.sort_by_key(|source| source.number);
    used.dedup_by_key(|source| source.number);
    used
}
