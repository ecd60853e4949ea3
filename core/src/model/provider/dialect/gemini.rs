//! Google's Gemini API.

use std::collections::HashSet;

use serde_json::{Value, json};
use url::Url;

use super::{Decoder, PDF, base64, output_cap, system};
use crate::base::json::Lenient;
use crate::chat::entry::{Outcome, Usage};
use crate::chat::provider::Effort;
use crate::model::provider::address::Address;
use crate::model::provider::answer::Answer;
use crate::model::provider::family::Family;
use crate::model::provider::history::{move_tool_images_to_user, portable_turns};
use crate::model::provider::json::{unless_empty, without_nulls};
use crate::model::provider::layout::{self, Layout, Marks, Segment, marked};
use crate::model::provider::request::{Part, Reply, Request, Thinking, Tool, ToolOutput, Turn};
use crate::model::provider::{Cause, Failure, Finish};

const SIGNATURE: &str = "thoughtSignature";
/// Google's stand-in for the signature of a call that another model made.
const FOREIGN_SIGNATURE: &str = "skip_thought_signature_validator";
/// The least that a model takes which cannot stop thinking.
const SMALLEST_BUDGET: u32 = 128;
/// Every model with a budget takes one in this range.
const COMMON_BUDGETS: (u32, u32) = (512, 24_576);

pub(crate) fn url(address: &Address, model: &str) -> Url {
    let model = model.strip_prefix("models/").unwrap_or(model);
    let mut url = address.api(&["models", &format!("{model}:streamGenerateContent")]);
    url.query_pairs_mut().append_pair("alt", "sse");
    url
}

pub(crate) fn body(request: &Request) -> Value {
    without_nulls(json!({
        "systemInstruction": system(request).map(|text| json!({"parts": [{"text": text}]})),
        "contents": contents(request),
        "tools": unless_empty(request.tools.iter().map(tool)).map(|tools| json!([{"functionDeclarations": tools}])),
        "generationConfig": without_nulls(json!({
            "maxOutputTokens": output_cap(request),
            "temperature": request.temperature,
            "thinkingConfig": request.capabilities.thinking.then(|| thinking(request)),
        })),
    }))
}

/// `includeThoughts` changes only what is shown, so it is always there.
fn thinking(request: &Request) -> Value {
    let controls = request.capabilities.thinking_controls;
    let budget = |tokens: i64| json!({"includeThoughts": true, "thinkingBudget": tokens});
    let level = |level: &str| json!({"includeThoughts": true, "thinkingLevel": level});
    match request.thinking {
        Thinking::Default => json!({"includeThoughts": true}),
        Thinking::On if controls.budget => budget(-1),
        Thinking::On => level("HIGH"),
        Thinking::Level(effort) => level(&json!(effort).text().to_uppercase()),
        Thinking::Limited(tokens) if controls.budget => budget(tokens.clamp(COMMON_BUDGETS.0, COMMON_BUDGETS.1).into()),
        Thinking::Off if controls.can_stop() => json!({"thinkingBudget": 0}),
        Thinking::Off if controls.budget => budget(SMALLEST_BUDGET.into()),
        Thinking::Off if controls.least == Effort::Minimal => level("MINIMAL"),
        Thinking::Limited(_) | Thinking::Off => level("LOW"),
    }
}

/// The field `parameters` takes only a subset of JSON Schema.
fn tool(tool: &Tool) -> Value {
    let mut schema = tool.parameters.clone();
    if let Some(fields) = schema.as_object_mut() {
        fields.shift_remove("$schema");
    }
    json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": schema})
}

fn contents(request: &Request) -> Vec<Value> {
    let mut turns = portable_turns(request);
    if Family::of(&request.model).predates("gemini-", (3, 0)) {
        turns = move_tool_images_to_user(turns);
    }
    let mut own_ids = HashSet::new();
    let content = |turn| match turn {
        Turn::User(parts) => json!({"role": "user", "parts": Value::from_iter(parts.iter().map(part))}),
        Turn::Assistant(reply) => json!({"role": "model", "parts": model_parts(&reply, &mut own_ids)}),
        Turn::Results(results) => {
            json!({"role": "user", "parts": Value::from_iter(results.iter().map(|output| result(output, &own_ids)))})
        }
    };
    turns.into_iter().map(content).collect()
}

