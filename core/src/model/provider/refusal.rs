//! What an error means. The body counts first and the status second, since lasting errors also come as 429 or 500.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::{Cause, Failure};
use crate::base::json::Lenient;

const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "credit balance is too low",
    "spend_limit",
    "specified api usage limits",
    "payment_required",
    "billing_error",
    "free-models-per-day",
];

const OVERFLOW: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size_error",
    "maximum context length",
    "exceeds the context",
    "exceeds the available context size",
    "exceed context limit",
    "than the context length",
    "context size has been exceeded",
    "prompt is too long",
    "prompt too long",
    "input token count",
    "fit in context",
    "context length of",
    "cannot truncate prompt",
];

/// What stands right before the window's size in an overflow error.
const BEFORE_WINDOW: &[&str] = &[
    "context length is ",
    "context size (",
    "context length of only ",
    "context length of ",
    "only supports ",
    "n_ctx (",
    "n_ctx: ",
    "allowed (",
    " > ",
];

/// A sentence with one of each refuses tools, in whichever words.
const TOOL_USE: &[&str] = &["tool", "function call", "function_call", "functions"];
const NOT_POSSIBLE: &[&str] = &[
    "not support",
    "n't support",
    "unsupported",
    "not enabled",
    "not available",
    "not allowed",
    "not permitted",
    "unrecognized",
    "unknown field",
];
const TOO_MANY: &[&str] = &["array too long", "maximum number of", "too many", "at most", "more than", "maximum is"];
const BEFORE_MOST_TOOLS: &[&str] =
    &["maximum length ", "items is ", "at most ", "more than ", "maximum of ", "maximum is "];
const USUAL_MOST_TOOLS: usize = 128;
/// A shorter answer is of no use.
const LEAST_AFFORDABLE_TOKENS: u32 = 100;

/// Refusals of one part of the request. The first match counts.
const REFUSED_PARTS: &[(Cause, &[&str])] = &[
    (
        Cause::BadCall,
        &["tool_use_failed", "failed to call a function", "tool call validation failed", "error parsing tool call"],
    ),
    (
        Cause::TooLarge,
        &["request_too_large", "request too large", "request exceeds the maximum size", "payload size exceeds"],
    ),
    (
        Cause::StaleReasoning,
        &[
            "bound to a different conversation",
            "invalid `signature`",
            "`redacted_thinking` block",
            "thought signature",
            "thought_signature",
            "invalid_encrypted_content",
            "provided without its required",
        ],
    ),
    (
        Cause::ToolsUnsupported,
        &["function tools with reasoning_effort", "tools param requires", "tool choice requires"],
    ),
    (
        Cause::MediaUnsupported,
        &[
            "support image",
            "support pdf",
            "support multimodal",
            "image input is not supported",
            "image input modality",
            "image_url is only supported",
            "not a multimodal model",
            "unknown variant `image_url`",
            "unknown variant `file`",
            "unsupported content[].type",
        ],
    ),
    (Cause::UsageUnsupported, &["stream_options", "include_usage"]),
    (
        Cause::ThinkingUnsupported,
        &[
            "support thinking",
            "think value",
            "thinking is not supported",
            "only works in thinking mode",
            "thinking.type",
            "thinking.adaptive",
            "thinking level",
            "thinking budget",
            "budget_tokens",
            "enable_thinking",
            "chat_template_kwargs",
            "effort parameter",
            "reasoning_effort",
            "reasoning.effort",
            "reasoning.summary",
            "reasoning is mandatory",
        ],
    ),
];

const BAD_KEY: &[&str] = &["api_key_invalid", "invalid_api_key", "authentication_error"];
const NO_MODEL: &[&str] = &["model_not_found", "not a valid model", "model not exist", "model not found"];
const PASSING: &[&str] = &["overloaded", "server_error", "api_error", "timeout_error", "unavailable"];

/// These look passing by their status, or like a bad key, and are neither.
const LASTING: &[&str] = &["jinja exception", "requires more system memory", "was flagged"];

