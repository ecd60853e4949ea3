//! HTTP clients. They follow the system's proxy settings and trust its certificates.

mod trust;

use std::error::Error;
use std::time::Duration;

use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// A client for `url`, which the caller gives its redirect policy. Building one may read the system's certificates
/// from disk, so it is kept, and never built on the UI thread.
pub(crate) fn client_for(url: &Url) -> reqwest::ClientBuilder {
    let crypto = install_cryptography();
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

/// No client can be built before this.
pub(crate) fn install_cryptography() -> rustls::crypto::CryptoProvider {
    #[expect(deprecated, reason = "the alternative, aws-lc, is a large C build on every platform")]
    let crypto = rustls::crypto::ring::default_provider();
    // Fails only when the provider is installed already.
    let _ = crypto.clone().install_default();
    crypto
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// `None` if it is longer than `most` bytes.
pub(crate) async fn body(mut response: reqwest::Response, most: usize) -> reqwest::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    if response.content_length() > Some(most as u64) {
        return Ok(None);
    }
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(chunk);
        if bytes.len() > most {
            return Ok(None);
        }
    }
    Ok(Some(bytes))
}

/// Without its parameters, in lower case.
pub(crate) fn media_type(response: &reqwest::Response) -> String {
    let stated = header(response, "content-type").unwrap_or_default();
    stated.split(';').next().unwrap_or_default().trim().to_lowercase()
}

pub(crate) fn header<'a>(response: &'a reqwest::Response, name: &str) -> Option<&'a str> {
    str::from_utf8(response.headers().get(name)?.as_bytes()).ok()
}

/// The innermost error, which is the one that names the cause: "Connection refused", not "error sending request".
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
