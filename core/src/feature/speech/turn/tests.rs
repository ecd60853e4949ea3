use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const CHAT: Purpose = Purpose::Conversation(Patience::Normal);

/// A speaker, and a recogniser that takes 250 ms to return the words that lie whole within its span.
struct Scene {
    turn: Turn,
    script: Vec<(Range<Frames>, String)>,
    pass: Option<(Range<Frames>, Frames)>,
    /// Without previews.
    log: Vec<(Frames, Action)>,
    previews: Vec<Frames>,
    has_echo: bool,
}

impl Scene {
    fn new(purpose: Purpose) -> Self {
        let mut scene = Self {
            turn: Turn::new(purpose),
            script: vec![],
            pass: None,
            log: vec![],
            previews: vec![],
            has_echo: true,
        };
        scene.quiet(1000);
        scene
    }

    fn answering() -> Self {
        let mut scene = Self::new(CHAT);
        scene.turn.set_answer(Answer::Running);
        scene
    }

    fn speaking(playback: Playback) -> Self {
        let mut scene = Self::answering();
        scene.turn.playback = playback;
        scene
    }

    fn step(&mut self) {
        let now = self.turn.now;
        if let Some((span, _)) = self.pass.take_if(|(_, due)| *due <= now || self.turn.is_ending) {
            let within = self.script.iter().filter(|(at, _)| span.start <= at.start && at.end <= span.end);
            let text = wording::join(within.map(|(_, word)| word));
            // A word in lower case is mumbled.
            let is_clear = text.starts_with(char::is_uppercase);
            let heard = Heard {
                text,
                confidence: if is_clear { 0.8 } else { 0.3 },
                ending: if is_clear { Ending::Sure } else { Ending::Doubtful },
            };
            self.turn.recognised(heard, &Echo { last_words: "There is no rain.".into(), has_path: self.has_echo });
        }
        for action in self.turn.advance() {
            match action {
                Action::Recognise(span) => {
                    assert!(span.start >= self.turn.needs_sound_from() && span.end - span.start <= LONGEST_PART);
                    assert!(self.pass.replace((span, now + milliseconds(250))).is_none());
                }
                Action::Report(Event::Preview(_)) => self.previews.push(now),
                action => self.log.push((now, action)),
            }
        }
    }

    fn sound(&mut self, duration: u64, has_voice: bool) -> &mut Self {
        for _ in 0..milliseconds(duration) {
            self.turn.hear(has_voice);
            self.step();
        }
        self
    }

    fn quiet(&mut self, duration: u64) -> &mut Self {
        self.sound(duration, false)
    }

    fn say(&mut self, text: &str) -> &mut Self {
        for word in text.split(' ') {
            self.script.push((self.turn.now..self.turn.now + milliseconds(320), word.into()));
            self.sound(320, true);
        }
        self
    }

    fn end(&mut self) -> String {
        self.turn.end();
        while !self.turn.is_over() {
            self.step();
        }
        self.turn.heard()
    }

    #[track_caller]
    fn check(&mut self, expected: &[&str]) {
        let describe = |(_, action)| match action {
            Action::Report(Event::Utterance(text)) => text,
            Action::Report(Event::Interrupt) => "<interrupt>".into(),
            Action::Obey(command) => format!("<{command:?}>"),
            _ => "<hush>".into(),
        };
        assert_eq!(Vec::from_iter(self.log.drain(..).map(describe)), expected);
    }
}

#[test]
fn the_wait_depends_on_the_sentence_and_the_patience() {
    for (patience, text, wait) in [
        (Patience::Normal, "What time is it?", 420),
        (Patience::Normal, "Please tell me.", 700),
        (Patience::Normal, "it is late.", 1100),
        (Patience::Normal, "I would like to", 3000),
        (Patience::Long, "What time is it?", 1500),
        (Patience::Short, "I would like to", 2000),
    ] {
        let mut scene = Scene::new(Purpose::Conversation(patience));
        let last_word = scene.say(text).turn.now;
        let (at, sent) = scene.quiet(6000).log.pop().unwrap();
        assert_eq!(sent, Action::Report(Event::Utterance(text.into())));
        // A preview may be under way.
        assert!((milliseconds(wait)..=milliseconds(wait.max(500))).contains(&(at - last_word)), "{text}: {at}");
    }
}

#[test]
fn a_pause_in_mid_sentence_makes_one_message() {
    Scene::new(CHAT)
        .say("Tell me about")
        .quiet(2500)
        .say("Italy.")
        .quiet(4000)
        .check(&["<hush>", "Tell me about Italy."]);
}

#[test]
fn previews_come_within_a_second() {
    let mut scene = Scene::new(CHAT);
    scene.say(&["word"; 15].join(" "));
    assert!(scene.previews.len() >= 5 && scene.previews.windows(2).all(|pair| pair[1] - pair[0] <= milliseconds(1000)));
}

#[test]
fn noise_pauses_an_answer_and_only_words_stop_it() {
    let mut scene = Scene::answering();
    assert!(!scene.sound(48, true).quiet(200).turn.is_hearing());
    assert!(scene.sound(112, true).turn.is_hearing());
    assert!(!scene.sound(1000, true).quiet(1000).turn.is_hearing());
    scene.check(&[]);
    scene.say("No, the other one, please.").check(&["<hush>", "<interrupt>"]);
    scene.quiet(1000).check(&["No, the other one, please."]);
}

