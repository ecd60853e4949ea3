//! SmolLM2's kind of tokenizer: byte-level BPE that takes digits one by one.

use std::collections::HashMap;
use std::fs;
use std::num::NonZeroU32;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value as Json;

use super::gguf::{Metadata, Value};
use super::read_json;
use crate::base::{download, file};
use crate::model::hub::Error;

pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const SETTINGS: &str = "tokenizer_config.json";
/// Where newer versions of Transformers keep the template.
pub(crate) const TEMPLATE: &str = "chat_template.jinja";

const MAX_TOKENS: u32 = 1 << 20;

#[derive(Deserialize)]
struct Tokenizer {
    model: Model,
    #[serde(default)]
    added_tokens: Vec<Added>,
}

#[derive(Deserialize)]
struct Model {
    vocab: HashMap<String, usize>,
    merges: Vec<Merge>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Merge {
    Joined(String),
    Pair(String, String),
}

#[derive(Deserialize)]
struct Added {
    id: usize,
    content: String,
    special: bool,
}

/// As llama.cpp numbers them.
#[derive(Clone, Copy)]
enum TokenKind {
    Normal = 1,
    Control = 3,
    UserDefined = 4,
    Unused = 5,
}

pub(crate) fn metadata(folder: &Path, vocabulary_size: NonZeroU32) -> Result<Metadata, Error> {
    let settings: Json = read_json(folder, SETTINGS)?;
    let json: Json = read_json(folder, TOKENIZER)?;
    if !splits_like_smollm(&json) {
        let name = settings["tokenizer_class"].as_str().or(json["model"]["type"].as_str()).unwrap_or("unknown");
        return Err(Error::Tokenizer(name.escape_debug().to_string()));
    }
    let tokenizer: Tokenizer = serde_json::from_value(json).map_err(|error| Error::unreadable(TOKENIZER, error))?;
    let (tokens, kinds) = tokenizer.tokens(vocabulary_size)?;

    let id_of = |key: &str| {
        let text = settings[key].as_str().or(settings[key]["content"].as_str());
        let id = tokens.iter().position(|token| Some(token.as_str()) == text);
        id.map(|id| Value::U32(id as u32)).ok_or_else(|| Error::unreadable(SETTINGS, format!("{key} is no token")))
    };
    let merges = tokenizer.model.merges.into_iter().map(|merge| match merge {
        Merge::Joined(pair) => pair,
        Merge::Pair(left, right) => format!("{left} {right}"),
    });
    Ok(vec![
        ("tokenizer.ggml.model", Value::Text("gpt2".into())),
        ("tokenizer.ggml.pre", Value::Text("smollm".into())),
        ("tokenizer.ggml.bos_token_id", id_of("bos_token")?),
        ("tokenizer.ggml.eos_token_id", id_of("eos_token")?),
        ("tokenizer.ggml.add_bos_token", Value::Bool(settings["add_bos_token"] == true)),
        ("tokenizer.ggml.tokens", Value::Texts(tokens)),
        ("tokenizer.ggml.token_type", Value::I32s(kinds)),
        ("tokenizer.ggml.merges", Value::Texts(merges.collect())),
        ("tokenizer.chat_template", Value::Text(template(folder, &settings)?)),
    ])
}

/// A GGUF file only names its way of splitting text. With the wrong name a model still runs, but badly.
fn splits_like_smollm(json: &Json) -> bool {
    let Some([digits, bytes]) = json["pre_tokenizer"]["pretokenizers"].as_array().map(Vec::as_slice) else {
        return false;
    };
    json["model"]["type"] == "BPE"
        && json["normalizer"].is_null()
        && digits["type"] == "Digits"
        && digits["individual_digits"] == true
        && bytes["type"] == "ByteLevel"
        && bytes["add_prefix_space"] != true
        && bytes["use_regex"] != false
}

fn template(folder: &Path, settings: &Json) -> Result<String, Error> {
    let path = folder.join(TEMPLATE);
    if path.exists() {
        return Ok(file::decode(&fs::read(&path).map_err(download::Error::at(&path))?));
    }
    settings["chat_template"].as_str().map(str::to_owned).ok_or(Error::NoChatTemplate)
}

impl Tokenizer {
    /// The text and kind of each token, by id. A model may have more rows than there are tokens.
    fn tokens(&self, count: NonZeroU32) -> Result<(Vec<String>, Vec<i32>), Error> {
        if count.get() > MAX_TOKENS {
            return Err(Error::unreadable(TOKENIZER, "too many tokens"));
        }
        let mut tokens: Vec<_> = (0..count.get()).map(|id| (format!("[PAD{id}]"), TokenKind::Unused)).collect();
        let normal = self.model.vocab.iter().map(|(text, id)| (*id, text, TokenKind::Normal));
        let added = self.added_tokens.iter().map(|added| {
            (added.id, &added.content, if added.special { TokenKind::Control } else { TokenKind::UserDefined })
        });
        for (id, text, kind) in normal.chain(added) {
            let beyond = || Error::unreadable(TOKENIZER, format!("the model has no token {id}"));
            *tokens.get_mut(id).ok_or_else(beyond)? = (text.clone(), kind);
        }
        Ok(tokens.into_iter().map(|(text, kind)| (text, kind as i32)).unzip())
    }
}
