//! Keeps each chat's segments in step with its branch.
//!
//! A search builds what is missing in memory, reads it together with what is stored, and saves it afterwards. So its
//! hits agree with one snapshot of the store, whatever other processes do and whether or not the disk has room.

use std::collections::HashMap;

use super::segment::{Builder, Segment};
use super::{Filter, texts};
use crate::chat::{Entry, Id};
use crate::store::index::{Snapshot, Tip, Update};
use crate::store::{Error, Store};

/// After an import, this much is built and saved at a time.
pub(super) const BATCH_BYTES: usize = 16 << 20;

pub(super) struct Stretch<'a> {
    pub tip: &'a Tip,
    /// Among its chat's.
    pub number: usize,
    pub segment: Segment<'a>,
}

/// Runs `work` on the segments of the filter's chats: the oldest chat first, and each from its root.
pub(super) fn read<T>(
    store: &Store,
    filter: &Filter,
    mut batch_bytes: usize,
    save: impl Fn(&[Update]) -> Result<(), Error>,
    work: impl Fn(&Snapshot<'_>, &[Stretch<'_>]) -> Result<T, Error>,
) -> Result<T, Error> {
    loop {
        let (done, updates) = store.snapshot(|snapshot| attempt(snapshot, filter, batch_bytes, &work))?;
        if !updates.is_empty()
            && let Err(error) = save(&updates)
        {
            tracing::warn!("the search index could not be saved: {error}");
            batch_bytes = usize::MAX;
        }
        if let Some(done) = done {
            return Ok(done);
        }
    }
}

/// Gives up before `work` when the updates have used up their `room`.
fn attempt<T>(
    snapshot: &Snapshot<'_>,
    filter: &Filter,
    mut room: usize,
    work: impl Fn(&Snapshot<'_>, &[Stretch<'_>]) -> Result<T, Error>,
) -> Result<(Option<T>, Vec<Update>), Error> {
    let (mut chats, mut updates) = (Vec::new(), Vec::new());
    for tip in snapshot.tips(filter.chat, filter.project.as_ref())? {
        let Some(head) = tip.head else { continue };
        let mut stored: Vec<_> = snapshot.segments(tip.id)?.into_iter().map_while(Segment::parse).collect();
        let mut update = None;
        if !stored.last().is_some_and(|last| last.ends_in(&tip)) {
            update = Some(updates.len());
            updates.push(catch_up(snapshot, &tip, head, &mut stored, &mut room)?);
            if room == 0 {
                return Ok((None, updates));
            }
        }
        chats.push((tip, stored, update));
    }

    chats.sort_by_key(|(tip, ..)| tip.updated);
    let mut stretches = Vec::new();
    for (tip, stored, update) in &chats {
        let built = update.iter().flat_map(|at| &updates[*at].segments).filter_map(|bytes| Segment::parse(bytes));
        let segments = stored.iter().copied().chain(built).enumerate();
        stretches.extend(segments.map(|(number, segment)| Stretch { tip, number, segment }));
    }
    let done = work(snapshot, &stretches)?;
    Ok((Some(done), updates))
}

/// Cuts `stored` to the segments that still lie on the branch, and builds the rest while there is `room`.
fn catch_up(
    snapshot: &Snapshot<'_>,
    tip: &Tip,
    head: Id<Entry>,
    stored: &mut Vec<Segment<'_>>,
    room: &mut usize,
) -> Result<Update, Error> {
    let sealed: HashMap<_, _> = stored.iter().take_while(|it| it.is_sealed()).map(Segment::last).zip(1..).collect();
    let path = snapshot.path(tip.id, head, |id| sealed.contains_key(&id))?;
    stored.truncate(path.below.map_or(0, |id| sealed[&id]));

    let follows = stored.last().map(|last| last.header().to_vec()).unwrap_or_default();
    let mut update = Update { chat: tip.id, kept: stored.len(), follows, segments: Vec::new(), last: head };
    let mut builder = Builder::after(stored.last().copied());
    for id in path.ids {
        let entry = snapshot.entry(tip.id, id)?;
        builder.add(&entry, &texts::files_of(snapshot, tip.id, &entry));
        if id == head || builder.is_full() {
            let segment = builder.finish(id, (id == head).then_some(tip));
            *room = room.saturating_sub(segment.len());
            update.segments.push(segment);
            update.last = id;
            if *room == 0 {
                break;
            }
        }
    }
    Ok(update)
}
