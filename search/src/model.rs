//! Small BERT and RoBERTa models, from a folder as Hugging Face lays it out. Every call blocks.

mod encoder;
mod linear;
mod weights;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tokenizers::{EncodeOptions, Inputs, Override, Tokenizer, TruncationParams};

use self::encoder::{Config, Encoder};
use self::weights::Weights;
use crate::{Embedded, Unembedded, Vector, passages};

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
const POOLING: &str = "1_Pooling/config.json";
/// What a model's folder must hold, and what it may.
pub const FILES: ([&str; 3], [&str; 1]) = ([CONFIG, TOKENIZER, WEIGHTS], [POOLING]);

/// Of one row. The rest of a longer one is found by its words alone.
const MOST_PASSAGES: usize = 32;
/// Enough to keep the matrix products efficient, and few enough to stay in the processor's cache.
const TOKENS_AT_ONCE: usize = 192;
/// Of text between two chances to stop, which is about a tenth of a second.
const BYTES_PER_THREAD: usize = 3000;
const SAMPLE_BYTES: u64 = 64 << 10;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}: {reason}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub reason: String,
}

/// Tells which model made a vector, wherever its folder is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelId(pub(crate) u32);

pub struct Embedder {
    model: Model,
    id: ModelId,
    usage: Usage,
}

pub struct Reranker {
    model: Model,
    head: encoder::Head,
}

struct Model {
    folder: PathBuf,
    tokenizer: Tokenizer,
    encoder: Encoder,
}

/// How an embedding model was trained to be asked.
#[derive(Clone, Copy)]
struct Usage {
    has_prefixes: bool,
    /// Else the mean of all tokens is the meaning.
    takes_first_token: bool,
}

impl Error {
    fn at<E: ToString>(path: &Path) -> impl Fn(E) -> Self {
        move |reason| Self { path: path.into(), reason: reason.to_string() }
    }
}

impl ModelId {
    /// Without loading the model.
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let (path, usage) = (folder.join(WEIGHTS), Usage::of(folder));
        let sample = || -> io::Result<_> {
            let mut bytes = vec![u8::from(usage.has_prefixes), u8::from(usage.takes_first_token)];
            let mut file = File::open(&path)?;
            let length = file.metadata()?.len();
            for start in [0, length / 2, length.saturating_sub(SAMPLE_BYTES)] {
                file.seek(SeekFrom::Start(start))?;
                (&file).take(SAMPLE_BYTES).read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        sample().map(|bytes| Self(crc32fast::hash(&bytes))).map_err(Error::at(&path))
    }
}

impl Usage {
    fn of(folder: &Path) -> Self {
        // The E5 family says this only in its model cards.
        let names = folder.iter().rev().take(3).map(|name| name.to_string_lossy().to_lowercase());
        let has_prefixes = Vec::from_iter(names).join("-").split(['-', '_']).any(|part| part == "e5");
        let pooling = serde_json::from_slice(&fs::read(folder.join(POOLING)).unwrap_or_default());
        let pooling: serde_json::Value = pooling.unwrap_or_default();
        Self { has_prefixes, takes_first_token: pooling["pooling_mode_cls_token"] == true }
    }
}

impl Embedder {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        Ok(Self { model: Model::load(folder)?, id: ModelId::of(folder)?, usage: Usage::of(folder) })
    }

    pub fn id(&self) -> ModelId {
        self.id
    }

    pub fn query(&self, words: &str) -> Result<Vector, Error> {
        Ok(self.embed("query: ", &[words])?.remove(0))
    }

    /// The first of the rows, or all. `go_on` is told how many more are done, and may end the work.
    pub fn rows(&self, rows: &[Unembedded], go_on: &dyn Fn(usize) -> bool) -> Result<Vec<Embedded>, Error> {
        let (mut bytes, step, mut embedded) = (0, BYTES_PER_THREAD * rayon::current_num_threads(), Vec::new());
        for some in rows.split_inclusive(|row| is_filled(&mut bytes, row.text.len(), step)) {
            embedded.extend(self.at_once(some)?);
            if !go_on(some.len()) {
                break;
            }
        }
        Ok(embedded)
    }

