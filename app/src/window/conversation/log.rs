//! A chat's entries, and a running turn's events, as sections of the transcript.

use std::sync::Arc;
use std::time::Instant;

use waggle_core::chat::entry::{Answer, Body, End, Notice, Outcome, ToolCall, ToolResult, Usage};
use waggle_core::chat::{Chat, Entry, Id};
use waggle_core::engine::turn::{Event, Phase};
use waggle_core::recovery::Wait;
use waggle_core::{Store, store};
use waggle_widgets::Icon;
use waggle_widgets::markdown::Syntax;
use waggle_widgets::transcript::{Content, Heading, Role, Section, SectionId, Sign, Tone};

use crate::i18n::t;
use crate::words::{self, Worded};

/// A chat opens with this many entries, and the rest follows.
pub const TAIL: usize = 40;

#[derive(Default)]
pub struct Log {
    pub content: Content,
    /// Of the latest answer that reported any.
    pub usage: Option<Usage>,
    builder: Builder,
    /// The first entry, while older ones are still being read.
    incomplete_before: Option<Id<Entry>>,
    last: Option<Shown>,
    /// Another process added entries that the events skipped.
    has_gap: bool,
    turn: Option<Turn>,
}

/// The end of a stored chat, ready to be shown.
#[derive(Debug, Clone)]
pub struct Loaded {
    pub chat: Chat,
    pub draft: String,
    sections: Vec<Section>,
    builder: Builder,
    usage: Option<Usage>,
    incomplete_before: Option<Id<Entry>>,
    /// Kept apart, since it may still be growing in another process.
    last: Option<(Arc<Entry>, Vec<Section>)>,
}

/// What a chat that ends without an answer can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resumption {
    Retry,
    Continue,
}

struct Shown {
    entry: Arc<Entry>,
    first_section: Option<SectionId>,
}

struct Turn {
    status: Option<Status>,
    thoughts: Option<SectionId>,
    text: Option<SectionId>,
}

enum Status {
    LoadingModel,
    Requesting,
    Waiting(Wait, Instant),
    RunningTools,
}

/// Remembers the last answer's calls, since a result is shown together with its call.
#[derive(Debug, Clone, Default)]
struct Builder {
    calls: Vec<ToolCall>,
}

impl Loaded {
    pub fn read(store: &Store, id: Id<Chat>) -> Result<Self, store::Error> {
        let (chat, draft, mut tail) = (store.chat(id)?, store.draft(Some(id))?, store.tail(id, TAIL)?);
        let orphans = tail.iter().position(|entry| !matches!(entry.body, Body::ToolResult(_))).unwrap_or(0);
        tail.drain(..orphans);
        let incomplete_before = tail.first().filter(|first| first.parent.is_some()).map(|first| first.id);
        let usage = tail.iter().rev().find_map(usage_of);

        let (mut builder, last) = (Builder::default(), tail.pop());
        let sections = tail.into_iter().flat_map(|entry| builder.sections(entry.body)).collect();
        let last = last.map(|last| (Arc::new(last.clone()), builder.sections(last.body)));
        Ok(Self { chat, draft, sections, builder, usage, incomplete_before, last })
    }
}

pub fn read_earlier(store: &Store, chat: Id<Chat>, before: Id<Entry>) -> Result<Vec<Section>, store::Error> {
    let mut builder = Builder::default();
    let earlier = store.branch(chat)?.into_iter().take_while(|entry| entry.id != before);
    Ok(earlier.flat_map(|entry| builder.sections(entry.body)).collect())
}

impl Log {
    pub fn new(loaded: Loaded) -> Self {
        let Loaded { sections, builder, usage, incomplete_before, last, .. } = loaded;
        let mut log = Self { content: Content::new(sections), usage, builder, incomplete_before, ..Self::default() };
        if let Some((entry, sections)) = last {
            log.last = Some(Shown { entry, first_section: None });
            log.push_all(sections);
        }
        log
    }

    pub fn incomplete_before(&self) -> Option<Id<Entry>> {
        self.incomplete_before
    }

    pub fn prepend(&mut self, before: Id<Entry>, sections: Vec<Section>) {
        if self.incomplete_before.take_if(|first| *first == before).is_some() {
            self.content.prepend(sections);
        }
    }

