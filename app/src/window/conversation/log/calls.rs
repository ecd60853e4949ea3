//! Tool calls as sections, and the line that sums up a run of them.

use std::collections::{BTreeMap, HashSet};

use waggle_core::chat::change::{Author, ChangeRef};
use waggle_core::chat::entry::{Outcome, ToolCall, ToolResult};
use waggle_core::chat::{Entry, Id};
use waggle_core::tool::{self, Deed};
use waggle_markup::markdown::Syntax;
use waggle_widgets::Icon;
use waggle_widgets::embed::{Embed, Figure, Key};
use waggle_widgets::transcript::{Heading, Role, Section, Stride, Tone};

use super::review::{MOST_DIFFS, diff};
use super::sections::{Builder, Resumption, heading};
use crate::i18n::t;
use crate::words;

/// The calls since anything else was shown.
#[derive(Debug, Clone, Default)]
pub(super) struct Run {
    calls: usize,
    failed: usize,
    /// What each deed was done to: a file, or else the call itself.
    deeds: BTreeMap<Deed, HashSet<String>>,
}

impl Run {
    fn add(&mut self, result: &ToolResult, call: Option<&ToolCall>) -> Stride {
        self.calls += 1;
        let changed = result.changes.iter().filter(|change| !change.is_of_folder());
        for change in changed {
            self.deeds.entry(Deed::Changed).or_default().insert(change.subject().1.into());
        }
        match (result.outcome, tool::deed(&result.name)) {
            (Outcome::Ok, Deed::Changed) => {}
            (Outcome::Ok, deed) => {
                let file = call.filter(|_| deed == Deed::Read).and_then(tool::subject);
                self.deeds.entry(deed).or_default().insert(file.unwrap_or_else(|| self.calls.to_string()));
            }
            _ => self.failed += 1,
        }
        if self.calls == 1 { Stride::First } else { Stride::Next(self.heading().into()) }
    }

    fn heading(&self) -> Heading {
        let mut facts = vec![t!("recap-calls", count = self.calls)];
        // Early in the line, which is cut off in a narrow window.
        if self.failed > 0 {
            facts.push(t!("recap-failed", count = self.failed));
        }
        let deeds = Vec::from_iter(self.deeds.iter().filter_map(|(deed, things)| words::deed(*deed, things.len())));
        if !deeds.is_empty() {
            facts.push(deeds.join(", "));
        }
        let (icon, tone) = if self.failed > 0 { (Icon::Alert, Tone::Warning) } else { (Icon::Tool, Tone::Quiet) };
        heading(icon, facts.join(" · "), tone)
    }
}

impl Builder {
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

    pub(super) fn result_sections(&mut self, id: Id<Entry>, result: ToolResult) -> Vec<Section> {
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
        let call = self.calls.iter().find(|call| call.id == result.call);
        // A picture is to be seen, and a call that is not over will be shown anew.
        let is_step = !is_picture && matches!(result.outcome, Outcome::Ok | Outcome::Error);
        let stride = if is_step { self.run.add(&result, call) } else { Stride::Alone };
        self.tasks = result.tasks.unwrap_or(std::mem::take(&mut self.tasks));
        self.changes
            .files
            .extend(result.seen.iter().flat_map(|seen| super::names(&seen.path, call.and_then(tool::subject))));

        self.changes
            .sources
            .extend(result.sources.iter().map(|it| (format!("[{}]", it.number), it.address.to_string())));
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
        let diffs = shown
            .take(MOST_DIFFS)
            .map(|(index, change)| diff(Key::Diff(id.to_bits(), index), change, change, &change.diff));
        let section = Section::new(role, Syntax::Verbatim, text).with(
            Vec::new(),
            diffs.chain(result.arts.iter().map(|art| Embed::Figure(Figure::Art(art.number)))).collect(),
        );
        for (index, change) in result.changes.into_iter().enumerate() {
            if !change.is_of_folder() && change.repository().is_none() {
                self.changes.files.extend(super::names(&change.path, Some(change.name.clone())));
            }
            self.unreviewed.push((ChangeRef { entry: id, index }, change));
        }
        if is_picture { section.opened() } else { section.in_run(stride) }
    }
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
