//! Calls as the chat templates of Hermes, Qwen, Mistral, Llama and Gemma have models write them.

use serde_json::{Map, Value};

use crate::chat::entry::ToolCall;
use crate::model::provider::answer::arguments_text;

pub(super) const OPENERS: [&str; 7] = [
    "<tool_call>",
    "<function=",
    "[TOOL_CALLS]",
    "<|python_tag|>",
    "<|python_start|>",
    "<|tool_call>",
    "<start_function_call>",
];

/// What stands around and between calls. Servers swallow some of these, so none is required.
const PUNCTUATION: [&str; 20] = [
    "<tool_call>",
    "</tool_call>",
    "[TOOL_CALLS]",
    "<|python_tag|>",
    "<|python_start|>",
    "<|python_end|>",
    "<|eom_id|>",
    "<|eot_id|>",
    "<|im_end|>",
    "</s>",
    "<end_of_turn>",
    "<|tool_response>",
    "<start_function_response>",
    "<|tool_call>",
    "<tool_call|>",
    "<start_function_call>",
    "<end_function_call>",
    "[",
    "]",
    ";",
];

/// Gemma has these on both sides of a string.
const STRING_MARKS: [&str; 2] = ["<|\"|>", "<escape>"];

/// How an answer begins that is nothing but calls, as Llama's is. Without whitespace.
pub(super) fn bare_openings(tools: &[String]) -> Vec<String> {
    let forms = |tool| [format!("{{\"name\":\"{tool}\""), format!("[{{\"name\":\"{tool}\""), format!("[{tool}(")];
    tools.iter().flat_map(forms).chain(["{\"type\":\"function\"".into()]).collect()
}

/// `None` unless all of the text is calls.
pub(super) fn read(mut text: &str) -> Option<Vec<ToolCall>> {
    let mut calls = Vec::new();
    loop {
        text = text.trim_start_matches(|next: char| next.is_whitespace() || next == ',');
        if text.is_empty() {
            return Some(calls);
        }
        if let Some(rest) = PUNCTUATION.iter().find_map(|mark| text.strip_prefix(mark)) {
            text = rest;
        } else {
            let (name, arguments, rest) = call(text)?;
            calls.push(ToolCall { id: String::new(), name, arguments: arguments_text(&arguments) });
            text = rest;
        }
    }
}

/// The name, the arguments and the text after them.
fn call(text: &str) -> Option<(String, Value, &str)> {
    if text.starts_with('{') {
        let (call, rest) = object(text)?;
        let arguments = call.get("arguments").or(call.get("parameters"))?;
        return Some((call["name"].as_str()?.into(), arguments.clone(), rest));
    }
    if let Some(function) = text.strip_prefix("<function=") {
        let (name, body) = function.split_once('>')?;
        let (arguments, rest) = object(body.trim_start()).or_else(|| parameters(body))?;
        return Some((name.into(), arguments, rest.trim_start().strip_prefix("</function>")?));
    }
    let text = text.strip_prefix("call:").unwrap_or(text);
    let (name, rest) = text.split_at(text.find(|next: char| !next.is_alphanumeric() && !"_-".contains(next))?);
    let rest = match rest.strip_prefix("[CALL_ID]") {
        Some(id) => id.split_once("[ARGS]")?.1,
        None => rest.strip_prefix("[ARGS]").unwrap_or(rest),
    };
    let (arguments, rest) = object(rest.trim_start())?;
    Some((name.into(), arguments, rest))
}

/// Qwen's. Every value is text, which the tool's schema turns into what it should be.
fn parameters(mut text: &str) -> Option<(Value, &str)> {
    let mut arguments = Map::new();
    while let Some(parameter) = text.trim_start().strip_prefix("<parameter=") {
        let (name, rest) = parameter.split_once('>')?;
        let (value, rest) = rest.split_once("</parameter>")?;
        // The template adds one line break on each side.
        let value = value.strip_prefix('\n').unwrap_or(value);
        arguments.insert(name.into(), value.strip_suffix('\n').unwrap_or(value).into());
        text = rest;
    }
    Some((arguments.into(), text))
}

/// JSON, Gemma's `{a:<escape>b<escape>}` or Python's `(a="b")`, each read as JSON5.
fn object(mut text: &str) -> Option<(Value, &str)> {
    if !text.starts_with(['{', '(']) {
        return None;
    }
    let (mut json, mut depth) = (String::new(), 0_u8);
    while json.is_empty() || depth > 0 {
        if let Some(mark) = STRING_MARKS.iter().find(|mark| text.starts_with(**mark)) {
            let (string, rest) = text[mark.len()..].split_once(mark)?;
            json += &Value::from(string).to_string();
            text = rest;
            continue;
        }
        let token = token(text)?;
        match token {
            "{" | "[" | "(" => depth = depth.checked_add(1).filter(|depth| *depth < 64)?,
            "}" | "]" | ")" => depth -= 1,
            _ => {}
        }
        json += &match token {
            "(" => "{".into(),
            ")" => "}".into(),
            "=" => ":".into(),
            "True" | "False" => token.to_lowercase(),
            "None" => "null".into(),
            // Small models break lines within a string.
            _ if token.starts_with(['"', '\'']) => token.replace('\n', "\\n"),
            _ => token.into(),
        };
        text = &text[token.len()..];
    }
    Some((json5::from_str(&json).ok()?, text))
}

/// A string with its quotes, a word, or one character.
fn token(text: &str) -> Option<&str> {
    let mut characters = text.char_indices();
    let (_, first) = characters.next()?;
    if first == '"' || first == '\'' {
        loop {
            match characters.next()? {
                (_, '\\') => _ = characters.next(),
                (at, quote) if quote == first => return Some(&text[..=at]),
                _ => {}
            }
        }
    }
    let word = text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len());
    Some(&text[..word.max(first.len_utf8())])
}
