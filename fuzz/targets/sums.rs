//! One line goes to the calculator and the plotter. Several are an answer, its key and the question, and are graded.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| waggle_core::fuzzing::sum(&waggle_fuzz::stretched(input, 400)));
