//! From entries to sections of the transcript.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use waggle_core::chat::change::{Author, ChangeRef, FileChange, Snapshot};
use waggle_core::chat::diff::LineKind;
use waggle_core::chat::entry::{Answer, Body, End, Message, Notice, Outcome, Recap, ToolCall, ToolResult, Usage};
use waggle_core::chat::task::Task;
use waggle_core::chat::{Entry, Id, source};
use waggle_widgets::Icon;
use waggle_widgets::embed::{Change, Chip, Diff, Embed, Figure, Key};
use waggle_widgets::markdown::Syntax;
use waggle_widgets::transcript::{Heading, Role, Section, Sign, Tone};

use super::folded::Folded;
use crate::i18n::t;
use crate::window::exercise;
use crate::words::{self, Worded};
use waggle_core::chat::learning::{Exercise, Grader, Lesson, Verdict};
use waggle_core::chat::plan::Plan;
use waggle_core::tool;

/// Of one call. Undo all lists the rest.
const MOST_DIFFS: usize = 200;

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
    /// Each with its card.
    pub verdicts: HashMap<Id<Entry>, (Id<Exercise>, Verdict)>,
}

/// What a chat that ends without an answer can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Resumption {
    Retry,
    Continue,
}

impl Builder {
    pub(crate) fn sections(&mut self, entry: Entry) -> Vec<Section> {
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
                message_sections(id, message)
            }
            Body::Answer(answer) => {
                self.note_answer(&answer);
                self.standing.answer = Some(id);
                let (role, end, syntax) = (answer_role(&answer), end_note(&answer), Syntax::Illustrated(answer.arts));
                let thinking = (!answer.thinking.trim().is_empty())
                    .then(|| Section::new(thoughts(), Syntax::Markdown, answer.thinking));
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
                vec![Section::note(heading(icon, notice.worded(), tone)).keyed(note)]
            }
        }
    }

    pub(crate) fn note_answer(&mut self, answer: &Answer) {
        self.calls.clone_from(&answer.calls);
        self.usage = answer.usage.or(self.usage);
        self.resumption = match answer.end {
            End::Streaming => None,
            _ if !answer.calls.is_empty() => Some(Resumption::Continue),
            _ if answer.end == End::Interrupted || answer.text.trim().is_empty() => Some(Resumption::Retry),
            _ => None,
        };
    }

    /// The tool's name, what it works on, its place among the calls that came together, and its status.
    pub(crate) fn call_title(&self, id: &str, name: &str, status: String) -> String {
        let position = self.calls.iter().position(|call| call.id == id);
        let subject = position.and_then(|at| tool::subject(&self.calls[at])).map(|subject| {
            let shown: String = subject.lines().next().unwrap_or_default().chars().take(44).collect();
            format!("{shown}{}", if shown.len() < subject.len() { "…" } else { "" })
        });
        let count = position.filter(|_| self.calls.len() > 1).map(|at| format!("{}/{}", at + 1, self.calls.len()));
        [count, Some(name.to_owned()), subject, Some(status)].into_iter().flatten().collect::<Vec<_>>().join(" · ")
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

    fn result_sections(&mut self, id: Id<Entry>, result: ToolResult) -> Vec<Section> {
        let note = Key::Note(id.to_bits());
        match (tool::kind(&result.name), result.outcome) {
            (tool::Kind::Question, Outcome::Ok) => {
                let role = Role::Card(heading(Icon::Question, t!("your-answers"), Tone::Quiet));
                vec![Section::new(role, Syntax::Markdown, result.text.replace("\n→", "  \n→")).keyed(note)]
            }
            (tool::Kind::Exercise, Outcome::Error) => {
                vec![Section::note(heading(Icon::Alert, t!("exercise-refused"), Tone::Quiet))]
            }
            // The exercise's card stands for it.
            (tool::Kind::Exercise, _) => Vec::new(),
            (_, Outcome::Interrupted) => {
                // A file tool's change is stored before it is made, and a command's are found afterwards.
                let is_announced = result.changes.iter().any(|change| change.author == Author::Waggle);
                let said = if is_announced { t!("change-interrupted") } else { t!("command-interrupted") };
                let warning = Section::note(heading(Icon::Alert, said, Tone::Warning));
                vec![self.tool_section(id, result).keyed(note), warning]
            }
            _ => vec![self.tool_section(id, result).keyed(note)],
        }
    }

    fn tool_section(&mut self, id: Id<Entry>, result: ToolResult) -> Section {
        let (icon, status, tone) = match result.outcome {
            Outcome::Ok => (tool_icon(&result), t!("status-ok"), Tone::Quiet),
            Outcome::Error => (Icon::Alert, t!("status-error"), Tone::Failure),
            Outcome::Running => (Icon::Clock, t!("status-running"), Tone::Quiet),
            Outcome::Interrupted => (Icon::Alert, t!("status-interrupted"), Tone::Failure),
        };
        self.resumption = match result.outcome {
            Outcome::Running => None,
            _ => self.resumption.or(Some(Resumption::Continue)),
        };
        let is_picture = result.pictures().next().is_some();
        let role = Role::Fold(heading(icon, self.call_title(&result.call, &result.name, status), tone));
        let undoable = result.changes.iter().enumerate().filter(|(_, change)| change.can_be_undone());
        self.changes.undoable.extend(undoable.map(|(index, _)| ChangeRef { entry: id, index }));
        self.tasks = result.tasks.unwrap_or(std::mem::take(&mut self.tasks));

        let call = self.calls.iter().find(|call| call.id == result.call);
        self.standing.art = result.arts.last().map(|art| art.number).or(self.standing.art);
        let kind = tool::kind(&result.name);
        let text = match call {
            Some(call) if kind == tool::Kind::Command => {
                let command = tool::subject(call).unwrap_or_else(|| arguments(call));
                match result.outcome {
                    // The text of a result that never came is for the model.
                    Outcome::Running | Outcome::Interrupted => format!("$ {command}"),
                    Outcome::Ok | Outcome::Error => format!("$ {command}\n{}", result.text),
                }
            }
            // The diff or the picture says it all.
            _ if !result.changes.is_empty() || (is_picture && kind == tool::Kind::Screenshot) => String::new(),
            Some(call) => format!("{}\n\n{}", arguments(call), result.text),
            None => result.text,
        };
        let mut subjects = HashSet::new();
        let changes = result.changes.iter().enumerate();
        let shown = changes.filter(|(_, change)| !change.is_of_folder() && subjects.insert(change.subject().0));
        let diffs = shown.take(MOST_DIFFS).map(|(index, change)| diff(Key::Diff(id.to_bits(), index), change));
        let section = Section::new(role, Syntax::Verbatim, text).with(
            Vec::new(),
            diffs.chain(result.arts.iter().map(|art| Embed::Figure(Figure::Art(art.number)))).collect(),
        );
        if is_picture { section.opened() } else { section }
    }

    fn recap_sections(&mut self, id: Id<Entry>, recap: Recap) -> Vec<Section> {
        let mut sections = Vec::new();
        if !recap.unplaced.is_empty() {
            let figures = recap.unplaced.iter().map(|number| Embed::Figure(Figure::Art(*number))).collect();
            sections.push(Section::new(Role::Bare, Syntax::Plain, String::new()).with(figures, Vec::new()));
        }
        if !recap.sources.is_empty() {
            let role = Role::Card(heading(Icon::Globe, t!("sources"), Tone::Quiet));
            sections.push(Section::new(role, Syntax::Markdown, source::markdown(&recap.sources)));
        }
        if recap.calls > 1 || recap.files > 0 {
            let mut facts = vec![t!("recap-calls", count = recap.calls)];
            if recap.failed > 0 {
                facts.push(t!("recap-failed", count = recap.failed));
            }
            if recap.files > 0 {
                facts.push(t!("recap-files", count = recap.files));
            }
            let (icon, tone) = if recap.files > 0 { (Icon::Diff, Tone::Warning) } else { (Icon::Tool, Tone::Quiet) };
            sections.push(Section::note(heading(icon, facts.join(" · "), tone)).keyed(Key::Note(id.to_bits())));
        }
        if !recap.changes.is_empty() {
            self.standing.recap = Some(id);
            self.changes.recapped.insert(id, recap.changes);
        }
        sections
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
        Section::new(Role::User, Syntax::Plain, message.text).with(chips, Vec::new()).keyed(Key::Message(id.to_bits()));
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

fn diff(key: Key, change: &FileChange) -> Embed {
    if change.repository().is_some() {
        return Embed::Diff(Arc::new(Diff::new(key, change.subject().1.into(), Some(t!("diff-repository")))));
    }
    let place = match (&change.before, &change.after, change.diff.range) {
        (Snapshot::Absent, ..) => Some(t!("diff-new")),
        (_, Snapshot::Absent, _) => Some(t!("diff-deleted")),
        (_, _, Some((first, last))) if first == last => Some(t!("diff-line", line = first)),
        (_, _, range) => range.map(|(first, last)| t!("diff-lines", first = first, last = last)),
    };
    let summary = match change.diff.omitted() {
        _ if change.diff.is_binary => Some(t!("diff-binary")),
        (0, 0) => None,
        (removed, added) => Some(t!("diff-more", removed = removed, added = added)),
    };
    let mut diff =
        Diff::new(key, place.map_or(change.name.clone(), |place| format!("{} · {place}", change.name)), summary);
    for line in &change.diff.lines {
        let kind = match line.kind {
            LineKind::Context => Change::None,
            LineKind::Removed => Change::Removed,
            LineKind::Added => Change::Added,
            LineKind::Gap => Change::Gap,
        };
        diff.push(kind, line.number, &line.text, &line.marked);
    }
    Embed::Diff(Arc::new(diff))
}

/// On one line if they are short.
fn arguments(call: &ToolCall) -> String {
    match serde_json::from_str::<serde_json::Value>(&call.arguments) {
        Ok(arguments) if call.arguments.len() > 72 => format!("{arguments:#}"),
        _ => call.arguments.clone(),
    }
}

fn tool_icon(result: &ToolResult) -> Icon {
    if result.changes.iter().any(|change| !change.is_of_folder()) {
        return Icon::Diff;
    }
    match tool::icon(&result.name) {
        tool::Icon::Tool => Icon::Tool,
        tool::Icon::Terminal => Icon::Terminal,
        tool::Icon::Chart => Icon::Chart,
        tool::Icon::Plan => Icon::Target,
        tool::Icon::Tasks => Icon::Tasks,
        tool::Icon::Web => Icon::Globe,
        tool::Icon::Skill => Icon::Sparkles,
    }
}

pub(crate) fn answer_role(answer: &Answer) -> Role {
    let model = answer.model.as_ref().map(|model| model.model.clone());
    let speed = answer.tokens_per_second.map(|speed| t!("tokens-per-second", count = (speed.round().max(1.0) as u32)));
    Role::Answer { caption: Vec::from_iter(model.into_iter().chain(speed)).join(" · ") }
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
