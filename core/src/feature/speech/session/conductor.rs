//! The session's thread. It passes sound, text and commands between the parts, and waits for none of them.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::mouth::Mouth;
use super::worker::{self, Recognised, Take};
use super::{Input, post};
use crate::base::home::Home;
use crate::feature::speech::command::Command;
use crate::feature::speech::echo::Canceller;
use crate::feature::speech::listener::{Listener, Meter, Sound};
use crate::feature::speech::microphone::Microphone;
use crate::feature::speech::narration::Narration;
use crate::feature::speech::script::Script;
use crate::feature::speech::turn::{Action, Answer, Echo, Playback, Purpose, Turn};
use crate::feature::speech::{Error, Event, Mode, State, audio, models};
use crate::settings::Speech;

/// Some systems report an unplugged microphone only by sending nothing more.
const MICROPHONE_TIMEOUT: Duration = Duration::from_secs(4);

pub(crate) struct Conductor<'a> {
    report: &'a dyn Fn(Event),
    /// `None` once the session is ending.
    microphone: Option<Microphone>,
    last_sound: Instant,
    meter: Meter,
    listener: Listener,
    turn: Turn,
    /// `None` for a meter.
    recogniser: Option<Sender<Take>>,
    /// `None` unless answers are spoken.
    mouth: Option<Mouth>,
    canceller: Option<Canceller>,
    state: State,
    /// Reported last, after what had been heard.
    failure: Option<Error>,
}

impl<'a> Conductor<'a> {
    pub(crate) fn open(
        home: &Home,
        settings: &Speech,
        mode: Mode,
        inbox: &Sender<Input>,
        report: &'a dyn Fn(Event),
    ) -> Result<Self, Error> {
        let model = (mode != Mode::Meter).then(|| models::whisper_file(home, settings)).transpose()?;
        let sender = inbox.clone();
        let deliver = move |captured| post(&sender, Input::Captured(captured));
        let microphone = Microphone::open(settings.microphone.as_deref(), deliver)?;
        let converses = mode == Mode::Conversation;
        let mouth = (converses && settings.speak_answers).then(|| Mouth::open(home, settings, inbox));
        let mouth = mouth.and_then(|mouth| mouth.map_err(|error| report(Event::Failed(error))).ok());
        let canceller = mouth.as_ref().map(|mouth| Canceller::new(mouth.speaker.rate())).transpose();
        Ok(Self {
            canceller: canceller.map_err(|error| Error::Microphone(error.to_string()))?,
            report,
            microphone: Some(microphone),
            last_sound: Instant::now(),
            meter: Meter::default(),
            listener: Listener::default(),
            turn: Turn::new(if converses { Purpose::Conversation(settings.patience) } else { Purpose::Dictation }),
            recogniser: model.map(|model| worker::recogniser(model, settings.clone(), inbox.clone())),
            mouth,
            state: State::Starting,
            failure: None,
        })
    }

    pub(crate) fn run(mut self, inputs: &Receiver<Input>) {
        while !self.turn.is_over() {
            match inputs.recv_timeout(MICROPHONE_TIMEOUT / 4).map(|input| self.handle(input)) {
                Ok(Break(())) => break,
                _ if self.last_sound.elapsed() > MICROPHONE_TIMEOUT => self.lose_microphone(Error::MicrophoneLost),
                _ => {}
            }
            self.advance();
        }
        let heard = self.turn.heard();
        if self.failure.is_none() || !heard.is_empty() {
            (self.report)(Event::Transcript(heard));
        }
        if let Some(error) = self.failure {
            (self.report)(Event::Failed(error));
        }
    }

