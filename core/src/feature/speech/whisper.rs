//! Sound to text, with whisper.cpp.

mod cores;

use std::path::{Path, PathBuf};

use whisper_rs::{FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperState};

use super::audio::RATE;
use super::{Error, models, wording};
use crate::settings::Speech;
use cores::Cores;

const SECOND: usize = RATE as usize;
/// The encoder's window is counted in positions of 20 ms. Cutting it to the sound's length saves most of the work,
/// but below `SHORTEST_WINDOW` the text suffers.
const POSITION: usize = SECOND / 50;
const SHORTEST_WINDOW: usize = 384;
pub(crate) const FULL_WINDOW: usize = 1500;
/// Faster than anyone speaks, so it only ends a model that repeats itself.
const TOKENS_A_SECOND: usize = 12;
/// With less sound than this, a change of language has to be nearly certain.
const TELLING_LENGTH: usize = 2 * SECOND;
/// Odds against the language so far.
const LIKELY: f32 = 3.0;
const NEARLY_CERTAIN: f32 = 30.0;

pub(crate) struct Whisper {
    pub cores: Cores,
    path: PathBuf,
    context: WhisperContext,
    state: WhisperState,
    /// The setting's, or else the one last heard.
    pub language: Option<&'static str>,
    detects_language: bool,
    has_settled_a_doubt: bool,
}

impl Whisper {
    pub(crate) fn load(path: &Path, settings: &Speech) -> Result<Self, Error> {
        if !is_processor_supported() {
            return Err(Error::OldProcessor);
        }
        // Without hooks whisper.cpp writes to the terminal.
        whisper_rs::install_logging_hooks();
        let known = |code: &str| {
            let language = models::languages().into_iter().find(|language| language.code == code);
            language.map(|language| language.code).ok_or_else(|| Error::UnknownName(code.into()))
        };
        let language = settings.fixed_language().map(known).transpose()?;
        let cores = Cores::new();
        let context = WhisperContext::new_with_params(path, WhisperContextParameters::default());
        let context = context.map_err(|_| Error::unreadable(path, "it is no Whisper model in ggml format"))?;
        let language = if context.is_multilingual() { language } else { Some("en") };
        let state = context.create_state().map_err(|error| Error::unreadable(path, error))?;
        let detects_language = language.is_none();
        Ok(Self { cores, path: path.into(), context, state, language, detects_language, has_settled_a_doubt: false })
    }

    /// Takes up to 30 s. The text is empty if nothing was said.
    pub(crate) fn transcribe(&mut self, sound: &[f32]) -> Result<String, Error> {
        let window = (sound.len() + SECOND).div_ceil(POSITION).next_multiple_of(64);
        self.transcribe_in(sound, window.clamp(SHORTEST_WINDOW, FULL_WINDOW))
    }

    pub(crate) fn transcribe_in(&mut self, sound: &[f32], window: usize) -> Result<String, Error> {
        let threads = self.cores.free();
        // whisper.cpp's own detection would encode the sound twice every time. Guessing does so only on a change.
        let mut language = self.language.unwrap_or("en");
        let mut text = self.run(sound, language, window, threads)?;
        if self.detects_language
            && let Some(other) = self.other_language(sound, language, threads)?
        {
            (language, text) = (other, self.run(sound, other, window, threads)?);
        }
        if !text.is_empty() {
            self.language = Some(language);
        }
        Ok(text)
    }

    /// The language of `sound`, which has just been transcribed, if it is not `current`.
    fn other_language(&mut self, sound: &[f32], current: &str, threads: usize) -> Result<Option<&'static str>, Error> {
        let doubt = if self.has_settled_a_doubt { LIKELY } else { 1.0 };
        match self.likeliest_language(current, threads) {
            Some((other, odds)) if odds >= NEARLY_CERTAIN => Ok(Some(other)),
            // A cut window blurs the languages, so a doubt is worth one pass with the full one.
            Some((_, odds)) if odds > doubt && sound.len() >= TELLING_LENGTH => {
                self.has_settled_a_doubt = true;
                self.run(sound, current, FULL_WINDOW, threads)?;
                Ok(self.likeliest_language(current, threads).filter(|(_, odds)| *odds > doubt).map(|(other, _)| other))
            }
            _ => Ok(None),
        }
    }

    /// For the sound of the last pass, with its odds against `current`.
    fn likeliest_language(&mut self, current: &str, threads: usize) -> Option<(&'static str, f32)> {
        self.state.decode(&[self.context.token_sot()], 0, threads).ok()?;
        let tokens = self.context.token_lang(0) as usize..self.context.token_translate() as usize;
        let logits = self.state.get_logits().ok()?.get(tokens)?;
        let (id, best) = (0..).zip(logits).max_by(|one, other| one.1.total_cmp(other.1))?;
        let current = logits.get(whisper_rs::get_lang_id(current)? as usize)?;
        Some((whisper_rs::get_lang_str(id)?, (best - current).exp()))
    }

    fn run(&mut self, sound: &[f32], language: &str, window: usize, threads: usize) -> Result<String, Error> {
        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        parameters.set_n_threads(threads as i32);
        parameters.set_language(Some(language));
        parameters.set_audio_ctx(window as i32);
        parameters.set_max_tokens((4 + sound.len() * TOKENS_A_SECOND / SECOND) as i32);
        parameters.set_no_context(true);
        parameters.set_no_timestamps(true);
        parameters.set_single_segment(true);
        // A doubtful result is dropped rather than tried again, which would take several times as long.
        parameters.set_temperature_inc(0.0);
        parameters.set_print_progress(false);
        self.state.full(parameters, sound).map_err(|error| Error::unreadable(&self.path, error))?;

        let (mut bytes, mut probabilities) = (Vec::new(), Vec::new());
        for segment in self.state.as_iter() {
            let tokens = (0..segment.n_tokens()).filter_map(|index| segment.get_token(index));
            for token in tokens.filter(|token| token.token_id() < self.context.token_eot()) {
                bytes.extend(token.to_bytes().unwrap_or_default());
                probabilities.push(token.token_probability());
            }
        }
        let confidence = probabilities.iter().sum::<f32>() / probabilities.len().max(1) as f32;
        Ok(wording::spoken(&String::from_utf8_lossy(&bytes), confidence))
    }
}

/// whisper.cpp is built with these extensions: see `.cargo/config.toml`.
#[cfg(target_arch = "x86_64")]
fn is_processor_supported() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi2") && has!("f16c") && has!("fma")
}

#[cfg(not(target_arch = "x86_64"))]
fn is_processor_supported() -> bool {
    true
}
