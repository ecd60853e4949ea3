//! Transcribing a recording, the way a dictation is.

use std::path::Path;

use super::audio::{self, RATE, Resampler};
use super::listener::{Listener, Sound};
use super::turn::{Action, Echo, Purpose, Turn};
use super::whisper::Whisper;
use super::{Error, models};
use crate::base::home::Home;
use crate::settings::Speech;

/// The text of a WAV file of any length, which is empty if nobody speaks. Blocks.
pub fn transcribe_file(home: &Home, settings: &Speech, path: &Path) -> Result<String, Error> {
    let mut reader = hound::WavReader::open(path).map_err(|error| Error::unreadable(path, error))?;
    let rate = reader.spec().sample_rate;
    let mut resampler = Resampler::new(rate, RATE).map_err(|error| Error::unreadable(path, error))?;
    let mut whisper = Whisper::load(&models::whisper_file(home, settings)?, settings)?;
    let (mut listener, mut turn) = (Listener::default(), Turn::new(Purpose::Recording));
    // A word at the very beginning is missed or misheard.
    listener.hear(&Sound::plain(&[0.0; RATE as usize / 2]), &mut turn);
    while !turn.is_over() {
        let samples =
            audio::read_wav(&mut reader, rate as usize / 20).map_err(|error| Error::unreadable(path, error))?;
        if samples.is_empty() {
            turn.end();
        }
        listener.hear(&Sound::plain(&resampler.push(&samples)), &mut turn);
        for action in turn.advance() {
            if let Action::Recognise(span) = action {
                turn.recognised(whisper.transcribe(&listener.sound(span, &turn), "")?, &Echo::default());
            }
        }
    }
    Ok(turn.heard())
}
