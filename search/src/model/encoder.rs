//! The transformer. Several texts go through it in one run of tokens, with no padding, and only attention keeps them apart.

use std::ops::Range;

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;

use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::Deserialize;
use tokenizers::Encoding;

use super::Error;
use super::linear::Linear;
use super::weights::Weights;

const MOST_TOKENS: usize = 512;

#[derive(Deserialize)]
pub(super) struct Config {
    model_type: Family,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
    layer_norm_eps: f32,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Family {
    Bert,
    #[serde(alias = "xlm-roberta")]
    Roberta,
}

pub(super) struct Encoder {
    config: Config,
    weights: Weights,
    positions: Vec<f32>,
    kinds: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

/// Turns a pair's first token into a score.
pub(super) struct Head {
    width: usize,
    pooler: Linear,
    classifier: Linear,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: Norm,
    widened: Linear,
    narrowed: Linear,
    norm: Norm,
}

struct Norm {
    scales: Vec<f32>,
    biases: Vec<f32>,
    epsilon: f32,
}

impl Config {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let sizes = [self.hidden_size, self.intermediate_size, self.type_vocab_size, self.most_tokens()];
        if self.hidden_act != "gelu" {
            Err("only the activation gelu is known")
        } else if sizes.contains(&0) || !self.hidden_size.is_multiple_of(self.num_attention_heads) {
            Err("its sizes do not fit together")
        } else {
            Ok(())
        }
    }

    /// RoBERTa counts on from its padding token.
    fn first_position(&self) -> usize {
        if self.model_type == Family::Roberta { 2 } else { 0 }
    }

    fn most_tokens(&self) -> usize {
        self.max_position_embeddings.saturating_sub(self.first_position()).min(MOST_TOKENS)
    }
}

impl Encoder {
    pub(super) fn load(config: Config, weights: Weights) -> Result<Self, Error> {
        let table = |name, rows| weights.whole(&format!("embeddings.{name}.weight"), &[rows, config.hidden_size]);
        let layers = (0..config.num_hidden_layers).into_par_iter().map(|number| Layer::load(&weights, &config, number));
        Ok(Self {
            positions: table("position_embeddings", config.max_position_embeddings)?,
            kinds: table("token_type_embeddings", config.type_vocab_size)?,
            norm: Norm::load(&weights, &config, "embeddings")?,
            layers: layers.collect::<Result<_, _>>()?,
            config,
            weights,
        })
    }

    pub(super) fn head(&self) -> Result<Head, Error> {
        let (pooler, classifier) = match self.config.model_type {
            Family::Bert => ("pooler.dense", "classifier"),
            Family::Roberta => ("classifier.dense", "classifier.out_proj"),
        };
        let (width, weights) = (self.width(), &self.weights);
        let classifier = Linear::load(weights, classifier, width, 1)?;
        Ok(Head { width, pooler: Linear::load(weights, pooler, width, width)?, classifier })
    }

    pub(super) fn width(&self) -> usize {
        self.config.hidden_size
    }

    pub(super) fn most_tokens(&self) -> usize {
        self.config.most_tokens()
    }

    /// The last layer's state of each token.
    pub(super) fn encode(&self, texts: &[Encoding]) -> Result<Vec<f32>, Error> {
        let (width, mut states) = (self.width(), Vec::new());
        for text in texts {
            let positions = self.positions.chunks(width).skip(self.config.first_position());
            for ((at, id), position) in text.ids().iter().enumerate().zip(positions) {
                let kind = text.type_ids().map_or(0, |kinds| usize::from(kinds[at])) % self.config.type_vocab_size;
                let mut state = self.weights.row("embeddings.word_embeddings.weight", *id as usize, width)?;
                add(&mut state, position);
                add(&mut state, &self.kinds[kind * width..]);
                states.extend(state);
            }
        }
        self.norm.apply(&mut states);
        for layer in &self.layers {
            let attended = layer.attended.apply(&self.attend(layer, &states, texts));
            add(&mut states, &attended);
            layer.attended_norm.apply(&mut states);
            let mut widened = layer.widened.apply(&states);
            Gelu {}.map_mut(&mut widened);
            add(&mut states, &layer.narrowed.apply(&widened));
            layer.norm.apply(&mut states);
        }
        Ok(states)
    }

