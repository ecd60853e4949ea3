//! Grades what a learner typed or said, with no model. A verdict is given only where it is certain.
//!
//! Text becomes tokens (`latex`, `lex`, `spoken`), and tokens become an `answer` made of `term`s, whose values the
//! calculator works out. `compare` and `form` hold that against the `key`. Differing from the key does not make an
//! answer wrong: it also has to be of the key's kind, and leave no `doubt`. What the `question` asks for (`cue`) can
//! only settle a notation or a rounding, or leave more to the tutor.

mod answer;
mod choice;
mod compare;
mod cue;
mod doubt;
mod form;
mod key;
mod latex;
mod lex;
mod numerals;
mod phrase;
mod question;
mod ratio;
mod reading;
mod region;
mod request;
mod spoken;
mod term;
#[cfg(test)]
mod tests;
mod token;
mod units;
mod words;

pub use choice::choice;
pub(crate) use choice::choice_for;
pub(crate) use request::{Request, request};
pub(crate) use words::{ALTERNATIVE, words};

use crate::chat::learning::{Form, Slip};
use key::Key;
use question::Question;

/// Of an answer or a key, in characters.
const MAX_LENGTH: usize = 500;
const MOST_STEPS: usize = 6;
const STEP_MARKS: [&str; 9] = ["\n", "→", "⇒", "=>", ", ", " so ", " therefore ", " also ", " daher "];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grade {
    Right,
    Wrong,
    /// The right value in another form than was asked for, or a copy of the question.
    WrongForm,
    Nearly(Slip),
    /// For the tutor or the learner to judge, if it is an answer at all.
    Unsure,
}

/// `question` is Markdown with LaTeX.
pub(crate) fn maths(given: &str, key: &str, form: Form, question: &str) -> Grade {
    if is_too_long(given) || is_too_long(key) {
        return Grade::Unsure;
    }
    let question = Question::read(question);
    let (given, key) = (latex::plain(given), latex::plain(key));
    let grade = ratio::grade(&given, &key, form, &question)
        .or_else(|| region::grade(&given, &key, &question))
        .unwrap_or_else(|| against_each_reading(&given, &key, form, &question));
    match grade {
        // A key that is not factored completely may be right for its question, or not.
        Grade::Unsure if form != Form::Factored && !squeezed(&key).is_empty() && squeezed(&given) == squeezed(&key) => {
            Grade::Right
        }
        Grade::Right if units::differ_in_case(&given, &key) => Grade::Unsure,
        Grade::Wrong if question.cues.has_many_answers => Grade::Unsure,
        grade => grade,
    }
}

/// Where the key itself can be read in two ways, both have to give the same grade.
fn against_each_reading(given: &str, key: &str, form: Form, question: &Question) -> Grade {
    let grades = Vec::from_iter(Key::readings(key, question).iter().map(|key| with_working(given, key, form)));
    match grades[..] {
        [first, ..] if grades.iter().all(|grade| *grade == first) => first,
        _ => Grade::Unsure,
    }
}

fn with_working(given: &str, key: &Key<'_>, form: Form) -> Grade {
    let grade = |text: &str| key.grade(text, form);
    match grade(given) {
        Grade::Right => Grade::Right,
        _ if is_worked_out(given, grade) => Grade::Right,
        Grade::Unsure if let Some(answer) = phrase::before_reason(given) => grade(answer),
        // Under another name, another value may be a step on the way.
        Grade::Unsure if named_value(given).is_some_and(|value| grade(value) == Grade::Right) => Grade::Right,
        grade => grade,
    }
}

/// As in `2x = 4, x = 2`: steps that hold but are not the answer yet, and then the answer.
fn is_worked_out(given: &str, grade: impl Fn(&str) -> Grade) -> bool {
    let marked = STEP_MARKS.iter().fold(given.to_owned(), |text, mark| text.replace(mark, ";"));
    let steps = Vec::from_iter(marked.split(';').filter(|step| !step.trim().is_empty()).take(MOST_STEPS + 1));
    let working = steps.iter().take_while(|step| grade(step) == Grade::WrongForm).count();
    steps.len() <= MOST_STEPS && working > 0 && grade(&steps[working..].join("; ")) == Grade::Right
}

/// The value of `slope = 0.5`.
fn named_value(given: &str) -> Option<&str> {
    let (name, value) = given.split_once('=')?;
    let words: Vec<_> = name.split([' ', '/']).filter(|word| !word.is_empty()).collect();
    let is_word = |word: &&str| word.chars().count() > 2 && word.chars().all(char::is_alphabetic);
    ((1..=2).contains(&words.len()) && words.iter().all(is_word) || name.trim() == "dy/dx").then_some(value)
}

/// Without what typing adds or leaves out.
fn squeezed(text: &str) -> String {
    text.trim_end_matches(['.', ' ']).replace(|c: char| c.is_whitespace() || c == '$', "")
}

fn is_too_long(text: &str) -> bool {
    text.chars().nth(MAX_LENGTH).is_some()
}
