use std::collections::HashSet;

use super::*;
use crate::chat::learning::{Card, Rating, Step};
use crate::feature::learning::lesson::Evidence;
use crate::feature::learning::record::replace;

fn say(lesson: &Lesson, words: &str) -> Option<Played> {
    lesson.play(Move::Say(words.into()), Id::random(), day(0))
}

#[test]
fn other_words_are_left_to_the_tutor() {
    assert_eq!(say(&Lesson::pose(exercise("a")), "Why is that?"), None);
}

#[test]
fn after_guidance_only_a_click_can_be_wrong_and_a_right_answer_is_no_lapse() {
    let mut lesson = Lesson::pose(exercise("?a"));
    lesson.attempt.is_guided = true;
    assert_eq!(say(&lesson, "5"), None);
    assert!(!lesson.play(Move::Pick(1), Id::random(), day(0)).unwrap().lesson.verdict().unwrap().is_right);
    let Some(Evidence::New(review)) = say(&lesson, "4").unwrap().evidence else { panic!() };
    assert_eq!((review.rating(), review.is_aided), (Rating::Hard, true));
}

#[test]
fn who_insists_on_a_form_gets_the_tutor() {
    let once = say(&Lesson::pose(exercise("What is $2 + 2$?")), "2+2").unwrap().lesson;
    assert_eq!((&once.step, say(&once, "2+2")), (&Step::WrongForm(Form::Any), None));
}

#[test]
fn a_corrected_key_grades_the_record_anew() {
    let mut deck = deck(&[(0, "a", &["5", "6", "solution"]), (1, "a", &["4"]), (2, "a", &["7", "!"])]);
    let corrected = Card::from(exercise("a").with_answer("5").unwrap());
    replace(&mut deck, &corrected);
    let record = Vec::from_iter(deck.reviews.iter().map(|review| (!review.is_void).then_some(review.is_right)));
    assert_eq!(record, [Some(true), None, None, Some(false), Some(true)]);

    say(&Lesson::pose(exercise("a")), "4").unwrap().add_to(&mut deck);
    assert_eq!(deck.cards[0].exercise.answer(), "5", "the old key does not come back");
}

#[test]
fn options_are_shuffled_unless_their_places_are_spoken_of() {
    let orders = |options: [&str; 3], solution: &str| {
        let key = Key::Choice { options: options.map(String::from).into(), right: 0 };
        let posed = Exercise { key, solution: solution.into(), ..exercise("a") };
        let shuffled = Vec::from_iter((0..200).map(|_| posed.clone().shuffled()));
        assert!(shuffled.iter().all(|it| it.answer() == options[0] && it.id() == posed.id()));
        shuffled.iter().map(|it| it.options().to_vec()).collect::<HashSet<_>>().len()
    };
    fastrand::seed(1);
    assert_eq!(orders(["Oak", "Elm", "Ash"], "A tree that lives long."), 6);
    assert_eq!(orders(["Oak", "Elm", "None of these"], ""), 2);
    assert_eq!(orders(["Oak", "Elm", "A and B"], ""), 1);
    assert_eq!(orders(["Oak", "Elm", "Ash"], "Option A lives longest."), 1);
}

#[test]
fn a_models_own_letters_are_taken_off() {
    let written = ["A) Oak", "B) Elm"].map(String::from);
    assert_eq!(unlabelled(&written), ["Oak", "Elm"]);
    assert_eq!(
        ["B) Elm", "elm", "B", "1"].map(|answer| right_option(answer, &written)),
        [Some(1), Some(1), Some(1), None]
    );
}

#[test]
fn a_word_that_may_be_misheard_is_never_called_wrong() {
    let lesson = Lesson::pose(Exercise { key: Key::Text("el perro".into()), ..exercise("the dog") });
    let spoken =
        |words: &str| lesson.play(Move::Speak(words.into()), Id::random(), day(0)).map(|it| it.lesson.is_recall());
    assert_eq!(["El perro.", "El pero.", "Help arrow."].map(spoken), [Some(true), None, None]);
}
