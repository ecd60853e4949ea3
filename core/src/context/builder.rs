//! From a branch to a request. Pure, and until a compression a longer branch only adds to the end of it, so prompt
//! caches hit.

mod history;
mod media;
mod preamble;
#[cfg(test)]
mod tests;

pub(crate) use preamble::paragraphs;

use self::history::History;
use self::media::{Media, blobs_for};
use crate::chat::entry::{Answer, Body, End, Message, Notice, Outcome, Rung, ToolCall};
use crate::chat::provider::{Kind, ModelRef};
use crate::chat::{Blobs, Chat, Digest, Entry, Id, branch};
use crate::context::budget::{self, Budget};
use crate::context::compression::Verbatim;
use crate::context::sequel;
use crate::host::scope::Scope;
use crate::model::provider::Capabilities;
use crate::model::provider::request::{Part, Reply, Request, Thinking, Tool, ToolOutput};
use crate::settings::Parameters;

const ANSWER_NOW: &str = include_str!("../../prompts/answer-now.md");
const HEARD_NOTHING: &str = include_str!("../../prompts/heard-nothing.md");
const HEARD_UNTIL: &str = include_str!("../../prompts/heard-until.md");
const READ_ALOUD: &str = include_str!("../../prompts/read-aloud.md");
const READ_SILENTLY: &str = include_str!("../../prompts/read-silently.md");
const NO_RESULT: &str = include_str!("../../prompts/no-result.md");
const TOOL_FAILURES: &str = include_str!("../../prompts/tool-failures.md");
const OPEN_TASKS: &str = include_str!("../../prompts/open-tasks.md");
const REDONE: &str = include_str!("../../prompts/redone.md");
const UNDONE: &str = include_str!("../../prompts/undone.md");

// Shares of the usable budget.
const ROUND_SHARE: f64 = 0.3;
const REMINDER_SHARE: f64 = 0.1;
/// A larger message is still sent whole, so the other shares shrink to what it leaves.
const LARGE_MESSAGE_SHARE: f64 = 0.25;
/// For the system message, the handover's own words, and the marks where results are cut.
const FIXED_TOKENS: usize = 350;

/// All that a request depends on beside the branch.
#[derive(Debug, Clone)]
pub(crate) struct Inputs<'a> {
    pub chat: Id<Chat>,
    pub model: &'a ModelRef,
    pub kind: Kind,
    pub capabilities: Capabilities,
    pub parameters: &'a Parameters,
    pub briefing: Instructions,
    /// If any of the tools reaches the shared folders.
    pub scope: Option<&'a Scope>,
    /// Those that [`needed_blobs`] names.
    pub blobs: &'a Blobs,
    pub tools: Vec<Tool>,
    pub thinking: Thinking,
    pub ask_for_usage: bool,
    /// Below the user's own.
    pub output_cap: Option<u32>,
    /// Leaves out all reasoning, and the pictures and files of earlier messages.
    pub is_simplified: bool,
    /// An answer that was cut off, and that the model is to go on with.
    pub sequel_to: Option<Id<Entry>>,
}

/// The tutor's role, rules and skills.
#[derive(Debug, Clone, Default)]
pub(crate) struct Instructions {
    pub for_all_chats: String,
    pub for_this_chat: String,
}

pub(crate) struct Builder<'a> {
    branch: &'a [Entry],
    inputs: Inputs<'a>,
    limits: Budget,
    verbatim: Verbatim<'a>,
    /// The position of each message that is sent, and the factor for the shares of all in its turn. It is 1 unless
    /// the message is large. No later message changes it, or earlier turns would be rewritten.
    squeezes: Vec<(usize, f64)>,
    /// Earlier answers lose their signatures, which are void once anything before them has changed.
    signatures_from: usize,
    /// Earlier messages lose their pictures and files.
    media_from: usize,
    /// Earlier tool results shrink to their handles.
    results_from: usize,
}

pub(crate) fn needed_blobs(branch: &[Entry], capabilities: Capabilities) -> Vec<Digest> {
    Verbatim::of(branch).sent(branch).flat_map(|at| blobs_for(&branch[at].body, capabilities)).collect()
}

