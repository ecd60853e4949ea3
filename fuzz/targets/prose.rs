//! Text that is put into spoken words, and made into cards.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| waggle_core::fuzzing::prose(&waggle_fuzz::stretched(input, 400)));
