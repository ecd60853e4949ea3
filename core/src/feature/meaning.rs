//! Which models search by meaning, where they are kept, and getting and loading them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use waggle_search::{Embedder, ModelId, Reranker};

use crate::base::download::{Job, Progress};
use crate::base::file;
use crate::base::home::Home;
use crate::model::hub::{self, Hub, Wanted};
use crate::settings::Search;
use crate::store::search::Models;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Offer {
    pub model: &'static str,
    pub reranker: &'static str,
    /// Both are rounded.
    pub model_bytes: u64,
    pub reranker_bytes: u64,
}

pub const ENGLISH: Offer = Offer {
    model: "intfloat/e5-small-v2",
    reranker: "cross-encoder/ms-marco-MiniLM-L6-v2",
    model_bytes: 134_000_000,
    reranker_bytes: 92_000_000,
};

pub const MULTILINGUAL: Offer = Offer {
    model: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    reranker: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    model_bytes: 480_000_000,
    reranker_bytes: 488_000_000,
};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is neither a folder nor of the form owner/repo")]
    BadName(String),
    #[error("{0} has not been downloaded")]
    NotDownloaded(String),
    #[error(transparent)]
    Hub(#[from] hub::Error),
    #[error(transparent)]
    Model(#[from] waggle_search::Error),
}

/// The models that someone holds. The last one to let go of a model frees its memory.
struct InUse<T>(Mutex<Vec<(PathBuf, Weak<T>)>>);

static EMBEDDERS: InUse<Embedder> = InUse(Mutex::new(Vec::new()));
static RERANKERS: InUse<Reranker> = InUse(Mutex::new(Vec::new()));

/// Downloads what is missing. Dropping the future cancels; the next call goes on from there.
pub async fn get(home: &Home, settings: &Search, progress: impl Fn(Progress) + Send + 'static) -> Result<(), Error> {
    let located = settings.models().map(|name| locate(home, name)).collect::<Result<Vec<_>, _>>()?;
    let places = Vec::from_iter(located.into_iter().filter_map(|(folder, wanted)| Some((folder, wanted?))));
    if places.is_empty() {
        return Ok(());
    }
    let fetch = move |job: &mut Job| {
        let mut missing = places.iter().filter(|(folder, _)| !hub::has_encoder(folder));
        missing.try_for_each(|(folder, wanted)| Hub::from_environment().get_encoder(wanted, folder, job))
    };
    Ok(Job::run(progress, fetch).await?)
}

/// Blocks.
pub fn load(home: &Home, settings: &Search) -> Result<Models, Error> {
    let reranker = |name| RERANKERS.get(&folder(home, name)?, Reranker::load);
    let reranker = settings.models().nth(1).map(reranker).transpose()?;
    Ok(Models { embedder: embedder(home, settings)?, reranker })
}

/// Where the models cannot be had, search goes by words. Blocks.
pub fn load_or_words(home: &Home, settings: &Search) -> Models {
    load(home, settings).inspect_err(|error| tracing::warn!("searching by words alone: {error}")).unwrap_or_default()
}

pub(crate) fn embedder(home: &Home, settings: &Search) -> Result<Option<Arc<Embedder>>, Error> {
    settings.models().next().map(|name| EMBEDDERS.get(&folder(home, name)?, Embedder::load)).transpose()
}

pub(crate) fn embedder_id(home: &Home, settings: &Search) -> Result<Option<ModelId>, Error> {
    settings.models().next().map(|name| Ok(ModelId::of(&folder(home, name)?)?)).transpose()
}

fn folder(home: &Home, name: &str) -> Result<PathBuf, Error> {
    match locate(home, name)? {
        (folder, Some(_)) if !hub::has_encoder(&folder) => Err(Error::NotDownloaded(name.into())),
        (folder, _) => Ok(folder),
    }
}

/// With the repository, if it comes from the hub.
fn locate(home: &Home, name: &str) -> Result<(PathBuf, Option<Wanted>), Error> {
    let path = file::typed_path(name);
    if path.has_root() {
        return Ok((path, None));
    }
    let wanted = name.trim().parse::<Wanted>().ok().filter(|_| name.contains('/'));
    let wanted = wanted.ok_or_else(|| Error::BadName(name.into()))?;
    Ok((home.search_models().join(wanted.repository()), Some(wanted)))
}

impl<T> InUse<T> {
    fn get(&self, folder: &Path, load: fn(&Path) -> Result<T, waggle_search::Error>) -> Result<Arc<T>, Error> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = known().iter().find_map(|(own, model)| model.upgrade().filter(|_| own == folder)) {
            return Ok(model);
        }
        // Not under the lock, where a search would wait for a thread of low priority.
        let model = Arc::new(load(folder)?);
        let mut known = known();
        known.retain(|(_, model)| model.strong_count() > 0);
        known.push((folder.into(), Arc::downgrade(&model)));
        Ok(model)
    }
}
