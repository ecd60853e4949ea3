use jiff::civil::Date;
use waggle_core::chat::learning::{Form, Grader, Key, Lesson, Origin, Rating, Slip, Step, Verdict};
use waggle_core::chat::plan;
use waggle_core::learning::{Course, Mastery, Outlook, Planned, Reason, Work};

use super::Worded;
use crate::i18n::t;

/// A step's heading, and what it shows in Markdown.
pub(crate) fn lesson(lesson: &Lesson) -> (String, String) {
    let exercise = &lesson.attempt.exercise;
    let heading = match &lesson.step {
        Step::Posed => {
            let heading = match exercise.origin {
                Origin::Lesson => t!("exercise"),
                Origin::Placement => t!("placement"),
                Origin::List => t!("card"),
            };
            return (heading, exercise.posed());
        }
        Step::Hint => {
            let heading = t!("hint-count", current = lesson.attempt.hints, total = exercise.hints.len());
            return (heading, lesson.hint().unwrap_or_default().into());
        }
        Step::Solution => {
            // A bare expression may hold stars, which Markdown would take for emphasis.
            let is_bare = matches!(&exercise.key, Key::Maths { answer, .. } if !answer.contains(['$', '\\']));
            let answer = if is_bare { exercise.answer().replace('*', "·") } else { exercise.answer().into() };
            let answer = waggle_markup::in_language(&answer, exercise.languages.answer.as_deref());
            return (
                t!("solution"),
                format!("{}\n\n**{}** {answer}", exercise.solution, t!("answer-label")).trim().into(),
            );
        }
        Step::WrongForm(Form::Any | Form::Key) => t!("form-other"),
        Step::WrongForm(Form::Number) => t!("form-number"),
        Step::WrongForm(Form::Reduced) => t!("form-reduced"),
        Step::WrongForm(Form::Decimal) => t!("form-decimal"),
        Step::WrongForm(Form::Expanded) => t!("form-expanded"),
        Step::WrongForm(Form::Factored) => t!("form-factored"),
        Step::Nearly(Slip::Accent) => t!("slip-accent"),
        Step::Nearly(Slip::Typo) => t!("slip-typo"),
        Step::Graded(verdict) => match verdict.by {
            Grader::App => t!("graded-by-app", verdict = verdict.worded()),
            Grader::Tutor => t!("graded-by-tutor", verdict = verdict.worded()),
            Grader::Learner => verdict.worded(),
        },
        Step::Corrected { is_solved: true } => t!("key-corrected-solved"),
        Step::Corrected { is_solved: false } => t!("key-corrected"),
        Step::Skipped => t!("skipped"),
    };
    (heading, String::new())
}

/// A step as it is read aloud.
pub(crate) fn spoken(step: &Lesson) -> String {
    let (heading, markdown) = step.verdict().map_or_else(|| lesson(step), |verdict| (verdict.worded(), String::new()));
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

pub(crate) fn last_practised(course: &Course) -> Option<String> {
    course.last_practised().map(|topic| t!("last-practised", topic = topic.task.title.as_str()))
}

pub(crate) fn next_step(course: &Course) -> Option<String> {
    let (step, topic) = course.next_step()?;
    Some(t!("next-step", step = planned(step, course.today), topic = topic.task.title.as_str()))
}

pub(crate) fn planned(step: Planned, today: Date) -> String {
    match (step.work, step.day <= today) {
        (Work::Begin, true) => t!("begin-today"),
        (Work::Begin, false) => t!("begin-on", date = short_date(step.day)),
        (Work::Check, true) => t!("check-today"),
        (Work::Check, false) => t!("check-on", date = short_date(step.day)),
    }
}

impl Worded for Verdict {
    fn worded(&self) -> String {
        match self.by {
            Grader::Learner => overruled(self.is_right),
            _ if self.is_right => t!("graded-right"),
            _ => t!("graded-wrong"),
        }
    }
}

impl Worded for Rating {
    fn worded(&self) -> String {
        match self {
            Self::Again => t!("rating-again"),
            Self::Hard => t!("rating-hard"),
            Self::Good => t!("rating-good"),
            Self::Easy => t!("rating-easy"),
        }
    }
}

impl Worded for Reason {
    fn worded(&self) -> String {
        match *self {
            Self::NotBegun => t!("reason-not-begun"),
            Self::Placed(_) => t!("reason-placed"),
            Self::Unproved(day) => t!("reason-unproved", date = short_date(day)),
            Self::Lapsed(day) => t!("reason-lapsed", date = short_date(day)),
            Self::MayBeLuck(_) => t!("reason-luck"),
            Self::Proved(day) => t!("reason-proved", date = short_date(day)),
            Self::Learning { known, total } => t!("reason-learning", known = known, total = total),
            Self::Known { known, total } => t!("reason-known", known = known, total = total),
            Self::Fading { percent } => t!("reason-fading", percent = percent),
            Self::Subtasks { mastered, total, .. } => t!("mastered-count", count = mastered, total = total),
        }
    }
}

impl Worded for Mastery {
    fn worded(&self) -> String {
        match self {
            Self::New => t!("mastery-new"),
            Self::Practising => t!("mastery-practising"),
            Self::Fading => t!("mastery-fading"),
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