/// Explains a response whose status is not success.
pub(crate) fn of_response(status: StatusCode, headers: &HeaderMap, body: &[u8], url: &str) -> Failure {
    let text = String::from_utf8_lossy(body);
    let json = crate::base::json::parse(&text).unwrap_or(Value::Null);
    let mut refusal = Refusal::new(error_in(&json).unwrap_or(&json), Some(status.as_u16()));
    if refusal.message.is_empty() {
        let text = unless_markup(text.trim());
        refusal.message = if text.is_empty() { status.to_string() } else { text.to_owned() };
    }
    let mut failure = refusal.explain(wait_in_headers(headers, Timestamp::now()), url);
    if header(headers, "x-should-retry") == Some("false")
        && matches!(failure.cause, Cause::RateLimit { .. } | Cause::Overloaded { .. })
    {
        failure.cause = Cause::Rejected;
    }
    failure
}

/// Fails if JSON that came with a status of success is an error after all.
pub(crate) fn check_event(event: &Value, url: &str) -> Result<(), Failure> {
    error_in(event).map_or(Ok(()), |error| Err(Refusal::new(error, None).explain(None, url)))
}

/// A web page makes no message.
pub(crate) fn unless_markup(text: &str) -> &str {
    if text.starts_with('<') { "" } else { text }
}

fn error_in(json: &Value) -> Option<&Value> {
    let json = json.get(0).unwrap_or(json);
    [&json["error"], &json["response"]["error"], &json["choices"][0]["error"]]
        .into_iter()
        .find(|error| error.is_object() || !error.text().is_empty())
        .or((json["type"] == "error" || json["object"] == "error").then_some(json))
}

struct Refusal<'a> {
    error: &'a Value,
    status: Option<u16>,
    message: String,
}

impl<'a> Refusal<'a> {
    fn new(error: &'a Value, status: Option<u16>) -> Self {
        let code = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        Self { error, status: status.or(code), message: message_of(error) }
    }

    fn explain(self, wait: Option<Duration>, url: &str) -> Failure {
        self.cause(wait, url).saying(self.message)
    }

    fn cause(&self, wait: Option<Duration>, url: &str) -> Cause {
        let words = self.words();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
        let refused_part = REFUSED_PARTS.iter().find(|(_, phrases)| says(phrases));
        let wait = wait.or_else(|| self.wait_in_body(&words));
        let said_of_tools = |phrases: &[&str]| {
            let has = |sentence: &str, phrases: &[&str]| phrases.iter().any(|phrase| sentence.contains(phrase));
            words
                .lines()
                .flat_map(|line| line.split(". "))
                .any(|sentence| has(sentence, TOOL_USE) && has(sentence, phrases))
        };
        let affordable = first_number(&words, &["can only afford "]);
        match self.status {
            _ if let Some(tokens @ LEAST_AFFORDABLE_TOKENS..) = affordable => Cause::OutputUnaffordable { tokens },
            _ if says(NO_CREDIT) || self.quota_is_spent() => Cause::NoCredit,
            _ if says(OVERFLOW) => Cause::ContextOverflow { window: self.window(&words) },
            _ if let Some((cause, _)) = refused_part => cause.clone(),
            Some(400 | 422) | None if said_of_tools(TOO_MANY) => Cause::TooManyTools {
                most: first_number(&words, BEFORE_MOST_TOOLS).map_or(USUAL_MOST_TOOLS, |most| most as usize),
            },
            _ if said_of_tools(NOT_POSSIBLE) || says(&["support tool"]) => Cause::ToolsUnsupported,
            _ if says(BAD_KEY) => Cause::Unauthorized,
            _ if says(NO_MODEL) => Cause::UnknownModel,
            _ if says(LASTING) => Cause::Rejected,
            _ if says(&["unexpected endpoint"]) => Cause::NotAnApi { url: url.to_owned() },
            Some(401 | 403) => Cause::Unauthorized,
            Some(402) => Cause::NoCredit,
            Some(404) if !self.error.is_null() && says(&["model", "no endpoints"]) => Cause::UnknownModel,
            Some(404 | 405 | 501) => Cause::NotAnApi { url: url.to_owned() },
            Some(413) => Cause::TooLarge,
            Some(429) => Cause::RateLimit { wait },
            Some(408 | 409 | 500..600) => Cause::Overloaded { wait },
            // Whatever it dislikes about the tools, it may answer without them.
            Some(400 | 422) if says(&["tools[", "tools.", "'tools'", "`tools`", "\"tools\""]) => {
                Cause::ToolsUnsupported
            }
            Some(400..500) => Cause::Rejected,
            _ if says(&["rate_limit", "rate limit"]) => Cause::RateLimit { wait },
            _ if says(PASSING) => Cause::Overloaded { wait },
            _ => Cause::Rejected,
        }
    }

