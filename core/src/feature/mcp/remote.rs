//! A server that is reached over streamable HTTP.

use std::sync::Arc;

use reqwest::redirect::Policy;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::common::client_side_sse::ExponentialBackoff;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransport, StreamableHttpClientTransportConfig, StreamableHttpError,
};

use super::address::shown_url;
use super::entry::Remote;
use super::{Error, unblocked};
use crate::base::http;

const MOST_REDIRECTS: usize = 5;
/// Without a limit, a call to a server that has died would wait for its time-out.
const MOST_RECONNECTS: usize = 3;
/// An error's body may be a whole web page.
const ERROR_BYTES: usize = 300;

pub(crate) async fn transport(
    Remote { url, headers }: Remote,
) -> Result<StreamableHttpClientTransport<reqwest::Client>, Error> {
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str()).max_error_response_size(ERROR_BYTES);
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
    Ok(StreamableHttpClientTransport::with_client(unblocked(build).await?, config))
}

/// What went wrong, if the transport is this one.
pub(crate) fn failure(error: &DynamicTransportError) -> Option<Error> {
    Some(Error::Unreachable(match error.error.downcast_ref::<StreamableHttpError<reqwest::Error>>()? {
        StreamableHttpError::Client(error) => {
            let cause = http::root_cause(error);
            error.url().map_or_else(|| cause.clone(), |url| cause.replace(url.as_str(), &shown_url(url)))
        }
        // rmcp knows a refusal only by a header that many servers leave out.
        StreamableHttpError::UnexpectedServerResponse(text) if text.starts_with("HTTP 401") => {
            return Some(Error::Unauthorized);
        }
        other => other.to_string(),
    }))
}
