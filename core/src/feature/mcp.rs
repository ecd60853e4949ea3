//! Tools from MCP servers. The functions edit `mcp.json`, and [`Servers`] runs what it lists.

mod address;
mod config;
mod connection;
mod entry;
mod http_client;
mod naming;
mod placeholders;
mod process;
#[cfg(test)]
#[cfg(unix)]
mod real;
mod remote;
mod result;
mod run;
mod saved;
mod schema;
mod servers;
mod sign_in;
mod tokens;

pub(crate) use config::{allow_always, is_always_allowed};
pub use config::{forget_permissions, import, remove, set_enabled};
pub use placeholders::Input;
pub(crate) use remote::call_once;
pub use saved::Saved;
pub(crate) use saved::{missing, without_secrets};
pub use servers::Servers;

use std::fmt;

type Object = serde_json::Map<String, serde_json::Value>;

/// A server's key in `mcp.json`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(String);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tool {
    pub server: Name,
    /// What the server calls it.
    pub original: String,
    /// What the model calls it, such as `server__tool`. It depends on those two names alone.
    pub name: String,
    pub description: String,
    /// An object schema that every provider takes.
    pub schema: serde_json::Value,
    pub always_allowed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Called {
    pub text: String,
    /// As the server sent them: they need not be images.
    pub images: Vec<Vec<u8>>,
    pub is_error: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Overview {
    pub name: Name,
    /// The command line or the URL, without what looks like a secret.
    pub address: String,
    pub enabled: bool,
    pub status: Status,
    /// Empty unless the server runs.
    pub tools: Vec<Tool>,
    /// The end of what the program wrote to its standard error.
    pub log: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Status {
    Stopped,
    Starting,
    Running,
    Failed(Error),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("mcp.json cannot be read or written: {0}")]
    File(String),
    #[error("mcp.json has a mistake in line {line}")]
    Damaged { line: usize },
    /// Of pasted or imported text.
    #[error("the JSON has a mistake in line {line}")]
    Syntax { line: usize },
    #[error("the JSON names no server with a command or a URL")]
    NoServers,
    #[error("the server's \"{key}\" is missing, wrong or not supported")]
    Entry { key: &'static str },
    #[error("the server has been removed or turned off")]
    Off,
    #[error("the program {0} was not found")]
    NoProgram(String),
    /// With its `WWW-Authenticate` header, which says how to sign in and for what.
    #[error("the server wants the user to sign in, or other credentials")]
    Unauthorized { challenge: Option<String> },
    #[error("signing in failed: {0}")]
    SignIn(String),
    #[error("the user has yet to enter \"{}\" in the settings", .0.id)]
    Input(Input),
    #[error("the entry uses ${{workspaceFolder}}, and no folder is shared")]
    NoFolder,
    #[error("the keyring cannot be used: {0}")]
    Keyring(String),
    #[error("the server has ended unexpectedly")]
    Ended,
    #[error("the server did not answer in time")]
    TimedOut,
    #[error("the server cannot be reached: {0}")]
    Unreachable(String),
    /// It answered, but with an error or with something that cannot be used.
    #[error("the server answered with an error: {0}")]
    Answer(String),
}

impl From<crate::base::keys::Error> for Error {
    fn from(error: crate::base::keys::Error) -> Self {
        Self::Keyring(error.0)
    }
}

/// Keeps blocking work off the runtime's threads.
async fn unblocked<T: Send + 'static>(work: impl FnOnce() -> Result<T, Error> + Send + 'static) -> Result<T, Error> {
    tokio::task::spawn_blocking(work).await.unwrap_or(Err(Error::Ended))
}
