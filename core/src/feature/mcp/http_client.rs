//! The HTTP under rmcp. Its own client loses a whole answer to half an emoji, so requests are posted here.

use std::collections::HashMap;
use std::sync::Arc;

use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage};
use rmcp::transport::streamable_http_client::{
    AuthRequiredError, InsufficientScopeError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse,
};
use sse_stream::{Sse, SseStream};

use crate::base::{http, json};

pub(super) const MAX_ANSWER_BYTES: usize = 64 << 20;
/// An error's body may be a whole web page.
const ERROR_CHARS: usize = 300;
const SESSION: &str = "mcp-session-id";

type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;
type Error = StreamableHttpError<reqwest::Error>;

#[derive(Clone)]
pub(super) struct HttpClient(pub reqwest::Client);

impl StreamableHttpClient for HttpClient {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, Error> {
        if !matches!(message, JsonRpcMessage::Request(_)) {
            return self.0.post_message(uri, message, session, token, headers).await;
        }
        let mut request = self.0.post(&*uri).header("accept", "text/event-stream, application/json");
        if let Some(session) = &session {
            request = request.header(SESSION, &**session);
        }
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        let response = request.headers(headers.into_iter().collect()).json(&message).send().await;
        answer(response.map_err(Error::Client)?, session.is_some()).await
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), Error> {
        self.0.delete_session(uri, session, token, headers).await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Events, Error> {
        Ok(self.0.get_stream(uri, session, last_event, token, headers).await?.map_ok(mended).boxed())
    }
}

async fn answer(response: reqwest::Response, had_session: bool) -> Result<StreamableHttpPostResponse, Error> {
    let (status, session) = (response.status(), http::header(&response, SESSION).map(String::from));
    match (status.as_u16(), http::header(&response, "www-authenticate").map(String::from)) {
        (401, challenge) => return Err(Error::AuthRequired(AuthRequiredError::new(challenge.unwrap_or_default()))),
        (403, Some(challenge)) => return Err(Error::InsufficientScope(InsufficientScopeError::new(challenge, None))),
        (404, _) if had_session => return Err(Error::SessionExpired),
        (202 | 204, _) => return Ok(StreamableHttpPostResponse::Accepted),
        _ => {}
    }
    if status.is_success() && http::media_type(&response) == "text/event-stream" {
        let mut length = 0;
        let bytes = response.bytes_stream().take_while(move |chunk| {
            length += chunk.as_ref().map_or(0, bytes::Bytes::len);
            std::future::ready(length <= MAX_ANSWER_BYTES)
        });
        return Ok(StreamableHttpPostResponse::Sse(
            SseStream::from_bytes_stream(bytes).map_ok(mended).boxed(),
            session,
        ));
    }
    let unexpected = |said: &str| {
        Error::UnexpectedServerResponse(
            format!("HTTP {status}: {}", String::from_iter(said.chars().take(ERROR_CHARS))).into(),
        )
    };
    let body = http::body(response, MAX_ANSWER_BYTES).await.map_err(Error::Client)?;
    let body = body.ok_or_else(|| unexpected("the answer is too large"))?;
    let body = String::from_utf8_lossy(&body);
    match json::parse(&body) {
        Ok(message @ JsonRpcMessage::Error(_)) if status != 429 => {
            Ok(StreamableHttpPostResponse::Json(message, session))
        }
        Ok(message) if status.is_success() => Ok(StreamableHttpPostResponse::Json(message, session)),
        _ => Err(unexpected(&body)),
    }
}

fn mended(mut event: Sse) -> Sse {
    event.data = event.data.map(|data| json::mended(&data));
    event
}
