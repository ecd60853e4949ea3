//! What the app tells in a chat of its own doings.

use serde::{Deserialize, Serialize};

use super::{Carried, Entry, Report};
use crate::chat::Id;
use crate::chat::change::{ChangeRef, FileChange};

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
    /// The provider takes only this many tools, so the last ones were left out.
    FewerTools {
        count: usize,
    },
    /// The account's balance pays for no longer an answer.
    OutputCapped {
        tokens: u32,
    },
    /// After a refusal with no known cause, the request went out again without earlier pictures and reasoning.
    Simplified,
    /// The output budget went into thinking, so the request went out again.
    ReasoningRetry(Rung),
    /// Even the last rung brought no answer.
    OutputBudget,
    /// The provider no longer accepts the reasoning data above this entry, so it is not sent again.
    ReasoningDropped,
    RoundLimit {
        rounds: u32,
    },
    ToolFailures {
        tool: String,
        count: u32,
    },
    OpenTasks(Vec<String>),
    Undone {
        changes: Vec<ChangeRef>,
        names: Vec<String>,
        /// What the Undo itself did, so that it can be taken back.
        #[serde(default)]
        replaced: Vec<FileChange>,
    },
    /// These changes stand again.
    Redone {
        changes: Vec<ChangeRef>,
        names: Vec<String>,
    },
    /// Stands for an entry that damage to the store has made unreadable.
    Lost,
    /// Learning mode with no tools has no plan, exercises or reviews.
    TutorWithoutTools,
    /// An MCP server, whose tools are missing.
    ServerFailed {
        name: String,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        wants_sign_in: bool,
    },
    /// A document that is empty, or has only pictures which we cannot get at.
    NoText {
        name: String,
    },
    /// The verdict on an earlier exercise, which the learner's record follows.
    Overruled {
        is_right: bool,
    },
    /// The model has no vision.
    ImagesLeftOut,
    Unreadable {
        name: String,
    },
    DocumentCut {
        name: String,
        shown: usize,
        pages: usize,
    },
    /// `shown` pages go to the model as pictures.
    DocumentWithoutText {
        name: String,
        shown: usize,
        pages: usize,
    },
    CompressionFailed(Flaw),
    /// The last resort: all before this entry is left out with no report.
    Trimmed {
        kept_from: Id<Entry>,
        /// Format 1 has none, and so is read back to its last report.
        #[serde(default)]
        handover: Option<Box<Handover>>,
    },
    /// Tool results before this entry are replaced by their handles.
    Pruned {
        kept_from: Id<Entry>,
    },
    /// The pictures and files of the earlier messages are left out from here on.
    MediaDropped,
}

/// Why no report could be had.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    MissingSections(Vec<String>),
    Empty,
    /// By the output limit, or a filter.
    CutShort,
    /// With the provider's words.
    Request(String),
}

/// All that a trimming keeps of what lies before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Handover {
    pub report: Option<Report>,
    pub carried: Carried,
}

/// The steps for a model that thinks its output budget away, in the order in which they are tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rung {
    LimitedThinking,
    NoThinking,
    Hint,
}
