//! The transcript of a chat, kept in step with its entries and its running turn.

mod calls;
mod caption;
mod folded;
mod review;
mod sections;
mod stored;

pub(crate) use sections::Resumption;
pub(crate) use stored::{Archive, Loaded, TAIL};

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use waggle_core::chat::change::ChangeRef;
use waggle_core::chat::entry::{Body, Usage};
use waggle_core::chat::task::Task;
use waggle_core::chat::tree::Fork;
use waggle_core::chat::{Entry, Id};
use waggle_core::engine::turn::{Event, Phase};
use waggle_core::recovery::Wait;
use waggle_core::tool;
use waggle_markup::markdown::Syntax;
use waggle_widgets::Icon;
use waggle_widgets::embed::Figure;
use waggle_widgets::embed::Key;
use waggle_widgets::transcript::{Content, Heading, Role, Section, SectionId, Sign, Stride, Tone};

use self::sections::{Builder, heading};
use crate::i18n::t;
use crate::words::Worded;
use waggle_core::chat::learning::{Exercise, Verdict};

#[derive(Default)]
pub(crate) struct Log {
    pub content: Content,
    builder: Builder,
    /// The first entry, while older ones are still being read.
    incomplete_before: Option<Id<Entry>>,
    /// One of those older ones, to be scrolled to.
    sought: Option<Id<Entry>>,
    forks: HashMap<Key, Fork>,
    set_aside: Option<Id<Entry>>,
    last: Option<Shown>,
    /// Another process added entries that the events skipped.
    has_gap: bool,
    turn: Option<Turn>,
}

struct Shown {
    entry: Arc<Entry>,
    first_section: Option<SectionId>,
}

/// Its status, and the sections that are still being written.
#[derive(Default)]
struct Turn {
    status: Option<(Phase, Instant)>,
    thoughts: Option<SectionId>,
    text: Option<SectionId>,
    tool: Option<SectionId>,
}

impl Log {
    pub(crate) fn new(loaded: Loaded) -> Self {
        let Loaded { sections, builder, incomplete_before, last, .. } = loaded;
        let mut log = Self { content: Content::new(sections), builder, incomplete_before, ..Self::default() };
        if let Some((entry, sections)) = last {
            log.last = Some(Shown { entry, first_section: None });
            log.push_all(sections);
        }
        log.link_files();
        log
    }

    pub(crate) fn incomplete_before(&self) -> Option<Id<Entry>> {
        self.incomplete_before
    }

    pub(crate) fn complete(&mut self, archive: Archive) {
        (self.forks, self.set_aside) = (archive.forks, archive.set_aside);
        if let Some((_, sections, earlier)) =
            archive.earlier.filter(|(before, ..)| self.incomplete_before == Some(*before))
        {
            self.incomplete_before = None;
            self.content.prepend(sections);
            self.builder.changes.extend(earlier.changes);
            self.builder.standing.complete(earlier.standing);
            self.builder.folded.prepend(earlier.folded);
            self.link_files();
            if let Some(entry) = self.sought.take() {
                self.reveal(entry);
            }
        }
    }

    /// Adds what is new in the stored tail. `false` if that does not join up with what is shown.
    pub(crate) fn extend(&mut self, tail: Vec<Entry>) -> bool {
        let Some(last) = &self.last else { return tail.is_empty() };
        if self.has_gap {
            return false;
        }
        let Some(mut from) = tail.iter().position(|entry| entry.id == last.entry.id) else { return false };
        if tail[from] == *last.entry {
            from += 1;
        } else if let Some(section) = last.first_section {
            self.content.truncate(section);
        }
        // Something that follows a Rewind makes a fork.
        let is_plain = self.set_aside.is_none() || from == tail.len();
        tail.into_iter().skip(from).for_each(|entry| self.add(Arc::new(entry)));
        is_plain
    }

    pub(crate) fn reveal(&mut self, entry: Id<Entry>) {
        let is_found = self.content.reveal(&[Key::Message, Key::Answer, Key::Note].map(|key| key(entry.to_bits())));
        self.sought = (!is_found).then_some(entry);
    }

    pub(crate) fn is_running(&self) -> bool {
        self.turn.is_some()
    }

    pub(crate) fn is_calling(&self) -> bool {
        self.turn.as_ref().is_some_and(|turn| turn.tool.is_some())
    }

    pub(crate) fn is_counting_down(&self) -> bool {
        matches!(self.turn, Some(Turn { status: Some((Phase::Waiting(_), _)), .. }))
    }

    pub(crate) fn resumption(&self) -> Option<Resumption> {
        if self.is_running() { None } else { self.builder.resumption }
    }

    pub(crate) fn usage(&self) -> Option<Usage> {
        self.builder.usage
    }

    pub(crate) fn tasks(&self) -> &[Task] {
        &self.builder.tasks
    }

