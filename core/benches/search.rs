//! What a query costs. Fails if a target of docs/performance.md is missed.

#[path = "../../tests/support/encoder.rs"]
mod encoder;

use std::error::Error;
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use fastrand::Rng;
use waggle_core::chat::entry::{Answer, Body, Message};
use waggle_core::chat::{Chat, Entry, Id, Options};
use waggle_core::search::{self, Backlog, Filter, Models};
use waggle_core::{Home, Store};
use waggle_search::Embedder;

/// Messages, and the chats that they are in.
const SIZES: [(usize, usize); 3] = [(100_000, 1), (100_000, 2_000), (1_000_000, 20_000)];
/// For each 100,000 messages.
const MOST_MS_BY_WORDS: f64 = 25.0;
const MOST_MS_WITH_MEANING: f64 = 100.0;
const ROUNDS: usize = 21;
const LIMIT: usize = 40;
const VOCABULARY: f64 = 50_000.0;
const COMMONEST: [&str; 16] =
    ["the", "of", "and", "to", "a", "in", "is", "you", "that", "it", "for", "with", "what", "did", "we", "about"];

static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| (0..VOCABULARY as usize).map(word).collect());

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Kind {
    name: &'static str,
    query: fn(usize) -> String,
    /// Whether a message arrives before each query.
    writes: bool,
}

const KINDS: [Kind; 5] = [
    Kind { name: "One word", query: |round| word(100 + round), writes: false },
    Kind { name: "A question of ten words", query: question, writes: false },
    Kind { name: "Three letters of a word", query: |round| word(100 + round)[..3].into(), writes: false },
    Kind { name: "A phrase of stop words", query: |_| "\"that is the\"".into(), writes: false },
    Kind { name: "A question after a new message", query: question, writes: true },
];

/// The word with this rank by frequency. Four neighbours share a stem.
fn word(rank: usize) -> String {
    if let Some(common) = COMMONEST.get(rank) {
        return (*common).into();
    }
    let mut rng = Rng::with_seed(rank as u64 / 4);
    let alphabets = ["bcdfghklmnprstvw".as_bytes(), "aeiou".as_bytes()].into_iter().cycle();
    let letters = alphabets.take(rng.usize(4..9)).map(|letters| char::from(letters[rng.usize(..letters.len())]));
    letters.chain(["", "s", "ed", "ing"][rank % 4].chars()).collect()
}

fn question(round: usize) -> String {
    let [common, middling, rare] = [20, 200, 2_000].map(|rank| word(rank + round));
    format!("What did we {common} about the {middling} of a {rare}?")
}

/// Questions of 20 words and answers of 140 on average, drawn by Zipf's law.
fn message(rng: &mut Rng, number: usize) -> Body {
    let asks = number.is_multiple_of(2);
    let length = if asks { rng.usize(5..=35) } else { rng.usize(30..=250) };
    let text = Vec::from_iter((0..length).map(|_| &*WORDS[VOCABULARY.powf(rng.f64()) as usize - 1])).join(" ");
    if asks {
        Body::User(Message { text, ..Message::default() })
    } else {
        Body::Answer(Answer { text, ..Answer::default() })
    }
}

fn chat(rng: &mut Rng, messages: usize) -> (Chat, Vec<Entry>) {
    let mut chat = Chat::new(Id::random(), "A chat like any other", Options::default());
    let mut entries = Vec::new();
    for number in 0..messages {
        let entry = Entry::new(chat.head, message(rng, number));
        chat.head = Some(entry.id);
        entries.push(entry);
    }
    (chat, entries)
}

fn milliseconds(work: impl FnOnce() -> Outcome<Vec<search::Hit>>) -> Outcome<f64> {
    let start = Instant::now();
    if work()?.is_empty() { Err("there was no hit".into()) } else { Ok(start.elapsed().as_secs_f64() * 1e3) }
}

/// The median and the slowest.
fn sample(mut round: impl FnMut(usize) -> Outcome<f64>) -> Outcome<(f64, f64)> {
    let mut samples = (0..ROUNDS).map(&mut round).collect::<Outcome<Vec<_>>>()?;
    samples.sort_by(f64::total_cmp);
    Ok((samples[ROUNDS / 2], samples[ROUNDS - 1]))
}

/// Prints a table, and returns whether the targets hold.
fn measure(messages: usize, chats: usize) -> Outcome<bool> {
    let folder = tempfile::tempdir()?;
    let (store, mut rng, all) = (Store::open(&Home::at(folder.path()))?, Rng::with_seed(1), Filter::default());
    for first in (0..chats).step_by(1000) {
        store.merge(&Vec::from_iter((first..chats).take(1000).map(|_| chat(&mut rng, messages / chats))))?;
    }
    let find = |query: &str, models: &Models| Ok(search::find(&store, query, &all, models, LIMIT)?);
    let (words_alone, scale, mut holds) = (Models::default(), messages as f64 / 100_000.0, true);

    println!("\n| {messages} messages in {chats} chats | Median (slowest), ms |\n| --- | --- |");
    println!(
        "| The first search, which builds the index | {:.0} |",
        milliseconds(|| find(&question(0), &words_alone))?
    );
    let mut newest = store.chats()?.remove(0);
    for kind in KINDS {
        let (median, slowest) = sample(|round| {
            if kind.writes {
                newest = store.append(&newest, &Entry::new(newest.head, message(&mut rng, round)))?;
            }
            milliseconds(|| find(&(kind.query)(round), &words_alone))
        })?;
        println!("| {} | {median:.1} ({slowest:.1}) |", kind.name);
        holds &= median <= MOST_MS_BY_WORDS * scale;
    }

    // A model with no layers makes as many vectors in a fraction of the time. One of full size is timed with each query.
    let [quick, full] = [0, 12].map(|layers| -> Outcome<_> {
        let folder = folder.path().join(format!("model-{layers}"));
        encoder::write(&folder, &WORDS[1000..3000], layers)?;
        Ok(Embedder::load(&folder)?)
    });
    let (quick, full) = (Arc::new(quick?), full?);
    for (chat, _) in Backlog::of(&store, &all, quick.id())?.0 {
        search::embed(&store, chat, &quick, &|_| true)?;
    }
    let models = Models { embedder: Some(quick), reranker: None };
    let (median, slowest) = sample(|round| {
        milliseconds(|| full.query(&question(round)).map_err(Into::into).and_then(|_| find(&question(round), &models)))
    })?;
    println!("| A question, by words and meaning | {median:.1} ({slowest:.1}) |");
    Ok(holds && median <= MOST_MS_WITH_MEANING * scale)
}

/// An argument such as `100000` leaves out the other sizes.
fn main() -> Outcome<ExitCode> {
    let wanted = std::env::args().find_map(|argument| argument.parse::<usize>().ok());
    let mut holds = true;
    for (messages, chats) in SIZES.into_iter().filter(|(messages, _)| wanted.is_none_or(|wanted| wanted == *messages)) {
        holds &= measure(messages, chats)?;
    }
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
