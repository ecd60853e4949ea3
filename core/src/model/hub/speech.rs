//! Getting the models that hear and speak.

use std::path::{Path, PathBuf};

use super::repository::Repository;
use super::wanted::is_plain_name;
use super::{Error, Hub, Wanted, convert};
use crate::base::download::Job;

const VOICES: &str = "rhasspy/piper-voices";

/// Named like `en_US-ljspeech-medium`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct PiperVoice {
    locale: String,
    speaker: String,
    quality: String,
}

/// Where [`Hub::get_whisper`] puts a model.
pub(crate) fn whisper_file(wanted: &Wanted, folder: &Path) -> PathBuf {
    folder.join(wanted.repository()).join("ggml-f16.bin")
}

impl Hub {
    pub(crate) fn get_whisper(&self, wanted: &Wanted, folder: &Path, job: &mut Job) -> Result<(), Error> {
        let output = whisper_file(wanted, folder);
        if output.exists() {
            return Ok(());
        }
        let repository = Repository::open(self, wanted.repository(), job)?;
        let _claim = job.claim(&folder.join(wanted.repository()))?;
        // Another process may have made it while this one waited.
        if output.exists() { Ok(()) } else { convert::whisper::get(&repository, &output, job) }
    }

    pub(crate) fn get_voice(&self, voice: &PiperVoice, folder: &Path, job: &mut Job) -> Result<(), Error> {
        if voice.is_in(folder) {
            return Ok(());
        }
        let PiperVoice { locale, speaker, quality } = voice;
        let missing = || Error::NotFound(voice.name());
        let below = format!("/{}/{locale}/{speaker}/{quality}", voice.language());
        let repository = Repository::open_below(self, VOICES, &below, job).map_err(|error| match error {
            Error::NotFound(_) => missing(),
            error => error,
        })?;
        let find = |name: String| repository.files.iter().find(|file| file.name() == name).ok_or_else(missing);
        let files = [find(voice.config_file())?, find(voice.model_file())?];
        let _claim = job.claim(folder)?;
        repository.fetch(&files, folder, job)
    }
}

impl PiperVoice {
    pub(crate) fn named(name: &str) -> Option<Self> {
        let [locale, speaker, quality] = *name.split('-').collect::<Vec<_>>() else { return None };
        let voice = Self { locale: locale.into(), speaker: speaker.into(), quality: quality.into() };
        let is_plain = [voice.language(), locale, speaker, quality].into_iter().all(is_plain_name);
        is_plain.then_some(voice)
    }

    pub(crate) fn name(&self) -> String {
        format!("{}-{}-{}", self.locale, self.speaker, self.quality)
    }

    pub(crate) fn language(&self) -> &str {
        self.locale.split_once('_').map_or("", |(language, _)| language)
    }

    pub(crate) fn model_file(&self) -> String {
        format!("{}.onnx", self.name())
    }

    pub(crate) fn config_file(&self) -> String {
        format!("{}.onnx.json", self.name())
    }

    pub(crate) fn is_in(&self, folder: &Path) -> bool {
        folder.join(self.model_file()).is_file() && folder.join(self.config_file()).is_file()
    }
}
