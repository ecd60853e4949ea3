//! OpenAI's Responses API, used without any state on the server.

use serde_json::{Value, json};

use super::{Decoder, PDF, data_url, effort, output_cap, system};
use crate::base::json::Lenient;
use crate::chat::entry::Usage;
use crate::model::provider::answer::Answer;
use crate::model::provider::history::{move_tool_images_to_user, portable_turns};
use crate::model::provider::json::{unless_empty, without_nulls};
use crate::model::provider::layout::{self, Layout, Segment, marked};
use crate::model::provider::request::{Part, Request, Thinking, Tool, Turn};
use crate::model::provider::{Cause, Failure, Finish};

pub(crate) fn body(request: &Request) -> Value {
    let mut body = json!({
        "model": request.model,
        "instructions": system(request),
        "input": input(request),
        "tools": unless_empty(request.tools.iter().map(tool)),
        "max_output_tokens": output_cap(request),
        "prompt_cache_key": Some(&request.cache_key).filter(|key| !key.is_empty()),
        "store": false,
        "stream": true,
    });
    // A model either reasons or takes a temperature, and refuses the parameters of the other sort.
    if request.capabilities.thinking {
        body["include"] = json!(["reasoning.encrypted_content"]);
        // Only verified organisations get summaries, so they are not asked for unless the user wants thinking.
        let summary = matches!(request.thinking, Thinking::On | Thinking::Level(_)).then_some("auto");
        body["reasoning"] =
            json!(effort(request).map(|effort| without_nulls(json!({"effort": effort, "summary": summary}))));
    } else {
        body["temperature"] = json!(request.temperature);
    }
    without_nulls(body)
}

/// Tools are strict here by default, which would make every optional argument required.
fn tool(tool: &Tool) -> Value {
    json!({
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters,
        "strict": false,
    })
}

fn input(request: &Request) -> Vec<Value> {
    let mut items = Vec::new();
    for turn in move_tool_images_to_user(portable_turns(request)) {
        match turn {
            Turn::User(parts) => {
                items.push(json!({"role": "user", "content": Value::from_iter(parts.iter().map(part))}))
            }
            Turn::Assistant(reply) => items.extend(layout::segments(&reply).into_iter().map(item)),
            Turn::Results(results) => {
                items.extend(results.iter().map(
                    |result| json!({"type": "function_call_output", "call_id": result.call, "output": result.text}),
                ))
            }
        }
    }
    items
}

fn part(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({"type": "input_text", "text": text}),
        Part::Image(image) => {
            json!({"type": "input_image", "image_url": data_url(image.format.media_type(), &image.data)})
        }
        Part::Pdf { name, data, .. } => {
            json!({"type": "input_file", "filename": name, "file_data": data_url(PDF, data)})
        }
    }
}

fn item(segment: Segment) -> Value {
    match segment {
        Segment::Reasoning(item) => item,
        Segment::Text(text, marks) if marks.is_empty() => json!({"role": "assistant", "content": text}),
        Segment::Text(text, marks) => {
            let content = json!([{"type": "output_text", "text": text, "annotations": []}]);
            marked(json!({"type": "message", "role": "assistant", "content": content}), marks)
        }
        Segment::Call(call, marks) => marked(
            json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}),
            marks,
        ),
    }
}

#[derive(Default)]
pub(crate) struct Events {
    layout: Layout,
    /// The length so far of the message that is being written.
    message_bytes: usize,
    has_summary: bool,
    has_refused: bool,
    /// Reasoning came without its content. The items after it cannot go back under their ids without it.
    has_lost_reasoning: bool,
}

impl Decoder for Events {
    fn read(&mut self, event: &Value, answer: &mut Answer) -> Result<(), Failure> {
        let (delta, response) = (event["delta"].text(), &event["response"]);
        match event["type"].text() {
            kind @ ("response.output_text.delta" | "response.refusal.delta") => {
                self.has_refused |= kind == "response.refusal.delta";
                self.message_bytes += delta.len();
                answer.text(delta);
            }
            "response.reasoning_summary_part.added" if self.has_summary => answer.thinking("\n\n"),
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                self.has_summary = true;
                answer.thinking(delta);
            }
            "response.output_item.done" => self.read_item(&event["item"], answer),
            "response.completed" if self.has_refused => answer.finish = Some(Finish::Refused),
            "response.completed" => answer.finish = Some(Finish::Complete),
            "response.incomplete" if response["incomplete_details"]["reason"] == "content_filter" => {
                answer.finish = Some(Finish::Refused);
            }
            "response.incomplete" => answer.finish = Some(Finish::OutputLimit),
            "response.failed" => return Err(Cause::Overloaded { wait: None }.saying("")),
            _ => {}
        }
        if let Some(input_tokens) = response["usage"]["input_tokens"].as_u64() {
            answer.usage = Some(Usage { input_tokens, output_tokens: response["usage"]["output_tokens"].count() });
        }
        Ok(())
    }

    fn opaque(&self, _: Finish) -> Option<Value> {
        self.layout.to_opaque().filter(|_| !self.has_lost_reasoning)
    }
}

impl Events {
    fn read_item(&mut self, item: &Value, answer: &mut Answer) {
        match item["type"].text() {
            "reasoning" => {
                self.has_lost_reasoning |= item["encrypted_content"].text().is_empty();
                self.layout.reasoning(item.clone());
            }
            "message" => {
                let marks = layout::marks(item, &["id", "status", "phase"]);
                self.layout.text(std::mem::take(&mut self.message_bytes), marks);
            }
            "function_call" => {
                self.layout.call(layout::marks(item, &["id"]));
                answer.call(item["call_id"].text(), item["name"].text(), &item["arguments"]);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests;
