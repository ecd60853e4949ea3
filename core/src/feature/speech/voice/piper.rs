//! A Piper voice: phonemes in, samples out.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use rten::{Model, Value};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::system;
use crate::feature::speech::Error;
use crate::feature::speech::audio::Clip;
use crate::model::hub::PiperVoice;
use crate::settings::Speed;

const START: char = '^';
const GAP: char = '_';
const END: char = '$';
const PEAK: f32 = 0.7;
/// Of a second, after each sentence.
const BREATH: f32 = 0.15;

pub(crate) struct Piper {
    model: Model,
    config: Config,
}

#[derive(Deserialize)]
struct Config {
    audio: Audio,
    espeak: Espeak,
    inference: Inference,
    phoneme_id_map: HashMap<String, Vec<i32>>,
}

#[derive(Deserialize)]
struct Audio {
    sample_rate: u16,
}

#[derive(Deserialize)]
struct Espeak {
    voice: String,
}

#[derive(Deserialize)]
struct Inference {
    noise_scale: f32,
    length_scale: f32,
    noise_w: f32,
}

impl Piper {
    pub(crate) fn load(voice: &PiperVoice, folder: &Path) -> Result<Self, Error> {
        let config = fs::read(folder.join(voice.config_file())).map_err(Error::voice)?;
        let config = serde_json::from_slice(&config).map_err(Error::voice)?;
        let model = Model::load_file(folder.join(voice.model_file())).map_err(Error::voice)?;
        Ok(Self { model, config })
    }

    pub(crate) fn speak(&self, text: &str, speed: Speed) -> Result<Clip, Error> {
        let phonemes = self.phonemes(text)?;
        let ids = |phoneme: char| self.config.phoneme_id_map.get(&phoneme.to_string());
        let known = [START].into_iter().chain(phonemes.nfd()).filter_map(ids);
        let ids = known.flat_map(|phoneme| [Some(phoneme), ids(GAP)]).chain([ids(END)]).flatten().flatten();
        let mut samples = self.run(ids.copied().collect(), speed).map_err(Error::voice)?;

        let loudest = samples.iter().fold(0.01_f32, |loudest, sample| loudest.max(sample.abs()));
        samples.iter_mut().for_each(|sample| *sample *= PEAK / loudest);
        let rate = self.config.audio.sample_rate;
        samples.resize(samples.len() + (f32::from(rate) * BREATH) as usize, 0.0);
        Ok(Clip { samples, rate: rate.into() })
    }

    /// espeak-ng drops the punctuation, which gives the voice its pauses and its melody, so it gets a clause at a time.
    fn phonemes(&self, text: &str) -> Result<String, Error> {
        let mut clauses = Vec::new();
        let words = Vec::from_iter(text.split_whitespace());
        for clause in words.split_inclusive(|word| word.ends_with([',', ';', ':'])).map(|words| words.join(" ")) {
            let written = system::phonemes(&clause, &self.config.espeak.voice)?;
            // A foreign word is marked with its language, as in "(en)".
            let unmarked: String = written.split(['(', ')']).step_by(2).collect();
            let mark = clause.chars().next_back().filter(|mark| ",;:.!?".contains(*mark)).unwrap_or('.');
            clauses.push(format!("{}{mark}", unmarked.split_whitespace().collect::<Vec<_>>().join(" ")));
        }
        Ok(clauses.join(" "))
    }

    fn run(&self, ids: Vec<i32>, speed: Speed) -> Result<Vec<f32>, Box<dyn std::error::Error>> {
        let Inference { noise_scale, length_scale, noise_w } = self.config.inference;
        let node = |name| self.model.node_id(name);
        let mut inputs = vec![
            (node("input_lengths")?, Value::from_shape([1], vec![ids.len() as i32])?.into()),
            (node("input")?, Value::from_shape([1, ids.len()], ids)?.into()),
            (
                node("scales")?,
                Value::from_shape([3], vec![noise_scale, length_scale / speed.factor(), noise_w])?.into(),
            ),
        ];
        // Of several speakers, the first.
        if let Ok(speaker) = node("sid") {
            inputs.push((speaker, Value::from_shape([1], vec![0_i32])?.into()));
        }
        let [output] = self.model.run(inputs, &[node("output")?], None)?.try_into().map_err(|_| "no output")?;
        Ok(Value::into_shape_vec::<f32, 4>(output)?.1)
    }
}