#[test]
fn a_scrap_of_speech_during_playback_counts_unless_it_may_be_its_echo() {
    for (text, has_echo, counts) in [
        ("Rain.", true, false),
        ("train.", true, false),
        ("train.", false, true),
        ("Seven.", true, true),
        ("Is it rain?", true, true),
    ] {
        let mut scene = Scene { has_echo, ..Scene::answering() };
        scene.turn.note_playback();
        let expected = ["<hush>", "<interrupt>", text];
        scene.say(text).quiet(4000).check(if counts { &expected } else { &[] });
    }
}

#[test]
fn agreement_lets_only_a_spoken_statement_go_on() {
    let mut scene = Scene::speaking(Playback::Statement);
    assert!(!scene.say("Yeah, okay, I see.").quiet(500).turn.is_hearing());
    scene.check(&[]);
    scene.say("Yeah, okay, but why?").quiet(1000).check(&["<hush>", "<interrupt>", "Yeah, okay, but why?"]);
    for playback in [Playback::Off, Playback::Silent, Playback::Question] {
        Scene::speaking(playback).say("Yes.").quiet(1000).check(&["<hush>", "<interrupt>", "Yes."]);
    }
}

#[test]
fn a_command_neither_interrupts_nor_is_sent() {
    Scene::speaking(Playback::Statement).say("Can you say that again?").quiet(1000).check(&["<Again>"]);
    Scene::speaking(Playback::Statement).say("Stop listening.").quiet(1000).check(&["<StopListening>"]);
    Scene::speaking(Playback::Off).say("Slower.").quiet(1000).check(&["<hush>", "<interrupt>", "Slower."]);
    assert_eq!(Scene::new(Purpose::Dictation).say("Stop.").quiet(3000).end(), "Stop.");
}

#[test]
fn a_command_that_a_preview_mishears_does_not_stop_the_answer() {
    let mut scene = Scene::speaking(Playback::Statement);
    scene.say("Can he say that again?").check(&[]);
    scene.script[1].1 = "you".into();
    scene.quiet(1000).check(&["<Again>"]);
    scene.say("That is not at all what I have asked you for").check(&["<hush>", "<interrupt>"]);
}

#[test]
fn an_expected_reply_is_taken_while_its_question_is_read() {
    for reply in ["Slower.", "Right."] {
        let mut scene = Scene::new(CHAT);
        scene.turn.playback = Playback::Statement;
        scene.turn.expectation = Some(Expectation::of_question("Which?", vec!["slower".into(), "right".into()]));
        scene.say(reply).quiet(1200).check(&["<hush>", reply]);
    }
}

#[test]
fn speech_replies_to_a_question() {
    let mut scene = Scene::new(CHAT);
    scene.turn.set_answer(Answer::Asking);
    scene.say("The blue one.").quiet(2000).check(&["<hush>", "The blue one."]);
    assert_eq!(scene.turn.state(), State::Thinking);
}

#[test]
fn speech_waits_while_the_answer_is_held() {
    let mut scene = Scene::answering();
    scene.turn.hold(true);
    scene.say("Yes.").quiet(2000).say("Go on.").quiet(2000).check(&["<hush>", "<hush>"]);
    scene.turn.hold(false);
    scene.quiet(16).check(&["<hush>", "<interrupt>", "Yes. Go on."]);
}

#[test]
fn the_state_follows_the_conversation() {
    assert_eq!(Turn::new(CHAT).state(), State::Starting);
    let mut scene = Scene::new(CHAT);
    assert_eq!(scene.turn.state(), State::Listening);
    assert_eq!(scene.say("Hello.").turn.state(), State::Hearing);
    assert_eq!(scene.quiet(800).turn.state(), State::Thinking);
    scene.turn.playback = Playback::Statement;
    assert_eq!(scene.turn.state(), State::Speaking);
    scene.turn.playback = Playback::Silent;
    assert_eq!(scene.quiet(2000).turn.state(), State::Listening);
}

#[test]
fn what_was_heard_is_kept_and_not_sent_when_the_sound_ends() {
    let mut scene = Scene::new(CHAT);
    assert_eq!(scene.say("Delete").end(), "Delete");
    scene.check(&[]);
}

#[test]
fn speech_without_a_pause_is_cut_to_fit() {
    let text = Scene::new(Purpose::Dictation).say(&["word"; 200].join(" ")).end();
    assert!((198..=200).contains(&text.split(' ').count()));
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_word_arrives_once(
        phrases in prop::collection::vec((1..12_usize, any::<bool>(), 700..4000_u64), 1..12),
        purpose in prop::sample::select(&[CHAT, Purpose::Dictation, Purpose::Recording][..]),
    ) {
        let mut scene = Scene::new(purpose);
        for (number, (words, is_finished, pause)) in phrases.into_iter().enumerate() {
            scene.say(&(vec![format!("w{number}"); words].join(" ") + if is_finished { "." } else { "" })).quiet(pause);
        }
        let rest = scene.end();
        let sent = scene.log.iter().filter_map(|(_, action)| match action {
            Action::Report(Event::Utterance(text)) => Some(text),
            _ => None,
        });
        prop_assert_eq!(wording::join(sent.chain([&rest])), wording::join(scene.script.iter().map(|(_, word)| word)));
    }
}
