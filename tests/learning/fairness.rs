//! Who judges what, and what becomes of a wrong key.

use serde_json::{Value, json};
use waggle_core::chat::learning::Card;
use waggle_core::engine::Command;
use waggle_core::learning::{Course, Reason};

use super::{exercise, plan};
use crate::support::{Reply, Session, Site};

struct Lesson {
    site: Site,
    chat: String,
}

impl Lesson {
    fn begin(posed: Reply) -> Self {
        let site = Site::new([plan(), posed]);
        Self { chat: site.ask(&["--learn", "Teach me."]).chat().to_owned(), site }
    }

    /// The steps that follow, each with its judge.
    fn say(&self, text: &str, replies: impl IntoIterator<Item = Reply>) -> String {
        self.site.provider.script(replies);
        let step =
            |line: &&Value| format!("{} {}", line["step"].as_str().unwrap(), line["by"].as_str().unwrap_or_default());
        self.site.ask(&["--chat", &self.chat, text]).of("lesson").iter().map(step).collect::<String>().trim().into()
    }

    fn course(&self) -> Course {
        Course::all(&Session::open(&self.site).store, self.site.clock().today()).unwrap().remove(0)
    }

    fn reason(&self) -> Reason {
        let course = self.course();
        course.reason(&course.plan.topics()[0])
    }
}

fn grade(is_right: bool) -> [Reply; 2] {
    [Reply::call("grade_answer", json!({ "right": is_right })), Reply::say("So.")]
}

#[test]
fn the_tutor_judges_what_the_app_cannot_and_nothing_else() {
    let lesson = Lesson::begin(exercise(1, "What is a third of one?", "1/3"));
    assert_eq!(lesson.say("5", grade(true)), "wrong app");
    assert_eq!(lesson.say("0.33", grade(true)), "right tutor");
    assert_eq!(Lesson::begin(exercise(1, "When?", "it depends (((")).say("Later", grade(false)), "wrong tutor");
}

#[test]
fn a_reply_to_a_guiding_question_is_no_mistake() {
    let lesson = Lesson::begin(exercise(1, "A coat costs 80 and is 15% off. What is the price?", "68"));
    assert_eq!(lesson.say("How do I start?", [Reply::say("First: what is 15% of 80?")]), "");
    assert_eq!(lesson.say("12", [Reply::say("Yes.")]), "");
    assert_eq!(lesson.say("68", [Reply::say("Yes.")]), "right app");
    assert!(matches!(lesson.reason(), Reason::Unproved(_)));
}

#[test]
fn the_tutor_corrects_its_key() {
    let lesson = Lesson::begin(exercise(1, "What is 7 times 8?", "54"));
    let correction = [Reply::call("correct_key", json!({ "answer": 56 })), Reply::say("Sorry.")];
    assert_eq!(lesson.say("56", correction), "wrong appcorrected");
    assert!(matches!(lesson.reason(), Reason::Unproved(_)));
    assert_eq!(lesson.course().cards().next().unwrap().exercise.answer(), "56");
    assert_eq!(lesson.say("54", [Reply::say("No.")]), "", "it is solved");
}

#[test]
fn the_learner_corrects_a_key_and_the_open_exercise_follows() {
    let lesson = Lesson::begin(exercise(1, "What is 7 times 8?", "54"));
    lesson.say("56", [Reply::say("No.")]);
    let course = lesson.course();
    let mut card: Card = course.cards().next().unwrap().clone();
    card.exercise.key = serde_json::from_value(json!({ "maths": { "answer": "56", "form": "any" } })).unwrap();
    Session::open(&lesson.site).send(Command::EditCard(course.chat, card.into()));
    assert!(matches!(lesson.reason(), Reason::Unproved(_)));
    assert_eq!(lesson.say("56", [Reply::say("Yes.")]), "right app");
    assert!(matches!(lesson.reason(), Reason::Unproved(_)));
}
