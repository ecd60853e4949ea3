//! From entries to sections of the transcript.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use waggle_core::chat::change::{ChangeRef, FileChange};
use waggle_core::chat::entry::{Answer, Body, End, Message, Notice, ToolCall, Usage};
use waggle_core::chat::learning::{Exercise, Grader, Lesson, Verdict};
use waggle_core::chat::plan::Plan;
use waggle_core::chat::task::Task;
use waggle_core::chat::{Entry, Id};
use waggle_markup::markdown::Syntax;
use waggle_widgets::Icon;
use waggle_widgets::embed::{Chip, Embed, Figure, Key};
use waggle_widgets::transcript::{Heading, Role, Section, Sign, Stride, Tone};

use super::calls::Run;
use super::caption::Spent;
use super::folded::Folded;
use crate::i18n::t;
use crate::window::exercise;
use crate::words::{self, Worded};

/// Goes through a branch in order, and remembers what later entries and the window need of it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Builder {
    /// Of the last answer, since a result is shown together with its call.
    pub calls: Vec<ToolCall>,
    pub tasks: Vec<Task>,
    pub usage: Option<Usage>,
    pub resumption: Option<Resumption>,
    /// Of open tasks, in this response. It is shown once.
    has_reminded: bool,
    pub changes: Changes,
    pub standing: Standing,
    pub folded: Folded,
    pub(super) run: Run,
    /// Since the last recap.
    pub(super) unreviewed: Vec<(ChangeRef, FileChange)>,
    spent: Spent,
    /// Of the last message.
    day: Option<Date>,
}

/// The latest of each kind.
#[derive(Debug, Clone, Default)]
pub(crate) struct Standing {
    pub plan: Option<Plan>,
    pub lesson: Option<Lesson>,
    pub message: Option<Id<Entry>>,
    pub answer: Option<Id<Entry>>,
    pub recap: Option<Id<Entry>>,
    pub undo: Option<Id<Entry>>,
    pub verdict: Option<(Id<Exercise>, Verdict)>,
    pub art: Option<u32>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Changes {
    pub undoable: HashSet<ChangeRef>,
    /// Of those that have been undone at some time.
    pub is_undone: HashMap<ChangeRef, bool>,
    /// What each Undo that can be redone has taken back.
    pub undos: HashMap<Id<Entry>, Vec<ChangeRef>>,
    pub recapped: HashMap<Id<Entry>, Vec<ChangeRef>>,
    /// The changes to each file of a review.
    pub reviewed: HashMap<Key, Vec<ChangeRef>>,
    /// The files that the chat has read or changed, by the names that an answer may have for them.
    pub files: HashMap<String, PathBuf>,
    /// Their addresses, by the `[1]` that an answer cites.
    pub sources: HashMap<String, String>,
    /// Each with its card.
    pub verdicts: HashMap<Id<Entry>, (Id<Exercise>, Verdict)>,
}

/// What a chat that ends without an answer can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resumption {
    Retry,
    /// With the next request.
    Continue,
    /// With the answer that was cut off.
    GoOn,
}

impl Builder {
    pub(crate) fn sections(&mut self, entry: Entry) -> Vec<Section> {
        let date = self.date_before(&entry);
        // A new version of the answer would leave behind what has come since.
        self.resumption.take_if(|it| *it == Resumption::GoOn && !matches!(entry.body, Body::Recap(_)));
        let sections = Vec::from_iter(date.into_iter().chain(self.own_sections(entry)));
        if !sections.iter().all(Section::is_in_run) {
            self.run = Run::default();
        }
        sections
    }

    /// Above a message that is the first of its day.
    pub(crate) fn date_before(&mut self, entry: &Entry) -> Option<Section> {
        let day = entry.body.message()?.day.unwrap_or_else(|| TimeZone::system().to_datetime(entry.at).date());
        let is_new = self.day.replace(day).is_some_and(|before| before != day);
        is_new.then(|| Section::new(Role::Divider(words::date(day)), Syntax::Plain, String::new()))
    }

