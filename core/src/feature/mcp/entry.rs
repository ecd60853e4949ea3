//! One server's entry in `mcp.json`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use url::Url;

use super::Error;
use crate::base::file::typed_path;

pub(crate) const ALWAYS_ALLOW: &str = "alwaysAllow";
pub(crate) const DISABLED: &str = "disabled";
/// As different apps spell it.
const URL_KEYS: [&str; 3] = ["url", "serverUrl", "httpUrl"];

pub(crate) struct Entry {
    pub launch: Result<Launch, Error>,
    pub enabled: bool,
    /// By the server's own names for its tools.
    pub always_allowed: Vec<String>,
}

/// All that a running server depends on. It holds secrets, so it is not `Debug`.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Launch {
    Program(Program),
    Remote(Remote),
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Program {
    pub command: String,
    pub arguments: Vec<String>,
    pub variables: BTreeMap<String, String>,
    pub folder: Option<PathBuf>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Remote {
    pub url: Url,
    pub headers: HeaderMap,
}

impl Entry {
    pub(crate) fn new(entry: &Value) -> Self {
        let allowed = entry[ALWAYS_ALLOW].as_array().into_iter().flatten();
        let always_allowed = allowed.filter_map(Value::as_str).map(String::from).collect();
        Self { launch: launch(entry), enabled: entry[DISABLED] != true, always_allowed }
    }

    /// How to start the server, if it is to run.
    pub(crate) fn wanted(&self) -> Option<&Launch> {
        self.launch.as_ref().ok().filter(|_| self.enabled)
    }
}

pub(crate) fn is_server(entry: &Value) -> bool {
    entry.get("command").is_some() || url(entry).is_some()
}

fn url(entry: &Value) -> Option<&Value> {
    URL_KEYS.iter().find_map(|key| entry.get(key))
}

fn launch(entry: &Value) -> Result<Launch, Error> {
    let kind = entry["type"].as_str().map(|kind| kind.to_lowercase().replace(['-', '_'], ""));
    match kind.as_deref() {
        Some("http" | "streamablehttp") => remote(entry).map(Launch::Remote),
        None if entry["command"].is_null() && url(entry).is_some() => remote(entry).map(Launch::Remote),
        None | Some("stdio") => program(entry).map(Launch::Program),
        Some(_) => Err(Error::Entry { key: "type" }),
    }
}

fn program(entry: &Value) -> Result<Program, Error> {
    let command = |value: &Value| Some(value.as_str()?.trim().to_owned()).filter(|command| !command.is_empty());
    Ok(Program {
        command: optional(entry, "command", command)?.ok_or(Error::Entry { key: "command" })?,
        arguments: optional(entry, "args", |value| value.as_array()?.iter().map(text).collect())?.unwrap_or_default(),
        variables: optional(entry, "env", texts)?.unwrap_or_default(),
        folder: optional(entry, "cwd", |value| value.as_str().map(typed_path))?
            .filter(|folder| !folder.as_os_str().is_empty()),
    })
}

fn remote(entry: &Value) -> Result<Remote, Error> {
    let url = url(entry).and_then(Value::as_str).and_then(|url| Url::parse(url).ok());
    let header = |(name, value): (String, String)| {
        let mut value = HeaderValue::try_from(value.trim()).ok()?;
        value.set_sensitive(true);
        Some((HeaderName::try_from(name).ok()?, value))
    };
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(Error::Entry { key: "url" })?;
    let headers = |value: &Value| -> Option<HeaderMap> { texts(value)?.into_iter().map(header).collect() };
    Ok(Remote { url, headers: optional(entry, "headers", headers)?.unwrap_or_default() })
}

/// The error names the key alone, as the value may be a secret.
fn optional<T>(entry: &Value, key: &'static str, read: impl FnOnce(&Value) -> Option<T>) -> Result<Option<T>, Error> {
    if entry[key].is_null() { Ok(None) } else { read(&entry[key]).map(Some).ok_or(Error::Entry { key }) }
}

fn texts(value: &Value) -> Option<BTreeMap<String, String>> {
    value.as_object()?.iter().map(|(name, value)| Some((name.clone(), text(value)?))).collect()
}

/// People leave the quotes off ports and switches.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}
