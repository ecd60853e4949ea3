//! One answer on record.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Exercise, is_default};
use crate::chat::Id;

const LONGEST_ANSWER: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub id: Id<Review>,
    pub card: Id<Exercise>,
    pub day: Date,
    /// Its beginning. Empty where the learner asked for help, or only turned the card over.
    pub given: String,
    pub is_right: bool,
    /// By a hint, the solution, the tutor, or an earlier wrong answer.
    pub is_aided: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Grader,
    /// Of a right answer, where it is not the usual one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ease: Option<Rating>,
    /// Overruled or graded anew, so that the chat may show another verdict.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_revised: bool,
    /// It was graded against a wrong key, and counts for nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_void: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grader {
    #[default]
    App,
    Tutor,
    Learner,
}

/// As FSRS has them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rating {
    Again,
    Hard,
    Good,
    Easy,
}

impl Rating {
    pub const ALL: [Self; 4] = [Self::Again, Self::Hard, Self::Good, Self::Easy];
}

impl Review {
    /// Wrong and unaided, by the app.
    pub fn new(id: Id<Self>, card: Id<Exercise>, day: Date, given: &str) -> Self {
        Self {
            id,
            card,
            day,
            given: given.chars().take(LONGEST_ANSWER).collect(),
            is_right: false,
            is_aided: false,
            by: Grader::App,
            ease: None,
            is_revised: false,
            is_void: false,
        }
    }

    pub(crate) fn rating(&self) -> Rating {
        match self.ease {
            _ if !self.is_right => Rating::Again,
            Some(ease) => ease,
            None if self.is_aided => Rating::Again,
            None => Rating::Good,
        }
    }

    pub(crate) fn revise(&mut self, is_right: bool, by: Grader) {
        self.is_revised |= self.is_void || self.is_right != is_right;
        (self.is_right, self.by, self.is_void) = (is_right, by, false);
    }
}