    fn own_sections(&mut self, entry: Entry) -> Vec<Section> {
        let (id, note) = (entry.id, Key::Note(entry.id.to_bits()));
        self.folded.push(&entry);
        match entry.body {
            Body::Plan(plan) => {
                self.standing.plan = Some(plan);
                Vec::new()
            }
            Body::Lesson(lesson) => vec![self.lesson_section(id, lesson).keyed(note)],
            Body::Reminder(_) => Vec::new(),
            Body::Notice(Notice::OpenTasks(_)) if std::mem::replace(&mut self.has_reminded, true) => Vec::new(),
            Body::User(message) => {
                (self.standing.message, self.standing.answer, self.has_reminded) = (Some(id), None, false);
                (self.tasks, self.resumption) = (Vec::new(), Some(Resumption::Retry));
                (self.spent, self.unreviewed) = (Spent::default(), Vec::new());
                let links =
                    message.links.iter().flat_map(|link| super::names(&link.seen.path, Some(link.name.clone())));
                self.changes.files.extend(links);
                message_sections(id, message)
            }
            Body::Answer(answer) => {
                self.standing.answer = Some(id);
                let (role, end, syntax) =
                    (self.note_answer(&answer, entry.at), end_note(&answer), Syntax::Illustrated(answer.arts));
                let thinking = (!answer.thinking.trim().is_empty())
                    .then(|| Section::new(thoughts(), Syntax::Markdown, answer.thinking).in_run(Stride::Aside));
                let text = (!answer.text.trim().is_empty())
                    .then(|| Section::new(role, syntax, answer.text).keyed(Key::Answer(id.to_bits())));
                [thinking, text, end].into_iter().flatten().collect()
            }
            Body::ToolResult(result) => self.result_sections(id, result),
            Body::Recap(recap) => self.recap_sections(id, recap),
            Body::Report(report) => {
                let role = Role::Fold(heading(Icon::Compress, words::compressed(&report), Tone::Warning));
                let mut text = report.text;
                if !report.carried.changed_files.is_empty() {
                    text += &format!("\n\n## {}\n{}", t!("changed-files"), report.carried.changed_files.join(", "));
                }
                vec![Section::new(role, Syntax::Markdown, text).keyed(note)]
            }
            Body::Notice(notice) => {
                let (icon, tone) = match &notice {
                    Notice::Undone { changes, replaced, .. } => {
                        self.changes.is_undone.extend(changes.iter().map(|change| (*change, true)));
                        if !replaced.is_empty() {
                            self.changes.undos.insert(id, changes.clone());
                            self.standing.undo = Some(id);
                        }
                        (Icon::Undo, Tone::Quiet)
                    }
                    Notice::Redone { changes, .. } => {
                        self.changes.is_undone.extend(changes.iter().map(|change| (*change, false)));
                        (Icon::Refresh, Tone::Quiet)
                    }
                    Notice::Lost => (Icon::Alert, Tone::Failure),
                    Notice::OpenTasks(_) => (Icon::Tasks, Tone::Quiet),
                    Notice::Overruled { .. } => (Icon::Edit, Tone::Quiet),
                    Notice::ToolsUnsupported { .. } | Notice::ReasoningDropped | Notice::Pruned { .. } => {
                        (Icon::Info, Tone::Quiet)
                    }
                    _ => (Icon::Info, Tone::Warning),
                };
                let stride = if let Notice::OpenTasks(_) = notice { Stride::Aside } else { Stride::Alone };
                vec![Section::note(heading(icon, notice.worded(), tone)).keyed(note).in_run(stride)]
            }
        }
    }

    /// Returns the role for its text.
    pub(crate) fn note_answer(&mut self, answer: &Answer, at: Timestamp) -> Role {
        if !answer.text.trim().is_empty() || end_note(answer).is_some() {
            self.run = Run::default();
        }
        self.calls.clone_from(&answer.calls);
        self.usage = answer.usage.or(self.usage);
        self.resumption = match answer.end {
            End::Streaming => None,
            _ if !answer.calls.is_empty() => Some(Resumption::Continue),
            _ if answer.is_cut_off() => Some(Resumption::GoOn),
            _ if answer.text.trim().is_empty() => Some(Resumption::Retry),
            _ => None,
        };
        let mut spent = self.spent;
        spent.add(answer);
        // One that is still arriving will come again.
        if answer.end != End::Streaming {
            self.spent = spent;
        }
        spent.role(answer, at)
    }

