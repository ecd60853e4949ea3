//! Damages a sound store, opens it and salvages it. Each three bytes of the input are a place and what is written there.
#![no_main]

use std::fs;

use waggle_core::{Home, Store, store};

const SOUND: &[u8] = include_bytes!("../../tests/fixtures/format-2/data.mdb");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = SOUND.to_vec();
    let used = SOUND.iter().rposition(|byte| *byte != 0).unwrap_or(0) + 1;
    for [page, offset, byte] in input.as_chunks().0 {
        // The beginning of a page holds its header and its pointers, and the end its records.
        let offset = (*offset as i8 as isize).rem_euclid(4096) as usize;
        bytes[(usize::from(*page) * 4096 + offset) % used] = *byte;
    }
    let folder = tempfile::tempdir().expect("a temp folder");
    let home = Home::at(folder.path());
    fs::create_dir(home.store()).and_then(|()| fs::write(home.store().join("data.mdb"), bytes)).expect("a file");

    if let Ok(store) = Store::open(&home) {
        store.chats().into_iter().flatten().for_each(|chat| drop(store.entries(chat.id)));
    }
    if store::salvage(&home).is_ok() {
        Store::open(&home).and_then(|store| store.chats()).expect("what was salvaged");
    }
});
