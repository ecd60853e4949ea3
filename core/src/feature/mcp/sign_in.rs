//! OAuth, by rmcp. The user signs in with the browser, which comes back to a port on this computer.

use std::net::Ipv4Addr;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationRequest, AuthorizationSession, OAuthClientConfig,
};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use url::Url;

use super::entry::Remote;
use super::tokens::{Kept, Tokens};
use super::{Error, unblocked};
use crate::base::home::Home;
use crate::base::http;

const PATIENCE: Duration = Duration::from_secs(10 * 60);
const REQUEST_BYTES: u64 = 64 << 10;

/// `open` shows the user an address. `farewell` is the page that the browser ends on.
pub(super) async fn run(
    remote: Remote,
    home: &Home,
    challenge: Option<&str>,
    open: impl FnOnce(String),
    farewell: &str,
) -> Result<(), Error> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, remote.callback_port.unwrap_or(0))).await.map_err(failed)?;
    // The apps whose entries name a port have had it registered under this name.
    let host = if remote.callback_port.is_some() { "localhost" } else { "127.0.0.1" };
    let back = format!("http://{host}:{}/callback", listener.local_addr().map_err(failed)?.port());

    let (mut manager, mut tokens) = (manager(&remote.url()?).await?, Tokens::new(home, &remote.url()?));
    let found = manager.resolve_metadata_from_challenge(challenge).await?;
    manager.set_metadata(found.metadata);
    // Wider scopes are asked for on top of those that were granted.
    let (known, mut scopes) = (tokens.clone(), manager.select_scopes(None, &[]));
    let granted =
        unblocked(move || Ok(known.read()?)).await?.into_iter().flat_map(|kept| kept.credentials.granted_scopes);
    scopes.extend(Vec::from_iter(granted.filter(|scope| !scopes.contains(scope))));
    let (client, secret) = match remote.client_id {
        Some(client) => (client, remote.client_secret),
        None => {
            let wanted = Vec::from_iter(scopes.iter().map(String::as_str));
            let registered = manager.register_client("Waggle", &back, &wanted).await?;
            (registered.client_id, registered.client_secret)
        }
    };
    let mut request = AuthorizationRequest::new(&back).with_preregistered_client(client).with_scopes(scopes);
    (request.client_secret, tokens.secret) = (secret.clone(), secret);
    manager.set_credential_store(tokens);
    let session = AuthorizationSession::new(manager, request).await.map_err(|(_, error)| error)?;

    let address = Url::parse(session.get_authorization_url()).map_err(failed)?;
    if !matches!(address.scheme(), "http" | "https") {
        return Err(failed("its page is not on the web"));
    }
    let state = parameter(&address, "state");
    open(address.into());
    let answer =
        tokio::time::timeout(PATIENCE, come_back(&listener, state, farewell)).await.or(Err(Error::TimedOut))??;
    if let Some(refusal) = parameter(&answer, "error") {
        return Err(failed(parameter(&answer, "error_description").unwrap_or(refusal)));
    }
    session.handle_callback_url(answer.as_str()).await?;
    Ok(())
}

/// `None` if the user has not signed in there. A keyring that fails must not keep an open server from starting.
pub(super) async fn resume(server: &Url, home: &Home) -> Result<Option<AuthorizationManager>, Error> {
    let mut tokens = Tokens::new(home, server);
    let known = tokens.clone();
    let Ok(Some(Kept { credentials, secret })) = unblocked(move || Ok(known.read()?)).await else { return Ok(None) };
    let mut manager = manager(server).await?;
    tokens.secret.clone_from(&secret);
    manager.set_credential_store(tokens);
    if !manager.initialize_from_store().await.map_err(|error| Error::Unreachable(http::root_cause(&error)))? {
        return Ok(None);
    }
    if let Some(secret) = secret {
        manager.configure_client(
            OAuthClientConfig::new(credentials.client_id, server.as_str()).with_client_secret(secret),
        )?;
    }
    Ok(Some(manager))
}

/// With rmcp's own client, which keeps a server from sending it to private addresses.
async fn manager(server: &Url) -> Result<AuthorizationManager, Error> {
    http::install_cryptography();
    Ok(AuthorizationManager::new(server.clone()).await?)
}

/// The address that the browser is sent back to. Browsers also open connections that they never use.
async fn come_back(listener: &TcpListener, state: Option<String>, farewell: &str) -> Result<Url, Error> {
    let mut visits = FuturesUnordered::new();
    loop {
        tokio::select! {
            accepted = listener.accept() => visits.push(visit(accepted.map_err(failed)?.0, &state, farewell)),
            Some(visited) = visits.next() => if let Some(address) = visited { return Ok(address) },
        }
    }
}

async fn visit(mut stream: TcpStream, state: &Option<String>, farewell: &str) -> Option<Url> {
    let (mut request, mut head) = (BufReader::new((&mut stream).take(REQUEST_BYTES)), String::new());
    while request.read_line(&mut head).await.ok()? > 2 {}
    let address = Url::parse(&format!("http://127.0.0.1{}", head.split(' ').nth(1)?)).ok();
    let address = address.filter(|address| parameter(address, "state") == *state);
    let (status, page) = if address.is_some() { ("200 OK", farewell) } else { ("404 Not Found", "") };
    let headers =
        format!("content-type: text/plain; charset=utf-8\r\ncontent-length: {}\r\nconnection: close", page.len());
    // The code has arrived, whether or not the browser still listens.
    let _ = stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{page}").as_bytes()).await;
    address
}

fn parameter(address: &Url, name: &str) -> Option<String> {
    address.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

fn failed(cause: impl ToString) -> Error {
    Error::SignIn(cause.to_string())
}

impl From<AuthError> for Error {
    fn from(error: AuthError) -> Self {
        failed(error)
    }
}
