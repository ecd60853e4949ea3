//! One exercise from being posed to being settled, as a pure state machine.

use jiff::civil::Date;

use crate::chat::entry::Body;
use crate::chat::learning::{Attempt, Exercise, Form, Grader, Key, Lesson, Rating, Review, Step, Verdict};
use crate::chat::{Entry, Id, branch};
use crate::feature::grading::{self, Grade, Request};

/// With so many words, the tutor has said more than "Try again".
const FEWEST_GUIDING_WORDS: usize = 12;

/// What is done about an exercise.
#[derive(Debug, Clone, PartialEq)]
pub enum Move {
    /// The learner's words, which may be an answer, a plea for help, or neither.
    Say(String),
    /// The same, but recognised from speech. A word that is not the key may have been misheard.
    Speak(String),
    Pick(usize),
    /// By the tutor, of what the app has left open.
    Judge {
        given: String,
        is_right: bool,
    },
    /// By the learner, who has seen the answer.
    Rate {
        given: String,
        rating: Rating,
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
    /// Under review, a card's question may have been edited since it got its id.
    pub(super) card: Id<Exercise>,
    pub(super) evidence: Option<Evidence>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Evidence {
    New(Review),
    Overruled(Verdict),
}

/// The last exercise of a chat, knowing whether the tutor has led the learner on since.
pub(crate) fn open_lesson(branch: &[Entry]) -> Option<Lesson> {
    let mut lesson = branch::lesson(branch)?.clone();
    let before_message = &branch[..branch::newest_message(branch).unwrap_or(0)];
    let has_step_since = branch::response(branch).iter().any(|entry| entry.body.lesson().is_some());
    let since = branch::after_last(before_message, |body| matches!(body, Body::Lesson(_)));
    lesson.attempt.is_guided |= !has_step_since && branch::answers(since).any(|answer| guides(&answer.text));
    Some(lesson)
}

fn guides(text: &str) -> bool {
    text.contains(|c: char| "?？$".contains(c) || c.is_ascii_digit())
        || text.split_whitespace().nth(FEWEST_GUIDING_WORDS).is_some()
}

impl Lesson {
    /// `None` if the move means nothing here, or the app cannot judge it. Playing it again with the same `review` adds
    /// no evidence.
    pub fn play(&self, next: Move, review: Id<Review>, day: Date) -> Option<Played> {
        let (mut attempt, card) = (self.attempt.clone(), self.attempt.exercise.id());
        let new = |given: &str| Review::new(review, card, day, given);
        let help = || Some(Evidence::New(Review { is_aided: true, ..new("") }));

        let may_be_misheard = matches!((&next, &attempt.exercise.key), (Move::Speak(_), Key::Text(_)));

        let (step, evidence) = match next {
            Move::Overrule => {
                let verdict =
                    self.verdict().map(|old| Verdict { is_right: !old.is_right, by: Grader::Learner, ..old })?;
                attempt.wrong_answers =
                    attempt.wrong_answers.saturating_add_signed(if verdict.is_right { -1 } else { 1 });
                (Step::Graded(verdict), Some(Evidence::Overruled(verdict)))
            }
            _ if !self.is_open() => return None,
            Move::Say(words) | Move::Speak(words) => match attempt.exercise.grade(&words) {
                Grade::Wrong | Grade::Nearly(_) if may_be_misheard => return None,
                Grade::Right => attempt.judge(new(attempt.exercise.meant_by(&words)), true, Grader::App),
                Grade::Wrong if attempt.is_guided => return None,
                Grade::Wrong => attempt.judge(new(attempt.exercise.meant_by(&words)), false, Grader::App),
                // A second time, the learner may know better than the app.
                Grade::WrongForm | Grade::Nearly(_) if matches!(self.step, Step::WrongForm(_) | Step::Nearly(_)) => {
                    return None;
                }
                Grade::WrongForm if attempt.is_guided => return None,
                Grade::WrongForm => (Step::WrongForm(attempt.exercise.form()), None),
                Grade::Nearly(slip) => {
                    attempt.has_slipped = true;
                    (Step::Nearly(slip), None)
                }
                Grade::Unsure => {
                    let next = match grading::request(&words)? {
                        Request::Hint => Move::Hint,
                        Request::Solution => Move::Solution,
                        Request::Skip => Move::Skip,
                    };
                    return self.play(next, review, day);
                }
            },
            Move::Pick(picked) => {
                let Key::Choice { options, right } = &self.attempt.exercise.key else { return None };
                attempt.judge(new(options.get(picked)?), picked == *right, Grader::App)
            }
            Move::Judge { given, is_right } => attempt.judge(new(&given), is_right, Grader::Tutor),
            Move::Rate { given, rating } => {
                attempt.judge(Review { ease: Some(rating), ..new(&given) }, rating != Rating::Again, Grader::Learner)
            }
            Move::Hint if !self.has_hint_left() => return None,
            // Help is evidence at once, or a Rewind would turn a hinted answer into an unaided one.
            Move::Hint => {
                attempt.is_guided |= attempt.exercise.hints[attempt.hints].contains('?');
                attempt.hints += 1;
                (Step::Hint, help())
            }
            Move::Solution => (Step::Solution, help()),
            Move::Skip => (Step::Skipped, None),
        };
        Some(Played { lesson: Self { step, attempt }, card, evidence })
    }

    /// Right at the first try.
    pub fn is_recall(&self) -> bool {
        self.verdict().is_some_and(|verdict| verdict.is_right) && self.attempt.hints + self.attempt.wrong_answers == 0
    }
}

impl Attempt {
    fn judge(&mut self, review: Review, is_right: bool, by: Grader) -> (Step, Option<Evidence>) {
        let has_lapsed = self.hints + self.wrong_answers > 0;
        let was_hard = (self.is_guided || self.has_slipped) && !has_lapsed;
        let ease = review.ease.filter(|ease| *ease != Rating::Again).or(was_hard.then_some(Rating::Hard));
        self.wrong_answers += usize::from(!is_right);
        let verdict = Verdict { review: review.id, is_right, by };
        let review = Review { is_right, is_aided: has_lapsed || self.is_guided, by, ease, ..review };
        (Step::Graded(verdict), Some(Evidence::New(review)))
    }
}

impl Exercise {
    pub(crate) fn grade(&self, given: &str) -> Grade {
        match &self.key {
            Key::Choice { options, right } => match grading::choice_for(&self.question, given, options) {
                Some(chosen) if chosen == *right => Grade::Right,
                Some(_) => Grade::Wrong,
                None => Grade::Unsure,
            },
            Key::Maths { answer, form } => match grading::maths(given, answer, *form, &self.question) {
                // The key may be a word, whatever the kind.
                Grade::Unsure if answer.chars().all(|c| c.is_alphabetic() || c == ' ') && answer.len() > 3 => {
                    grading::words(given, answer, &self.question)
                }
                grade => grade,
            },
            Key::Text(answer) => grading::words(given, answer, &self.question),
        }
    }

    /// An option goes on record by its text, since its letter changes.
    fn meant_by<'a>(&'a self, given: &'a str) -> &'a str {
        grading::choice_for(&self.question, given, self.options()).map_or(given, |chosen| &self.options()[chosen])
    }

    fn form(&self) -> Form {
        if let Key::Maths { form, .. } = self.key { form } else { Form::Any }
    }
}
