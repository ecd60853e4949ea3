mod backups;
mod damage;

use std::fs;

use super::*;
use crate::chat::Options;
use crate::chat::entry::{Answer, End, Message};

fn home() -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    (folder, home)
}

fn user(parent: Option<Id<Entry>>, text: &str) -> Entry {
    Entry::new(parent, Body::User(Message { text: text.into(), ..Message::default() }))
}

fn chat_with(store: &Store, text: &str) -> Chat {
    store.append(&Chat::new(Id::random(), text, Options::default()), &user(None, text)).unwrap()
}

fn on_disk(home: &Home, text: &str) -> bool {
    let files = walkdir::WalkDir::new(home.data()).into_iter().filter_map(|file| fs::read(file.unwrap().path()).ok());
    files.into_iter().any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
}

#[test]
fn a_branch_follows_the_head_and_the_tree_keeps_the_rest() {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    let chat = chat_with(&store, "root");
    let (old, new) = (user(chat.head, "old"), user(chat.head, "new"));
    store.append(&chat, &old).unwrap();
    store.append(&chat, &new).unwrap();
    drop(store);

    let store = Store::open(&home).unwrap();
    let branch: Vec<_> = store.branch(chat.id).unwrap().iter().map(|entry| Some(entry.id)).collect();
    assert_eq!(branch, [chat.head, Some(new.id)]);
    assert_eq!(store.tail(chat.id, 1).unwrap(), [new]);
    assert!(store.entries(chat.id).unwrap().contains(&old));
}

#[test]
fn it_grows_as_needed() {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    let chats: Vec<_> = (0..5).map(|_| chat_with(&store, &"word ".repeat(400_000))).collect();
    drop(store);
    let store = Store::open(&home).unwrap();
    assert!(chats.iter().all(|chat| store.branch(chat.id).unwrap().len() == 1));
}

#[test]
fn an_answer_streams_only_while_its_turn_lives() {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    let chat = chat_with(&store, "Go.");
    let end = || match store.tail(chat.id, 1).unwrap().remove(0).body {
        Body::Answer(answer) => Some(answer.end),
        _ => None,
    };

    let lock = store.lock(chat.id).unwrap();
    let open = Answer { text: "Half".into(), end: End::Streaming, ..Answer::default() };
    store.append(&chat, &Entry::new(chat.head, Body::Answer(open))).unwrap();
    assert_eq!(end(), Some(End::Streaming));
    assert_eq!(store.lock(chat.id).unwrap_err(), Error::Busy);
    drop(lock);
    assert_eq!(end(), Some(End::Interrupted));
    let _next_turn = store.lock(chat.id).unwrap();
    assert_eq!(end(), Some(End::Interrupted));
}

#[test]
fn a_message_moves_a_chat_up_and_an_answer_does_not() {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    let (older, newer) = (chat_with(&store, "older"), chat_with(&store, "newer"));
    let first = || store.chats().unwrap()[0].id;

    let older = store.append(&older, &Entry::new(older.head, Body::Answer(Answer::default()))).unwrap();
    assert_eq!(first(), newer.id);
    store.append(&older, &user(older.head, "more")).unwrap();
    assert_eq!(first(), older.id);
}

#[test]
fn a_deleted_chat_comes_back_on_undo() {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    let chat = chat_with(&store, "keep me");
    store.delete(chat.id).unwrap();
    assert_eq!(store.chats().unwrap(), []);
    assert_eq!(store.append(&chat, &user(chat.head, "late")), Err(Error::UnknownChat(chat.id)));
    store.restore(chat.id).unwrap();
    store.erase(chat.id).unwrap();
    assert_eq!(store.branch(chat.id).unwrap().len(), 1);
}

#[test]
fn no_file_holds_a_deleted_chat_after_the_next_start() {
    for undo_has_passed in [true, false] {
        let (_folder, home) = home();
        let store = Store::open(&home).unwrap();
        let (kept, secret) = (chat_with(&store, "ordinary"), chat_with(&store, "xylophone"));
        store.set_draft(Some(secret.id), "xylophone again").unwrap();
        store.set_draft(None, "unsent").unwrap();
        store.delete(secret.id).unwrap();
        if undo_has_passed {
            store.erase(secret.id).unwrap();
        }
        drop(store);
        assert!(on_disk(&home, "xylophone"));

        let store = Store::open(&home).unwrap();
        assert!(!on_disk(&home, "xylophone"));
        assert_eq!(store.chats().unwrap(), [kept]);
        assert_eq!(store.draft(None).unwrap(), "unsent");
    }
}

#[test]
fn a_damaged_file_is_reported_and_left_alone() {
    let damages: [fn(&mut Vec<u8>); 3] = [Vec::clear, |bytes| bytes.truncate(3 * 4096), |bytes| bytes.fill(0x5a)];
    for damage in damages {
        let (_folder, home) = home();
        chat_with(&Store::open(&home).unwrap(), &"text ".repeat(10_000));
        let path = home.store().join(database::FILE);
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, &bytes).unwrap();

        assert!(matches!(Store::open(&home), Err(Error::Damaged { .. })));
        assert!(fs::read(&path).unwrap() == bytes);
    }
}

#[test]
fn merging_adds_only_what_is_missing() {
    let (_folder, home) = home();
    let store = Store::open(&home).unwrap();
    let first = user(None, "one");
    let second = user(Some(first.id), "two");
    let chat = |head: &Entry| Chat { head: Some(head.id), ..Chat::new(Id::derived("chat"), "one", Options::default()) };
    let short = [(chat(&first), vec![first.clone()])];
    let long = [(chat(&second), vec![first.clone(), second.clone()])];

    assert_eq!(store.merge(&short).unwrap(), [Merged::New]);
    assert_eq!(store.merge(&long).unwrap(), [Merged::Extended]);
    assert_eq!(store.merge(&short).unwrap(), [Merged::Known]);
    assert_eq!(store.branch(Id::derived("chat")).unwrap(), [first, second]);
}
