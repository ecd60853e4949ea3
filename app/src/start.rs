//! What the window and the command line both begin with.

use std::path::PathBuf;

use waggle_core::{Home, Settings, Store, engine, settings, store};

/// Settings as they were read at the start.
pub(crate) type LoadedSettings = Result<Settings, settings::Error>;

/// Also finishes the work of any command that a kill has interrupted.
pub(crate) fn open_store(home: &Home) -> Result<Store, store::Error> {
    Store::open(home).inspect(|store| engine::settle_interrupted(home, store))
}

/// This executable, which llama-server's keeper runs in too.
pub(crate) fn program() -> PathBuf {
    std::env::current_exe().unwrap_or_else(|_| "waggle".into())
}
