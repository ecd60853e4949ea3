//! From a branch to a request. Pure, and until a compression a longer branch only adds to the end of it, so prompt
//! caches hit.

#[cfg(test)]
mod tests;

use jiff::civil::Date;

use super::budget::{self, Budget};
use super::history::History;
use super::media::Media;
use super::{Part, Reply, Request, Thinking, Tool, ToolOutput};
use crate::chat::entry::{Answer, Body, End, Message, Notice, Outcome, Rung, ToolCall};
use crate::chat::media::Artwork;
use crate::chat::{Chat, Entry, Id};
use crate::compression::{self, Window};
use crate::files::Digest;
use crate::provider::{Capabilities, Kind, ModelRef};
use crate::scope::{Access, Scope};
use crate::settings::Parameters;
use crate::store::Blobs;

const SYSTEM: &str = include_str!("../../prompts/system.md");
const FOLDERS: &str = include_str!("../../prompts/folders.md");
const ANSWER_NOW: &str = include_str!("../../prompts/answer-now.md");
const NO_RESULT: &str = include_str!("../../prompts/no-result.md");
const TOOL_FAILURES: &str = include_str!("../../prompts/tool-failures.md");
const OPEN_TASKS: &str = include_str!("../../prompts/open-tasks.md");
const REDONE: &str = include_str!("../../prompts/redone.md");
const UNDONE: &str = include_str!("../../prompts/undone.md");
const HANDOVER: &str = include_str!("../../prompts/handover.md");
const TRIMMED: &str = include_str!("../../prompts/trimmed.md");

// Shares of the usable budget.
const PINNED_SHARE: f64 = 0.08;
const NAMES_SHARE: f64 = 0.03;
const ROUND_SHARE: f64 = 0.3;
const REMINDER_SHARE: f64 = 0.1;
/// A larger newest message is still sent whole, so the other shares shrink to what it leaves.
const LARGE_MESSAGE_SHARE: f64 = 0.25;
/// For the system message, the handover's own words, and the marks where results are cut.
const FIXED_TOKENS: usize = 350;

/// All that a request depends on beside the branch.
#[derive(Debug, Clone)]
pub struct Plan<'a> {
    pub chat: Id<Chat>,
    pub model: &'a ModelRef,
    pub kind: Kind,
    pub capabilities: Capabilities,
    pub parameters: &'a Parameters,
    /// Added to the system message: the tutor's role, rules and skills.
    pub briefing: String,
    pub scope: &'a Scope,
    /// Those that [`needed_blobs`] names.
    pub blobs: &'a Blobs,
    pub tools: Vec<Tool>,
    pub thinking: Thinking,
    pub ask_for_usage: bool,
}

pub struct Builder<'a> {
    branch: &'a [Entry],
    plan: Plan<'a>,
    limits: Budget,
    /// At most 1.
    squeeze: f64,
    window: Window<'a>,
    // Before these positions something is left out.
    opaque_from: usize,
    media_from: usize,
    results_from: usize,
}

pub fn needed_blobs(branch: &[Entry], capabilities: Capabilities) -> Vec<Digest> {
    let newest = branch.iter().rposition(|entry| matches!(entry.body, Body::User(_)));
    let sent = newest.into_iter().chain(Window::of(branch).start..branch.len());
    sent.flat_map(|at| branch[at].body.blobs_for_model(capabilities)).collect()
}

