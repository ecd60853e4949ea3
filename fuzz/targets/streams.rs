//! A response's body, read by each of the five dialects.
#![no_main]

use std::sync::LazyLock;

use tokio::runtime::{Builder, Runtime};

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().expect("a runtime"));

libfuzzer_sys::fuzz_target!(|body: &[u8]| RUNTIME.block_on(waggle_core::fuzzing::stream(body)));
