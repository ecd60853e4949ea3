//! Takes changes to files back, and brings them back again. Every call blocks.
//!
//! What an Undo replaces is kept first, and noted in the chat before any file is touched. So it can be redone, and
//! never removes an only copy.

mod steps;

use std::collections::HashSet;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use self::steps::{Group, Lister, Step};
use crate::chat::change::{Author, ChangeRef, FileChange, Snapshot};
use crate::chat::diff::Diff;
use crate::chat::entry::{Body, Notice};
use crate::chat::tree::Tree;
use crate::chat::{Chat, Digest, Entry, Id, branch};
use crate::feature::copies::Room;
use crate::host::files;
use crate::host::files::slot::{Missing, Slot};
use crate::host::scope::Scope;
use crate::store::{self, Intake, Store};

/// A notice names no more files than this.
const MAX_NAMES: usize = 50;

#[derive(Debug, Clone, PartialEq)]
pub enum Reversal {
    Undo(Vec<ChangeRef>),
    /// Of the notice that an Undo left.
    Redo(Id<Entry>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Consent {
    /// Only list the files.
    NotYet,
    /// The user has the change in view. List it if there is more to say.
    UnlessInDoubt,
    /// For these, as they were listed.
    Given(Vec<Item>),
}

/// A file, or a whole repository.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub path: PathBuf,
    pub name: String,
    pub effect: Effect,
    pub caveat: Option<Caveat>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Restore,
    Recreate,
    Remove,
}

/// The mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caveat {
    /// It changed while a command ran, so it may be the user's own work.
    DuringCommand,
    ChangedSince,
    /// From here on, the file is left as it is. This one may hold all that is left of a file that has no copy.
    OnlyCopy,
    /// To keep it for Redo.
    NoRoom,
    NoCopy,
    NotShared,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    /// Nothing was touched. Those with the gravest caveat come first.
    Listed(Vec<Item>),
    Done {
        left: Vec<Item>,
    },
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("{path} cannot be restored: {reason}")]
    File { path: PathBuf, reason: String },
    #[error(transparent)]
    Store(#[from] store::Error),
}

pub(crate) struct Undoer<'a> {
    pub store: &'a Store,
    pub chat: &'a Chat,
    pub scope: &'a Scope,
    pub room: Room,
}

impl Item {
    pub fn is_possible(&self) -> bool {
        self.caveat < Some(Caveat::OnlyCopy)
    }

    /// Whether a yes to the whole list covers it.
    pub fn is_proposed(&self) -> bool {
        self.caveat < Some(Caveat::ChangedSince)
    }
}

impl Reversal {
    /// Of all that the last response has changed.
    pub fn of_last_response(branch: &[Entry]) -> Option<Self> {
        let changes = Vec::from_iter(branch::changes(branch::response(branch)).into_iter().map(|(made, _)| made));
        (!changes.is_empty()).then_some(Self::Undo(changes))
    }

    pub fn of_last_undo(branch: &[Entry]) -> Option<Self> {
        let undone = branch::undone(branch);
        let stands = |entry: &&Entry| {
            matches!(&entry.body, Body::Notice(Notice::Undone { changes, replaced, .. })
                if !replaced.is_empty() && changes.iter().any(|change| undone.contains(change)))
        };
        branch.iter().rfind(stands).map(|notice| Self::Redo(notice.id))
    }

    fn last_entry(&self) -> Option<Id<Entry>> {
        match self {
            Self::Undo(changes) => changes.last().map(|change| change.entry),
            Self::Redo(notice) => Some(*notice),
        }
    }
}

