//! Works out what an Undo or a Redo would do to each file, and what speaks against it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Caveat, Effect, Item, Reversal, Undoer, proof};
use crate::base::path::Real;
use crate::chat::change::{Author, ChangeRef, FileChange, Snapshot};
use crate::chat::entry::{Body, Notice};
use crate::chat::{Digest, Entry, Id, branch};
use crate::host::files;
use crate::host::scope::Access;
use crate::store;

/// What is done as a whole or not at all.
pub(crate) struct Group {
    pub item: Item,
    pub steps: Vec<Step>,
    /// Folders, and files that are as wanted already, go along unasked.
    pub is_shown: bool,
}

/// For one path.
pub(crate) struct Step {
    pub path: PathBuf,
    pub name: String,
    pub now: Snapshot,
    pub wanted: Snapshot,
    /// Those that it undoes or redoes.
    pub changes: Vec<ChangeRef>,
}

pub(crate) struct Lister<'a, 'b> {
    undoer: &'a mut Undoer<'b>,
    branch: &'a [Entry],
}

/// A change to take back, and the entry that holds it.
type Made<'a> = (Id<Entry>, &'a FileChange);

impl Step {
    pub(crate) fn is_done(&self) -> bool {
        self.now.is_same(&self.wanted)
    }
}

impl<'a, 'b> Lister<'a, 'b> {
    pub(crate) fn new(undoer: &'a mut Undoer<'b>, branch: &'a [Entry]) -> Self {
        Self { undoer, branch }
    }

    pub(crate) fn groups(&mut self, reversal: &Reversal) -> Result<Vec<Group>, store::Error> {
        let (to_take_back, concerned) = self.changes(reversal);
        let mut references: HashMap<&Path, Vec<ChangeRef>> = HashMap::new();
        concerned.iter().for_each(|(made, change)| references.entry(&change.path).or_default().push(*made));
        let mut histories: BTreeMap<&Path, Vec<Made<'_>>> = BTreeMap::new();
        to_take_back.iter().for_each(|made| histories.entry(&made.1.path).or_default().push(*made));
        references.retain(|path, _| histories.contains_key(path) || matches!(reversal, Reversal::Redo(_)));
        let lossy = self.entries_that_lost_a_file(&to_take_back)?;

        let respelled = self.respelled(&histories);
        let former_spellings = HashSet::<&Path>::from_iter(respelled.values().map(|former| former.path.as_path()));

        let mut groups: BTreeMap<&Path, Group> = BTreeMap::new();
        for (path, history) in histories {
            let first = history[0].1;
            let is_former_spelling = former_spellings.contains(path);
            let now = if is_former_spelling { Snapshot::Absent } else { self.look(path) };
            let changes = references.remove(path).unwrap_or_default();
            let step = Step { path: path.into(), name: first.name.clone(), now, wanted: first.before.clone(), changes };
            let caveat = if step.is_done() { None } else { self.caveat(&step, &history, &lossy)? };

            let (subject, name) = respelled.get(path).unwrap_or(&first).subject();
            let item = Item { path: subject.into(), name: name.into(), effect: Effect::Restore, caveat: None };
            let group = groups.entry(subject).or_insert(Group { item, steps: Vec::new(), is_shown: false });
            group.item.caveat = group.item.caveat.max(caveat);
            group.is_shown |= !step.is_done() && (step.now.has_content() || step.wanted.has_content());
            if path == subject && step.wanted == Snapshot::Absent {
                group.item.effect = Effect::Remove;
            } else if path == subject && step.now == Snapshot::Absent && !is_former_spelling {
                group.item.effect = Effect::Recreate;
            }
            group.steps.push(step);
        }
        // A moved file that stays away from its old name must keep its new one.
        let stays_away = |change: &&FileChange| {
            !change.after.has_content() && groups.get(change.subject().0).is_some_and(|group| !group.item.is_proposed())
        };
        let moved = to_take_back.iter().map(|(_, change)| *change).filter(stays_away);
        let moved = HashSet::<Digest>::from_iter(moved.filter_map(|change| change.before.digest()));
        for group in groups.values_mut() {
            if group
                .steps
                .iter()
                .any(|step| !step.is_done() && step.now.digest().is_some_and(|now| moved.contains(&now)))
            {
                group.item.caveat = group.item.caveat.max(Some(Caveat::ChangedSince));
            }
        }
        // What the Undo found as it wanted it needs no redoing, but stands again all the same.
        let untouched = references.into_iter().map(|(path, changes)| {
            let item = Item { path: path.into(), name: String::new(), effect: Effect::Restore, caveat: None };
            let step = Step {
                path: path.into(),
                name: String::new(),
                now: Snapshot::Absent,
                wanted: Snapshot::Absent,
                changes,
            };
            Group { item, steps: vec![step], is_shown: false }
        });
        Ok(groups.into_values().chain(untouched).collect())
    }

