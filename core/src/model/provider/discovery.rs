//! Finds what the user already has: servers on this machine, and keys in the environment.

use std::time::Duration;

use futures::future::join_all;
use tokio::time::timeout;

use super::catalog::{Listing, Server};
use super::{Endpoint, Kind, Model};
use crate::base::keys::Key;

const PROBE_TIMEOUT: Duration = Duration::from_secs(2);
const JAN: &str = "http://127.0.0.1:1337/v1";

/// A place where a server may be.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub kind: Kind,
    pub url: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    /// By the server's answer, which may differ from what was expected there.
    pub kind: Kind,
    /// Such as "LM Studio", or the host and port of a server that does not give itself away.
    pub product: String,
    pub url: String,
    pub models: Vec<Model>,
}

/// Where Ollama, llama-server (now and formerly), LM Studio, vLLM and Jan listen unless told otherwise.
pub fn default_candidates() -> Vec<Candidate> {
    let places = [
        (Kind::Ollama, Kind::Ollama.default_url()),
        (Kind::Llama, Kind::Llama.default_url()),
        (Kind::Llama, "http://127.0.0.1:8080"),
        (Kind::OpenaiCompatible, "http://127.0.0.1:1234/v1"),
        (Kind::OpenaiCompatible, "http://127.0.0.1:8000/v1"),
        (Kind::OpenaiCompatible, JAN),
    ];
    places.into_iter().map(|(kind, url)| Candidate { kind, url: url.to_owned() }).collect()
}

/// The candidates that answer with a model list, in their order. All are asked at once, and none gets a key.
pub async fn servers(candidates: Vec<Candidate>) -> Vec<Found> {
    let probes = candidates.into_iter().map(|candidate| timeout(PROBE_TIMEOUT, probe(candidate)));
    join_all(probes).await.into_iter().flatten().flatten().collect()
}

/// Each hosted provider that has a key in one of its usual variables, with that variable.
pub fn keys_in_environment() -> Vec<(Kind, &'static str)> {
    let is_set = |variable: &&str| Key::from_variable(variable).is_some();
    Kind::ALL.into_iter().filter_map(|kind| Some((kind, kind.key_variables().iter().copied().find(is_set)?))).collect()
}

async fn probe(Candidate { kind, url }: Candidate) -> Option<Found> {
    let endpoint = Endpoint::new(kind, &url, None).ok()?;
    let listing = Listing::fetch(&endpoint).await.ok()?;
    let (kind, product) = match (kind, listing.server()) {
        (_, Some(Server::Llama)) => (Kind::Llama, Kind::Llama.brand()),
        (_, Some(Server::LmStudio)) => (Kind::OpenaiCompatible, Some("LM Studio")),
        (_, Some(Server::Vllm)) => (Kind::OpenaiCompatible, Some("vLLM")),
        (Kind::Llama, None) if !has_llama_props(&endpoint).await => (Kind::OpenaiCompatible, None),
        (_, None) if url == JAN => (kind, Some("Jan")),
        (_, None) => (kind, kind.brand()),
    };
    let product = product.unwrap_or(endpoint.address.base().authority()).to_owned();
    Some(Found { kind, product, url, models: listing.models() })
}

async fn has_llama_props(endpoint: &Endpoint) -> bool {
    let props = endpoint.get(endpoint.address.beside_api(&["props"])).await;
    props.is_ok_and(|props| props["default_generation_settings"].is_object())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::provider::testing::{TestServer, ok};

    #[tokio::test]
    async fn servers_are_known_by_their_answers_and_not_by_their_places() {
        let list = |owner| ok(json!({"data": [{"id": "m", "owned_by": owner}]}));
        let cases = [
            (Kind::Ollama, "/api/tags", ok(json!({"models": [{"name": "m"}]}))),
            (Kind::OpenaiCompatible, "/v1/models", list("llamacpp")),
            (Kind::Llama, "/v1/models", list("organization_owner")),
            (Kind::Llama, "/v1/models", list("someone")),
            (Kind::Llama, "/v1/models", ok("<html>A dashboard</html>")),
            (Kind::Ollama, "/api/tags", ok(json!({"error": "Unexpected endpoint or method."}))),
            (Kind::OpenaiCompatible, "/v1/models", ok(json!({"status": "fine"}))),
        ];
        let (mut running, mut candidates) = (Vec::new(), Vec::new());
        for (kind, path, response) in cases {
            let server = TestServer::start([(path, response)]).await;
            candidates.push(Candidate { kind, url: server.url.clone() });
            running.push(server);
        }

        let found = servers(candidates).await;
        assert_eq!(
            found.iter().map(|found| (found.kind, found.product.as_str(), found.models.len())).collect::<Vec<_>>(),
            [
                (Kind::Ollama, "Ollama", 1),
                (Kind::Llama, "llama.cpp", 1),
                (Kind::OpenaiCompatible, "LM Studio", 1),
                (Kind::OpenaiCompatible, running[3].url.trim_start_matches("http://"), 1),
            ]
        );
        assert!(running.iter().flat_map(TestServer::requests).all(|request| !request.contains("authorization")));
    }
}
