//! Inline formulas. The input goes between delimiters, which it is free to close and open again.
#![no_main]

use waggle_fuzz::{check_document, stretched};
use waggle_markup::markdown::{MAX_BYTES, Syntax};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (open, close) = if input.len().is_multiple_of(2) { ("$", "$") } else { (r"\(", r"\)") };
    check_document(Syntax::Markdown, &format!("So {open}{}{close}.", stretched(input, MAX_BYTES / 2)));
});