    /// The message and every code that comes with it, in lower case.
    fn words(&self) -> String {
        let codes = ["/code", "/type", "/status", "/param", "/metadata/error_type", "/details/error_code"];
        let codes = codes.into_iter().filter_map(|pointer| self.error.pointer(pointer));
        let reasons = self.details().map(|detail| &detail["reason"]);
        let words: Vec<_> = codes.chain(reasons).map(Lenient::text).chain([self.message.as_str()]).collect();
        words.join("\n").to_lowercase()
    }

    fn details(&self) -> impl Iterator<Item = &Value> {
        self.error["details"].items().iter()
    }

    /// Gemini words its limits for a minute and for a day alike.
    fn quota_is_spent(&self) -> bool {
        let mut violations = self.details().flat_map(|detail| detail["violations"].items());
        violations.any(|quota| quota["quotaId"].text().contains("PerDay") || quota["quotaValue"] == "0")
    }

    fn window(&self, words: &str) -> Option<u32> {
        self.error["n_ctx"].limit().or_else(|| first_number(words, BEFORE_WINDOW)).filter(|window| *window > 0)
    }

    fn wait_in_body(&self, words: &str) -> Option<Duration> {
        let stated = self.details().find_map(|detail| duration(detail["retryDelay"].text().strip_suffix('s')?, 1.0));
        stated.or_else(|| match number_after(words, "try again in ")? {
            (number, unit) if unit.starts_with("ms") => duration(number, 0.001),
            (number, unit) if unit.trim_start().starts_with('s') => duration(number, 1.0),
            _ => None,
        })
    }
}

fn message_of(error: &Value) -> String {
    let own = [&error["message"], error, &error["detail"]].into_iter().find_map(Value::as_str).unwrap_or_default();
    // Ollama passes its runner's error on as a string of JSON, and OpenRouter that of the provider behind it.
    let unwrapped = |text: &str| {
        let inner = crate::base::json::parse(text).ok().and_then(|json| error_in(&json).map(message_of));
        inner.filter(|inner| !inner.is_empty()).unwrap_or_else(|| text.to_owned())
    };
    match error["metadata"]["raw"].text() {
        "" => unwrapped(own),
        raw => format!("{own}: {}", unwrapped(raw)),
    }
}

fn first_number(text: &str, leads: &[&str]) -> Option<u32> {
    leads.iter().find_map(|lead| number_after(text, lead)?.0.parse().ok())
}

/// The number that follows `lead`, and the text after it.
fn number_after<'a>(text: &'a str, lead: &str) -> Option<(&'a str, &'a str)> {
    let (_, from_number) = text.split_once(lead)?;
    let rest = from_number.trim_start_matches(|next: char| next.is_ascii_digit() || next == '.');
    Some((from_number.strip_suffix(rest)?.trim_end_matches('.'), rest))
}

fn wait_in_headers(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    header(headers, "retry-after-ms").and_then(|milliseconds| duration(milliseconds, 0.001)).or_else(|| {
        let after = header(headers, "retry-after")?;
        duration(after, 1.0).or_else(|| {
            let date = DateTimeParser::new().parse_timestamp(after).ok()?;
            Some(date.duration_since(now).try_into().unwrap_or(Duration::ZERO))
        })
    })
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn duration(number: &str, unit_in_seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number.parse::<f64>().ok()? * unit_in_seconds).ok()
}

#[cfg(test)]
mod tests;
