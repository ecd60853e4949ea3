//! Talking to models. A dialect translates requests, streams and errors, and decides nothing.
//!
//! An [`Endpoint`] does the HTTP. On the way out, `history` makes the turns acceptable and a `dialect` writes the body.
//! On the way in, `stream` reads `frames`, the dialect decodes them into an `answer`, and `refusal` explains errors.
//! `written_calls` then picks up the calls that a server has left in the text.

mod address;
mod answer;
mod capabilities;
mod catalog;
pub(crate) mod dialect;
pub mod discovery;
mod endpoint;
mod failure;
mod family;
mod frames;
mod history;
mod json;
mod layout;
mod refusal;
pub(crate) mod request;
pub(crate) mod slots;
pub(crate) mod stream;
#[cfg(test)]
pub(crate) mod testing;
mod think_tags;
pub(crate) mod written_calls;

pub use capabilities::{Capabilities, Stated};
pub(crate) use endpoint::Endpoint;
pub use failure::{Cause, Failure};

use crate::chat::entry::{ToolCall, Usage};
use crate::chat::provider::Kind;

/// One line of a provider's model list.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub id: String,
    pub stated: Stated,
}

/// A stream is text and thinking as they come, then calls, opaque data and usage, and last of all `Finish`.
/// One that breaks off ends in a [`Failure`] instead.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Piece {
    /// How many percent of a long prompt the server has read.
    Reading(u8),
    Text(String),
    Thinking(String),
    /// A lone `</think>` showed that all the text so far was thinking.
    TextWasThinking,
    /// Never sent for a response that was cut by the limit or refused.
    Call(ToolCall),
    /// In tokens a second, as the server has measured it. At most once.
    Speed(f32),
    /// In US dollars.
    Cost(f64),
    /// At most once.
    Opaque(serde_json::Value),
    /// At most once.
    Usage(Usage),
    Finish(Finish),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Finish {
    Complete,
    OutputLimit,
    Refused,
}