impl<'a> Builder<'a> {
    pub fn new(branch: &'a [Entry], plan: Plan<'a>) -> Self {
        let last = |is_it: fn(&Body) -> bool| branch.iter().rposition(|entry| is_it(&entry.body)).unwrap_or(0);
        let pruned = branch.iter().rev().find_map(|entry| match entry.body {
            Body::Notice(Notice::Pruned { kept_from }) => branch.iter().rposition(|entry| entry.id == kept_from),
            _ => None,
        });
        let media_dropped = last(|body| *body == Body::Notice(Notice::MediaDropped));
        let builder = Self {
            squeeze: 1.0,
            limits: Budget::empty(plan.capabilities, max_output_tokens(&plan)),
            window: Window::of(branch),
            // A signature is bound to all before it, so it is void once any of that has changed.
            opaque_from: last(|body| {
                matches!(
                    body,
                    Body::Report(_)
                        | Body::Notice(
                            Notice::ReasoningDropped
                                | Notice::Trimmed { .. }
                                | Notice::Pruned { .. }
                                | Notice::MediaDropped
                        )
                )
            }),
            media_from: branch[..media_dropped]
                .iter()
                .rposition(|entry| matches!(entry.body, Body::User(_)))
                .unwrap_or(0),
            results_from: pruned.unwrap_or(0),
            branch,
            plan,
        };
        Self { squeeze: builder.squeeze(), ..builder }
    }

    fn squeeze(&self) -> f64 {
        let newest =
            self.branch.iter().rposition(|entry| matches!(entry.body, Body::User(_))).map_or(0, |at| self.tokens(at));
        if newest <= self.limits.share(LARGE_MESSAGE_SHARE) {
            return 1.0;
        }
        let room = self.limits.usable.saturating_sub(newest + budget::tool_tokens(&self.plan.tools) + FIXED_TOKENS);
        (room as f64 / self.limits.share(1.0 - LARGE_MESSAGE_SHARE).max(1) as f64).min(1.0)
    }

    fn share(&self, share: f64) -> usize {
        self.limits.share(share * self.squeeze)
    }

    pub fn request(&self) -> Request {
        let carried = compression::carried(self.branch);
        let (mut history, mut day) = (History::default(), carried.first_day);
        if self.window.start > 0 || self.window.report.is_some() {
            self.add_handover(&mut history, &carried);
        }
        let newest = self.branch.iter().rposition(|entry| matches!(entry.body, Body::User(_)));
        // The newest message is sent even when it has been folded, and with it what it recalled.
        let folded = newest.into_iter().flat_map(|newest| newest..self.window.start);
        let folded = folded.filter(|at| matches!(self.branch[*at].body, Body::User(_) | Body::Reminder(_)));
        for at in folded.chain(self.window.start..self.branch.len()) {
            if let Body::User(Message { day: Some(today), .. }) = self.branch[at].body
                && day.replace(today) != Some(today)
            {
                history.add_text(format!("({})", today_is(today)));
            }
            self.add(&mut history, at);
        }

        let plan = &self.plan;
        let system = [
            SYSTEM.to_owned(),
            self.folders(),
            plan.briefing.clone(),
            carried.first_day.map(today_is).unwrap_or_default(),
        ];
        Request {
            model: plan.model.model.clone(),
            capabilities: plan.capabilities,
            system: system
                .iter()
                .map(|part| part.trim())
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("\n\n"),
            turns: history.finish(),
            tools: plan.tools.clone(),
            max_output_tokens: max_output_tokens(plan),
            temperature: plan.parameters.temperature,
            thinking: plan.thinking,
            ask_for_usage: plan.ask_for_usage,
            cache_key: plan.chat.to_string(),
        }
    }

    /// What one entry adds to the request, uncorrected.
    pub fn tokens(&self, at: usize) -> usize {
        match &self.branch[at].body {
            Body::User(_) | Body::Reminder(_) | Body::Lesson(_) => {
                let mut alone = History::default();
                self.add(&mut alone, at);
                alone.tokens()
            }
            Body::Answer(answer) => {
                4 + budget::estimate(&answer.text)
                    + answer.calls.iter().map(|call| budget::estimate(&call.arguments)).sum::<usize>()
            }
            Body::ToolResult(result) if at >= self.results_from => {
                8 + budget::estimate(&result.text).min(self.share(ROUND_SHARE))
                    + result.screenshot().map_or(0, |_| budget::TOKENS_PER_PICTURE)
            }
            _ => 0,
        }
    }

