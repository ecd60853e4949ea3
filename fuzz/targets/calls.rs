//! An answer's text, in which a server may have left calls.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| waggle_core::fuzzing::calls(&waggle_fuzz::stretched(input, 400)));
