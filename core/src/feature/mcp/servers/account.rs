//! What the user gives a server beside its entry: a sign-in, and the values of its inputs.

use super::Servers;
use crate::base::keys::{Key, Keys};
use crate::feature::mcp::entry::Launch;
use crate::feature::mcp::run::State;
use crate::feature::mcp::tokens::Tokens;
use crate::feature::mcp::{Error, Name, sign_in, unblocked};

impl Servers {
    /// `open` shows the user an address, and `farewell` is what the browser says at the end. Dropping the future gives up.
    pub async fn sign_in(&self, name: &Name, open: impl FnOnce(String), farewell: &str) -> Result<(), Error> {
        let challenge = match self.slots.lock().await.get(name).map(|slot| slot.run.state()) {
            Some(
                State::Failed(Error::Unauthorized { challenge }, _) | State::Ended(Error::Unauthorized { challenge }),
            ) => challenge,
            _ => None,
        };
        let (written, own_name, home) = (self.written(name).await?, name.clone(), self.home.clone());
        let Launch::Remote(remote) = unblocked(move || written.filled(&own_name, &home)).await? else {
            return Err(Error::Entry { key: "url" });
        };
        sign_in::run(remote, &self.home, challenge.as_deref(), open, farewell).await?;
        self.restart(name).await;
        Ok(())
    }

    pub async fn enter(&self, name: &Name, id: &str, value: Key) -> Result<(), Error> {
        let (key, keys) = (self.written(name).await?.input_key(name, id), Keys::new(&self.home));
        unblocked(move || Ok(keys.set(&key, Some(&value))?)).await?;
        self.restart(name).await;
        Ok(())
    }

    /// Forgets its tokens and inputs, and ends it.
    pub async fn sign_out(&self, name: &Name) -> Result<(), Error> {
        let Ok(written) = self.written(name).await else { return Ok(()) };
        self.slots.lock().await.remove(name);
        let (name, home) = (name.clone(), self.home.clone());
        unblocked(move || {
            if let Ok(Launch::Remote(remote)) = written.filled(&name, &home)
                && let Ok(url) = remote.url()
            {
                Tokens::new(&home, &url).write(None)?;
            }
            written.inputs().iter().try_for_each(|id| Ok(Keys::new(&home).set(&written.input_key(&name, id), None)?))
        })
        .await
    }

    async fn written(&self, name: &Name) -> Result<Launch, Error> {
        self.read().await?.0.remove(name).ok_or(Error::Off)?.launch
    }
}
