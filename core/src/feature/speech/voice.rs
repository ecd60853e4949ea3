//! Text to sound: a Piper voice where one for the language has been downloaded, else the system's.

mod piper;
pub(super) mod system;

use std::path::PathBuf;

use super::Error;
use super::audio::Clip;
use super::models::{self, Voice};
use super::narration::Phrase;
use crate::base::home::Home;
use crate::model::hub::PiperVoice;
use crate::settings::{Speech, Speed};
use piper::Piper;

/// Enough for vocabulary, which goes back and forth between two languages.
const MOST_LOADED: usize = 2;

pub(crate) struct Voices {
    folder: PathBuf,
    chosen: Option<String>,
    /// The one used last comes last.
    loaded: Vec<(PiperVoice, Piper)>,
    missed: Vec<Voice>,
}

impl Voices {
    pub(crate) fn new(home: &Home, settings: &Speech) -> Self {
        Self {
            folder: models::voices_folder(home),
            chosen: settings.voice.clone(),
            loaded: Vec::new(),
            missed: Vec::new(),
        }
    }

    /// Loads the Piper voice for a language, if there is one that can be used.
    pub(crate) fn prepare(&mut self, language: &str) -> Result<Option<&Piper>, Error> {
        let Some(voice) = self.downloaded(language).filter(|_| system::has_espeak()) else { return Ok(None) };
        let piper = match self.loaded.iter().position(|(loaded, _)| *loaded == voice) {
            Some(at) => self.loaded.remove(at).1,
            None => {
                self.loaded.drain(..self.loaded.len().saturating_sub(MOST_LOADED - 1));
                Piper::load(&voice, &self.folder)?
            }
        };
        self.loaded.push((voice, piper));
        Ok(self.loaded.last().map(|(_, piper)| piper))
    }

    pub(crate) fn speak(&mut self, Phrase { text, language }: &Phrase, speed: Speed) -> Result<Clip, Error> {
        match self.prepare(language)? {
            Some(piper) => piper.speak(text, speed),
            None => system::speak(text, language, speed),
        }
    }

    /// The voice that could be downloaded for a language, the first time that it is missed.
    pub(crate) fn newly_missed(&mut self, language: &str) -> Option<Voice> {
        let voice = Voice::usual(language)?;
        let wants_piper = self.chosen.as_deref() != Some(Speech::SYSTEM_VOICE);
        if !wants_piper || self.missed.contains(&voice) || self.downloaded(language).is_some() || !system::has_espeak()
        {
            return None;
        }
        self.missed.push(voice);
        Some(voice)
    }

    fn downloaded(&self, language: &str) -> Option<PiperVoice> {
        models::voice_for(language, self.chosen.as_deref(), &self.folder)
    }
}
