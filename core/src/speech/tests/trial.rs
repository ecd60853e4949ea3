use super::room::*;
use crate::speech::*;
fn wav(name: &str) -> Vec<f32> {
    audio::read_wav(&mut hound::WavReader::open(name).unwrap(), usize::MAX).unwrap()
}
#[test]
#[ignore]
fn files() {
    for f in std::env::var("FILES").unwrap().split_whitespace() {
        let t = std::time::Instant::now();
        println!(
            "{f}: {:?} {:?}",
            transcribe_file(
                home(),
                &crate::settings::Speech { language: std::env::var("L").unwrap_or("en".into()), ..settings() },
                f.as_ref()
            ),
            t.elapsed()
        );
    }
}
#[test]
#[ignore]
fn live() {
    let Some(room) = Room::enter() else { return };
    let echo = std::env::var_os("ECHO").is_some();
    if echo {
        room.add_echo();
    }
    let mut chat = room.start(Mode::Conversation);
    for f in std::env::var("FILES").unwrap().split_whitespace() {
        if echo {
            chat.answer(super::STORY);
            room.say(&silence(1.5));
        }
        eprintln!("== {f}");
        room.say(&wav(f));
        eprintln!("  {:.2} said", (std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() % 100000) as f32 / 1e3);
        std::thread::sleep(std::time::Duration::from_secs(3));
        if echo {
            chat.utterance();
        }
    }
}

#[test]
#[ignore]
fn make() {
    for (i, t) in [
        "Stop.",
        "Yes.",
        "No.",
        "Okay.",
        "Thank you.",
        "Thanks.",
        "Bye.",
        "Why?",
        "Go on.",
        "The blue one.",
        "What time is it?",
        "Tell me a joke.",
    ]
    .iter()
    .enumerate()
    {
        write_wav(format!("/tmp/voice-t/s{i:02}.wav").as_ref(), &[silence(0.6), voiced(t), silence(0.5)].concat());
    }
}
