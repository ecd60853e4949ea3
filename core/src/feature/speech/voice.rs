//! Text to sound: a Piper voice where one for the language has been downloaded, else the system's.

mod piper;
mod system;

use std::path::PathBuf;

use super::audio::Clip;
use super::narration::Sentence;
use super::{Error, models};
use crate::base::home::Home;
use crate::model::hub::PiperVoice;
use crate::settings::Speech;
use piper::Piper;

pub(crate) struct Voices {
    folder: PathBuf,
    chosen: Option<String>,
    /// One at a time, to spare memory.
    loaded: Option<(PiperVoice, Piper)>,
}

impl Voices {
    pub(crate) fn new(home: &Home, settings: &Speech) -> Self {
        Self { folder: models::voices_folder(home), chosen: settings.voice.clone(), loaded: None }
    }

    /// Loads the Piper voice for a language, if there is one that can be used.
    pub(crate) fn prepare(&mut self, language: &str) -> Result<Option<&Piper>, Error> {
        let voice = models::voice_for(language, self.chosen.as_deref(), &self.folder);
        let Some(voice) = voice.filter(|_| system::has_espeak()) else { return Ok(None) };
        if self.loaded.as_ref().is_none_or(|(loaded, _)| *loaded != voice) {
            let piper = Piper::load(&voice, &self.folder)?;
            self.loaded = Some((voice, piper));
        }
        Ok(self.loaded.as_ref().map(|(_, piper)| piper))
    }

    pub(crate) fn speak(&mut self, Sentence { text, language }: &Sentence) -> Result<Clip, Error> {
        match self.prepare(language)? {
            Some(piper) => piper.speak(text),
            None => system::speak(text, language),
        }
    }
}