    fn attend(&self, layer: &Layer, states: &[f32], texts: &[Encoding]) -> Vec<f32> {
        let (width, gemm) = (self.width(), GemmExecutor::<f32>::new());
        let size = width / self.config.num_attention_heads;
        let projected = [&layer.query, &layer.key, &layer.value].map(|linear| linear.apply(states));
        let multiply = |output: &mut [f32], left: Matrix<'_>, right: Matrix<'_>, alpha| {
            let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Unpacked(right));
            gemm.gemm(output, left, right, GemmOptions { alpha, ..Default::default() }).expect("the shapes agree");
        };
        let mut output = vec![0.0; states.len()];
        for span in spans(texts, width).filter(|span| !span.is_empty()) {
            let tokens = span.len() / width;
            let (mut shares, mut mixed) = (vec![0.0; tokens * tokens], vec![0.0; tokens * size]);
            for head in (0..width).step_by(size) {
                let [query, key, value] = projected
                    .each_ref()
                    .map(|all| Matrix::from_data([tokens, width], &all[span.clone()]).slice((.., head..head + size)));
                multiply(&mut shares, query, key.transposed(), (size as f32).sqrt().recip());
                for row in shares.chunks_mut(tokens) {
                    Softmax::new_mut(row).dispatch();
                }
                multiply(&mut mixed, Matrix::from_data([tokens, tokens], &shares[..]), value, 1.0);
                for (row, mixed) in output[span.clone()].chunks_mut(width).zip(mixed.chunks(size)) {
                    row[head..head + size].copy_from_slice(mixed);
                }
            }
        }
        output
    }
}

impl Head {
    pub(super) fn score(&self, states: &[f32]) -> f32 {
        let Some(first) = states.get(..self.width) else { return 0.0 };
        self.classifier.apply(&Vec::from_iter(self.pooler.apply(first).into_iter().map(f32::tanh)))[0]
    }
}

impl Layer {
    fn load(weights: &Weights, config: &Config, number: usize) -> Result<Self, Error> {
        let (narrow, wide, layer) = (config.hidden_size, config.intermediate_size, format!("encoder.layer.{number}"));
        let linear = |name, inputs, outputs| Linear::load(weights, &format!("{layer}.{name}"), inputs, outputs);
        Ok(Self {
            query: linear("attention.self.query", narrow, narrow)?,
            key: linear("attention.self.key", narrow, narrow)?,
            value: linear("attention.self.value", narrow, narrow)?,
            attended: linear("attention.output.dense", narrow, narrow)?,
            attended_norm: Norm::load(weights, config, &format!("{layer}.attention.output"))?,
            widened: linear("intermediate.dense", narrow, wide)?,
            narrowed: linear("output.dense", wide, narrow)?,
            norm: Norm::load(weights, config, &format!("{layer}.output"))?,
        })
    }
}

impl Norm {
    fn load(weights: &Weights, config: &Config, owner: &str) -> Result<Self, Error> {
        let read = |name| weights.whole(&format!("{owner}.LayerNorm.{name}"), &[config.hidden_size]);
        Ok(Self { scales: read("weight")?, biases: read("bias")?, epsilon: config.layer_norm_eps })
    }

    fn apply(&self, states: &mut [f32]) {
        for state in states.chunks_mut(self.scales.len()) {
            let mean = Sum::new(state).dispatch() / state.len() as f32;
            let variance = SumSquareSub::new(state, mean).dispatch() / state.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scales),
                element_bias: Some(&self.biases),
                bias: 0.0,
            };
            Normalize::new_mut(state, options).dispatch();
        }
    }
}

/// Where each text's states are.
pub(super) fn spans(texts: &[Encoding], width: usize) -> impl Iterator<Item = Range<usize>> {
    texts.iter().scan(0, move |end, text| {
        *end += text.len() * width;
        Some(*end - text.len() * width..*end)
    })
}

fn add(sum: &mut [f32], more: &[f32]) {
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
