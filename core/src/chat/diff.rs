//! What a change did to a file's lines, small enough to store in a chat and to draw.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    pub lines: Vec<Line>,
    /// The first and last changed line.
    pub range: Option<(usize, usize)>,
    /// In all, shown or not.
    pub removed: usize,
    pub added: usize,
    /// There are no lines to compare: a version is binary, too large or not kept, or one of very many.
    pub is_binary: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub kind: LineKind,
    /// In the old file for a removed line, 0 for a gap, else in the new file.
    pub number: usize,
    pub text: String,
    /// The changed words, as byte ranges of `text`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marked: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    Context,
    Removed,
    Added,
    /// Stands for unchanged lines between two places.
    Gap,
}

impl Diff {
    pub(crate) fn not_compared() -> Self {
        Self { is_binary: true, ..Self::default() }
    }

    /// How many removed and added lines are not among `lines`.
    pub fn omitted(&self) -> (usize, usize) {
        let (removed, added) = tally(&self.lines);
        (self.removed.saturating_sub(removed), self.added.saturating_sub(added))
    }

    /// The lines as Git would print them.
    pub fn unified(&self, name: &str) -> String {
        let mut text = format!("--- {name}\n+++ {name}\n");
        let (mut removed_above, mut added_above) = (0, 0);
        for hunk in self.lines.split(|line| line.kind == LineKind::Gap) {
            let Some(first) = hunk.first() else { continue };
            let (old, new) = match first.kind {
                LineKind::Removed => (first.number, (first.number + added_above).saturating_sub(removed_above)),
                _ => ((first.number + removed_above).saturating_sub(added_above), first.number),
            };
            // An empty side is named by the line before it.
            let span = |start: usize, count| format!("{},{count}", start.saturating_sub(usize::from(count == 0)));
            let (removed, added) = tally(hunk);
            text += &format!("@@ -{} +{} @@\n", span(old, hunk.len() - added), span(new, hunk.len() - removed));
            text.extend(hunk.iter().map(|line| format!("{}{}\n", line.kind.sign(), line.text)));
            (removed_above, added_above) = (removed_above + removed, added_above + added);
        }
        match self.omitted() {
            _ if self.is_binary => text + "[binary, or too large to compare]\n",
            (0, 0) => text,
            (removed, added) => text + &format!("[{removed} more lines removed, {added} more added]\n"),
        }
    }
}

impl LineKind {
    pub(crate) fn sign(self) -> char {
        match self {
            Self::Removed => '-',
            Self::Added => '+',
            Self::Context | Self::Gap => ' ',
        }
    }
}

/// The number of removed lines and of added ones.
pub(crate) fn tally(lines: &[Line]) -> (usize, usize) {
    [LineKind::Removed, LineKind::Added].map(|kind| lines.iter().filter(|line| line.kind == kind).count()).into()
}
