//! A project's documents: finding them, indexing them, and searching them. Every call blocks.
//!
//! Each search lists the folders anew and looks only at what is listed, so it finds nothing of another project, and
//! nothing of a file that has changed or gone.

mod cache;
mod citation;
mod searching;

pub use citation::{Cited, open};
pub(crate) use searching::search_text;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use waggle_search::{Embedder, ModelId};

use self::cache::{About, Cached, Stamp};
use super::project::Project;
use crate::base::home::Home;
use crate::base::path::Real;
use crate::chat::media::{Extracted, Unreadable};
use crate::host::files::walk::Walk;
use crate::host::files::{self, Files};
use crate::host::reader;
use crate::host::scope::Scope;
use crate::media::document::{self, Converted, Format};

pub const MOST_FILES: usize = 20_000;

/// Search by meaning would hand a key to the model for any question that nothing answers well.
const KEY_MARKS: [&str; 3] = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PuTTY-User-Key-File-"];

/// The files of one project, as they are now.
pub(crate) struct Shelf {
    scope: Scope,
    files: Vec<File>,
    unreachable: Vec<PathBuf>,
    is_cut_off: bool,
}

struct File {
    path: PathBuf,

    name: String,
    stamp: Stamp,
    cached: Cached,
    /// `None` until this version of it has been read.
    about: Option<About>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Survey {
    pub documents: usize,
    /// Files that have not been read yet.
    pub waiting: usize,
    /// By name. Documents come before files of other kinds.
    pub skipped: Vec<(String, Skipped)>,
    /// Folders that are missing or protected.
    pub unreachable: Vec<PathBuf>,
    /// It has more than [`MOST_FILES`].
    pub is_cut_off: bool,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Skipped {
    #[error("it is empty, or a scan")]
    NoText,
    #[error("it holds a private key")]
    Key,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{}: {reason}", path.display())]
    Cache { path: PathBuf, reason: String },
    #[error(transparent)]
    Model(#[from] waggle_search::Error),
}

/// Is told how many more pieces of work are done, and says whether to go on.
pub(crate) type GoOn<'a> = &'a (dyn Fn(usize) -> bool + Sync);

impl Shelf {
    pub(crate) fn of(home: &Home, project: &Project) -> Self {
        let scope = project.scope(home);
        let mut roots = Vec::from_iter(scope.folders.iter().map(|folder| folder.path.clone()));
        roots.sort();
        roots.dedup();
        let is_reached = |path: &PathBuf| path.real().is_ok_and(|real| roots.contains(&real));
        let mut unreachable = Vec::from_iter(project.paths().filter(|path| !is_reached(path)));

        let (mut walk, mut files) = (Walk::new(&scope, roots.clone()), Vec::new());
        while let Some(entry) = walk.next().filter(|_| files.len() <= MOST_FILES) {
            // Office programs keep their locks in files that begin with `~$`.
            let own_name = entry.slot.name().to_string_lossy();
            if entry.is_ignored || own_name.starts_with('.') || own_name.starts_with("~$") {
                continue;
            }
            if entry.kind.is_dir() {
                walk.enter(&entry);
            } else if let Some(stamp) = entry.slot.metadata().ok().filter(|it| it.is_file()).map(|it| Stamp::of(&it)) {
                let (path, cached) = (entry.slot.path.clone(), Cached::of(home, &entry.slot.path));
                let about = cached.about().filter(|about| about.stamp == stamp);
                files.push(File { name: name_of(&path, &roots), path, stamp, cached, about });
            }
        }
        unreachable.append(&mut walk.missed);
        let is_cut_off = files.len() > MOST_FILES;
        files.truncate(MOST_FILES);
        Self { scope, files, unreachable, is_cut_off }
    }

    pub(crate) fn survey(&self) -> Survey {
        let reason = |file: &File| Some((file.name.clone(), file.about.as_ref()?.skipped.clone()?));
        let mut skipped = Vec::from_iter(self.files.iter().filter_map(reason));
        skipped.sort_by_key(|(_, reason)| reason.is_other_kind());
        let waiting = self.files.iter().filter(|file| file.about.is_none()).count();
        let (unreachable, is_cut_off) = (self.unreachable.clone(), self.is_cut_off);
        Survey { documents: self.files.len() - waiting - skipped.len(), waiting, skipped, unreachable, is_cut_off }
    }

    /// Has the files read again whose fault may not have been their own.
    pub(crate) fn forgive(&mut self) {
        for file in &mut self.files {
            file.about.take_if(|about| about.skipped.as_ref().is_some_and(Skipped::may_pass));
        }
    }

    /// Reads the files that are new or have changed. `program` is Waggle's executable.
    pub(crate) fn read(&mut self, program: &Path, go_on: GoOn<'_>) -> Result<(), Error> {
        let scope = &self.scope;
        self.files.par_iter_mut().filter(|file| file.about.is_none() && go_on(0)).try_for_each(|file| {
            file.about = Some(file.cached.replace(file.stamp, &file.path, content(scope, &file.path, program))?);
            go_on(1);
            Ok(())
        })
    }

    /// How many passages have no vector of this model.
    pub(crate) fn unembedded(&self, model: ModelId) -> usize {
        self.lacking(model).map(|(file, _)| file.cached.unembedded(model)).sum()
    }

    pub(crate) fn embed(&self, embedder: &Embedder, go_on: GoOn<'_>) -> Result<(), Error> {
        let mut lacking = self.lacking(embedder.id()).take_while(|_| go_on(0));
        lacking.try_for_each(|(file, about)| file.cached.embed(about, embedder, go_on))
    }

    fn documents(&self) -> impl Iterator<Item = (&File, &About)> {
        self.files.iter().filter_map(|file| Some((file, file.about.as_ref().filter(|it| it.skipped.is_none())?)))
    }

    fn lacking(&self, model: ModelId) -> impl Iterator<Item = (&File, &About)> {
        self.documents().filter(move |(_, about)| about.embedded_by != Some(model))
    }
}

impl Skipped {
    /// A picture, say, which nobody expects to be read.
    pub fn is_other_kind(&self) -> bool {
        matches!(self, Self::Unreadable(Unreadable::Format(_) | Unreadable::NotText))
    }

    fn may_pass(&self) -> bool {
        use Unreadable::{File, LibraryMissing, Reader, Timeout};
        matches!(self, Self::Unreadable(File(_) | LibraryMissing | Reader(_) | Timeout))
    }
}

/// Removes from the cache all that is of no file on these shelves.
pub(crate) fn sweep<'a>(home: &Home, shelves: impl Iterator<Item = &'a Shelf>) {
    cache::sweep(home, &HashSet::from_iter(shelves.flat_map(|shelf| &shelf.files).map(|file| &file.cached)));
}

/// From the folder that all the roots are in.
fn name_of(path: &Path, roots: &[PathBuf]) -> String {
    let above = path.ancestors().find(|above| roots.iter().all(|root| root.starts_with(above)));
    let below = above.and_then(|above| path.strip_prefix(above).ok()).unwrap_or(path);
    Vec::from_iter(below.iter().map(|part| part.to_string_lossy())).join("/")
}

fn content(scope: &Scope, path: &Path, program: &Path) -> Result<Extracted, Skipped> {
    let (bytes, format) = load(scope, path)?;
    let Converted { extracted, .. } = reader::read(&bytes, format, program)?;
    if extracted.pages.iter().any(|page| KEY_MARKS.iter().any(|mark| page.contains(mark))) {
        return Err(Skipped::Key);
    }
    if extracted.has_text() { Ok(extracted) } else { Err(Skipped::NoText) }
}

fn load(scope: &Scope, path: &Path) -> Result<(Vec<u8>, Format), Unreadable> {
    let name = path.to_string_lossy();
    let (_, bytes) = Files::new(scope).bytes(&name, document::MAX_BYTES as u64).map_err(|error| match error {
        files::Error::TooLarge { .. } => Unreadable::TooLarge,
        error => Unreadable::File(error.to_string()),
    })?;
    let format = Format::of(&name, &bytes)?;
    Ok((bytes, format))
}
