//! Looking after the models that Waggle runs itself.

use super::Providers;
use crate::base::blocking;
use crate::chat::provider::ModelRef;
use crate::model::hub;
use crate::model::llama::{self, Device, Error, Installed, Loaded};
use crate::settings::Provider;

/// The models on this machine, and what there is to run them with.
#[derive(Debug, Clone, PartialEq)]
pub struct Library {
    pub models: Vec<Installed>,
    pub loaded: Option<Loaded>,
    /// `None` where there is no llama-server that starts.
    pub device: Option<Device>,
    /// Whether [`llama::install`] may get a server that does better.
    pub can_upgrade: bool,
    /// The GPU's too. 0 where the system does not tell.
    pub memory_bytes: u64,
}

impl Providers {
    pub async fn library(self, provider: Provider) -> Library {
        let models = self.scan(&provider).await;
        blocking(move || {
            let measure = |model: llama::LocalModel| {
                let window = provider.overrides(&model.id).context_window;
                Installed::measure(model, window, &self.home)
            };
            let device = llama::locate(&self.home, provider.llama_server.as_deref()).and_then(|it| llama::device(&it));
            let gpu_bytes = if let Some(Device::Gpu { bytes, .. }) = device { bytes } else { 0 };
            let could_do_better = device.is_none() || (gpu_bytes == 0 && llama::may_use_gpu());
            Library {
                models: models.into_iter().map(measure).collect(),
                loaded: self.server.loaded(),
                can_upgrade: could_do_better && provider.llama_server.is_none(),
                device,
                // A built-in GPU has no memory of its own, so the two are not added.
                memory_bytes: hub::machine_memory().max(gpu_bytes),
            }
        })
        .await
    }

    /// It stays loaded until another is, or Waggle ends.
    pub async fn load(self, model: ModelRef, provider: Provider) -> Result<(), Error> {
        self.server.lease(self.launch(&model, &provider).await?, || ()).await.map(drop)
    }

    pub async fn unload(self, installed: Installed) -> Result<(), Error> {
        blocking(move || self.server.unload(&installed.model.path)).await
    }

    pub async fn delete(self, installed: Installed) -> Result<(), Error> {
        blocking(move || self.server.forget(&installed.model.path).and_then(|()| installed.delete(&self.home))).await
    }
}