    /// What the user has to be told about the newest message's attachments.
    pub fn notices(&self) -> Vec<Notice> {
        crate::chat::branch::messages(self.branch)
            .next_back()
            .map(|message| self.media(usize::MAX).of(message).1)
            .unwrap_or_default()
    }

    fn media(&self, at: usize) -> Media<'a> {
        static NONE: Blobs = Blobs::EMPTY;
        let blobs = if at >= self.media_from { self.plan.blobs } else { &NONE };
        Media { blobs, capabilities: self.plan.capabilities, usable_tokens: self.limits.usable }
    }

    fn folders(&self) -> String {
        let scope = self.plan.scope;
        if scope.folders.is_empty()
            || !self.plan.tools.iter().any(|tool| tool.name.starts_with("local_") || tool.name == "run_script")
        {
            return String::new();
        }
        let folders = scope.folders.iter().map(|folder| {
            format!(
                "- {}{}\n",
                folder.path.display(),
                if folder.access == Access::ReadOnly { " (read-only)" } else { "" }
            )
        });
        let working = scope.working.iter().map(|working| format!("Working folder: {}", working.display()));
        [FOLDERS.to_owned()].into_iter().chain(folders).chain(working).collect()
    }

    /// Each part is capped, or pinned text could leave a compression nothing to free.
    fn add_handover(&self, history: &mut History, carried: &crate::chat::entry::Carried) {
        let capped = |text: &str, share| {
            let beginning = self.limits.beginning(text, self.share(share));
            format!("{beginning}{}", if beginning.len() < text.len() { "…" } else { "" })
        };
        // As they were at the report, so that this beginning stays the same. Later ones are in the messages.
        let listed = self.window.report.map_or(carried, |report| &report.carried);
        let names = |label: &str, names: &[String]| {
            let newest_first: Vec<&str> = names.iter().rev().map(String::as_str).collect();
            if names.is_empty() {
                String::new()
            } else {
                format!("{label}: {}", capped(&newest_first.join(", "), NAMES_SHARE))
            }
        };

        history.add_text(HANDOVER.trim());
        history.add_text(format!(
            "<first_message history_read_index=\"0\">\n{}\n</first_message>",
            capped(&carried.first_message, PINNED_SHARE)
        ));
        if let Some(report) = self.window.report {
            let bytes = self.limits.beginning(&report.text, self.share(compression::REPORT_SHARE)).len();
            history.add_text(format!("<report>\n{}\n</report>", compression::shortened(&report.text, bytes)));
            history.add_text(names("The task in progress", report.active_task.as_slice()));
        }
        history.add_text(names("Files that you have changed", &listed.changed_files));
        history.add_text(names("Attached documents, for document_read", &listed.documents));
        if self.window.start > self.window.unreported {
            history.add_text(TRIMMED.trim());
        }
        history.add_text("(End of the history.)");
    }

    fn add(&self, history: &mut History, at: usize) {
        match &self.branch[at].body {
            Body::User(message) => {
                self.media(at).of(message).0.into_iter().for_each(|part| history.add_part(part));
                history.add_text(&message.text);
            }
            Body::Answer(answer) if !is_superseded(answer, &self.branch[at + 1..]) => {
                self.add_answer(history, answer, at)
            }
            Body::Notice(Notice::ReasoningRetry(Rung::Hint)) => history.add_aside(ANSWER_NOW),
            Body::Notice(Notice::ToolFailures { tool, count }) => {
                history.add_aside(&TOOL_FAILURES.replace("{count}", &count.to_string()).replace("{tool}", tool))
            }
            Body::Notice(Notice::OpenTasks(tasks)) => history.add_aside(&format!("{OPEN_TASKS}{}", tasks.join("\n"))),
            Body::Notice(Notice::Undone { names, .. }) => {
                history.add_aside(&UNDONE.replace("{names}", &names.join(", ")))
            }
            Body::Notice(Notice::Redone { names, .. }) => {
                history.add_aside(&REDONE.replace("{names}", &names.join(", ")))
            }
            Body::Reminder(text) => history.add_aside(self.limits.beginning(text, self.share(REMINDER_SHARE))),
            Body::Lesson(lesson) => lesson.for_model().iter().for_each(|told| history.add_aside(told)),
            Body::Answer(_)
            | Body::ToolResult(_)
            | Body::Notice(_)
            | Body::Recap(_)
            | Body::Report(_)
            | Body::Plan(_) => {}
        }
    }

    fn add_answer(&self, history: &mut History, answer: &Answer, at: usize) {
        let outputs =
            answer.calls.iter().map(|call| self.output(call, at, self.share(ROUND_SHARE) / answer.calls.len()));
        if self.plan.tools.is_empty() && !answer.calls.is_empty() {
            // Providers refuse calls in a request that has no tools, so they are told as text.
            let calls =
                answer.calls.iter().map(|call| format!("(I called the tool {} with {}.)", call.name, call.arguments));
            let lines: Vec<_> = std::iter::once(answer.text.clone()).chain(calls).collect();
            history.add_reply(Reply { text: lines.join("\n").trim().into(), ..Reply::default() });
            for output in outputs {
                history.add_text(format!("(The tool {} returned: {})", output.name, output.text));
                output.images.into_iter().for_each(|image| history.add_part(Part::Image(image)));
            }
            return;
        }

        let is_own = answer.model.as_ref() == Some(self.plan.model);
        let opaque =
            answer.opaque.as_ref().filter(|opaque| is_own && at >= self.opaque_from && opaque.kind == self.plan.kind);
        history.add_reply(Reply {
            text: answer.text.clone(),
            thinking: if is_own { answer.thinking.clone() } else { String::new() },
            calls: answer.calls.clone(),
            opaque: opaque.map(|opaque| opaque.data.clone()),
        });
        history.add_results(outputs.collect());
    }

    /// A result was cut to size when it was made, but the model may be a smaller one now.
    fn output(&self, call: &ToolCall, answer: usize, tokens: usize) -> ToolOutput {
        let mut round = (answer + 1..self.branch.len())
            .take_while(|at| !matches!(self.branch[*at].body, Body::User(_) | Body::Answer(_)));
        let found = round.find_map(|at| match &self.branch[at].body {
            Body::ToolResult(result) if result.call == call.id => Some((at, result)),
            _ => None,
        });
        let missing = ToolOutput {
            call: call.id.clone(),
            name: call.name.clone(),
            outcome: Outcome::Error,
            text: NO_RESULT.trim().into(),
            images: Vec::new(),
        };
        let Some((at, result)) = found else { return missing };

        let tokens = if at < self.results_from { 0 } else { tokens };
        let text =
            super::offloaded(&result.text, self.limits.beginning(&result.text, tokens).len(), self.branch[at].id);
        let screenshot = result.art.iter().filter_map(|art| {
            if let Artwork::Screenshot(image) = &art.work { self.media(at).image(image) } else { None }
        });
        ToolOutput {
            outcome: result.outcome,
            text: text.unwrap_or_else(|| result.text.clone()),
            images: screenshot.collect(),
            ..missing
        }
    }
}

fn max_output_tokens(plan: &Plan<'_>) -> Option<u32> {
    let limit = plan.capabilities.output_limit.unwrap_or(u32::MAX);
    plan.parameters.max_output_tokens.filter(|tokens| *tokens > 0).map(|tokens| tokens.min(limit))
}

/// An answer that broke off stays in the chat, but its retry takes its place for the model.
fn is_superseded(answer: &Answer, later: &[Entry]) -> bool {
    let next = later.iter().map(|entry| &entry.body).find(|body| matches!(body, Body::User(_) | Body::Answer(_)));
    answer.end != End::Complete && answer.calls.is_empty() && matches!(next, None | Some(Body::Answer(_)))
}

fn today_is(day: Date) -> String {
    format!("Today is {}.", day.strftime("%A, %Y-%m-%d"))
}
