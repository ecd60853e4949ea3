//! Imports a file into an empty store. Whatever went in must come out again.
#![no_main]

use std::fs;
use std::ops::ControlFlow;

use waggle_core::{Home, Store, transfer};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = tempfile::tempdir().expect("a temp folder");
    let file = folder.path().join("download");
    fs::write(&file, input).expect("a file");
    let store = Store::open(&Home::at(folder.path())).expect("a store");

    let imported = transfer::import(&store, &[&file], |_| ControlFlow::Continue(()));
    let chats = store.chats().expect("the list of chats");
    assert!(imported.is_err() || imported.is_ok_and(|imported| imported.new == chats.len()));
    for chat in chats {
        store.branch(chat.id).expect("the shown branch");
        store.entries(chat.id).expect("all entries");
    }
});
