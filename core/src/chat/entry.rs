//! What a chat is made of.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Id;
use crate::provider::{Kind, ModelRef};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: Id<Entry>,
    pub parent: Option<Id<Entry>>,
    pub at: Timestamp,
    pub body: Body,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    User(Message),
    Answer(Answer),
    ToolResult(ToolResult),
    Notice(Notice),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    pub text: String,
    /// The user's local day. It lives here and not in the system prompt, which must never change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub day: Option<Date>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub documents: Vec<Document>,
}

/// The text of a file that came with a message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub name: String,
    pub text: String,
}

/// What a model produced for one request.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// Unknown in some imported chats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelRef>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub thinking: String,
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Opaque>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    pub end: End,
}

/// Signatures and encrypted reasoning. Only the dialect that wrote `data` reads it, and only for the same model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opaque {
    pub kind: Kind,
    pub data: serde_json::Value,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    #[default]
    Complete,
    /// Still arriving. The store reads it as [`End::Interrupted`] once no turn holds the chat's lock.
    Streaming,
    /// By the user.
    Stopped,
    /// By a failure or a crash.
    Interrupted,
    OutputLimit,
    /// By the provider's content filter, or the model's refusal.
    Refused,
}

/// As the provider reported it. Input includes the cached part, and output includes thinking.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Never empty, and unique within its answer.
    pub id: String,
    pub name: String,
    /// JSON as the model wrote it, so possibly broken. No arguments are `{}`.
    pub arguments: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    /// The [`ToolCall::id`] in the nearest answer above.
    pub call: String,
    pub name: String,
    pub outcome: Outcome,
    /// What the model gets.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok,
    Error,
}

/// Something that the app did, told in the conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// The context window is too small for the tools.
    ToolsDisabled,
    /// The model takes no tools at all.
    ToolsUnsupported {
        model: String,
    },
    /// The request went out again without tools.
    ToolFallback,
    /// The output budget went into thinking, so the request went out again.
    ReasoningRetry(Rung),
    /// Even the last rung brought no answer.
    OutputBudget,
    /// The provider no longer accepts the reasoning data above this entry, so it is not sent again.
    ReasoningDropped,
    RoundLimit {
        rounds: u32,
    },
}

/// The steps for a model that thinks its output budget away, in the order in which they are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rung {
    LimitedThinking,
    NoThinking,
    Hint,
}

impl Entry {
    pub fn new(parent: Option<Id<Entry>>, body: Body) -> Self {
        Self { id: Id::random(), parent, at: Timestamp::now(), body }
    }
}

impl Message {
    /// Written now.
    pub fn new(text: String) -> Self {
        Self { text, day: Some(jiff::ZonedDateTime::now().date()), documents: Vec::new() }
    }
}

impl ToolCall {
    /// The arguments as an object, which is empty if the model wrote anything else.
    pub fn object(&self) -> serde_json::Map<String, serde_json::Value> {
        serde_json::from_str(&self.arguments).unwrap_or_default()
    }
}
