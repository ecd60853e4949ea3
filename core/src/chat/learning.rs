//! What learning mode stores. An [`Exercise`] and each [`Lesson`] step on it are entries of the chat, so Rewind takes
//! them back. What the learner answered on which day is in the chat's [`Deck`], outside the tree, so Rewind does not.

mod deck;
mod exercise;
mod lesson;

pub(crate) use deck::Deck;
pub use deck::{Card, Review};
pub use exercise::{Exercise, Form, Key};
pub use lesson::{Attempt, Grader, Lesson, Step, Verdict};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goal {
    pub subject: String,
    /// In the learner's words. May be empty.
    pub level: String,
    pub target: Option<Date>,
}
