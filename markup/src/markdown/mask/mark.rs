//! Alerts, `<details>` and footnotes. comrak would need a whole document for them, and gets only a chunk.

use super::super::line::Line;
use super::super::{Alert, Flow};

const LONGEST_LABEL: usize = 40;
const LONGEST_OPENING: usize = 600;
const DETAILS_END: &str = "</details>";

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Mark {
    Alert(Alert),
    /// The summary is Markdown.
    Details {
        summary: String,
        is_open: bool,
    },
    DetailsEnd,
    Note(String),
    NoteDefinition(String),
    /// It may yet become one of the others.
    Unfinished,
}

/// The mark that the content of `line` begins with, and its length. `rest` is that content and all that follows.
/// An element that a sentence only mentions must not fold the rest of the text away, so it has to begin a line.
pub(super) fn at_start(line: Line, rest: &str, flow: Flow) -> Option<(Mark, usize)> {
    if let Some(label) = label(rest).filter(|label| rest[label.len() + 3..].starts_with(':')) {
        return Some((Mark::NoteDefinition(label.into()), label.len() + 4));
    }
    if line.prefix.trim_end().ends_with('>')
        && let Some(alert) = Alert::ALL.into_iter().find(|alert| after(rest, alert.mark()).is_some())
    {
        return Some((Mark::Alert(alert), alert.mark().len()));
    }
    details(rest, flow).or_else(|| after(rest, DETAILS_END).map(|_| (Mark::DetailsEnd, DETAILS_END.len())))
}

/// The mark that `rest` begins with, further on in a line.
pub(super) fn inside_line(rest: &str) -> Option<(Mark, usize)> {
    if let Some(label) = label(rest).filter(|label| !rest[label.len() + 3..].starts_with('(')) {
        return Some((Mark::Note(label.into()), label.len() + 3));
    }
    let ends_line = Line::first(after(rest, DETAILS_END)?).text.trim().is_empty();
    ends_line.then_some((Mark::DetailsEnd, DETAILS_END.len()))
}

/// The `1` of `[^1]`.
fn label(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("[^")?;
    let length = inside.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
    ((1..=LONGEST_LABEL).contains(&length) && inside[length..].starts_with(']')).then(|| &inside[..length])
}

fn details(text: &str, flow: Flow) -> Option<(Mark, usize)> {
    let head = &text[..text.floor_char_boundary(LONGEST_OPENING)];
    let inside = after(head, "<details").filter(|inside| !inside.starts_with(char::is_alphanumeric))?;
    let unfinished = (flow == Flow::Open && head.len() == text.len()).then_some((Mark::Unfinished, text.len()));
    let Some((attributes, rest)) = inside.split_once('>') else { return unfinished };
    let is_open = attributes.split([' ', '=']).any(|name| name.eq_ignore_ascii_case("open"));
    let found = |summary: &str, rest: &str| {
        Some((Mark::Details { summary: summary.trim().into(), is_open }, head.len() - rest.len()))
    };

    let next = rest.trim_start_matches([' ', '\t', '\n', '>']);
    match after(next, "<summary").and_then(|tag| tag.split_once('>')?.1.split_once("</summary>")) {
        Some((summary, rest)) => found(&summary.replace('\n', " "), rest),
        None if unfinished.is_some() && (next.starts_with("<summary") || "<summary".starts_with(next)) => unfinished,
        // As in "<details> is an element of HTML".
        None if !Line::first(rest).text.trim().is_empty() => None,
        None => found("", rest),
    }
}

/// What follows `start`, which may be in any case.
fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(start.len())?;
    head.eq_ignore_ascii_case(start).then_some(rest)
}
