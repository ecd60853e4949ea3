//! The requests that ask for a report. A history that is larger than the window is read a piece at a time.

use super::{Verbatim, shortened};
use crate::chat::Entry;
use crate::chat::entry::{Body, Notice};
use crate::context::budget::Budget;
use crate::model::provider::request::{Part, Request, Thinking, Turn};

const SYSTEM: &str = include_str!("../../../prompts/summarize.md");
/// Of one tool result or call. The archive has the rest.
const TOOL_BYTES: usize = 4_000;
/// Of the usable budget.
pub(crate) const REPORT_SHARE: f64 = 0.2;
const PIECE_SHARE: f64 = 0.65;

pub(crate) struct Summary {
    pub report: Option<String>,
    material: String,
    read: usize,
}

impl Summary {
    pub(crate) fn new(branch: &[Entry], cut: usize) -> Self {
        let Verbatim { report, unreported, .. } = Verbatim::of(branch);
        let material: Vec<String> = branch[unreported..cut].iter().flat_map(lines).collect();
        Self { report: report.map(|report| report.text.clone()), material: material.join("\n\n"), read: 0 }
    }

    /// From 0 to 100.
    pub(crate) fn percent(&self) -> u8 {
        (self.read * 100 / self.material.len().max(1)) as u8
    }

    /// Takes the next piece. `like` gives the model and its limits.
    pub(crate) fn next_request(&mut self, like: &Request, budget: Budget) -> Option<Request> {
        let rest = &self.material[self.read..];
        if rest.is_empty() {
            return None;
        }
        let piece = budget.beginning(rest, budget.share(PIECE_SHARE).saturating_sub(budget.tokens(SYSTEM)).max(1));
        // Not in the middle of a message, if that costs little.
        let end =
            piece.rfind("\n\n").filter(|end| piece.len() < rest.len() && *end > piece.len() / 2).unwrap_or(piece.len());
        let piece = &rest[..rest.ceil_char_boundary(end.max(1))];
        self.read += piece.len();

        let (mut text, report_tokens) = (String::new(), budget.share(REPORT_SHARE));
        if let Some(report) = &self.report {
            let earlier = shortened(report, budget.beginning(report, report_tokens).len());
            text += &format!("<earlier_report>\n{earlier}\n</earlier_report>\n\n");
        }
        text += &format!("<conversation>\n{piece}\n</conversation>\n\nWrite the report now.");
        // In a small window, an answer without a limit could run into the window's end.
        let small_reserve = (budget.reserve < 4096).then_some(budget.reserve as u32);
        Some(Request {
            model: like.model.clone(),
            capabilities: like.capabilities,
            system: SYSTEM.trim().replace("{words}", &(report_tokens / 2).clamp(50, 1200).to_string()),
            turns: vec![Turn::User(vec![Part::Text(text)])],
            max_output_tokens: like.max_output_tokens.or(small_reserve),
            thinking: if like.capabilities.thinking { Thinking::Off } else { Thinking::Default },
            ask_for_usage: like.ask_for_usage,
            cache_key: like.cache_key.clone(),
            ..Request::default()
        })
    }
}

fn lines(entry: &Entry) -> Vec<String> {
    let capped = |text: &str| text[..text.floor_char_boundary(TOOL_BYTES)].to_owned();
    match &entry.body {
        Body::User(message) => {
            let names = message.documents.iter().map(|it| &it.name).chain(message.images.iter().map(|it| &it.name));
            names.map(|name| format!("User attached: {name}")).chain([format!("User: {}", message.text)]).collect()
        }
        Body::Answer(answer) => {
            let mut lines =
                if answer.text.trim().is_empty() { Vec::new() } else { vec![format!("Assistant: {}", answer.text)] };
            lines.extend(
                answer.calls.iter().map(|call| format!("Assistant called {}: {}", call.name, capped(&call.arguments))),
            );
            lines
        }
        Body::ToolResult(result) => {
            vec![format!("Result of {} ({:?}): {}", result.name, result.outcome, capped(&result.text))]
        }
        Body::Notice(Notice::Redone { names, .. }) => vec![format!("User redid the changes to: {}", names.join(", "))],
        Body::Notice(Notice::Undone { names, .. }) => vec![format!("User undid the changes to: {}", names.join(", "))],
        Body::Lesson(lesson) => lesson.for_model().into_iter().collect(),
        Body::Notice(_) | Body::Recap(_) | Body::Report(_) | Body::Plan(_) | Body::Reminder(_) => Vec::new(),
    }
}
