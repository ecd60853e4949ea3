//! Searching the web, and fetching a page. What comes back is untrusted.

mod address;
mod fetch;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use address::{Trust, Vouched, is_private_by_name};
pub(crate) use fetch::fetch;
pub use search::{Hit, save_key, search};

use std::time::Duration;

use crate::base::http;

/// For a search, or for a page with its redirects.
const TIME_LIMIT: Duration = Duration::from_secs(30);
const MAX_BYTES: usize = 30_000_000;

/// Worded for the model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("No search service is set up. The user can choose one under Settings → Web.")]
    NotSetUp,
    #[error("The search service needs a key. The user can enter it under Settings → Web.")]
    NoKey,
    #[error("The search service refuses: {0}")]
    Refused(String),
    #[error("This SearXNG instance does not answer in JSON. Its owner has to list json under search.formats.")]
    NoJson,
    #[error("The search service's limit is reached: {0}")]
    Limit(String),
    #[error("The answer is not that of a search service.")]
    NotASearch,
    #[error("{0} is not an http or https address.")]
    NotWeb(String),
    #[error("{0} is on this computer or a private network. Such an address is read only if the user has typed it.")]
    Private(String),
    #[error("The page redirects more than {} times.", fetch::MOST_REDIRECTS)]
    Redirects,
    #[error("It is larger than {} MB.", MAX_BYTES / 1_000_000)]
    TooLarge,
    #[error("It took more than {} seconds.", TIME_LIMIT.as_secs())]
    Timeout,
    #[error("The server answered {0}")]
    Status(String),
    #[error("The server cannot be reached: {0}")]
    Unreachable(String),
    #[error("The key cannot be read: {0}")]
    Keyring(String),
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(http::root_cause(&error.without_url()))
    }
}

async fn in_time<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    tokio::time::timeout(TIME_LIMIT, work).await.unwrap_or(Err(Error::Timeout))
}
