//! With real models and real sound, so only on request. They need Linux with PulseAudio and espeak-ng, and download
//! about 350 MB into the temporary folder, once:
//!
//!     cargo test --release -p waggle-core speech::tests -- --ignored --nocapture --test-threads 1

mod benchmark;
mod room;

use std::time::Duration;

use super::audio::RATE;
use super::*;
use crate::base::home::Home;
use crate::settings::Speech;
use room::{Room, burst, home, noise, settings, silence, voiced};

const QUESTION: &str = "Please tell me the capital of France.";
const OBJECTION: &str = "Actually, what is the weather like today?";
const STORY: &str = "The old lighthouse stood on a rock far out in the sea. Every night its keeper climbed two hundred \
    steps to light the lamp. Ships from many countries found their way home by it. One winter a storm broke the glass, \
    and the keeper held a lantern until morning. Thank you for listening.";

fn word_errors(expected: &str, heard: &str) -> usize {
    const NUMBERS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let spelled =
        |word: String| word.parse().ok().and_then(|it: usize| NUMBERS.get(it)).map_or(word, |it| it.to_string());
    let heard = Vec::from_iter(wording::words(heard).map(spelled));
    let mut row = Vec::from_iter(0..=heard.len());
    for word in wording::words(expected) {
        let mut next = vec![row[0] + 1];
        for (index, other) in heard.iter().enumerate() {
            next.push((row[index] + usize::from(word != *other)).min(row[index + 1] + 1).min(next[index] + 1));
        }
        row = next;
    }
    row[heard.len()]
}

/// The voice never says a sentence the same way twice, so one word may be misheard, but not the first.
#[track_caller]
fn check_heard(heard: &[String], expected: &[&str]) {
    let is_close = |(heard, expected): (&String, &&str)| {
        word_errors(expected, heard) <= 1 && wording::words(heard).next() == wording::words(expected).next()
    };
    assert!(heard.len() == expected.len() && heard.iter().zip(expected).all(is_close), "{heard:?}");
}

#[test]
fn a_missing_model_ends_the_session_before_a_device_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let (_session, mut events) = Session::start(&Home::at(folder.path()), &Speech::default(), Mode::Dictation);
    let events = Vec::from_iter(std::iter::from_fn(|| events.blocking_recv()));
    assert_eq!(events, [Event::State(State::Starting), Event::Failed(Error::NotDownloaded)]);
}

#[test]
fn files_of_the_wrong_kind_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let (model, recording) = (folder.path().join("ggml.bin"), folder.path().join("speech.wav"));
    let settings = Speech { model: model.display().to_string(), ..Speech::default() };
    let culprit = || match transcribe_file(&Home::at(folder.path()), &settings, &recording) {
        Err(Error::Unreadable { path, .. }) => path,
        other => panic!("{other:?}"),
    };
    std::fs::write(&model, "This is no model.").unwrap();
    std::fs::write(&recording, "This is no sound.").unwrap();
    assert_eq!(culprit(), recording);
    room::write_wav(&recording, &silence(0.1));
    assert_eq!(culprit(), model);
}

