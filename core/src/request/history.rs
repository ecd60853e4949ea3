//! Collects turns, and keeps them in an order that even strict chat templates accept.

use super::{Part, Reply, ToolOutput, Turn};

/// Stands in for a turn that strict templates demand and the chat lacks.
const NOTHING: &str = "…";

#[derive(Default)]
pub struct History {
    turns: Vec<Turn>,
}

impl History {
    pub fn add_text(&mut self, text: impl Into<String>) {
        self.add_part(Part::Text(text.into()));
    }

    pub fn add_part(&mut self, part: Part) {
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
    pub fn add_aside(&mut self, text: &str) {
        match self.turns.last_mut() {
            Some(Turn::Results(outputs)) => {
                outputs.iter_mut().rev().take(1).for_each(|last| last.text.extend(["\n\n", text.trim()]))
            }
            _ => self.add_text(text.trim()),
        }
    }

    pub fn add_reply(&mut self, reply: Reply) {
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
    pub fn add_results(&mut self, outputs: Vec<ToolOutput>) {
        self.turns.extend((!outputs.is_empty()).then_some(Turn::Results(outputs)));
    }

    pub fn finish(mut self) -> Vec<Turn> {
        if !matches!(self.turns.last(), Some(Turn::User(_) | Turn::Results(_))) {
            self.add_text(NOTHING);
        }
        self.turns
    }

    pub fn tokens(&self) -> usize {
        self.turns.iter().map(super::budget::turn_tokens).sum()
    }
}
