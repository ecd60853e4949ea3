//! A made-up embedding model, in which the words of a group mean the same. With no layers, that is all it knows.

use std::fs;
use std::path::Path;

use serde_json::{Map, json};

const WIDTH: usize = 384;
const POSITIONS: usize = 512;

/// With 12 layers it takes as long as the models that Waggle offers.
pub(crate) fn write(folder: &Path, groups: &[impl AsRef<str>], layers: usize) -> std::io::Result<()> {
    let mut rng = fastrand::Rng::with_seed(groups.len() as u64);
    let mut random = |count: usize| Vec::from_iter((0..count).map(|_| rng.f32() - 0.5));
    let (mut vocabulary, mut words) = (Map::from_iter([("[UNK]".into(), 0.into())]), vec![0.0; WIDTH]);
    for group in groups {
        let meaning = random(WIDTH);
        for word in group.as_ref().split(' ') {
            vocabulary.insert(word.into(), (words.len() / WIDTH).into());
            words.extend(&meaning);
        }
    }

    let (mut header, mut data) = (Map::new(), Vec::<u8>::new());
    let mut add = |name: String, shape: &[usize], values: Vec<f32>| {
        let start = data.len();
        data.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        header.insert(name, json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] }));
    };
    add("embeddings.word_embeddings.weight".into(), &[words.len() / WIDTH, WIDTH], words);
    add("embeddings.position_embeddings.weight".into(), &[POSITIONS, WIDTH], vec![0.0; POSITIONS * WIDTH]);
    add("embeddings.token_type_embeddings.weight".into(), &[1, WIDTH], vec![0.0; WIDTH]);
    let mut norms = vec!["embeddings".to_owned()];
    for layer in (0..layers).map(|number| format!("encoder.layer.{number}")) {
        let attention =
            ["self.query", "self.key", "self.value", "output.dense"].map(|name| (format!("attention.{name}"), 1, 1));
        for (name, outputs, inputs) in
            attention.into_iter().chain([("intermediate.dense".into(), 4, 1), ("output.dense".into(), 1, 4)])
        {
            add(
                format!("{layer}.{name}.weight"),
                &[outputs * WIDTH, inputs * WIDTH],
                random(outputs * inputs * WIDTH * WIDTH),
            );
            add(format!("{layer}.{name}.bias"), &[outputs * WIDTH], vec![0.0; outputs * WIDTH]);
        }
        norms.extend([format!("{layer}.attention.output"), format!("{layer}.output")]);
    }
    for norm in norms {
        add(format!("{norm}.LayerNorm.weight"), &[WIDTH], vec![1.0; WIDTH]);
        add(format!("{norm}.LayerNorm.bias"), &[WIDTH], vec![0.0; WIDTH]);
    }

    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": 4 * WIDTH,
        "num_attention_heads": 12, "num_hidden_layers": layers, "max_position_embeddings": POSITIONS,
        "type_vocab_size": 1, "layer_norm_eps": 1e-12,
    });
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "normalizer": { "type": "Lowercase" },
        "pre_tokenizer": { "type": "BertPreTokenizer" }, "post_processor": null, "decoder": null,
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    });
    let header = json!(header).to_string();
    fs::create_dir_all(folder)?;
    fs::write(folder.join("config.json"), config.to_string())?;
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string())?;
    fs::write(
        folder.join("model.safetensors"),
        [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat(),
    )
}
