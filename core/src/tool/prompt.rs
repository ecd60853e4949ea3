//! What a tool asks the user while the response waits.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, PartialEq)]
pub enum Prompt {
    /// Never empty.
    Questions(Vec<Question>),
    Confirm(Confirmation),
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Question {
    pub question: String,
    #[serde(default)]
    pub options: Vec<Choice>,
    /// Several options may be picked.
    #[serde(default)]
    pub multiple: bool,
}

#[derive(Debug, Clone, PartialEq, Deserialize, JsonSchema)]
pub struct Choice {
    pub label: String,
    #[serde(default)]
    pub explanation: String,
    #[serde(default)]
    pub recommended: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Confirmation {
    /// With the command that would do it, if it is one.
    Delete {
        files: Vec<String>,
        command: Option<String>,
    },
    /// This machine has no sandbox.
    Unconfined {
        command: String,
        files: NoCopy,
    },
    /// May the command change these? With a shared folder: may any command of this chat, and any such file in there?
    NoUndo {
        files: NoCopy,
        folder: Option<PathBuf>,
        command: String,
    },
    Network {
        command: String,
    },
    Screenshot,
    /// An address that neither the user nor a search has given.
    Fetch(String),
    /// A call to an MCP server.
    Remote {
        server: crate::feature::mcp::Name,
        tool: String,
        arguments: String,
    },
}

/// Files that Undo could not bring back.
#[derive(Debug, Clone, PartialEq)]
pub struct NoCopy {
    /// The largest, with their sizes.
    pub named: Vec<(String, u64)>,
    pub count: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Reply {
    /// For each question, the options that were picked and the user's own words.
    Answers(Vec<Vec<String>>),
    Allow,
    /// Now, and from now on without asking.
    Always,
    Decline,
}
