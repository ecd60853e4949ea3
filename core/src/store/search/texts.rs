//! What of a chat is searchable. If that changes for entries that may be stored, raise `segment::VERSION`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use super::Passage;
use super::segment::{Label, Origin};
use crate::chat::entry::Body;
use crate::chat::learning::{Lesson, Step};
use crate::chat::media::Extracted;
use crate::chat::{Chat, Entry, Id};
use crate::store::index::{Snapshot, Tip};

pub(super) const TOOL_RESULT_BYTES: usize = 16 << 10;
/// Logs and listings are long and mean little, so their beginning stands for them.
const TOOL_RESULT_MEANING_BYTES: usize = 800;

/// Reads the texts that rows stand for.
pub(super) struct Library<'a> {
    snapshot: &'a Snapshot<'a>,
    /// A file has many rows, and may be large.
    last: RefCell<Option<Rc<Opened>>>,
}

struct Opened {
    chat: Id<Chat>,
    entry: Id<Entry>,
    files: Vec<File>,
}

pub(super) struct File {
    name: String,
    /// `None` if it could not be read.
    pub content: Option<Extracted>,
}

pub(crate) fn text_of(entry: &Entry) -> Option<Cow<'_, str>> {
    let text = match &entry.body {
        Body::User(message) => {
            message.documents.iter().fold(Cow::from(&message.text), |text, document| text + "\n" + &*document.name)
        }
        Body::Answer(answer) => Cow::from(&answer.text),
        // Format 1 has only the name to tell by.
        Body::ToolResult(result) if result.is_recalled || result.name.starts_with("history_") => return None,
        Body::ToolResult(result) => Cow::from(&result.text[..result.text.floor_char_boundary(TOOL_RESULT_BYTES)]),
        Body::Report(report) => Cow::from(&report.text),
        Body::Lesson(Lesson { step: Step::Posed, attempt }) => Cow::from(&attempt.exercise.question),
        Body::Notice(_) | Body::Recap(_) | Body::Plan(_) | Body::Lesson(_) | Body::Reminder(_) => return None,
    };
    (!text.trim().is_empty()).then_some(text)
}

/// A message's documents, and then the files that it links.
pub(super) fn files_of(snapshot: &Snapshot<'_>, chat: Id<Chat>, entry: &Entry) -> Vec<File> {
    let Body::User(message) = &entry.body else { return Vec::new() };
    let documents = message.documents.iter().map(|document| {
        let content = match &document.file {
            Some(file) => snapshot.json(chat, file.extracted),
            None if document.is_unreadable() => None,
            None => Some(Extracted::of_text(&document.text)),
        };
        File { name: document.name.clone(), content }
    });
    let links =
        message.links.iter().map(|it| File { name: it.name.clone(), content: Some(Extracted::of_text(&it.text)) });
    documents.chain(links).collect()
}

impl<'a> Library<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>) -> Self {
        Self { snapshot, last: RefCell::default() }
    }

    /// `None` if it was damaged after it was indexed.
    pub(super) fn text(&self, tip: &Tip, label: &Label) -> Option<String> {
        match label.origin() {
            Origin::Title => Some(tip.title.clone()),
            Origin::Entry => text_of(&self.snapshot.entry(tip.id, label.entry()).ok()?).map(Cow::into_owned),
            Origin::File(file) => {
                let opened = self.open(tip.id, label.entry())?;
                opened.files.get(file)?.content.as_ref()?.passage(&label.extent).map(String::from)
            }
        }
    }

    pub(super) fn text_to_embed(&self, tip: &Tip, label: &Label) -> String {
        let mut text = self.text(tip, label).unwrap_or_default();
        if label.is_tool_result() {
            text.truncate(text.floor_char_boundary(TOOL_RESULT_MEANING_BYTES));
        }
        text
    }

    pub(super) fn passage(&self, chat: Id<Chat>, label: &Label, text: String) -> Option<Passage> {
        let Origin::File(file) = label.origin() else { return None };
        let opened = self.open(chat, label.entry())?;
        let File { name, content } = opened.files.get(file)?;
        Some(Passage::new(name.clone(), content.as_ref()?, label.extent.page(), text))
    }

    fn open(&self, chat: Id<Chat>, entry: Id<Entry>) -> Option<Rc<Opened>> {
        let mut last = self.last.borrow_mut();
        if !last.as_ref().is_some_and(|last| last.chat == chat && last.entry == entry) {
            let files = files_of(self.snapshot, chat, &self.snapshot.entry(chat, entry).ok()?);
            *last = Some(Rc::new(Opened { chat, entry, files }));
        }
        last.clone()
    }
}

impl Passage {
    pub(crate) fn new(file: String, content: &Extracted, page: usize, text: String) -> Self {
        Self { file, spot: content.spot(page), place: content.place(page), text }
    }
}
