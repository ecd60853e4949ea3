//! What a response has done, in sum.

use std::io::Read;

use super::Record;
use crate::chat::change::{self, ChangeRef, FileChange};
use crate::chat::diff::Diff;
use crate::chat::entry::{Body, Outcome, Recap};
use crate::chat::media::Artwork;
use crate::chat::source::Source;
use crate::chat::{Chat, Digest, Entry, Id, branch};
use crate::engine::Error;
use crate::feature::artifact;
use crate::host::files::{self, Files, MAX_EDITED};
use crate::store::Store;

/// Of files that changed more than once.
const MOST_COMPARED: usize = 200;

/// If there is anything to tell.
pub(super) async fn add(record: &mut Record) -> Result<(), Error> {
    let Some(mut recap) = of(record.branch()) else { return Ok(()) };
    if recap.changes.len() > 1 {
        let (branch, store, chat) = (record.branch().clone(), record.context.store.clone(), record.chat());
        let compare = move |files: &Files| {
            let groups = change::by_subject(branch::changes(unrecapped(&branch)));
            let repeated = groups.iter().filter(|changes| changes.len() > 1 && changes[0].1.repository().is_none());
            repeated.take(MOST_COMPARED).filter_map(|changes| overall(changes, files, &store, chat)).collect()
        };
        recap.overall = record.with_linkable_files(compare).await;
    }
    record.add(Body::Recap(recap)).await
}

/// `None` if either version is not to be had, or someone else has changed the file in between.
fn overall(
    changes: &[(ChangeRef, &FileChange)],
    files: &Files,
    store: &Store,
    chat: Id<Chat>,
) -> Option<(ChangeRef, Diff)> {
    let ((_, first), (made, last)) = (changes.first()?, changes.last()?);
    if !changes.windows(2).all(|pair| pair[0].1.after.holds_the_same(&pair[1].1.before)) {
        return None;
    }
    let (mut before, mut after) = (Vec::new(), Vec::new());
    if let Some(digest) = first.before.digest() {
        store.versions().open(chat, digest).ok()?.take(MAX_EDITED).read_to_end(&mut before).ok()?;
    }
    if last.after.digest().is_some() {
        (_, after) = files.bytes(last.path.to_str()?, MAX_EDITED).ok()?;
    }
    let is_it = |digest: Option<Digest>, bytes: &[u8]| digest.is_none_or(|digest| digest == Digest::of(bytes));
    (is_it(first.before.digest(), &before) && is_it(last.after.digest(), &after))
        .then(|| (*made, files::diff((&first.before, Some(&before)), (&last.after, Some(&after)))))
}

fn unrecapped(branch: &[Entry]) -> &[Entry] {
    branch::after_last(branch::response(branch), |body| matches!(body, Body::Recap(_)))
}

/// Of all that the response has done since its last recap, if there is anything to tell.
pub(crate) fn of(branch: &[Entry]) -> Option<Recap> {
    let recent = unrecapped(branch);
    let changes = branch::changes(recent);
    let lasting = change::by_subject(changes.iter().copied());
    let can_be_undone = lasting.iter().flatten().any(|(_, change)| change.can_be_undone() && !change.is_of_folder());
    let is_placed = |art| branch::answers(recent).any(|answer| artifact::is_placed_in(&answer.text, art));
    let unplaced = branch::arts(recent).filter(|art| matches!(art.work, Artwork::Chart { .. }) && !is_placed(art));
    let recap = Recap {
        calls: branch::results(recent).count(),
        failed: branch::results(recent).filter(|result| result.outcome != Outcome::Ok).count(),
        files: change::names(lasting.iter().flatten().map(|(_, change)| *change)).len(),
        changes: if can_be_undone { changes.iter().map(|(made, _)| *made).collect() } else { Vec::new() },
        overall: Vec::new(),
        unplaced: unplaced.map(|art| art.number).collect(),
        sources: sources(branch, recent),
    };
    (recap.calls > 1 || recap.files > 0 || !recap.unplaced.is_empty() || !recap.sources.is_empty()).then_some(recap)
}

/// Those that were just read or are cited. Where there are none, all that was just found.
fn sources(branch: &[Entry], recent: &[Entry]) -> Vec<Source> {
    let is_cited = |source: &&Source| branch::answers(recent).any(|answer| source.is_cited_in(&answer.text));
    let read = branch::sources(recent).filter(|source| source.was_read);
    let mut used = Vec::from_iter(read.chain(branch::sources(branch).filter(is_cited)).cloned());
    if used.is_empty() {
        used.extend(branch::sources(recent).cloned());
    }
    used.sort_by_key(|source| source.number);
    used.dedup_by_key(|source| source.number);
    used
}
