//! How much of a model's context window a request takes, estimated and then corrected by what providers report.

use super::media::TOKENS_PER_PDF_PAGE;
use super::{Part, Request, Turn};
use crate::chat::Entry;
use crate::chat::entry::Body;
use crate::provider::{Capabilities, ModelRef};

const MOST_RESERVED: u32 = 20_000;
const TOKENS_PER_TURN: usize = 4;
pub const TOKENS_PER_PICTURE: usize = 1_500;
/// A tokenizer is taken to differ from the estimate by no more than this.
const DENSITIES: (f64, f64) = (0.8, 2.5);

/// In the model's tokens, as well as they are known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Budget {
    /// The window, less the reserve for the answer.
    pub usable: usize,
    pub reserve: usize,
    pub messages: usize,
    pub tools: usize,
    /// Their sum, or more if the provider has counted more.
    pub total: usize,
    /// Before any correction. It is stored with the answer, beside the provider's count.
    pub estimate: usize,
    density: f64,
}

impl Budget {
    /// With nothing in it yet.
    pub fn empty(capabilities: Capabilities, max_output_tokens: Option<u32>) -> Self {
        let window = capabilities.context_window;
        let reserve = MOST_RESERVED.min(window / 2).min(max_output_tokens.unwrap_or(u32::MAX));
        Self {
            usable: (window - reserve) as usize,
            reserve: reserve as usize,
            messages: 0,
            tools: 0,
            total: 0,
            estimate: 0,
            density: 1.0,
        }
    }

    /// Calibrated by the model's last answer in the branch.
    pub fn of(request: &Request, branch: &[Entry], model: &ModelRef) -> Self {
        let messages = estimate(&request.system) + request.turns.iter().map(turn_tokens).sum::<usize>();
        let tools = tool_tokens(&request.tools);
        let counted = branch.iter().rev().find_map(|entry| match &entry.body {
            Body::Answer(answer) if answer.model.as_ref() == Some(model) => answer.usage.zip(answer.estimate),
            _ => None,
        });
        let counted = counted
            .map(|(usage, estimate)| (usage.input_tokens as usize, estimate))
            .filter(|(tokens, estimate)| *tokens > 0 && *estimate > 0);

        let density =
            counted.map_or(1.0, |(tokens, estimate)| (tokens as f64 / estimate as f64).clamp(DENSITIES.0, DENSITIES.1));
        let budget = Self {
            density,
            estimate: messages + tools,
            ..Self::empty(request.capabilities, request.max_output_tokens)
        };
        // A request that has only grown is at least as large as it was counted.
        let grown =
            counted.and_then(|(tokens, then)| Some(tokens + budget.corrected(budget.estimate.checked_sub(then)?)));
        let (messages, tools) = (budget.corrected(messages), budget.corrected(tools));
        Self { messages, tools, total: grown.unwrap_or(0).max(messages + tools), ..budget }
    }

    /// Whether the request would fit but for the tools.
    pub fn is_crowded_by_tools(self) -> bool {
        self.tools > 0 && self.messages + self.tools > self.usable
    }

    pub fn tokens(self, text: &str) -> usize {
        self.corrected(estimate(text))
    }

    pub fn corrected(self, estimate: usize) -> usize {
        (estimate as f64 * self.density).ceil() as usize
    }

    /// As much of a text as fits.
    pub fn beginning(self, text: &str, tokens: usize) -> &str {
        let mut left = (tokens as f64 / self.density * 12.0) as usize;
        let fitting = text
            .bytes()
            .take_while(|byte| left.checked_sub(twelfths(*byte)).inspect(|rest| left = *rest).is_some())
            .count();
        &text[..text.floor_char_boundary(fitting)]
    }

    /// A share of the usable budget.
    pub fn share(self, share: f64) -> usize {
        (self.usable as f64 * share) as usize
    }
}

/// Twelfths of a token. Numbers and other scripts take more tokens than English words do.
fn twelfths(byte: u8) -> usize {
    match byte {
        b'0'..=b'9' => 6,
        0x80.. => 4,
        _ => 3,
    }
}

pub fn estimate(text: &str) -> usize {
    text.bytes().map(twelfths).sum::<usize>().div_ceil(12)
}

pub fn tool_tokens(tools: &[super::Tool]) -> usize {
    tools
        .iter()
        .map(|tool| estimate(&tool.name) + estimate(&tool.description) + estimate(&tool.parameters.to_string()))
        .sum()
}

pub fn turn_tokens(turn: &Turn) -> usize {
    let part_tokens = |part: &Part| match part {
        Part::Text(text) => estimate(text),
        Part::Image(_) => TOKENS_PER_PICTURE,
        Part::Pdf { pages, .. } => pages * TOKENS_PER_PDF_PAGE,
    };
    TOKENS_PER_TURN
        + match turn {
            Turn::User(parts) => parts.iter().map(part_tokens).sum(),
            Turn::Assistant(reply) => {
                estimate(&reply.text)
                    + reply.calls.iter().map(|call| TOKENS_PER_TURN + estimate(&call.arguments)).sum::<usize>()
            }
            Turn::Results(outputs) => outputs
                .iter()
                .map(|output| TOKENS_PER_TURN + estimate(&output.text) + output.images.len() * TOKENS_PER_PICTURE)
                .sum(),
        }
}
