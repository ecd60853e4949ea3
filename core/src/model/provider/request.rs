//! What is sent to a model, in no provider's dialect.

use bytes::Bytes;

use crate::chat::entry::{Outcome, ToolCall};
use crate::chat::media::ImageFormat;
use crate::chat::provider::Effort;
use crate::model::provider::Capabilities;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Request {
    pub model: String,
    pub capabilities: Capabilities,
    /// The one system message.
    pub system: String,
    /// Whether the system message holds nothing of this chat, so that it may be kept for others.
    pub is_system_shared: bool,
    /// Starts with the user and never ends with the assistant. No two neighbours are of one variant, and an
    /// assistant turn with calls is followed by one result for each. With no `tools` there are no calls either.
    pub turns: Vec<Turn>,
    pub tools: Vec<Tool>,
    pub max_output_tokens: Option<u32>,
    pub temperature: Option<f64>,
    pub thinking: Thinking,
    /// Cleared for a server that refuses `stream_options`.
    pub ask_for_usage: bool,
    /// The same for all requests of one chat.
    pub cache_key: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Turn {
    User(Vec<Part>),
    Assistant(Reply),
    Results(Vec<ToolOutput>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Part {
    /// Never blank.
    Text(String),
    Image(Image),
    Pdf {
        name: String,
        data: Bytes,
        pages: usize,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    pub format: ImageFormat,
    pub data: Bytes,
}

/// Has text that is not blank, or calls, or both.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Reply {
    pub text: String,
    /// Empty unless this same model wrote it.
    pub thinking: String,
    pub calls: Vec<ToolCall>,
    /// The dialect's own [`Piece::Opaque`](crate::model::provider::Piece::Opaque), if this same model wrote it.
    pub opaque: Option<serde_json::Value>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ToolOutput {
    pub call: String,
    pub name: String,
    pub outcome: Outcome,
    pub text: String,
    pub images: Vec<Image>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema of type `object`.
    pub parameters: serde_json::Value,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Thinking {
    /// Whatever the model does by itself.
    #[default]
    Default,
    On,
    /// One of those that the model takes.
    Level(Effort),
    /// About this many tokens, or the lowest effort where there is no budget.
    Limited(u32),
    /// Or as little as the model allows.
    Off,
}
