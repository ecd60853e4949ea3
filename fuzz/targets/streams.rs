//! A response's body, read by each of the five dialects.
#![no_main]

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};
use waggle_core::fuzzing::pieces;
use waggle_core::provider::{Kind, Piece};

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().expect("a runtime"));

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    for kind in [Kind::OpenaiCompatible, Kind::Openai, Kind::Anthropic, Kind::Gemini, Kind::Ollama] {
        let pieces = RUNTIME.block_on(pieces(kind, body, body.len() / 3 + 1));
        let end = pieces.iter().position(|piece| matches!(piece, Ok(Piece::Finish(_)) | Err(_)));
        assert_eq!(end.map(|end| end + 1), Some(pieces.len()), "a stream has one end, which comes last");
    }
});
