//! Requests to the server that files come from.

use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{HeaderMap, RANGE, RETRY_AFTER};
use reqwest::{Response, StatusCode};
use url::{Origin, Url};

use super::{Error, Job};
use crate::base::http;
use crate::base::keys::Key;

const STALL_TIMEOUT: Duration = Duration::from_secs(60);
/// Before each further try, as in Hugging Face's own client.
const PAUSES: [u32; 5] = [1, 2, 4, 8, 8];
const PASSING_STATUSES: [u16; 6] = [408, 429, 500, 502, 503, 504];
const SECOND: Duration = if cfg!(test) { Duration::from_millis(1) } else { Duration::from_secs(1) };
/// The hub counts requests over five minutes.
const LONGEST_NAMED_PAUSE: u32 = 300;

pub(crate) struct Source {
    client: reqwest::Client,
    origin: Origin,
    token: Option<Key>,
    pub(super) stall_timeout: Duration,
}

impl Source {
    /// `token` goes to the origin of `url` alone, and not to wherever that redirects.
    pub(crate) fn new(url: &Url, token: Option<Key>) -> Result<Self, Error> {
        let client = http::client_for(url).build().map_err(|error| Error::network(url, &error))?;
        Ok(Self { client, origin: url.origin(), token, stall_timeout: STALL_TIMEOUT })
    }

    /// Asks for the bytes from `offset` on. A server may send them all instead.
    pub(crate) fn get(&self, job: &Job, url: &Url, offset: u64) -> Result<Response, Error> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let (error, named) = match self.send(job, url, offset) {
                Ok(response) if response.status().is_success() => return Ok(response),
                Ok(response) => {
                    let status = response.status();
                    let refused = Error::Refused { host: host(url), status: status.as_u16() };
                    if !PASSING_STATUSES.contains(&status.as_u16()) {
                        return Err(refused);
                    }
                    (refused, named_pause(status, response.headers()))
                }
                Err(error @ Error::Network { .. }) => (error, None),
                Err(error) => return Err(error),
            };
            let seconds = match (pauses.next(), named) {
                (None, _) | (_, Some(LONGEST_NAMED_PAUSE..)) => return Err(error),
                (Some(usual), named) => named.map_or(usual, |named| named + 1),
            };
            tracing::info!(%error, seconds, "trying a download again");
            job.wait(async { tokio::time::sleep(SECOND * seconds).await })?;
        }
    }

    fn send(&self, job: &Job, url: &Url, offset: u64) -> Result<Response, Error> {
        let mut request = self.client.get(url.clone());
        if let Some(token) = self.token.as_ref().filter(|_| url.origin() == self.origin) {
            request = request.bearer_auth(token.expose());
        }
        if offset > 0 {
            request = request.header(RANGE, format!("bytes={offset}-"));
        }
        self.wait(job, url, request.send())
    }

    pub(crate) fn next_chunk(&self, job: &Job, response: &mut Response) -> Result<Option<Bytes>, Error> {
        let url = response.url().clone();
        self.wait(job, &url, response.chunk())
    }

    fn wait<T>(&self, job: &Job, url: &Url, step: impl Future<Output = reqwest::Result<T>>) -> Result<T, Error> {
        match job.wait(tokio::time::timeout(self.stall_timeout, step))? {
            Ok(outcome) => outcome.map_err(|error| Error::network(url, &error)),
            Err(_) => Err(Error::Stalled { host: host(url) }),
        }
    }
}

impl Error {
    fn network(url: &Url, error: &reqwest::Error) -> Self {
        Self::Network { host: host(url), cause: http::root_cause(error) }
    }
}

/// In seconds. `RateLimit: "api";r=0;t=55` says that no request is left for 55 of them.
fn named_pause(status: StatusCode, headers: &HeaderMap) -> Option<u32> {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let limit = |key: &str| header("ratelimit").split(';').find_map(|part| part.trim().strip_prefix(key)?.parse().ok());
    match (status, limit("r="), limit("t=")) {
        (StatusCode::TOO_MANY_REQUESTS, Some(0), Some(seconds)) => Some(seconds),
        _ => header(RETRY_AFTER.as_str()).trim().parse().ok(),
    }
}

/// Errors name no more of an address than this: the rest may hold a password or a signature.
fn host(url: &Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
}
