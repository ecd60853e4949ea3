//! Markdown as a whole, seeded with trees and drawings.
#![no_main]

use waggle_fuzz::{check_document, stretched};
use waggle_markup::markdown::{MAX_BYTES, Syntax};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let syntax = match input.first() {
        Some(b'P') => Syntax::Plain,
        Some(b'V') => Syntax::Verbatim,
        Some(b'I') => Syntax::Illustrated(2),
        _ => Syntax::Markdown,
    };
    check_document(syntax, &stretched(input, 2 * MAX_BYTES));
});
