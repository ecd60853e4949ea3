//! Inspects a command against a small shared folder. Nothing is run or changed.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use tempfile::TempDir;
use waggle_core::path::Real;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().expect("a temp folder");
    fs::create_dir(folder.path().join("src")).expect("a folder");
    for name in ["a.txt", "b c.txt", ".env", "src/m.rs"] {
        fs::write(folder.path().join(name), "old\n").expect("a file");
    }
    folder
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let path = FOLDER.path().real().expect("the folder's path");
    waggle_core::fuzzing::command(&waggle_fuzz::stretched(input, 1000), &path);
});
