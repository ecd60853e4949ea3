//! The five APIs. Each module writes a request's body and reads the events of its answer.

mod anthropic;
mod chat;
mod gemini;
mod ollama;
mod responses;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use url::Url;

use super::address::Address;
use super::answer::Answer;
use super::{Failure, Finish, Kind};
use crate::chat::provider::Effort;
use crate::model::provider::request::{Part, Request, Thinking};

const PDF: &str = "application/pdf";

pub(crate) trait Decoder: Send {
    /// Takes the next event, which is not an error. Unknown ones are ignored.
    fn read(&mut self, event: &Value, answer: &mut Answer) -> Result<(), Failure>;

    /// What this model needs back with the answer.
    fn opaque(&self, finish: Finish) -> Option<Value>;
}

pub(crate) fn url(kind: Kind, address: &Address, model: &str) -> Url {
    match kind {
        Kind::OpenaiCompatible | Kind::Llama | Kind::Openrouter | Kind::Deepseek => {
            address.api(&["chat", "completions"])
        }
        Kind::Openai => address.api(&["responses"]),
        Kind::Anthropic => address.api(&["messages"]),
        Kind::Gemini => gemini::url(address, model),
        Kind::Ollama => address.api(&["chat"]),
    }
}

pub(crate) fn body(kind: Kind, request: &Request) -> Result<Value, Failure> {
    Ok(match kind {
        Kind::OpenaiCompatible => chat::body(chat::Flavour::Generic, request),
        Kind::Llama => chat::body(chat::Flavour::Llama, request),
        Kind::Openrouter => chat::body(chat::Flavour::Openrouter, request),
        Kind::Deepseek => chat::body(chat::Flavour::Deepseek, request),
        Kind::Openai => responses::body(request),
        Kind::Anthropic => anthropic::body(request),
        Kind::Gemini => gemini::body(request),
        Kind::Ollama => ollama::body(request)?,
    })
}

pub(crate) fn decoder(kind: Kind) -> Box<dyn Decoder> {
    match kind {
        Kind::OpenaiCompatible | Kind::Llama | Kind::Openrouter | Kind::Deepseek => Box::<chat::Chunks>::default(),
        Kind::Openai => Box::<responses::Events>::default(),
        Kind::Anthropic => Box::<anthropic::Events>::default(),
        Kind::Gemini => Box::<gemini::Chunks>::default(),
        Kind::Ollama => Box::new(ollama::Lines),
    }
}

/// The user's cap is one for all models, so it may be more than this one allows.
fn output_cap(request: &Request) -> Option<u32> {
    request.max_output_tokens.map(|cap| cap.min(request.capabilities.output_limit.unwrap_or(cap)))
}

/// The wish for thinking as an effort that the model accepts.
fn effort(request: &Request) -> Option<Effort> {
    let wanted = match request.thinking {
        Thinking::Default => return None,
        Thinking::On => Effort::Medium,
        Thinking::Level(effort) => return Some(effort),
        Thinking::Limited(_) => Effort::Low,
        Thinking::Off => Effort::None,
    };
    Some(wanted.max(request.capabilities.thinking_controls.least))
}

fn system(request: &Request) -> Option<&str> {
    Some(request.system.as_str()).filter(|system| !system.trim().is_empty())
}

fn joined_text(parts: &[Part]) -> String {
    let texts = parts.iter().filter_map(|part| if let Part::Text(text) = part { Some(text.as_str()) } else { None });
    texts.collect::<Vec<_>>().join("\n\n")
}

fn base64(data: &[u8]) -> String {
    BASE64_STANDARD.encode(data)
}

fn data_url(media_type: &str, data: &[u8]) -> String {
    format!("data:{media_type};base64,{}", base64(data))
}
