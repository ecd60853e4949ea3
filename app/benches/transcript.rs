//! What the window costs with 20 messages and with 10,000. Fails if a target of docs/performance.md is missed.

#![expect(clippy::unwrap_used, dead_code, unused_imports, reason = "shares the tests' helpers, and needs only some")]

#[path = "../../tests/support/mod.rs"]
mod support;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use support::{Driver, Reply, Site};
use waggle_core::chat::{Chat, Id};

const ROUNDS: usize = 5;
const MOST_RATIO: f64 = 1.3;
const MOST_STREAMING_MS: f64 = 8.0;
const PROSE: &str = "The quick brown fox jumps over the lazy dog, and then it does so **once more** for good measure. ";

#[derive(Default)]
struct Samples {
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

fn measure(messages: usize, samples: &mut Samples) {
    let site = Site::new([Reply::begin("Begun.\n\n")]);
    site.configure("context_window = 10000000");
    let texts: Vec<String> = (0..messages)
        .map(|number| if number % 2 == 0 { format!("Question {}?", number % 10) } else { answer(number % 10) })
        .collect();
    let chat: Id<Chat> = site.load("Measured", &texts);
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
    settle(&mut window);

    window.point_at(iced::Point::new(700.0, 300.0));
    for step in [-40.0; 50].into_iter().chain([40.0; 50]) {
        samples.scroll.push(timed(|| {
            window.scroll(0.0, step);
            window.frame();
        }));
    }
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

fn main() -> ExitCode {
    let (mut short, mut long) = (Samples::default(), Samples::default());
    measure(20, &mut Samples::default());
    for _ in 0..ROUNDS {
        measure(20, &mut short);
        measure(10_000, &mut long);
    }

    let mut holds = milliseconds(&long.streaming, 0.5) < MOST_STREAMING_MS;
    println!("| Median (95th percentile), ms | 20 messages | 10,000 messages | Ratio |\n| --- | --- | --- | --- |");
    let shown =
        |samples: &[Duration]| format!("{:.1} ({:.1})", milliseconds(samples, 0.5), milliseconds(samples, 0.95));
    for (name, short, long) in [
        ("Opening the chat", &short.open, &long.open),
        ("A streaming frame", &short.streaming, &long.streaming),
        ("A scroll frame", &short.scroll, &long.scroll),
        ("A key press", &short.key, &long.key),
    ] {
        let ratio = milliseconds(long, 0.5) / milliseconds(short, 0.5);
        println!("| {name} | {} | {} | {ratio:.2} |", shown(short), shown(long));
        holds &= ratio <= MOST_RATIO;
    }

    println!("\n| A streaming frame at the end of 200 KB of | ms |\n| --- | --- |");
    for (name, opening, unit) in [
        ("mixed Markdown", "", answer(0).as_str()),
        ("one paragraph", "", PROSE),
        ("one code block", "```rust\n", "let total = values.iter().map(|value| value * 2).sum::<u32>(); // doubled\n"),
        ("one table", "| Name | Note |\n|---|---|\n", "| A fox | It jumps over the lazy dog |\n"),
    ] {
        let samples = long_answer(opening, unit);
        println!("| {name} | {} |", shown(&samples));
        holds &= milliseconds(&samples, 0.5) < MOST_STREAMING_MS;
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
