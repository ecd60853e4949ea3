//! When a chat is compressed, where it is cut, and what is asked for its report. All of it is pure.

mod report;
mod summary;
#[cfg(test)]
mod tests;

pub use report::{Flaw, shortened, validate};
pub use summary::{REPORT_SHARE, Summary};

use crate::chat::change;
use crate::chat::entry::{Body, Carried, Notice, Report};
use crate::chat::{Entry, branch, task};
use crate::request::Budget;

/// Of the usable budget. The messages alone count towards it.
const THRESHOLD: f64 = 0.75;
const TAIL_SHARE: f64 = 0.25;
/// The tail may grow to this if it then holds the previous exchange.
const LONGEST_TAIL_SHARE: f64 = 0.5;
/// Unless the request does not fit, folding less is not worth a request.
const LEAST_FOLDED_SHARE: f64 = 0.1;
const LEAST_PRUNED_TOKENS: usize = 20_000;
const FIRST_MESSAGE_BYTES: usize = 8_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pressure {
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

/// The entries that are still sent word for word.
#[derive(Debug, Clone, Copy)]
pub struct Window<'a> {
    pub report: Option<&'a Report>,
    /// Where what no report covers begins.
    pub unreported: usize,
    /// Later than `unreported` once the last resort was taken.
    pub start: usize,
}

impl Pressure {
    pub fn of(budget: Budget) -> Self {
        if budget.total > budget.usable {
            Self::Overflow
        } else if budget.messages as f64 > budget.usable as f64 * THRESHOLD {
            Self::Due
        } else {
            Self::None
        }
    }
}

impl<'a> Window<'a> {
    pub fn of(branch: &'a [Entry]) -> Self {
        let position = |id| branch.iter().rposition(|entry| entry.id == id).unwrap_or(0);
        let report = branch::report(branch);
        let unreported = report.map_or(0, |report| position(report.kept_from));
        let trimmed = branch.iter().rev().find_map(|entry| match &entry.body {
            Body::Notice(Notice::Trimmed { kept_from }) => Some(position(*kept_from)),
            _ => None,
        });
        Self { report, unreported, start: unreported.max(trimmed.unwrap_or(0)) }
    }
}

/// Where the verbatim tail should begin: at a message or an answer, so that no call is parted from its results.
/// `None` if there is nothing worth folding.
pub fn cut(branch: &[Entry], tokens: impl Fn(usize) -> usize, budget: Budget, pressure: Pressure) -> Option<usize> {
    let start = Window::of(branch).start;
    let share = |share| budget.share(share);
    // What a report, the pinned message and the schemas will take is not there for the tail.
    let room = budget.usable.saturating_sub(budget.tools + share(0.4));

    let mut tail = 0;
    let sized = (start..branch.len()).rev().map(|at| {
        tail += tokens(at);
        (at, tail)
    });
    let places: Vec<(usize, usize)> =
        sized.filter(|(at, _)| matches!(branch[*at].body, Body::User(_) | Body::Answer(_))).collect();
    let messages = || places.iter().filter(|(at, _)| matches!(branch[*at].body, Body::User(_)));

    let (quarter, previous_exchange) = match pressure {
        Pressure::Requested => (0, messages().next()),
        _ => (share(TAIL_SHARE).min(room), messages().nth(1)),
    };
    let by_tokens =
        messages().chain(places.iter().take_while(|(at, _)| messages().next().is_none_or(|(newest, _)| at > newest)));
    let by_tokens = by_tokens.filter(|(_, size)| *size <= quarter);
    let previous_exchange = previous_exchange.filter(|(_, size)| *size <= share(LONGEST_TAIL_SHARE).min(room));
    let (at, kept) = *by_tokens.chain(previous_exchange).chain(places.first()).min()?;

    let least = if pressure == Pressure::Due { share(LEAST_FOLDED_SHARE) } else { 1 };
    // The newest request is sent whole wherever it lies, so folding it frees nothing.
    let newest = messages().next().filter(|(newest, _)| *newest < at).map_or(0, |(newest, _)| tokens(*newest));
    (tail - kept - newest >= least).then_some(at)
}

/// Whether replacing the tool results before `cut` with their handles frees enough to be done first.
pub fn is_worth_pruning(branch: &[Entry], tokens: impl Fn(usize) -> usize, cut: usize) -> bool {
    let results = (Window::of(branch).start..cut).filter(|at| matches!(branch[*at].body, Body::ToolResult(_)));
    results.map(tokens).sum::<usize>() > LEAST_PRUNED_TOKENS
}

/// The report that folds all before `cut`.
pub fn fold(branch: &[Entry], cut: usize, text: String) -> Report {
    let window = Window::of(branch);
    let newly = branch[window.unreported..cut]
        .iter()
        .filter(|entry| matches!(entry.body, Body::User(_) | Body::Answer(_)))
        .count();
    Report {
        text,
        kept_from: branch[cut].id,
        messages: window.report.map_or(0, |report| report.messages) + newly,
        active_task: task::active(branch::tasks(branch)).map(|task| task.title.clone()),
        carried: carried(branch),
    }
}

/// What the chat needs to know of its beginning, so that a turn never has to read further back than the last report.
pub fn carried(branch: &[Entry]) -> Carried {
    let mut carried = branch::report(branch).map(|report| report.carried.clone()).unwrap_or_else(|| {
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
    let files = change::names(branch::changes(branch).into_iter().map(|(_, change)| change));
    for (known, names) in [
        (&mut carried.changed_files, files),
        (&mut carried.documents, branch::documents(branch).map(|document| document.name.as_str()).collect()),
    ] {
        for name in names {
            known.retain(|known| known != name);
            known.push(name.into());
        }
    }
    carried
}
