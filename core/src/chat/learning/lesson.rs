//! The steps of one exercise, from being posed to being settled.

use serde::{Deserialize, Serialize};

use super::{Exercise, Form, Grader, Review, is_default};
use crate::chat::Id;

/// One step, and the exercise as that step left it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub step: Step,
    pub attempt: Attempt,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub exercise: Exercise,
    /// How many have been shown.
    pub hints: usize,
    pub wrong_answers: usize,
    /// The tutor or a hint has asked something since it was posed, so a reply may be about that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_guided: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_slipped: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Posed,
    Hint,
    Solution,
    /// The value is right, so it does not count either way.
    WrongForm(Form),
    /// Nor does this.
    Nearly(Slip),
    Graded(Verdict),
    /// The answer key, by the tutor.
    Corrected {
        is_solved: bool,
    },
    Skipped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    Accent,
    Typo,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub review: Id<Review>,
    pub is_right: bool,
    pub by: Grader,
}

impl Lesson {
    pub fn pose(exercise: Exercise) -> Self {
        Self {
            step: Step::Posed,
            attempt: Attempt { exercise, hints: 0, wrong_answers: 0, is_guided: false, has_slipped: false },
        }
    }

    /// After a wrong answer the learner may try again.
    pub fn is_open(&self) -> bool {
        !matches!(
            self.step,
            Step::Solution
                | Step::Skipped
                | Step::Corrected { is_solved: true }
                | Step::Graded(Verdict { is_right: true, .. })
        )
    }

    pub fn verdict(&self) -> Option<Verdict> {
        if let Step::Graded(verdict) = self.step { Some(verdict) } else { None }
    }

    /// The one that was shown last.
    pub fn hint(&self) -> Option<&str> {
        self.attempt.exercise.hints.get(self.attempt.hints.checked_sub(1)?).map(String::as_str)
    }

    pub fn has_hint_left(&self) -> bool {
        self.attempt.hints < self.attempt.exercise.hints.len()
    }

    /// What the model is told. It knows of a posed exercise from its own call.
    pub(crate) fn for_model(&self) -> Option<String> {
        let told = match &self.step {
            Step::Posed | Step::Corrected { .. } | Step::Graded(Verdict { by: Grader::Tutor, .. }) => return None,
            Step::Hint => format!("the learner has seen this hint: {}", self.hint()?),
            Step::Solution => "the learner has seen the worked solution, which closes the exercise.".into(),
            Step::WrongForm(_) => "that has the right value but not the form asked for. They may try again.".into(),
            Step::Nearly(_) => "that is right but for an accent or one letter. They may try again.".into(),
            Step::Skipped => "the learner has skipped the exercise.".into(),
            Step::Graded(Verdict { is_right, by: Grader::Learner, .. }) => {
                format!(
                    "the learner has overruled the grade: their answer counts as {}.",
                    if *is_right { "right" } else { "wrong" }
                )
            }
            Step::Graded(Verdict { is_right: true, .. }) => "that answer is right.".into(),
            Step::Graded(_) => {
                "that answer differs from your key. If the key is right, help them without giving it away.".into()
            }
        };
        Some(format!("(From the app: {told})"))
    }
}
