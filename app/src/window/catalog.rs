//! The providers' model lists, each fetched once in a run, and what is known of single models.

use std::collections::HashMap;
use std::sync::Arc;

use iced::Task;
use waggle_core::chat::provider::{ModelRef, Name};
use waggle_core::engine::Error;
use waggle_core::keys::Key;
use waggle_core::provider::{Capabilities, Model, Stated};
use waggle_core::{Engine, Settings};

use super::job::{Job, Output};

#[derive(Default)]
pub(crate) struct Catalog {
    lists: HashMap<Name, Listing>,
    described: HashMap<ModelRef, Description>,
    /// As the last turn with each model found it.
    connected: HashMap<ModelRef, Capabilities>,
}

#[derive(Default)]
pub(crate) struct Listing {
    /// The old ones stay during a refresh, but not after a failure.
    pub models: Arc<[Model]>,
    pub state: State,
}

#[derive(Default)]
pub(crate) enum State {
    #[default]
    Due,
    /// Until the key is saved, a fetch would use the old one.
    SavingKey,
    Loading {
        _fetch: Job,
    },
    Loaded,
    Failed(Error),
}

enum Description {
    Asked { _job: Job },
    Known(Stated),
}

/// What is on the screen.
#[derive(Default)]
pub(crate) struct Wanted {
    pub lists: Vec<Name>,
    pub model: Option<ModelRef>,
}

#[derive(Debug, Clone)]
pub(crate) enum KeyChange {
    Keep,
    Set(Key),
    Remove,
}

#[derive(Debug, Clone)]
pub enum Message {
    Listed(Name, Output<Result<Arc<[Model]>, Error>>),
    Described(ModelRef, Output<Stated>),
    KeySaved(Name, Result<(), Error>),
    Refresh,
}

impl Catalog {
    /// Returns the error if a key could not be saved.
    pub(crate) fn update(&mut self, message: Message) -> Option<Error> {
        match message {
            Message::Listed(name, models) => {
                if let Some((models, listing)) = models.current().zip(self.lists.get_mut(&name)) {
                    *listing = models.map_or_else(Listing::failed, |models| Listing { models, state: State::Loaded });
                }
            }
            Message::Described(model, stated) => {
                self.described.extend(stated.current().map(|stated| (model, Description::Known(stated))));
            }
            Message::Refresh => self.refresh(|_| true),
            Message::KeySaved(name, saved) => {
                self.forget(&name);
                return saved.err();
            }
        }
        None
    }

    pub(crate) fn fetch(&mut self, wanted: Wanted, engine: &Engine, settings: &Settings) -> Task<Message> {
        let mut tasks = Vec::new();
        for name in wanted.lists {
            let listing = self.lists.entry(name.clone()).or_default();
            if let (State::Due, Some(provider)) = (&listing.state, settings.providers.get(&name)) {
                let fetch = engine.providers().clone().models(name.clone(), provider.clone());
                let (job, task) = Job::start(Task::perform(fetch, |models| models.map(Arc::from)));
                listing.state = State::Loading { _fetch: job };
                tasks.push(task.map(move |models| Message::Listed(name.clone(), models)));
            }
        }
        if let Some(model) = wanted.model.filter(|model| !self.described.contains_key(model))
            && let Some(provider) = settings.providers.get(&model.provider)
        {
            let describe = engine.providers().clone().describe(model.clone(), provider.clone());
            let (job, task) = Job::start(Task::future(describe));
            self.described.insert(model.clone(), Description::Asked { _job: job });
            tasks.push(task.map(move |stated| Message::Described(model.clone(), stated)));
        }
        Task::batch(tasks)
    }

    pub(crate) fn refresh(&mut self, is_meant: impl Fn(&Name) -> bool) {
        self.described.retain(|model, _| !is_meant(&model.provider));
        let lists = self
            .lists
            .iter_mut()
            .filter(|(name, listing)| is_meant(name) && !matches!(listing.state, State::SavingKey));
        lists.for_each(|(_, listing)| listing.state = State::Due);
    }

    /// The provider's list is fetched anew afterwards, which also tests the connection.
    pub(crate) fn replace_key(&mut self, engine: &Engine, name: Name, change: KeyChange) -> Task<Message> {
        let key = match change {
            KeyChange::Keep => {
                self.refresh(|listed| *listed == name);
                return Task::none();
            }
            KeyChange::Set(key) => Some(key),
            KeyChange::Remove => None,
        };
        self.lists.insert(name.clone(), Listing { state: State::SavingKey, ..Listing::default() });
        Task::perform(engine.providers().clone().set_key(name.clone(), key), |saved| Message::KeySaved(name, saved))
    }

    pub(crate) fn forget_changed(&mut self, old: &Settings, new: &Settings) {
        for (name, old) in &old.providers {
            let new = new.providers.get(name);
            let is_saving_key = matches!(self.lists.get(name), Some(Listing { state: State::SavingKey, .. }));
            if !is_saving_key && !new.is_some_and(|new| new.same_source(old)) {
                self.forget(name);
            } else if new.is_some_and(|new| (&new.models, new.context_window) != (&old.models, old.context_window)) {
                self.connected.retain(|model, _| model.provider != *name);
            }
        }
    }

    pub(crate) fn note_connection(&mut self, model: ModelRef, capabilities: Capabilities) {
        self.connected.insert(model, capabilities);
    }

    pub(crate) fn listing(&self, name: &Name) -> Option<&Listing> {
        self.lists.get(name)
    }

    /// `None` until the provider has been asked.
    pub(crate) fn capabilities(&self, model: &ModelRef, settings: &Settings) -> Option<Capabilities> {
        let provider = settings.providers.get(&model.provider)?;
        let resolve =
            |stated| Capabilities::resolve(provider.kind, &model.model, stated, provider.overrides(&model.model));
        self.connected.get(model).copied().or_else(|| self.stated(model).map(resolve))
    }

    pub(crate) fn stated(&self, model: &ModelRef) -> Option<Stated> {
        match self.described.get(model)? {
            Description::Asked { .. } => None,
            Description::Known(stated) => Some(*stated),
        }
    }

    fn forget(&mut self, name: &Name) {
        self.lists.remove(name);
        self.described.retain(|model, _| model.provider != *name);
        self.connected.retain(|model, _| model.provider != *name);
    }
}

impl Listing {
    fn failed(error: Error) -> Self {
        Self { models: Arc::default(), state: State::Failed(error) }
    }

    /// The provider has answered, and has no model.
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self.state, State::Loaded) && self.models.is_empty()
    }

    pub(crate) fn is_loading(&self) -> bool {
        !matches!(self.state, State::Loaded | State::Failed(_))
    }
}