    fn at_once(&self, rows: &[Unembedded]) -> Result<Vec<Embedded>, Error> {
        let cut = Vec::from_iter(rows.iter().map(|Unembedded { text, .. }| {
            let all = Vec::from_iter(passages(text).take(MOST_PASSAGES).map(|range| &text[range]));
            if all.is_empty() { vec![""] } else { all }
        }));
        let mut vectors = self.embed("passage: ", &cut.concat())?.into_iter();
        let embedded = rows.iter().zip(cut).map(|(row, passages)| Embedded {
            digest: row.digest,
            vectors: vectors.by_ref().take(passages.len()).collect(),
        });
        Ok(embedded.collect())
    }

    fn embed(&self, prefix: &str, texts: &[&str]) -> Result<Vec<Vector>, Error> {
        let prefix = if self.usage.has_prefixes { prefix } else { "" };
        let width = self.model.encoder.width();
        self.model.read(Vec::from_iter(texts.iter().map(|text| format!("{prefix}{text}"))), |states| {
            let mut sum = vec![0.0; width];
            for token in states.chunks(width).take(if self.usage.takes_first_token { 1 } else { usize::MAX }) {
                sum.iter_mut().zip(token).for_each(|(sum, value)| *sum += value);
            }
            Vector::of(&sum)
        })
    }
}

impl Reranker {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let model = Model::load(folder)?;
        Ok(Self { head: model.encoder.head()?, model })
    }

    /// For each passage, a number that grows with how well it answers.
    pub fn judge(&self, query: &str, passages: &[&str]) -> Result<Vec<f32>, Error> {
        let pairs = Vec::from_iter(passages.iter().map(|passage| (query.to_owned(), (*passage).to_owned())));
        self.model.read(pairs, |states| self.head.score(states))
    }
}

impl Model {
    fn load(folder: &Path) -> Result<Self, Error> {
        let [config, tokenizer, weights] = FILES.0.map(|name| folder.join(name));
        let described = fs::read(&config).map_err(Error::at(&config))?;
        let described: Config = serde_json::from_slice(&described).map_err(Error::at(&config))?;
        described.check().map_err(Error::at(&config))?;
        let (tokenizer, encoder) = rayon::join(
            || tokenizers::from_file(&tokenizer).map_err(Error::at(&tokenizer)),
            || Encoder::load(described, Weights::open(&weights)?),
        );
        Ok(Self { folder: folder.into(), tokenizer: tokenizer?, encoder: encoder? })
    }

    /// `sum_up` gets the last layer's state of each token of one input.
    fn read<T: Send>(&self, inputs: impl Into<Inputs>, sum_up: impl Fn(&[f32]) -> T + Sync) -> Result<Vec<T>, Error> {
        let (mut options, mut truncation) = (EncodeOptions::default(), TruncationParams::default());
        truncation.max_length = self.encoder.most_tokens();
        (options.padding, options.truncation, options.encode_special_tokens) = (Override::Off, truncation.into(), true);
        let encodings = self.tokenizer.encode(inputs, &options).wait().map_err(Error::at(&self.folder))?;

        let mut tokens = 0;
        let batches =
            Vec::from_iter(encodings.split_inclusive(|text| is_filled(&mut tokens, text.len(), TOKENS_AT_ONCE)));
        let read = batches.into_par_iter().map(|batch| {
            let states = self.encoder.encode(batch)?;
            Ok(Vec::from_iter(encoder::spans(batch, self.encoder.width()).map(|span| sum_up(&states[span]))))
        });
        Ok(read.collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect())
    }
}

/// Adds to a batch, and empties it once it is full.
fn is_filled(batch: &mut usize, more: usize, full: usize) -> bool {
    let is_full = *batch + more >= full;
    *batch = if is_full { 0 } else { *batch + more };
    is_full
}
