//! A chat is an append-only tree of [entries](Entry) with a head. These are the stored types.

mod blobs;
pub mod branch;
pub mod change;
pub mod chart;
pub mod diff;
mod digest;
pub mod entry;
mod id;
pub mod learning;
pub mod media;
pub mod plan;
mod project_name;
pub mod provider;
pub mod source;
pub mod task;
pub mod tree;
pub mod workflow;

pub(crate) use blobs::Blobs;
pub use digest::Digest;
pub use entry::Entry;
pub use id::Id;
pub use project_name::ProjectName;

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::learning::Goal;
use self::provider::{Effort, ModelRef};
use self::workflow::Run;

const TITLE_LENGTH: usize = 48;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chat {
    pub id: Id<Chat>,
    pub title: String,
    pub created: Timestamp,
    pub updated: Timestamp,
    /// When the user last sent a message. An imported chat may not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked: Option<Timestamp>,
    #[serde(default)]
    pub pinned: bool,
    /// Out of the list, and still in search.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub archived: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    /// The last entry of the branch that is shown and sent.
    pub head: Option<Id<Entry>>,
    #[serde(default)]
    pub options: Options,
}

/// Why a chat wants its user.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// Its answer came while it was out of sight.
    Unread,
    Asking,
}

/// What a chat does differently from the settings. `None` follows them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub model: Option<ModelRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<ProjectName>,
    pub thinking: Option<Switch>,
    /// It counts only for a model that has this level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
    pub sandbox: Option<Confinement>,
    pub todo_reminder: Option<Switch>,
    pub working_folder: Option<PathBuf>,
    /// Those that reach shared folders, the shell included. By default they are on, except in learning mode.
    pub file_tools: Option<Switch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub web: Option<Switch>,
    /// Beside those that are off for the model.
    pub disabled_tools: Vec<String>,
    /// Beside the global ones.
    pub rules: String,
    /// Rules that came with an import. No model gets them until the user has seen them and turned them on.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub offered_rules: String,
    /// By name: those whose instructions are always sent.
    pub skills: Vec<String>,
    pub learning: Option<Goal>,
    /// A workflow's step belongs to its run, and is not listed with the chats.
    pub run: Option<Id<Run>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    On,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Confinement {
    On,
    FullAccess,
}

impl Options {
    pub fn accept_offered_rules(&mut self) {
        self.rules = [self.rules.clone(), std::mem::take(&mut self.offered_rules)].join("\n").trim().into();
    }

    pub fn has_file_tools(&self) -> bool {
        self.file_tools.map_or(self.learning.is_none(), |switch| switch == Switch::On)
    }
}

impl From<bool> for Switch {
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Off }
    }
}

impl Chat {
    pub fn new(id: Id<Chat>, first_message: &str, options: Options) -> Self {
        let now = Timestamp::now();
        Self {
            id,
            title: title_of(first_message),
            created: now,
            updated: now,
            asked: None,
            pinned: false,
            archived: false,
            mark: None,
            head: None,
            options,
        }
    }

    /// What the list is ordered by. Answers do not count, or chats that stream side by side would keep swapping places.
    pub fn last_used(&self) -> Timestamp {
        self.asked.unwrap_or(self.updated)
    }
}

/// The first words of a message, on one line.
pub(crate) fn title_of(message: &str) -> String {
    let mut title = String::new();
    for word in message.split_whitespace() {
        if title.is_empty() {
            title.extend(word.chars().take(TITLE_LENGTH));
        } else if title.chars().count() + word.chars().count() < TITLE_LENGTH {
            title.extend([" ", word]);
        } else {
            title.push('…');
            break;
        }
    }
    title
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_the_first_words_on_one_line() {
        assert_eq!(title_of("  What is\nthe capital?"), "What is the capital?");
        assert_eq!(title_of(&"word ".repeat(50)), format!("{}…", "word ".repeat(9).trim_end()));
        assert_eq!(title_of(&"語".repeat(100)).chars().count(), TITLE_LENGTH);
    }
}
