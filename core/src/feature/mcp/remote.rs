//! A server that is reached over streamable HTTP.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::auth::AuthClient;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransport as Transport, StreamableHttpClientTransportConfig, StreamableHttpError,
};

use serde_json::Value;
use url::Url;

use super::address::shown_url;
use super::connection::{Connection, Protocol, Service};
use super::entry::Remote;
use super::http_client::HttpClient;
use super::{Called, Error, sign_in, unblocked};
use crate::base::home::Home;
use crate::base::http;

const MOST_REDIRECTS: usize = 5;
/// Without a limit, a call to a server that has died would wait for its time-out.
const MOST_RECONNECTS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) async fn connect(remote: Remote, home: &Home, protocol: Protocol) -> Result<(Service, Connection), Error> {
    let (url, headers) = (remote.url()?, remote.headers()?);
    let signed_in = if headers.contains_key("authorization") { None } else { sign_in::resume(&url, home).await? };
    let (client, config) = client(url, headers).await?;
    match signed_in {
        Some(manager) => {
            Connection::open(Transport::with_client(AuthClient::new(client, manager), config), protocol).await
        }
        None => Connection::open(Transport::with_client(client, config), protocol).await,
    }
}

/// To a server that is not in `mcp.json`.
pub(crate) async fn call_once(url: Url, tool: &str, arguments: Value) -> Result<Called, Error> {
    let (client, config) = client(url, HeaderMap::new()).await?;
    let open = |protocol| Connection::open(Transport::with_client(client.clone(), config.clone()), protocol);
    let (_service, connection) = match open(Protocol::Initialized).await {
        Err(Error::Answer(_)) => open(Protocol::Stateless).await?,
        opened => opened?,
    };
    connection.call(tool, arguments.as_object().cloned().unwrap_or_default(), PATIENCE).await
}

async fn client(url: Url, headers: HeaderMap) -> Result<(HttpClient, StreamableHttpClientTransportConfig), Error> {
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
    let mut backoff = ExponentialBackoff::default();
    backoff.max_times = Some(MOST_RECONNECTS);
    config.retry_config = Arc::new(backoff);
    // Servers do redirect from `/mcp` to `/mcp/`, but the headers must reach no other.
    let origin = url.origin();
    let redirects = Policy::custom(move |attempt| {
        let may_follow = attempt.url().origin() == origin && attempt.previous().len() <= MOST_REDIRECTS;
        if may_follow { attempt.follow() } else { attempt.stop() }
    });
    let build = move || {
        let client = http::client_for(&url).default_headers(headers).redirect(redirects).build();
        client.map_err(|error| Error::Unreachable(http::root_cause(&error)))
    };
    Ok((HttpClient(unblocked(build).await?), config))
}

/// What went wrong, if the transport is this one.
pub(crate) fn failure(error: &DynamicTransportError) -> Option<Error> {
    Some(Error::Unreachable(match error.error.downcast_ref::<StreamableHttpError<reqwest::Error>>()? {
        StreamableHttpError::Client(error) => {
            let cause = http::root_cause(error);
            error.url().map_or_else(|| cause.clone(), |url| cause.replace(url.as_str(), &shown_url(url)))
        }
        // As an answer to `initialize`, it may mean that the server has only the newer protocol.
        StreamableHttpError::UnexpectedServerResponse(text) if text.starts_with("HTTP 400") => {
            return Some(Error::Answer(text.to_string()));
        }
        other => other.to_string(),
    }))
}
