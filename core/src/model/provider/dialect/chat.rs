//! OpenAI's Chat Completions, as other servers speak it.

mod chunks;

pub(crate) use chunks::Chunks;

use serde::Deserialize;
use serde_json::{Value, json};

use self::chunks::Reasoning;
use super::{PDF, data_url, effort, joined_text, output_cap, system};
use crate::model::provider::family::Family;
use crate::model::provider::history::{move_tool_images_to_user, portable_turns};
use crate::model::provider::json::{unless_empty, without_nulls};
use crate::model::provider::request::{Part, Reply, Request, Thinking, Tool, Turn};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavour {
    Generic,
    Llama,
    Openrouter,
    Deepseek,
}

pub(crate) fn body(flavour: Flavour, request: &Request) -> Value {
    let family = Family::of(&request.model);
    let mut body = json!({
        "model": request.model,
        "messages": messages(flavour, request),
        "tools": unless_empty(request.tools.iter().map(tool)),
        "stream": true,
        "stream_options": request.ask_for_usage.then(|| json!({"include_usage": true})),
    });
    if flavour == Flavour::Generic && family.is_openai_reasoner() {
        body["max_completion_tokens"] = json!(output_cap(request));
        body["reasoning_effort"] = json!(effort(request));
    } else {
        body["max_tokens"] = json!(output_cap(request));
        body["temperature"] = json!(request.temperature);
        steer_thinking(flavour, request, &mut body);
    }
    if flavour == Flavour::Llama {
        body["return_progress"] = true.into();
    }
    // The other makers' models are cached unasked.
    if flavour == Flavour::Openrouter && family.mentions(&["claude"]) {
        body["cache_control"] = json!({"type": "ephemeral"});
    }
    without_nulls(body)
}

fn steer_thinking(flavour: Flavour, request: &Request, body: &mut Value) {
    let Some(effort) = effort(request) else { return };
    let controls = request.capabilities.thinking_controls;
    let is_on = request.thinking != Thinking::Off;
    let budget = if let Thinking::Limited(tokens) = request.thinking { Some(tokens) } else { None };
    match flavour {
        // Which of the two a server reads cannot be known.
        Flavour::Generic => {
            body["reasoning_effort"] = json!(effort);
            body["chat_template_kwargs"] = json!({"enable_thinking": is_on});
        }
        Flavour::Llama if let Thinking::Level(_) = request.thinking => {
            body["chat_template_kwargs"] = json!({"enable_thinking": true, "reasoning_effort": effort});
        }
        Flavour::Llama if controls.can_stop() => {
            body["chat_template_kwargs"] = json!({"enable_thinking": is_on});
            body["thinking_budget_tokens"] = json!(budget);
        }
        Flavour::Llama => body["chat_template_kwargs"] = json!({"reasoning_effort": effort}),
        Flavour::Openrouter => {
            body["reasoning"] = match request.thinking {
                Thinking::On => json!({"enabled": true}),
                Thinking::Limited(tokens) if controls.budget => json!({"max_tokens": tokens}),
                _ => json!({"effort": effort}),
            }
        }
        Flavour::Deepseek => {
            body["thinking"] = json!({"type": if is_on { "enabled" } else { "disabled" }});
            body["reasoning_effort"] =
                json!(matches!(request.thinking, Thinking::Limited(_) | Thinking::Level(_)).then_some(effort));
        }
    }
}

pub(super) fn tool(tool: &Tool) -> Value {
    json!({
        "type": "function",
        "function": {"name": tool.name, "description": tool.description, "parameters": tool.parameters},
    })
}

fn messages(flavour: Flavour, request: &Request) -> Vec<Value> {
    let mut messages = Vec::from_iter(system(request).map(|text| json!({"role": "system", "content": text})));
    for turn in move_tool_images_to_user(portable_turns(request)) {
        match turn {
            Turn::User(parts) => messages.push(json!({"role": "user", "content": content(&parts)})),
            Turn::Assistant(reply) => messages.push(assistant(flavour, &Family::of(&request.model), &reply)),
            Turn::Results(results) => messages.extend(
                results
                    .iter()
                    .map(|result| json!({"role": "tool", "tool_call_id": result.call, "content": result.text})),
            ),
        }
    }
    messages
}

/// A plain string wherever that will do, since not every server takes a list.
fn content(parts: &[Part]) -> Value {
    if parts.iter().all(|part| matches!(part, Part::Text(_))) {
        return joined_text(parts).into();
    }
    let part = |part: &Part| match part {
        Part::Text(text) => json!({"type": "text", "text": text}),
        Part::Image(image) => {
            json!({"type": "image_url", "image_url": {"url": data_url(image.format.media_type(), &image.data)}})
        }
        Part::Pdf { name, data, .. } => {
            json!({"type": "file", "file": {"filename": name, "file_data": data_url(PDF, data)}})
        }
    };
    parts.iter().map(part).collect()
}

fn assistant(flavour: Flavour, family: &Family, reply: &Reply) -> Value {
    let calls = reply.calls.iter().map(
        |call| json!({"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}),
    );
    let mut message = json!({"role": "assistant", "content": reply.text, "tool_calls": unless_empty(calls)});
    // Strict servers refuse fields that they do not know, so reasoning goes back only in the way it came.
    match reply.opaque.as_ref().and_then(|opaque| Reasoning::deserialize(opaque).ok()) {
        // DeepSeek demands the field of every turn, even of those that had no thinking.
        _ if flavour == Flavour::Deepseek => message["reasoning_content"] = json!(reply.thinking),
        Some(Reasoning::Details(details)) => message["reasoning_details"] = details.into(),
        Some(Reasoning::ContentField) => message["reasoning_content"] = json!(reply.thinking),
        Some(Reasoning::PlainField) => message["reasoning"] = json!(reply.thinking),
        Some(Reasoning::CallExtras(extras)) => {
            for (call, extra) in message["tool_calls"].as_array_mut().into_iter().flatten().zip(extras) {
                if extra.is_object() {
                    call["extra_content"] = extra;
                }
            }
        }
        // From 3 on, Gemini takes a call that it has not signed only with this in the signature's place.
        None if flavour == Flavour::Generic && family.is_at_least("gemini-", (3, 0)) && !reply.calls.is_empty() => {
            message["tool_calls"][0]["extra_content"] =
                json!({"google": {"thought_signature": "skip_thought_signature_validator"}});
        }
        None => {}
    }
    without_nulls(message)
}

#[cfg(test)]
mod tests;
