//! The requests that ask for a report. A history that is larger than the window is read a piece at a time.

use super::{Window, shortened};
use crate::chat::Entry;
use crate::chat::entry::{Body, Notice};
use crate::request::{Budget, Part, Request, Thinking, Turn};

const SYSTEM: &str = include_str!("../../prompts/summarize.md");
/// Of one tool result or call. The archive has the rest.
const TOOL_BYTES: usize = 4_000;
/// Of the usable budget.
pub const REPORT_SHARE: f64 = 0.2;
const PIECE_SHARE: f64 = 0.65;

pub struct Summary {
    pub report: Option<String>,
    material: String,
    read: usize,
}

impl Summary {
    pub fn new(branch: &[Entry], cut: usize) -> Self {
        let window = Window::of(branch);
        let material: Vec<String> = branch[window.unreported..cut].iter().flat_map(lines).collect();
        Self { report: window.report.map(|report| report.text.clone()), material: material.join("\n\n"), read: 0 }
    }

    /// From 0 to 100.
    pub fn percent(&self) -> u8 {
        (self.read * 100 / self.material.len().max(1)) as u8
    }

    /// Takes the next piece. `like` gives the model and its limits.
    pub fn next_request(&mut self, like: &Request, budget: Budget) -> Option<Request> {
        let rest = Some(&self.material[self.read..]).filter(|rest| !rest.is_empty())?;
        let tokens = |share| budget.share(share);
        let piece = budget.beginning(rest, tokens(PIECE_SHARE).saturating_sub(budget.tokens(SYSTEM)).max(1));
        // Not in the middle of a message, if that costs little.
        let end =
            piece.rfind("\n\n").filter(|end| piece.len() < rest.len() && *end > piece.len() / 2).unwrap_or(piece.len());
        let piece = &rest[..rest.ceil_char_boundary(end.max(1))];
        self.read += piece.len();

        let earlier = self.report.as_deref().map(|report| {
            format!(
                "<earlier_report>\n{}\n</earlier_report>\n\n",
                shortened(report, budget.beginning(report, tokens(REPORT_SHARE)).len())
            )
        });
        let text =
            format!("{}<conversation>\n{piece}\n</conversation>\n\nWrite the report now.", earlier.unwrap_or_default());
        Some(Request {
            model: like.model.clone(),
            capabilities: like.capabilities,
            system: SYSTEM.trim().replace("{words}", &(tokens(REPORT_SHARE) / 2).clamp(50, 1200).to_string()),
            turns: vec![Turn::User(vec![Part::Text(text)])],
            max_output_tokens: like.max_output_tokens.or(Some(budget.reserve as u32).filter(|reserve| *reserve < 4096)),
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
            let names = message
                .documents
                .iter()
                .map(|document| &document.name)
                .chain(message.images.iter().map(|image| &image.name));
            names.map(|name| format!("User attached: {name}")).chain([format!("User: {}", message.text)]).collect()
        }
        Body::Answer(answer) => {
            let calls =
                answer.calls.iter().map(|call| format!("Assistant called {}: {}", call.name, capped(&call.arguments)));
            (!answer.text.trim().is_empty())
                .then(|| format!("Assistant: {}", answer.text))
                .into_iter()
                .chain(calls)
                .collect()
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
