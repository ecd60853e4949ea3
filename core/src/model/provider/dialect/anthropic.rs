//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Decoder, PDF, base64, effort, output_cap, system};
use crate::base::json::Lenient;
use crate::chat::entry::{Outcome, Usage};
use crate::chat::provider::Effort;
use crate::model::provider::answer::Answer;
use crate::model::provider::family::Family;
use crate::model::provider::history::portable_turns;
use crate::model::provider::json::{append, unless_empty, without_nulls};
use crate::model::provider::layout::{self, Layout, Marks, Segment};
use crate::model::provider::request::{Image, Part, Request, Thinking, Tool, ToolOutput, Turn};
use crate::model::provider::{Cause, Failure, Finish};

/// The API demands a cap. This one is for a model whose limit is not known.
const CAUTIOUS_CAP: u32 = 8192;
/// Older models count the whole cap against the window, so their full limit would crowd out the chat.
const GENEROUS_CAP: u32 = 32_000;
const SMALLEST_BUDGET: u32 = 1024;
/// A failed result without content is refused.
const FAILED_IN_SILENCE: &str = "(It failed, and gave no reason.)";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Unsaid,
    Disabled,
    Budget(u32),
    Adaptive,
}

pub(crate) fn body(request: &Request) -> Value {
    let limit = request.capabilities.output_limit;
    let cap = output_cap(request).unwrap_or(limit.map_or(CAUTIOUS_CAP, |limit| limit.min(GENEROUS_CAP)));
    let mode = mode(request, cap);
    let has_effort = mode == Mode::Adaptive && !matches!(request.thinking, Thinking::Default | Thinking::On);
    let family = Family::of(&request.model);
    let takes_temperature = matches!(mode, Mode::Unsaid | Mode::Disabled)
        && (family.predates("claude-", (4, 7)) || !family.mentions(&["claude"]));
    let cached = json!({"type": "ephemeral"});
    without_nulls(json!({
        "model": request.model,
        "max_tokens": cap,
        // This mark lets chats share the tools and the system prompt. The one at the top moves along with a chat.
        "system": system(request).map(|text| json!([{"type": "text", "text": text, "cache_control": cached}])),
        "cache_control": cached,
        "messages": Value::from_iter(portable_turns(request).iter().map(|turn| message(turn, mode))),
        "tools": unless_empty(request.tools.iter().map(tool)),
        "temperature": request.temperature.filter(|_| takes_temperature).map(|temperature| temperature.min(1.0)),
        "thinking": match mode {
            Mode::Unsaid => Value::Null,
            Mode::Disabled => json!({"type": "disabled"}),
            Mode::Budget(tokens) => json!({"type": "enabled", "budget_tokens": tokens}),
            Mode::Adaptive => json!({"type": "adaptive", "display": "summarized"}),
        },
        "output_config": has_effort.then(|| json!({"effort": effort(request).max(Some(Effort::Low))})),
        "stream": true,
    }))
}

fn mode(request: &Request, cap: u32) -> Mode {
    let controls = request.capabilities.thinking_controls;
    // With a budget, a tool round must open with signed thinking, and one that another model began has none.
    let is_foreign_round = matches!(request.turns.last(), Some(Turn::Results(_)))
        && request
            .turns
            .iter()
            .rev()
            .take_while(|turn| !matches!(turn, Turn::User(_)))
            .last()
            .is_some_and(|opening| matches!(opening, Turn::Assistant(reply) if reply.opaque.is_none()));
    let budget = |tokens: u32| {
        let tokens = tokens.max(SMALLEST_BUDGET);
        (controls.budget && tokens < cap && !is_foreign_round).then_some(Mode::Budget(tokens))
    };
    let adaptive = controls.adaptive.then_some(Mode::Adaptive);
    let mode = match request.thinking {
        _ if !request.capabilities.thinking => None,
        // Such a model thinks in any case, but shows it only when asked.
        Thinking::Default | Thinking::Off if !controls.can_stop() => adaptive,
        Thinking::Default if Family::of(&request.model).is_at_least("claude-", (5, 0)) => adaptive,
        Thinking::Default => None,
        Thinking::On | Thinking::Level(_) => adaptive.or(budget(cap / 2)),
        Thinking::Limited(tokens) => budget(tokens).or(adaptive),
        Thinking::Off => Some(Mode::Disabled),
    };
    mode.unwrap_or(Mode::Unsaid)
}

fn tool(tool: &Tool) -> Value {
    json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
}

