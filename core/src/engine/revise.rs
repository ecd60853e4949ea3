//! Changes to a chat between its turns. Every call blocks, and fails while a turn runs.

use super::{Context, Error, interrupted};
use crate::chat::change::ChangeRef;
use crate::chat::entry::{Body, Notice};
use crate::chat::learning::{Exercise, Lesson, Review};
use crate::chat::tree::Tree;
use crate::chat::{Chat, Entry, Id, branch, plan};
use crate::feature::learning::{self, Move};
use crate::feature::undo::{self, Consent, Reversal, Undoer};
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
    Reverse(Reversal, Consent),
    Plan(plan::Edit),
    /// On the last exercise. It needs no model.
    Lesson(Move),
    /// Turns a verdict round, also on an earlier exercise.
    Overrule(Id<Exercise>, Id<Review>),
}

#[derive(Debug, Clone)]
pub enum Revised {
    /// The head is elsewhere. After a Rewind or Retake, with the changes to files that the chat no longer shows.
    Moved {
        left_behind: Vec<ChangeRef>,
    },
    Reversed(Reversal, undo::Outcome),
    /// After the head, or nothing if there was nothing to do.
    Added(Option<Arc<Entry>>),
}

pub(super) fn revise(context: &Context, id: Id<Chat>, revision: Revision) -> Result<Revised, Error> {
    let store = &context.store;
    interrupted::settle(&context.home, store);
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
        let changes = branch::changes(&branch[at..]);
        let is_worth_asking = changes.iter().any(|(_, change)| change.can_be_undone() && !change.is_of_folder());
        (
            branch[at].parent,
            if is_worth_asking { changes.into_iter().map(|(made, _)| made).collect() } else { Vec::new() },
        )
    };
    let (head, left_behind) = match revision {
        Revision::Plan(edit) => {
            let mut plan = branch::plan(&branch).cloned().unwrap_or_default();
            plan.apply(edit)?;
            return add(Body::Plan(plan));
        }
        Revision::Lesson(next) => {
            let lesson = branch::lesson(&branch).map(|lesson| lesson.clone().with_correction(store, id)).transpose()?;
            let played = lesson.and_then(|lesson| lesson.play(next, Id::random(), context.clock.today()));
            let Some(played) = played else { return Ok(Revised::Added(None)) };
            return add(Body::Lesson(played.save(store, id)?));
        }
        Revision::Overrule(card, review) => {
            let Some(is_right) = learning::overrule(store, id, card, review)? else { return Ok(Revised::Added(None)) };
            let is_about_it = |lesson: &&Lesson| {
                lesson.verdict().is_some_and(|verdict| (verdict.review, verdict.is_right) == (review, !is_right))
            };
            let played = branch::lesson(&branch)
                .filter(is_about_it)
                .and_then(|lesson| lesson.play(Move::Overrule, review, context.clock.today()));
            return add(
                played.map_or(Body::Notice(Notice::Overruled { is_right }), |played| Body::Lesson(played.lesson))
            );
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
        Revision::Reverse(reversal, consent) => {
            let settings = context.live_settings.latest();
            let room = context.memory.copies.room(&store.versions(), settings.data.room_for_undo());
            let undoer = Undoer { store, chat: &chat, scope: &settings.scope(&context.home, None), room };
            let outcome = undoer.reverse(&reversal, &consent)?;
            return Ok(Revised::Reversed(reversal, outcome));
        }
    };
    store.edit(id, |chat| (chat.head, chat.updated) = (head, jiff::Timestamp::now()))?;
    Ok(Revised::Moved { left_behind })
}