    pub(crate) fn standing(&self) -> &sections::Standing {
        &self.builder.standing
    }

    pub(crate) fn verdict_at(&self, entry: Id<Entry>) -> Option<(Id<Exercise>, Verdict)> {
        self.builder.changes.verdicts.get(&entry).copied()
    }

    pub(crate) fn ends_open(&self) -> bool {
        self.last.as_ref().is_some_and(|last| last.entry.body.is_open())
    }

    pub(crate) fn has_gap(&self) -> bool {
        self.has_gap
    }

    pub(crate) fn fork(&self, key: Key) -> Option<&Fork> {
        self.forks.get(&key)
    }

    /// Whether the model gets a report in its place.
    pub(crate) fn is_folded(&self, key: Key) -> bool {
        matches!(key, Key::Message(entry) | Key::Answer(entry) if self.builder.folded.contains(Id::from_bits(entry)))
    }

    pub(crate) fn set_aside(&self) -> Option<Id<Entry>> {
        self.set_aside
    }

    pub(crate) fn can_undo(&self, change: ChangeRef) -> bool {
        self.builder.changes.undoable.contains(&change)
    }

    pub(crate) fn is_undone(&self, change: ChangeRef) -> bool {
        self.builder.changes.is_undone.get(&change) == Some(&true)
    }

    pub(crate) fn can_redo(&self, notice: Id<Entry>) -> bool {
        self.builder
            .changes
            .undos
            .get(&notice)
            .is_some_and(|changes| changes.iter().any(|change| self.is_undone(*change)))
    }

    pub(crate) fn recapped(&self, recap: Id<Entry>) -> Option<&[ChangeRef]> {
        self.builder.changes.recapped.get(&recap).map(Vec::as_slice)
    }

    pub(crate) fn reviewed(&self, file: Key) -> Option<&[ChangeRef]> {
        self.builder.changes.reviewed.get(&file).map(Vec::as_slice)
    }

    /// Of a file that the chat has read or changed.
    pub(crate) fn path_of(&self, name: &str) -> Option<&Path> {
        self.builder.changes.files.get(name).map(PathBuf::as_path)
    }

    pub(crate) fn on_turn_event(&mut self, event: Event) {
        match event {
            Event::Began => {
                self.turn = Some(Turn::default());
                self.set_status(Some(Phase::Requesting));
            }
            // Its card says what is being waited for.
            Event::Phase(Phase::Calling(call)) if tool::kind(&call.name) == tool::Kind::Question => {
                self.set_status(None)
            }
            Event::Phase(Phase::Calling(call)) => {
                let title = self.builder.call_title(&call.id, &call.name, t!("status-running"));
                self.set_status(None);
                let section = self.content.push(Section::streaming(Role::Fold(busy(title)), Syntax::Verbatim));
                if let Some(turn) = &mut self.turn {
                    turn.tool = Some(section);
                }
            }
            Event::Phase(Phase::Reading { percent: 100 }) => self.set_status(Some(Phase::Requesting)),
            Event::Phase(Phase::Copying { percent: 100 }) => self.set_status(None),
            Event::Phase(phase) => self.set_status(Some(phase)),
            Event::ToolOutput(text) => {
                if let Some(section) = self.turn.as_ref().and_then(|turn| turn.tool) {
                    if self.content.source(section) == Some("") {
                        self.content.open(section);
                    }
                    self.content.write(section, &text);
                }
            }
            // It was read from the store before its event came.
            Event::Added(entry) if self.last.as_ref().is_some_and(|last| last.entry == entry) => {}
            Event::Added(entry) => {
                self.has_gap |= entry.parent != self.last.as_ref().map(|last| last.entry.id);
                self.end_tool();
                self.add(entry);
            }
            Event::Amended(entry) => {
                if let Some(section) = self.last.as_ref().and_then(|last| last.first_section) {
                    self.content.truncate(section);
                }
                self.add(entry);
            }
            Event::Continued(cut, entry) => {
                if let Some(section) = self.content.section(Key::Answer(cut.to_bits())) {
                    self.content.truncate(section);
                }
                // What the builder has noted since the old answer is put right by reading anew.
                (self.last, self.has_gap) = (Some(Shown { entry: entry.clone(), first_section: None }), true);
                if let Body::Answer(answer) = &entry.body {
                    self.say(&answer.text);
                }
            }
            Event::Thinking(text) => self.think(&text),
            Event::Text(text) => self.say(&text),
            Event::TextWasThinking => {
                let Some(section) = self.turn.as_mut().and_then(|turn| turn.text.take()) else { return };
                let text = self.content.source(section).unwrap_or_default().to_owned();
                self.content.truncate(section);
                self.think(&text);
            }
            Event::Answered(entry) => self.finish(entry),
            Event::Ended(_) => {
                self.end_tool();
                self.turn = None;
                self.show_status();
            }
            Event::Refused(..) | Event::Connected(..) | Event::Usage(_) | Event::ReportUsage(_) | Event::Asked(..) => {}
        }
    }

