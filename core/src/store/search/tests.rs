mod freshness;
mod ranking;
mod recall;

use super::*;
use crate::base::home::Home;
use crate::chat::Options;
use crate::chat::entry::{Answer, Message};

struct Fixture {
    store: Store,
    folder: tempfile::TempDir,
}

impl Fixture {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { store: Store::open(&Home::at(folder.path())).unwrap(), folder }
    }

    /// User messages and answers by turns.
    fn chat(&self, texts: &[impl AsRef<str>]) -> Id<Chat> {
        self.chat_of(texts.iter().zip([user, answer].iter().cycle()).map(|(text, body)| body(text.as_ref())))
    }

    fn chat_of(&self, bodies: impl IntoIterator<Item = Body>) -> Id<Chat> {
        let mut chat = Chat::new(Id::random(), "Title", Options::default());
        let mut entries = Vec::new();
        for body in bodies {
            let entry = Entry::new(chat.head, body);
            chat.head = Some(entry.id);
            entries.push(entry);
        }
        let id = chat.id;
        self.store.merge(&[(chat, entries)]).unwrap();
        id
    }

    fn find(&self, query: &str) -> Vec<Hit> {
        find(&self.store, query, None, 20).unwrap()
    }

    fn positions(&self, query: &str) -> Vec<usize> {
        self.find(query).iter().map(|hit| hit.position).collect()
    }
}

fn user(text: &str) -> Body {
    Body::User(Message { text: text.into(), ..Message::default() })
}

fn answer(text: &str) -> Body {
    Body::Answer(Answer { text: text.into(), ..Answer::default() })
}
