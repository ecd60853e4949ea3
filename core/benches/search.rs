//! What a query costs over 100,000 messages. Fails if the median of any kind of query reaches 50 ms.

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use fastrand::Rng;
use waggle_core::chat::entry::{Answer, Body, Message};
use waggle_core::chat::{Chat, Entry, Id, Options};
use waggle_core::{Home, Store, search};

const MESSAGES: usize = 100_000;
const MANY_CHATS: usize = 2_000;
const MOST_MS: f64 = 50.0;
const ROUNDS: usize = 21;
const LIMIT: usize = 20;
const VOCABULARY: f64 = 50_000.0;
const COMMONEST: [&str; 16] =
    ["the", "of", "and", "to", "a", "in", "is", "you", "that", "it", "for", "with", "what", "did", "we", "about"];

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
    let text = (0..length).map(|_| word(VOCABULARY.powf(rng.f64()) as usize - 1)).collect::<Vec<_>>().join(" ");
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

fn milliseconds(store: &Store, query: &str) -> Outcome<f64> {
    let start = Instant::now();
    let hits = search::find(store, query, None, LIMIT)?;
    if hits.is_empty() { Err(format!("no hit for {query}").into()) } else { Ok(start.elapsed().as_secs_f64() * 1e3) }
}

/// The first search, and the sorted samples of each kind.
fn measure(chats: usize) -> Outcome<(f64, Vec<Vec<f64>>)> {
    let folder = tempfile::tempdir()?;
    let store = Store::open(&Home::at(folder.path()))?;
    let mut rng = Rng::with_seed(1);
    store.merge(&(0..chats).map(|_| chat(&mut rng, MESSAGES / chats)).collect::<Vec<_>>())?;
    let mut newest = store.chats()?.remove(0);

    let first = milliseconds(&store, &question(0))?;
    let mut kinds = Vec::new();
    for kind in KINDS {
        let mut samples = Vec::new();
        for round in 0..ROUNDS {
            if kind.writes {
                newest = store.append(&newest, &Entry::new(newest.head, message(&mut rng, round)))?;
            }
            samples.push(milliseconds(&store, &(kind.query)(round))?);
        }
        samples.sort_by(f64::total_cmp);
        kinds.push(samples);
    }
    Ok((first, kinds))
}

fn main() -> Outcome<ExitCode> {
    let ((first_in_one, one), (first_in_many, many)) = (measure(1)?, measure(MANY_CHATS)?);
    let median = |samples: &[f64]| samples[ROUNDS / 2];
    let shown = |samples: &[f64]| format!("{:.1} ({:.1})", median(samples), samples[ROUNDS - 1]);

    println!(
        "| {MESSAGES} messages: median (slowest), ms | In one chat | In {MANY_CHATS} chats |\n| --- | --- | --- |"
    );
    for ((kind, one), many) in KINDS.iter().zip(&one).zip(&many) {
        println!("| {} | {} | {} |", kind.name, shown(one), shown(many));
    }
    println!("| The first search, which builds the index | {first_in_one:.0} | {first_in_many:.0} |");
    let holds = one.iter().chain(&many).all(|samples| median(samples) < MOST_MS);
    Ok(if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
