mod freshness;
mod ranking;

use super::*;
use crate::base::home::Home;
use crate::chat::Options;
use crate::chat::entry::{Answer, Body, Message};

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
        self.find_in(None, query, 20).unwrap()
    }

    fn find_in(&self, chat: Option<Id<Chat>>, query: &str, limit: usize) -> Result<Vec<Hit>, Error> {
        find(&self.store, query, &Filter { chat, ..Filter::default() }, &Models::default(), limit)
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
