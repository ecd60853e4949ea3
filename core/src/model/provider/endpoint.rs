//! One provider at one address. The key goes to that address and nowhere else, messages included.

use std::io;
use std::time::Duration;

use futures::TryFutureExt;
use futures::stream::{BoxStream, StreamExt, TryStreamExt};
use reqwest::header::{HeaderMap, HeaderValue, LOCATION};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response};
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::address::{Address, shown};
use super::stream::Patience;
use super::written_calls::WrittenCalls;
use super::{Cause, Failure, Kind, Model, Piece, Stated, catalog, dialect, refusal, stream};
use crate::base::http;
use crate::base::keys::Key;
use crate::model::provider::request::Request;

const LIST_TIMEOUT: Duration = Duration::from_secs(30);
const DESCRIBE_TIMEOUT: Duration = Duration::from_secs(5);
const ERROR_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_REDIRECTS: usize = 5;
const DOCUMENT_LIMIT: usize = 32 << 20;
const ERROR_LIMIT: usize = 64 << 10;
const MESSAGE_CHARACTERS: usize = 2000;
/// Shorter keys are placeholders, whose letters occur in any message.
const SHORTEST_SECRET: usize = 4;
/// The newer version refuses a temperature for every model.
const ANTHROPIC_VERSION: &str = "2023-06-01";

#[derive(Debug, Clone)]
pub(crate) struct Endpoint {
    pub(super) kind: Kind,
    pub(super) address: Address,
    client: Client,
    key: Option<Key>,
}

impl Endpoint {
    /// May block while the system's certificates are read.
    pub(crate) fn new(kind: Kind, url: &str, key: Option<Key>) -> Result<Self, Failure> {
        let address = Address::parse(kind, url)?;
        let home = address.base().origin();
        let redirects = Policy::custom(move |attempt| {
            let stays_home = attempt.url().origin() == home && attempt.previous().len() <= MOST_REDIRECTS;
            if stays_home { attempt.follow() } else { attempt.stop() }
        });
        let builder = http::client_for(address.base()).default_headers(headers(kind, key.as_ref())?);
        let client = builder.redirect(redirects).build().map_err(|error| unreachable(address.base(), &error))?;
        Ok(Self { kind, address, client, key })
    }

    /// Sends the request once the stream is polled. Dropping the stream closes the connection.
    pub(crate) fn stream(&self, request: &Request) -> BoxStream<'static, Result<Piece, Failure>> {
        let url = dialect::url(self.kind, &self.address, &request.model);
        let post = dialect::body(self.kind, request).map(|body| self.client.post(url.clone()).json(&body));
        let (kind, patience) = (self.kind, Patience::with(self.kind));
        // The other APIs parse calls themselves, and sign the text as it came.
        let can_leave_calls = !matches!(kind, Kind::Openai | Kind::Anthropic | Kind::Gemini);
        let written =
            if can_leave_calls && !request.tools.is_empty() { Some(WrittenCalls::new(request)) } else { None };
        let pieces = async move {
            let response = within(patience.before_output, send(post?, &url)).await?;
            let body = response.bytes_stream().map_err(|error| io::Error::other(http::root_cause(&error)));
            Ok(stream::pieces(body, dialect::decoder(kind), patience, shown(&url)))
        };
        let endpoint = self.clone();
        let pieces = pieces.try_flatten_stream().map_err(move |failure| endpoint.presentable(failure));
        match written {
            Some(mut written) => pieces.flat_map(move |piece| futures::stream::iter(written.pass(piece))).boxed(),
            None => pieces.boxed(),
        }
    }

    /// The models to chat with. A wrong key fails here wherever the API can tell, so this is also the connection test.
    pub(crate) async fn models(&self) -> Result<Vec<Model>, Failure> {
        within(LIST_TIMEOUT, catalog::models(self)).await.map_err(|failure| self.presentable(failure))
    }

    /// What the provider tells of one model, which is nothing if it has no way to.
    pub(crate) async fn describe(&self, model: &str) -> Result<Stated, Failure> {
        let stated = within(DESCRIBE_TIMEOUT, catalog::describe(self, model)).await;
        stated.map_err(|failure| self.presentable(failure))
    }

    pub(super) async fn get(&self, url: Url) -> Result<Value, Failure> {
        document(self.client.get(url.clone()), &url).await
    }

    pub(super) async fn post(&self, url: Url, body: &Value) -> Result<Value, Failure> {
        document(self.client.post(url.clone()).json(body), &url).await
    }

    /// For an answer that is read as it comes.
    pub(super) async fn open(&self, url: Url, body: &Value) -> Result<Response, Failure> {
        send(self.client.post(url.clone()).json(body), &url).await
    }

    /// Takes the key out, and only then shortens the message, so that no part of the key is left.
    fn presentable(&self, mut failure: Failure) -> Failure {
        if let Some(key) = self.key.as_ref().map(Key::expose).filter(|key| key.len() >= SHORTEST_SECRET) {
            failure.message = failure.message.replace(key, "…");
            if let Cause::Redirected { to: url } | Cause::Unreachable { url } | Cause::NotAnApi { url } =
                &mut failure.cause
            {
                *url = url.replace(key, "…");
            }
        }
        if let Some((end, _)) = failure.message.char_indices().nth(MESSAGE_CHARACTERS) {
            failure.message.replace_range(end.., "…");
        }
        failure
    }
}