    /// Where the disk ignores case, `a.txt` finds the `A.txt` that has taken its place. The two go together or not at
    /// all, so this gives for the present path the first change of the former one.
    fn respelled(&self, histories: &BTreeMap<&'a Path, Vec<Made<'a>>>) -> HashMap<&'a Path, &'a FileChange> {
        let mut spellings: HashMap<String, Vec<&FileChange>> = HashMap::new();
        for (path, history) in histories {
            spellings.entry(path.to_string_lossy().to_lowercase()).or_default().push(history[0].1);
        }
        let mut respelled = HashMap::new();
        for alike in spellings.values().filter(|alike| alike.len() > 1) {
            for former in alike.iter().filter(|former| former.before != Snapshot::Absent) {
                if self.undoer.scope.is_in_writable_folder(&former.path)
                    && !former.path.is_symlink()
                    && let Ok(real) = former.path.real()
                    && let Some(present) = alike.iter().find(|other| other.path == real && real != former.path)
                {
                    respelled.insert(present.path.as_path(), *former);
                }
            }
        }
        respelled
    }

    /// What is to be taken back, the oldest first, and the tools' changes that this is about.
    fn changes(&self, reversal: &Reversal) -> (Vec<Made<'a>>, Vec<(ChangeRef, &'a FileChange)>) {
        match reversal {
            Reversal::Undo(wanted) => {
                let (wanted, mut standing) = (HashSet::<&ChangeRef>::from_iter(wanted), branch::changes(self.branch));
                let named = standing.iter().filter(|(made, _)| wanted.contains(made));
                let subjects: HashSet<_> = named.map(|(made, change)| (made.entry, change.subject().0)).collect();
                let entries = HashSet::<Id<Entry>>::from_iter(subjects.iter().map(|(entry, _)| *entry));
                standing.retain(|(made, change)| {
                    let was_made_for_the_file = change.author == Author::Waggle && change.is_of_folder();
                    subjects.contains(&(made.entry, change.subject().0))
                        || (was_made_for_the_file && entries.contains(&made.entry))
                });
                (standing.iter().map(|(made, change)| (made.entry, *change)).collect(), standing)
            }
            Reversal::Redo(notice) => {
                let body = self.branch.iter().find(|entry| entry.id == *notice).map(|entry| &entry.body);
                let Some(Body::Notice(Notice::Undone { changes, replaced, .. })) = body else {
                    return Default::default();
                };
                let changes = HashSet::<&ChangeRef>::from_iter(changes);
                let concerned = branch::all_changes(self.branch).filter(|(made, _)| changes.contains(made));
                (replaced.iter().map(|change| (*notice, change)).collect(), concerned.collect())
            }
        }
    }

    /// What such a command made may be all that is left of a file, as an archive is.
    fn entries_that_lost_a_file(&self, changes: &[Made<'_>]) -> Result<HashSet<Id<Entry>>, store::Error> {
        let (entries, mut lossy) =
            (HashSet::<Id<Entry>>::from_iter(changes.iter().map(|(entry, _)| *entry)), HashSet::new());
        for (made, change) in branch::all_changes(self.branch).filter(|(made, _)| entries.contains(&made.entry)) {
            if !change.after.has_content() && !self.is_kept(&change.before)? {
                lossy.insert(made.entry);
            }
        }
        Ok(lossy)
    }

    fn caveat(
        &mut self,
        step: &Step,
        history: &[Made<'_>],
        lossy: &HashSet<Id<Entry>>,
    ) -> Result<Option<Caveat>, store::Error> {
        let afters = history.iter().map(|(_, change)| &change.after);
        let next_states = history.iter().skip(1).map(|(_, change)| &change.before).chain([&step.now]);
        // Git writes its index anew whenever somebody looks at the repository.
        let is_index = step.path.ends_with("index") && history[0].1.repository().is_some();
        let has_changed = !is_index && !afters.zip(next_states).all(|(after, next)| after.holds_the_same(next));
        let bytes =
            if step.now.digest().is_some() { step.path.symlink_metadata().map_or(0, |file| file.len()) } else { 0 };

        Ok(if !self.may_write(&step.path, history[0].0) {
            Some(Caveat::NotShared)
        } else if !self.is_kept(&step.wanted)? {
            Some(Caveat::NoCopy)
        } else if step.now.has_content() && history.iter().any(|(entry, _)| lossy.contains(entry)) {
            Some(Caveat::OnlyCopy)
        } else if step.now == Snapshot::Unknown || !self.undoer.room.take(bytes) {
            Some(Caveat::NoRoom)
        } else if has_changed {
            Some(Caveat::ChangedSince)
        } else {
            let is_anybodys =
                step.now.has_content() && history.iter().any(|(_, change)| change.author == Author::Unknown);
            is_anybodys.then_some(Caveat::DuringCommand)
        })
    }

    /// An imported chat can name any path, and must not even learn what is there.
    fn look(&self, path: &Path) -> Snapshot {
        if self.undoer.scope.is_in_writable_folder(path) {
            files::look(path, self.undoer.room.limit())
        } else {
            Snapshot::Unknown
        }
    }

    fn may_write(&self, path: &Path, entry: Id<Entry>) -> bool {
        let Undoer { store, chat, scope, .. } = &self.undoer;
        let is_vouched_for = || store.versions().has(chat.id, Digest::of(proof(entry).as_bytes()));
        scope.access(path) == Some(Access::Writable) || (scope.is_in_writable_folder(path) && is_vouched_for())
    }

    fn is_kept(&self, snapshot: &Snapshot) -> Result<bool, store::Error> {
        let Undoer { store, chat, .. } = &self.undoer;
        match snapshot.digest() {
            Some(digest) => Ok(store.versions().has(chat.id, digest) || store.has_blob(chat.id, digest)?),
            None => Ok(*snapshot != Snapshot::Unknown),
        }
    }
}
