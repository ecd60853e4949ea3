//! From a provider's settings to a live connection, and what has been learnt about it during this run.

mod local;

pub use local::Library;

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Error;
use crate::base::blocking;
use crate::base::home::Home;
use crate::base::keys::{self, Key, Keys};
use crate::chat::provider::{Kind, ModelRef, Name};
use crate::model::llama;
use crate::model::provider::request::Request;
use crate::model::provider::{Capabilities, Endpoint, Model, Stated};
use crate::settings::{Provider, Settings};

#[derive(Clone)]
pub struct Providers {
    home: Home,
    keys: Keys,
    server: llama::Server,
    known: Arc<Mutex<HashMap<Name, Known>>>,
}

/// Holds for as long as the provider's address and key stay the same.
struct Known {
    source: Provider,
    endpoint: Endpoint,
    described: HashMap<String, Stated>,
    /// Windows that overflow errors have named.
    windows: HashMap<String, u32>,
    refuses_usage: bool,
}

pub(super) struct Connection {
    pub model: ModelRef,
    pub kind: Kind,
    pub endpoint: Endpoint,
    pub capabilities: Capabilities,
    pub refuses_usage: bool,
    /// Keeps the model loaded, if Waggle runs its server.
    pub lease: Option<llama::Lease>,
}

impl Connection {
    pub(super) async fn read_prefix(&self, request: &Request, progress: impl Fn(u8)) {
        if let Some(lease) = &self.lease {
            lease.read_prefix(&self.endpoint, request, progress).await;
        }
    }
}

impl Providers {
    pub fn new(home: &Home, program: PathBuf) -> Self {
        let server = llama::Server::new(home, program);
        Self { home: home.clone(), keys: Keys::new(home), server, known: Arc::default() }
    }

    /// Asks the provider, or scans its folders, every time. This is also the connection test.
    pub async fn models(self, name: Name, provider: Provider) -> Result<Vec<Model>, Error> {
        if provider.is_managed() {
            let models = self.scan(&provider).await;
            return Ok(models
                .into_iter()
                .map(|model| Model { stated: stated_by_file(&model), id: model.id })
                .collect());
        }
        Ok(self.endpoint(&name, &provider).await?.models().await?)
    }

    /// Lists the models of an address that is not in the settings yet.
    pub async fn probe(provider: Provider, key: Option<Key>) -> Result<Vec<Model>, Error> {
        let key = key.or_else(|| Key::from_variable(provider.key_env.as_deref()?));
        Ok(blocking(move || Endpoint::new(provider.kind, provider.url(), key)).await?.models().await?)
    }

    /// What is known of a model without loading it, before the user's corrections.
    pub async fn describe(self, model: ModelRef, provider: Provider) -> Stated {
        if provider.is_managed() {
            let models = self.scan(&provider).await;
            return models.iter().find(|local| local.id == model.model).map(stated_by_file).unwrap_or_default();
        }
        match self.endpoint(&model.provider, &provider).await {
            Ok(endpoint) => self.ask_about(&endpoint, &model, &provider).await,
            Err(_) => Stated::default(),
        }
    }

    /// `None` forgets the key.
    pub async fn set_key(self, name: Name, key: Option<Key>) -> Result<(), Error> {
        blocking(move || {
            self.keys.set(&name.0, key.as_ref())?;
            self.known().remove(&name);
            Ok(())
        })
        .await
    }

    /// Where keys are kept, and whether this provider has one there.
    pub async fn key_status(self, name: Name) -> (keys::Storage, bool) {
        blocking(move || (self.keys.storage(), matches!(self.keys.get(&name.0), Ok(Some(_))))).await
    }

    /// The default model. A provider that serves only one needs none named.
    pub(super) async fn default_model(&self, settings: &Settings) -> Result<ModelRef, Error> {
        if let Some(model) = settings.default_model() {
            return Ok(model);
        }
        let name = settings.default_provider().ok_or(Error::NoModel)?;
        let provider = settings.providers.get(name).ok_or_else(|| Error::UnknownProvider(name.clone()))?;
        match self.clone().models(name.clone(), provider.clone()).await?.as_slice() {
            [only] => Ok(ModelRef { provider: name.clone(), model: only.id.clone() }),
            _ => Err(Error::NoModel),
        }
    }