fn headers(kind: Kind, key: Option<&Key>) -> Result<HeaderMap, Failure> {
    let mut headers = HeaderMap::new();
    if kind == Kind::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static(ANTHROPIC_VERSION));
    }
    if let Some(key) = key {
        let (name, scheme) = match kind {
            Kind::Anthropic => ("x-api-key", ""),
            Kind::Gemini => ("x-goog-api-key", ""),
            _ => ("authorization", "Bearer "),
        };
        let value = HeaderValue::try_from(format!("{scheme}{}", key.expose()));
        let mut value = value.map_err(|error| Cause::Unauthorized.saying(error.to_string()))?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    timeout(limit, work).await.unwrap_or_else(|_| Err(Cause::Stalled.saying("")))
}

/// Any status but success is a failure.
async fn send(request: RequestBuilder, url: &Url) -> Result<Response, Failure> {
    let mut response = request.send().await.map_err(|error| match error.is_connect() {
        true => unreachable(url, &error),
        false => Cause::Cut.saying(http::root_cause(&error.without_url())),
    })?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let location = response.headers().get(LOCATION).and_then(|location| url.join(location.to_str().ok()?).ok());
    if let Some(location) = location.filter(|_| status.is_redirection()) {
        return Err(Cause::Redirected { to: shown(&location) }.saying(""));
    }
    // The status and the headers still tell something if the body does not arrive.
    let body = within(ERROR_TIMEOUT, read_up_to(ERROR_LIMIT, &mut response)).await.unwrap_or_default();
    Err(refusal::of_response(status, response.headers(), &body, &shown(url)))
}

async fn document(request: RequestBuilder, url: &Url) -> Result<Value, Failure> {
    let body = read_up_to(DOCUMENT_LIMIT, &mut send(request, url).await?).await?;
    let json = crate::base::json::parse(&String::from_utf8_lossy(&body))
        .map_err(|_| Cause::NotAnApi { url: shown(url) }.saying(""))?;
    refusal::check_event(&json, &shown(url))?;
    Ok(json)
}

async fn read_up_to(limit: usize, response: &mut Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while body.len() < limit
        && let Some(chunk) = response.chunk().await.map_err(|error| Cause::Cut.saying(http::root_cause(&error)))?
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(limit);
    Ok(body)
}

fn unreachable(url: &Url, error: &reqwest::Error) -> Failure {
    let (url, reason) = (url.origin().ascii_serialization(), http::root_cause(error));
    // rustls's error reaches us only as the text of an I/O error.
    if reason.contains("invalid peer certificate") { Cause::Untrusted { url } } else { Cause::Unreachable { url } }
        .saying(reason)
}

#[cfg(test)]
mod tests;