    fn lesson_section(&mut self, id: Id<Entry>, lesson: Lesson) -> Section {
        match lesson.verdict() {
            Some(verdict) => {
                let graded = *self.standing.verdict.insert((lesson.attempt.exercise.id(), verdict));
                if verdict.by != Grader::Learner {
                    self.changes.verdicts.insert(id, graded);
                }
            }
            // It is the learner's turn.
            None => self.resumption = None,
        }
        exercise::section(self.standing.lesson.insert(lesson))
    }
}

impl Standing {
    /// What the end of a long chat does not mention lies before it.
    pub(crate) fn complete(&mut self, earlier: Self) {
        self.plan = self.plan.take().or(earlier.plan);
        self.lesson = self.lesson.take().or(earlier.lesson);
        self.art = self.art.or(earlier.art);
    }
}

impl Changes {
    /// `other` lies before these.
    pub(crate) fn extend(&mut self, other: Self) {
        self.undoable.extend(other.undoable);
        self.is_undone = other.is_undone.into_iter().chain(self.is_undone.drain()).collect();
        self.undos.extend(other.undos);
        self.recapped.extend(other.recapped);
        self.reviewed.extend(other.reviewed);
        self.files = other.files.into_iter().chain(self.files.drain()).collect();
        self.sources.extend(other.sources);
        self.verdicts.extend(other.verdicts);
    }
}

fn message_sections(id: Id<Entry>, message: Message) -> Vec<Section> {
    let (files, texts): (Vec<_>, Vec<_>) = message.documents.into_iter().partition(|document| document.file.is_some());
    let files = files.into_iter().filter_map(|document| {
        let detail = document.file.map(|file| words::document_detail(file.kind, file.pages, !file.scans.is_empty()))?;
        Some(Chip::File { name: document.name, detail })
    });
    let images = message.images.iter().map(|image| Chip::Image(Figure::Thumbnail(image.blob.bytes())));
    let links = message.links.into_iter().map(|link| Chip::File { name: link.name, detail: t!("linked") });
    let chips: Arc<[Chip]> = images.chain(files).chain(links).collect();
    let chips = if chips.is_empty() { Vec::new() } else { vec![Embed::Chips(chips)] };

    let own =
        Section::new(Role::User, Syntax::Typed, message.text).with(chips, Vec::new()).keyed(Key::Message(id.to_bits()));
    let texts = texts.into_iter().map(|document| {
        let text = document.fault.map_or(document.text, |fault| fault.worded());
        Section::new(Role::Fold(heading(Icon::File, document.name, Tone::Quiet)), Syntax::Plain, text)
    });
    let cut = message.talk.heard_until.map(|words| {
        let title = if words.is_empty() { t!("heard-nothing") } else { t!("heard-until", words = words) };
        Section::note(heading(Icon::Speaker, title, Tone::Quiet))
    });
    cut.into_iter().chain([own]).chain(texts).collect()
}

/// An attempt that only thought is explained by the notice after it.
pub(crate) fn end_note(answer: &Answer) -> Option<Section> {
    if answer.end == End::OutputLimit && answer.text.trim().is_empty() {
        return None;
    }
    let said = words::end(answer.end)?;
    Some(Section::note(heading(Icon::Info, said, if answer.end == End::Stopped { Tone::Quiet } else { Tone::Warning })))
}

pub(crate) fn thoughts() -> Role {
    Role::Fold(heading(Icon::Brain, t!("thoughts"), Tone::Quiet))
}

pub(crate) fn heading(icon: Icon, title: String, tone: Tone) -> Heading {
    Heading { sign: Sign::Icon(icon), title, tone }
}
