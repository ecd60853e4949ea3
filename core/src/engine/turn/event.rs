use std::sync::Arc;

use crate::chat::entry::{ToolCall, Usage};
use crate::chat::provider::ModelRef;
use crate::chat::{Entry, Id};
use crate::context::attachment::Outgoing;
use crate::context::recovery::Wait;
use crate::engine::Error;
use crate::model::provider::Capabilities;
use crate::tool::prompt::Prompt;

/// A turn is either `Refused`, or runs from `Began` to `Ended`.
#[derive(Debug, Clone)]
pub enum Event {
    /// Nothing was stored, so the message goes back to its sender.
    Refused(Option<Outgoing>, Error),
    Began,
    Phase(Phase),
    Connected(ModelRef, Capabilities),
    /// An answer is added empty and streaming, and is then written by the events that follow.
    Added(Arc<Entry>),
    /// In place of `Added`, for an answer that begins with the text of this one, which was cut off, and takes its place.
    Continued(Id<Entry>, Arc<Entry>),
    /// The message that was added last, now with the pictures and PDFs that it links.
    Amended(Arc<Entry>),
    Text(String),
    Thinking(String),
    TextWasThinking,
    /// The answer that was added last, as it ended.
    Answered(Arc<Entry>),
    Usage(Usage),
    /// Of a request for a report.
    ReportUsage(Usage),
    ToolOutput(String),
    /// The turn waits for [`Command::Reply`](crate::engine::Command::Reply), or to be stopped.
    Asked(Id<Prompt>, Prompt),
    Ended(Result<Ending, Error>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Phase {
    LoadingModel,
    Requesting,
    /// A local server, a long prompt.
    Reading {
        percent: u8,
    },
    Waiting(Wait),
    Calling(ToolCall),
    Compressing {
        percent: u8,
    },
    /// For Undo, before a command.
    Copying {
        percent: u8,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Answered,
    Stopped,
    RoundLimit,
}
