//! A round of tool calls, and the reminders that may follow it.

use std::collections::HashMap;

use tokio::runtime::Handle;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use super::record::Record;
use super::{Context, Controls, Event};
use crate::chat::change;
use crate::chat::entry::{Body, Notice, Outcome, Recap, ToolCall};
use crate::chat::{Chat, Entry, Id, Switch, branch};
use crate::engine::{Error, blocking};
use crate::provider::ModelRef;
use crate::request::{self, Budget};

use crate::chat::media::Artwork;
use crate::learning::{Lesson, Step};
use crate::tool::prompt::{Prompt, Reply};
use crate::tool::{self, Need, Toolbox};

const MOST_FAILURE_REMINDERS: u32 = 4;
/// Rounds of other work between two reminders of open tasks.
const TODO_INTERVAL: u32 = 3;

#[derive(Default)]
pub struct Rounds {
    failures_in_a_row: HashMap<String, u32>,
    failure_reminders: u32,
    since_tasks: u32,
}

struct User {
    context: Context,
    chat: Id<Chat>,
    replies: broadcast::Sender<(Id<Prompt>, Reply)>,
    stop: CancellationToken,
}

impl Rounds {
    /// A tool that is running when the user stops is waited for, so that what it changed is recorded.
    pub(super) async fn run(
        &mut self,
        record: &mut Record,
        toolbox: &Toolbox,
        model: &ModelRef,
        calls: Vec<ToolCall>,
        limits: Budget,
        controls: &Controls,
    ) -> Result<(), Error> {
        let mut reminders = Vec::new();
        self.since_tasks += 1;
        for call in calls {
            if controls.stop.is_cancelled() {
                return Ok(());
            }
            record.emit(Event::Phase(super::Phase::Calling(call.clone())));
            let user = User {
                context: record.context().clone(),
                chat: record.chat(),
                replies: controls.replies.clone(),
                stop: controls.stop.clone(),
            };
            let context = record.tool_context(call.clone(), Box::new(user), limits, controls.stop.clone()).await?;
            let mut toolbox = toolbox.clone();
            toolbox.disabled.extend([context.settings.disabled_tools(model), &context.options.disabled_tools].concat());
            toolbox.met.retain(|need| *need != Need::Folder || !context.scope.folders.is_empty());
            let id = context.place.id;
            let tool::Output { result, blobs, follow_up } =
                blocking(move || offload(toolbox.run(&call, &context), id, &context)).await;

            reminders.extend(self.count(
                &result.name,
                result.outcome,
                record.settings().parameters.tool_failure_reminder,
            ));
            self.since_tasks = if result.tasks.is_some() { 0 } else { self.since_tasks };
            record.add_entry(Entry { id, ..record.next(Body::ToolResult(result)) }, blobs).await?;
            // An exercise should be the last thing that the learner sees.
            let is_exercise = matches!(follow_up, Some(Body::Lesson(Lesson { step: Step::Posed, .. })));
            let recap = is_exercise.then(|| recap(record.branch())).flatten();
            for body in recap.map(Body::Recap).into_iter().chain(follow_up) {
                record.add(body).await?;
            }
        }
        reminders.extend(self.todo_reminder(record));
        for reminder in reminders.into_iter().filter(|_| !controls.stop.is_cancelled()) {
            record.add(Body::Notice(reminder)).await?;
        }
        Ok(())
    }

    fn count(&mut self, tool: &str, outcome: Outcome, every: u32) -> Option<Notice> {
        let count = self.failures_in_a_row.entry(tool.into()).or_default();
        *count = if outcome == Outcome::Ok { 0 } else { *count + 1 };
        let is_due = *count > 0 && count.is_multiple_of(every) && self.failure_reminders < MOST_FAILURE_REMINDERS;
        self.failure_reminders += u32::from(is_due);
        is_due.then(|| Notice::ToolFailures { tool: tool.into(), count: *count })
    }

    fn todo_reminder(&self, record: &Record) -> Option<Notice> {
        let is_on =
            record.options().todo_reminder.map_or(record.settings().tools.todo_reminder, |switch| switch == Switch::On);
        let open: Vec<String> = branch::tasks(record.branch())
            .iter()
            .filter(|task| task.is_pending())
            .map(|task| format!("{}. {}", task.id, task.title))
            .collect();
        (is_on && self.since_tasks % TODO_INTERVAL == 1 && !open.is_empty()).then_some(Notice::OpenTasks(open))
    }
}

/// Only the beginning of a large result stays in the context, with the entry's id as the handle for the rest.
fn offload(mut output: tool::Output, handle: Id<Entry>, context: &tool::Context) -> tool::Output {
    let tool::Output { result, blobs, .. } = &mut output;
    if let Some(beginning) = request::offloaded(&result.text, context.kept(&result.text).len(), handle) {
        result.full = Some(blobs.add(std::mem::replace(&mut result.text, beginning)));
    }
    output
}

/// Of all that the response has done since its last recap, if there is anything to tell.
pub fn recap(branch: &[Entry]) -> Option<Recap> {
    let response = branch::response(branch);
    let recent =
        &response[response.iter().rposition(|entry| matches!(entry.body, Body::Recap(_))).map_or(0, |at| at + 1)..];
    let changes = branch::changes(recent);
    let files = change::names(changes.iter().map(|(_, change)| *change)).len();
    let can_be_undone = changes.iter().any(|(_, change)| change.can_be_undone() && !change.is_of_folder());

    let is_placed = |token: &str| {
        recent.iter().any(
            |entry| matches!(&entry.body, Body::Answer(answer) if crate::artifact::prose_mentions(&answer.text, token)),
        )
    };
    let recap = Recap {
        calls: branch::results(recent).count(),
        failed: branch::results(recent).filter(|result| result.outcome != Outcome::Ok).count(),
        files,
        changes: if can_be_undone { changes.iter().map(|(made, _)| *made).collect() } else { Vec::new() },
        unplaced: branch::arts(recent)
            .filter(|art| matches!(art.work, Artwork::Chart { .. }) && !is_placed(&art.token()))
            .map(|art| art.number)
            .collect(),
    };
    (recap.calls > 1 || recap.files > 0 || !recap.unplaced.is_empty()).then_some(recap)
}

impl tool::User for User {
    fn ask(&self, prompt: Prompt) -> Reply {
        let (id, mut replies) = (Id::random(), self.replies.subscribe());
        self.context.emit(self.chat, Event::Asked(id, prompt));
        let reply = async {
            loop {
                if let Ok((answered, reply)) = replies.recv().await
                    && answered == id
                {
                    return reply;
                }
            }
        };
        Handle::current().block_on(self.stop.run_until_cancelled(reply)).unwrap_or(Reply::Decline)
    }

    fn show(&self, text: String) {
        self.context.emit(self.chat, Event::ToolOutput(text));
    }

    fn show_copying(&self, percent: u8) {
        self.context.emit(self.chat, Event::Phase(super::Phase::Copying { percent }));
    }
}
