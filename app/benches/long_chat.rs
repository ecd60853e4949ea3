//! A chat of 5,000 turns in a window of 8,192 tokens. Fails if its requests or its turns grow.

#![expect(clippy::unwrap_used, dead_code, unused_imports, reason = "shares the tests' helpers, and needs only some")]

#[path = "../../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use support::{Reply, Session, Site};
use waggle_core::chat::{Id, Options};

const THOUSANDS: usize = 5;
const MOST_RATIO: f64 = 1.3;

fn main() {
    let site = Site::new([Reply::say(&"An answer of an ordinary length. ".repeat(12)).uncounted()]);
    site.configure("context_window = 8192");
    site.provider.record().report = Some(Reply::report(&"A fact worth keeping. ".repeat(20)).uncounted());
    let (mut session, chat) = (Session::open(&site), Id::random());

    let thousand = |number: usize| {
        let mut times = Vec::from_iter((0..1000).map(|turn| {
            let began = Instant::now();
            session.say(chat, &format!("Question {number}.{turn}, with some words to it."), &Options::default());
            began.elapsed().as_secs_f64() * 1e3
        }));
        times.sort_by(f64::total_cmp);
        let requests = std::mem::take(&mut site.provider.record().requests);
        let largest = requests.iter().map(|request| request.to_string().len()).max().unwrap() as f64;
        println!(
            "turns to {}000: median {:.1} ms, largest request {largest} bytes, {} reports",
            number + 1,
            times[500],
            requests.len() - 1000
        );
        (times[500], largest)
    };
    let figures = Vec::from_iter((0..THOUSANDS).map(thousand));
    let (first, last) = (figures[0], figures[THOUSANDS - 1]);
    assert!(last.0 <= first.0 * MOST_RATIO && last.1 <= first.1 * 1.05, "the chat has grown dearer");
}