impl<'a> Builder<'a> {
    pub(crate) fn new(branch: &'a [Entry], inputs: Inputs<'a>) -> Self {
        let (mut signatures_from, mut media_from, mut results_from) = (0, 0, 0);
        for (at, entry) in branch.iter().enumerate() {
            match &entry.body {
                Body::Notice(Notice::MediaDropped) => media_from = branch::newest_message(&branch[..at]).unwrap_or(0),
                Body::Notice(Notice::Pruned { kept_from }) => {
                    results_from = branch.iter().position(|it| it.id == *kept_from).unwrap_or(0)
                }
                Body::Report(_) | Body::Notice(Notice::ReasoningDropped | Notice::Trimmed { .. }) => {}
                _ => continue,
            }
            signatures_from = at;
        }
        if inputs.is_simplified {
            (signatures_from, media_from) = (branch.len(), branch::newest_message(branch).unwrap_or(0));
        }
        let (limits, verbatim) = (Budget::empty(inputs.capabilities, max_output_tokens(&inputs)), Verbatim::of(branch));
        let builder =
            Self { branch, inputs, limits, verbatim, squeezes: Vec::new(), signatures_from, media_from, results_from };
        let messages = verbatim.sent(branch).filter(|at| branch[*at].body.message().is_some());
        Self { squeezes: messages.map(|at| (at, builder.squeeze(at))).collect(), ..builder }
    }

    pub(crate) fn request(&self) -> Request {
        let (mut history, mut day) = (History::default(), self.first_day());
        let mut is_read_aloud = false;
        if self.is_system_shared() {
            history.add_text(self.chats_own_preamble());
        }
        self.add_handover(&mut history);
        for at in self.verbatim.sent(self.branch) {
            if let Body::User(Message { day: Some(today), .. }) = self.branch[at].body
                && day.replace(today) != Some(today)
            {
                history.add_text(format!("({})", preamble::today_is(today)));
            }
            if let Body::User(Message { talk, .. }) = &self.branch[at].body
                && std::mem::replace(&mut is_read_aloud, talk.is_read_aloud) != is_read_aloud
            {
                history.add_text(if is_read_aloud { READ_ALOUD } else { READ_SILENTLY }.trim());
            }
            self.add(&mut history, at);
        }
        let inputs = &self.inputs;
        Request {
            model: inputs.model.model.clone(),
            capabilities: inputs.capabilities,
            system: self.system_message(),
            is_system_shared: self.is_system_shared(),
            turns: history.finish(),
            tools: inputs.tools.clone(),
            max_output_tokens: max_output_tokens(inputs),
            temperature: inputs.parameters.temperature,
            thinking: inputs.thinking,
            ask_for_usage: inputs.ask_for_usage,
            cache_key: inputs.chat.to_string(),
        }
    }

    /// What one entry adds to the request, uncorrected.
    pub(crate) fn tokens(&self, at: usize) -> usize {
        match &self.branch[at].body {
            Body::User(_) | Body::Reminder(_) | Body::Lesson(_) => {
                let mut alone = History::default();
                self.add(&mut alone, at);
                alone.tokens()
            }
            Body::Answer(answer) => budget::reply_tokens(&answer.text, &answer.calls),
            Body::ToolResult(result) if at >= self.results_from => {
                let text = budget::estimate(&result.text).min(self.share(at, ROUND_SHARE));
                2 * budget::TOKENS_PER_TURN + text + result.pictures().count() * budget::TOKENS_PER_PICTURE
            }
            _ => 0,
        }
    }

    /// Whether pictures or files from before the newest message are sent.
    pub(crate) fn has_earlier_media(&self) -> bool {
        let earlier = self.media_from..branch::newest_message(self.branch).unwrap_or(0);
        let has_media = |at: usize| !blobs_for(&self.branch[at].body, self.inputs.capabilities).is_empty();
        self.verbatim.sent(self.branch).any(|at| earlier.contains(&at) && has_media(at))
    }

    /// What the user has to be told about the newest message's attachments.
    pub(crate) fn notices(&self) -> Vec<Notice> {
        branch::messages(self.branch)
            .next_back()
            .map(|message| self.media(usize::MAX).of(message).1)
            .unwrap_or_default()
    }

    fn squeeze(&self, message: usize) -> f64 {
        let tokens = self.tokens(message);
        if tokens <= self.limits.share(LARGE_MESSAGE_SHARE) {
            return 1.0;
        }
        let room = self.limits.usable.saturating_sub(tokens + budget::tool_tokens(&self.inputs.tools) + FIXED_TOKENS);
        (room as f64 / self.limits.share(1.0 - LARGE_MESSAGE_SHARE).max(1) as f64).min(1.0)
    }

    /// In tokens, for something at this position.
    fn share(&self, at: usize, share: f64) -> usize {
        let earlier = &self.squeezes[..self.squeezes.partition_point(|(message, _)| *message <= at)];
        self.limits.share(share * earlier.last().map_or(1.0, |(_, squeeze)| *squeeze))
    }

