//! A file's name on the first line, and then its bytes.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| waggle_core::fuzzing::document(input));
