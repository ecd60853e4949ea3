//! What the app does about a new message before any model sees it: it reads the files that it links, grades it,
//! and recalls the plan.

use super::{Controls, Record};
use crate::chat::entry::{Body, Notice};
use crate::chat::learning::{Lesson, Step};
use crate::chat::media::{Document, Unreadable};
use crate::chat::{Blobs, Entry, Id, branch, task};
use crate::context::attachment;
use crate::engine::Error;
use crate::feature::learning::{self, Course, Move};

const MOST_RECALLED: usize = 20;

#[derive(PartialEq, Eq)]
pub(crate) enum Next {
    Model,
    /// The app has given the hint or the solution that was asked for.
    Learner,
}

pub(crate) async fn read_linked_files(record: &mut Record, controls: &Controls) -> Result<(), Error> {
    let (links, program) = (std::mem::take(&mut record.unread), record.context.program.clone());
    if links.is_empty() {
        return Ok(());
    }
    let Some(entry) = record.branch().last().cloned() else { return Ok(()) };
    let mut message = entry.body.message().cloned().unwrap_or_default();
    let (mut unread, names) = (message.clone(), Vec::from_iter(links.iter().map(|link| link.name.clone())));
    let reading = record
        .with_linkable_files(move |files| (attachment::read_linked(&mut message, links, files, &program), message));
    if let Ok((blobs, message)) = controls.unless_stopped(reading).await {
        return record.amend(Entry { body: Body::User(message), ..entry }, blobs).await;
    }

    // A later turn sends this message too, so the model and the user have to know what it lacks.
    let missing =
        |name: &String| Document { name: name.clone(), fault: Some(Unreadable::Interrupted), ..Document::default() };
    unread.documents.extend(names.iter().map(missing));
    record.amend(Entry { body: Body::User(unread), ..entry }, Blobs::default()).await?;
    for name in names {
        record.add(Notice::Unreadable { name }).await?;
    }
    Err(Error::Stopped)
}

/// A turn that resumes finds it done already.
pub(crate) async fn run(record: &mut Record) -> Result<Next, Error> {
    if branch::response(record.branch()).iter().any(|entry| matches!(entry.body, Body::Answer(_) | Body::Reminder(_))) {
        return Ok(Next::Model);
    }
    let (chat, today) = (record.chat(), record.context.clock.today());

    if let Some(lesson) = grade(record).await? {
        let is_graded = matches!(lesson.step, Step::Graded(_));
        record.add(Body::Lesson(lesson)).await?;
        if !is_graded {
            return Ok(Next::Learner);
        }
    }

    let mut parts = Vec::from_iter(open_entries(record));
    if let Some(goal) = record.options().learning.clone() {
        let cards = record.context.with_store(move |store| store.cards(chat)).await?;
        let course = Course::new(chat, goal, record.branch(), cards, today);
        parts.push(learning::standing(&course, open_lesson(record).await?.as_ref()));
    }
    parts.retain(|part| !part.is_empty());
    if !parts.is_empty() {
        record.add(Body::Reminder(parts.join("\n"))).await?;
    }
    Ok(Next::Model)
}

/// The step that the message makes in an open exercise, if it is one.
async fn grade(record: &Record) -> Result<Option<Lesson>, Error> {
    let (chat, today) = (record.chat(), record.context.clock.today());
    let Some((id, message)) = branch::ungraded(record.branch()) else { return Ok(None) };
    let next = match message.pick {
        Some(option) => Move::Pick(option),
        None if message.talk.is_spoken => Move::Speak(message.text.clone()),
        None => Move::Say(message.text.clone()),
    };
    // Named after the message, so that a regenerated response does not count its answer twice.
    let review = Id::from_bits(id.to_bits());
    let Some(played) = open_lesson(record).await?.and_then(|lesson| lesson.play(next, review, today)) else {
        return Ok(None);
    };
    Ok(Some(record.context.with_store(move |store| played.save(store, chat)).await?))
}

async fn open_lesson(record: &Record) -> Result<Option<Lesson>, Error> {
    let Some(lesson) = learning::open_lesson(record.branch()).filter(Lesson::is_open) else { return Ok(None) };
    let chat = record.chat();
    Ok(Some(record.context.with_store(move |store| lesson.with_correction(store, chat)).await?))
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
