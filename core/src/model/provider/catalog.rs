//! Asks a provider which models it has, and what they can do.

mod stated;

use std::collections::HashSet;

use serde_json::{Value, json};
use url::Url;

use super::address::shown;
use super::family::Family;
use super::{Cause, Endpoint, Failure, Kind, Model, Stated};
use crate::base::json::Lenient;

/// Ends a list whose pages lead in a circle.
const MOST_PAGES: usize = 50;

/// The server behind a list in OpenAI's format, as its entries give it away.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Server {
    Llama,
    LmStudio,
    Vllm,
}

/// A provider's model list as it came, with all its pages.
pub(crate) struct Listing {
    kind: Kind,
    entries: Vec<Value>,
}

pub(crate) async fn models(endpoint: &Endpoint) -> Result<Vec<Model>, Failure> {
    let listing = Listing::fetch(endpoint).await?;
    // These two give their list to anyone, so something else has to try the key.
    let guarded = match endpoint.kind {
        Kind::Openrouter => Some(endpoint.address.api(&["key"])),
        _ => listing.is_llama().then(|| endpoint.address.beside_api(&["props"])),
    };
    if let Some(url) = guarded
        && let Err(failure @ Failure { cause: Cause::Unauthorized, .. }) = endpoint.get(url).await
    {
        return Err(failure);
    }
    Ok(listing.models())
}

pub(crate) async fn describe(endpoint: &Endpoint, model: &str) -> Result<Stated, Failure> {
    match endpoint.kind {
        Kind::Openai => return Ok(Stated::default()),
        Kind::Ollama => {
            let details = endpoint.post(endpoint.address.api(&["show"]), &json!({"model": model})).await;
            let is_in_cloud = stated::has_cloud_tag(model) || endpoint.address.base().host_str() == Some("ollama.com");
            return Ok(stated::by_ollama(&if_served(details)?.unwrap_or_default(), is_in_cloud));
        }
        _ => {}
    }
    let empty = Listing { kind: endpoint.kind, entries: Vec::new() };
    let listing = if_served(Listing::fetch(endpoint).await)?.unwrap_or(empty);
    let listed = listing.stated(model);
    let detailed = if listing.is_llama() {
        let mut url = endpoint.address.beside_api(&["props"]);
        // A server with several models would otherwise load this one just to answer.
        url.query_pairs_mut().append_pair("model", model).append_pair("autoload", "false");
        if_served(endpoint.get(url).await)?.map(|props| stated::by_llama(&props))
    } else if listing.server() == Some(Server::LmStudio) {
        let own_list = if_served(endpoint.get(endpoint.address.beside_api(&["api", "v1", "models"])).await)?;
        own_list.and_then(|list| stated::by_lm_studio(&list, model))
    } else {
        None
    };
    Ok(detailed.unwrap_or_default().or(listed))
}

/// `None` if the server has no such path, or nothing there on this model.
fn if_served<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(Failure { cause: Cause::NotAnApi { .. } | Cause::UnknownModel | Cause::Rejected, .. }) => Ok(None),
        result => result.map(Some),
    }
}

impl Listing {
    pub(crate) async fn fetch(endpoint: &Endpoint) -> Result<Self, Failure> {
        let kind = endpoint.kind;
        let (path, field, page_size) = match kind {
            Kind::Ollama => ("tags", "models", None),
            Kind::Gemini => ("models", "models", Some("pageSize")),
            Kind::Anthropic => ("models", "data", Some("limit")),
            _ => ("models", "data", None),
        };
        let mut first = endpoint.address.api(&[path]);
        if let Some(parameter) = page_size {
            first.query_pairs_mut().append_pair(parameter, "1000");
        }

        let mut entries = Vec::new();
        let mut url = first.clone();
        for _ in 0..MOST_PAGES {
            let page = endpoint.get(url.clone()).await.map_err(|failure| match failure.cause {
                // No model was asked for, so it is the path that is unknown.
                Cause::UnknownModel => Cause::NotAnApi { url: shown(&first) }.saying(failure.message),
                _ => failure,
            })?;
            // Some servers send the bare list.
            let listed = page.get(field).or(page.is_array().then_some(&page));
            entries.extend_from_slice(listed.ok_or_else(|| Cause::NotAnApi { url: shown(&first) }.saying(""))?.items());
            match next_page(&first, &page) {
                Some(next) if next != url => url = next,
                _ => break,
            }
        }
        Ok(Self { kind, entries })
    }

    pub(crate) fn server(&self) -> Option<Server> {
        self.entries.iter().find_map(|entry| match entry["owned_by"].text() {
            "llamacpp" => Some(Server::Llama),
            "organization_owner" => Some(Server::LmStudio),
            "vllm" => Some(Server::Vllm),
            _ => None,
        })
    }

    /// The chat models, in the provider's order.
    pub(crate) fn models(&self) -> Vec<Model> {
        let mut seen = HashSet::new();
        let chatting = self.entries.iter().filter(|entry| self.can_chat(entry) && seen.insert(self.id(entry)));
        chatting
            .map(|entry| Model { id: self.id(entry).to_owned(), stated: stated::in_list(self.kind, entry) })
            .collect()
    }

    fn is_llama(&self) -> bool {
        self.kind == Kind::Llama || self.server() == Some(Server::Llama)
    }

    fn stated(&self, model: &str) -> Stated {
        let exact = self.entries.iter().find(|entry| self.id(entry) == model || entry["name"] == model);
        // Anthropic lists a model with its date, and also answers to the name without it.
        let dated = format!("{model}-20");
        let entry = exact.or_else(|| self.entries.iter().find(|entry| self.id(entry).starts_with(&dated)));
        entry.map(|entry| stated::in_list(self.kind, entry)).unwrap_or_default()
    }

    fn id<'a>(&self, entry: &'a Value) -> &'a str {
        match self.kind {
            Kind::Ollama => entry["name"].text(),
            Kind::Gemini => entry["name"].text().trim_start_matches("models/"),
            _ => entry["id"].text(),
        }
    }

    fn can_chat(&self, entry: &Value) -> bool {
        let family = Family::of(self.id(entry));
        let by_entry = match self.kind {
            Kind::Openai => !family.mentions(&["audio", "realtime", "image", "-instruct", "-search"]),
            Kind::Gemini => {
                entry["supportedGenerationMethods"].lists("generateContent") == Some(true)
                    && !family.mentions(&["audio", "image"])
            }
            Kind::Ollama => {
                entry["capabilities"].lists("completion").unwrap_or(!entry["details"]["family"].text().contains("bert"))
            }
            _ => entry["architecture"]["output_modalities"].lists("text").unwrap_or(true),
        };
        by_entry && !self.id(entry).is_empty() && !family.is_special_purpose()
    }
}

/// A link gives only its query, so that no page can lead the key to another server.
fn next_page(first: &Url, page: &Value) -> Option<Url> {
    let mut next = first.clone();
    if let Some(token) = page["nextPageToken"].as_str().filter(|token| !token.is_empty()) {
        next.query_pairs_mut().append_pair("pageToken", token);
    } else if page["has_more"] == true {
        next.query_pairs_mut().append_pair("after_id", page["last_id"].as_str()?);
    } else {
        next.set_query(Some(first.join(page["links"]["next"].as_str()?).ok()?.query()?));
    }
    Some(next)
}

#[cfg(test)]
mod tests;
