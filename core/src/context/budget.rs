//! How much of a model's context window a request takes, estimated and then corrected by what providers report.

use crate::chat::entry::ToolCall;
use crate::chat::provider::ModelRef;
use crate::chat::{Entry, Id, branch};
use crate::model::provider::Capabilities;
use crate::model::provider::request::{Part, Request, Tool, ToolOutput, Turn};

const MOST_RESERVED: u32 = 20_000;
pub(crate) const TOKENS_PER_TURN: usize = 4;
pub(crate) const TOKENS_PER_PICTURE: usize = 1_500;
/// A provider reads each page of a PDF as text and as a picture.
pub(crate) const TOKENS_PER_PDF_PAGE: usize = 2_000;
/// A tokenizer is taken to differ from the estimate by no more than this.
const DENSITIES: (f64, f64) = (0.8, 2.5);

/// In the model's tokens, as well as they are known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Budget {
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
    pub(crate) fn empty(capabilities: Capabilities, max_output_tokens: Option<u32>) -> Self {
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
    pub(crate) fn of(request: &Request, branch: &[Entry], model: &ModelRef) -> Self {
        let messages = estimate(&request.system) + request.turns.iter().map(turn_tokens).sum::<usize>();
        let tools = tool_tokens(&request.tools);
        let empty = Self::empty(request.capabilities, request.max_output_tokens);
        let mut budget = Self { estimate: messages + tools, ..empty };
        let own_answers = branch::answers(branch).rev().filter(|answer| answer.model.as_ref() == Some(model));
        let last_count =
            own_answers.filter_map(|answer| Some((answer.usage?.input_tokens as usize, answer.estimate?))).next();
        if let Some((counted @ 1.., estimated @ 1..)) = last_count {
            budget.density = (counted as f64 / estimated as f64).clamp(DENSITIES.0, DENSITIES.1);
            // A request that has only grown is at least as large as it was counted.
            budget.total =
                budget.estimate.checked_sub(estimated).map_or(0, |growth| counted + budget.corrected(growth));
        }
        let (messages, tools) = (budget.corrected(messages), budget.corrected(tools));
        Self { messages, tools, total: budget.total.max(messages + tools), ..budget }
    }

    /// Whether the request would fit but for the tools.
    pub(crate) fn is_crowded_by_tools(self) -> bool {
        self.tools > 0 && self.messages + self.tools > self.usable
    }

    pub(crate) fn tokens(self, text: &str) -> usize {
        self.corrected(estimate(text))
    }

    pub(crate) fn corrected(self, estimate: usize) -> usize {
        (estimate as f64 * self.density).ceil() as usize
    }

    /// As much of a text as fits.
    pub(crate) fn beginning(self, text: &str, tokens: usize) -> &str {
        let (room, mut taken) = ((tokens as f64 / self.density * 12.0) as usize, 0);
        let first_beyond = text.bytes().position(|byte| {
            taken += twelfths(byte);
            taken > room
        });
        &text[..text.floor_char_boundary(first_beyond.unwrap_or(text.len()))]
    }

    /// A share of the usable budget.
    pub(crate) fn share(self, share: f64) -> usize {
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

pub(crate) fn estimate(text: &str) -> usize {
    text.bytes().map(twelfths).sum::<usize>().div_ceil(12)
}

pub(crate) fn tool_tokens(tools: &[Tool]) -> usize {
    tools
        .iter()
        .map(|tool| estimate(&tool.name) + estimate(&tool.description) + estimate(&tool.parameters.to_string()))
        .sum()
}

pub(crate) fn turn_tokens(turn: &Turn) -> usize {
    let part_tokens = |part: &Part| match part {
        Part::Text(text) => estimate(text),
        Part::Image(_) => TOKENS_PER_PICTURE,
        Part::Pdf { pages, .. } => pages * TOKENS_PER_PDF_PAGE,
    };
    let output_tokens =
        |output: &ToolOutput| TOKENS_PER_TURN + estimate(&output.text) + output.images.len() * TOKENS_PER_PICTURE;
    match turn {
        Turn::User(parts) => TOKENS_PER_TURN + parts.iter().map(part_tokens).sum::<usize>(),
        Turn::Assistant(reply) => reply_tokens(&reply.text, &reply.calls),
        Turn::Results(outputs) => TOKENS_PER_TURN + outputs.iter().map(output_tokens).sum::<usize>(),
    }
}

pub(crate) fn reply_tokens(text: &str, calls: &[ToolCall]) -> usize {
    TOKENS_PER_TURN
        + estimate(text)
        + calls.iter().map(|call| TOKENS_PER_TURN + estimate(&call.arguments)).sum::<usize>()
}

/// The first `bytes` of a tool's result, and how to read on. `None` if that would be no shorter.
pub(crate) fn offloaded(text: &str, bytes: usize, handle: Id<Entry>) -> Option<String> {
    let cut = format!("{}\n(Cut. Read on with tool_result_read, handle {handle}, offset {bytes}.)", text.get(..bytes)?);
    (cut.len() < text.len()).then_some(cut)
}
