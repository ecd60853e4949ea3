//! Gathers what a dialect decodes, and hands it on in the order that [`Piece`] promises.

use std::collections::HashSet;

use serde_json::Value;

use super::think_tags::ThinkTags;
use super::{Finish, Piece};
use crate::chat::entry::{ToolCall, Usage};

/// Of text, thinking and calls together: about a million tokens.
pub(crate) const MAX_ANSWER_BYTES: usize = 4_000_000;
const MAX_CALLS: usize = 1000;
const LEAST_TIMED_TOKENS: u64 = 5;

#[derive(Default)]
pub(crate) struct Answer {
    /// As they came: an id may be missing or repeated, and arguments may be blank.
    pub calls: Vec<ToolCall>,
    pub usage: Option<Usage>,
    pub cost: Option<f64>,
    pub finish: Option<Finish>,
    tokens_per_second: Option<f32>,
    tags: ThinkTags,
    ready: Vec<Piece>,
    written: usize,
}

impl Answer {
    pub(crate) fn text(&mut self, text: &str) {
        self.written += text.len();
        if !text.is_empty() {
            self.ready.push(Piece::Text(text.to_owned()));
        }
    }

    /// Text that may have thinking inline.
    pub(crate) fn tagged_text(&mut self, text: &str) {
        self.written += text.len();
        self.tags.push(text, &mut self.ready);
    }

    pub(crate) fn thinking(&mut self, text: &str) {
        self.written += text.len();
        if !text.is_empty() {
            self.tags.stand_down();
            self.ready.push(Piece::Thinking(text.to_owned()));
        }
    }

    pub(crate) fn reading(&mut self, percent: Option<u8>) {
        self.ready.extend(percent.map(Piece::Reading));
    }

    /// The server's own measure of the writing. That of a few tokens says nothing.
    pub(crate) fn timed(&mut self, tokens: u64, seconds: f64) {
        if tokens >= LEAST_TIMED_TOKENS && seconds > 0.0 {
            self.tokens_per_second = Some((tokens as f64 / seconds) as f32);
        }
    }

    /// A call that arrives whole.
    pub(crate) fn call(&mut self, id: &str, name: &str, arguments: &Value) {
        self.calls.push(ToolCall { id: id.into(), name: name.into(), arguments: arguments_text(arguments) });
    }

    pub(crate) fn is_endless(&self) -> bool {
        let called: usize = self.calls.iter().map(|call| call.id.len() + call.name.len() + call.arguments.len()).sum();
        self.written + called > MAX_ANSWER_BYTES || self.calls.len() > MAX_CALLS
    }

    pub(crate) fn take_ready(&mut self) -> Vec<Piece> {
        std::mem::take(&mut self.ready)
    }

    /// The text that is still held back.
    pub(crate) fn break_off(mut self) -> Vec<Piece> {
        self.tags.flush(&mut self.ready);
        self.ready
    }

    pub(crate) fn conclude(mut self, finish: Finish, opaque: Option<Value>) -> Vec<Piece> {
        self.tags.flush(&mut self.ready);
        if finish == Finish::Complete {
            self.ready.extend(runnable(self.calls).map(Piece::Call));
        }
        self.ready.extend(self.tokens_per_second.map(Piece::Speed));
        self.ready.extend(opaque.map(Piece::Opaque));
        self.ready.extend(self.cost.map(Piece::Cost));
        self.ready.extend(self.usage.map(Piece::Usage));
        self.ready.push(Piece::Finish(finish));
        self.ready
    }
}

/// Arguments come as JSON in a string, or as the JSON itself.
pub(crate) fn arguments_text(arguments: &Value) -> String {
    match arguments {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub(super) fn runnable(calls: Vec<ToolCall>) -> impl Iterator<Item = ToolCall> {
    let mut taken = HashSet::new();
    calls.into_iter().filter(|call| !call.name.is_empty()).map(move |mut call| {
        if call.id.is_empty() || !taken.insert(call.id.clone()) {
            call.id = format!("call_{:016x}", fastrand::u64(..));
        }
        if call.arguments.trim().is_empty() {
            call.arguments = "{}".into();
        }
        call
    })
}
