//! A branch as a reader sees it, which Markdown and HTML each only have to lay out.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Label, Words};
use crate::chat::chart::Chart;
use crate::chat::entry::{Answer, Body, Message, Outcome, ToolCall, ToolResult};
use crate::chat::media::{Artwork, Image};
use crate::chat::{Blobs, Entry, change, source, task};
use std::borrow::Cow;

/// A user's message, or all that the assistant did in reply.
pub(crate) struct Turn<'a> {
    pub speaker: Label,
    pub blocks: Vec<Block<'a>>,
}

pub(crate) enum Block<'a> {
    Plain(&'a str),
    /// It may place the generated pictures up to `arts`.
    Markdown {
        text: Cow<'a, str>,
        arts: u32,
    },
    Thoughts(&'a str),
    /// A document, a call or a result.
    Verbatim {
        label: Label,
        name: &'a str,
        text: String,
    },
    /// With a `data:` address, where the format has room for one.
    Picture {
        name: String,
        address: Option<String>,
        /// Of a generated one.
        number: Option<u32>,
    },
    /// What the app has to say.
    Remark(String),
}

pub(crate) fn turns<'a>(branch: &'a [Entry], blobs: &Blobs, words: &dyn Words) -> Vec<Turn<'a>> {
    let mut turns: Vec<Turn> = Vec::new();
    for entry in branch {
        let speaker = if matches!(entry.body, Body::User(_)) { Label::You } else { Label::Assistant };
        let blocks = match &entry.body {
            Body::User(message) => message_blocks(message, blobs),
            Body::Answer(answer) => answer_blocks(answer, words),
            Body::ToolResult(result) => result_blocks(result, blobs),
            Body::Report(report) => vec![Block::Verbatim { label: Label::Report, name: "", text: report.text.clone() }],
            Body::Plan(plan) => {
                let text = task::listed(plan.topics().iter().map(|topic| &topic.task));
                vec![Block::Verbatim { label: Label::Plan, name: "", text }]
            }
            Body::Lesson(lesson) => match words.lesson(lesson) {
                (heading, text) if text.is_empty() => vec![Block::Remark(heading)],
                (heading, text) => vec![Block::Remark(heading), Block::Markdown { text: text.into(), arts: 0 }],
            },
            Body::Recap(recap) if !recap.sources.is_empty() => {
                vec![
                    Block::Remark(words.label(Label::Sources)),
                    Block::Markdown { text: source::markdown(&recap.sources, |spot| words.spot(spot)).into(), arts: 0 },
                ]
            }
            Body::Recap(_) | Body::Reminder(_) => continue,
            Body::Notice(notice) => vec![Block::Remark(words.notice(notice))],
        };
        match turns.last_mut() {
            Some(turn) if (turn.speaker, speaker) == (Label::Assistant, Label::Assistant) => turn.blocks.extend(blocks),
            _ => turns.push(Turn { speaker, blocks }),
        }
    }
    turns
}

fn message_blocks<'a>(message: &'a Message, blobs: &Blobs) -> Vec<Block<'a>> {
    let documents = message.documents.iter().map(|document| match document.extracted(blobs) {
        Some(extracted) => Block::Verbatim { label: Label::Attachment, name: &document.name, text: extracted.whole() },
        None => Block::Picture { name: document.name.clone(), address: None, number: None },
    });
    let picture =
        |image: &Image| Block::Picture { name: image.name.clone(), address: image_address(image, blobs), number: None };
    documents.chain(message.images.iter().map(picture)).chain(filled(&message.text).map(Block::Plain)).collect()
}

fn result_blocks<'a>(result: &'a ToolResult, blobs: &Blobs) -> Vec<Block<'a>> {
    let label = if result.outcome == Outcome::Ok { Label::ToolResult } else { Label::ToolError };
    let changes = change::of_files(&result.changes).map(|change| Block::Verbatim {
        label: Label::Change,
        name: &change.name,
        text: change.diff.unified(&change.name),
    });
    let art = result.arts.iter().map(|art| {
        let address = match &art.work {
            Artwork::Chart { blob, .. } => {
                blobs.json::<Chart>(*blob).and_then(|chart| chart.png().ok()).map(|png| data_address("image/png", &png))
            }
            Artwork::Screenshot(image) => image_address(image, blobs),
        };
        Block::Picture { name: format!("{} {}", art.token(), art.title()), address, number: Some(art.number) }
    });
    let text = Block::Verbatim { label, name: &result.name, text: result.text.clone() };
    [text].into_iter().chain(changes).chain(art).collect()
}

fn image_address(image: &Image, blobs: &Blobs) -> Option<String> {
    blobs.get(image.blob).map(|bytes| data_address(image.format.media_type(), bytes))
}

pub(super) fn data_address(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn answer_blocks<'a>(answer: &'a Answer, words: &dyn Words) -> Vec<Block<'a>> {
    let call = |call: &'a ToolCall| Block::Verbatim { label: Label::ToolCall, name: &call.name, text: arguments(call) };
    (filled(&answer.thinking).map(Block::Thoughts).into_iter())
        .chain(filled(&answer.text).map(|text| Block::Markdown { text: text.into(), arts: answer.arts }))
        .chain(answer.calls.iter().filter(|call| !words.is_hidden(call)).map(call))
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
