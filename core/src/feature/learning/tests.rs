use jiff::civil::{Date, date};

use super::*;
use crate::base::clock::days_after;
use crate::chat::entry::Body;
use crate::chat::learning::Form;
use crate::chat::learning::{Card, Deck, Exercise, Goal, Key, Lesson};
use crate::chat::plan::{Edit, Plan};
use crate::chat::{Entry, Id};

fn day(number: i64) -> Date {
    days_after(date(2027, 1, 4), number)
}

fn plan() -> Plan {
    let mut plan = Plan::default();
    ["Slope", "Intercept"]
        .into_iter()
        .for_each(|title| plan.apply(Edit::Add { title: title.into(), parent: None }).unwrap());
    plan
}

/// Its answer is 4.
fn exercise(question: &str) -> Exercise {
    Exercise {
        topic: plan().topics()[0].key,
        question: question.into(),
        key: Key::Maths { answer: "4".into(), form: Form::Any },
        hints: vec!["Look closely.".into()],
        solution: "It is $4$.".into(),
    }
}

/// Each sitting is a day, a question, and what the learner says to it, with `!` for overruling.
fn deck(sittings: &[(i64, &str, &[&str])]) -> Deck {
    let mut deck = Deck::default();
    for (number, question, said) in sittings {
        let mut lesson = Lesson::pose(exercise(question));
        for words in *said {
            let next = if *words == "!" { Move::Overrule } else { Move::Say((*words).into()) };
            let played = lesson.play(next, Id::random(), day(*number)).unwrap();
            played.add_to(&mut deck);
            lesson = played.lesson;
        }
    }
    deck
}

fn course(deck: Deck, target: Option<Date>) -> Course {
    let goal = Goal { subject: "Linear functions".into(), target, ..Goal::default() };
    Course::new(Id::random(), goal, &[Entry::new(None, Body::Plan(plan()))], deck)
}

#[test]
fn mastery_takes_a_new_exercise_on_a_later_day_without_help() {
    let check = |sittings: &[(i64, &str, &[&str])], expected| {
        assert_eq!(deck(sittings).mastery(plan().topics()[0].key), expected, "{sittings:?}");
    };
    check(&[], Mastery::New);
    check(&[(0, "a", &["4"]), (0, "b", &["4"])], Mastery::Practising);
    check(&[(0, "a", &["4"]), (1, "a", &["4"])], Mastery::Practising);
    check(&[(0, "a", &["4"]), (1, "b", &["hint", "4"])], Mastery::Practising);
    check(&[(0, "a", &["4"]), (1, "b", &["5", "4"])], Mastery::Practising);
    check(&[(0, "a", &["4"]), (1, "b", &["5"]), (1, "c", &["4"])], Mastery::Practising);
    check(&[(0, "a", &["5"]), (1, "b", &["4"])], Mastery::Mastered);
    check(&[(0, "a", &["4"]), (1, "b", &["5", "!"])], Mastery::Mastered);
    check(&[(0, "a", &["4"]), (1, "b", &["4", "!"])], Mastery::Practising);
    check(&[(0, "a", &["4"]), (1, "b", &["4"]), (5, "a", &["5"])], Mastery::Practising);
}

#[test]
fn a_hint_that_was_rewound_still_counts() {
    let deck = deck(&[(0, "a", &["4"]), (1, "b", &["hint"]), (1, "b", &["4"])]);
    assert_eq!(deck.mastery(plan().topics()[0].key), Mastery::Practising);
    assert_eq!(deck.due(exercise("b").id()), Some(day(2)));
}

#[test]
fn a_clock_set_back_gains_and_loses_nothing() {
    let honest = deck(&[(10, "a", &["4"])]);
    let set_back = deck(&[(10, "a", &["4"]), (3, "a", &["4"]), (3, "b", &["4"]), (10, "c", &["4"])]);
    assert_eq!(set_back.due(exercise("a").id()), honest.due(exercise("a").id()));
    assert_eq!(set_back.mastery(plan().topics()[0].key), Mastery::Practising);
    assert_eq!(course(honest, None).due(day(3)).count(), 0);
}

#[test]
fn other_words_are_left_to_the_tutor() {
    assert_eq!(Lesson::pose(exercise("a")).play(Move::Say("Why is that?".into()), Id::random(), day(0)), None);
}

#[test]
fn the_outlook_follows_the_pace() {
    let deck = || deck(&[(0, "a", &["4"]), (3, "b", &["4"])]);
    assert_eq!(course(Deck::default(), Some(day(9))).outlook(day(3)), Outlook::Unknown);
    assert_eq!(course(deck(), Some(day(9))).outlook(day(3)), Outlook::InReach(day(7)));
    assert_eq!(course(deck(), Some(day(9))).outlook(day(5)), Outlook::Behind(day(11)));
}

#[test]
fn anki_gets_one_line_a_card_and_no_markup_from_the_model() {
    let mut deck = deck(&[(0, "Is $a<b$?\n\n<script>x</script>\t![p](http://x.test/p.png)", &["4"]), (0, "b", &["4"])]);
    deck.replace(&Card { id: exercise("b").id(), exercise: exercise("b"), is_suspended: true });
    let file = anki(&course(deck, None));
    let notes: Vec<Vec<&str>> =
        file.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect()).collect();
    let [note] = notes.as_slice() else { panic!("{file}") };
    assert!(note[1].contains(r"\(a&lt;b\)") && !note[1].contains("<script") && !note[1].contains("<img"), "{file}");
    assert_eq!(note[3..], ["Linear_functions::Slope"]);
}
