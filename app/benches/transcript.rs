//! What the window costs with short and long chats. Fails if a target of docs/performance.md is missed.

#![expect(clippy::unwrap_used, dead_code, unused_imports, reason = "shares the tests' helpers, and needs only some")]

#[path = "../../tests/support/mod.rs"]
mod support;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::json;
use support::{Driver, Reply, Site};
use waggle::window::{Message, reader};
use waggle_core::chat::{Chat, Id};
use waggle_widgets::access::Request;

const ROUNDS: usize = 5;
const MOST_RATIO: f64 = 1.3;
const MOST_STREAMING_MS: f64 = 8.0;
const PROSE: &str = "The quick brown fox jumps over the lazy dog, and then it does so **once more** for good measure. ";

type Pick = fn(&Samples) -> &[Duration];

#[derive(Default)]
struct Samples {
    /// Until the first message can be scrolled to.
    whole: Vec<Duration>,
    open: Vec<Duration>,
    streaming: Vec<Duration>,
    scroll: Vec<Duration>,
    key: Vec<Duration>,
}

fn answer(number: usize) -> String {
    format!(
        "## Part {number}\n\n{}\n\n- one `item`\n- and $x^2$\n\n```rust\nfn main() {{\n    println!(\"{number}\");\n}}\n```\n\n",
        PROSE.repeat(3)
    )
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn milliseconds(samples: &[Duration], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort();
    sorted[((sorted.len() - 1) as f64 * share) as usize].as_secs_f64() * 1e3
}

fn settle(window: &mut Driver) {
    for _ in 0..30 {
        std::thread::sleep(Duration::from_millis(10));
        window.run_tasks();
        window.frame();
    }
}

/// Each sample is from a batch of events to its painted frame.
fn stream(site: &Site, window: &mut Driver, response: usize, text: &str) -> Vec<Duration> {
    let pieces = text.split_inclusive(' ').map(|piece| {
        site.provider.say_more(response, piece);
        std::thread::sleep(Duration::from_millis(20));
        timed(|| {
            window.run_tasks();
            window.frame();
        })
    });
    pieces.collect()
}

/// No two formulas are alike, so none comes from a cache.
fn lesson(number: usize) -> String {
    let sentence =
        |n: usize| format!("Then $\\frac{{x+{n}}}{{\\sqrt{{{number}}}}}$ is what the quick brown fox jumps over. ");
    format!(
        "## Part {number}\n\n{}\n\n{}\n\n",
        String::from_iter((0..5).map(sentence)),
        String::from_iter((5..9).map(sentence))
    )
}

fn scroll(window: &mut Driver) -> Vec<Duration> {
    window.point_at(iced::Point::new(700.0, 300.0));
    let step = |step| {
        // For the typesetter, which works between two frames.
        std::thread::sleep(Duration::from_millis(5));
        timed(|| {
            window.scroll(0.0, step);
            window.frame();
        })
    };
    [-40.0; 50].into_iter().chain([40.0; 50]).map(step).collect()
}

fn measure(messages: usize, answer: fn(usize) -> String, samples: &mut Samples) {
    let site = Site::new([Reply::begin("Begun.\n\n")]);
    site.configure("context_window = 100000000");
    let text = |number: usize| match number {
        0 => "The first.".into(),
        _ if number.is_multiple_of(2) => format!("Question {}?", number % 10),
        _ => answer(number % 100),
    };
    let chat: Id<Chat> = site.load("Measured", &Vec::from_iter((0..messages).map(text)));
    let mut window = Driver::open(&site, None);
    let listed = window.see("Measured").center();
    settle(&mut window);

    samples.open.push(timed(|| {
        window.click_at(listed, iced::mouse::Button::Left);
        while window.find("Part").is_none() {
            window.run_tasks();
        }
        window.frame();
    }));
    samples.whole.push(timed(|| {
        window.wait("the first message", |window| {
            window.click_at(iced::Point::new(1175.0, 52.0), iced::mouse::Button::Left);
            window.find("The first.").is_some()
        });
    }));
    window.press(iced::keyboard::key::Named::End);
    settle(&mut window);

    samples.scroll.extend(scroll(&mut window));
    for character in PROSE.chars() {
        samples.key.push(timed(|| {
            window.type_text(&character.to_string());
            window.frame();
        }));
    }
    window.send("");
    window.see("Begun.");
    samples.streaming.extend(stream(&site, &mut window, 0, &answer(0)));
    window.quit();
    assert!(site.export(&chat.to_string(), "chat.md").contains("Begun."));
}

fn long_answer(opening: &str, unit: &str) -> Vec<Duration> {
    let site = Site::new([Reply::begin(&format!("{opening}{}", unit.repeat(200_000 / unit.len())))]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.wait("the answer", |_| site.provider.is_open(0));
    settle(&mut window);
    stream(&site, &mut window, 0, &unit.repeat(1500 / unit.len()))
}

/// Each frame includes gathering what a screen reader is given.
fn with_reader() -> Vec<Duration> {
    let site = Site::new([Reply::begin("Begun.\n\n")]);
    site.configure("context_window = 100000000");
    let chat = site.load("Measured", &Vec::from_iter((0..10_000).map(|number| answer(number % 100))));
    let mut window = Driver::open(&site, Some(chat));
    window.update(Message::Reader(reader::Message::Request(Request::Begin)));
    window.send("Go.");
    window.see("Begun.");
    settle(&mut window);
    let frame = |piece| {
        site.provider.say_more(0, piece);
        std::thread::sleep(Duration::from_millis(20));
        timed(|| {
            window.run_tasks();
            window.update(Message::Reader(reader::Message::Read));
            window.run_tasks();
            window.frame();
        })
    };
    answer(0).repeat(3).split_inclusive(' ').map(frame).collect()
}

/// The frames while the calls are made, and then while their run is open and scrolled.
fn thousand_calls() -> [Vec<Duration>; 2] {
    let call = |index| json!({ "index": index, "id": format!("c{index}"), "function": { "name": "math_resolve", "arguments": "{\"expression\":\"1+1\"}" } });
    let round = Reply::deltas(&[json!({ "tool_calls": Vec::from_iter((0..50).map(call)) })], "tool_calls");
    let site = Site::new(vec![round; 20].into_iter().chain([Reply::say("Done.")]));
    site.configure("context_window = 10000000");
    let (mut window, mut arriving) = (Driver::open(&site, None), Vec::new());
    window.send("Go.");
    while window.find("Done.").is_none() {
        std::thread::sleep(Duration::from_millis(16));
        arriving.push(timed(|| {
            window.run_tasks();
            window.frame();
        }));
    }
    window.click("1000 tool calls");
    window.press(iced::keyboard::key::Named::End);
    [arriving, scroll(&mut window)]
}

fn main() -> ExitCode {
    let shown =
        |samples: &[Duration]| format!("{:.1} ({:.1})", milliseconds(samples, 0.5), milliseconds(samples, 0.95));
    let mut holds = true;
    measure(20, answer, &mut Samples::default());
    for (name, answer, sizes) in
        [("Prose and code", answer as fn(_) -> _, &[20, 10_000, 100_000][..]), ("Formulas", lesson, &[20, 10_000])]
    {
        let mut all = Vec::from_iter(sizes.iter().map(|_| Samples::default()));
        for _ in 0..ROUNDS {
            sizes.iter().zip(&mut all).for_each(|(messages, samples)| measure(*messages, answer, samples));
        }
        println!("\n| {name}: median (95th percentile), ms | {sizes:?} messages | Highest ratio |");
        let rows: [(_, Pick); 4] = [
            ("Opening the chat", |samples| &samples.open),
            ("A streaming frame", |samples| &samples.streaming),
            ("A scroll frame", |samples| &samples.scroll),
            ("A key press", |samples| &samples.key),
        ];
        for (row, of) in rows {
            let median = |samples| milliseconds(of(samples), 0.5);
            let ratio = all[1..].iter().map(|long| median(long) / median(&all[0])).fold(0.0, f64::max);
            println!(
                "| {row} | {} | {ratio:.2} |",
                Vec::from_iter(all.iter().map(|samples| shown(of(samples)))).join(" | ")
            );
            holds &= ratio <= MOST_RATIO;
        }
        println!(
            "| Reading the rest | {} | |",
            Vec::from_iter(all.iter().map(|samples| shown(&samples.whole))).join(" | ")
        );
        holds &= all.iter().all(|samples| milliseconds(&samples.streaming, 0.5) < MOST_STREAMING_MS);
    }

    let read = with_reader();
    println!("\nA streaming frame at 10,000 messages with a screen reader: {} ms", shown(&read));
    holds &= milliseconds(&read, 0.5) < MOST_STREAMING_MS;

    println!("\n| With 1,000 tool calls in a response | ms |\n| --- | --- |");
    for (name, samples) in
        ["A frame while they arrive", "A scroll frame in the open run"].into_iter().zip(thousand_calls())
    {
        println!("| {name} | {} |", shown(&samples));
        holds &= milliseconds(&samples, 0.5) < MOST_STREAMING_MS;
    }

    println!("\n| A streaming frame at the end of 200 KB of | ms |\n| --- | --- |");
    for (name, opening, unit) in [
        ("mixed Markdown", "", answer(0).as_str()),
        ("one paragraph", "", PROSE),
        ("sentences with formulas", "", &lesson(0)),
        ("one code block", "```rust\n", "let total = values.iter().map(|value| value * 2).sum::<u32>(); // doubled\n"),
        ("one table", "| Name | Note |\n|---|---|\n", "| A fox | It jumps over the lazy dog |\n"),
    ] {
        let samples = long_answer(opening, unit);
        println!("| {name} | {} |", shown(&samples));
        holds &= milliseconds(&samples, 0.5) < MOST_STREAMING_MS;
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
