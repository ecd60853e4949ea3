//! Takes changes to files back. Every call blocks.

use std::collections::HashMap;
use std::path::Path;

use super::Error;
use crate::chat::change::{ChangeRef, FileChange, Snapshot};
use crate::chat::entry::Notice;
use crate::chat::{Chat, Entry, Id, branch};
use crate::files::{self, Content, Digest, Version};
use crate::scope::{Access, Scope};
use crate::store::{Blobs, Store};

/// What to do about a file that has changed again since.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IfChanged {
    Ask,
    Overwrite,
}

pub enum Undone {
    /// With the notice of what was taken back, if anything was, and why the rest was not.
    Done(Option<Notice>, Result<(), Error>),
    /// Nothing was touched, because these files have changed since.
    Conflict(Vec<String>),
}

/// Newest first, so that each file ends as it was before the oldest of the changes.
pub fn undo(
    store: &Store,
    chat: Id<Chat>,
    branch: &[Entry],
    scope: &Scope,
    wanted: &[ChangeRef],
    if_changed: IfChanged,
) -> Undone {
    let mut changes = branch::changes(branch);
    changes.retain(|(made, change)| wanted.contains(made) && change.can_be_undone());
    changes.reverse();

    // An imported chat can name any path.
    if let Some((_, change)) = changes.iter().find(|(_, change)| !is_writable(scope, &change.path)) {
        return Undone::Done(None, Err(Error::NotShared(change.path.clone())));
    }
    let conflicts = conflicts(&changes);
    if if_changed == IfChanged::Ask && !conflicts.is_empty() {
        return Undone::Conflict(conflicts);
    }

    let (mut undone, mut names) = (Vec::new(), Vec::new());
    let outcome = changes.iter().try_for_each(|(made, change)| {
        restore(store, chat, change)?;
        undone.push(*made);
        names.extend(Some(change.name.clone()).filter(|name| !names.contains(name)));
        Ok(())
    });
    Undone::Done((!undone.is_empty()).then_some(Notice::Undone { changes: undone, names }), outcome)
}

fn is_writable(scope: &Scope, path: &Path) -> bool {
    !path.components().any(|part| part == std::path::Component::ParentDir)
        && scope.access(path) == Some(Access::Writable)
}

fn conflicts(newest_first: &[(ChangeRef, &FileChange)]) -> Vec<String> {
    let mut states: HashMap<&Path, Option<Option<Digest>>> = HashMap::new();
    let mut names = Vec::new();
    for (_, change) in newest_first {
        let state = states.entry(&change.path).or_insert_with(|| files::state(&change.path).ok());
        if (state.is_none() || *state != state_of(&change.after)) && !names.contains(&change.name) {
            names.push(change.name.clone());
        }
        *state = state_of(&change.before);
    }
    names
}

/// What [`files::state`] gives for a snapshot, if that is known.
fn state_of(snapshot: &Snapshot) -> Option<Option<Digest>> {
    match snapshot {
        Snapshot::Absent => Some(None),
        Snapshot::File { digest, .. } => Some(Some(*digest)),
        Snapshot::Link(target) => Some(Version { content: Content::Link(target.clone()), mode: None }.digest()),
        Snapshot::Unknown => None,
    }
}

fn restore(store: &Store, chat: Id<Chat>, change: &FileChange) -> Result<(), Error> {
    let kept =
        |blobs: Blobs, digest| blobs.get(digest).map_or(Content::TooLarge, |bytes| Content::Bytes(bytes.to_vec()));
    let version = match &change.before {
        Snapshot::Absent => None,
        Snapshot::File { digest, mode } => {
            Some(Version { content: kept(store.blobs(chat, &[*digest])?, *digest), mode: *mode })
        }
        Snapshot::Link(target) => Some(Version { content: Content::Link(target.clone()), mode: None }),
        Snapshot::Unknown => Some(Version { content: Content::TooLarge, mode: None }),
    };
    files::restore(&change.path, version.as_ref())
        .map_err(|error| Error::NotUndone { path: change.path.clone(), reason: error.to_string() })
}
