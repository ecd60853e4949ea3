//! Sound to text, with whisper.cpp.

mod cores;

use std::path::{Path, PathBuf};

use whisper_rs::{FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperState};

use super::audio::RATE;
use super::wording::{self, Ending, Heard};
use super::{Error, command, melody, models};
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
/// A sound is a noise if Whisper gives that this probability, and is less sure of its words than `LEAST_CONFIDENCE`.
const NO_SPEECH: f32 = 0.55;
const LEAST_CONFIDENCE: f32 = 0.42;
/// Probabilities of the last mark. At the first a sentence is likely to be over, and surely so if the voice has fallen.
const LIKELY_END: f32 = 0.7;
const SURE_END: f32 = 0.93;
/// With no sentence around them, so few words are easily misheard, as a confidence below this shows.
const FEW_WORDS: usize = 3;
const CLEAR: f32 = 0.6;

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

/// The words of one pass.
struct Pass {
    text: String,
    probabilities: Vec<f32>,
    /// Of the first token, which tells the language or that nobody speaks.
    opening: Vec<f32>,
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

    /// Takes up to 30 s. `context` is what was said before it.
    pub(crate) fn transcribe(&mut self, sound: &[f32], context: &str) -> Result<Heard, Error> {
        self.transcribe_in(sound, context, window_for(sound))
    }

    pub(crate) fn transcribe_in(&mut self, sound: &[f32], context: &str, window: usize) -> Result<Heard, Error> {
        // whisper.cpp's own detection would encode the sound twice every time. Guessing does so only on a change.
        let mut language = self.language.unwrap_or("en");
        let mut pass = self.run(sound, context, language, window)?;
        if self.detects_language
            && let Some(other) = self.other_language(sound, &pass, language)?
        {
            (language, pass) = (other, self.run(sound, context, other, window)?);
        }
        let heard = self.judge(sound, &pass);
        if heard.text.is_empty() {
            return Ok(heard);
        }
        self.language = Some(language);
        // Only now that it is known to be speech: in a noise, Whisper would hear the examples.
        let is_unclear =
            context.is_empty() && heard.confidence < CLEAR && wording::words(&heard.text).count() <= FEW_WORDS;
        let Some(examples) = command::short_utterances(language).filter(|_| is_unclear) else { return Ok(heard) };
        let pass = self.run(sound, examples, language, window)?;
        let second = self.judge(sound, &pass);
        // Examples make it surer of an echo too.
        Ok(if second.confidence > heard.confidence && !second.text.is_empty() {
            Heard { text: second.text, ..heard }
        } else {
            heard
        })
    }

    /// With no look at what language it really is. `None` if Whisper does not know this one.
    pub(crate) fn transcribe_as(&mut self, sound: &[f32], language: &str) -> Result<Option<Heard>, Error> {
        if !self.context.is_multilingual() || models::languages().iter().all(|known| known.code != language) {
            return Ok(None);
        }
        let pass = self.run(sound, "", language, window_for(sound))?;
        Ok(Some(self.judge(sound, &pass)))
    }

    fn judge(&self, sound: &[f32], Pass { text, probabilities, opening }: &Pass) -> Heard {
        let (Some(first), Some(last)) = (probabilities.first(), probabilities.last()) else { return Heard::default() };
        // Once Whisper has begun to invent a phrase it is sure of the rest, so the first token weighs as much as all.
        let mean = (probabilities.iter().map(|it| it.ln()).sum::<f32>() / probabilities.len() as f32).exp();
        let confidence = (first * mean).sqrt();
        let no_speech = opening
            .get(self.context.token_nosp() as usize)
            .map_or(0.0, |own| 1.0 / opening.iter().map(|logit| (logit - own).exp()).sum::<f32>());
        if no_speech > NO_SPEECH && confidence < LEAST_CONFIDENCE {
            return Heard::default();
        }
        let ending = if *last < LIKELY_END {
            Ending::Doubtful
        } else if *last >= SURE_END || text.ends_with('?') || melody::has_fallen(sound) {
            Ending::Sure
        } else {
            Ending::Likely
        };
        Heard { text: wording::spoken(text), confidence, ending }
    }

    /// The language of `sound`, if it is not `current`.
    fn other_language(&mut self, sound: &[f32], pass: &Pass, current: &str) -> Result<Option<&'static str>, Error> {
        let doubt = if self.has_settled_a_doubt { LIKELY } else { 1.0 };
        match self.likeliest_language(pass, current) {
            Some((other, odds)) if odds >= NEARLY_CERTAIN => Ok(Some(other)),
            // A cut window blurs the languages, so a doubt is worth one pass with the full one.
            Some((_, odds)) if odds > doubt && sound.len() >= TELLING_LENGTH => {
                self.has_settled_a_doubt = true;
                let pass = self.run(sound, "", current, FULL_WINDOW)?;
                Ok(self.likeliest_language(&pass, current).filter(|(_, odds)| *odds > doubt).map(|(other, _)| other))
            }
            _ => Ok(None),
        }
    }

    /// With its odds against `current`.
    fn likeliest_language(&self, pass: &Pass, current: &str) -> Option<(&'static str, f32)> {
        let logits = pass.opening.get(self.context.token_lang(0) as usize..self.context.token_translate() as usize)?;
        let (id, best) = (0..).zip(logits).max_by(|one, other| one.1.total_cmp(other.1))?;
        let current = logits.get(whisper_rs::get_lang_id(current)? as usize)?;
        Some((whisper_rs::get_lang_str(id)?, (best - current).exp()))
    }

    fn run(&mut self, sound: &[f32], context: &str, language: &str, window: usize) -> Result<Pass, Error> {
        let (threads, failed) = (self.cores.free(), |error| Error::unreadable(&self.path, error));
        let prompt = self.context.tokenize(context, context.len() + 1).unwrap_or_default();
        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        parameters.set_n_threads(threads as i32);
        parameters.set_language(Some(language));
        parameters.set_tokens(&prompt);
        parameters.set_audio_ctx(window as i32);
        parameters.set_max_tokens((6 + sound.len() * TOKENS_A_SECOND / SECOND) as i32);
        parameters.set_no_context(true);
        // Without timestamps, Whisper loses its place in a cut window and says the words again.
        parameters.set_no_timestamps(false);
        parameters.set_single_segment(true);
        // A doubtful result is not tried again, which would take several times as long.
        parameters.set_temperature_inc(0.0);
        // whisper.cpp reads that probability at the wrong token, so `judge` works it out.
        parameters.set_no_speech_thold(1.0);
        parameters.set_print_progress(false);
        self.state.full(parameters, sound).map_err(failed)?;

        let (mut bytes, mut probabilities) = (Vec::new(), Vec::new());
        for segment in self.state.as_iter() {
            let tokens = (0..segment.n_tokens()).filter_map(|index| segment.get_token(index));
            for token in tokens.filter(|token| token.token_id() < self.context.token_eot()) {
                bytes.extend(token.to_bytes().unwrap_or_default());
                probabilities.push(token.token_probability());
            }
        }
        self.state.decode(&[self.context.token_sot()], 0, threads).map_err(failed)?;
        let opening = self.state.get_logits().map_err(failed)?.to_vec();
        Ok(Pass { text: String::from_utf8_lossy(&bytes).into(), probabilities, opening })
    }
}

fn window_for(sound: &[f32]) -> usize {
    (sound.len() + SECOND).div_ceil(POSITION).next_multiple_of(64).clamp(SHORTEST_WINDOW, FULL_WINDOW)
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
