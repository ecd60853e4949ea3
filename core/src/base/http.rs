//! HTTP clients. They follow the system's proxy settings and trust its certificates.

mod trust;

use std::error::Error;
use std::time::Duration;

use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// A client for `url`, which the caller gives its redirect policy. Building one may read the system's certificates
/// from disk, so it is kept, and never built on the UI thread.
pub(crate) fn client_for(url: &Url) -> reqwest::ClientBuilder {
    #[expect(deprecated, reason = "the alternative, aws-lc, is a large C build on every platform")]
    let crypto = rustls::crypto::ring::default_provider();
    // Fails only when the provider is installed already.
    let _ = crypto.clone().install_default();
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("Waggle/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT);
    if is_loopback(url) {
        // A proxy cannot reach this machine's servers, and plain HTTP needs no certificates.
        builder = builder.no_proxy();
        if url.scheme() == "http" {
            return builder.tls_certs_only([]);
        }
    }
    match trust::config(crypto.into()) {
        Ok(config) => builder.tls_backend_preconfigured(config),
        // Building it then reports the same fault.
        Err(_) => builder,
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The innermost error, which is the one that names the cause: "Connection refused", not "error sending request".
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
