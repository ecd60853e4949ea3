//! The runs of workflows. Each step's transcript is a chat of its own.

use super::key::Key;
use super::{Result, Store, TurnLock};
use crate::chat::workflow::Run;
use crate::chat::{Chat, Id};

impl Store {
    /// The newest first. One that a crash left running reads as stopped.
    pub fn runs(&self) -> Result<Vec<Run>> {
        let mut runs: Vec<Run> = self.0.database.read(|reader| reader.all(&Key::RUNS))?;
        runs.iter_mut()
            .filter(|run| run.is_running() && !self.0.folder.is_chat_locked(lock_of(run.id)))
            .for_each(Run::halt);
        runs.sort_by_key(|run| std::cmp::Reverse(run.started));
        Ok(runs)
    }

    /// Fails with [`Error::Busy`](super::Error::Busy) while it runs, here or in another process.
    pub(crate) fn lock_run(&self, id: Id<Run>) -> Result<TurnLock> {
        self.0.folder.lock_chat(lock_of(id))
    }

    pub(crate) fn put_run(&self, run: &Run) -> Result<()> {
        self.0.database.write(|writer| writer.put(&Key::run(run.id), run))
    }

    /// For good, with its transcripts.
    pub fn erase_run(&self, run: &Run) -> Result<()> {
        let _lock = self.lock_run(run.id)?;
        self.0.database.write(|writer| {
            for chat in run.steps.iter().map(|step| step.chat) {
                if writer.reader().contains(&Key::chat(chat))? {
                    super::delete(writer, chat)?;
                    super::erase(writer, chat)?;
                }
            }
            writer.erase(&Key::run(run.id))
        })
    }
}

/// A run is locked the way a chat is.
fn lock_of(run: Id<Run>) -> Id<Chat> {
    Id::from_bits(run.to_bits())
}
