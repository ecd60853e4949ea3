use jiff::civil::Date;
use waggle_core::chat::learning::{Form, Grader, Key, Lesson, Step};
use waggle_core::chat::plan;
use waggle_core::learning::{Mastery, Outlook};

use super::Worded;
use crate::i18n::t;

/// A step's heading, and what it shows in Markdown.
pub(crate) fn lesson(lesson: &Lesson) -> (String, String) {
    let exercise = &lesson.attempt.exercise;
    let heading = match &lesson.step {
        Step::Posed => return (t!("exercise"), exercise.posed()),
        Step::Hint => {
            let heading = t!("hint-count", current = lesson.attempt.hints, total = exercise.hints.len());
            return (heading, lesson.hint().unwrap_or_default().into());
        }
        Step::Solution => {
            // A bare expression may hold stars, which Markdown would take for emphasis.
            let is_bare = matches!(&exercise.key, Key::Maths { answer, .. } if !answer.contains(['$', '\\']));
            let answer = if is_bare { exercise.answer().replace('*', "·") } else { exercise.answer().into() };
            return (t!("solution"), format!("{}\n\n**{}** {answer}", exercise.solution, t!("answer-label")));
        }
        Step::WrongForm(Form::Any | Form::Number) => t!("form-number"),
        Step::WrongForm(Form::Reduced) => t!("form-reduced"),
        Step::WrongForm(Form::Decimal) => t!("form-decimal"),
        Step::WrongForm(Form::Expanded) => t!("form-expanded"),
        Step::WrongForm(Form::Factored) => t!("form-factored"),
        Step::Graded(verdict) if verdict.by == Grader::Learner => overruled(verdict.is_right),
        Step::Graded(verdict) if verdict.is_right => t!("graded-right"),
        Step::Graded(_) => t!("graded-wrong"),
        Step::Skipped => t!("skipped"),
    };
    (heading, String::new())
}

/// A step as it is read aloud.
pub(crate) fn spoken(step: &Lesson) -> String {
    let (heading, markdown) = lesson(step);
    format!("\n\n{}\n\n", if markdown.is_empty() { heading } else { markdown })
}

pub(super) fn overruled(is_right: bool) -> String {
    if is_right { t!("counted-as-right") } else { t!("counted-as-wrong") }
}

pub(crate) fn date(day: Date) -> String {
    t!("date", date = short_date(day), year = day.year().to_string())
}

pub(crate) fn short_date(day: Date) -> String {
    t!("date-short", day = day.day(), month = day.month())
}

impl Worded for Mastery {
    fn worded(&self) -> String {
        match self {
            Self::New => t!("mastery-new"),
            Self::Practising => t!("mastery-practising"),
            Self::Mastered => t!("mastery-mastered"),
        }
    }
}

impl Worded for Outlook {
    fn worded(&self) -> String {
        match *self {
            Self::Unknown => t!("outlook-unknown"),
            Self::Reached => t!("outlook-reached"),
            Self::NoTarget(finish) => t!("outlook-finish", finish = date(finish)),
            Self::InReach(finish) => t!("outlook-in-reach", finish = date(finish)),
            Self::Behind(finish) => t!("outlook-behind", finish = date(finish)),
        }
    }
}

impl Worded for plan::Flaw {
    fn worded(&self) -> String {
        match self {
            Self::Unknown(_) | Self::TooDeep(_) => t!("error-plan-changed"),
            Self::Title | Self::Full => t!("error-plan-limit"),
        }
    }
}
