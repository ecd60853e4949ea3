//! The settings in force, which the user can change in the window, in the file, or in another process. Every call blocks.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::settings::{self, Error, Settings};

type Loaded = Result<Arc<Settings>, Error>;

pub(crate) struct LiveSettings {
    file: PathBuf,
    state: Mutex<State>,
}

struct State {
    in_force: Arc<Settings>,
    /// What the file held when it was last read or written.
    on_file: Loaded,
}

impl LiveSettings {
    pub(crate) fn new(file: PathBuf, settings: Arc<Settings>) -> Self {
        Self { file, state: Mutex::new(State { in_force: settings.clone(), on_file: Ok(settings) }) }
    }

    /// With a change to the file that [`Self::reload`] has not met yet.
    pub(crate) fn latest(&self) -> Arc<Settings> {
        let state = self.state();
        match settings::load(&self.file).map(Arc::new) {
            Ok(on_file) if state.on_file.as_ref() != Ok(&on_file) => on_file,
            _ => state.in_force.clone(),
        }
    }

    /// They are in force even if they cannot be saved.
    pub(crate) fn set(&self, new: Arc<Settings>) -> Result<(), Error> {
        let mut state = self.state();
        state.in_force = new.clone();
        settings::save(&self.file, &*state.on_file.clone()?, &new)?;
        state.on_file = Ok(new);
        Ok(())
    }

    /// What the file holds, if someone else has changed it.
    pub(crate) fn reload(&self) -> Option<Loaded> {
        let mut state = self.state();
        let on_file = settings::load(&self.file).map(Arc::new);
        if on_file == state.on_file {
            return None;
        }
        if let Ok(settings) = &on_file {
            state.in_force = settings.clone();
        }
        state.on_file = on_file.clone();
        Some(on_file)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
