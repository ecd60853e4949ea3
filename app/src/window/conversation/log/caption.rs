//! The line under an answer: its model, and what the response has taken so far.

use jiff::Timestamp;
use waggle_core::chat::entry::{Answer, Usage};
use waggle_widgets::transcript::Role;

use crate::i18n::t;
use crate::words;

/// Over all the requests of a response.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Spent {
    seconds: Option<f32>,
    usage: Option<Usage>,
    cost: Option<f64>,
}

impl Spent {
    pub(super) fn add(&mut self, answer: &Answer) {
        self.seconds = self.seconds.into_iter().chain(answer.seconds).reduce(|sum, more| sum + more);
        self.cost = self.cost.into_iter().chain(answer.cost).reduce(|sum, more| sum + more);
        self.usage = self.usage.into_iter().chain(answer.usage).reduce(|sum, more| Usage {
            input_tokens: sum.input_tokens.saturating_add(more.input_tokens),
            output_tokens: sum.output_tokens.saturating_add(more.output_tokens),
        });
    }

    pub(super) fn role(self, answer: &Answer, at: Timestamp) -> Role {
        let tokens = |usage: Usage| {
            t!("tokens-in-out", read = words::tokens(usage.input_tokens), written = words::tokens(usage.output_tokens))
        };
        // Where the server measures none, the wait for the first word is in it.
        let overall = answer.usage.zip(answer.seconds).map(|(usage, seconds)| usage.output_tokens as f32 / seconds);
        let speed = answer.tokens_per_second.or(overall).filter(|speed| speed.is_finite() && *speed > 0.0);
        let details = [
            Some(words::time_of_day(at)),
            self.seconds.map(words::took),
            self.usage.map(tokens),
            speed.map(|speed| t!("tokens-per-second", count = (speed.round().max(1.0) as u32))),
            self.cost.map(words::dollars),
        ];
        let caption = answer.model.as_ref().map(|model| model.model.clone()).unwrap_or_default();
        Role::Answer { caption, details: Vec::from_iter(details.into_iter().flatten()).join(" · ") }
    }
}
