mod cards;
mod dates;
mod verdicts;

use jiff::civil::{Date, date};

use super::*;
use crate::base::clock::days_after;
use crate::chat::entry::Body;
use crate::chat::learning::{Deck, Exercise, Form, Goal, Key, Lesson, Origin, Tracked};
use crate::chat::plan::{Edit, Plan};
use crate::chat::{Entry, Id};

/// A day, a question, and what the learner says to it, with `!` for overruling.
type Sitting<'a> = (i64, &'a str, &'a [&'a str]);

/// Day 0 is a Monday.
fn day(number: i64) -> Date {
    days_after(date(2027, 1, 4), number)
}

fn plan() -> Plan {
    let mut plan = Plan::default();
    for title in ["Slope", "Intercept", "Zeros", "Systems"] {
        plan.apply(Edit::Add { title: title.into(), parent: None }).unwrap();
    }
    plan
}

/// Its answer is 4. A leading `2` puts it in the second entry, `?` makes it a choice, and `>` a placement question.
fn exercise(question: &str) -> Exercise {
    let choice = Key::Choice { options: ["4", "5", "6", "7"].map(String::from).into(), right: 0 };
    Exercise {
        topic: plan().topics()[usize::from(question.starts_with('2'))].key,
        question: question.into(),
        key: if question.starts_with('?') { choice } else { Key::Maths { answer: "4".into(), form: Form::Any } },
        hints: vec!["Look closely.".into()],
        solution: "It is $4$.".into(),
        origin: if question.starts_with('>') { Origin::Placement } else { Origin::Lesson },
        languages: Default::default(),
    }
}

fn deck(sittings: &[Sitting<'_>]) -> Deck {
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

fn course_of(deck: &Deck, goal: Goal, plan: Plan, today: i64) -> Course {
    let cards = deck.cards.iter().enumerate().map(|(place, card)| {
        let reviews = Vec::from_iter(deck.reviews.iter().filter(|review| review.card == card.id).cloned());
        Tracked::new(place, card.clone(), &reviews)
    });
    Course::new(Id::random(), goal, &[Entry::new(None, Body::Plan(plan))], cards.collect(), day(today))
}

fn course(deck: &Deck, today: i64) -> Course {
    course_of(deck, Goal { subject: "Linear functions".into(), ..Goal::default() }, plan(), today)
}

fn reason(sittings: &[Sitting<'_>], today: i64) -> Reason {
    course(&deck(sittings), today).reason(&plan().topics()[0])
}

#[test]
fn mastery_takes_a_new_exercise_on_a_later_day_without_help() {
    let check = |sittings: &[Sitting<'_>], expected| assert_eq!(reason(sittings, 2), expected, "{sittings:?}");
    check(&[], Reason::NotBegun);
    check(&[(0, "a", &["4"]), (0, "b", &["4"])], Reason::Unproved(day(0)));
    check(&[(0, "a", &["4"]), (1, "a", &["4"])], Reason::Unproved(day(0)));
    check(&[(0, "a", &["4"]), (1, "b", &["hint", "4"])], Reason::Lapsed(day(1)));
    check(&[(0, "a", &["4"]), (1, "b", &["hint"]), (1, "b", &["4"])], Reason::Lapsed(day(1)));
    check(&[(0, "a", &["4"]), (1, "b", &["5", "4"])], Reason::Lapsed(day(1)));
    check(&[(0, "a", &["4"]), (1, "b", &["5"]), (1, "c", &["4"])], Reason::Lapsed(day(1)));
    check(&[(0, "a", &["5"]), (1, "b", &["4"])], Reason::Proved(day(1)));
    check(&[(0, "a", &["4"]), (1, "b", &["5", "!"])], Reason::Proved(day(1)));
    check(&[(0, "a", &["4"]), (1, "b", &["4", "!"])], Reason::Lapsed(day(1)));
    check(&[(0, "a", &["4"]), (1, "b", &["4"]), (2, "a", &["5"])], Reason::Lapsed(day(2)));
}

#[test]
fn one_pick_among_four_may_be_luck() {
    assert_eq!(reason(&[(0, "a", &["4"]), (1, "?b", &["4"])], 1), Reason::MayBeLuck(day(1)));
    assert_eq!(reason(&[(0, "a", &["4"]), (1, "?b", &["4"]), (1, "?c", &["4"])], 1), Reason::Proved(day(1)));
}

#[test]
fn mastery_fades_until_the_cards_are_reviewed() {
    let learnt: &[Sitting<'_>] = &[(0, "a", &["4"]), (1, "b", &["4"])];
    assert_eq!([4, 40].map(|today| reason(learnt, today).mastery()), [Mastery::Mastered, Mastery::Fading]);
    assert_eq!(reason(&[learnt, &[(40, "a", &["4"]), (40, "b", &["4"])]].concat(), 41), Reason::Proved(day(1)));
}

#[test]
fn a_clock_set_back_gains_and_loses_nothing() {
    let honest = course(&deck(&[(10, "a", &["4"])]), 3);
    let set_back = course(&deck(&[(10, "a", &["4"]), (3, "a", &["4"]), (3, "b", &["4"]), (10, "c", &["4"])]), 10);
    assert_eq!(set_back.tracked()[0].due(), honest.tracked()[0].due());
    assert_eq!(set_back.mastery(&plan().topics()[0]), Mastery::Practising);
    assert_eq!(honest.due_count(), 0);
}

#[test]
fn an_entry_that_is_split_keeps_its_answers_in_view() {
    let mut split = plan();
    split.apply(Edit::Add { title: "Rise".into(), parent: Some(1) }).unwrap();
    let course = course_of(&deck(&[(0, "a", &["4"]), (0, "b", &["5"])]), Goal::default(), split.clone(), 0);
    assert_eq!(course.tally()[0], (Some(&split.topics()[0]), Tally { recalled: 1, missed: 1 }));
    assert_eq!(course.mastery(&split.topics()[0]), Mastery::Practising);
}
