//! Reads a stream of Chat Completions.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::json::Lenient;
use crate::chat::entry::{ToolCall, Usage};
use crate::model::provider::answer::{Answer, arguments_text};
use crate::model::provider::dialect::Decoder;
use crate::model::provider::json::append;
use crate::model::provider::{Cause, Failure, Finish, slots};

/// How a server sent its reasoning. This is the dialect's opaque data.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reasoning {
    /// As `reasoning_content`.
    ContentField,
    /// As `reasoning`.
    PlainField,
    /// As OpenRouter's `reasoning_details`.
    Details(Vec<Value>),
    /// As each call's `extra_content`, which is how Gemini signs it.
    CallExtras(Vec<Value>),
}

#[derive(Default)]
pub(crate) struct Chunks {
    reasoning: Option<Reasoning>,
    details: Vec<Value>,
    /// For each call. Null where it has none.
    extras: Vec<Value>,
    /// From a delta's `index` to the position of the latest call that had it.
    positions: HashMap<u64, usize>,
    has_refused: bool,
}

impl Decoder for Chunks {
    fn read(&mut self, chunk: &Value, answer: &mut Answer) -> Result<(), Failure> {
        let choice = &chunk["choices"][0];
        // A server that does not stream sends one whole message.
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        self.read_reasoning(delta, answer);
        read_content(&delta["content"], answer);
        answer.text(delta["refusal"].text());
        self.has_refused |= !delta["refusal"].text().is_empty();
        for call in delta["tool_calls"].items() {
            self.read_call(call, answer);
        }
        answer.reading(slots::percent_read(chunk));
        if let Some(milliseconds) = chunk["timings"]["predicted_ms"].as_f64() {
            answer.timed(chunk["timings"]["predicted_n"].count(), milliseconds / 1e3);
        }
        if let Some(input_tokens) = chunk["usage"]["prompt_tokens"].as_u64() {
            answer.usage = Some(Usage { input_tokens, output_tokens: chunk["usage"]["completion_tokens"].count() });
            answer.cost = chunk["usage"]["cost"].as_f64();
        }
        match choice["finish_reason"].text() {
            "" => {}
            "length" | "model_length" => answer.finish = Some(Finish::OutputLimit),
            "content_filter" => answer.finish = Some(Finish::Refused),
            why @ ("error" | "insufficient_system_resource") => {
                return Err(Cause::Overloaded { wait: None }.saying(why));
            }
            why @ ("abort" | "aborted") => return Err(Cause::Cut.saying(why)),
            _ if self.has_refused => answer.finish = Some(Finish::Refused),
            _ => answer.finish = answer.finish.or(Some(Finish::Complete)),
        }
        Ok(())
    }

    fn opaque(&self, finish: Finish) -> Option<Value> {
        match finish {
            Finish::Complete if self.extras.iter().any(Value::is_object) => {
                serde_json::to_value(Reasoning::CallExtras(self.extras.clone())).ok()
            }
            _ if self.details.is_empty() => serde_json::to_value(self.reasoning.as_ref()?).ok(),
            Finish::Complete => serde_json::to_value(Reasoning::Details(self.details.clone())).ok(),
            // The signature comes last, and details without it are refused.
            Finish::OutputLimit | Finish::Refused => None,
        }
    }
}

impl Chunks {
    fn read_reasoning(&mut self, delta: &Value, answer: &mut Answer) {
        // Some servers fill both fields with the same text.
        let fields = [(Reasoning::ContentField, "reasoning_content"), (Reasoning::PlainField, "reasoning")];
        if let Some((reasoning, field)) = fields.into_iter().find(|(_, field)| !delta[*field].text().is_empty()) {
            answer.thinking(delta[field].text());
            self.reasoning = Some(reasoning);
        }
        for fragment in delta["reasoning_details"].items() {
            self.join_detail(fragment);
        }
    }

    fn join_detail(&mut self, fragment: &Value) {
        let Some(fields) = fragment.as_object() else { return };
        let continues = |detail: &&mut Value| {
            // Encrypted blocks arrive whole.
            fragment["type"] != "reasoning.encrypted"
                && detail["type"] == fragment["type"]
                && detail["index"] == fragment["index"]
        };
        let Some(detail) = self.details.iter_mut().rfind(continues) else {
            return self.details.push(fragment.clone());
        };
        for (field, value) in fields {
            match field.as_str() {
                "text" | "summary" => append(detail, field, value.text()),
                _ if value.is_null() || value == "" => {}
                _ => detail[field] = value.clone(),
            }
        }
    }

    /// Servers omit, reuse and interleave `index`, so it only says which call a delta might continue.
    fn read_call(&mut self, delta: &Value, answer: &mut Answer) {
        let index = delta["index"].as_u64();
        let more = ToolCall {
            id: delta["id"].text().into(),
            name: delta["function"]["name"].text().into(),
            arguments: arguments_text(&delta["function"]["arguments"]),
        };
        let position = match index {
            Some(index) => self.positions.get(&index).copied(),
            None => answer.calls.iter().rposition(|call| more.id.is_empty() || call.id == more.id),
        };
        let known = answer.calls.len();
        match position.and_then(|position| answer.calls.get_mut(position)) {
            // Some servers repeat the whole call at the end.
            Some(call) if *call == more && !call.id.is_empty() => {}
            Some(call) if continues(call, &more) => {
                if call.name.is_empty() {
                    call.name = more.name;
                }
                call.arguments.push_str(&more.arguments);
            }
            _ => {
                self.positions.extend(index.map(|index| (index, answer.calls.len())));
                answer.calls.push(more);
            }
        }
        self.extras.resize(answer.calls.len(), Value::Null);
        let position = if answer.calls.len() > known { Some(known) } else { position };
        if let (Some(position), Some(extra)) = (position, delta["extra_content"].as_object()) {
            self.extras[position] = extra.clone().into();
        }
    }
}

fn continues(call: &ToolCall, more: &ToolCall) -> bool {
    let differ = |one: &str, other: &str| !one.is_empty() && !other.is_empty() && one != other;
    let starts_again = !more.name.is_empty()
        && !more.arguments.is_empty()
        && crate::base::json::parse::<Map<String, Value>>(&call.arguments).is_ok();
    !differ(&call.id, &more.id) && !differ(&call.name, &more.name) && !starts_again
}

/// Content is a string, except that Mistral's thinking models send a list of parts.
fn read_content(content: &Value, answer: &mut Answer) {
    answer.tagged_text(content.text());
    for part in content.items() {
        part["thinking"].items().iter().for_each(|thought| answer.thinking(thought["text"].text()));
        answer.tagged_text(part["text"].text());
    }
}