    pub(crate) fn show_status(&mut self) {
        let status = self.turn.as_ref().and_then(|turn| turn.status.as_ref()).map(|(phase, since)| match phase {
            Phase::LoadingModel => busy(t!("loading-model")),
            Phase::Requesting | Phase::Calling(_) => busy(String::new()),
            Phase::Compressing { percent: 0 } => busy(t!("compressing")),
            Phase::Compressing { percent } => {
                busy(format!("{} {}", t!("compressing"), t!("percent", amount = percent)))
            }
            Phase::Reading { percent } => busy(format!("{} {}", t!("reading-prompt"), t!("percent", amount = percent))),
            Phase::Copying { percent } => busy(format!("{} {}", t!("copying"), t!("percent", amount = percent))),
            Phase::Waiting(wait) => heading(
                Icon::Clock,
                Wait { duration: wait.duration.saturating_sub(since.elapsed()), ..*wait }.worded(),
                Tone::Warning,
            ),
        });
        self.content.set_status(status.map(Section::note));
    }

    fn set_status(&mut self, phase: Option<Phase>) {
        if let Some(turn) = &mut self.turn {
            turn.status = phase.map(|phase| (phase, Instant::now()));
        }
        self.show_status();
    }

    fn add(&mut self, entry: Arc<Entry>) {
        // An answer is announced before its figures are drawn.
        if let Body::ToolResult(result) = &entry.body {
            for art in &result.arts {
                self.content.describe_figure(Figure::Art(art.number), vec![art.title().into()]);
            }
        }
        let names = |changes: &sections::Changes| changes.files.len() + changes.sources.len();
        let before = names(&self.builder.changes);
        let sections = self.builder.sections(Entry::clone(&entry));
        if names(&self.builder.changes) > before {
            self.link_files();
        }
        self.last = Some(Shown { entry, first_section: None });
        self.push_all(sections);
    }

    fn link_files(&mut self) {
        let sections::Changes { files, sources, .. } = &self.builder.changes;
        self.content.add_names(files.keys().zip(files.keys()).chain(sources));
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
        let Some(Turn { thoughts: open, .. }) = self.turn else { return };
        let section = open.unwrap_or_else(|| {
            self.begin(Section::streaming(Role::Fold(busy(t!("thinking-now"))), Syntax::Markdown).in_run(Stride::Aside))
        });
        if let Some(turn) = &mut self.turn {
            turn.thoughts = Some(section);
        }
        self.content.write(section, text);
    }

    fn say(&mut self, text: &str) {
        let Some(Turn { text: open, .. }) = self.turn else { return };
        if open.is_none() && text.trim().is_empty() {
            return;
        }
        let Some(Entry { id, body: Body::Answer(answer), .. }) = self.last.as_ref().map(|last| &*last.entry) else {
            return;
        };
        let (key, syntax) = (Key::Answer(id.to_bits()), Syntax::Illustrated(answer.arts));
        self.end_thinking();
        let section = open.unwrap_or_else(|| {
            self.begin(
                Section::streaming(Role::Answer { caption: String::new(), details: String::new() }, syntax).keyed(key),
            )
        });
        if let Some(turn) = &mut self.turn {
            turn.text = Some(section);
        }
        self.content.write(section, text);
    }

    fn begin(&mut self, section: Section) -> SectionId {
        self.set_status(None);
        self.push(section)
    }

    fn end_thinking(&mut self) {
        if let Some(section) = self.turn.as_mut().and_then(|turn| turn.thoughts.take()) {
            self.content.finish(section, sections::thoughts());
        }
    }

    /// Its result takes the place of a running tool.
    fn end_tool(&mut self) {
        if let Some(section) = self.turn.as_mut().and_then(|turn| turn.tool.take()) {
            self.content.truncate(section);
        }
    }

    fn finish(&mut self, entry: Arc<Entry>) {
        let Body::Answer(answer) = &entry.body else { return };
        self.end_thinking();
        let role = self.builder.note_answer(answer, entry.at);
        if let Some(section) = self.turn.as_mut().and_then(|turn| turn.text.take()) {
            self.content.finish(section, role);
        }
        self.push_all(sections::end_note(answer));
        if let Some(last) = &mut self.last {
            last.entry = entry.clone();
        }
    }
}

fn busy(title: String) -> Heading {
    Heading { sign: Sign::Spinner, title, tone: Tone::Quiet }
}

/// What an answer may call a file: by its whole path, by its own name, or as a tool call did.
fn names(path: &Path, given: Option<String>) -> impl Iterator<Item = (String, PathBuf)> + use<'_> {
    let own =
        [Some(path.as_os_str()), path.file_name()].into_iter().filter_map(|name| Some(name?.to_str()?.to_owned()));
    own.chain(given).map(|name| (name, path.into()))
}