    fn media(&self, at: usize) -> Media<'a> {
        static NONE: Blobs = Blobs::EMPTY;
        let blobs = if at >= self.media_from { self.inputs.blobs } else { &NONE };
        Media { blobs, capabilities: self.inputs.capabilities, usable_tokens: self.limits.usable }
    }

    fn add(&self, history: &mut History, at: usize) {
        match &self.branch[at].body {
            Body::User(message) => {
                self.media(at).of(message).0.into_iter().for_each(|part| history.add_part(part));
                match message.talk.heard_until.as_deref() {
                    Some("") => history.add_text(HEARD_NOTHING.trim()),
                    Some(words) => history.add_text(HEARD_UNTIL.trim().replace("{words}", words)),
                    None => {}
                }
                history.add_text(&message.text);
            }
            Body::Answer(answer) if self.inputs.sequel_to == Some(self.branch[at].id) => {
                history.add_reply(Reply { text: answer.text.clone(), ..Reply::default() });
                history.add_text(sequel::prompt(&answer.text));
            }
            Body::Answer(answer) if !is_superseded(answer, &self.branch[at + 1..]) => {
                self.add_answer(history, answer, at)
            }
            Body::Notice(Notice::ReasoningRetry(Rung::Hint)) => history.add_aside(ANSWER_NOW),
            Body::Notice(Notice::ToolFailures { tool, count }) => history
                .add_to_failure(tool, &TOOL_FAILURES.replace("{count}", &count.to_string()).replace("{tool}", tool)),
            Body::Notice(Notice::OpenTasks(tasks)) => history.add_aside(&format!("{OPEN_TASKS}{}", tasks.join("\n"))),
            Body::Notice(Notice::Undone { names, .. }) => {
                history.add_aside(&UNDONE.replace("{names}", &names.join(", ")))
            }
            Body::Notice(Notice::Redone { names, .. }) => {
                history.add_aside(&REDONE.replace("{names}", &names.join(", ")))
            }
            Body::Reminder(text) => history.add_aside(self.limits.beginning(text, self.share(at, REMINDER_SHARE))),
            Body::Lesson(lesson) => history.add_aside(&lesson.for_model().unwrap_or_default()),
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
            answer.calls.iter().map(|call| self.output(call, at, self.share(at, ROUND_SHARE) / answer.calls.len()));
        if self.inputs.tools.is_empty() && !answer.calls.is_empty() {
            // Providers refuse calls in a request that has no tools, so they are told as text.
            let mut text = answer.text.clone();
            text.extend(
                answer.calls.iter().map(|call| format!("\n(I called the tool {} with {}.)", call.name, call.arguments)),
            );
            history.add_reply(Reply { text: text.trim().into(), ..Reply::default() });
            for output in outputs {
                history.add_text(format!("(The tool {} returned: {})", output.name, output.text));
                output.images.into_iter().for_each(|image| history.add_part(Part::Image(image)));
            }
            return;
        }

        let mut reply = Reply { text: answer.text.clone(), calls: answer.calls.clone(), ..Reply::default() };
        if answer.model.as_ref() == Some(self.inputs.model) {
            let opaque =
                answer.opaque.as_ref().filter(|opaque| at >= self.signatures_from && opaque.kind == self.inputs.kind);
            (reply.thinking, reply.opaque) = (answer.thinking.clone(), opaque.map(|opaque| opaque.data.clone()));
        }
        history.add_reply(reply);
        history.add_results(outputs.collect());
    }

    /// A result was cut to size when it was made, but the model may be a smaller one now.
    fn output(&self, call: &ToolCall, answer: usize, tokens: usize) -> ToolOutput {
        let (outcome, text, images) = (Outcome::Error, NO_RESULT.trim().into(), Vec::new());
        let missing = ToolOutput { call: call.id.clone(), name: call.name.clone(), outcome, text, images };
        for (at, entry) in self.branch.iter().enumerate().skip(answer + 1) {
            match &entry.body {
                Body::ToolResult(result) if result.call == call.id => {
                    let kept = self.limits.beginning(&result.text, if at < self.results_from { 0 } else { tokens });
                    let text =
                        budget::offloaded(&result.text, kept.len(), entry.id).unwrap_or_else(|| result.text.clone());
                    let images = Vec::from_iter(result.pictures().filter_map(|image| self.media(at).image(image)));
                    return ToolOutput { outcome: result.outcome, text, images, ..missing };
                }
                Body::User(_) | Body::Answer(_) => break,
                _ => {}
            }
        }
        missing
    }
}

fn max_output_tokens(inputs: &Inputs<'_>) -> Option<u32> {
    let limit = inputs.capabilities.output_limit.unwrap_or(u32::MAX);
    let caps = [inputs.parameters.max_output_tokens.filter(|tokens| *tokens > 0), inputs.output_cap];
    caps.into_iter().flatten().min().map(|tokens| tokens.min(limit))
}

/// An answer that broke off stays in the chat, but its retry takes its place for the model.
fn is_superseded(answer: &Answer, later: &[Entry]) -> bool {
    let next = later.iter().map(|entry| &entry.body).find(|body| matches!(body, Body::User(_) | Body::Answer(_)));
    answer.end != End::Complete && answer.calls.is_empty() && matches!(next, None | Some(Body::Answer(_)))
}
