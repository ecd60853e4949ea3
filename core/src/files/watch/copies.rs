//! The content of surveyed files, kept out of memory in a temporary file that has no name.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::Limits;
use super::survey::{Stamp, Survey};
use crate::files::Content;
use crate::files::slot::{Missing, Slot};

#[derive(Debug)]
pub struct Copies {
    pub survey: Survey,
    kept: HashMap<Arc<Path>, Kept>,
    spool: Option<Arc<Spool>>,
}

#[derive(Debug, Clone)]
enum Kept {
    Spooled { offset: u64, length: usize },
    Link(PathBuf),
}

impl Copies {
    /// Copies only the files that have changed since the `last` copies were made.
    pub fn make(survey: Survey, limits: Limits, last: Option<&Self>) -> Self {
        // A spool only grows, so one that is full of outdated copies is given up.
        let has_room = |spool: &Arc<Spool>| spool.length().is_ok_and(|length| length < limits.total_bytes * 3 / 2);
        let last = last.filter(|last| last.spool.as_ref().is_some_and(has_room));
        let spool = last.map_or_else(Spool::new, |last| last.spool.clone());
        let (mut kept, mut wanted) = (HashMap::new(), Vec::new());
        for (path, stamp) in smallest(&survey, limits) {
            match last.filter(|last| last.survey.vouches_for(path, stamp)).and_then(|last| last.kept.get(path)) {
                Some(copy) => drop(kept.insert(path.clone(), copy.clone())),
                None => wanted.push(path),
            }
        }

        // In this order, neighbours share the handle of their folder.
        wanted.sort_unstable_by_key(|path| path.as_os_str());
        let mut slot: Option<Slot> = None;
        for path in wanted {
            slot = slot.map_or_else(|| Slot::open(path, Missing::Fail), |slot| slot.hop(path)).ok();
            let copy = slot.as_ref().and_then(|slot| match slot.version(limits.file_bytes).ok()?.content {
                Content::Bytes(bytes) => spool.as_ref()?.append(&bytes).ok(),
                Content::Link(target) => Some(Kept::Link(target)),
                Content::TooLarge => None,
            });
            kept.extend(copy.map(|copy| (path.clone(), copy)));
        }
        Self { survey, kept, spool }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.kept.contains_key(path)
    }

    pub fn get(&self, path: &Path) -> Option<Content> {
        match self.kept.get(path)? {
            Kept::Spooled { offset, length } => self.spool.as_ref()?.read(*offset, *length).ok().map(Content::Bytes),
            Kept::Link(target) => Some(Content::Link(target.clone())),
        }
    }
}

/// As many files as the limits allow. What people write by hand is small.
fn smallest(survey: &Survey, limits: Limits) -> impl Iterator<Item = (&Arc<Path>, &Stamp)> {
    let mut files = Vec::from_iter(survey.files.iter().filter(|(_, stamp)| stamp.size <= limits.file_bytes));
    files.sort_unstable_by_key(|(path, stamp)| (stamp.size, path.as_os_str()));
    let mut total = 0;
    files.into_iter().take(limits.copies).take_while(move |(_, stamp)| {
        total += stamp.size;
        total <= limits.total_bytes
    })
}

#[derive(Debug)]
struct Spool(Mutex<File>);

impl Spool {
    fn new() -> Option<Arc<Self>> {
        let file = tempfile::tempfile().inspect_err(|error| tracing::warn!(%error, "no place for copies of files"));
        Some(Arc::new(Self(Mutex::new(file.ok()?))))
    }

    fn length(&self) -> io::Result<u64> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).seek(SeekFrom::End(0))
    }

    fn append(&self, bytes: &[u8]) -> io::Result<Kept> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(Kept::Spooled { offset, length: bytes.len() })
    }

    fn read(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = vec![0; length];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
