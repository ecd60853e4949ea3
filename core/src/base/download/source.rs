//! Requests to the server that files come from.

use std::time::Duration;

use bytes::Bytes;
use reqwest::header::RANGE;
use url::{Origin, Url};

use super::{Error, Job};
use crate::base::http;
use crate::base::keys::Key;

const STALL_TIMEOUT: Duration = Duration::from_secs(60);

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
    pub(crate) fn get(&self, job: &Job, url: &Url, offset: u64) -> Result<reqwest::Response, Error> {
        let mut request = self.client.get(url.clone());
        if let Some(token) = self.token.as_ref().filter(|_| url.origin() == self.origin) {
            request = request.bearer_auth(token.expose());
        }
        if offset > 0 {
            request = request.header(RANGE, format!("bytes={offset}-"));
        }
        let response = self.wait(job, url, request.send())?;
        if !response.status().is_success() {
            return Err(Error::Refused { host: host(url), status: response.status().as_u16() });
        }
        Ok(response)
    }

    pub(crate) fn next_chunk(&self, job: &Job, response: &mut reqwest::Response) -> Result<Option<Bytes>, Error> {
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

/// Errors name no more of an address than this: the rest may hold a password or a signature.
fn host(url: &Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
}
