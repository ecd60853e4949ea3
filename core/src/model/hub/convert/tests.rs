use std::collections::BTreeMap;

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;

use super::*;
use crate::model::hub::tests::Fixture;

const HIDDEN: usize = 32;
const Q8_0_ROW_BYTES: usize = 34;

/// A model of one layer, with one key head of 8 rows. Every weight is 127 times the number of its row.
struct Tiny {
    descriptions: Json,
    shapes: BTreeMap<String, Vec<usize>>,
    dtype: Dtype,
}

impl Tiny {
    fn new() -> Self {
        let descriptions = json!({
            CONFIG: {
                "architectures": ["LlamaForCausalLM"], "vocab_size": 4, "hidden_size": HIDDEN, "intermediate_size": 3,
                "num_hidden_layers": 1, "num_attention_heads": 4, "num_key_value_heads": 1, "rms_norm_eps": 1e-5,
                "max_position_embeddings": 2048, "tie_word_embeddings": true, "rope_scaling": null,
            },
            TOKENIZER: {
                "pre_tokenizer": {"pretokenizers": [{"type": "Digits", "individual_digits": true}, {"type": "ByteLevel"}]},
                "model": {"type": "BPE", "vocab": {"a": 1, "aa": 2}, "merges": [["a", "a"]]},
                "added_tokens": [{"id": 0, "content": "<end>", "special": true}],
            },
            SETTINGS: {
                "tokenizer_class": "TinyTokenizer", "bos_token": "<end>", "eos_token": {"content": "<end>"},
                "chat_template": "{{ messages }}",
            },
        });
        let config: Config = serde_json::from_value(descriptions[CONFIG].clone()).unwrap();
        let shapes = config.tensors().map(|mapping| (mapping.source, mapping.target.shape)).collect();
        Self { descriptions, shapes, dtype: Dtype::BF16 }
    }

    fn with(pointer: &str, value: Json) -> Self {
        let mut model = Self::new();
        *model.descriptions.pointer_mut(pointer).unwrap() = value;
        model
    }

    fn weights(&self) -> Vec<u8> {
        let encode = |weight: f32| match self.dtype {
            Dtype::BF16 => bf16::from_f32(weight).to_le_bytes().to_vec(),
            Dtype::F16 => f16::from_f32(weight).to_le_bytes().to_vec(),
            _ => weight.to_le_bytes().to_vec(),
        };
        let data = |shape: &Vec<usize>| -> Vec<u8> {
            let weight = |place: usize| bf16::from_f32((place / shape.last().unwrap() * 127) as f32).to_f32();
            (0..shape.iter().product()).map(weight).flat_map(encode).collect()
        };
        let data: Vec<_> = self.shapes.values().map(data).collect();
        let views = self.shapes.iter().zip(&data);
        let views =
            views.map(|((name, shape), data)| (name, TensorView::new(self.dtype, shape.clone(), data).unwrap()));
        safetensors::serialize(views, None).unwrap()
    }

    fn publish(&self, weights: Vec<u8>) -> Fixture {
        let descriptions = [CONFIG, TOKENIZER, SETTINGS].map(|name| (name, self.descriptions[name].to_string().into()));
        Fixture::new(descriptions.into_iter().chain([("model.safetensors", weights)]))
    }

    async fn converted(&self) -> Vec<u8> {
        fs::read(self.publish(self.weights()).get("owner/repo").await.unwrap().path).unwrap()
    }
}

#[tokio::test]
async fn a_model_is_converted_once_and_its_source_removed() {
    let hub = Tiny::new().publish(Tiny::new().weights());
    let model = hub.get("owner/repo").await.unwrap();
    assert_eq!((model.id.as_str(), model.context_window(None)), ("repo-Q8_0", 2048));
    assert!(!model.path.with_file_name(".source").exists());

    assert_eq!(hub.get("owner/repo").await, Ok(model));
    assert_eq!(hub.fetched(), [CONFIG, "model.safetensors", TOKENIZER, SETTINGS]);
}

