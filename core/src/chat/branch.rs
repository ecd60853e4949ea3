//! What follows from a branch. None of it is stored apart, so moving the head brings the state of that moment back.

use std::collections::HashSet;

use super::change::Seen;
use super::change::{ChangeRef, FileChange};
use super::entry::{Answer, Body, Carried, Message, Notice, Report, ToolCall, ToolResult};
use super::learning::Lesson;
use super::media::{Art, Document};
use super::plan::Plan;
use super::source::Source;
use super::task::Task;
use super::{Entry, Id};

pub(crate) fn results(branch: &[Entry]) -> impl DoubleEndedIterator<Item = &ToolResult> {
    branch.iter().filter_map(|entry| if let Body::ToolResult(result) = &entry.body { Some(result) } else { None })
}

pub(crate) fn answers(branch: &[Entry]) -> impl DoubleEndedIterator<Item = &Answer> {
    branch.iter().filter_map(|entry| if let Body::Answer(answer) = &entry.body { Some(answer) } else { None })
}

pub(crate) fn messages(branch: &[Entry]) -> impl DoubleEndedIterator<Item = &Message> {
    branch.iter().filter_map(|entry| entry.body.message())
}

/// All after the last user message.
pub(crate) fn response(branch: &[Entry]) -> &[Entry] {
    after_last(branch, |body| body.message().is_some())
}

pub(crate) fn after_last(branch: &[Entry], is_it: impl Fn(&Body) -> bool) -> &[Entry] {
    &branch[branch.iter().rposition(|entry| is_it(&entry.body)).map_or(0, |at| at + 1)..]
}

/// Its position.
pub(crate) fn newest_message(branch: &[Entry]) -> Option<usize> {
    branch.iter().rposition(|entry| entry.body.message().is_some())
}

/// The answer that the branch ends in, if that was cut off.
pub(crate) fn cut_off(branch: &[Entry]) -> Option<&Entry> {
    let last = branch.iter().rfind(|entry| !matches!(entry.body, Body::Recap(_)))?;
    matches!(&last.body, Body::Answer(answer) if answer.is_cut_off()).then_some(last)
}

/// The first of the last answer's calls that has no result.
pub(crate) fn open_call(branch: &[Entry]) -> Option<&ToolCall> {
    let since = after_last(branch, |body| matches!(body, Body::Answer(_)));
    answers(response(branch)).next_back()?.calls.iter().find(|call| results(since).all(|result| result.call != call.id))
}

/// A new user message clears them.
pub(crate) fn tasks(branch: &[Entry]) -> &[Task] {
    results(response(branch)).rev().find_map(|result| result.tasks.as_deref()).unwrap_or_default()
}

pub(crate) fn plan(branch: &[Entry]) -> Option<&Plan> {
    branch.iter().rev().find_map(|entry| entry.body.plan())
}

/// The last step of the last exercise.
pub(crate) fn lesson(branch: &[Entry]) -> Option<&Lesson> {
    branch.iter().rev().find_map(|entry| entry.body.lesson())
}

/// The last user message, unless a step of a lesson has followed it.
pub fn ungraded(branch: &[Entry]) -> Option<(Id<Entry>, &Message)> {
    let last = branch.iter().rfind(|entry| matches!(entry.body, Body::User(_) | Body::Lesson(_)))?;
    Some((last.id, last.body.message()?))
}

pub(crate) fn arts(branch: &[Entry]) -> impl DoubleEndedIterator<Item = &Art> {
    results(branch).flat_map(|result| &result.arts)
}

pub(crate) fn sources(branch: &[Entry]) -> impl DoubleEndedIterator<Item = &Source> {
    results(branch).flat_map(|result| &result.sources)
}

pub(crate) fn art_count(branch: &[Entry]) -> u32 {
    arts(branch).next_back().map(|art| art.number).or(carried(branch).map(|carried| carried.arts)).unwrap_or(0)
}

/// The one that counts, which is the last.
pub(crate) fn report(branch: &[Entry]) -> Option<&Report> {
    branch.iter().rev().find_map(|entry| match &entry.body {
        Body::Report(report) => Some(report),
        Body::Notice(Notice::Trimmed { handover, .. }) => handover.as_ref()?.report.as_ref(),
        _ => None,
    })
}

/// From before the last cut.
pub(crate) fn carried(branch: &[Entry]) -> Option<&Carried> {
    branch.iter().rev().find_map(|entry| entry.body.carried())
}

/// The notices that hold for the rest of a chat.
pub(crate) fn standing_notices(branch: &[Entry]) -> impl Iterator<Item = &Notice> {
    let told = branch.iter().filter_map(|entry| match &entry.body {
        Body::Notice(
            notice @ (Notice::ToolsDisabled
            | Notice::ToolsUnsupported { .. }
            | Notice::TutorWithoutTools
            | Notice::ServerFailed { .. }),
        ) => Some(notice),
        _ => None,
    });
    carried(branch).into_iter().flat_map(|carried| &carried.notices).chain(told)
}

/// User messages and answers count from 0. Any other entry has the index of the one before it.
pub(crate) fn indexed(branch: &[Entry]) -> impl Iterator<Item = (usize, &Entry)> {
    branch.iter().scan(0_usize, |count, entry| {
        *count += usize::from(matches!(entry.body, Body::User(_) | Body::Answer(_)));
        Some((count.saturating_sub(1), entry))
    })
}

pub(crate) fn documents(branch: &[Entry]) -> impl DoubleEndedIterator<Item = &Document> {
    messages(branch).flat_map(|message| &message.documents)
}

/// The files that the model has read, and in which state.
pub(crate) fn seen(branch: &[Entry]) -> Vec<Seen> {
    let linked = messages(branch).flat_map(|message| &message.links).map(|link| &link.seen);
    linked.chain(results(branch).filter_map(|result| result.seen.as_ref())).cloned().collect()
}

/// In the order in which they were made, without those that were undone.
pub(crate) fn changes(branch: &[Entry]) -> Vec<(ChangeRef, &FileChange)> {
    let undone = undone(branch);
    all_changes(branch).filter(|(made, _)| !undone.contains(made)).collect()
}

pub(crate) fn all_changes(branch: &[Entry]) -> impl Iterator<Item = (ChangeRef, &FileChange)> {
    branch.iter().flat_map(|entry| {
        let changes = if let Body::ToolResult(result) = &entry.body { &result.changes[..] } else { &[] };
        changes.iter().enumerate().map(|(index, change)| (ChangeRef { entry: entry.id, index }, change))
    })
}

pub(crate) fn undone(branch: &[Entry]) -> HashSet<ChangeRef> {
    let mut undone = HashSet::new();
    for entry in branch {
        match &entry.body {
            Body::Notice(Notice::Undone { changes, .. }) => undone.extend(changes),
            Body::Notice(Notice::Redone { changes, .. }) => undone = &undone - &changes.iter().copied().collect(),
            _ => {}
        }
    }
    undone
}
