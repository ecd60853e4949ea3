//! Figures for the manual. They are printed and not asserted, since they depend on the machine.

use std::time::{Duration, Instant};
use std::{fs, thread};

use super::room::{Room, home, noise, settings, silence, voiced};
use super::{OBJECTION, QUESTION, STORY, word_errors};
use crate::feature::speech::audio::{Clip, RATE, decibels, read_wav};
use crate::feature::speech::whisper::{FULL_WINDOW, Whisper};
use crate::feature::speech::wording::Ending;
use crate::feature::speech::{Event, Mode, models, wording};
use crate::settings::Speech;

const OPENINGS: [&str; 5] = [
    "Please tell me about",
    "Write a short poem about",
    "What do you know about",
    "My sister asked me about",
    "Explain",
];
const TOPICS: [&str; 10] = [
    "the weather in London",
    "black holes",
    "the fall of the Roman empire",
    "how bees find their way home",
    "a quick recipe with rice and beans",
    "the difference between a process and a thread",
    "trains that run at night",
    "why the sky is blue",
    "the best way to learn a foreign language when you have very little time",
    "interest rates",
];
/// In decibels.
const SPEECH_LEVEL: f32 = -45.0;

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    format!("median {:.2?}, most {:.2?}, of {}", times[times.len() / 2], times[times.len() - 1], times.len())
}

/// This process's time on the processor, and its resident memory in MiB.
fn usage() -> (Duration, u64) {
    let status = fs::read_to_string("/proc/self/stat").unwrap();
    let field = |index| status.rsplit(')').next().unwrap().split(' ').nth(index).unwrap().parse::<u64>().unwrap();
    (Duration::from_millis((field(12) + field(13)) * 10), field(22) / 256)
}

fn whisper() -> Whisper {
    Whisper::load(&models::whisper_file(home(), &settings()).unwrap(), &settings()).unwrap()
}

/// Of real speakers: each WAV file in `WAGGLE_TEST_RECORDINGS`, and the text file of the same name.
fn recordings() -> Vec<(String, Vec<f32>)> {
    let files = std::env::var_os("WAGGLE_TEST_RECORDINGS").into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let files = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "wav"));
    let read = |path: std::path::PathBuf| {
        let mut reader = hound::WavReader::open(&path).unwrap();
        let clip = Clip { samples: read_wav(&mut reader, usize::MAX).unwrap(), rate: reader.spec().sample_rate };
        (fs::read_to_string(path.with_extension("txt")).unwrap(), clip.at_rate(RATE).unwrap())
    };
    files.map(read).collect()
}

#[test]
#[ignore = "needs models"]
fn word_error_rate() {
    let mut whisper = whisper();
    let sentences = OPENINGS.iter().flat_map(|opening| TOPICS.map(|topic| format!("{opening} {topic}.")));
    let synthesized = Vec::from_iter(sentences.map(|sentence| (sentence.clone(), voiced(&sentence))));
    for (speakers, samples) in [("synthesized", synthesized), ("real", recordings())] {
        let words: usize = samples.iter().map(|(text, _)| wording::words(text).count()).sum();
        for is_cut in [true, false].into_iter().filter(|_| words > 0) {
            let (mut errors, mut times) = (0, Vec::new());
            for (text, speech) in &samples {
                let (sound, start) = ([&silence(0.5)[..], speech].concat(), Instant::now());
                let heard = if is_cut {
                    whisper.transcribe(&sound, "")
                } else {
                    whisper.transcribe_in(&sound, "", FULL_WINDOW)
                };
                times.push(start.elapsed());
                errors += word_errors(text, &heard.unwrap().text);
            }
            println!("{speakers}, cut window {is_cut}: {errors} errors in {words} words; {}", summary(times));
        }
    }
}

