mod chatgpt;
mod claude;
mod exports;
mod files;

use std::fs;
use std::ops::ControlFlow;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Error, Imported, Label, Progress, Words, export, import};
use crate::base::home::Home;
use crate::chat::entry::{Body, End, Notice};
use crate::chat::{Chat, Id};
use crate::store::Store;

/// An empty store, and a folder for files.
struct Desk {
    store: Store,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { store: Store::open(&Home::at(folder.path())).unwrap(), folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn import(&self, content: impl AsRef<[u8]>) -> Result<Imported, Error> {
        fs::write(self.path("download"), content).unwrap();
        import(&self.store, &[self.path("download")], |_| ControlFlow::Continue(()))
    }

    fn import_chats(&self, chats: &[Value]) -> Imported {
        self.import(json!(chats).to_string()).unwrap()
    }

    fn export(&self, chat: Id<Chat>, name: &str) -> String {
        export(&self.store, chat, &self.path(name), &DebugWords).unwrap();
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The branch of the first chat, an entry a line.
    fn shown(&self, imported: &Imported) -> Vec<String> {
        self.store.branch(imported.first.unwrap()).unwrap().into_iter().map(|entry| line(entry.body)).collect()
    }
}

fn line(body: Body) -> String {
    match body {
        Body::User(message) => {
            let documents = message.documents.iter().map(|document| format!(" +{}={}", document.name, document.text));
            format!("user: {}{}", message.text, String::from_iter(documents))
        }
        Body::Answer(answer) => {
            let thinking = if answer.thinking.is_empty() { String::new() } else { format!("({}) ", answer.thinking) };
            let calls = answer.calls.iter().map(|call| format!("{}{}", call.name, call.arguments));
            format!("answer: {thinking}{}{}", answer.text, String::from_iter(calls))
        }
        Body::ToolResult(result) => format!("{:?}: {}", result.outcome, result.text),
        other => format!("{other:?}"),
    }
}

struct DebugWords;

impl Words for DebugWords {
    fn spot(&self, spot: crate::chat::source::Spot) -> Option<String> {
        Some(format!("{spot:?}"))
    }

    fn label(&self, label: Label) -> String {
        format!("{label:?}")
    }

    fn is_hidden(&self, call: &crate::chat::entry::ToolCall) -> bool {
        call.name == "give_exercise"
    }

    fn notice(&self, notice: &Notice) -> String {
        format!("{notice:?}")
    }

    fn lesson(&self, lesson: &crate::chat::learning::Lesson) -> (String, String) {
        (format!("{:?}", lesson.step), String::new())
    }

    fn end(&self, end: End) -> Option<String> {
        (end != End::Complete).then(|| format!("{end:?}"))
    }

    fn language(&self) -> &'static str {
        "en"
    }
}

/// A ChatGPT chat with no branches.
fn linear(name: &str, messages: &[Value]) -> Value {
    let mut mapping = json!({"root": {"parent": null, "message": null}});
    let mut last = "root".to_owned();
    for (at, message) in messages.iter().enumerate() {
        mapping[at.to_string()] = json!({"parent": last, "message": message});
        last = at.to_string();
    }
    json!({"title": name, "conversation_id": name, "create_time": 1_700_000_000.5, "current_node": last, "mapping": mapping})
}

fn message(role: &str, content: Value) -> Value {
    json!({"author": {"role": role}, "content": content})
}

fn says(role: &str, text: &str) -> Value {
    message(role, json!({"content_type": "text", "parts": [text]}))
}

fn user(text: &str) -> Value {
    says("user", text)
}

fn answer(text: &str) -> Value {
    says("assistant", text)
}
