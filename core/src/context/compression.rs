//! When a chat is compressed, where it is cut, and what is asked for its report. All of it is pure.

mod report;
mod summary;
#[cfg(test)]
mod tests;
mod verbatim;

pub(crate) use report::{shortened, validate};
pub(crate) use summary::{REPORT_SHARE, Summary};
pub use verbatim::Reach;
pub(crate) use verbatim::Verbatim;

use std::collections::HashSet;

use crate::chat::entry::{Body, Carried, Handover, Notice, Report};
use crate::chat::{Entry, branch, change, task};
use crate::context::budget::Budget;

// Shares of the usable budget. The messages alone count towards the threshold.
const THRESHOLD: f64 = 0.75;
const TAIL_SHARE: f64 = 0.25;
/// The tail may grow to this if it then holds the previous exchange.
const LONGEST_TAIL_SHARE: f64 = 0.5;
/// For the report, the first message and the system message.
const HANDOVER_SHARE: f64 = 0.4;
/// Unless the request does not fit, folding less is not worth a request.
const LEAST_FOLDED_SHARE: f64 = 0.1;
const LEAST_PRUNED_TOKENS: usize = 20_000;
const FIRST_MESSAGE_BYTES: usize = 8_000;
/// Of changed files, and of documents.
const MOST_CARRIED_NAMES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pressure {
    None,
    /// The messages have passed the threshold.
    Due,
    /// The whole request, schemas included, does not fit.
    Overflow,
    /// The provider said so, whatever the estimate says.
    Refused,
    /// The user asked for it.
    Requested,
}

/// A place at which the verbatim tail could begin: a message or an answer, so that no call is parted from its results.
#[derive(Clone, Copy)]
struct Place {
    at: usize,
    is_message: bool,
    /// From here to the end.
    tokens: usize,
}

impl Pressure {
    pub(crate) fn of(budget: Budget) -> Self {
        if budget.total > budget.usable {
            Self::Overflow
        } else if budget.messages as f64 > budget.usable as f64 * THRESHOLD {
            Self::Due
        } else {
            Self::None
        }
    }
}

/// Where the verbatim tail should begin. `None` if there is no need, or nothing worth folding.
pub(crate) fn cut(
    branch: &[Entry],
    tokens: impl Fn(usize) -> usize,
    budget: Budget,
    pressure: Pressure,
) -> Option<usize> {
    if pressure == Pressure::None {
        return None;
    }
    let verbatim = Verbatim::of(branch);
    let (mut newest_first, mut total) = (Vec::new(), 0);
    for at in (verbatim.start..branch.len()).rev() {
        total += tokens(at);
        if let body @ (Body::User(_) | Body::Answer(_)) = &branch[at].body {
            newest_first.push(Place { at, is_message: body.message().is_some(), tokens: total });
        }
    }
    let mut messages = newest_first.iter().filter(|place| place.is_message);
    let (newest, previous) = (messages.next(), messages.next());

    let room = budget.usable.saturating_sub(budget.tools + budget.share(HANDOVER_SHARE));
    let (tail, exchange) =
        if pressure == Pressure::Requested { (0, newest) } else { (budget.share(TAIL_SHARE).min(room), previous) };
    let is_wanted = |place: &&Place| {
        // Only the newest exchange is ever cut in its middle.
        let is_boundary = place.is_message || newest.is_none_or(|newest| place.at > newest.at);
        let is_exchange = exchange.is_some_and(|exchange| exchange.at == place.at);
        (is_boundary && place.tokens <= tail)
            || (is_exchange && place.tokens <= budget.share(LONGEST_TAIL_SHARE).min(room))
    };
    let kept = newest_first.iter().rfind(is_wanted).or(newest_first.first())?;

    let mut freed = total - kept.tokens;
    // The newest message is sent whole wherever it lies, and takes the place of the one that was.
    if let Some(newest) = newest {
        freed += verbatim.pinned.map_or(0, &tokens);
        freed -= if newest.at < kept.at { tokens(newest.at) } else { 0 };
    }
    let least = if pressure == Pressure::Due { budget.share(LEAST_FOLDED_SHARE) } else { 1 };
    (freed >= least).then_some(kept.at)
}

/// Whether replacing the tool results before `cut` with their handles frees enough to be done first.
pub(crate) fn is_worth_pruning(branch: &[Entry], tokens: impl Fn(usize) -> usize, cut: usize) -> bool {
    let results = (Verbatim::of(branch).start..cut).filter(|at| matches!(branch[*at].body, Body::ToolResult(_)));
    results.map(tokens).sum::<usize>() > LEAST_PRUNED_TOKENS
}

/// The report that folds all before `cut`.
pub(crate) fn fold(branch: &[Entry], cut: usize, text: String) -> Report {
    let Verbatim { report, unreported, .. } = Verbatim::of(branch);
    let newly = branch[unreported..cut].iter().filter(|entry| matches!(entry.body, Body::User(_) | Body::Answer(_)));
    Report {
        text,
        kept_from: branch[cut].id,
        messages: report.map_or(0, |report| report.messages) + newly.count(),
        active_task: task::active(branch::tasks(branch)).map(|task| task.title.clone()),
        carried: carry(branch),
    }
}

/// The notice that leaves out all before `cut`.
pub(crate) fn trim(branch: &[Entry], cut: usize) -> Notice {
    let handover = Handover { report: branch::report(branch).cloned(), carried: carry(branch) };
    Notice::Trimmed { kept_from: branch[cut].id, handover: Some(handover.into()) }
}

/// What the chat needs to know of its beginning, so that a turn never has to read further back than this point.
pub(crate) fn carry(branch: &[Entry]) -> Carried {
    let mut carried = branch::carried(branch).cloned().unwrap_or_else(|| {
        let first = branch::messages(branch).next();
        let text = first.map_or("", |first| &first.text[..first.text.floor_char_boundary(FIRST_MESSAGE_BYTES)]);
        Carried { first_message: text.into(), first_day: first.and_then(|first| first.day), ..Carried::default() }
    });
    carried.arts = branch::art_count(branch);
    carried.plan = branch::plan(branch).cloned();
    carried.lesson = branch::lesson(branch).filter(|lesson| lesson.is_open()).cloned();
    for notice in branch::standing_notices(branch) {
        if !carried.notices.contains(notice) {
            carried.notices.push(notice.clone());
        }
    }
    carried.changed_files =
        latest(&carried.changed_files, change::names(branch::changes(branch).into_iter().map(|(_, change)| change)));
    carried.documents = latest(&carried.documents, branch::documents(branch).map(|document| &*document.name).collect());
    carried
}

/// Each name once, at its last place.
fn latest(earlier: &[String], later: Vec<&str>) -> Vec<String> {
    let mut seen = HashSet::new();
    let newest_first = earlier.iter().map(String::as_str).chain(later).rev().filter(|name| seen.insert(*name));
    let mut names = Vec::from_iter(newest_first.take(MOST_CARRIED_NAMES).map(String::from));
    names.reverse();
    names
}
