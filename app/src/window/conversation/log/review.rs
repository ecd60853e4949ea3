//! The end of a response: its charts, its sources, and all its changes, file by file.

use std::sync::Arc;

use waggle_core::chat::change::{self, ChangeRef, FileChange, Snapshot};
use waggle_core::chat::diff::{self as stored, LineKind};
use waggle_core::chat::entry::Recap;
use waggle_core::chat::{Entry, Id, source};
use waggle_markup::markdown::Syntax;
use waggle_widgets::Icon;
use waggle_widgets::embed::{Change, Diff, Embed, Figure, Key};
use waggle_widgets::transcript::{Role, Section, Stride, Tone};

use super::sections::{Builder, heading};
use crate::i18n::t;

/// Of one call or one review. Undo all lists the rest.
pub(super) const MOST_DIFFS: usize = 200;
/// Further files are folded into one line.
const FILES_IN_SIGHT: usize = 6;

impl Builder {
    pub(super) fn recap_sections(&mut self, id: Id<Entry>, recap: Recap) -> Vec<Section> {
        let mut sections = Vec::new();
        if !recap.unplaced.is_empty() {
            let figures = recap.unplaced.iter().map(|number| Embed::Figure(Figure::Art(*number))).collect();
            sections.push(Section::new(Role::Bare, Syntax::Plain, String::new()).with(figures, Vec::new()));
        }
        if !recap.sources.is_empty() {
            let role = Role::Card(heading(Icon::Book, t!("sources"), Tone::Quiet));
            sections.push(Section::new(role, Syntax::Markdown, source::markdown(&recap.sources, crate::words::spot)));
        }
        let made = std::mem::take(&mut self.unreviewed);
        if recap.files > 0 {
            let title = heading(Icon::Diff, t!("recap-files", count = recap.files), Tone::Warning);
            sections.push(Section::note(title).keyed(Key::Note(id.to_bits())));
            let files = change::by_subject(made.iter().map(|(made, change)| (*made, change)));
            for (index, changes) in files.iter().enumerate().take(MOST_DIFFS) {
                let key = Key::File(id.to_bits(), index);
                sections.push(
                    file_section(Key::Diff(id.to_bits(), index), changes, &recap).in_run(stride(index)).keyed(key),
                );
                if changes.iter().any(|(_, change)| change.can_be_undone()) {
                    self.changes.reviewed.insert(key, changes.iter().map(|(made, _)| *made).collect());
                }
            }
        }
        if !recap.changes.is_empty() {
            self.standing.recap = Some(id);
            self.changes.recapped.insert(id, recap.changes);
        }
        sections
    }
}

fn stride(index: usize) -> Stride {
    match index.checked_sub(FILES_IN_SIGHT) {
        None => Stride::Alone,
        Some(0) => Stride::First,
        Some(more) => Stride::Next(heading(Icon::File, t!("recap-more-files", count = (more + 1)), Tone::Quiet).into()),
    }
}

/// One diff if it is known what the changes come to, and else each of them. `key` is for the diffs.
fn file_section(key: Key, changes: &[(ChangeRef, &FileChange)], recap: &Recap) -> Section {
    let ((_, first), (made_last, last)) = (changes[0], changes[changes.len() - 1]);
    let diffs = match recap.overall.iter().find(|(made, _)| *made == made_last) {
        Some((_, overall)) => vec![(first, last, overall)],
        None if first.repository().is_some() => vec![(first, last, &first.diff)],
        None => changes.iter().map(|(_, change)| (*change, *change, &change.diff)).collect(),
    };
    let (added, removed) = diffs.iter().fold((0, 0), |sum, (.., diff)| (sum.0 + diff.added, sum.1 + diff.removed));
    let counts = (added + removed > 0).then(|| format!("+{added} −{removed}"));
    let facts = [Some(last.subject().1.to_owned()), fate(first, last), counts];
    let role = Role::Fold(heading(Icon::File, Vec::from_iter(facts.into_iter().flatten()).join(" · "), Tone::Quiet));

    let embeds = diffs.into_iter().map(|(first, last, lines)| diff(key, first, last, lines));
    Section::new(role, Syntax::Plain, String::new()).with(Vec::new(), embeds.collect())
}

fn fate(first: &FileChange, last: &FileChange) -> Option<String> {
    match (&first.before, &last.after) {
        _ if first.repository().is_some() => None,
        (_, Snapshot::Absent) => Some(t!("diff-deleted")),
        (Snapshot::Absent, _) => Some(t!("diff-new")),
        _ => None,
    }
}

/// From before `first` to after `last`.
pub(super) fn diff(key: Key, first: &FileChange, last: &FileChange, lines: &stored::Diff) -> Embed {
    if last.repository().is_some() {
        return Embed::Diff(Arc::new(Diff::new(key, last.subject().1.into(), Some(t!("diff-repository")))));
    }
    let place = fate(first, last).or(lines.range.map(|(first, last)| {
        if first == last { t!("diff-line", line = first) } else { t!("diff-lines", first = first, last = last) }
    }));
    let summary = match lines.omitted() {
        _ if lines.is_binary => Some(t!("diff-binary")),
        (0, 0) => None,
        (removed, added) => Some(t!("diff-more", removed = removed, added = added)),
    };
    let mut diff = Diff::new(key, place.map_or(last.name.clone(), |place| format!("{} · {place}", last.name)), summary);
    for line in &lines.lines {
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