#[test]
#[ignore = "needs models"]
fn a_recording_is_transcribed_in_its_own_language() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let transcribe = |sound: &[f32]| {
        room::write_wav(file.path(), sound);
        transcribe_file(home(), &Speech::default(), file.path()).unwrap()
    };
    let long = [voiced(STORY), noise(5.0, 0.01), voiced(STORY)].concat();
    assert_eq!(transcribe(&long).matches("keeper").count(), 4);
    assert_eq!(transcribe(&noise(3.0, 0.05)), "");

    let phrase = narration::Phrase {
        text: "Guten Morgen. Kannst du mir bitte sagen, wie das Wetter in Berlin ist?".into(),
        language: "de".into(),
    };
    let german = voice::Voices::new(home(), &settings()).speak(&phrase, Default::default()).unwrap();
    let text = transcribe(&german.at_rate(RATE).unwrap());
    assert!(text.contains("Guten Morgen"), "{text}");
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn sentences_are_sent_whole() {
    let Some(room) = Room::enter() else { return };
    let mut chat = room.start(Mode::Conversation);
    room.say(&voiced(QUESTION));
    check_heard(&[chat.utterance()], &[QUESTION]);
    room.say(&[voiced("I would like to know more about"), silence(1.5), voiced("the history of Italy.")].concat());
    check_heard(&[chat.utterance()], &["I would like to know more about the history of Italy."]);
    room.say(&voiced("Thank you."));
    check_heard(&[chat.utterance()], &["Thank you."]);
    drop(chat);
    room.wait_until_released();
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn noise_neither_sends_nor_interrupts() {
    let Some(room) = Room::enter() else { return };
    let chat = room.start(Mode::Conversation);
    chat.session.answer_began();
    let bursts = [120.0, 200.0, 330.0, 700.0].map(|hertz| [burst(hertz), silence(1.0)].concat());
    room.say(&[noise(2.0, 0.02), noise(0.4, 0.5), silence(1.0), bursts.concat()].concat());
    chat.check_undisturbed(Duration::from_secs(4));
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn its_own_voice_does_not_interrupt_it_and_the_user_does() {
    let Some(room) = Room::enter() else { return };
    room.add_echo();
    let mut chat = room.start(Mode::Conversation);
    chat.answer(STORY);
    chat.session.answer_ended();
    let events = chat.until(|event| *event == Event::State(State::Listening));
    let pauses = events.iter().filter(|(_, event)| *event == Event::State(State::Hearing)).count();
    println!("paused for its own echo {pauses} times");
    assert!(!events.iter().any(|(_, event)| matches!(event, Event::Preview(_))), "{events:?}");
    chat.check_undisturbed(Duration::from_secs(4));

    for (delay, words) in [(1.0, OBJECTION), (2.2, QUESTION), (1.5, "Please wait a moment.")] {
        let speech = [silence(delay), voiced(words)].concat();
        chat.answer(STORY);
        room.say(&speech);
        chat.until(|event| *event == Event::Interrupt);
        check_heard(&[chat.utterance()], &[words]);
    }
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn a_listener_agrees_steers_and_cuts_off() {
    let Some(room) = Room::enter() else { return };
    let mut chat = room.start(Mode::Conversation);
    let [agreement, slower, stop] = ["Yeah, I see.", "Please speak more slowly.", "Stop talking."].map(voiced);
    chat.answer(STORY);
    room.say(&[silence(1.0), agreement, silence(2.0), slower, silence(3.0), stop].concat());
    let events = chat.until(|event| *event == Event::Stop).into_iter().map(|(_, event)| event);
    let events = Vec::from_iter(
        events.filter(|it| matches!(it, Event::Speed(_) | Event::CutOff(_) | Event::Stop | Event::Utterance(_))),
    );
    let [Event::Speed(speed), Event::CutOff(words), Event::Stop] = &events[..] else { panic!("{events:?}") };
    assert!(speed.percent() == 80 && !words.is_empty() && STORY.contains(words), "{events:?}");
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn what_the_speaker_plays_can_be_understood() {
    let Some(room) = Room::enter() else { return };
    let recorder = room.record("speaker");
    let mut chat = room.start(Mode::Conversation);
    chat.session.answer_began();
    chat.session.answer_text("The **capital** of France is Paris.\n```sh\nls\n```\n");
    chat.session.question_asked("Shall I tell you more?");
    chat.until(|event| *event == Event::State(State::Speaking));
    chat.until(|event| *event == Event::State(State::Listening));
    room.say(&voiced("Yes, please."));
    let events = chat.until(|event| matches!(event, Event::Utterance(_)));
    assert!(events.iter().all(|(_, event)| *event != Event::Interrupt));

    let file = tempfile::NamedTempFile::new().unwrap();
    room::write_wav(file.path(), &recorder.sound());
    let heard = transcribe_file(home(), &settings(), file.path()).unwrap();
    check_heard(&[heard], &["The capital of France is Paris. Shall I tell you more?"]);
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn a_dictation_keeps_what_was_heard_however_it_ends() {
    let Some(room) = Room::enter() else { return };
    let transcript = |events: &[Event]| match events {
        [.., Event::Transcript(text)] | [.., Event::Transcript(text), Event::Failed(Error::MicrophoneLost)] => {
            text.clone()
        }
        _ => panic!("{events:?}"),
    };
    let dictation = room.start(Mode::Dictation);
    room.say(&[voiced(QUESTION), silence(3.0), voiced(OBJECTION), silence(0.1)].concat());
    dictation.session.finish();
    check_heard(&[transcript(&dictation.rest())], &[&format!("{QUESTION} {OBJECTION}")]);

    let dictation = room.start(Mode::Dictation);
    room.say(&[voiced(QUESTION), silence(0.1)].concat());
    room.unplug();
    let events = dictation.rest();
    assert_eq!(events.last(), Some(&Event::Failed(Error::MicrophoneLost)));
    check_heard(&[transcript(&events)], &[QUESTION]);
}

#[test]
#[ignore = "needs models and PulseAudio"]
fn a_microphone_is_chosen_by_name() {
    let Some(room) = Room::enter() else { return };
    let named = |name: &str| Speech { microphone: Some(name.into()), model: "none".into(), ..settings() };
    assert_eq!(microphones(), ["Monitor of mic", "Monitor of speaker"]);
    let mut meter = room.start_with(&named("Monitor of mic"), Mode::Meter);
    room.say(&noise(0.5, 0.2));
    meter.until(|event| matches!(event, Event::Level(0.5..)));

    let (_session, mut events) = Session::start(home(), &named("Headset"), Mode::Meter);
    assert_eq!(std::iter::from_fn(|| events.blocking_recv()).last(), Some(Event::Failed(Error::NoMicrophone)));
}
