//! Servers in a backup, which holds no secrets.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::entry::{DISABLED, Entry, Launch};
use super::{Error, Name, address, config};

/// One that a backup has and `mcp.json` lacks.
#[derive(Debug, Clone, PartialEq)]
pub struct Saved {
    pub name: Name,
    /// Its command line or URL, in full.
    pub address: String,
    /// It comes switched off, since the user has to fill its secrets in.
    pub lacks_secrets: bool,
    entry: Value,
}

/// Variables and headers keep only their names, and arguments and addresses are as the settings page shows them.
pub(crate) fn without_secrets(file: &Path) -> Result<String, Error> {
    let hidden = |names: Vec<String>| Map::from_iter(names.into_iter().map(|name| (name, address::HIDDEN.into())));
    let mut servers = Map::new();
    for (name, Entry { launch, enabled, .. }) in config::entries(file)? {
        let (mut entry, is_whole) = match launch {
            Ok(Launch::Program(program)) => {
                let arguments = address::shown_arguments(&program.arguments);
                let is_whole = arguments == program.arguments && program.variables.is_empty();
                let variables = hidden(program.variables.into_keys().collect());
                (
                    json!({ "command": program.command, "args": arguments, "env": variables, "cwd": program.folder }),
                    is_whole,
                )
            }
            Ok(Launch::Remote(remote)) => {
                let url = address::shown_address(&remote.url);
                let headers = hidden(remote.headers.into_keys().collect());
                let is_whole = url.trim_end_matches('/') == remote.url.trim_end_matches('/')
                    && headers.is_empty()
                    && remote.client_secret.is_none();
                let oauth = json!({ "clientId": remote.client_id, "callbackPort": remote.callback_port });
                let mut entry = json!({ "type": "http", "url": url, "headers": headers });
                if remote.client_id.is_some() {
                    entry["oauth"] = oauth;
                }
                (entry, is_whole)
            }
            Err(_) => continue,
        };
        if !enabled || !is_whole {
            entry[DISABLED] = true.into();
        }
        servers.insert(name.to_string(), entry);
    }
    Ok(format!("{:#}\n", json!({ "mcpServers": servers })))
}

/// `saved` is from [`without_secrets`].
pub(crate) fn missing(file: &Path, saved: &str) -> Result<Vec<Saved>, Error> {
    let (known, saved) = (config::entries(file)?, serde_json::from_str::<Value>(saved).unwrap_or_default());
    let describe = |(name, entry): (&String, &Value)| {
        let address = match Entry::new(entry).launch.ok()? {
            Launch::Remote(remote) => remote.url,
            Launch::Program(program) => {
                let variables = program.variables.iter().map(|(name, value)| format!("{name}={value}"));
                Vec::from_iter(variables.chain([program.command]).chain(program.arguments)).join(" ")
            }
        };
        let lacks_secrets = entry.to_string().contains(address::HIDDEN);
        Some(Saved { name: name.as_str().into(), address, lacks_secrets, entry: entry.clone() })
    };
    let servers = saved["mcpServers"].as_object().into_iter().flatten().filter_map(describe);
    Ok(servers.filter(|server| !known.contains_key(&server.name)).collect())
}

impl Saved {
    pub(crate) fn add_to(&self, file: &Path) -> Result<(), Error> {
        if !config::entries(file)?.contains_key(&self.name) {
            config::import(file, &json!({ "mcpServers": { self.name.as_str(): self.entry } }).to_string())?;
        }
        Ok(())
    }
}
