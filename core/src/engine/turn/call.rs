//! One tool call. The tool blocks on a thread of its own, and reaches the turn only through a channel.

use std::sync::atomic::Ordering;

use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::{Controls, Event, Phase, Record, Turn};
use crate::base::blocking;
use crate::chat::entry::{Body, Outcome, ToolCall, ToolResult};
use crate::chat::{Blobs, Entry, Id, branch};
use crate::context::budget::{self, Budget};
use crate::engine::{Context, Error};
use crate::store::Store;
use crate::tool::prompt::{Prompt, Reply};
use crate::tool::{self, Need};

struct Line {
    sender: mpsc::UnboundedSender<FromTool>,
    controls: Controls,
}

enum FromTool {
    Event(Event),
    StandIn(ToolResult, oneshot::Sender<Result<(), Error>>),
}

impl Turn<'_> {
    /// Stores the result, and returns it with the entry that is to follow it. A stop waits for the tool, so that what
    /// it has changed is recorded.
    pub(super) async fn call(&mut self, call: ToolCall, limits: Budget) -> Result<(ToolResult, Option<Body>), Error> {
        self.record.emit(Event::Phase(Phase::Calling(call.clone())));
        let (place, (sender, mut from_tool)) =
            (self.record.next(Body::ToolResult(ToolResult::default())), mpsc::unbounded_channel());
        let context = self.tool_context(place.id, Line { sender, controls: self.controls.clone() }, limits).await?;
        let mut toolbox = self.outfit.toolbox.clone();
        toolbox.disabled.extend(
            [context.settings.disabled_tools(&self.outfit.partner.model), &context.options.disabled_tools].concat(),
        );
        toolbox.met.retain(|need| match need {
            Need::Folder => !context.scope.folders.is_empty(),
            Need::Web | Need::WebSearch => context.settings.web.is_on_for(&context.options),
            _ => true,
        });

        let ToolCall { id, name, .. } = call.clone();
        let is_recalled = tool::kind(&name) == tool::Kind::Recall;
        let answering = |result| ToolResult { call: id.clone(), name: name.clone(), is_recalled, ..result };
        let entry = |result| Entry { body: Body::ToolResult(result), ..place.clone() };
        let serve = async {
            while let Some(message) = from_tool.recv().await {
                match message {
                    FromTool::Event(event) => self.record.emit(event),
                    FromTool::StandIn(result, stored) => {
                        let running = entry(answering(ToolResult { outcome: Outcome::Running, ..result }));
                        let _ = stored.send(self.record.save(running, Blobs::EMPTY).await.map(drop));
                    }
                }
            }
        };
        let (output, ()) = tokio::join!(blocking(move || offloaded(toolbox.run(&call, &context), &context)), serve);
        let is_unanswered = tool::kind(&name) == tool::Kind::Question && output.result.outcome != Outcome::Ok;
        if is_unanswered && self.controls.is_leaving.load(Ordering::Relaxed) {
            return Err(Error::Stopped);
        }
        let result = answering(output.result);
        self.record.add_entry(entry(result.clone()), output.blobs).await?;
        Ok((result, output.follow_up))
    }

    /// With the permissions of this moment, which the user may have changed since the turn began.
    async fn tool_context(&self, entry: Id<Entry>, line: Line, limits: Budget) -> Result<tool::Context, Error> {
        let Context { home, program, servers, clock, live_settings, memory, .. } = self.record.context.clone();
        let (chat, branch, stop) = (self.record.chat(), self.record.branch().clone(), self.controls.stop.clone());
        let gather = move |store: &Store| {
            let (settings, options, store, turn) =
                (live_settings.latest(), store.chat(chat)?.options, store.clone(), Box::new(line));
            let scope = tool::scope(&home, &settings, &options);
            Ok(tool::Context {
                chat,
                branch,
                entry,
                options,
                settings,
                scope,
                store,
                home,
                program,
                servers,
                clock,
                memory,
                limits,
                turn,
                stop,
            })
        };
        self.record.context.with_store(gather).await
    }
}

/// Stores the result that the questions would have had without a restart. Declining them stops the turn.
pub(super) async fn answer_open(record: &mut Record, reply: Reply) -> Result<(), Error> {
    let open = branch::open_call(record.branch()).cloned().zip(tool::open_questions(record.branch()));
    let (ToolCall { id, name, .. }, questions) = open.ok_or(Error::Stopped)?;
    let result = tool::answered(&questions, reply).unwrap_or_else(tool::Output::failure).result;
    let outcome = result.outcome;
    record.add(Body::ToolResult(ToolResult { call: id, name, ..result })).await?;
    if outcome == Outcome::Ok { Ok(()) } else { Err(Error::Stopped) }
}

/// Only the beginning of a large result stays in the context, with the entry's id as the handle for the rest.
fn offloaded(mut output: tool::Output, context: &tool::Context) -> tool::Output {
    let tool::Output { result, blobs, .. } = &mut output;
    if let Some(beginning) = budget::offloaded(&result.text, context.kept(&result.text).len(), context.entry) {
        result.full = Some(blobs.add(std::mem::replace(&mut result.text, beginning)));
    }
    output
}

impl Line {
    fn emit(&self, event: Event) {
        // The turn listens for as long as the tool runs.
        let _ = self.sender.send(FromTool::Event(event));
    }
}

impl tool::Turn for Line {
    fn ask(&self, prompt: Prompt) -> Reply {
        let (id, mut replies) = (Id::random(), self.controls.replies.subscribe());
        self.emit(Event::Asked(id, prompt));
        let reply = async {
            loop {
                if let Ok((answered, reply)) = replies.recv().await
                    && answered == id
                {
                    return reply;
                }
            }
        };
        Handle::current().block_on(self.controls.unless_stopped(reply)).unwrap_or(Reply::Decline)
    }

    fn show(&self, text: String) {
        self.emit(Event::ToolOutput(text));
    }

    fn show_copying(&self, percent: u8) {
        self.emit(Event::Phase(Phase::Copying { percent }));
    }

    fn stand_in(&self, result: ToolResult) -> Result<(), String> {
        let (stored, answer) = oneshot::channel();
        let _ = self.sender.send(FromTool::StandIn(result, stored));
        answer.blocking_recv().unwrap_or(Err(Error::Stopped)).map_err(|error| error.to_string())
    }
}
