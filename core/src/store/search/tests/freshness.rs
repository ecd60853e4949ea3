use std::cell::RefCell;
use std::fs;

use super::*;
use crate::store::index::Update;

impl Fixture {
    /// Three segments' worth, where the message at position 7 says "n7".
    fn long_chat(&self) -> Id<Chat> {
        self.chat(&(0..2100).map(|position| format!("n{position}")).collect::<Vec<_>>())
    }

    fn say(&self, chat: Id<Chat>, text: &str) -> Entry {
        let chat = self.store.chat(chat).unwrap();
        let entry = Entry::new(chat.head, answer(text));
        self.store.append(&chat, &entry).unwrap();
        entry
    }

    fn move_head(&self, chat: Id<Chat>, head: &Entry) {
        self.store.edit(chat, |chat| chat.head = Some(head.id)).unwrap();
    }

    fn find_with(&self, query: &str, batch: usize, save: impl Fn(&[Update]) -> Result<(), Error>) -> Vec<Hit> {
        let (all, models) = (Filter::default(), Models::default());
        let question = Question::new(query, &models);
        index::read(&self.store, &all, batch, save, |snapshot, parts| hits(snapshot, parts, &question, &all, 20))
            .unwrap()
    }

    /// Searches, with `meanwhile` happening just before the index is saved.
    fn race(&self, meanwhile: impl Fn()) {
        self.find_with("any", usize::MAX, |updates| {
            meanwhile();
            self.store.update_index(updates)
        });
    }

    fn on_disk(&self, text: &str) -> bool {
        let mut files = walkdir::WalkDir::new(&self.folder).into_iter().flat_map(|it| fs::read(it.unwrap().path()));
        files.any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
    }

    fn restart(self) -> Self {
        drop(self.store);
        Self { store: Store::open(&Home::at(self.folder.path())).unwrap(), folder: self.folder }
    }
}

#[test]
fn a_streaming_answer_is_found_as_it_stands() {
    let fixture = Fixture::new();
    let chat = fixture.chat(&["Go."]);
    let entry = fixture.say(chat, "draft");
    assert_eq!(fixture.positions("draft"), [1]);
    fixture.store.append(&fixture.store.chat(chat).unwrap(), &Entry { body: answer("final"), ..entry }).unwrap();
    assert_eq!(fixture.positions("draft final"), [1]);
    fixture.say(chat, "next");
    assert_eq!((fixture.positions("draft"), fixture.positions("next")), (vec![], vec![2]));
}

#[test]
fn a_title_is_found_as_it_stands() {
    let fixture = Fixture::new();
    let chat = fixture.long_chat();
    assert_eq!(fixture.positions("title"), [0]);
    fixture.store.edit(chat, |chat| chat.title = "Quinces".into()).unwrap();
    assert_eq!((fixture.positions("title"), fixture.positions("quince")), (vec![], vec![0]));
}

#[test]
fn vectors_go_with_their_text_and_none_is_saved_after_it() {
    let fixture = Fixture::new();
    let chat = fixture.chat(&["Hello."]);
    let save = || fixture.store.update_vectors(chat, 0, |_, _| Some(b"stands for vectors".into())).unwrap();
    fixture.find("hello");
    assert!(save() && fixture.on_disk("stands for vectors"));
    fixture.store.delete(chat).and_then(|()| fixture.store.erase(chat)).unwrap();
    assert!(!save() && !fixture.restart().on_disk("stands for vectors"));
}

#[test]
fn only_the_current_branch_is_found() {
    let fixture = Fixture::new();
    let chat = fixture.long_chat();
    let branch = fixture.store.branch(chat).unwrap();
    for head in [2099, 2050, 2047, 1024, 1023, 0, 2099] {
        fixture.move_head(chat, &branch[head]);
        assert_eq!(fixture.positions(&format!("n{head} n{} other", head + 1)), [head]);
        fixture.say(chat, "other");
        let found: Vec<_> = fixture.find("other").iter().map(|hit| (hit.position, hit.index)).collect();
        assert_eq!(found, [(head + 1, head + 1)]);
    }
}

#[test]
fn only_what_changed_is_indexed_again() {
    let fixture = Fixture::new();
    let chat = fixture.long_chat();
    fixture.chat(&["quiet"]);
    fixture.find("n1");
    let fixture = fixture.restart();
    let revision = fixture.store.revision();
    fixture.find("n1");
    assert_eq!(fixture.store.revision(), revision);

    fixture.say(chat, "more");
    let saved = RefCell::new(Vec::new());
    fixture.find_with("more", usize::MAX, |updates| {
        saved.borrow_mut().extend(updates.iter().map(|update| (update.chat, update.kept, update.segments.len())));
        Ok(())
    });
    assert_eq!(saved.take(), [(chat, 2, 1)]);
}

#[test]
fn the_hits_are_the_same_on_a_full_disk_and_in_small_batches() {
    let fixture = Fixture::new();
    fixture.long_chat();
    fixture.chat(&["n5"]);
    let unsaved = fixture.find_with("n5 n2099", 1, |_| Err(Error::DiskFull { path: "store".into() }));
    assert_eq!(unsaved.len(), 3);
    assert_eq!(fixture.find_with("n5 n2099", 1, |updates| fixture.store.update_index(updates)), unsaved);
}

#[test]
fn a_search_that_was_overtaken_leaves_the_index_sound() {
    let fixture = Fixture::new();
    let chat = fixture.long_chat();
    let branch = fixture.store.branch(chat).unwrap();
    fixture.find("n1");
    let head = fixture.say(chat, "more");
    fixture.race(|| {
        fixture.move_head(chat, &branch[3]);
        fixture.find("n1");
        fixture.move_head(chat, &head);
    });
    assert_eq!(fixture.positions("n1500"), [1500]);
}

#[test]
fn an_index_that_cannot_be_read_is_built_anew() {
    let fixture = Fixture::new();
    let chat = fixture.chat(&["hello"]);
    let last = fixture.find("hello")[0].entry;
    let segments = vec![vec![0xff; 100]; 2];
    fixture.store.update_index(&[Update { chat, kept: 0, follows: Vec::new(), segments, last }]).unwrap();
    assert_eq!(fixture.positions("hello"), [0]);
}

#[test]
fn a_deleted_chat_is_not_found_until_it_is_restored() {
    let fixture = Fixture::new();
    let chat = fixture.chat(&["hello"]);
    let found = fixture.find("hello");
    fixture.store.delete(chat).unwrap();
    assert_eq!(fixture.find("hello"), []);
    assert_eq!(fixture.find_in(Some(chat), "hello", 20), Err(Error::UnknownChat(chat)));
    fixture.store.restore(chat).unwrap();
    assert_eq!(fixture.find("hello"), found);
}

#[test]
fn no_file_holds_the_words_of_an_erased_chat() {
    for during_the_search in [false, true] {
        let fixture = Fixture::new();
        fixture.chat(&["ordinary"]);
        // Only the index has it in lower case.
        let secret = fixture.chat(&["XYLOPHONE"]);
        let erase = || fixture.store.delete(secret).and_then(|()| fixture.store.erase(secret)).unwrap();
        if during_the_search {
            fixture.race(erase);
        } else {
            fixture.find("any");
            assert!(fixture.on_disk("xylophone"));
            erase();
        }
        let fixture = fixture.restart();
        assert!(!fixture.on_disk("xylophone") && !fixture.on_disk("XYLOPHONE"));
        assert_eq!(fixture.positions("ordinary"), [0]);
    }
}
