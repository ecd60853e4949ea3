//! What a tool hands back.

use crate::chat::change::{FileChange, Snapshot};
use crate::chat::entry::{Outcome, ToolCall, ToolResult};
use crate::chat::task::Task;
use crate::files::{self, Change, Content, Digest, Done, Version};
use crate::store::Blobs;

#[derive(Default)]
pub struct Output {
    pub result: ToolResult,
    /// Those that the result refers to.
    pub blobs: Blobs,
}

impl Output {
    pub fn failure(text: String) -> Self {
        Self { result: ToolResult { outcome: Outcome::Error, text, ..ToolResult::default() }, blobs: Blobs::default() }
    }

    /// The model gets the whole list, with the ids.
    pub fn of_tasks(tasks: Vec<Task>) -> Self {
        let lines = tasks.iter().map(|task| {
            format!("{}{}. {} ({:?})", if task.parent.is_some() { "  " } else { "" }, task.id, task.title, task.status)
        });
        let text = lines.collect::<Vec<_>>().join("\n");
        Self { result: ToolResult { text, tasks: Some(tasks), ..ToolResult::default() }, blobs: Blobs::default() }
    }

    /// Keeps the earlier bytes for Undo.
    pub fn add_change(&mut self, change: Change) {
        let diff = change.diff();
        let after = snapshot(change.after, |bytes| Digest::of(&bytes));
        let before = snapshot(change.before, |bytes| self.blobs.add(bytes));
        self.result.changes.push(FileChange { path: change.path, name: change.name, before, after, diff });
    }

    pub fn into_result(self, call: &ToolCall) -> (ToolResult, Blobs) {
        (ToolResult { call: call.id.clone(), name: call.name.clone(), ..self.result }, self.blobs)
    }
}

fn snapshot(version: Option<Version>, keep: impl FnOnce(Vec<u8>) -> Digest) -> Snapshot {
    match version {
        None => Snapshot::Absent,
        Some(Version { content: Content::Bytes(bytes), mode }) => Snapshot::File { digest: keep(bytes), mode },
        Some(Version { content: Content::Link(target), .. }) => Snapshot::Link(target),
        Some(Version { content: Content::TooLarge, .. }) => Snapshot::Unknown,
    }
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { result: ToolResult { text, ..ToolResult::default() }, blobs: Blobs::default() }
    }
}

impl From<Done> for Output {
    fn from(done: Done) -> Self {
        let mut output = Self::from(done.text);
        output.add_change(done.change);
        output
    }
}

impl From<files::Error> for String {
    fn from(error: files::Error) -> Self {
        error.to_string()
    }
}
