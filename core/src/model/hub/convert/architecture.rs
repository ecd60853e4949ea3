//! The Llama architecture: its `config.json`, and the tensors that follow from that.

use std::num::NonZeroU32;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value as Json;

use super::gguf::{Metadata, Tensor, Value};
use super::read_json;
use crate::model::hub::Error;

pub(crate) const CONFIG: &str = "config.json";

const ARCHITECTURE: &str = "LlamaForCausalLM";
const DEFAULT_ROPE_THETA: f32 = 10_000.0;

#[derive(Deserialize)]
pub(crate) struct Config {
    pub vocab_size: NonZeroU32,
    hidden_size: NonZeroU32,
    intermediate_size: NonZeroU32,
    num_hidden_layers: u32,
    num_attention_heads: NonZeroU32,
    num_key_value_heads: Option<NonZeroU32>,
    head_dim: Option<u32>,
    max_position_embeddings: u32,
    rms_norm_eps: f32,
    rope_theta: Option<f32>,
    /// Where newer versions of Transformers keep `rope_theta`.
    rope_parameters: Option<Rope>,
    #[serde(default)]
    tie_word_embeddings: bool,
}

#[derive(Deserialize)]
struct Rope {
    rope_theta: f32,
}

/// One tensor of the model, as Transformers names it and as llama.cpp wants it.
pub(crate) struct Mapping {
    pub source: String,
    pub target: Tensor,
    /// For queries and keys, the rows of one head. Transformers rotates the two halves of a head against each
    /// other and llama.cpp neighbouring rows, so the halves have to be interleaved.
    pub rotary_rows: Option<usize>,
}

impl Config {
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let json: Json = read_json(folder, CONFIG)?;
        let name = json["architectures"][0].as_str().or(json["model_type"].as_str()).unwrap_or("unknown");
        if name != ARCHITECTURE {
            return Err(Error::Architecture(name.escape_debug().to_string()));
        }
        let plain_values = [
            ("/hidden_act", Json::from("silu")),
            ("/attention_bias", Json::from(false)),
            ("/mlp_bias", Json::from(false)),
            ("/rope_interleaved", Json::from(false)),
            ("/rope_parameters/rope_type", Json::from("default")),
            ("/rope_scaling", Json::Null),
            ("/quantization_config", Json::Null),
        ];
        for (key, plain) in plain_values {
            if json.pointer(key).is_some_and(|value| !value.is_null() && *value != plain) {
                return Err(Error::Architecture(format!("{name} + {}", key.trim_start_matches('/'))));
            }
        }
        let config: Self = serde_json::from_value(json).map_err(|error| Error::unreadable(CONFIG, error))?;
        if config.head_size() == 0 || !config.head_size().is_multiple_of(2) {
            return Err(Error::unreadable(CONFIG, "the size of a head is no positive even number"));
        }
        Ok(config)
    }

    pub(crate) fn metadata(&self, name: &str) -> Metadata {
        const MOSTLY_Q8_0: u32 = 7;
        let rope_theta = self.rope_parameters.as_ref().map(|rope| rope.rope_theta).or(self.rope_theta);
        vec![
            ("general.architecture", Value::Text("llama".into())),
            ("general.name", Value::Text(name.into())),
            ("general.file_type", Value::U32(MOSTLY_Q8_0)),
            ("general.quantization_version", Value::U32(2)),
            ("llama.vocab_size", Value::U32(self.vocab_size.get())),
            ("llama.context_length", Value::U32(self.max_position_embeddings)),
            ("llama.block_count", Value::U32(self.num_hidden_layers)),
            ("llama.embedding_length", Value::U32(self.hidden_size.get())),
            ("llama.feed_forward_length", Value::U32(self.intermediate_size.get())),
            ("llama.attention.head_count", Value::U32(self.num_attention_heads.get())),
            ("llama.attention.head_count_kv", Value::U32(self.key_value_heads().get())),
            ("llama.attention.key_length", Value::U32(self.head_size())),
            ("llama.attention.value_length", Value::U32(self.head_size())),
            ("llama.attention.layer_norm_rms_epsilon", Value::F32(self.rms_norm_eps)),
            ("llama.rope.dimension_count", Value::U32(self.head_size())),
            ("llama.rope.freq_base", Value::F32(rope_theta.unwrap_or(DEFAULT_ROPE_THETA))),
        ]
    }

    pub(crate) fn tensors(&self) -> impl Iterator<Item = Mapping> {
        let (vocabulary, hidden) = (size(self.vocab_size), size(self.hidden_size));
        let output = Mapping::new("lm_head", "output", &[vocabulary, hidden], None);
        [
            Mapping::new("model.embed_tokens", "token_embd", &[vocabulary, hidden], None),
            Mapping::new("model.norm", "output_norm", &[hidden], None),
        ]
        .into_iter()
        .chain((!self.tie_word_embeddings).then_some(output))
        .chain((0..self.num_hidden_layers).flat_map(|layer| self.layer(layer)))
    }

    fn layer(&self, layer: u32) -> [Mapping; 9] {
        let (hidden, inner, head) = (size(self.hidden_size), size(self.intermediate_size), self.head_size() as usize);
        let queries = size(self.num_attention_heads).saturating_mul(head);
        let keys = size(self.key_value_heads()).saturating_mul(head);
        let map = |source: &str, target: &str, shape: &[usize], rotary_rows| {
            Mapping::new(
                &format!("model.layers.{layer}.{source}"),
                &format!("blk.{layer}.{target}"),
                shape,
                rotary_rows,
            )
        };
        [
            map("input_layernorm", "attn_norm", &[hidden], None),
            map("self_attn.q_proj", "attn_q", &[queries, hidden], Some(head)),
            map("self_attn.k_proj", "attn_k", &[keys, hidden], Some(head)),
            map("self_attn.v_proj", "attn_v", &[keys, hidden], None),
            map("self_attn.o_proj", "attn_output", &[hidden, queries], None),
            map("post_attention_layernorm", "ffn_norm", &[hidden], None),
            map("mlp.gate_proj", "ffn_gate", &[inner, hidden], None),
            map("mlp.up_proj", "ffn_up", &[inner, hidden], None),
            map("mlp.down_proj", "ffn_down", &[hidden, inner], None),
        ]
    }

    fn head_size(&self) -> u32 {
        self.head_dim.unwrap_or(self.hidden_size.get() / self.num_attention_heads)
    }

    fn key_value_heads(&self) -> NonZeroU32 {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }
}

impl Mapping {
    fn new(source: &str, target: &str, shape: &[usize], rotary_rows: Option<usize>) -> Self {
        let target = Tensor { name: format!("{target}.weight"), shape: shape.to_vec() };
        Self { source: format!("{source}.weight"), target, rotary_rows }
    }
}

fn size(number: NonZeroU32) -> usize {
    number.get() as usize
}
