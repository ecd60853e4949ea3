//! The threads that own the models. Each ends, and frees its model, when its sender is dropped.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::{Input, post};
use crate::feature::grading;
use crate::feature::speech::command::Command;
use crate::feature::speech::narration::Phrase;
use crate::feature::speech::voice::Voices;
use crate::feature::speech::whisper::Whisper;
use crate::feature::speech::wording::Heard;
use crate::feature::speech::{Error, Expectation};
use crate::settings::{Speech, Speed};

/// How often the machine's load is measured while nobody speaks.
const LOAD_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Take {
    pub sound: Vec<f32>,
    pub expectation: Option<Expectation>,
}

pub(crate) struct Recognised {
    pub heard: Heard,
    pub language: Option<&'static str>,
}

pub(crate) struct Line {
    pub phrases: Vec<Phrase>,
    pub speed: Speed,
}

/// Sound that comes while the model loads waits, so the user can speak at once.
pub(crate) fn recogniser(model: PathBuf, settings: Speech, inbox: Sender<Input>) -> Sender<Take> {
    let (sender, takes) = mpsc::channel();
    thread::spawn(move || {
        let mut whisper = match Whisper::load(&model, &settings) {
            Ok(whisper) => whisper,
            Err(error) => return post(&inbox, Input::Recognised(Err(error))),
        };
        loop {
            match takes.recv_timeout(LOAD_INTERVAL).map(|take| recognise(&mut whisper, &take)) {
                Ok(heard) => {
                    post(
                        &inbox,
                        Input::Recognised(heard.map(|heard| Recognised { heard, language: whisper.language })),
                    );
                }
                Err(RecvTimeoutError::Timeout) => whisper.cores.measure(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    });
    sender
}

fn recognise(whisper: &mut Whisper, Take { sound, expectation }: &Take) -> Result<Heard, Error> {
    let Some(expectation) = expectation else { return whisper.transcribe(sound, "") };
    let own = whisper.language.unwrap_or("en");
    let Some(foreign) = expectation.language.as_deref().filter(|language| *language != own) else {
        return whisper.transcribe(sound, &expectation.context(own));
    };
    // A command or a plea still comes in the user's own language.
    match whisper.transcribe_as(sound, own)? {
        Some(heard) if Command::of(&heard.text).is_some() || grading::request(&heard.text).is_some() => Ok(heard),
        heard => Ok(whisper.transcribe_as(sound, foreign)?.or(heard).unwrap_or_default()),
    }
}

/// The voice for `language` is loaded ahead, so that the first answer does not wait for it.
pub(crate) fn synthesiser(mut voices: Voices, language: String, rate: u32, inbox: Sender<Input>) -> Sender<Line> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        if let Err(error) = voices.prepare(&language) {
            return post(&inbox, Input::Synthesised(Err(error)));
        }
        for Line { phrases, speed } in lines {
            for voice in Vec::from_iter(phrases.iter().filter_map(|phrase| voices.newly_missed(&phrase.language))) {
                post(&inbox, Input::Missed(voice));
            }
            let clips = phrases.iter().map(|phrase| voices.speak(phrase, speed)?.at_rate(rate).map_err(Error::voice));
            post(&inbox, Input::Synthesised(clips.collect::<Result<Vec<_>, _>>().map(|clips| clips.concat())));
        }
    });
    sender
}
