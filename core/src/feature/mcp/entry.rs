//! One server's entry in `mcp.json`.

use std::collections::BTreeMap;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use url::Url;

use super::Error;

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

/// All that a running server depends on, with its placeholders as they were written. It holds secrets, so it is not `Debug`.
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
    pub folder: Option<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Remote {
    pub url: String,
    pub headers: BTreeMap<String, String>,
    /// For a server that does not register clients by itself.
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub callback_port: Option<u16>,
}

impl Remote {
    pub(crate) fn url(&self) -> Result<Url, Error> {
        Url::parse(&self.url)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(Error::Entry { key: "url" })
    }

    pub(crate) fn headers(&self) -> Result<HeaderMap, Error> {
        let header = |(name, value): (&String, &String)| {
            let mut value = HeaderValue::try_from(value.trim()).ok()?;
            value.set_sensitive(true);
            Some((HeaderName::try_from(name).ok()?, value))
        };
        self.headers.iter().map(header).collect::<Option<_>>().ok_or(Error::Entry { key: "headers" })
    }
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
        folder: optional(entry, "cwd", |value| value.as_str().map(String::from))?
            .filter(|folder| !folder.trim().is_empty()),
    })
}

fn remote(entry: &Value) -> Result<Remote, Error> {
    let oauth = &entry["oauth"];
    let remote = Remote {
        url: url(entry).and_then(Value::as_str).ok_or(Error::Entry { key: "url" })?.into(),
        headers: optional(entry, "headers", texts)?.unwrap_or_default(),
        client_id: optional(oauth, "clientId", text)?,
        client_secret: optional(oauth, "clientSecret", text)?,
        callback_port: optional(oauth, "callbackPort", |port| text(port)?.parse().ok())?,
    };
    if !remote.url.contains("${") {
        remote.url()?;
    }
    remote.headers()?;
    Ok(remote)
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