    /// Adds what is new in the stored tail. `false` if that does not join up with what is shown.
    pub fn extend(&mut self, tail: Vec<Entry>) -> bool {
        let Some(last) = self.last.as_ref().filter(|_| !self.has_gap) else { return false };
        let Some(mut from) = tail.iter().position(|entry| entry.id == last.entry.id) else { return false };
        if tail[from] == *last.entry {
            from += 1;
        } else if let Some(section) = last.first_section {
            self.content.truncate(section);
        }
        tail.into_iter().skip(from).for_each(|entry| self.add(Arc::new(entry)));
        true
    }

    pub fn is_running(&self) -> bool {
        self.turn.is_some()
    }

    pub fn is_counting_down(&self) -> bool {
        matches!(self.turn, Some(Turn { status: Some(Status::Waiting(..)), .. }))
    }

    pub fn resumption(&self) -> Option<Resumption> {
        match &self.last.as_ref().filter(|_| !self.is_running())?.entry.body {
            Body::Notice(Notice::RoundLimit { .. }) | Body::ToolResult(_) => Some(Resumption::Continue),
            Body::Answer(answer)
                if answer.end != End::Interrupted
                    && (answer.end == End::Streaming || !answer.text.trim().is_empty()) =>
            {
                None
            }
            Body::User(_) | Body::Notice(_) | Body::Answer(_) => Some(Resumption::Retry),
        }
    }

    pub fn on_turn_event(&mut self, event: Event) {
        let status = match event {
            Event::Began => {
                self.turn = Some(Turn { status: None, thoughts: None, text: None });
                Some(Status::Requesting)
            }
            Event::Phase(Phase::LoadingModel) => Some(Status::LoadingModel),
            Event::Phase(Phase::Requesting) => Some(Status::Requesting),
            Event::Phase(Phase::Waiting(wait)) => Some(Status::Waiting(wait, Instant::now() + wait.duration)),
            Event::Added(entry) => {
                self.has_gap |= entry.parent != self.last.as_ref().map(|last| last.entry.id);
                return self.add(entry);
            }
            Event::Thinking(text) => return self.think(&text),
            Event::Text(text) => return self.say(&text),
            Event::TextWasThinking => {
                let Some(section) = self.turn.as_mut().and_then(|turn| turn.text.take()) else { return };
                let text = self.content.source(section).unwrap_or_default().to_owned();
                self.content.truncate(section);
                return self.think(&text);
            }
            Event::Answered(entry) => self.finish(entry),
            Event::Ended(_) => {
                self.turn = None;
                None
            }
            Event::Usage(usage) => return self.usage = Some(usage),
            Event::Refused(..) | Event::Connected(..) => return,
        };
        self.set_status(status);
    }

    pub fn show_status(&mut self) {
        let status = self.turn.as_ref().and_then(|turn| turn.status.as_ref()).map(|status| match status {
            Status::LoadingModel => busy(t!("loading-model")),
            Status::Requesting => busy(String::new()),
            Status::RunningTools => busy(t!(
                "tool-running",
                name = self.builder.calls.iter().map(|call| &*call.name).collect::<Vec<_>>().join(", ")
            )),
            Status::Waiting(wait, until) => heading(
                Icon::Clock,
                Wait { duration: until.saturating_duration_since(Instant::now()), ..*wait }.worded(),
                Tone::Warning,
            ),
        });
        self.content.set_status(status.map(Section::note));
    }

    fn set_status(&mut self, status: Option<Status>) {
        if let Some(turn) = &mut self.turn {
            turn.status = status;
        }
        self.show_status();
    }

    fn add(&mut self, entry: Arc<Entry>) {
        self.usage = usage_of(&entry).or(self.usage);
        let sections = self.builder.sections(entry.body.clone());
        self.last = Some(Shown { entry, first_section: None });
        self.push_all(sections);
    }

    fn push(&mut self, section: Section) -> SectionId {
        let id = self.content.push(section);
        if let Some(last) = &mut self.last {
            last.first_section.get_or_insert(id);
        }
        id
    }

    fn push_all(&mut self, sections: impl IntoIterator<Item = Section>) {
        for section in sections {
            self.push(section);
        }
    }

    fn think(&mut self, text: &str) {
        let Some(open) = self.turn.as_ref().map(|turn| turn.thoughts) else { return };
        let section = open.unwrap_or_else(|| self.begin(Role::Fold(busy(t!("thinking-now")))));
        self.turn.iter_mut().for_each(|turn| turn.thoughts = Some(section));
        self.content.write(section, text);
    }