fn part(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({"text": text}),
        Part::Image(image) => inline(image.format.media_type(), &image.data),
        Part::Pdf { data, .. } => inline(PDF, data),
    }
}

fn inline(media_type: &str, data: &[u8]) -> Value {
    json!({"inlineData": {"mimeType": media_type, "data": base64(data)}})
}

/// Only the ids that Gemini gave go back to it. They are noted in `own_ids`, for the results.
fn model_parts(reply: &Reply, own_ids: &mut HashSet<String>) -> Vec<Value> {
    let mut stand_in = Some(FOREIGN_SIGNATURE);
    let part = |segment| match segment {
        Segment::Reasoning(part) => Some(part),
        Segment::Text("", marks) if marks.is_empty() => None,
        Segment::Text(text, marks) => Some(marked(json!({"text": text}), marks)),
        Segment::Call(call, mut marks) => {
            let id = marks.shift_remove("id").map(|_| &call.id);
            own_ids.extend(id.cloned());
            // Of parallel calls only the first is signed.
            if let Some(stand_in) = stand_in.take() {
                marks.entry(SIGNATURE).or_insert(stand_in.into());
            }
            let call = without_nulls(json!({"id": id, "name": call.name, "args": call.object()}));
            Some(marked(json!({"functionCall": call}), marks))
        }
    };
    layout::segments(reply).into_iter().filter_map(part).collect()
}

fn result(result: &ToolOutput, own_ids: &HashSet<String>) -> Value {
    let response = without_nulls(json!({
        "id": own_ids.get(&result.call),
        "name": result.name,
        "response": match result.outcome {
            Outcome::Ok => json!({"output": result.text}),
            Outcome::Error | Outcome::Running | Outcome::Interrupted => json!({"error": result.text}),
        },
        "parts": unless_empty(result.images.iter().map(|image| inline(image.format.media_type(), &image.data))),
    }));
    json!({"functionResponse": response})
}

#[derive(Default)]
pub(crate) struct Chunks {
    layout: Layout,
}

impl Decoder for Chunks {
    fn read(&mut self, chunk: &Value, answer: &mut Answer) -> Result<(), Failure> {
        let candidate = &chunk["candidates"][0];
        for part in candidate["content"]["parts"].items() {
            self.read_part(part, answer);
        }
        let usage = &chunk["usageMetadata"];
        if let Some(input_tokens) = usage["promptTokenCount"].as_u64() {
            let output_tokens =
                usage["candidatesTokenCount"].count().saturating_add(usage["thoughtsTokenCount"].count());
            answer.usage = Some(Usage { input_tokens, output_tokens });
        }
        let reason = candidate["finishReason"].text();
        let explanation = candidate["finishMessage"].as_str().unwrap_or(reason);
        answer.finish = match reason {
            _ if chunk["promptFeedback"]["blockReason"].is_string() => Some(Finish::Refused),
            "" | "FINISH_REASON_UNSPECIFIED" => answer.finish,
            "MAX_TOKENS" | "CONTINUATION" => Some(Finish::OutputLimit),
            "SAFETY" | "RECITATION" | "PROHIBITED_CONTENT" | "BLOCKLIST" | "SPII" | "LANGUAGE" | "IMAGE_SAFETY" => {
                Some(Finish::Refused)
            }
            "MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" => {
                return Err(Cause::ToolsUnsupported.saying(explanation));
            }
            "MISSING_THOUGHT_SIGNATURE" => return Err(Cause::StaleReasoning.saying(explanation)),
            _ => Some(Finish::Complete),
        };
        Ok(())
    }

    fn opaque(&self, _: Finish) -> Option<Value> {
        self.layout.to_opaque()
    }
}

impl Chunks {
    fn read_part(&mut self, part: &Value, answer: &mut Answer) {
        let mut marks: Marks = layout::marks(part, &[SIGNATURE]);
        let text = part["text"].text();
        if let Some(call) = part.get("functionCall").filter(|call| call.is_object()) {
            answer.call(call["id"].text(), call["name"].text(), &call["args"]);
            marks.extend(layout::marks(call, &["id"]));
            self.layout.call(marks);
        } else if part["thought"] == true {
            answer.thinking(text);
            if !marks.is_empty() {
                self.layout.reasoning(part.clone());
            }
        } else {
            answer.text(text);
            self.layout.text(text.len(), marks);
        }
    }
}

#[cfg(test)]
mod tests;
