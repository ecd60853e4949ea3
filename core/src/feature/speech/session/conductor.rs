//! The session's thread. It passes sound, text and commands between the parts, and waits for none of them.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use super::mouth::Mouth;
use super::worker::{self, Recognised};
use super::{Input, post};
use crate::base::home::Home;
use crate::feature::speech::listener::{Listener, Meter};
use crate::feature::speech::microphone::Microphone;
use crate::feature::speech::turn::{Action, Answer, Purpose, Turn};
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
    recogniser: Option<Sender<Vec<f32>>>,
    /// `None` unless answers are spoken.
    mouth: Option<Mouth>,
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
        Ok(Self {
            report,
            microphone: Some(microphone),
            last_sound: Instant::now(),
            meter: Meter::default(),
            listener: Listener::default(),
            turn: Turn::new(if converses { Purpose::Conversation(settings.patience) } else { Purpose::Dictation }),
            recogniser: model.map(|model| worker::recogniser(model, settings.clone(), inbox.clone())),
            mouth: mouth.and_then(|mouth| mouth.map_err(|error| report(Event::Failed(error))).ok()),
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
                self.with_mouth(Mouth::hush);
            }
            Input::AnswerText(text) if self.turn.is_answering() => self.with_mouth(|mouth| mouth.narration.push(&text)),
            Input::AnswerText(_) => {}
            Input::AnswerEnded => {
                self.turn.set_answer(Answer::None);
                self.with_mouth(|mouth| mouth.narration.flush());
            }
            Input::Question(question) => {
                self.turn.set_answer(Answer::Asking);
                self.with_mouth(|Mouth { narration, .. }| {
                    narration.flush();
                    narration.push(&question);
                    narration.flush();
                });
            }
            Input::Hold(is_held) => {
                self.turn.hold(is_held);
                // No more text comes for now, so the sentence that announced the script is whole.
                self.with_mouth(|mouth| mouth.narration.flush());
            }
            Input::Silence => {
                self.turn.set_answer(Answer::None);
                self.with_mouth(Mouth::hush);
            }
            Input::Captured(Ok(samples)) => self.hear(&samples),
            Input::Captured(Err(error)) => self.lose_microphone(error),
            Input::Played(Ok(samples)) => {
                if !audio::is_silent(&samples) {
                    self.turn.note_playback();
                }
                self.with_mouth(|mouth| mouth.canceller.played(&samples));
            }
            Input::Synthesised(Ok(samples)) => self.with_mouth(|mouth| mouth.synthesised(samples)),
            Input::Played(Err(error)) | Input::Synthesised(Err(error)) => {
                if self.mouth.take().is_some() {
                    (self.report)(Event::Failed(error));
                }
            }
            Input::Recognised(Ok(Recognised { text, language })) => {
                if let Some(language) = language.filter(|_| !text.is_empty()) {
                    self.with_mouth(|mouth| mouth.narration.expect_language(language));
                }
                self.turn.recognised(text, &self.mouth.as_ref().map(Mouth::said_lately).unwrap_or_default());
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
        let mut samples = microphone.resampler.push(captured);
        self.with_mouth(|mouth| samples = mouth.canceller.clean(&samples));
        if let Some(level) = self.meter.read(&samples) {
            (self.report)(Event::Level(level));
        }
        match self.recogniser {
            Some(_) => self.listener.hear(&samples, &mut self.turn),
            None => self.turn.hear(false),
        }
    }

    fn advance(&mut self) {
        for action in self.turn.advance() {
            match action {
                Action::Recognise(span) => {
                    // A recogniser that has ended has reported why.
                    drop(self.recogniser.as_ref().map(|recogniser| recogniser.send(self.listener.sound(span))));
                }
                Action::Hush => self.with_mouth(Mouth::hush),
                Action::Report(event) => (self.report)(event),
            }
        }
        let is_hearing = self.turn.is_hearing();
        self.with_mouth(|mouth| mouth.advance(is_hearing));
        let state = self.turn.state(self.mouth.as_ref().is_some_and(|mouth| mouth.is_speaking));
        if std::mem::replace(&mut self.state, state) != state {
            (self.report)(Event::State(state));
        }
    }

    fn lose_microphone(&mut self, error: Error) {
        if self.microphone.is_some() {
            self.failure = Some(error);
            self.stop_listening();
        }
    }

    fn stop_listening(&mut self) {
        (self.microphone, self.mouth) = (None, None);
        self.turn.end();
    }

    fn with_mouth(&mut self, act: impl FnOnce(&mut Mouth)) {
        if let Some(mouth) = &mut self.mouth {
            act(mouth);
        }
    }
}
