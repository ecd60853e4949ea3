//! Compares two versions of a file.

use std::borrow::Cow;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{ChangeTag, DiffOp, DiffTag, TextDiff};

use super::text::{self, Text};
use crate::chat::change::Snapshot;
use crate::chat::diff::{Diff, Line, LineKind, tally};

/// Of removed lines, and of added ones.
const MAX_LINES: usize = 200;
const CONTEXT_LINES: usize = 3;
const LINE_BYTES: usize = 500;
/// A replaced block with more text than this gets no marks on its words.
const MAX_MARKED_BYTES: usize = 1 << 20;
/// After this the diff is still right, but no longer the shortest.
const PATIENCE: Duration = Duration::from_millis(500);

/// Each side is a snapshot, and its bytes if it is a file that was read.
pub(crate) fn between(before: (&Snapshot, Option<&[u8]>), after: (&Snapshot, Option<&[u8]>)) -> Diff {
    let compare = || {
        let (old, new) = (comparable(before)?, comparable(after)?);
        let old = Text::new(&old)?;
        let new = Text::new(&new)?.following(&old);
        let (old_text, new_text) = (old.whole(), new.whole());
        let old_lines = Vec::from_iter(old_text.split_inclusive(old.separator()));
        Some(of_lines(&old_lines, &Vec::from_iter(new_text.split_inclusive(new.separator()))))
    };
    compare().unwrap_or_else(Diff::not_compared)
}

fn of_lines(old: &[&str], new: &[&str]) -> Diff {
    let compared = TextDiff::configure().timeout(PATIENCE).diff_slices(old, new);
    let mut diff = Diff::default();
    for op in compared.ops().iter().filter(|op| op.tag() != DiffTag::Equal) {
        diff.removed += op.old_range().len();
        diff.added += op.new_range().len();
        let changed = if op.new_range().is_empty() { op.old_range() } else { op.new_range() };
        let (first, last) = diff.range.unwrap_or((usize::MAX, 0));
        diff.range = Some((first.min(changed.start + 1), last.max(changed.end)));
    }

    let deadline = Instant::now() + PATIENCE;
    for hunk in compared.grouped_ops(CONTEXT_LINES) {
        if !diff.lines.is_empty() {
            diff.lines.push(Line::new(LineKind::Gap, 0, "", Vec::new()));
        }
        for op in hunk {
            let (tag, mut removed, mut added) = op.as_tag_tuple();
            if tag == DiffTag::Equal {
                diff.lines.extend(unmarked(LineKind::Context, new, added));
                continue;
            }
            let shown = tally(&diff.lines);
            removed.end = removed.end.min(removed.start + MAX_LINES - shown.0);
            added.end = added.end.min(added.start + MAX_LINES - shown.1);
            let is_cut = removed != op.old_range() || added != op.new_range();
            let bytes: usize = old[removed.clone()].iter().chain(&new[added.clone()]).map(|line| line.len()).sum();
            if removed.is_empty() || added.is_empty() || bytes > MAX_MARKED_BYTES {
                diff.lines.extend(unmarked(LineKind::Removed, old, removed));
                diff.lines.extend(unmarked(LineKind::Added, new, added));
            } else {
                diff.lines.extend(marked(&compared, removed, added, deadline));
            }
            if is_cut {
                return diff;
            }
        }
    }
    diff
}

impl Line {
    /// Drops the line end, and shortens a long line around its first mark.
    fn new(kind: LineKind, number: usize, line: &str, marked: Vec<Range<usize>>) -> Self {
        let line = line.trim_end_matches(['\r', '\n']);
        let window = text::window(line, marked.first().map_or(0, |mark| mark.start), LINE_BYTES);
        let lead = if window.start > 0 { '…'.len_utf8() } else { 0 };
        let moved = |at: usize| at.clamp(window.start, window.end) - window.start + lead;
        let marked = marked.iter().map(|mark| moved(mark.start)..moved(mark.end)).filter(|mark| !mark.is_empty());
        Self { kind, number, marked: marked.collect(), text: text::excerpt(line, window) }
    }
}

fn comparable<'a>((snapshot, bytes): (&Snapshot, Option<&'a [u8]>)) -> Option<Cow<'a, [u8]>> {
    match snapshot {
        Snapshot::Absent | Snapshot::Folder { .. } => Some(Cow::default()),
        Snapshot::File { .. } => bytes.map(Cow::from),
        Snapshot::Link(target) => Some(format!("→ {}", target.display()).into_bytes().into()),
        Snapshot::Unknown => None,
    }
}

fn unmarked(kind: LineKind, lines: &[&str], range: Range<usize>) -> impl Iterator<Item = Line> {
    range.map(move |index| Line::new(kind, index + 1, lines[index], Vec::new()))
}

fn marked(compared: &TextDiff<'_, '_, str>, old: Range<usize>, new: Range<usize>, deadline: Instant) -> Vec<Line> {
    let op = DiffOp::Replace { old_index: old.start, old_len: old.len(), new_index: new.start, new_len: new.len() };
    let lines = compared.iter_inline_changes_deadline(&op, Some(deadline)).map(|change| {
        let (mut text, mut marked) = (String::new(), Vec::<Range<usize>>::new());
        for &(is_changed, piece) in change.values() {
            let start = text.len();
            text += piece;
            match marked.last_mut() {
                _ if !is_changed => {}
                Some(last) if last.end == start => last.end = text.len(),
                _ => marked.push(start..text.len()),
            }
        }
        let (kind, index) = match change.tag() {
            ChangeTag::Delete => (LineKind::Removed, change.old_index()),
            ChangeTag::Insert | ChangeTag::Equal => (LineKind::Added, change.new_index()),
        };
        Line::new(kind, index.map_or(0, |index| index + 1), &text, marked)
    });
    lines.collect()
}

#[cfg(test)]
mod tests;
