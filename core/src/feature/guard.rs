//! What Waggle cannot bring back, a command cannot destroy without a yes.
//!
//! Before a command, [`Copies`] has all that there is room for, and [`Locks`] has the sandbox keep the rest read-only.
//! A [`Marker`] on disk lets the next process finish the work if this one is killed. Everything blocks.

mod carried;
mod git;
mod locks;
mod marker;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

pub(crate) use locks::{Answer, Locks};
pub(crate) use marker::Marker;

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::chat::change::FileChange;
use crate::chat::{Chat, Entry, Id};
use crate::feature::copies::{Baseline, Bookmark, Copies};
use crate::feature::undo;
use crate::host::files;
use crate::host::scope::Scope;
use crate::host::shell::PrivateFolder;
use crate::store::Versions;

/// How often [`Guard::beat`] is to be called.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(250);
/// How long after its last heartbeat a command may still have worked, on a busy machine.
const LAST_BREATH: Duration = Duration::from_secs(2);
/// The system ends a command when its Waggle dies, but not in the same instant.
const TIME_TO_DIE: Duration = Duration::from_millis(200);

/// One command, from just before its start until its changes are stored.
pub(crate) struct Guard {
    marker: Marker,
    baseline: Baseline,
    pub command: Command,
    private: Option<PrivateFolder>,
    /// Of a command whose process was killed.
    last_alive: Option<SystemTime>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Command {
    pub chat: Id<Chat>,
    /// That of its result.
    pub entry: Id<Entry>,
    /// From before the copies were brought up to date.
    pub began: SystemTime,
    pub is_sandboxed: bool,
    /// What it was seen to delete, and may.
    pub deletes: Vec<PathBuf>,
    pub budget: u64,
}

/// What the marker holds.
#[derive(Serialize, Deserialize)]
struct Note {
    command: Command,
    scope: Scope,
    bookmarks: Vec<Bookmark>,
    private: PathBuf,
}

#[derive(Debug, Default)]
pub(crate) struct Aftermath {
    pub changes: Vec<FileChange>,
    /// What Git would have run, and was restored or switched off.
    pub disarmed: Vec<PathBuf>,
    /// Files that the command had moved into its private folder.
    pub put_back: Vec<PathBuf>,
    /// Those of either kind for which that failed.
    pub failures: Vec<(PathBuf, files::Error)>,
}

impl Guard {
    /// Returns once the next process could finish the work.
    pub(crate) fn arm(mut marker: Marker, baseline: Baseline, command: Command) -> io::Result<Self> {
        let private = PrivateFolder::create()?;
        let (scope, bookmarks) = (baseline.scope().clone(), baseline.bookmarks());
        marker.write(&serde_json::to_vec(&Note {
            command: command.clone(),
            scope,
            bookmarks,
            private: private.path().into(),
        })?)?;
        Ok(Self { marker, baseline, command, private: Some(private), last_alive: None })
    }

    /// Those of the commands whose process was killed.
    pub(crate) fn abandoned(copies: &Copies) -> impl Iterator<Item = Self> {
        Marker::abandoned(copies).filter_map(|mut marker| {
            let recalled = marker.read().and_then(|(note, last_beat)| {
                let note: Note = serde_json::from_slice(&note)?;
                Ok((copies.recall(&note.scope, &note.bookmarks)?, note, last_beat))
            });
            let Ok((baseline, Note { command, private, .. }, last_beat)) = recalled else {
                // Killed before its command began, or else the copies are gone.
                marker.remove();
                return None;
            };
            if last_beat + LAST_BREATH > SystemTime::now() {
                std::thread::sleep(TIME_TO_DIE);
            }
            let last_alive = Some(last_beat + LAST_BREATH);
            Some(Self { marker, baseline, command, private: PrivateFolder::adopt(private), last_alive })
        })
    }

    pub(crate) fn private_folder(&self) -> &Path {
        self.private.as_ref().map_or(Path::new(""), PrivateFolder::path)
    }

    /// Notes that the command still runs, so that later work on the files is not taken for its own.
    pub(crate) fn beat(&self) {
        self.marker.touch();
    }

    /// Call once all of the command's processes have ended. The earlier versions are durable afterwards.
    pub(crate) fn settle(&self, versions: &Versions) -> io::Result<Aftermath> {
        let Self { baseline, command, .. } = self;
        let ran = command.began.elapsed().unwrap_or_default();
        let end = self.last_alive.unwrap_or_else(|| SystemTime::now() + Duration::from_hours(24 * 365));
        let mut differences = baseline.differences(ran);
        let mut aftermath = carried::bring_back(baseline, &differences, self.private_folder(), &command.deletes);
        if !aftermath.put_back.is_empty() {
            differences = baseline.differences(Duration::ZERO);
        }
        if command.is_sandboxed {
            aftermath.disarmed = git::disarm(baseline, &differences, end, &mut aftermath.failures);
        }
        if !aftermath.disarmed.is_empty() {
            differences = baseline.differences(Duration::ZERO);
        }

        let mut intake = versions.intake(command.chat);
        aftermath.changes = baseline.changes(&differences, command.began..end, command.budget, &mut intake)?;
        undo::vouch_for(command.entry, &aftermath.changes, &mut intake)?;
        intake.commit()?;
        Ok(aftermath)
    }

    /// Call once the changes are stored. A guard that is only dropped counts as abandoned.
    pub(crate) fn finish(self) {
        self.marker.remove();
    }
}

/// Frees all the disk that Undo takes. `false`, with nothing removed, while a command runs.
pub fn remove_copies(copies: &Copies, versions: &Versions) -> io::Result<bool> {
    let marker = Marker::create(copies)?;
    if !marker.is_alone() {
        return Ok(false);
    }
    copies.remove_all_but(&[])?;
    versions.clear()?;
    Ok(true)
}
