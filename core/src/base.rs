//! What every layer stands on: files, paths, the clock, HTTP, downloads and keys.

pub mod clock;
pub mod download;
pub mod file;
pub(crate) mod home;
pub(crate) mod http;
pub(crate) mod json;
pub mod keys;
pub(crate) mod language;
pub mod path;

/// Runs work that blocks on a thread of its own, and passes a panic on. It runs to its end even if the future
/// is dropped.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(done) => done,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is going down, and takes this future along.
        Err(Err(_)) => std::future::pending().await,
    }
}
