//! Learning mode. The model teaches and poses exercises; the app keeps the evidence and decides what counts as learnt.
//!
//! An [`Exercise`] and each [`Lesson`] step on it are entries of the chat, so Rewind takes them back. What the learner
//! answered on which day is in the chat's [`Deck`], outside the tree, so Rewind does not.

mod anki;
mod course;
mod deck;
mod exercise;
mod lesson;
mod record;
#[cfg(test)]
mod tests;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use anki::anki;
pub use course::{Course, Outlook};
pub use deck::{Card, Deck, Mastery, Review};
pub use exercise::{Exercise, Key};
pub use lesson::{Attempt, Grader, Lesson, Move, Played, Step, Verdict};
pub use record::record;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goal {
    pub subject: String,
    /// In the learner's words. May be empty.
    pub level: String,
    pub target: Option<Date>,
}
