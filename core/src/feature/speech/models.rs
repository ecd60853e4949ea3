//! Which models the settings mean, where they are kept, and getting them.

use std::path::{Path, PathBuf};

use whatlang::Lang;

use super::Error;
use crate::base::download::{Job, Progress};
use crate::base::file;
use crate::base::home::Home;
use crate::model::hub::{self, Hub, PiperVoice, Wanted};
use crate::settings::Speech;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Whisper {
    pub name: &'static str,
    /// Rounded.
    pub download_bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Language {
    pub code: &'static str,
    /// In English.
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Voice {
    pub name: &'static str,
    /// The language's code.
    pub language: &'static str,
    pub(super) detected_as: Lang,
}

/// From the fastest to the most accurate.
pub const WHISPER: [Whisper; 4] = [
    Whisper { name: "tiny", download_bytes: 151_000_000 },
    Whisper { name: "base", download_bytes: 290_000_000 },
    Whisper { name: "small", download_bytes: 967_000_000 },
    Whisper { name: "large-v3-turbo", download_bytes: 1_620_000_000 },
];

/// The first of a language is its usual one.
pub const VOICES: [Voice; 11] = [
    Voice { name: "en_US-ljspeech-medium", language: "en", detected_as: Lang::Eng },
    Voice { name: "en_US-john-medium", language: "en", detected_as: Lang::Eng },
    Voice { name: "en_GB-cori-high", language: "en", detected_as: Lang::Eng },
    Voice { name: "de_DE-thorsten-medium", language: "de", detected_as: Lang::Deu },
    Voice { name: "es_ES-davefx-medium", language: "es", detected_as: Lang::Spa },
    Voice { name: "fr_FR-siwis-medium", language: "fr", detected_as: Lang::Fra },
    Voice { name: "it_IT-paola-medium", language: "it", detected_as: Lang::Ita },
    Voice { name: "nl_BE-nathalie-medium", language: "nl", detected_as: Lang::Nld },
    Voice { name: "pl_PL-gosia-medium", language: "pl", detected_as: Lang::Pol },
    Voice { name: "pt_BR-faber-medium", language: "pt", detected_as: Lang::Por },
    Voice { name: "ru_RU-dmitri-medium", language: "ru", detected_as: Lang::Rus },
];

#[derive(Debug, PartialEq)]
enum Source {
    File(PathBuf),
    Hub(Wanted),
}

/// All that Whisper knows, sorted by name.
pub fn languages() -> Vec<Language> {
    let describe = |id| {
        let (initial, rest) = whisper_rs::get_lang_str_full(id)?.split_at_checked(1)?;
        Some(Language { code: whisper_rs::get_lang_str(id)?, name: initial.to_uppercase() + rest })
    };
    let mut languages = Vec::from_iter((0..=whisper_rs::get_lang_max_id()).filter_map(describe));
    languages.sort_by(|one, other| one.name.cmp(&other.name));
    languages
}

/// Whether [`get`] has nothing left to do.
pub fn is_ready(home: &Home, settings: &Speech) -> bool {
    let has_voice = |voice: Option<PiperVoice>| voice.is_none_or(|voice| voice.is_in(&voices_folder(home)));
    whisper_file(home, settings).is_ok() && wanted_voice(settings).is_ok_and(has_voice)
}

/// Gets the Whisper model and, for spoken answers, the voice. Dropping the future cancels; the next call goes on
/// from there.
pub async fn get(home: &Home, settings: &Speech, progress: impl Fn(Progress) + Send + 'static) -> Result<(), Error> {
    let (home, settings) = (home.clone(), settings.clone());
    Job::run(progress, move |job| {
        let (hub, voice) = (Hub::from_environment(), wanted_voice(&settings)?);
        if let Source::Hub(wanted) = Source::of(&settings.model)? {
            hub.get_whisper(&wanted, &home.speech(), job)?;
        }
        whisper_file(&home, &settings)?;
        Ok(voice.map_or(Ok(()), |voice| hub.get_voice(&voice, &voices_folder(&home), job))?)
    })
    .await
}

/// Like [`get`], for a voice that was missed.
pub async fn get_voice(home: &Home, voice: Voice, progress: impl Fn(Progress) + Send + 'static) -> Result<(), Error> {
    let (folder, voice) =
        (voices_folder(home), PiperVoice::named(voice.name).ok_or(Error::UnknownName(voice.name.into()))?);
    Job::run(progress, move |job| Ok(Hub::from_environment().get_voice(&voice, &folder, job)?)).await
}

/// Of an answer, until the user or the answer shows another.
pub(super) fn first_language(settings: &Speech) -> String {
    let chosen = settings.voice.as_deref().and_then(PiperVoice::named);
    settings.fixed_language().or(chosen.as_ref().map(PiperVoice::language)).unwrap_or("en").into()
}

/// The path of a file that exists.
pub(super) fn whisper_file(home: &Home, settings: &Speech) -> Result<PathBuf, Error> {
    match Source::of(&settings.model)? {
        Source::File(path) => path.metadata().map(|_| path.clone()).map_err(|error| Error::unreadable(path, error)),
        Source::Hub(wanted) => {
            Some(hub::whisper_file(&wanted, &home.speech())).filter(|path| path.is_file()).ok_or(Error::NotDownloaded)
        }
    }
}

pub(super) fn voices_folder(home: &Home) -> PathBuf {
    home.speech().join("voices")
}

/// The downloaded voice for a language: the chosen one if it fits, else any. `None` leaves it to the system.
pub(super) fn voice_for(language: &str, chosen: Option<&str>, folder: &Path) -> Option<PiperVoice> {
    if chosen == Some(Speech::SYSTEM_VOICE) {
        return None;
    }
    let names = chosen.into_iter().chain(VOICES.iter().map(|voice| voice.name));
    names.filter_map(PiperVoice::named).find(|voice| voice.language() == language && voice.is_in(folder))
}

fn wanted_voice(settings: &Speech) -> Result<Option<PiperVoice>, Error> {
    let language = settings.fixed_language().unwrap_or("en");
    let usual = Voice::usual(language).map(|voice| voice.name);
    let name = settings.voice.as_deref().or(usual);
    let name = name.filter(|name| settings.speak_answers && *name != Speech::SYSTEM_VOICE);
    name.map(|name| PiperVoice::named(name).ok_or_else(|| Error::UnknownName(name.into()))).transpose()
}

impl Voice {
    pub fn usual(language: &str) -> Option<Self> {
        VOICES.into_iter().find(|voice| voice.language == language)
    }
}

impl Source {
    fn of(model: &str) -> Result<Self, Error> {
        let path = file::typed_path(model);
        if path.has_root() || path.extension().is_some_and(|ending| ending == "bin") {
            return Ok(Self::File(path));
        }
        let name = model.trim();
        let repository = if name.contains('/') { name.to_owned() } else { format!("openai/whisper-{name}") };
        repository.parse().ok().filter(|_| !name.is_empty()).map(Self::Hub).ok_or(Error::UnknownName(model.into()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_model_is_a_name_a_repository_or_a_file() {
        let hub = |repository: &str| Some(Source::Hub(repository.parse().unwrap()));
        for (model, expected) in [
            ("base", hub("openai/whisper-base")),
            ("tiny.en", hub("openai/whisper-tiny.en")),
            ("someone/whisper-german", hub("someone/whisper-german")),
            ("models/ggml.bin", Some(Source::File("models/ggml.bin".into()))),
            ("/models/whisper", Some(Source::File("/models/whisper".into()))),
            ("../up", None),
            ("", None),
        ] {
            assert_eq!(Source::of(model).ok(), expected, "{model}");
        }
    }

    #[test]
    fn spoken_answers_need_a_voice_which_follows_the_language() {
        let folder = tempfile::tempdir().unwrap();
        let (home, model) = (Home::at(folder.path()), folder.path().join("ggml.bin"));
        let settings = Speech { model: model.display().to_string(), language: "de".into(), ..Speech::default() };
        let with_voice = |voice: &str| Speech { voice: Some(voice.into()), ..settings.clone() };
        assert!(!is_ready(&home, &with_voice("system")));
        fs::write(model, "").unwrap();
        assert!(is_ready(&home, &with_voice("system")) && !is_ready(&home, &settings));
        assert_eq!(wanted_voice(&with_voice("_-..-x")), Err(Error::UnknownName("_-..-x".into())));

        let voices = voices_folder(&home);
        fs::create_dir_all(&voices).unwrap();
        for ending in ["onnx", "onnx.json"] {
            fs::write(voices.join(format!("de_DE-thorsten-medium.{ending}")), "").unwrap();
        }
        assert!(is_ready(&home, &settings));
        assert_eq!(voice_for("de", Some("en_US-john-medium"), &voices), PiperVoice::named("de_DE-thorsten-medium"));
        assert_eq!(voice_for("de", Some("system"), &voices), None);
        assert_eq!(voice_for("fr", None, &voices), None);
    }
}
