//! The learner's record, as the tutor gets it with each message.

use super::course::practised;
use super::{Course, Mastery, Reason, Work};
use crate::chat::learning::{Lesson, Origin};
use crate::chat::plan::Topic;

const MOST_TOPICS: usize = 8;
const MOST_MISTAKES: usize = 3;
const MOST_PLACEMENTS: usize = 12;
const LONGEST_QUOTE: usize = 120;

/// Short however much has been learnt. Empty before the first exercise or plan.
pub(crate) fn standing(course: &Course, lesson: Option<&Lesson>) -> String {
    let numbers = |is_listed: &dyn Fn(&Topic) -> bool| {
        let listed = course.plan.leaves().filter(|topic| is_listed(topic));
        Vec::from_iter(listed.map(|topic| topic.task.id.to_string())).join(", ")
    };
    let with = |mastery| numbers(&|topic| course.mastery(topic) == mastery);
    let planned = |work| {
        let today = || course.schedule.iter().filter(|planned| planned.day <= course.today && planned.work == work);
        numbers(&|topic| today().any(|planned| planned.topic == topic.key))
    };
    let due = course.due_count();

    let lines = [
        ("Placement", placement(course)),
        (
            "Known from placement, so do not teach it",
            numbers(&|topic| matches!(course.reason(topic), Reason::Placed(_))),
        ),
        ("Mastered entries", with(Mastery::Mastered)),
        ("Fading, for want of reviews", with(Mastery::Fading)),
        ("Practising", with(Mastery::Practising)),
        ("Today, check with a new exercise that cannot be guessed", planned(Work::Check)),
        ("Today, begin", planned(Work::Begin)),
        ("Weak spots", weak_spots(course)),
        ("Recent mistakes", mistakes(course)),
        ("Cards due for review", if due == 0 { String::new() } else { due.to_string() }),
        ("Open exercise", lesson.filter(|lesson| lesson.is_open()).map(open_exercise).unwrap_or_default()),
    ];
    let lines: Vec<_> =
        lines.iter().filter(|(_, facts)| !facts.is_empty()).map(|(label, facts)| format!("{label}: {facts}")).collect();
    if lines.is_empty() {
        return String::new();
    }
    format!("(The learner's record, kept by the app:\n{})", lines.join("\n"))
}

/// Until there is a plan.
fn placement(course: &Course) -> String {
    let asked = course.cards.iter().filter(|it| it.card.exercise.origin == Origin::Placement && course.plan.is_empty());
    let results = asked.filter_map(|tracked| {
        let result = if tracked.trace.as_ref()?.was_known { "known" } else { "not known" };
        Some(format!("{} {result}", quote(&tracked.card.exercise.question)))
    });
    Vec::from_iter(results.take(MOST_PLACEMENTS)).join("; ")
}

fn weak_spots(course: &Course) -> String {
    let weak = course.tally().into_iter().filter_map(|(topic, tally)| {
        let topic = topic.filter(|topic| tally.missed > 0 && course.mastery(topic) != Mastery::Mastered)?;
        Some(format!("{} ({} of {} unaided)", quote(&topic.task.title), tally.recalled, tally.recalled + tally.missed))
    });
    Vec::from_iter(weak.take(MOST_TOPICS)).join("; ")
}

fn mistakes(course: &Course) -> String {
    let made = practised(&*course.cards).filter_map(|(card, trace)| Some((trace.lapse, card, trace.mistake.as_ref()?)));
    let mut made = Vec::from_iter(made);
    made.sort_by_key(|(day, ..)| *day);
    let told = made
        .iter()
        .rev()
        .map(|(_, card, given)| format!("{} answered with {}", quote(&card.exercise.question), quote(given)));
    Vec::from_iter(told.take(MOST_MISTAKES)).join("; ")
}

fn open_exercise(lesson: &Lesson) -> String {
    let exercise = &lesson.attempt.exercise;
    format!(
        "{}, with the key: {}\nIf this message answers it and the app has given no verdict, call grade_answer. \
         Not for a question, or a reply to one of yours",
        quote(&exercise.question),
        exercise.answer()
    )
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\n', " ").chars().take(LONGEST_QUOTE).collect::<String>())
}
