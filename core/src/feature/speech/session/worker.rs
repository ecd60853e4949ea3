//! The threads that own the models. Each ends, and frees its model, when its sender is dropped.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::{Input, post};
use crate::feature::speech::Error;
use crate::feature::speech::narration::Sentence;
use crate::feature::speech::voice::Voices;
use crate::feature::speech::whisper::Whisper;
use crate::settings::Speech;

/// How often the machine's load is measured while nobody speaks.
const LOAD_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Recognised {
    pub text: String,
    pub language: Option<&'static str>,
}

/// Sound that comes while the model loads waits, so the user can speak at once.
pub(crate) fn recogniser(model: PathBuf, settings: Speech, inbox: Sender<Input>) -> Sender<Vec<f32>> {
    let (sender, requests) = mpsc::channel::<Vec<f32>>();
    thread::spawn(move || {
        let mut whisper = match Whisper::load(&model, &settings) {
            Ok(whisper) => whisper,
            Err(error) => return post(&inbox, Input::Recognised(Err(error))),
        };
        loop {
            match requests.recv_timeout(LOAD_INTERVAL).map(|sound| whisper.transcribe(&sound)) {
                Ok(text) => {
                    let outcome = text.map(|text| Recognised { text, language: whisper.language });
                    post(&inbox, Input::Recognised(outcome));
                }
                Err(RecvTimeoutError::Timeout) => whisper.cores.measure(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    sender
}

/// The voice for `language` is loaded ahead, so that the first answer does not wait for it.
pub(crate) fn synthesiser(mut voices: Voices, language: String, rate: u32, inbox: Sender<Input>) -> Sender<Sentence> {
    let (sender, sentences) = mpsc::channel();
    thread::spawn(move || {
        if let Err(error) = voices.prepare(&language) {
            return post(&inbox, Input::Synthesised(Err(error)));
        }
        for sentence in sentences {
            let samples = voices.speak(&sentence).and_then(|clip| clip.at_rate(rate).map_err(Error::voice));
            post(&inbox, Input::Synthesised(samples));
        }
    });
    sender
}
