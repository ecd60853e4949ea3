//! Changes to a chat between its turns. Every call blocks, and fails while a turn runs.

use super::undo::{self, IfChanged, Undone};
use super::{Error, turn};
use crate::chat::change::ChangeRef;
use crate::chat::entry::{Body, Notice};
use crate::chat::tree::Tree;
use crate::chat::{Chat, Entry, Id, branch, plan};
use crate::learning::{Lesson, Move, Review};
use crate::store;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq)]
pub enum Revision {
    /// Back to before this user message. What came after stays as another version.
    Rewind(Id<Entry>),
    /// Back to the user message above this entry, so that resuming gives another answer.
    Retake(Id<Entry>),
    ShowVersion(Id<Entry>),
    /// For good, with all that follows from it.
    DeleteVersion(Id<Entry>),
    Undo(Vec<ChangeRef>, IfChanged),
    Plan(plan::Edit),
    /// On the last exercise. It needs no model.
    Lesson(Move),
    /// Turns a verdict round, also on an earlier exercise.
    Overrule(Id<Review>),
}

#[derive(Debug, Clone)]
pub enum Revised {
    /// The head is elsewhere. After a Rewind or Retake, with the changes to files that the chat no longer shows.
    Moved {
        left_behind: Vec<ChangeRef>,
    },
    Undone,
    /// After the head, or nothing if there was nothing to do.
    Added(Option<Arc<Entry>>),
    /// Nothing was undone, because these files have changed since.
    Conflict(Vec<ChangeRef>, Vec<String>),
}

pub(super) fn revise(context: &turn::Context, id: Id<Chat>, revision: Revision) -> Result<Revised, Error> {
    let store = &context.store;
    let _lock = store.lock(id)?;
    let (chat, branch) = (store.chat(id)?, store.branch(id)?);
    let position = |entry| branch.iter().position(|known| known.id == entry).ok_or(store::Error::UnknownChat(id));
    let tree = || store.entries(id).map(|entries| Tree::new(&entries));

    let add = |body| {
        let entry = Entry::new(chat.head, body);
        store.append(&chat, &entry)?;
        Ok(Revised::Added(Some(entry.into())))
    };
    let before = |at: usize| {
        let changes = branch::changes(&branch[at..]).into_iter().filter(|(_, change)| change.can_be_undone());
        (branch[at].parent, changes.map(|(made, _)| made).collect())
    };
    let (head, left_behind) = match revision {
        Revision::Plan(edit) => {
            let mut plan = branch::plan(&branch).cloned().unwrap_or_default();
            plan.apply(edit)?;
            return add(Body::Plan(plan));
        }
        Revision::Lesson(next) => {
            let played =
                branch::lesson(&branch).and_then(|lesson| lesson.play(next, Id::random(), context.clock.today()));
            let Some(played) = played else { return Ok(Revised::Added(None)) };
            store.edit_deck(id, |deck| played.record(deck))?;
            return add(Body::Lesson(played.lesson));
        }
        Revision::Overrule(review) => {
            let Some(was_right) = store.deck(id)?.review(review).map(|review| review.is_right) else {
                return Ok(Revised::Added(None));
            };
            store.edit_deck(id, |deck| deck.overrule(review, !was_right))?;
            let is_about_it = |lesson: &&Lesson| {
                lesson.verdict().is_some_and(|verdict| (verdict.review, verdict.is_right) == (review, was_right))
            };
            let played = branch::lesson(&branch)
                .filter(is_about_it)
                .and_then(|lesson| lesson.play(Move::Overrule, review, context.clock.today()));
            return add(played.map_or(Body::Notice(Notice::Overruled { is_right: !was_right }), |played| {
                Body::Lesson(played.lesson)
            }));
        }
        Revision::Rewind(entry) => before(position(entry)?),
        Revision::Retake(entry) => before(position(entry)? - branch::response(&branch[..position(entry)?]).len()),
        Revision::ShowVersion(entry) => (Some(tree()?.leaf(store.entry(id, entry)?.id)), Vec::new()),
        Revision::DeleteVersion(entry) => {
            let (tree, parent) = (tree()?, store.entry(id, entry)?.parent);
            let other = tree.children(parent).rfind(|version| *version != entry).map(|version| tree.leaf(version));
            store.remove_entries(
                id,
                &tree.subtree(entry),
                if position(entry).is_ok() { other.or(parent) } else { chat.head },
            )?;
            return Ok(Revised::Moved { left_behind: Vec::new() });
        }
        Revision::Undo(changes, if_changed) => return take_back(context, &chat, branch, changes, if_changed),
    };
    store.edit(id, |chat| (chat.head, chat.updated) = (head, jiff::Timestamp::now()))?;
    Ok(Revised::Moved { left_behind })
}

/// The changes may lie on a branch that a Rewind has left, and the model is then not told of what it never saw.
fn take_back(
    context: &turn::Context,
    chat: &Chat,
    shown: Vec<Entry>,
    changes: Vec<ChangeRef>,
    if_changed: IfChanged,
) -> Result<Revised, Error> {
    let store = &context.store;
    let is_shown = changes.iter().all(|change| shown.iter().any(|entry| entry.id == change.entry));
    let mut made = shown;
    if !is_shown {
        made = changes.iter().map(|change| store.entry(chat.id, change.entry)).collect::<Result<_, _>>()?;
        made.dedup_by_key(|entry| entry.id);
    }
    match undo::undo(store, chat.id, &made, &context.settings.scope(&context.home, None), &changes, if_changed) {
        Undone::Conflict(names) => Ok(Revised::Conflict(changes, names)),
        Undone::Done(notice, outcome) => {
            if let Some(notice) = notice.filter(|_| is_shown) {
                store.append(chat, &Entry::new(chat.head, Body::Notice(notice)))?;
            }
            outcome.map(|()| Revised::Undone)
        }
    }
}
