//! The learner's record, as the tutor gets it with each message.

use jiff::civil::Date;

use super::{Course, Mastery};
use crate::chat::learning::Key;
use crate::chat::learning::Lesson;
use crate::chat::plan::Topic;

const MOST_TOPICS: usize = 8;
const MOST_MISTAKES: usize = 3;
const LONGEST_QUOTE: usize = 120;

/// Short however much has been learnt. Empty before the first exercise.
pub(crate) fn standing(course: &Course, lesson: Option<&Lesson>, today: Date) -> String {
    let with = |mastery| course.plan.leaves().filter(move |topic| course.mastery(topic) == mastery);
    let numbers = |topics: &mut dyn Iterator<Item = &Topic>| {
        topics.map(|topic| topic.task.id.to_string()).collect::<Vec<_>>().join(", ")
    };
    let tallies = course.tally().into_iter().zip(course.plan.leaves());
    let weak = tallies.filter(|((_, _, missed), topic)| *missed > 0 && course.mastery(topic) != Mastery::Mastered);
    let weak = weak.map(|((title, recalled, missed), _)| {
        format!("{} ({recalled} of {} unaided)", quote(title), recalled + missed)
    });
    let mistakes = course.deck.reviews().iter().rev().filter(|review| !review.is_right && !review.given.is_empty());
    let mistakes = mistakes.filter_map(|review| {
        let question = &course.deck.card(review.card)?.exercise.question;
        Some(format!("{} answered with {}", quote(question), quote(&review.given)))
    });
    let due = course.due(today).count();

    let lines = [
        ("Mastered entries", numbers(&mut with(Mastery::Mastered))),
        ("Practising, to be mastered by a new exercise on a later day", numbers(&mut with(Mastery::Practising))),
        ("Weak spots", weak.take(MOST_TOPICS).collect::<Vec<_>>().join("; ")),
        ("Recent mistakes", mistakes.take(MOST_MISTAKES).collect::<Vec<_>>().join("; ")),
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

fn open_exercise(lesson: &Lesson) -> String {
    let exercise = &lesson.attempt.exercise;
    match &exercise.key {
        Key::Text(answer) => {
            format!("{}. If they answer it, call grade_answer. Expected: {answer}", quote(&exercise.question))
        }
        _ => format!("{}, which the app grades", quote(&exercise.question)),
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\n', " ").chars().take(LONGEST_QUOTE).collect::<String>())
}
