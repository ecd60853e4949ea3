//! What the app does about a new message before any model sees it: it grades it, and recalls the plan.

use super::Record;
use crate::chat::entry::Body;
use crate::chat::{Id, branch, task};
use crate::engine::Error;
use crate::learning::{self, Course, Move, Step};

const MOST_RECALLED: usize = 20;

#[derive(PartialEq, Eq)]
pub enum Next {
    Model,
    /// The app has given the hint or the solution that was asked for.
    Learner,
}

/// A turn that resumes finds it done already.
pub async fn run(record: &mut Record) -> Result<Next, Error> {
    if branch::response(record.branch()).iter().any(|entry| matches!(entry.body, Body::Answer(_) | Body::Reminder(_))) {
        return Ok(Next::Model);
    }
    let (chat, today) = (record.chat(), record.context().clock.today());

    let played =
        branch::ungraded(record.branch()).zip(branch::lesson(record.branch())).and_then(|((id, message), lesson)| {
            // Named after the message, so that a regenerated response does not count its answer twice.
            lesson.play(Move::Say(message.text.clone()), Id::from_bits(id.to_bits()), today)
        });
    if let Some(played) = played {
        let mut lesson = played.lesson.clone();
        let deck = record
            .context()
            .with_store(move |store| store.edit_deck(chat, |deck| played.record(deck)).and_then(|()| store.deck(chat)))
            .await?;
        // The learner may have overruled it before the response was regenerated.
        let overruled = lesson
            .verdict()
            .filter(|verdict| deck.review(verdict.review).is_some_and(|review| review.is_right != verdict.is_right));
        if let Some(played) = overruled.and_then(|verdict| lesson.play(Move::Overrule, verdict.review, today)) {
            lesson = played.lesson;
        }
        let is_graded = matches!(lesson.step, Step::Graded(_));
        record.add(Body::Lesson(lesson)).await?;
        if !is_graded {
            return Ok(Next::Learner);
        }
    }

    let mut parts = Vec::from_iter(open_entries(record));
    if let Some(goal) = record.options().learning.clone() {
        let deck = record.context().with_store(move |store| store.deck(chat)).await?;
        let course = Course::new(chat, goal, record.branch(), deck);
        parts.extend(
            Some(learning::record(&course, branch::lesson(record.branch()), today)).filter(|text| !text.is_empty()),
        );
    }
    if !parts.is_empty() {
        record.add(Body::Reminder(parts.join("\n"))).await?;
    }
    Ok(Next::Model)
}

fn open_entries(record: &Record) -> Option<String> {
    let tasks = branch::plan(record.branch())?.topics().iter().map(|topic| &topic.task);
    // A tutor comes back to finished entries, and needs their ids for that.
    let is_learning = record.options().learning.is_some();
    let (open, closed): (Vec<_>, Vec<_>) = tasks.partition(|task| task.is_pending());
    let done = closed.into_iter().rev().filter(|task| is_learning && task.status == task::Status::Done);
    let listed = task::listed(open.into_iter().take(MOST_RECALLED).chain(done.take(MOST_RECALLED)));
    (!listed.is_empty()).then(|| format!("(From the app, the long-term plan:\n{listed})"))
}
