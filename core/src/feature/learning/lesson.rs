//! One exercise from being posed to being settled, as a pure state machine.

use jiff::civil::Date;

use crate::chat::Id;
use crate::chat::learning::{Deck, Exercise, Form, Grader, Key, Lesson, Review, Step, Verdict};
use crate::feature::grading::{self, Grade, Request};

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
                        let form = if let Key::Maths { form, .. } = attempt.exercise.key { form } else { Form::Any };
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
}

impl Exercise {
    /// [`Grade::Unreadable`] for all that the app cannot judge.
    pub(crate) fn grade(&self, given: &str) -> Grade {
        match &self.key {
            Key::Choice { options, right } => match grading::choice(given, options) {
                Some(chosen) if chosen == *right => Grade::Right,
                Some(_) => Grade::Wrong,
                None => Grade::Unreadable,
            },
            Key::Maths { answer, form } => grading::maths(given, answer, *form, &self.question),
            Key::Text(_) => Grade::Unreadable,
        }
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

    pub(crate) fn add_to(&self, deck: &mut Deck) {
        match &self.evidence {
            Some(Evidence::New(review)) => deck.add(&self.lesson.attempt.exercise, review.clone()),
            Some(Evidence::Overruled(verdict)) => deck.overrule(verdict.review, verdict.is_right),
            None => {}
        }
    }
}
