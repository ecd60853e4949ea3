//! Claude's export: a chat is a list of messages made of blocks. Newer exports link them into a tree.

use std::collections::{HashMap, HashSet, VecDeque};

use jiff::Timestamp;
use serde_json::Value;

use super::citation;
use super::conversation::{Conversation, Node};
use super::draft::{Call, Part, add_paragraph};
use crate::base::json::Lenient;
use crate::chat::Id;
use crate::chat::entry::Outcome;
use crate::chat::media::Document;

/// What a first message names as its parent.
const NO_PARENT: &str = "00000000-0000-4000-8000-000000000000";

/// `None` if this is not one of Claude's chats.
pub(crate) fn read(chat: &Value) -> Option<Conversation<'_>> {
    let messages = chat["chat_messages"].as_array()?;
    let keys = messages.iter().map(|message| message["uuid"].filled());
    let positions: HashMap<_, _> = keys.enumerate().filter_map(|(position, key)| Some((key?, position))).collect();
    let first_parent = messages.first().and_then(|first| first["parent_message_uuid"].filled());

    let mut skipped_parts = 0;
    let nodes = messages.iter().enumerate().map(|(position, message)| Node {
        key: message["uuid"].text(),
        parent: match message["parent_message_uuid"].filled() {
            Some(parent) if positions.contains_key(parent) => positions.get(parent).copied(),
            Some(parent) if parent == NO_PARENT || Some(parent) == first_parent => None,
            _ => position.checked_sub(1),
        },
        at: time(&message["created_at"]),
        model: None,
        parts: match message["sender"].text() {
            "human" => user_part(message, &mut skipped_parts).into_iter().collect(),
            "assistant" => answer_parts(message, &mut skipped_parts),
            _ => {
                skipped_parts += 1;
                Vec::new()
            }
        },
    });
    let nodes = nodes.collect();

    let name = match chat["uuid"].filled() {
        Some(id) => format!("claude/{id}"),
        None => format!("claude/{}/{}", chat["created_at"], chat["name"]),
    };
    Some(Conversation {
        id: Id::derived(&name),
        title: chat["name"].text(),
        created: time(&chat["created_at"]),
        updated: time(&chat["updated_at"]),
        nodes,
        shown: chat["current_leaf_message_uuid"].filled(),
        skipped_parts,
    })
}

/// `None` if this is not the list of an export's downloads.
pub(crate) fn zips_in_manifest(manifest: &Value) -> Option<Vec<String>> {
    let names =
        manifest["data_files"].as_array()?.iter().map(|file| (file["category"].text(), file["filename"].text()));
    let of_chats =
        names.filter(|(category, name)| category.contains("conversation") || name.starts_with("conversations"));
    Some(of_chats.map(|(_, name)| name.to_owned()).collect())
}

fn user_part(message: &Value, skipped: &mut usize) -> Option<Part> {
    let mut text = text_of(&message["content"], skipped);
    if text.trim().is_empty() {
        text = message["text"].text().into();
    }
    // An upload may be listed both as a file and as an attachment.
    let (extracted, empty): (Vec<_>, Vec<_>) =
        message["attachments"].items().iter().partition(|file| file["extracted_content"].filled().is_some());
    let kept: HashSet<_> = extracted.iter().map(|file| file["file_name"].text()).collect();
    let mut lost: Vec<_> =
        empty.into_iter().chain(message["files"].items()).map(|file| file["file_name"].text()).collect();
    lost.retain(|name| !kept.contains(name));
    lost.dedup();
    *skipped += lost.len();

    let document = |file: &Value| Document {
        name: file["file_name"].text().into(),
        text: file["extracted_content"].text().into(),
        ..Document::default()
    };
    Part::user(text, extracted.into_iter().map(document).collect(), &lost)
}

fn answer_parts(message: &Value, skipped: &mut usize) -> Vec<Part> {
    // Calls may come several at once, so each has a slot beside it for its result.
    let mut slots: Vec<(Part, Option<Part>)> = Vec::new();
    let mut waiting: HashMap<&str, VecDeque<usize>> = HashMap::new();
    for block in message["content"].items() {
        let tool = block["name"].text();
        match block["type"].text() {
            "thinking" => slots.push((Part::Thinking(block["thinking"].text().into()), None)),
            "tool_use" => {
                waiting.entry(block["id"].filled().unwrap_or(tool)).or_default().push_back(slots.len());
                let input = if block["input"].is_null() { "{}".into() } else { block["input"].to_string() };
                slots.push((Part::Call(Call { tool: tool.into(), input }), None));
            }
            "tool_result" => {
                let outcome = if block["is_error"] == true { Outcome::Error } else { Outcome::Ok };
                let result = Part::Result { tool: tool.into(), outcome, text: text_of(&block["content"], skipped) };
                match waiting.get_mut(block["tool_use_id"].filled().unwrap_or(tool)).and_then(VecDeque::pop_front) {
                    Some(call) => slots[call].1 = Some(result),
                    None => slots.push((result, None)),
                }
            }
            _ => match block["text"].as_str() {
                Some(text) if text.trim().is_empty() => {}
                Some(text) => {
                    slots.push((Part::Text(citation::with_sources_of_block(text, block["citations"].items())), None))
                }
                None => *skipped += 1,
            },
        }
    }
    // Beside blocks, `text` only repeats them.
    if slots.is_empty() {
        return vec![Part::Text(message["text"].text().into())];
    }
    slots.into_iter().flat_map(|(part, result)| [Some(part), result]).flatten().collect()
}

/// Content is a string or blocks. A search result's block has a title and an address.
fn text_of(content: &Value, skipped: &mut usize) -> String {
    let mut text = content.text().to_owned();
    for block in content.items() {
        let lines: Vec<_> = ["title", "url", "text"].into_iter().filter_map(|field| block[field].as_str()).collect();
        *skipped += usize::from(lines.is_empty());
        add_paragraph(&mut text, &lines.join("\n"));
    }
    text
}

fn time(iso: &Value) -> Option<Timestamp> {
    iso.text().parse().ok()
}
