//! From a branch to a request. Pure, and a longer branch only ever adds to the end of it, so prompt caches hit.

#[cfg(test)]
mod tests;

use jiff::civil::Date;

use super::{Part, Reply, Request, Thinking, Tool, ToolOutput, Turn};
use crate::chat::entry::{Answer, Body, End, Message, Notice, Outcome, Rung, ToolResult};
use crate::chat::{Chat, Entry, Id};
use crate::provider::{Capabilities, Kind, ModelRef};
use crate::settings::Parameters;

const SYSTEM: &str = include_str!("../../prompts/system.md");
const ANSWER_NOW: &str = include_str!("../../prompts/answer-now.md");
const NO_RESULT: &str = include_str!("../../prompts/no-result.md");
/// Stands in for a turn that strict templates demand and the chat lacks.
const NOTHING: &str = "…";

/// All that a request depends on beside the branch.
#[derive(Debug, Clone)]
pub struct Plan<'a> {
    pub chat: Id<Chat>,
    pub model: &'a ModelRef,
    pub kind: Kind,
    pub capabilities: Capabilities,
    pub parameters: &'a Parameters,
    pub tools: Vec<Tool>,
    pub thinking: Thinking,
    pub ask_for_usage: bool,
}

pub fn build(branch: &[Entry], plan: Plan<'_>) -> Request {
    let first_day = branch.iter().find_map(|entry| match &entry.body {
        Body::User(message) => Some(message.day),
        _ => None,
    });
    let stale = branch.iter().rposition(|entry| entry.body == Body::Notice(Notice::ReasoningDropped)).unwrap_or(0);

    let mut history = History { turns: Vec::new(), day: first_day.flatten() };
    for (at, entry) in branch.iter().enumerate() {
        let later = &branch[at + 1..];
        match &entry.body {
            Body::User(message) => history.add_message(message),
            Body::Answer(answer) if !is_superseded(answer, later) => {
                history.add_answer(answer, later, &plan, at >= stale)
            }
            Body::Notice(Notice::ReasoningRetry(Rung::Hint)) => history.add_aside(ANSWER_NOW.trim()),
            Body::Answer(_) | Body::ToolResult(_) | Body::Notice(_) => {}
        }
    }
    if !matches!(history.turns.last(), Some(Turn::User(_) | Turn::Results(_))) {
        history.add_user(NOTHING.into());
    }

    let today = first_day.flatten().map(today);
    let system = [Some(SYSTEM), Some(plan.parameters.instructions.as_str()), today.as_deref()];
    let system: Vec<_> = system.into_iter().flatten().map(str::trim).filter(|part| !part.is_empty()).collect();
    let limit = plan.capabilities.output_limit.unwrap_or(u32::MAX);
    Request {
        model: plan.model.model.clone(),
        capabilities: plan.capabilities,
        system: system.join("\n\n"),
        turns: history.turns,
        tools: plan.tools,
        max_output_tokens: plan
            .parameters
            .max_output_tokens
            .filter(|tokens| *tokens > 0)
            .map(|tokens| tokens.min(limit)),
        temperature: plan.parameters.temperature,
        thinking: plan.thinking,
        ask_for_usage: plan.ask_for_usage,
        cache_key: plan.chat.to_string(),
    }
}

/// An answer that broke off stays in the chat, but its retry takes its place for the model.
fn is_superseded(answer: &Answer, later: &[Entry]) -> bool {
    let next = later.iter().map(|entry| &entry.body).find(|body| !matches!(body, Body::Notice(_)));
    answer.end != End::Complete && answer.calls.is_empty() && matches!(next, None | Some(Body::Answer(_)))
}

fn today(day: Date) -> String {
    format!("Today is {}.", day.strftime("%A, %Y-%m-%d"))
}

struct History {
    turns: Vec<Turn>,
    /// The day that the model was last told.
    day: Option<Date>,
}

impl History {
    fn add_message(&mut self, message: &Message) {
        if let Some(day) = message.day.filter(|day| Some(*day) != self.day) {
            self.day = Some(day);
            self.add_user(format!("({})", today(day)));
        }
        for document in &message.documents {
            self.add_user(format!("<document name={:?}>\n{}\n</document>", document.name, document.text));
        }
        self.add_user(message.text.clone());
    }

    fn add_answer(&mut self, answer: &Answer, later: &[Entry], plan: &Plan<'_>, keeps_opaque: bool) {
        let results: Vec<&ToolResult> = later
            .iter()
            .take_while(|entry| !matches!(entry.body, Body::User(_) | Body::Answer(_)))
            .filter_map(|entry| if let Body::ToolResult(result) = &entry.body { Some(result) } else { None })
            .collect();
        let outputs = answer.calls.iter().map(|call| {
            let result = results.iter().find(|result| result.call == call.id);
            let (outcome, text) =
                result.map_or((Outcome::Error, NO_RESULT.trim()), |result| (result.outcome, &result.text));
            ToolOutput {
                call: call.id.clone(),
                name: call.name.clone(),
                outcome,
                text: text.into(),
                images: Vec::new(),
            }
        });

        if plan.tools.is_empty() && !answer.calls.is_empty() {
            // Providers refuse calls in a request that has no tools, so they are told as text.
            let calls =
                answer.calls.iter().map(|call| format!("(I called the tool {} with {}.)", call.name, call.arguments));
            let lines: Vec<_> = std::iter::once(answer.text.clone()).chain(calls).collect();
            self.add_reply(Reply { text: lines.join("\n").trim().into(), ..Reply::default() });
            outputs.for_each(|output| self.add_user(format!("(The tool {} returned: {})", output.name, output.text)));
            return;
        }

        let is_own = answer.model.as_ref() == Some(plan.model);
        let opaque = answer.opaque.as_ref().filter(|opaque| is_own && keeps_opaque && opaque.kind == plan.kind);
        self.add_reply(Reply {
            text: answer.text.clone(),
            thinking: if is_own { answer.thinking.clone() } else { String::new() },
            calls: answer.calls.clone(),
            opaque: opaque.map(|opaque| opaque.data.clone()),
        });
        if !answer.calls.is_empty() {
            self.turns.push(Turn::Results(outputs.collect()));
        }
    }

    /// A word from the app. After results it joins the last, as strict templates take no user turn there.
    fn add_aside(&mut self, text: &str) {
        match self.turns.last_mut() {
            Some(Turn::Results(outputs)) => {
                outputs.iter_mut().rev().take(1).for_each(|last| last.text.extend(["\n\n", text]))
            }
            _ => self.add_user(text.into()),
        }
    }

    fn add_user(&mut self, text: String) {
        if text.trim().is_empty() {
            return;
        }
        if let Some(Turn::Results(_)) = self.turns.last() {
            self.add_reply(Reply { text: NOTHING.into(), ..Reply::default() });
        }
        match self.turns.last_mut() {
            Some(Turn::User(parts)) => parts.push(Part::Text(text)),
            _ => self.turns.push(Turn::User(vec![Part::Text(text)])),
        }
    }

    fn add_reply(&mut self, reply: Reply) {
        if reply.text.trim().is_empty() && reply.calls.is_empty() {
            return;
        }
        if self.turns.is_empty() {
            self.add_user(NOTHING.into());
        }
        match self.turns.last_mut() {
            // Opaque data describes one response, so it cannot stand for two.
            Some(Turn::Assistant(last)) => {
                *last = Reply { text: [&*last.text, &reply.text].join("\n\n"), opaque: None, ..reply }
            }
            _ => self.turns.push(Turn::Assistant(reply)),
        }
    }
}
