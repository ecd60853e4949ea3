//! Joins the parts of foreign messages into entries. A call is only ever written together with its result.

use std::mem;

use jiff::Timestamp;
use serde_json::json;

use crate::chat::entry::{Answer, Body, Message, Outcome, ToolCall, ToolResult};
use crate::chat::media::{Document, Unreadable};
use crate::chat::provider::ModelRef;
use crate::chat::{Entry, Id};
use waggle_markup::fenced;

const MAX_TOOL_NAME: usize = 64;

pub(crate) enum Part {
    User(Message),
    Thinking(String),
    Text(String),
    Call(Call),
    /// Belongs to the call just before it, if there is one.
    Result {
        tool: String,
        outcome: Outcome,
        text: String,
    },
}

pub(crate) struct Call {
    pub tool: String,
    pub input: String,
}

/// Where a part came from.
#[derive(Clone)]
pub(crate) struct Origin {
    pub id: Id<Entry>,
    pub at: Timestamp,
    pub model: Option<ModelRef>,
}

/// The end of one branch, and the answer that is forming there.
#[derive(Default)]
pub(crate) struct Draft {
    last: Option<Id<Entry>>,
    /// Of the answer's newest part.
    origin: Option<Origin>,
    thinking: String,
    text: String,
    call: Option<Call>,
}

impl Part {
    /// A message that was nothing but files whose content is not in the export keeps its place, under their names.
    pub(crate) fn user(text: String, mut documents: Vec<Document>, lost_files: &[&str]) -> Option<Self> {
        let is_only_files = text.trim().is_empty() && documents.is_empty();
        let text = match (text.trim(), documents.as_slice(), lost_files) {
            ("", [], []) => return None,
            ("", [], names) => format!("[{}]", names.join(", ")),
            _ => text,
        };
        let lost = |name: &&str| Document {
            name: (*name).into(),
            fault: Some(Unreadable::NotExported),
            ..Document::default()
        };
        documents.extend(lost_files.iter().filter(|_| !is_only_files).map(lost));
        Some(Self::User(Message { text, documents, ..Message::default() }))
    }
}

impl Draft {
    pub(crate) fn after(last: Option<Id<Entry>>) -> Self {
        Self { last, ..Self::default() }
    }

    pub(crate) fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    pub(crate) fn add(&mut self, part: Part, origin: Origin, entries: &mut Vec<Entry>) {
        match part {
            Part::User(message) => {
                self.close(entries);
                return self.write(origin.id, origin.at, Body::User(message), entries);
            }
            Part::Result { tool, outcome, text } => return self.write_tool_use(tool, outcome, text, origin, entries),
            Part::Thinking(text) | Part::Text(text) if text.trim().is_empty() => return,
            Part::Thinking(thinking) => {
                if self.has_text() || self.call.is_some() {
                    self.close(entries);
                }
                add_paragraph(&mut self.thinking, &thinking);
            }
            Part::Text(text) => {
                self.quote_unanswered_call();
                add_paragraph(&mut self.text, &text);
            }
            Part::Call(call) => {
                self.quote_unanswered_call();
                self.call = Some(call);
            }
        }
        self.origin = Some(origin);
    }

    /// Writes the answer that has formed, if any, and returns the branch's last entry.
    pub(crate) fn close(&mut self, entries: &mut Vec<Entry>) -> Option<Id<Entry>> {
        self.quote_unanswered_call();
        if let Some(Origin { id, at, model }) = self.origin.take() {
            let answer = self.take_answer(model, Vec::new());
            self.write(id, at, answer, entries);
        }
        self.last
    }

    fn write_tool_use(&mut self, tool: String, outcome: Outcome, text: String, from: Origin, entries: &mut Vec<Entry>) {
        let Call { tool, input } = match self.call.take() {
            Some(call) => call,
            None if text.trim().is_empty() => return,
            None => Call { tool, input: "{}".into() },
        };
        let call = ToolCall { id: format!("call_{}", from.id), name: tool_name(&tool), arguments: arguments(input) };
        let result =
            ToolResult { call: call.id.clone(), name: call.name.clone(), outcome, text, ..ToolResult::default() };
        let model = self.origin.take().and_then(|origin| origin.model).or(from.model);
        // An id of its own, since an earlier export may have stored this answer with the call quoted as text.
        let answer_id = Id::derived(&call.id);
        let answer = self.take_answer(model, vec![call]);
        self.write(answer_id, from.at, answer, entries);
        self.write(from.id, from.at, Body::ToolResult(result), entries);
    }

    fn quote_unanswered_call(&mut self) {
        if let Some(Call { tool, input }) = self.call.take() {
            add_paragraph(&mut self.text, &format!("`{}`\n\n{}", tool_name(&tool), fenced("", &input)));
        }
    }

    fn take_answer(&mut self, model: Option<ModelRef>, calls: Vec<ToolCall>) -> Body {
        let (thinking, text) = (mem::take(&mut self.thinking), mem::take(&mut self.text));
        Body::Answer(Answer { model, thinking, text, calls, ..Answer::default() })
    }

    fn write(&mut self, id: Id<Entry>, at: Timestamp, body: Body, entries: &mut Vec<Entry>) {
        entries.push(Entry { id, parent: self.last.replace(id), at, body });
    }
}

pub(crate) fn add_paragraph(text: &mut String, paragraph: &str) {
    if !text.is_empty() && !paragraph.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(paragraph);
}

/// In the characters that providers accept, so that the chat can be continued.
fn tool_name(name: &str) -> String {
    let name = if name.is_empty() { "tool" } else { name };
    name.chars().take(MAX_TOOL_NAME).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

fn arguments(input: String) -> String {
    let is_object =
        input.trim_start().starts_with('{') && serde_json::from_str::<serde::de::IgnoredAny>(&input).is_ok();
    if is_object { input } else { json!({ "input": input }).to_string() }
}