impl Undoer<'_> {
    pub(crate) fn reverse(mut self, reversal: &Reversal, consent: &Consent) -> Result<Outcome, Error> {
        let branch = self.branch_with(reversal.last_entry())?;
        let mut groups = Lister::new(&mut self, &branch).groups(reversal)?;
        groups.sort_by_key(|group| std::cmp::Reverse(group.item.caveat));
        let items = || groups.iter().filter(|group| group.is_shown).map(|group| group.item.clone());
        let agreed: Vec<Item> = match consent {
            Consent::UnlessInDoubt if items().all(|item| item.is_proposed()) => items().collect(),
            Consent::Given(agreed) => agreed.clone(),
            _ => return Ok(Outcome::Listed(items().collect())),
        };
        // The file may have changed while the list was shown.
        let agreed: std::collections::HashMap<_, _> = agreed.iter().map(|item| (&item.path, item.caveat)).collect();
        let is_agreed = |Group { item, is_shown, .. }: &&Group| {
            item.is_possible() && (!is_shown || agreed.get(&item.path).is_some_and(|listed| item.caveat <= *listed))
        };
        let (chosen, left): (Vec<&Group>, Vec<&Group>) = groups.iter().partition(is_agreed);
        self.apply(reversal, &chosen, branch.last().map(|last| last.id))?;
        Ok(Outcome::Done {
            left: left.into_iter().filter(|group| group.is_shown).map(|group| group.item.clone()).collect(),
        })
    }

    /// The one that shows, unless a Rewind has left the entry behind. The model is not told of what it never saw.
    fn branch_with(&self, entry: Option<Id<Entry>>) -> Result<Vec<Entry>, store::Error> {
        let shown = self.store.branch(self.chat.id)?;
        let Some(entry) = entry.filter(|entry| shown.iter().all(|known| known.id != *entry)) else { return Ok(shown) };
        let leaf = Tree::new(&self.store.entries(self.chat.id)?).leaf(entry);
        self.store.branch_to(self.chat.id, leaf)
    }

    fn apply(&self, reversal: &Reversal, groups: &[&Group], parent: Option<Id<Entry>>) -> Result<(), Error> {
        if groups.is_empty() {
            return Ok(());
        }
        let id = Id::random();
        let steps = Vec::from_iter(groups.iter().flat_map(|group| &group.steps).filter(|step| !step.is_done()));
        let notice = |groups: &[&Group]| {
            let changes =
                groups.iter().flat_map(|group| &group.steps).flat_map(|step| &step.changes).copied().collect();
            let shown = groups.iter().filter(|group| group.is_shown).map(|group| group.item.name.clone());
            let mut names = Vec::from_iter(shown.take(MAX_NAMES + 1));
            names.iter_mut().skip(MAX_NAMES).for_each(|more| *more = "…".into());
            let notice = match reversal {
                Reversal::Undo(_) => Notice::Undone { changes, names, replaced: replaced(&steps) },
                Reversal::Redo(_) => Notice::Redone { changes, names },
            };
            Entry { id, ..Entry::new(parent, Body::Notice(notice)) }
        };
        let note = |entry: Entry| {
            if parent == self.chat.head {
                self.store.append(self.chat, &entry)
            } else {
                self.store.put(self.chat.id, &entry)
            }
        };
        self.keep(id, &steps)?;
        note(notice(groups))?;

        let wanted = Vec::from_iter(steps.iter().map(|step| (step.path.as_path(), &step.wanted)));
        let failures = files::restore(&wanted, |_, digest| self.open(digest));
        let Some((path, error)) = failures.first() else { return Ok(()) };
        let failed: HashSet<&PathBuf> = failures.iter().map(|(path, _)| path).collect();
        let done = groups.iter().filter(|group| group.steps.iter().all(|step| !failed.contains(&step.path)));
        note(notice(&Vec::from_iter(done.copied())))?;
        Err(Error::File { path: path.clone(), reason: error.to_string() })
    }

    /// What is about to be replaced.
    fn keep(&self, notice: Id<Entry>, steps: &[&Step]) -> Result<(), Error> {
        let versions = self.store.versions();
        let failed = |path: &Path, error: &dyn ToString| Error::File { path: path.into(), reason: error.to_string() };
        let mut intake = versions.intake(self.chat.id);
        for (path, digest) in steps.iter().filter_map(|step| Some((&step.path, step.now.digest()?))) {
            let (file, _) =
                Slot::open(path, Missing::Fail).and_then(|slot| slot.file()).map_err(|error| failed(path, &error))?;
            if intake.add_file(&file.into_std()).map_err(|error| failed(path, &error))? != digest {
                return Err(failed(path, &"it is being written"));
            }
        }
        let committed = vouch_for(notice, &replaced(steps), &mut intake).and_then(|()| intake.commit());
        committed.map_err(|error| failed(steps.first().map_or(Path::new(""), |step| &step.path), &error))
    }

    /// An import, and a store of format 1, have versions as blobs.
    fn open(&self, digest: Digest) -> io::Result<Box<dyn Read>> {
        if let Ok(file) = self.store.versions().open(self.chat.id, digest) {
            return Ok(Box::new(file));
        }
        let blobs = self.store.blobs(self.chat.id, &[digest]).map_err(io::Error::other)?;
        Ok(Box::new(Cursor::new(blobs.get(digest).ok_or(io::ErrorKind::NotFound)?.clone())))
    }
}

/// Leaves proof that an entry's changes within `.git` were seen on this machine. An imported chat can name any path,
/// and Undo must not plant a hook for it.
pub(crate) fn vouch_for(entry: Id<Entry>, changes: &[FileChange], intake: &mut Intake) -> io::Result<()> {
    if changes.iter().any(|change| change.repository().is_some()) {
        intake.add(proof(entry).as_bytes())?;
    }
    Ok(())
}

fn proof(entry: Id<Entry>) -> String {
    format!("made here: {entry}")
}

fn replaced(steps: &[&Step]) -> Vec<FileChange> {
    let change = |Step { path, name, now, wanted, .. }: &Step| {
        let (before, after): (Snapshot, Snapshot) = (now.clone(), wanted.clone());
        FileChange {
            path: path.clone(),
            name: name.clone(),
            before,
            after,
            diff: Diff::default(),
            author: Author::Waggle,
        }
    };
    steps.iter().map(|step| change(step)).collect()
}