#[tokio::test]
async fn the_window_is_the_configured_one_or_the_trained_one_up_to_32k() {
    let tiny = Tiny::with("/config.json/max_position_embeddings", json!(1 << 20));
    let hub = tiny.publish(tiny.weights());
    let model = hub.get("owner/repo").await.unwrap();
    assert_eq!([None, Some(0), Some(100_000)].map(|window| model.context_window(window)), [32_768, 32_768, 100_000]);
}

#[tokio::test]
async fn the_halves_of_a_head_are_interleaved() {
    let file = Tiny::new().converted().await;
    // A row's scale is about its number, and all its weights are the largest.
    let is_row = |bytes: &[u8], number: f32| {
        (f16::from_le_bytes([bytes[0], bytes[1]]).to_f32() - number).abs() < 0.1
            && bytes[2..].iter().all(|byte| *byte == if number == 0.0 { 0 } else { 127 })
    };
    let count = |rows: [f32; 8]| {
        let windows = file.windows(8 * Q8_0_ROW_BYTES).step_by(32);
        windows.filter(|bytes| bytes.chunks(Q8_0_ROW_BYTES).zip(rows).all(|(row, number)| is_row(row, number))).count()
    };
    assert_eq!(count([0.0, 4.0, 1.0, 5.0, 2.0, 6.0, 3.0, 7.0]), 2, "queries and keys");
    assert_eq!(count([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]), 2, "values and output");
}

#[tokio::test]
async fn every_precision_gives_the_same_file() {
    for dtype in [Dtype::F16, Dtype::F32] {
        assert!(Tiny { dtype, ..Tiny::new() }.converted().await == Tiny::new().converted().await);
    }
}

#[tokio::test]
async fn other_kinds_of_model_are_refused_before_their_weights_are_fetched() {
    let architecture = |name: &str| Error::Architecture(name.into());
    for (pointer, value, error) in [
        ("/config.json/architectures", json!(["Qwen3ForCausalLM"]), architecture("Qwen3ForCausalLM")),
        ("/config.json/rope_scaling", json!({"factor": 8}), architecture("LlamaForCausalLM + rope_scaling")),
        ("/tokenizer.json/pre_tokenizer", json!({"type": "Metaspace"}), Error::Tokenizer("TinyTokenizer".into())),
        ("/tokenizer_config.json/chat_template", Json::Null, Error::NoChatTemplate),
        ("/config.json/vocab_size", json!(u32::MAX), Error::unreadable(TOKENIZER, "too many tokens")),
        ("/config.json/vocab_size", json!(2), Error::unreadable(TOKENIZER, "the model has no token 2")),
    ] {
        let hub = Tiny::with(pointer, value).publish(vec![0]);
        assert_eq!(hub.get("owner/repo").await, Err(error));
        assert!(!hub.fetched().contains(&"model.safetensors".into()));
    }
}

#[tokio::test]
async fn weights_that_do_not_match_their_description_leave_no_model() {
    let weights = Tiny::new().weights();
    for (tiny, weights, culprit) in [
        (Tiny::new(), weights[..weights.len() - 1].to_vec(), "model.safetensors"),
        (Tiny::new(), vec![0xff; 64], "model.safetensors"),
        (Tiny::with("/config.json/num_attention_heads", json!(0)), weights.clone(), CONFIG),
        (Tiny::with("/config.json/hidden_size", json!(1_u32 << 31)), weights.clone(), "model.embed_tokens"),
        (Tiny::with("/config.json/num_hidden_layers", json!(u32::MAX)), weights.clone(), "model.layers.1."),
        (Tiny::with("/config.json/tie_word_embeddings", json!(false)), weights.clone(), "lm_head"),
    ] {
        let hub = tiny.publish(weights);
        let outcome = hub.get("owner/repo").await;
        assert!(matches!(&outcome, Err(Error::Unreadable { name, .. }) if name.starts_with(culprit)), "{outcome:?}");
        assert_eq!(crate::model::llama::scan(&[hub.folder.path().into()]), []);
    }
}