    /// `loading` is called if a local model has to be loaded first.
    pub(super) async fn connect(
        &self,
        model: ModelRef,
        provider: &Provider,
        loading: impl Fn() + Send + Sync,
    ) -> Result<Connection, Error> {
        let overrides = provider.overrides(&model.model);
        let (endpoint, stated, lease) = if provider.is_managed() {
            let lease = self.server.lease(self.launch(&model, provider).await?, loading).await?;
            let (kind, url, key) = (provider.kind, lease.url.clone(), lease.key.clone());
            let endpoint = blocking(move || Endpoint::new(kind, &url, Some(key))).await?;
            let stated = endpoint.describe(&model.model).await.unwrap_or_default();
            (endpoint, stated, Some(lease))
        } else {
            let endpoint = self.endpoint(&model.provider, provider).await?;
            let stated = self.ask_about(&endpoint, &model, provider).await;
            (endpoint, stated, None)
        };

        let mut capabilities = Capabilities::resolve(provider.kind, &model.model, stated, overrides);
        let known = self.known();
        let known = known.get(&model.provider);
        if overrides.context_window.is_none()
            && let Some(window) = known.and_then(|known| known.windows.get(&model.model))
        {
            capabilities.context_window = *window;
        }
        Ok(Connection {
            model,
            kind: provider.kind,
            endpoint,
            capabilities,
            refuses_usage: known.is_some_and(|known| known.refuses_usage),
            lease,
        })
    }

    pub(super) fn note_window(&self, model: &ModelRef, window: u32) {
        self.known().get_mut(&model.provider).map(|known| known.windows.insert(model.model.clone(), window));
    }

    pub(super) fn note_refusal_of_usage(&self, name: &Name) {
        if let Some(known) = self.known().get_mut(name) {
            known.refuses_usage = true;
        }
    }

    async fn endpoint(&self, name: &Name, provider: &Provider) -> Result<Endpoint, Error> {
        if let Some(known) = self.known().get(name).filter(|known| known.source.same_source(provider)) {
            return Ok(known.endpoint.clone());
        }
        let (this, name, source) = (self.clone(), name.clone(), provider.clone());
        blocking(move || {
            let endpoint = Endpoint::new(source.kind, source.url(), this.key(&name, &source)?)?;
            let (described, windows) = Default::default();
            this.known()
                .insert(name, Known { source, endpoint: endpoint.clone(), described, windows, refuses_usage: false });
            Ok(endpoint)
        })
        .await
    }

    /// A failure here is left for the request itself to report.
    async fn ask_about(&self, endpoint: &Endpoint, model: &ModelRef, provider: &Provider) -> Stated {
        if let Some(stated) = self.known().get(&model.provider).and_then(|known| known.described.get(&model.model)) {
            return *stated;
        }
        let Ok(stated) = endpoint.describe(&model.model).await else { return Stated::default() };
        // A local server can be restarted with another model or window at any time.
        if provider.kind.is_hosted() {
            self.known().get_mut(&model.provider).map(|known| known.described.insert(model.model.clone(), stated));
        }
        stated
    }

    async fn scan(&self, provider: &Provider) -> Vec<llama::LocalModel> {
        let folders = llama::folders(&self.home, &provider.gguf_folders);
        blocking(move || llama::scan(&folders)).await
    }

    async fn launch(&self, model: &ModelRef, provider: &Provider) -> Result<llama::Launch, llama::Error> {
        let local = self.scan(provider).await.into_iter().find(|local| local.id == model.model);
        let (home, configured) = (self.home.clone(), provider.llama_server.clone());
        let locate = move || [llama::locate, llama::locate_for_cpu].map(|locate| locate(&home, configured.as_deref()));
        let local = local.ok_or_else(|| llama::Error::UnknownModel(model.model.clone()))?;
        let [Some(program), cpu_program] = blocking(locate).await else { return Err(llama::Error::NotInstalled) };
        Ok(llama::Launch {
            model: local,
            cpu_program: cpu_program.unwrap_or_else(|| program.clone()),
            program,
            context_window: provider.overrides(&model.model).context_window,
        })
    }

    fn known(&self) -> MutexGuard<'_, HashMap<Name, Known>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn key(&self, name: &Name, provider: &Provider) -> Result<Option<Key>, Error> {
        let key = match &provider.key_env {
            Some(variable) => Key::from_variable(variable),
            None => self.keys.get(&name.0)?,
        };
        let is_needed = provider.key_env.is_some() || (provider.kind.is_hosted() && provider.url.is_none());
        if key.is_none() && is_needed {
            return Err(Error::MissingKey { provider: name.clone(), variable: provider.key_env.clone() });
        }
        Ok(key)
    }
}

fn stated_by_file(model: &llama::LocalModel) -> Stated {
    Stated { vision: Some(model.mmproj.is_some()), ..Stated::default() }
}

impl fmt::Debug for Providers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Providers").finish_non_exhaustive()
    }
}
