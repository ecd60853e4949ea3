//! How much of a model's context window a request takes, before any provider has counted it.

use super::{Part, Request, Turn};

const MOST_RESERVED: u32 = 20_000;
const BYTES_PER_TOKEN: usize = 4;
const TOKENS_PER_TURN: usize = 4;
const TOKENS_PER_PICTURE: usize = 1_000;

/// Estimated tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    /// The window, less a reserve for the answer.
    pub usable: usize,
    pub messages: usize,
    pub tools: usize,
}

impl Budget {
    pub fn of(request: &Request) -> Self {
        let window = request.capabilities.context_window;
        let reserve = MOST_RESERVED.min(window / 2).min(request.max_output_tokens.unwrap_or(u32::MAX));
        let schemas = request.tools.iter().map(|tool| tokens(&tool.description) + tokens(&tool.parameters.to_string()));
        Self {
            usable: (window - reserve) as usize,
            messages: tokens(&request.system) + request.turns.iter().map(turn_tokens).sum::<usize>(),
            tools: schemas.sum(),
        }
    }

    /// Whether it is the tools that leave the messages no room.
    pub fn is_crowded_by_tools(self) -> bool {
        self.messages <= self.usable && self.messages + self.tools > self.usable
    }
}

fn tokens(text: &str) -> usize {
    text.len().div_ceil(BYTES_PER_TOKEN)
}

fn turn_tokens(turn: &Turn) -> usize {
    let part_tokens = |part: &Part| match part {
        Part::Text(text) => tokens(text),
        Part::Image(_) | Part::Pdf { .. } => TOKENS_PER_PICTURE,
    };
    TOKENS_PER_TURN
        + match turn {
            Turn::User(parts) => parts.iter().map(part_tokens).sum(),
            Turn::Assistant(reply) => {
                tokens(&reply.text) + reply.calls.iter().map(|call| tokens(&call.arguments)).sum::<usize>()
            }
            Turn::Results(outputs) => {
                outputs.iter().map(|output| tokens(&output.text) + output.images.len() * TOKENS_PER_PICTURE).sum()
            }
        }
}
