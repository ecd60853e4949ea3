//! Finds the JSON events in a response, whatever its content type claims.
//!
//! An SSE parser would not do: besides events and JSON lines, servers put bare JSON of many lines into a stream that
//! began as SSE, and that is where their errors are.

use serde_json::Value;

/// For a line, and for an event of several lines.
pub(crate) const EVENT_LIMIT: usize = 16 << 20;

#[derive(Debug, PartialEq)]
pub(crate) enum Frame {
    Event(Value),
    /// `[DONE]`
    Done,
    /// JSON that is broken, unfinished or too long.
    Garbled,
    /// A line that belongs to no stream of events.
    Foreign(String),
}

#[derive(Default)]
pub(crate) struct Frames {
    /// The lines so far of JSON that has several.
    unfinished: String,
}

impl Frames {
    /// Takes one line. The end of the body counts as an empty one.
    pub(crate) fn read(&mut self, line: &str) -> Option<Frame> {
        let line = line.trim_start_matches('\u{feff}').trim();
        match line.split_once(':') {
            _ if line.is_empty() => self.close(),
            Some(("" | "event" | "id" | "retry", _)) => None,
            Some(("data", data)) if data.trim_start() == "[DONE]" => self.close().or(Some(Frame::Done)),
            Some(("data", data)) => self.add(data.trim_start()),
            // llama-server's older builds.
            Some(("error", error)) => self.add(&format!(r#"{{"error":{error}}}"#)),
            _ if self.continues_json(line) => self.add(line),
            _ => Some(Frame::Foreign(line.to_owned())),
        }
    }

    fn continues_json(&self, text: &str) -> bool {
        !self.unfinished.is_empty() || text.starts_with(['{', '['])
    }

    fn add(&mut self, text: &str) -> Option<Frame> {
        if !self.continues_json(text) {
            return None;
        }
        if self.unfinished.is_empty()
            && let Ok(event) = crate::base::json::parse(text)
        {
            return Some(Frame::Event(event));
        }
        self.unfinished.extend([text, "\n"]);
        (self.unfinished.len() > EVENT_LIMIT).then_some(Frame::Garbled)
    }

    fn close(&mut self) -> Option<Frame> {
        let json = std::mem::take(&mut self.unfinished);
        (!json.is_empty()).then(|| crate::base::json::parse(&json).map_or(Frame::Garbled, Frame::Event))
    }
}
