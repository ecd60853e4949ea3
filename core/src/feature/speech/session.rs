//! The handle on all that is live: commands in, events out.

mod conductor;
mod mouth;
mod recital;
mod worker;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::{Error, Event, Expectation, Mode, State, models};
use crate::base::home::Home;
use crate::settings::{Speech, Speed};
use conductor::Conductor;
use mouth::Mouth;

static LIVE: AtomicUsize = AtomicUsize::new(0);

/// Dropping it releases the microphone, the speaker and the models. No method blocks.
#[derive(Debug)]
pub struct Session {
    inbox: mpsc::Sender<Input>,
}

/// All that the session's thread waits for: the calls on [`Session`], and what the devices and models deliver.
enum Input {
    Finish,
    AnswerBegan,
    AnswerText(String),
    AnswerEnded,
    Question(String),
    Expect(Option<Expectation>),
    Speed(Speed),
    Hold(bool),
    Silence,
    Captured(Result<Vec<f32>, Error>),
    Played(Result<Vec<f32>, Error>),
    Recognised(Result<worker::Recognised, Error>),
    Synthesised(Result<Vec<f32>, Error>),
    Missed(models::Voice),
    Dropped,
}

impl Session {
    /// Returns at once. The channel closes when the session has ended.
    pub fn start(home: &Home, settings: &Speech, mode: Mode) -> (Self, UnboundedReceiver<Event>) {
        let ((inbox, inputs), (events, receiver)) = (mpsc::channel(), unbounded_channel());
        let (home, settings, sender) = (home.clone(), settings.clone(), inbox.clone());
        thread::spawn(move || {
            let report = |event| drop(events.send(event));
            let ended = if mode == Mode::ReadAloud {
                Mouth::open(&home, &settings, &sender).and_then(|mouth| recital::run(mouth, &inputs, &report))
            } else {
                report(Event::State(State::Starting));
                Conductor::open(&home, &settings, mode, &sender, &report).map(|conductor| conductor.run(&inputs))
            };
            if let Err(error) = ended {
                report(Event::Failed(error));
            }
        });
        LIVE.fetch_add(1, Ordering::Relaxed);
        (Self { inbox }, receiver)
    }

    /// Closes the microphone. [`Event::Transcript`] follows, even if it is empty, and ends the session.
    pub fn finish(&self) {
        post(&self.inbox, Input::Finish);
    }

    /// Speaks a text that is whole already, in place of what was being said.
    pub fn say(&self, markdown: &str) {
        self.answer_began();
        self.answer_text(markdown);
        self.answer_ended();
    }

    /// An answer has begun, or goes on after its questions.
    pub fn answer_began(&self) {
        post(&self.inbox, Input::AnswerBegan);
    }

    /// The next piece of the answer's Markdown.
    pub fn answer_text(&self, text: &str) {
        post(&self.inbox, Input::AnswerText(text.into()));
    }

    pub fn answer_ended(&self) {
        post(&self.inbox, Input::AnswerEnded);
    }

    /// Reads a question aloud. The next [`Event::Utterance`] is its reply, and no [`Event::Interrupt`] comes before it.
    pub fn question_asked(&self, question: &str) {
        post(&self.inbox, Input::Question(question.into()));
    }

    /// Holds until the next call.
    pub fn expect(&self, expectation: Option<Expectation>) {
        post(&self.inbox, Input::Expect(expectation));
    }

    pub fn set_speed(&self, speed: Speed) {
        post(&self.inbox, Input::Speed(speed));
    }

    /// For the time that a script runs or a confirmation waits: what the user says neither interrupts nor is handed
    /// over until the hold is lifted or the answer ends.
    pub fn hold(&self, is_held: bool) {
        post(&self.inbox, Input::Hold(is_held));
    }

    /// Stops speaking until the next answer begins.
    pub fn silence(&self) {
        post(&self.inbox, Input::Silence);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        LIVE.fetch_sub(1, Ordering::Relaxed);
        post(&self.inbox, Input::Dropped);
    }
}

/// A session that has ended needs no input.
fn post(inbox: &mpsc::Sender<Input>, input: Input) {
    drop(inbox.send(input));
}

/// Whether this process is listening or speaking.
pub(crate) fn is_live() -> bool {
    LIVE.load(Ordering::Relaxed) > 0
}
