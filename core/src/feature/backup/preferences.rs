//! The settings in a backup.

use std::path::Path;

use serde_json::{Map, Value};
use url::Url;

use super::grants::{self, Grant};
use crate::settings::{self, Error, Settings};

/// Comments and unknown keys stay out, and so does what an address may hold of a key.
pub(crate) fn without_keys(mut settings: Settings) -> String {
    for address in
        settings.providers.values_mut().filter_map(|provider| provider.url.as_mut()).chain(&mut settings.web.url)
    {
        let is_secret = |url: &Url| !url.username().is_empty() || url.password().is_some() || url.query().is_some();
        let whole = if address.contains("://") { address.clone() } else { format!("http://{address}") };
        if let Some(mut url) = Url::parse(&whole).ok().filter(is_secret) {
            // These fail only for an address with no host.
            let _ = (url.set_username(""), url.set_password(None));
            url.set_query(None);
            *address = url.into();
        }
    }
    toml_edit::ser::to_string_pretty(&settings).unwrap_or_default()
}

/// Sets what the file leaves open, and returns what needs a yes.
pub(crate) fn merge(file: &Path, saved: Settings) -> Result<Vec<Grant>, Error> {
    let (local, mut merged) = (settings::load(file)?, settings::load_any::<serde_json::Map<_, _>>(file)?);
    // A provider comes whole or not at all, and the default model goes with its provider.
    let others = Settings { providers: Default::default(), provider: None, model: None, ..saved.clone() };
    if let Ok(Value::Object(others)) = serde_json::to_value(others) {
        fill(&mut merged, others);
    }
    let mut merged: Settings = serde_json::from_value(merged.into()).unwrap_or_else(|_| local.clone());
    for (name, provider) in &saved.providers {
        merged.providers.entry(name.clone()).or_insert_with(|| provider.clone());
    }
    let chooser = if local.providers.is_empty() && local.model.is_none() { &saved } else { &local };
    if merged.providers != local.providers {
        (merged.provider, merged.model) = (chooser.default_provider().cloned(), chooser.model.clone());
    }
    let grants = grants::withhold(&mut merged, &local, &saved);
    if merged != local {
        settings::save(file, &local, &merged)?;
    }
    Ok(grants)
}

fn fill(local: &mut Map<String, Value>, saved: Map<String, Value>) {
    for (key, value) in saved {
        match (local.get_mut(&key), value) {
            (Some(Value::Object(local)), Value::Object(saved)) => fill(local, saved),
            (Some(_), _) => {}
            (None, value) => _ = local.insert(key, value),
        }
    }
}
