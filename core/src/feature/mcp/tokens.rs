//! What signing in has given, in the keyring. It is kept by the server's address, so no other server can get it.

use std::path::PathBuf;

use rmcp::transport::auth::{AuthError, CredentialRefreshGuard, CredentialStore, StoredCredentials};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::base::home::Home;
use crate::base::keys::{self, Key, Keys};
use crate::base::{blocking, file};
use crate::chat::Digest;

/// Windows keeps at most 2,560 bytes of UTF-16 under one name, and tokens can be longer.
const PIECE_BYTES: usize = if cfg!(any(windows, test)) { 1_200 } else { usize::MAX };

#[derive(Clone)]
pub(super) struct Tokens {
    keys: Keys,
    name: String,
    lock: PathBuf,
    /// Of the client, which rmcp does not store.
    pub secret: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Kept {
    pub credentials: StoredCredentials,
    pub secret: Option<String>,
}

impl Tokens {
    pub(super) fn new(home: &Home, server: &Url) -> Self {
        let digest = hex::encode(Digest::of(server.as_str().as_bytes()).bytes());
        let name = format!("MCP sign-in {} {digest}", server.host_str().unwrap_or_default());
        Self { keys: Keys::new(home), name, lock: home.mcp().with_extension("tokens.lock"), secret: None }
    }

    /// Blocks.
    pub(super) fn read(&self) -> Result<Option<Kept>, keys::Error> {
        let mut encoded = String::new();
        for index in 0.. {
            let Some(piece) = self.keys.get(&self.piece(index))? else { break };
            encoded += piece.expose();
        }
        Ok(hex::decode(encoded).ok().and_then(|json| serde_json::from_slice(&json).ok()))
    }

    /// `None` forgets them. Blocks.
    pub(super) fn write(&self, credentials: Option<StoredCredentials>) -> Result<(), keys::Error> {
        let kept = credentials.map(|credentials| Kept { credentials, secret: self.secret.clone() });
        // In hex, so that it can be cut anywhere.
        let encoded = kept.and_then(|kept| serde_json::to_vec(&kept).ok()).map(hex::encode).unwrap_or_default();
        let mut pieces = encoded.as_bytes().chunks(PIECE_BYTES).map(|piece| Key::new(&String::from_utf8_lossy(piece)));
        for index in 0.. {
            let piece = pieces.next().flatten();
            if piece.is_none() && self.keys.get(&self.piece(index))?.is_none() {
                break;
            }
            self.keys.set(&self.piece(index), piece.as_ref())?;
        }
        Ok(())
    }

    fn piece(&self, index: usize) -> String {
        format!("{} {index}", self.name)
    }

    async fn unblocked<T: Send + 'static, E: ToString + Send + 'static>(
        &self,
        work: impl FnOnce(Self) -> Result<T, E> + Send + 'static,
    ) -> Result<T, AuthError> {
        let tokens = self.clone();
        blocking(move || work(tokens)).await.map_err(|error| AuthError::CredentialStoreError(error.to_string()))
    }
}

#[async_trait::async_trait]
impl CredentialStore for Tokens {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(self.unblocked(|tokens| tokens.read()).await?.map(|kept| kept.credentials))
    }

    async fn save(&self, credentials: StoredCredentials) -> Result<(), AuthError> {
        self.unblocked(|tokens| tokens.write(Some(credentials))).await
    }

    async fn clear(&self) -> Result<(), AuthError> {
        self.unblocked(|tokens| tokens.write(None)).await
    }

    /// A refresh token may work only once, and the window and the command line may both want to use it.
    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        let lock = self.unblocked(|tokens| file::open_lock(&tokens.lock).and_then(|lock| lock.lock().map(|()| lock)));
        Ok(Some(CredentialRefreshGuard::new(lock.await?)))
    }
}
