//! Making whisper.cpp's file from a Whisper model in safetensors.
//!
//! The file holds a magic number, the dimensions, the mel filters, the vocabulary and the tensors, all little-endian.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use half::f16;
use serde::Deserialize;

use super::weights::Weights;
use super::{CONFIG, TOKENIZER, fetch_descriptions, in_workshop, read_json, weight_files};
use crate::base::download::{self, Job, Stage};
use crate::model::hub::Error;
use crate::model::hub::repository::Repository;

const MAGIC: usize = 0x6767_6d6c;
const VOCABULARY: &str = "vocab.json";
const FREQUENCY_BINS: usize = 201;
const TOP_FREQUENCY: f64 = 8000.0;
const WEIGHTS_AT_ONCE: usize = 1 << 16;

/// Parts of a tensor's name in Transformers, and in whisper.cpp. Applied in this order.
const RENAMED: [(&str, &str); 16] = [
    ("coder.layer_norm", "coder.ln"),
    ("encoder.ln", "encoder.ln_post"),
    ("embed_positions.weight", "positional_embedding"),
    ("embed_tokens", "token_embedding"),
    (".layers.", ".blocks."),
    ("self_attn", "attn"),
    ("encoder_attn", "cross_attn"),
    ("final_layer_norm", "mlp_ln"),
    ("_layer_norm", "_ln"),
    ("q_proj", "query"),
    ("k_proj", "key"),
    ("v_proj", "value"),
    ("out_proj", "out"),
    ("fc1", "mlp.0"),
    ("fc2", "mlp.2"),
    ("model.", ""),
];

#[derive(Deserialize)]
struct Config {
    vocab_size: u32,
    d_model: u16,
    num_mel_bins: u8,
    max_source_positions: u16,
    encoder_attention_heads: u16,
    encoder_layers: u16,
    max_target_positions: u16,
    decoder_attention_heads: u16,
    decoder_layers: u16,
}

/// Downloads a model and converts it to `output`, in a folder that the caller has claimed.
pub(crate) fn get(repository: &Repository, output: &Path, job: &mut Job) -> Result<(), Error> {
    let files = weight_files(repository);
    if files.is_empty() {
        return Err(Error::unreadable(&repository.id, "there is no model.safetensors"));
    }
    in_workshop(output, |workshop| {
        // The small files come first, so that another kind of model is refused before the big download.
        fetch_descriptions(repository, &[CONFIG], workshop, job)?;
        let config = Config::deserialize(read_json(workshop, CONFIG)?);
        let config = config.map_err(|_| Error::unreadable(&repository.id, "it is no Whisper model"))?;
        let source = if repository.file(VOCABULARY).is_some() { VOCABULARY } else { TOKENIZER };
        fetch_descriptions(repository, &[source], workshop, job)?;
        let header = header(&config, &vocabulary(workshop, source)?);

        repository.fetch(&files, workshop, job)?;
        let weights = Weights::open(files.iter().map(|file| workshop.join(file.name())))?;
        let unfinished = workshop.join("converted.part");
        write(&header, &weights, &unfinished, job)?;
        Ok(fs::rename(&unfinished, output).map_err(download::Error::at(output))?)
    })
}

/// Each token's bytes, in the order of their numbers.
fn vocabulary(folder: &Path, source: &str) -> Result<Vec<Vec<u8>>, Error> {
    let json = read_json(folder, source)?;
    let numbers = HashMap::<String, u32>::deserialize(json.pointer("/model/vocab").unwrap_or(&json));
    let mut tokens = Vec::from_iter(numbers.map_err(|error| Error::unreadable(source, error))?);
    tokens.sort_by_key(|(_, number)| *number);

    // A printable byte is written as itself, and the others as the characters from U+0100 on.
    let (printable, others): (Vec<u8>, Vec<u8>) =
        (0..=255).partition(|byte| matches!(byte, 33..=126 | 161..=172 | 174..));
    let bytes: HashMap<char, u8> =
        printable.into_iter().map(|byte| (byte.into(), byte)).chain(('\u{100}'..).zip(others)).collect();
    let decode = |token: &str| token.chars().map(|character| bytes.get(&character).copied()).collect();
    let tokens: Option<_> = tokens.iter().map(|(token, _)| decode(token)).collect();
    tokens.ok_or_else(|| Error::unreadable(source, "the tokens are not made of bytes"))
}

fn header(config: &Config, vocabulary: &[Vec<u8>]) -> Vec<u8> {
    let bands = usize::from(config.num_mel_bins);
    let encoder = [config.max_source_positions, config.d_model, config.encoder_attention_heads, config.encoder_layers];
    let decoder = [config.max_target_positions, config.d_model, config.decoder_attention_heads, config.decoder_layers];
    let has_halves = true;

    let mut out = integers([MAGIC, config.vocab_size as usize]);
    out.extend(integers(encoder.into_iter().chain(decoder).map(usize::from)));
    out.extend(integers([bands, has_halves.into(), bands, FREQUENCY_BINS]));
    out.extend(mel_filters(bands).flat_map(f32::to_le_bytes));
    out.extend(integers([vocabulary.len()]));
    for token in vocabulary {
        out.extend(integers([token.len()]));
        out.extend(token);
    }
    out
}

/// Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz and logarithmic above.
/// Computed, since not every repository lists them.
fn mel_filters(bands: usize) -> impl Iterator<Item = f32> {
    let step = 6.4_f64.ln() / 27.0;
    let top = 15.0 + (TOP_FREQUENCY / 1000.0).ln() / step;
    let edge = move |index: usize| match top * index as f64 / (bands + 1) as f64 {
        mel @ ..15.0 => mel * 1000.0 / 15.0,
        mel => 1000.0 * ((mel - 15.0) * step).exp(),
    };
    (0..bands).flat_map(move |band| {
        let (low, peak, high) = (edge(band), edge(band + 1), edge(band + 2));
        (0..FREQUENCY_BINS).map(move |bin| {
            let hertz = TOP_FREQUENCY * bin as f64 / (FREQUENCY_BINS - 1) as f64;
            let height = ((hertz - low) / (peak - low)).min((high - hertz) / (high - peak)).max(0.0);
            (height * 2.0 / (high - low)) as f32
        })
    })
}

fn write(header: &[u8], weights: &Weights, path: &Path, job: &mut Job) -> Result<(), Error> {
    let writing = download::Error::at(path);
    let mut out = BufWriter::new(File::create(path).map_err(&writing)?);
    out.write_all(header).map_err(&writing)?;

    let mut shapes = weights.shapes();
    // It repeats the token embedding.
    shapes.remove("proj_out.weight");
    let total = shapes.iter().map(|(name, shape)| Ok(weights.find(name, shape)?.bytes)).sum::<Result<_, Error>>()?;
    let (mut done, mut values) = (0, Vec::new());
    for (source, mut shape) in shapes {
        let stored = weights.find(&source, &shape)?;
        let name = RENAMED.iter().fold(source, |name, (from, to)| name.replace(from, to));
        let is_half = shape.len() > 1 && !name.ends_with("positional_embedding");
        if name.contains(".conv") && name.ends_with(".bias") {
            shape.push(1);
        }
        let description = [shape.len(), name.len(), is_half.into()].into_iter().chain(shape.iter().rev().copied());
        out.write_all(&[integers(description), name.into_bytes()].concat()).map_err(&writing)?;

        let reading = download::Error::at(&stored.path);
        let mut reader = stored.reader().map_err(&reading)?;
        let count: usize = shape.iter().product();
        for start in (0..count).step_by(WEIGHTS_AT_ONCE) {
            done += reader.read(WEIGHTS_AT_ONCE.min(count - start), &mut values).map_err(&reading)?;
            let encoded: Vec<u8> = if is_half {
                values.iter().flat_map(|value| f16::from_f32(*value).to_le_bytes()).collect()
            } else {
                values.iter().flat_map(|value| value.to_le_bytes()).collect()
            };
            out.write_all(&encoded).map_err(&writing)?;
            job.report(Stage::Converting, done, total)?;
        }
    }
    Ok(out.flush().and_then(|()| out.get_ref().sync_all()).map_err(writing)?)
}

fn integers(values: impl IntoIterator<Item = usize>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u32).to_le_bytes()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::hub::tests::Fixture;
    use crate::model::hub::whisper_file;

    async fn convert(config: serde_json::Value) -> (Fixture, Result<Vec<u8>, Error>) {
        let tensors =
            json!({"model.encoder.layers.0.fc1.weight": {"dtype": "F32", "shape": [1, 2], "data_offsets": [0, 8]}});
        let tensors = tensors.to_string().into_bytes();
        let weights = [&tensors.len().to_le_bytes()[..], &tensors, &1_f32.to_le_bytes(), &2_f32.to_le_bytes()].concat();
        let fixture = Fixture::new([
            (CONFIG, config.to_string().into_bytes()),
            (VOCABULARY, json!({"Ġa": 1, "!": 0}).to_string().into_bytes()),
            ("model.safetensors", weights),
        ]);
        let (hub, folder) = (fixture.hub(), fixture.folder.path().to_owned());
        let outcome = Job::run(drop, move |job| {
            let wanted = "owner/repo".parse()?;
            hub.get_whisper(&wanted, &folder, job).map(|()| fs::read(whisper_file(&wanted, &folder)).unwrap())
        });
        (fixture, outcome.await)
    }

    #[tokio::test]
    async fn the_file_ends_with_the_vocabulary_and_the_renamed_tensors() {
        let config = json!({
            "vocab_size": 2, "d_model": 2, "num_mel_bins": 80, "max_source_positions": 1500, "max_target_positions": 448,
            "encoder_attention_heads": 1, "encoder_layers": 1, "decoder_attention_heads": 1, "decoder_layers": 1,
        });
        let file = convert(config).await.1.unwrap();
        let vocabulary = [integers([2, 1]), b"!".into(), integers([2]), b" a".into()].concat();
        let tensor = [integers([2, 29, 1, 2, 1]), b"encoder.blocks.0.mlp.0.weight".into(), vec![0, 0x3c, 0, 0x40]];
        assert_eq!(file[(14 + 80 * FREQUENCY_BINS) * 4..], [vocabulary, tensor.concat()].concat());
    }

    #[tokio::test]
    async fn another_kind_of_model_is_refused_before_its_weights_are_fetched() {
        let (fixture, outcome) = convert(json!({"model_type": "llama"})).await;
        assert_eq!(outcome, Err(Error::unreadable("owner/repo", "it is no Whisper model")));
        assert_eq!(fixture.fetched(), [CONFIG]);
    }
}
