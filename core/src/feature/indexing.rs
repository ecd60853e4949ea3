//! Brings the indexes of all chats and projects up to date. Blocks.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::knowledge::{self, GoOn, Shelf, Survey};
use super::{meaning, project};
use crate::base::home::Home;
use crate::chat::ProjectName;
use crate::settings::Search;
use crate::store::search::{self, Backlog, Filter};
use crate::store::{self, Store};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub stage: Stage,
    pub done: usize,
    pub total: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Counts files.
    Reading,
    /// Counts messages and passages.
    Embedding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Changes,
    /// Also tries the files again that were skipped through no fault of their own.
    Retries,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Meaning(#[from] meaning::Error),
    #[error(transparent)]
    Knowledge(#[from] knowledge::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
}

pub struct Indexing<'a> {
    pub home: &'a Home,
    pub store: &'a Store,
    pub settings: &'a Search,
    /// Waggle's executable.
    pub program: &'a Path,
    /// Is told of the progress, and may end the work. What is done by then is kept.
    pub go_on: &'a (dyn Fn(Progress) -> bool + Sync),
}

/// Those of all projects.
#[derive(Default)]
pub struct Shelves(Vec<(ProjectName, Shelf)>);

impl Indexing<'_> {
    /// Reads the projects' new and changed files.
    pub fn documents(&self, depth: Depth) -> Result<Shelves, Error> {
        let projects = project::all(self.home);
        let sound = projects.iter().filter_map(|saved| Some((saved.name.clone(), saved.project.as_ref().ok()?)));
        let mut shelves = Vec::from_iter(sound.map(|(name, project)| (name, Shelf::of(self.home, project))));
        // A mistake in a project's file must not cost it its index.
        if shelves.len() == projects.len() {
            knowledge::sweep(self.home, shelves.iter().map(|(_, shelf)| shelf));
        }
        if depth == Depth::Retries {
            shelves.iter_mut().for_each(|(_, shelf)| shelf.forgive());
        }
        let waiting = shelves.iter().map(|(_, shelf)| shelf.survey().waiting).sum();
        self.counting(Stage::Reading, waiting, |go_on| {
            shelves.iter_mut().try_for_each(|(_, shelf)| shelf.read(self.program, go_on))
        })?;
        Ok(Shelves(shelves))
    }

    /// Makes the missing vectors, if the settings name a model. It is loaded only if there is work for it.
    pub fn vectors(&self, Shelves(shelves): &Shelves, chats: Option<&Filter>) -> Result<(), Error> {
        let Some(model) = meaning::embedder_id(self.home, self.settings)? else { return Ok(()) };
        let backlog = chats.map(|filter| Backlog::of(self.store, filter, model)).transpose()?.unwrap_or_default();
        let total = backlog.texts() + shelves.iter().map(|(_, shelf)| shelf.unembedded(model)).sum::<usize>();
        if total == 0 {
            return Ok(());
        }
        let Some(embedder) = meaning::embedder(self.home, self.settings)? else { return Ok(()) };
        self.counting(Stage::Embedding, total, |go_on| {
            shelves.iter().try_for_each(|(_, shelf)| shelf.embed(&embedder, go_on))?;
            backlog.0.iter().try_for_each(|(chat, _)| search::embed(self.store, *chat, &embedder, go_on))?;
            Ok(self.store.release_memory()?)
        })
    }

    fn counting<T>(&self, stage: Stage, total: usize, work: impl FnOnce(GoOn<'_>) -> T) -> T {
        let done = AtomicUsize::new(0);
        work(&|more| {
            let done = total.min(done.fetch_add(more, Ordering::Relaxed) + more);
            (self.go_on)(Progress { stage, done, total })
        })
    }
}

impl Shelves {
    pub fn surveys(&self) -> Vec<(ProjectName, Survey)> {
        self.0.iter().map(|(name, shelf)| (name.clone(), shelf.survey())).collect()
    }
}