    fn handle(&mut self, input: Input) -> ControlFlow<()> {
        match input {
            Input::Finish => self.stop_listening(),
            Input::AnswerBegan => {
                self.turn.set_answer(Answer::Running);
                self.with_mouth(|mouth| mouth.cut(Script::clear));
            }
            Input::AnswerText(text) if self.turn.is_answering() => self.narrate(|narration| narration.push(&text)),
            Input::AnswerText(_) => {}
            Input::AnswerEnded => {
                self.turn.set_answer(Answer::None);
                self.narrate(Narration::flush);
            }
            Input::Question(question) => {
                self.turn.set_answer(Answer::Asking);
                self.with_mouth(|mouth| mouth.script.follow_up(&question));
            }
            Input::Expect(expectation) => self.turn.expectation = expectation,
            Input::Speed(speed) => self.with_mouth(|mouth| mouth.speed = speed),
            Input::Hold(is_held) => {
                self.turn.hold(is_held);
                // No more text comes for now, so the sentence that announced the script is whole.
                self.narrate(Narration::flush);
            }
            Input::Silence => self.silence(),
            Input::Missed(voice) => (self.report)(Event::LacksVoice(voice)),
            Input::Captured(Ok(samples)) => self.hear(&samples),
            Input::Captured(Err(error)) => self.lose_microphone(error),
            Input::Played(Ok(samples)) => {
                if !audio::is_silent(&samples) {
                    self.turn.note_playback();
                }
                self.canceller.iter_mut().for_each(|canceller| canceller.played(&samples));
            }
            Input::Synthesised(Ok(samples)) => self.with_mouth(|mouth| mouth.synthesised(samples)),
            Input::Played(Err(error)) | Input::Synthesised(Err(error)) => {
                self.canceller = None;
                if self.mouth.take().is_some() {
                    (self.report)(Event::Failed(error));
                }
            }
            Input::Recognised(Ok(Recognised { heard, language })) => {
                if let Some(language) = language.filter(|_| !heard.text.is_empty()) {
                    self.narrate(|narration| narration.expect_language(language));
                }
                let last_words = self.mouth.as_ref().map(|mouth| mouth.script.echo()).unwrap_or_default();
                let has_path = self.canceller.as_ref().is_some_and(Canceller::has_echo);
                self.turn.recognised(heard, &Echo { last_words, has_path });
            }
            Input::Recognised(Err(error)) => {
                self.failure = Some(error);
                return Break(());
            }
            Input::Dropped => return Break(()),
        }
        Continue(())
    }

    fn hear(&mut self, captured: &[f32]) {
        let Some(microphone) = &mut self.microphone else { return };
        self.last_sound = Instant::now();
        let samples = microphone.resampler.push(captured);
        let sound =
            self.canceller.as_mut().map_or_else(|| Sound::plain(&samples), |canceller| canceller.clean(&samples));
        if let Some(level) = self.meter.read(&sound.muted) {
            (self.report)(Event::Level(level));
        }
        match self.recogniser {
            Some(_) => self.listener.hear(&sound, &mut self.turn),
            None => self.turn.hear(false),
        }
    }

    fn advance(&mut self) {
        // Interrupting ends the answer, but whether more of it was to come decides if it was cut off.
        let was_answering = self.turn.is_answering();
        for action in self.turn.advance() {
            match action {
                Action::Recognise(span) => {
                    let take = Take {
                        sound: self.listener.sound(span, &self.turn),
                        expectation: self.turn.expectation.clone(),
                    };
                    // A recogniser that has ended has reported why.
                    drop(self.recogniser.as_ref().map(|recogniser| recogniser.send(take)));
                }
                Action::Hush => self.hush(was_answering),
                Action::Obey(command) => self.obey(command),
                Action::Report(event) => (self.report)(event),
            }
        }
        let reading = self.mouth.as_mut().and_then(|mouth| mouth.advance(self.turn.is_hearing()));
        reading.into_iter().for_each(self.report);
        self.turn.playback = self.mouth.as_ref().map_or(Playback::Off, |mouth| mouth.script.playback());
        let state = self.turn.state();
        if std::mem::replace(&mut self.state, state) != state {
            (self.report)(Event::State(state));
        }
    }

    fn obey(&mut self, command: Command) {
        let report = self.report;
        match command {
            Command::Stop => {
                self.silence();
                report(Event::Stop);
            }
            Command::Again => self.with_mouth(|mouth| {
                mouth.cut(Script::repeat);
                report(Event::Resumed);
            }),
            Command::Slower | Command::Faster => self.with_mouth(|mouth| {
                mouth.speed = if command == Command::Slower { mouth.speed.slower() } else { mouth.speed.faster() };
                mouth.cut(Script::restart_sentence);
                report(Event::Speed(mouth.speed));
            }),
            Command::NewChat => report(Event::NewChat),
            Command::Review => report(Event::Review),
            Command::StopListening => self.stop_listening(),
        }
    }

    fn silence(&mut self) {
        self.hush(self.turn.is_answering());
        self.turn.set_answer(Answer::None);
    }

    fn hush(&mut self, expects_more: bool) {
        if let Some(words) = self.mouth.as_mut().and_then(|mouth| mouth.cut(|script| script.hush(expects_more))) {
            (self.report)(Event::CutOff(words));
        }
    }

    fn lose_microphone(&mut self, error: Error) {
        if self.microphone.is_some() {
            self.failure = Some(error);
            self.stop_listening();
        }
    }

    fn stop_listening(&mut self) {
        self.hush(false);
        (self.microphone, self.mouth, self.canceller) = (None, None, None);
        self.turn.end();
    }

    fn narrate(&mut self, act: impl FnOnce(&mut Narration)) {
        self.with_mouth(|mouth| act(&mut mouth.script.narration));
    }

    fn with_mouth(&mut self, act: impl FnOnce(&mut Mouth)) {
        if let Some(mouth) = &mut self.mouth {
            act(mouth);
        }
    }
}
