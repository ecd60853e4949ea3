//! The opaque data of the APIs that want reasoning back in its place among the text and the calls.
//!
//! A layout holds neither text nor calls, only where they stood. A reply whose text was trimmed or whose calls were
//! left out is therefore sent as it is now, with its reasoning around it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::chat::entry::ToolCall;
use crate::model::provider::request::Reply;

/// Fields that the provider put on a text or a call, and wants to find there again.
pub(crate) type Marks = Map<String, Value>;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Layout(Vec<Slot>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Slot {
    Reasoning(Value),
    Text { bytes: usize, marks: Marks },
    Call(Marks),
}

pub(crate) enum Segment<'a> {
    Reasoning(Value),
    /// May be empty.
    Text(&'a str, Marks),
    Call(&'a ToolCall, Marks),
}

impl Layout {
    pub(crate) fn reasoning(&mut self, block: Value) {
        self.0.push(Slot::Reasoning(block));
    }

    pub(crate) fn text(&mut self, bytes: usize, marks: Marks) {
        match self.0.last_mut() {
            _ if bytes == 0 && marks.is_empty() => {}
            Some(Slot::Text { bytes: run, marks: earlier }) if earlier.is_empty() && marks.is_empty() => *run += bytes,
            _ => self.0.push(Slot::Text { bytes, marks }),
        }
    }

    pub(crate) fn call(&mut self, marks: Marks) {
        self.0.push(Slot::Call(marks));
    }

    /// `None` if the text and the calls say it all.
    pub(crate) fn to_opaque(&self) -> Option<Value> {
        let adds_something = self.0.iter().any(|slot| match slot {
            Slot::Reasoning(_) => true,
            Slot::Text { marks, .. } | Slot::Call(marks) => !marks.is_empty(),
        });
        serde_json::to_value(self).ok().filter(|_| adds_something)
    }
}

/// Those of the fields that the object has.
pub(crate) fn marks(object: &Value, fields: &[&str]) -> Marks {
    let present = fields.iter().filter(|field| !object[**field].is_null());
    present.map(|field| ((*field).to_owned(), object[*field].clone())).collect()
}

pub(crate) fn marked(mut object: Value, marks: Marks) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.extend(marks);
    }
    object
}

/// A reply in the order in which it came. All of its text and calls are there, with a layout or without.
pub(crate) fn segments(reply: &Reply) -> Vec<Segment<'_>> {
    let Layout(slots) = reply.opaque.as_ref().and_then(|opaque| Layout::deserialize(opaque).ok()).unwrap_or_default();
    let last_text = slots.iter().rposition(|slot| matches!(slot, Slot::Text { .. }));
    let (mut text, mut calls) = (reply.text.as_str(), reply.calls.iter());
    let mut segments = Vec::new();
    for (position, slot) in slots.into_iter().enumerate() {
        match slot {
            Slot::Reasoning(block) => segments.push(Segment::Reasoning(block)),
            Slot::Text { bytes, marks } => {
                let split = text.split_at_checked(bytes).filter(|_| Some(position) != last_text);
                let (own, rest) = split.unwrap_or((text, ""));
                segments.push(Segment::Text(own, marks));
                text = rest;
            }
            Slot::Call(marks) => segments.extend(calls.next().map(|call| Segment::Call(call, marks))),
        }
    }
    segments.extend(calls.map(|call| Segment::Call(call, Marks::new())));
    if !text.is_empty() {
        let first_call = segments.iter().position(|segment| matches!(segment, Segment::Call(..)));
        segments.insert(first_call.unwrap_or(segments.len()), Segment::Text(text, Marks::new()));
    }
    // Reasoning that leads to nothing is refused.
    while segments.pop_if(|last| matches!(last, Segment::Reasoning(_))).is_some() {}
    segments
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::provider::testing::call;

    fn check(text: &str, calls: &[&str], expected: &str) {
        let mut layout = Layout::default();
        layout.reasoning("first".into());
        layout.text(2, Marks::new());
        layout.reasoning("second".into());
        layout.call(Marks::new());
        let calls = calls.iter().map(|id| call(id, "look", "{}")).collect();
        let reply = Reply { text: text.into(), calls, opaque: layout.to_opaque(), ..Reply::default() };
        let words = segments(&reply).into_iter().map(|segment| match segment {
            Segment::Reasoning(block) => block.to_string(),
            Segment::Text(text, _) => text.to_owned(),
            Segment::Call(call, _) => call.id.clone(),
        });
        assert_eq!(words.collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn a_reply_that_was_changed_still_goes_out_whole() {
        check("Hi", &["a"], r#""first" Hi "second" a"#);
        check("蜂 and more", &["a", "b"], r#""first" 蜂 and more "second" a b"#);
        check("H", &[], r#""first" H"#);
    }
}
