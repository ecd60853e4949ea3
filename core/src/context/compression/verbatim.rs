//! Which entries of a branch are still sent word for word, and so how far back a turn has to read.

use crate::chat::entry::{Body, Notice, Report};
use crate::chat::{Entry, Id, branch};

/// All but `report` and `is_trimmed` are positions in the branch.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Verbatim<'a> {
    pub report: Option<&'a Report>,
    /// The first entry that the report does not cover.
    pub unreported: usize,
    /// The first entry that is sent. It is later than `unreported` if the chat `is_trimmed`.
    pub start: usize,
    pub is_trimmed: bool,
    /// The report or the notice that made the last cut.
    pub cut_by: Option<usize>,
    /// The message that was the newest then, if it lies before `start`. It is sent all the same.
    pub pinned: Option<usize>,
}

/// Is shown a branch's entries from the head backwards, and says when it has seen enough.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    passes_trimming: bool,
    kept_from: Option<Id<Entry>>,
    has_passed_cut: bool,
    has_pinned_message: bool,
}

impl<'a> Verbatim<'a> {
    pub(crate) fn of(branch: &'a [Entry]) -> Self {
        let position = |id| branch.iter().rposition(|entry| entry.id == id).unwrap_or(0);
        let cut = branch.iter().enumerate().rev().find_map(|(at, entry)| Some((at, entry.body.kept_from()?)));
        let (report, start, cut_by) =
            (branch::report(branch), cut.map_or(0, |(_, id)| position(id)), cut.map(|(at, _)| at));
        Self {
            report,
            unreported: report.map_or(0, |report| position(report.kept_from)),
            start,
            is_trimmed: cut_by.is_some_and(|at| matches!(branch[at].body, Body::Notice(Notice::Trimmed { .. }))),
            cut_by,
            pinned: cut_by.and_then(|at| branch::newest_message(&branch[..at])).filter(|newest| *newest < start),
        }
    }

    /// The positions of all that is sent, in order. A pinned message brings what it recalled.
    pub(crate) fn sent(self, branch: &'a [Entry]) -> impl Iterator<Item = usize> {
        let before_start = self.pinned.unwrap_or(self.start)..self.start;
        before_start
            .filter(|at| matches!(branch[*at].body, Body::User(_) | Body::Reminder(_)))
            .chain(self.start..branch.len())
    }
}

impl Reach {
    /// As far as a request does, so that a turn costs the same however long its chat is.
    pub const REQUEST: Self =
        Self { passes_trimming: false, kept_from: None, has_passed_cut: false, has_pinned_message: false };
    /// Over all that no report covers.
    pub(crate) const UNREPORTED: Self = Self { passes_trimming: true, ..Self::REQUEST };

    pub fn ends_with(&mut self, entry: &Entry) -> bool {
        let is_self_contained =
            matches!(entry.body, Body::Report(_)) || (entry.body.carried().is_some() && !self.passes_trimming);
        if self.kept_from.is_none() && is_self_contained {
            self.kept_from = entry.body.kept_from();
        }
        self.has_passed_cut |= self.kept_from == Some(entry.id);
        self.has_pinned_message |= self.kept_from.is_some() && entry.body.message().is_some();
        self.has_passed_cut && self.has_pinned_message
    }
}