    fn say(&mut self, text: &str) {
        let Some(open) =
            self.turn.as_ref().map(|turn| turn.text).filter(|open| open.is_some() || !text.trim().is_empty())
        else {
            return;
        };
        self.end_thinking();
        let section = open.unwrap_or_else(|| self.begin(Role::Answer { caption: String::new() }));
        self.turn.iter_mut().for_each(|turn| turn.text = Some(section));
        self.content.write(section, text);
    }

    fn begin(&mut self, role: Role) -> SectionId {
        self.set_status(None);
        self.push(Section::streaming(role, Syntax::Markdown))
    }

    fn end_thinking(&mut self) {
        if let Some(section) = self.turn.as_mut().and_then(|turn| turn.thoughts.take()) {
            self.content.finish(section, thoughts());
        }
    }

    fn finish(&mut self, entry: Arc<Entry>) -> Option<Status> {
        let Body::Answer(answer) = &entry.body else { return None };
        self.end_thinking();
        if let Some(section) = self.turn.as_mut().and_then(|turn| turn.text.take()) {
            self.content.finish(section, answer_role(answer));
        }
        self.push_all(end_note(answer));
        self.builder.calls.clone_from(&answer.calls);
        self.last.iter_mut().for_each(|last| last.entry = entry.clone());
        (!answer.calls.is_empty()).then_some(Status::RunningTools)
    }
}

impl Builder {
    fn sections(&mut self, body: Body) -> Vec<Section> {
        let filled = |role, syntax, text: String| (!text.trim().is_empty()).then(|| Section::new(role, syntax, text));
        match body {
            Body::User(message) => {
                let documents = message.documents.into_iter().map(|document| {
                    Section::new(
                        Role::Fold(heading(Icon::File, document.name, Tone::Quiet)),
                        Syntax::Plain,
                        document.text,
                    )
                });
                filled(Role::User, Syntax::Plain, message.text).into_iter().chain(documents).collect()
            }
            Body::Answer(answer) => {
                let (role, end) = (answer_role(&answer), end_note(&answer));
                self.calls = answer.calls;
                let thinking = (!answer.thinking.trim().is_empty())
                    .then(|| Section::new(thoughts(), Syntax::Markdown, answer.thinking));
                [thinking, filled(role, Syntax::Markdown, answer.text), end].into_iter().flatten().collect()
            }
            Body::ToolResult(result) => vec![self.tool_section(&result)],
            Body::Notice(notice) => {
                let is_routine = matches!(notice, Notice::ToolsUnsupported { .. } | Notice::ReasoningDropped);
                vec![Section::note(heading(
                    Icon::Info,
                    notice.worded(),
                    if is_routine { Tone::Quiet } else { Tone::Warning },
                ))]
            }
        }
    }

    fn tool_section(&self, result: &ToolResult) -> Section {
        let (icon, title, tone) = match result.outcome {
            Outcome::Ok => (Icon::Tool, t!("tool-ok", name = result.name.as_str()), Tone::Quiet),
            Outcome::Error => (Icon::Alert, t!("tool-failed", name = result.name.as_str()), Tone::Failure),
        };
        let arguments =
            self.calls.iter().find(|call| call.id == result.call).map(|call| format!("{}\n\n", call.arguments));
        Section::new(
            Role::Fold(heading(icon, title, tone)),
            Syntax::Verbatim,
            arguments.unwrap_or_default() + &result.text,
        )
    }
}

fn usage_of(entry: &Entry) -> Option<Usage> {
    if let Body::Answer(answer) = &entry.body { answer.usage } else { None }
}

fn answer_role(answer: &Answer) -> Role {
    Role::Answer { caption: answer.model.as_ref().map(|model| model.model.clone()).unwrap_or_default() }
}

/// An attempt that only thought is explained by the notice after it.
fn end_note(answer: &Answer) -> Option<Section> {
    let said = words::end(answer.end).filter(|_| answer.end != End::OutputLimit || !answer.text.trim().is_empty())?;
    Some(Section::note(heading(Icon::Info, said, if answer.end == End::Stopped { Tone::Quiet } else { Tone::Warning })))
}

fn thoughts() -> Role {
    Role::Fold(heading(Icon::Brain, t!("thoughts"), Tone::Quiet))
}

fn heading(icon: Icon, title: String, tone: Tone) -> Heading {
    Heading { sign: Sign::Icon(icon), title, tone }
}

fn busy(title: String) -> Heading {
    Heading { sign: Sign::Spinner, title, tone: Tone::Quiet }
}
