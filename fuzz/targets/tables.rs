//! A table is read and described.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| waggle_core::fuzzing::table(input));
