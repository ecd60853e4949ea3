//! Models on this machine, and the llama-server that Waggle runs them with.

mod device;
mod header;
mod installed;
mod keeper;
pub(crate) mod name;
mod prefix;
mod program;
mod scan;
mod server;
mod shared;

pub use device::{Device, device};
pub use installed::{Fit, Installed};
pub use keeper::{KEEPER_COMMAND, keep};
pub(crate) use program::locate_for_cpu;
pub use program::{install, locate, may_use_gpu};
pub(crate) use scan::scan;
pub use server::Loaded;
#[cfg(all(test, unix))]
pub(crate) use server::tests::Rig;
pub(crate) use server::{Launch, Lease, Server};

use std::path::{Path, PathBuf};

use crate::base::download;
use crate::base::home::Home;

/// A model's own maximum can exhaust the machine's memory.
const DEFAULT_WINDOW: u32 = 32_768;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LocalModel {
    pub id: String,
    /// The GGUF file, or the first of its shards.
    pub path: PathBuf,
    /// The projector that lets the model see images.
    pub mmproj: Option<PathBuf>,
    /// Of all its files together.
    pub bytes: u64,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("llama-server is not installed")]
    NotInstalled,
    #[error("llama.cpp has no official build for {platform}")]
    NoRelease { platform: String },
    /// As on ARM64 with a glibc older than 2.38. `cause` is what the system said.
    #[error("llama.cpp's official build does not start on this system:\n{cause}")]
    Unfit { cause: String },
    #[error("llama-server needs the Visual C++ runtime")]
    NoRuntime,
    #[error("no GGUF folder holds the model {0}")]
    UnknownModel(String),
    #[error("the model is answering")]
    InUse,
    /// `log` is the last lines of the server's log.
    #[error("llama-server could not load the model:\n{log}")]
    FailedToLoad { log: String },
    #[error("llama-server crashed:\n{log}")]
    Crashed { log: String },
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error(transparent)]
    Download(#[from] download::Error),
}

impl LocalModel {
    /// The window that this model is served with: the configured one, else its trained one up to 32k. Blocks.
    pub(crate) fn context_window(&self, configured: Option<u32>) -> u32 {
        // What is wrong with a file that cannot be read is for llama-server to say.
        let trained = || header::Dimensions::read(&self.path).ok()?.trained_window();
        configured
            .filter(|window| *window > 0)
            .unwrap_or_else(|| trained().map_or(DEFAULT_WINDOW, |window| window.min(DEFAULT_WINDOW)))
    }
}

/// Where a provider's models are: among the downloads, and in its own folders.
pub(crate) fn folders(home: &Home, own: &[PathBuf]) -> Vec<PathBuf> {
    std::iter::once(home.models()).chain(own.iter().map(|folder| expand_home(folder))).collect()
}

fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}