/// Each recording is judged whole, and at each gap of 60 ms in it, as if the speaker hesitated there.
#[test]
#[ignore = "needs models"]
fn hesitation() {
    const BLOCK: usize = RATE as usize / 100;
    let (mut whisper, mut whole, mut broken) = (whisper(), Vec::new(), Vec::new());
    let mut judge = |speech: &[f32]| {
        let heard = whisper.transcribe(&[&silence(0.5)[..], speech, &silence(0.08)].concat(), "").unwrap();
        Ending::of(&heard.text, heard.ending, false)
    };
    for (text, speech) in recordings().into_iter().filter(|(text, _)| wording::words(text).count() > 4) {
        whole.push(judge(&speech));
        let levels = Vec::from_iter(speech.chunks(BLOCK).map(decibels));
        let quiet = levels.iter().copied().fold(f32::MIN, f32::max) - 28.0;
        let is_gap = |at: &usize| levels[at - 1] >= quiet && levels[*at..at + 6].iter().all(|level| *level < quiet);
        let is_one_sentence = !text.trim_end_matches(['.', '?', '\n']).contains(['.', '?']);
        let gaps = (60..levels.len().saturating_sub(60)).filter(is_gap).filter(|_| is_one_sentence);
        broken.extend(gaps.map(|at| judge(&speech[..(at + 5) * BLOCK])));
    }
    for (name, endings) in [("whole", whole), ("broken off", broken)] {
        let counts = [Ending::Sure, Ending::Likely, Ending::Doubtful, Ending::Open]
            .map(|it| endings.iter().filter(|one| **one == it).count());
        println!("{name}: {counts:?} are sure, likely, doubtful and open");
    }
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn time_to_send() {
    let Some(room) = Room::enter() else { return };
    let microphone = room.record("mic");
    for language in ["en", Speech::ANY_LANGUAGE] {
        let mut chat = room.start_with(&Speech { language: language.into(), ..settings() }, Mode::Conversation);
        let (mut delays, mut gaps) = (Vec::new(), Vec::new());
        for topic in TOPICS {
            let (speech, start) = (voiced(&format!("Please tell me about {topic}.")), Instant::now());
            room.say(&speech);
            let events = chat.until(|event| matches!(event, Event::Utterance(_)));
            let voice = microphone.louder_than(SPEECH_LEVEL, start);
            delays.push(events[events.len() - 1].0 - voice[voice.len() - 1]);
            let previews = events.iter().filter(|(_, event)| matches!(event, Event::Preview(text) if !text.is_empty()));
            gaps.extend(Vec::from_iter(previews).windows(2).map(|pair| pair[1].0 - pair[0].0));
        }
        println!("{language}: last word to message: {}; between previews: {}", summary(delays), summary(gaps));
    }
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn time_to_speak_and_to_pause() {
    let Some(room) = Room::enter() else { return };
    let (microphone, speaker, objection) = (room.record("mic"), room.record("speaker"), voiced(OBJECTION));
    let mut chat = room.start(Mode::Conversation);
    let (mut beginnings, mut pauses) = (Vec::new(), Vec::new());
    for _ in 0..5 {
        let start = Instant::now();
        chat.answer(STORY);
        room.say(&[&silence(1.0)[..], &objection].concat());
        chat.utterance();
        let played = speaker.louder_than(-80.0, start);
        beginnings.push(played[0] - start);
        pauses.push(played[played.len() - 1] - microphone.louder_than(SPEECH_LEVEL, start)[0]);
    }
    println!("text to sound: {}; first word to pause: {}", summary(beginnings), summary(pauses));
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn interruptions() {
    let Some(room) = Room::enter() else { return };
    let objection = "Stop, tell me about the weather instead.";
    for setting in ["headphones", "loudspeakers"] {
        if setting == "loudspeakers" {
            room.add_echo();
        }
        let mut chat = room.start(Mode::Conversation);
        let heard = [1.0, 1.3, 1.7, 2.1, 2.6, 3.0, 3.9, 4.4].map(|delay| {
            let speech = [silence(delay), voiced(objection)].concat();
            chat.answer(STORY);
            room.say(&speech);
            chat.utterance()
        });
        let whole = heard.iter().filter(|heard| word_errors(objection, heard) == 0).count();
        println!("{setting}: {whole} of {} are heard whole: {heard:?}", heard.len());
    }
}

/// `WAGGLE_TEST_MINUTES` sets the length. Each minute has one exchange, and then a quiet room.
#[test]
#[ignore = "needs models and PulseAudio"]
fn load_over_time() {
    let Some(room) = Room::enter() else { return };
    let minutes = std::env::var("WAGGLE_TEST_MINUTES").map_or(1, |minutes| minutes.parse().unwrap());
    let (question, quiet) = (voiced(QUESTION), noise(45.0, 0.002));
    let (_, before) = usage();
    let mut chat = room.start(Mode::Conversation);
    for minute in 1..=minutes {
        room.say(&question);
        chat.utterance();
        chat.answer("The capital of France is Paris. It lies on the Seine.");
        chat.session.answer_ended();
        thread::sleep(Duration::from_secs(10));
        let (start, (busy, _)) = (Instant::now(), usage());
        room.hum(&quiet);
        let (total, memory) = usage();
        let load = 100.0 * (total - busy).div_duration_f32(start.elapsed());
        println!("minute {minute}: {load:.1}% of a core in silence, {} MiB", memory - before);
    }
    drop(chat);
    thread::sleep(Duration::from_secs(2));
    println!("afterwards: {} MiB", usage().1.saturating_sub(before));
}
