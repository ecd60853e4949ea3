//! A goal with 20,000 cards and 200,000 reviews. Fails if reading it, the Learning page or the next card takes 50 ms.

#![expect(clippy::unwrap_used, dead_code, reason = "shares the tests' helpers, and needs only some")]

#[path = "../../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use iced::keyboard::key::Named;
use support::{Driver, Reply, Session, Site};
use waggle_core::chat::Id;
use waggle_core::chat::learning::{Card, Deck, Exercise, Key, Origin, Review};
use waggle_core::clock::days_after;
use waggle_core::learning::Course;

const CARDS: usize = 20_000;
const DAYS_AGO: [i64; 10] = [900, 899, 897, 890, 880, 860, 820, 760, 700, 600];
const ROUNDS: usize = 21;
const MOST_MS: f64 = 50.0;

fn main() {
    let titles = Vec::from_iter((1..=40).map(|number| format!("Unit {number}")));
    let site = Site::new([Reply::call("plan_add", serde_json::json!({ "titles": titles })), Reply::say("Ready.")]);
    let (chat, today) = (site.ask(&["--learn", "Words"]).chat().parse().unwrap(), site.clock().today());
    let session = Session::open(&site);
    let plan = Course::all(&session.store, today).unwrap().remove(0).plan;
    let mut deck = Deck::default();
    for number in 0..CARDS {
        let card = Card::from(Exercise {
            topic: plan.topics()[number % titles.len()].key,
            question: format!("What is the word with the number {number}?"),
            key: Key::Text("an answer".into()),
            hints: Vec::new(),
            solution: "A sentence that shows how it is used.".into(),
            origin: Origin::List,
            languages: Default::default(),
        });
        for (at, ago) in DAYS_AGO.into_iter().enumerate() {
            let review = Review::new(Id::random(), card.id, days_after(today, -ago), "an answer");
            deck.reviews.push(Review { is_right: (number + at) % 7 > 0, ..review });
        }
        deck.cards.push(card);
    }
    session.store.merge_deck(chat, &deck).unwrap();
    let mut slowest =
        median("Reading the goal, off the UI thread", || drop(Course::all(&session.store, today).unwrap()));
    drop(session);

    let mut window = Driver::open(&site, None);
    window.command("l");
    window.see("cards are due");
    let mut time = |what, act: &dyn Fn(&mut Driver)| {
        slowest = slowest.max(median(what, || {
            act(&mut window);
            window.frame();
        }));
    };
    time("The Learning page, from a chat and back", &|window| {
        window.command("n");
        window.command("l");
    });
    time("The first card, and back", &|window| {
        window.press(Named::Escape);
        window.alt("r");
    });
    time("Turning a card over, rating it, and the next card", &|window| {
        window.press(Named::Enter);
        window.type_text("3");
    });
    window.see(&format!("{} of", ROUNDS + 1));
    assert!(slowest < MOST_MS);
}

fn median(what: &str, mut work: impl FnMut()) -> f64 {
    let mut times = Vec::from_iter((0..ROUNDS).map(|_| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64() * 1e3
    }));
    times.sort_by(f64::total_cmp);
    println!("{what}: {:.1} ms", times[ROUNDS / 2]);
    times[ROUNDS / 2]
}
