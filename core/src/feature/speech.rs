//! Dictation and voice chat, all on this machine. Start at [`Session`].
//!
//! ```text
//! microphone ─▶ echo ─▶ listener ─▶ turn ◀─▶ whisper
//!                 ▲                  │
//!              speaker ◀── voice ◀── narration ◀── the answer's Markdown
//! ```
//!
//! `turn` decides, `narration` words and `script` keeps the place; none touches a device, a model or a clock.

mod audio;
pub mod command;
mod echo;
mod expectation;
mod file;
pub mod handover;
mod listener;
mod melody;
mod microphone;
pub mod models;
pub(crate) mod narration;
mod script;
mod session;
mod speaker;
#[cfg(test)]
mod tests;
mod turn;
mod voice;
mod whisper;
mod wording;

pub use expectation::Expectation;
pub use file::transcribe_file;
pub use microphone::microphones;
pub use narration::formula_in_words;
pub use session::Session;
pub(crate) use session::is_live;

use std::path::PathBuf;

use crate::base::download;
use crate::model::hub;
use crate::settings::Speed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Only the microphone's level. Needs no model.
    Meter,
    Dictation,
    Conversation,
    /// Speaks one answer, and ends. Needs no microphone and no model.
    ReadAloud,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    State(State),
    /// From 0 to 1. At most 15 a second, and only when it has changed visibly.
    Level(f32),
    /// All that has been heard and not yet handed over. Replaces the last one, and may be empty.
    Preview(String),
    /// A message to send, or the reply to the question that waits.
    Utterance(String),
    /// The user talks over the running answer, which should stop.
    Interrupt,
    /// The user has said "stop", and so does what runs.
    Stop,
    NewChat,
    Review,
    /// The user has asked for another, which is to be kept.
    Speed(Speed),
    /// The Markdown of the sentence that has begun to sound.
    Reading(String),
    /// The rest of the answer stays unsaid. These were the last words, if there were any.
    CutOff(String),
    /// All that was cut off is being said after all.
    Resumed,
    /// The system's voice stands in for this one, which can be [downloaded](models::get_voice).
    LacksVoice(models::Voice),
    /// Text for the input field: a finished dictation, or what had been heard when a session failed.
    Transcript(String),
    /// The last event, unless the speaker or the voice has failed: then a conversation goes on without spoken answers.
    Failed(Error),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// No sound has arrived yet.
    Starting,
    Listening,
    Hearing,
    Thinking,
    Speaking,
    /// The microphone is closed, and the last words are being worked out.
    Transcribing,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("no microphone was found")]
    NoMicrophone,
    #[error("the microphone has stopped sending")]
    MicrophoneLost,
    #[error("the microphone cannot be used: {0}")]
    Microphone(String),
    #[error("the speaker cannot be used: {0}")]
    Speaker(String),
    #[error("the speech model has not been downloaded")]
    NotDownloaded,
    #[error("speech recognition needs a processor with AVX2")]
    OldProcessor,
    /// The name of a model, a language or a voice in the settings.
    #[error("{0:?} is no speech model, language or voice")]
    UnknownName(String),
    /// A model or a recording.
    #[error("{} cannot be read: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("spoken answers need the program espeak-ng")]
    NoEspeak,
    #[error("the answer cannot be spoken: {0}")]
    Voice(String),
    #[error(transparent)]
    Download(#[from] hub::Error),
}

impl Error {
    fn unreadable(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::Unreadable { path: path.into(), cause: cause.to_string() }
    }

    fn voice(cause: impl ToString) -> Self {
        Self::Voice(cause.to_string())
    }
}

impl From<download::Error> for Error {
    fn from(error: download::Error) -> Self {
        Self::Download(error.into())
    }
}
