//! A branch as a reader sees it, which Markdown and HTML each only have to lay out.

use super::{Label, Words};
use crate::chat::Entry;
use crate::chat::entry::{Answer, Body, Message, Outcome, ToolCall};

/// A user's message, or all that the assistant did in reply.
pub struct Turn<'a> {
    pub speaker: Label,
    pub blocks: Vec<Block<'a>>,
}

pub enum Block<'a> {
    Plain(&'a str),
    Markdown(&'a str),
    Thoughts(&'a str),
    /// A document, a call or a result.
    Verbatim {
        label: Label,
        name: &'a str,
        text: String,
    },
    /// What the app has to say.
    Remark(String),
}

pub fn turns<'a>(branch: &'a [Entry], words: &dyn Words) -> Vec<Turn<'a>> {
    let mut turns: Vec<Turn> = Vec::new();
    for entry in branch {
        let (speaker, blocks) = match &entry.body {
            Body::User(message) => (Label::You, message_blocks(message)),
            Body::Answer(answer) => (Label::Assistant, answer_blocks(answer, words)),
            Body::ToolResult(result) => {
                let label = if result.outcome == Outcome::Ok { Label::ToolResult } else { Label::ToolError };
                (Label::Assistant, vec![Block::Verbatim { label, name: &result.name, text: result.text.clone() }])
            }
            Body::Notice(notice) => (Label::Assistant, vec![Block::Remark(words.notice(notice))]),
        };
        match turns.last_mut() {
            Some(turn) if (turn.speaker, speaker) == (Label::Assistant, Label::Assistant) => turn.blocks.extend(blocks),
            _ => turns.push(Turn { speaker, blocks }),
        }
    }
    turns
}

fn message_blocks(message: &Message) -> Vec<Block<'_>> {
    let documents = message.documents.iter().map(|document| Block::Verbatim {
        label: Label::Attachment,
        name: &document.name,
        text: document.text.clone(),
    });
    documents.chain(filled(&message.text).map(Block::Plain)).collect()
}

fn answer_blocks<'a>(answer: &'a Answer, words: &dyn Words) -> Vec<Block<'a>> {
    let call = |call: &'a ToolCall| Block::Verbatim { label: Label::ToolCall, name: &call.name, text: arguments(call) };
    (filled(&answer.thinking).map(Block::Thoughts).into_iter())
        .chain(filled(&answer.text).map(Block::Markdown))
        .chain(answer.calls.iter().map(call))
        .chain(words.end(answer.end).map(Block::Remark))
        .collect()
}

fn arguments(call: &ToolCall) -> String {
    serde_json::from_str::<serde_json::Value>(&call.arguments)
        .map_or_else(|_| call.arguments.clone(), |arguments| format!("{arguments:#}"))
}

fn filled(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.trim().is_empty())
}

/// The Markdown that models write.
pub fn dialect() -> comrak::Options<'static> {
    let mut options = comrak::Options::default();
    let extension = &mut options.extension;
    extension.autolink = true;
    extension.cjk_friendly_emphasis = true;
    extension.math_dollars = true;
    extension.math_dollars_block = true;
    extension.math_latex = true;
    extension.math_latex_block = true;
    extension.strikethrough = true;
    extension.table = true;
    extension.tasklist = true;
    options
}
