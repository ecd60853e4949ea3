//! Getting models from Hugging Face, or from a mirror of it.

mod browse;
mod choice;
mod convert;
mod offer;
mod repository;
mod search;
mod speech;
#[cfg(test)]
mod tests;
mod wanted;

pub use browse::{Hit, Variant};
pub use offer::{Offer, machine_memory, recommended, starter};
pub(crate) use search::has_encoder;
pub(crate) use speech::{PiperVoice, whisper_file};
pub use wanted::Wanted;

use std::path::{Path, PathBuf};

use url::Url;

use crate::base::download::{self, Job, Progress, Source};
use crate::base::keys::Key;
use crate::base::path::Real;
use crate::model::llama::{self, LocalModel};
use choice::Choice;
use repository::Repository;

const ENDPOINT: &str = "https://huggingface.co";

#[derive(Debug, Clone)]
pub struct Hub {
    endpoint: String,
    token: Option<Key>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is neither `starter` nor of the form owner/repo")]
    BadName(String),
    #[error("HF_ENDPOINT is no web address: {0}")]
    BadEndpoint(String),
    #[error("{0} does not exist, or is private")]
    NotFound(String),
    #[error("{0} needs an HF_TOKEN whose owner has accepted its terms")]
    Gated(String),
    #[error("{0} holds neither a GGUF model nor safetensors")]
    NoModel(String),
    #[error("there is no {wanted}, only {}", available.join(", "))]
    NoVariant { wanted: String, available: Vec<String> },
    #[error("the architecture {0} cannot be converted; look for a GGUF repository of this model")]
    Architecture(String),
    #[error("the tokenizer {0} cannot be converted; look for a GGUF repository of this model")]
    Tokenizer(String),
    #[error("the model has no chat template; look for its Instruct version")]
    NoChatTemplate,
    /// `name` is that of a repository, a file or a tensor.
    #[error("{name} cannot be read: {cause}")]
    Unreadable { name: String, cause: String },
    #[error(transparent)]
    Download(#[from] download::Error),
}

impl Hub {
    /// The hub at `HF_ENDPOINT`, else Hugging Face's own. It alone is sent `HF_TOKEN`.
    pub fn from_environment() -> Self {
        let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.trim().is_empty());
        Self { token: Key::from_variable("HF_TOKEN"), ..Self::at(endpoint.as_deref().unwrap_or(ENDPOINT)) }
    }

    pub(crate) fn at(url: impl AsRef<str>) -> Self {
        Self { endpoint: url.as_ref().to_owned(), token: None }
    }

    /// Puts a model into `folder/owner/repo`, and returns it as [`llama::scan`] lists it. Dropping the future
    /// cancels; the next call goes on from there.
    pub async fn get(
        &self,
        wanted: &Wanted,
        folder: &Path,
        progress: impl Fn(Progress) + Send + 'static,
    ) -> Result<LocalModel, Error> {
        let (hub, wanted, folder) = (self.clone(), wanted.clone(), folder.to_owned());
        Job::run(progress, move |job| {
            let path = hub.fetch(&wanted, &folder.join(wanted.repository()), job)?;
            let is_fetched = |model: &LocalModel| same_file(&model.path, &path);
            llama::scan(&[folder]).into_iter().find(is_fetched).ok_or_else(|| Error::NoModel(wanted.to_string()))
        })
        .await
    }

    fn source(&self) -> Result<(Url, Source), Error> {
        let endpoint = Url::parse(&self.endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let endpoint = endpoint.ok_or_else(|| Error::BadEndpoint(self.endpoint.clone()))?;
        let source = Source::new(&endpoint, self.token.clone())?;
        Ok((endpoint, source))
    }

    fn fetch(&self, wanted: &Wanted, folder: &Path, job: &mut Job) -> Result<PathBuf, Error> {
        let converted = folder.join(format!("{}-{}.gguf", wanted.name(), convert::QUANTISATION));
        let other_variant = wanted.variant().filter(|variant| !variant.eq_ignore_ascii_case(convert::QUANTISATION));
        if other_variant.is_none() && converted.exists() {
            return Ok(converted);
        }

        let repository = Repository::open(self, wanted.repository(), job)?;
        if let Some(choice) = Choice::among(&repository.files, wanted.variant())? {
            let _claim = job.claim(folder)?;
            repository.fetch(&choice.files(), folder, job)?;
            return Ok(folder.join(choice.first.name()));
        }
        if convert::weight_files(&repository).is_empty() {
            return Err(Error::NoModel(repository.id));
        }
        if let Some(variant) = other_variant {
            return Err(Error::NoVariant { wanted: variant.to_owned(), available: vec![convert::QUANTISATION.into()] });
        }
        let _claim = job.claim(folder)?;
        // Another process may have made it while this one waited.
        if !converted.exists() {
            convert::get(&repository, wanted.name(), &converted, job)?;
        }
        Ok(converted)
    }
}

impl Error {
    fn unreadable(name: &str, cause: impl ToString) -> Self {
        Self::Unreadable { name: name.to_owned(), cause: cause.to_string() }
    }
}

/// Some file systems ignore case, so an existing folder may be spelt otherwise than the user typed it.
fn same_file(one: &Path, other: &Path) -> bool {
    one.real().is_ok_and(|one| other.real().is_ok_and(|other| one == other))
}
