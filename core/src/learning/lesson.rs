//! One exercise from being posed to being settled, as a pure state machine.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Deck, Exercise, Review};
use crate::chat::Id;
use crate::grading::{self, Form, Grade, Request};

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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Posed,
    Hint,
    Solution,
    /// The value is right, so it does not count either way.
    WrongForm(Form),
    Graded(Verdict),
    Skipped,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub review: Id<Review>,
    pub is_right: bool,
    pub by: Grader,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grader {
    App,
    Tutor,
    Learner,
}

/// What is done about an exercise.
#[derive(Debug, Clone, PartialEq)]
pub enum Move {
    /// The learner's words, which may be an answer, a plea for help, or neither.
    Say(String),
    /// Of free text.
    Judge {
        given: String,
        is_right: bool,
        by: Grader,
    },
    Hint,
    Solution,
    Skip,
    /// Turns the last verdict round.
    Overrule,
}

/// The next step, and the evidence that it brings.
#[derive(Debug, Clone, PartialEq)]
pub struct Played {
    pub lesson: Lesson,
    evidence: Option<Evidence>,
}

#[derive(Debug, Clone, PartialEq)]
enum Evidence {
    New(Review),
    Overruled(Verdict),
}

impl Lesson {
    pub fn pose(exercise: Exercise) -> Self {
        Self { step: Step::Posed, attempt: Attempt { exercise, hints: 0, wrong_answers: 0 } }
    }

    /// After a wrong answer the learner may try again.
    pub fn is_open(&self) -> bool {
        !matches!(self.step, Step::Solution | Step::Skipped | Step::Graded(Verdict { is_right: true, .. }))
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

    /// `None` if the move means nothing here. Playing it again with the same `review` adds no evidence.
    pub fn play(&self, next: Move, review: Id<Review>, day: Date) -> Option<Played> {
        let mut attempt = self.attempt.clone();
        let is_aided = attempt.hints + attempt.wrong_answers > 0;
        let card = attempt.exercise.id();
        let evidence =
            |given, is_right, is_aided| Some(Evidence::New(Review::new(review, card, day, given, is_right, is_aided)));

        let (step, evidence) = match next {
            Move::Overrule => {
                let verdict =
                    self.verdict().map(|old| Verdict { is_right: !old.is_right, by: Grader::Learner, ..old })?;
                attempt.wrong_answers =
                    attempt.wrong_answers.saturating_add_signed(if verdict.is_right { -1 } else { 1 });
                (Step::Graded(verdict), Some(Evidence::Overruled(verdict)))
            }
            _ if !self.is_open() => return None,
            Move::Say(words) => {
                let next = match (attempt.exercise.grade(&words), grading::request(&words)) {
                    (grade @ (Grade::Right | Grade::Wrong), _) => {
                        Move::Judge { given: words, is_right: grade == Grade::Right, by: Grader::App }
                    }
                    (Grade::WrongForm, _) => {
                        let form =
                            if let super::Key::Maths { form, .. } = attempt.exercise.key { form } else { Form::Any };
                        return Some(Played { lesson: Self { step: Step::WrongForm(form), attempt }, evidence: None });
                    }
                    (Grade::Unreadable, Some(Request::Hint)) => Move::Hint,
                    (Grade::Unreadable, Some(Request::Solution)) => Move::Solution,
                    (Grade::Unreadable, Some(Request::Skip)) => Move::Skip,
                    (Grade::Unreadable, None) => return None,
                };
                return self.play(next, review, day);
            }
            Move::Judge { given, is_right, by } => {
                attempt.wrong_answers += usize::from(!is_right);
                (Step::Graded(Verdict { review, is_right, by }), evidence(given, is_right, is_aided))
            }
            Move::Hint if !self.has_hint_left() => return None,
            // Help is evidence at once, or a Rewind would turn a hinted answer into an unaided one.
            Move::Hint => {
                attempt.hints += 1;
                (Step::Hint, evidence(String::new(), false, true))
            }
            Move::Solution => (Step::Solution, evidence(String::new(), false, true)),
            Move::Skip => (Step::Skipped, None),
        };
        Some(Played { lesson: Self { step, attempt }, evidence })
    }

    /// What the model is told. It knows of a posed exercise from its own call.
    pub fn for_model(&self) -> Option<String> {
        let told = match &self.step {
            Step::Posed | Step::Graded(Verdict { by: Grader::Tutor, .. }) => return None,
            Step::Hint => format!("the learner has seen this hint: {}", self.hint()?),
            Step::Solution => "the learner has seen the worked solution, which closes the exercise.".into(),
            Step::WrongForm(_) => "that has the right value but not the form asked for. They may try again.".into(),
            Step::Skipped => "the learner has skipped the exercise.".into(),
            Step::Graded(Verdict { is_right, by: Grader::Learner, .. }) => {
                format!(
                    "the learner has overruled the grade: their answer counts as {}.",
                    if *is_right { "right" } else { "wrong" }
                )
            }
            Step::Graded(Verdict { is_right: true, .. }) => "that answer is right.".into(),
            Step::Graded(_) => {
                "that answer is wrong. The exercise stays open: help them without giving it away.".into()
            }
        };
        Some(format!("(From the app: {told})"))
    }
}

impl Played {
    /// For a card under review, whose question may have been edited since it got its id.
    pub fn on_card(mut self, card: Id<Exercise>) -> Self {
        if let Some(Evidence::New(review)) = &mut self.evidence {
            review.card = card;
        }
        self
    }

    pub fn record(&self, deck: &mut Deck) {
        match &self.evidence {
            Some(Evidence::New(review)) => deck.add(&self.lesson.attempt.exercise, review.clone()),
            Some(Evidence::Overruled(verdict)) => deck.overrule(verdict.review, verdict.is_right),
            None => {}
        }
    }
}
