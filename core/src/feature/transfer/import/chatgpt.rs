//! ChatGPT's export: a chat is a `mapping` of nodes, and thoughts, calls and results are each a message.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::citation::with_links;
use super::conversation::{Conversation, Node};
use super::draft::{Call, Part, add_paragraph};
use crate::base::json::Lenient;
use crate::chat::Id;
use crate::chat::entry::Outcome;
use crate::chat::provider::{ModelRef, Name};
use waggle_markup::fenced;

const SOURCE: &str = "chatgpt";

/// `None` if this is not one of ChatGPT's chats.
pub(crate) fn read(chat: &Value) -> Option<Conversation<'_>> {
    let mapping = chat["mapping"].as_object()?;
    let positions: HashMap<_, _> = mapping.keys().map(String::as_str).zip(0..).collect();
    let listed_by: HashMap<_, _> = (mapping.values().zip(0..))
        .flat_map(|(node, position)| node["children"].items().iter().map(move |child| (child.text(), position)))
        .collect();

    let mut skipped_parts = 0;
    let nodes = mapping.iter().map(|(key, node)| {
        let message = &node["message"];
        let model = message["metadata"]["model_slug"].filled();
        Node {
            key,
            parent: positions.get(node["parent"].text()).or(listed_by.get(key.as_str())).copied(),
            at: time(&message["create_time"]),
            model: model.map(|model| ModelRef { provider: Name(SOURCE.into()), model: model.into() }),
            parts: part(message, &mut skipped_parts).into_iter().collect(),
        }
    });
    let nodes = nodes.collect();

    let name = match chat["conversation_id"].filled().or(chat["id"].filled()) {
        Some(id) => format!("{SOURCE}/{id}"),
        None => format!("{SOURCE}/{}/{}", chat["create_time"], chat["title"]),
    };
    Some(Conversation {
        id: Id::derived(&name),
        title: chat["title"].text(),
        created: time(&chat["create_time"]),
        updated: time(&chat["update_time"]),
        nodes,
        shown: chat["current_node"].filled(),
        skipped_parts,
    })
}

fn part(message: &Value, skipped: &mut usize) -> Option<Part> {
    if message.is_null() {
        return None;
    }
    let (content, metadata) = (&message["content"], &message["metadata"]);
    let role = message["author"]["role"].text();
    if metadata["is_visually_hidden_from_conversation"] == true || !matches!(role, "user" | "assistant" | "tool") {
        *skipped += 1;
        // A hidden result still answers its call.
        let result = Part::Result { tool: String::new(), outcome: Outcome::Ok, text: String::new() };
        return if role == "tool" { Some(result) } else { None };
    }

    let (text, lost) = text_of(content);
    if role == "user" {
        // A picture is both an attachment and a part of the content.
        let mut files: Vec<_> = metadata["attachments"].items().iter().map(|file| file["name"].text()).collect();
        *skipped += files.len().max(lost);
        if files.is_empty() && content["content_type"] == "multimodal_text" {
            files.resize(lost, "…");
        }
        return Part::user(text, Vec::new(), &files);
    }
    *skipped += lost;

    let recipient = message["recipient"].filled().filter(|&recipient| recipient != "all");
    let clean = |text: &str| with_links(text, metadata);
    Some(match (role, content["content_type"].text(), recipient) {
        ("tool", kind, _) => Part::Result {
            tool: message["author"]["name"].text().into(),
            outcome: if kind == "system_error" { Outcome::Error } else { Outcome::Ok },
            text: clean(&text),
        },
        (_, "thoughts" | "reasoning_recap", _) => Part::Thinking(clean(&text)),
        (_, _, Some(tool)) => Part::Call(Call { tool: tool.into(), input: text }),
        (_, "code" | "execution_output", None) if !text.is_empty() => {
            let language = content["language"].text();
            let is_a_name = language != "unknown" && language.chars().all(char::is_alphanumeric);
            Part::Text(fenced(if is_a_name { language } else { "" }, &text))
        }
        _ => Part::Text(clean(&text)),
    })
}

/// The text of a message, and how many of its parts have none.
fn text_of(content: &Value) -> (String, usize) {
    let pieces: Vec<Option<&str>> = if let Some(parts) = content["parts"].as_array() {
        parts.iter().map(|part| part.as_str().or(part["text"].as_str())).collect()
    } else if let Some(thoughts) = content["thoughts"].as_array() {
        thoughts.iter().flat_map(|thought| [Some(thought["summary"].text()), Some(thought["content"].text())]).collect()
    } else {
        vec![["text", "content", "result"].into_iter().find_map(|field| content[field].as_str())]
    };
    // A quoted page says where it is from.
    let mut text =
        Vec::from_iter([&content["title"], &content["url"]].into_iter().filter_map(Lenient::filled)).join("\n");
    for piece in pieces.iter().flatten() {
        add_paragraph(&mut text, piece);
    }
    (text, pieces.iter().filter(|piece| piece.is_none()).count())
}

/// Seconds as a rule. A count that would lie past the year 9999 is milliseconds.
fn time(count: &Value) -> Option<Timestamp> {
    let after = |seconds| Timestamp::from_duration(SignedDuration::try_from_secs_f64(seconds).ok()?).ok();
    let count = count.as_f64()?;
    after(count).or_else(|| after(count / 1000.0))
}
