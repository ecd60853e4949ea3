//! Collects turns, and keeps them in an order that even strict chat templates accept.

use crate::chat::entry::Outcome;
use crate::context::budget;
use crate::model::provider::request::{Part, Reply, ToolOutput, Turn};

/// Stands in for a turn that strict templates demand and the chat lacks.
const NOTHING: &str = "…";

#[derive(Default)]
pub(crate) struct History {
    turns: Vec<Turn>,
}

impl History {
    pub(crate) fn add_text(&mut self, text: impl Into<String>) {
        self.add_part(Part::Text(text.into()));
    }

    pub(crate) fn add_part(&mut self, part: Part) {
        if matches!(&part, Part::Text(text) if text.trim().is_empty()) {
            return;
        }
        if let Some(Turn::Results(_)) = self.turns.last() {
            self.add_reply(Reply { text: NOTHING.into(), ..Reply::default() });
        }
        match self.turns.last_mut() {
            Some(Turn::User(parts)) => parts.push(part),
            _ => self.turns.push(Turn::User(vec![part])),
        }
    }

    /// A word from the app. After results it joins the last, as strict templates take no user turn there.
    pub(crate) fn add_aside(&mut self, text: &str) {
        self.add_to_result(text, |_| true);
    }

    /// Joins the tool's last failed result, and not whichever result came last.
    pub(crate) fn add_to_failure(&mut self, tool: &str, text: &str) {
        self.add_to_result(text, |output| output.name == tool && output.outcome != Outcome::Ok);
    }

    fn add_to_result(&mut self, text: &str, is_wanted: impl Fn(&ToolOutput) -> bool) {
        let Some(Turn::Results(outputs)) = self.turns.last_mut() else { return self.add_text(text.trim()) };
        if let Some(output) = outputs.iter_mut().rfind(|output| is_wanted(output) && !text.is_empty()) {
            output.text.extend(["\n\n", text.trim()]);
        }
    }

    pub(crate) fn add_reply(&mut self, reply: Reply) {
        if reply.text.trim().is_empty() && reply.calls.is_empty() {
            return;
        }
        if self.turns.is_empty() {
            self.add_text(NOTHING);
        }
        match self.turns.last_mut() {
            // Opaque data describes one response, so it cannot stand for two.
            Some(Turn::Assistant(last)) => {
                *last = Reply { text: [&*last.text, &reply.text].join("\n\n"), opaque: None, ..reply }
            }
            _ => self.turns.push(Turn::Assistant(reply)),
        }
    }

    /// Call right after the reply whose calls they answer.
    pub(crate) fn add_results(&mut self, outputs: Vec<ToolOutput>) {
        if !outputs.is_empty() {
            self.turns.push(Turn::Results(outputs));
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Turn> {
        if !matches!(self.turns.last(), Some(Turn::User(_) | Turn::Results(_))) {
            self.add_text(NOTHING);
        }
        self.turns
    }

    pub(crate) fn tokens(&self) -> usize {
        self.turns.iter().map(budget::turn_tokens).sum()
    }
}
