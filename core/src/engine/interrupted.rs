//! Finishes the work of commands whose process was killed: their changes get a diff and Undo, and Git is disarmed.

use super::turn;
use crate::base::home::Home;
use crate::chat::Entry;
use crate::chat::entry::Body;
use crate::feature::copies::Copies;
use crate::feature::guard::Guard;
use crate::store::{Error, Store};
use crate::tool;

/// Blocks. With no such command it only lists an empty folder. What fails is tried again the next time.
pub fn settle(home: &Home, store: &Store) {
    for guard in Guard::abandoned(&Copies::new(home.copies())) {
        match record(&guard, home, store) {
            Ok(()) | Err(Error::UnknownChat(_)) => guard.finish(),
            Err(error) => tracing::warn!("an interrupted command's changes could not be stored: {error}"),
        }
    }
}

fn record(guard: &Guard, home: &Home, store: &Store) -> Result<(), Error> {
    let (id, entry) = (guard.command.chat, guard.command.entry);
    let failed = |error: std::io::Error| Error::Io { path: home.copies(), reason: error.to_string() };
    let aftermath = guard.settle(&store.versions()).map_err(failed)?;
    let _lock = store.lock(id)?;
    let mut entry = store.entry(id, entry)?;
    let Body::ToolResult(result) = &mut entry.body else { return Ok(()) };
    // The kill may have come just after they were stored.
    if result.changes.is_empty() {
        tool::add_aftermath(result, aftermath);
    }
    let chat = store.put(id, &entry)?;
    if chat.head == Some(entry.id)
        && let Some(recap) = turn::recap::of(&store.tail_until(id, |entry| entry.body.message().is_some())?)
    {
        store.append(&chat, &Entry::new(chat.head, Body::Recap(recap)))?;
    }
    Ok(())
}
