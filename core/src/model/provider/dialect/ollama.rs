//! Ollama's own API. Unlike its Chat Completions, it can be told the window, and not to cut the prompt.

use serde_json::{Map, Value, json};

use super::{Decoder, base64, chat, effort, joined_text, output_cap, system};
use crate::base::json::Lenient;
use crate::chat::entry::Usage;
use crate::model::provider::answer::Answer;
use crate::model::provider::history::{move_tool_images_to_user, portable_turns};
use crate::model::provider::json::{unless_empty, without_nulls};
use crate::model::provider::request::{Part, Reply, Request, Thinking, Tool, ToolOutput, Turn};
use crate::model::provider::{Cause, Failure, Finish};

/// Ends the inlining of a schema whose references multiply.
const MOST_REFERENCES: usize = 200;

pub(crate) fn body(request: &Request) -> Result<Value, Failure> {
    Ok(without_nulls(json!({
        "model": request.model,
        "messages": messages(request)?,
        "tools": unless_empty(request.tools.iter().map(tool)),
        "think": think(request),
        "options": without_nulls(json!({
            "num_ctx": request.capabilities.context_window,
            "num_predict": output_cap(request),
            "temperature": request.temperature,
        })),
        "truncate": false,
        "shift": false,
        "stream": true,
    })))
}

fn think(request: &Request) -> Value {
    match request.thinking {
        Thinking::Default => Value::Null,
        // A model that cannot stop knows only levels.
        _ if !request.capabilities.thinking_controls.can_stop() => json!(effort(request)),
        Thinking::Off => false.into(),
        // All else is refused of a model that does not think.
        _ if !request.capabilities.thinking => Value::Null,
        Thinking::On => true.into(),
        Thinking::Limited(_) | Thinking::Level(_) => json!(effort(request)),
    }
}

fn messages(request: &Request) -> Result<Vec<Value>, Failure> {
    let mut messages = Vec::from_iter(system(request).map(|text| json!({"role": "system", "content": text})));
    for turn in move_tool_images_to_user(portable_turns(request)) {
        match turn {
            Turn::User(parts) => messages.push(user(&parts, request)?),
            Turn::Assistant(reply) => messages.push(assistant(&reply)),
            Turn::Results(results) => messages.extend(results.iter().map(result)),
        }
    }
    Ok(messages)
}

/// Fails for what Ollama would drop without a word.
fn user(parts: &[Part], request: &Request) -> Result<Value, Failure> {
    let mut images = Vec::new();
    for part in parts {
        match part {
            Part::Text(_) => {}
            Part::Image(image) if request.capabilities.vision => images.push(base64(&image.data).into()),
            Part::Image(_) | Part::Pdf { .. } => return Err(Cause::MediaUnsupported.saying("")),
        }
    }
    Ok(without_nulls(
        json!({"role": "user", "content": joined_text(parts), "images": unless_empty(images.into_iter())}),
    ))
}

fn assistant(reply: &Reply) -> Value {
    let calls = reply
        .calls
        .iter()
        .map(|call| json!({"id": call.id, "function": {"name": call.name, "arguments": call.object()}}));
    without_nulls(json!({
        "role": "assistant",
        "content": reply.text,
        "thinking": Some(&reply.thinking).filter(|thinking| !thinking.is_empty()),
        "tool_calls": unless_empty(calls),
    }))
}

fn result(result: &ToolOutput) -> Value {
    json!({"role": "tool", "tool_name": result.name, "tool_call_id": result.call, "content": result.text})
}

fn tool(tool: &Tool) -> Value {
    let mut inliner = Inliner { root: &tool.parameters, within: vec!["#"], remaining: MOST_REFERENCES };
    chat::tool(&Tool { parameters: inliner.inline(&tool.parameters), ..tool.clone() })
}

/// Replaces each `$ref`, which Ollama would drop, by what it names.
struct Inliner<'a> {
    root: &'a Value,
    /// The references being replaced. One that comes up again is recursive, and stays.
    within: Vec<&'a str>,
    remaining: usize,
}

impl<'a> Inliner<'a> {
    fn inline(&mut self, schema: &'a Value) -> Value {
        match schema {
            Value::Array(items) => items.iter().map(|item| self.inline(item)).collect(),
            Value::Object(fields) => {
                let target = self.target(schema["$ref"].text());
                let is_replaced = target.is_some();
                let own = fields.iter().filter(|(name, _)| !(is_replaced && *name == "$ref" || *name == "$defs"));
                let own = own.map(|(name, value)| (name.clone(), self.inline(value)));
                target.into_iter().flatten().chain(own).collect()
            }
            other => other.clone(),
        }
    }

    fn target(&mut self, reference: &'a str) -> Option<Map<String, Value>> {
        let target = self.root.pointer(reference.strip_prefix('#')?).filter(|_| !self.within.contains(&reference))?;
        self.remaining = self.remaining.checked_sub(1)?;
        self.within.push(reference);
        let inlined = self.inline(target);
        self.within.pop();
        if let Value::Object(fields) = inlined { Some(fields) } else { None }
    }
}

pub(crate) struct Lines;

impl Decoder for Lines {
    fn read(&mut self, line: &Value, answer: &mut Answer) -> Result<(), Failure> {
        let message = &line["message"];
        answer.thinking(message["thinking"].text());
        answer.tagged_text(message["content"].text());
        for call in message["tool_calls"].items() {
            answer.call(call["id"].text(), call["function"]["name"].text(), &call["function"]["arguments"]);
        }
        if line["done"] == true {
            let usage =
                Usage { input_tokens: line["prompt_eval_count"].count(), output_tokens: line["eval_count"].count() };
            answer.usage = Some(usage).filter(|usage| *usage != Usage::default());
            answer.timed(usage.output_tokens, line["eval_duration"].count() as f64 / 1e9);
            answer.finish = Some(if line["done_reason"] == "length" { Finish::OutputLimit } else { Finish::Complete });
        }
        Ok(())
    }

    fn opaque(&self, _: Finish) -> Option<Value> {
        None
    }
}

#[cfg(test)]
mod tests;