fn message(turn: &Turn, mode: Mode) -> Value {
    let (role, content): (_, Value) = match turn {
        Turn::User(parts) => ("user", parts.iter().filter_map(part).collect()),
        Turn::Results(results) => {
            // A failed result may hold only text, so its pictures follow the results.
            let failed = results.iter().filter(|result| result.outcome != Outcome::Ok);
            ("user", results.iter().map(result).chain(failed.flat_map(|result| &result.images).map(image)).collect())
        }
        Turn::Assistant(reply) => {
            let blocks = layout::segments(reply).into_iter().filter_map(|segment| match segment {
                Segment::Reasoning(block) => (mode != Mode::Disabled).then_some(block),
                Segment::Text(words, _) => text(words),
                Segment::Call(call, _) => {
                    Some(json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.object()}))
                }
            });
            ("assistant", blocks.collect())
        }
    };
    json!({"role": role, "content": content})
}

fn part(part: &Part) -> Option<Value> {
    match part {
        Part::Text(words) => text(words),
        Part::Image(picture) => Some(image(picture)),
        Part::Pdf { name, data, .. } => Some(json!({"type": "document", "title": name, "source": source(PDF, data)})),
    }
}

fn result(result: &ToolOutput) -> Value {
    let is_error = result.outcome != Outcome::Ok;
    let content = if is_error {
        Vec::from_iter(text(&result.text).or_else(|| text(FAILED_IN_SILENCE)))
    } else {
        text(&result.text).into_iter().chain(result.images.iter().map(image)).collect()
    };
    let content = unless_empty(content.into_iter());
    without_nulls(json!({"type": "tool_result", "tool_use_id": result.call, "content": content, "is_error": is_error}))
}

/// A blank block is refused.
fn text(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}))
}

fn image(image: &Image) -> Value {
    json!({"type": "image", "source": source(image.format.media_type(), &image.data)})
}

fn source(media_type: &str, data: &[u8]) -> Value {
    json!({"type": "base64", "media_type": media_type, "data": base64(data)})
}

#[derive(Default)]
pub(crate) struct Events {
    /// The blocks that have started and not yet stopped, by index.
    open: BTreeMap<u64, Value>,
    layout: Layout,
    /// Uncached, written to the cache, and read from it.
    input_tokens: [u64; 3],
}

impl Decoder for Events {
    fn read(&mut self, event: &Value, answer: &mut Answer) -> Result<(), Failure> {
        let index = event["index"].count();
        match event["type"].text() {
            "message_start" => self.read_usage(&event["message"]["usage"], answer),
            "content_block_start" => {
                self.show(&event["content_block"], answer);
                self.open.insert(index, event["content_block"].clone());
            }
            "content_block_delta" => {
                self.show(&event["delta"], answer);
                for field in ["thinking", "signature", "partial_json"] {
                    if let (Some(block), Some(more)) = (self.open.get_mut(&index), event["delta"][field].as_str()) {
                        append(block, field, more);
                    }
                }
            }
            "content_block_stop" => {
                if let Some(block) = self.open.remove(&index) {
                    self.close(block, answer);
                }
            }
            "message_delta" => {
                self.read_usage(&event["usage"], answer);
                answer.finish = finish(event["delta"]["stop_reason"].text())?.or(answer.finish);
            }
            "message_stop" => answer.finish = answer.finish.or(Some(Finish::Complete)),
            _ => {}
        }
        Ok(())
    }

    fn opaque(&self, _: Finish) -> Option<Value> {
        self.layout.to_opaque()
    }
}

impl Events {
    fn show(&mut self, content: &Value, answer: &mut Answer) {
        answer.thinking(content["thinking"].text());
        answer.text(content["text"].text());
        self.layout.text(content["text"].text().len(), Marks::new());
    }

    fn close(&mut self, block: Value, answer: &mut Answer) {
        match block["type"].text() {
            "thinking" if !block["signature"].text().is_empty() => self.layout.reasoning(block),
            "redacted_thinking" => self.layout.reasoning(block),
            "tool_use" => {
                let arguments = if block["partial_json"].text().is_empty() { "input" } else { "partial_json" };
                answer.call(block["id"].text(), block["name"].text(), &block[arguments]);
                self.layout.call(Marks::new());
            }
            _ => {}
        }
    }

    /// Each figure is a running total, and an event need not repeat them all.
    fn read_usage(&mut self, usage: &Value, answer: &mut Answer) {
        let Some(output_tokens) = usage["output_tokens"].as_u64() else { return };
        let fields = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
        for (tokens, field) in self.input_tokens.iter_mut().zip(fields) {
            *tokens = usage[field].as_u64().unwrap_or(*tokens);
        }
        let input_tokens = self.input_tokens.into_iter().fold(0, u64::saturating_add);
        answer.usage = Some(Usage { input_tokens, output_tokens });
    }
}

fn finish(stop_reason: &str) -> Result<Option<Finish>, Failure> {
    Ok(match stop_reason {
        "" => None,
        "max_tokens" | "model_context_window_exceeded" => Some(Finish::OutputLimit),
        "refusal" => Some(Finish::Refused),
        "schema_enforcement_failed" => return Err(Cause::ToolsUnsupported.saying(stop_reason)),
        _ => Some(Finish::Complete),
    })
}

#[cfg(test)]
mod tests;
