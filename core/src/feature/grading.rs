//! Grades what a learner typed or said, with no model. What is not an attempt at an answer is never graded wrong.
//!
//! Text becomes tokens (`latex`, `lex`, `spoken`), and tokens become an `answer` made of `term`s, whose values
//! the calculator works out. The answer is then held against the key (`compare`, `form`) and the `question`.

mod answer;
mod choice;
mod compare;
mod form;
mod key;
mod latex;
mod lex;
mod numerals;
mod phrase;
mod question;
mod request;
mod spoken;
mod term;
#[cfg(test)]
mod tests;
mod token;
mod units;

pub use choice::choice;
pub(crate) use request::{Request, request};

use crate::chat::learning::Form;
use key::Key;
use question::Question;

/// Of an answer or a key, in characters.
const MAX_LENGTH: usize = 500;
const MOST_STEPS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grade {
    Right,
    Wrong,
    /// The right value in another form than was asked for, or a copy of the question.
    WrongForm,
    /// Not an attempt at an answer, as far as can be told.
    Unreadable,
}

/// Worded for the model, which can act on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum KeyError {
    #[error("The answer is longer than {MAX_LENGTH} characters. Give only the result, without the working.")]
    TooLong,
    #[error(
        "The answer cannot be read as maths. Give only the result, such as 3/4, 5 cm, 2*x*y + 1, y = 2x + 1, x > 3, \
         (1, 2) or \"x = 2 or x = -2\". For anything else, set a multiple-choice or free-text exercise."
    )]
    Unreadable,
    #[error("The answer has no real value, or one too large to compare. Correct it, or set a free-text exercise.")]
    NoValue,
    #[error("The answer is not in the form that the exercise asks for: {}. Rewrite it or change the form.", .0.rule())]
    NotInForm(Form),
}

/// Whether answers can be graded against `key`.
pub fn check_key(key: &str, form: Form, question: &str) -> Result<(), KeyError> {
    let question = Question::read(question);
    if Key::read(key, &question)?.is_in(form) { Ok(()) } else { Err(KeyError::NotInForm(form)) }
}

/// `question` is Markdown with LaTeX. Against a key that cannot be read, every answer is [`Grade::Unreadable`].
pub(crate) fn maths(given: &str, key: &str, form: Form, question: &str) -> Grade {
    let question = Question::read(question);
    let Ok(key) = Key::read(key, &question) else { return Grade::Unreadable };
    match key.grade(given, form) {
        Grade::Wrong | Grade::Unreadable if is_worked_out(given, |step| key.grade(step, form)) => Grade::Right,
        Grade::Unreadable if let Some(answer) = phrase::before_reason(given) => key.grade(answer, form),
        Grade::Unreadable => named_value(given).map_or(Grade::Unreadable, |value| key.grade(value, form)),
        grade => grade,
    }
}

/// As in `2x = 4, x = 2`: steps that hold but are not the answer yet, and then the answer.
fn is_worked_out(given: &str, grade: impl Fn(&str) -> Grade) -> bool {
    let steps: Vec<_> =
        given.split([';', '\n', '→', '⇒']).flat_map(|line| line.split(", ")).take(MOST_STEPS + 1).collect();
    let Some((last, working)) = steps.split_last() else { return false };
    (2..=MOST_STEPS).contains(&steps.len())
        && grade(last) == Grade::Right
        && working.iter().all(|step| grade(step) == Grade::WrongForm)
}

/// The value of `slope = 0.5`.
fn named_value(given: &str) -> Option<&str> {
    let (name, value) = given.split_once('=')?;
    let words: Vec<_> = name.split([' ', '/']).filter(|word| !word.is_empty()).collect();
    let is_word = |word: &&str| word.chars().count() > 2 && word.chars().all(char::is_alphabetic);
    ((1..=2).contains(&words.len()) && words.iter().all(is_word)).then_some(value)
}

fn is_too_long(text: &str) -> bool {
    text.chars().nth(MAX_LENGTH).is_some()
}
