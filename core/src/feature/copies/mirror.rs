//! The copies of one shared folder. Small files share a pack, so that thousands take one flush. Large ones are files
//! named by their hash, which a file system can clone.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::journal::{Journal, Line};
use super::survey::{Copy, Known, Landmark, Survey};
use super::{Bookmark, Kind, Room, Stamp, Terms};
use crate::base::file;
use crate::chat::Digest;
use crate::host::files::slot::{Missing, Slot};
use crate::host::scope::{Access, Scope, SharedFolder};

const MAX_PACKED_BYTES: u64 = 256 << 10;
/// Roughly what a path takes in the journal.
const LINE_BYTES: u64 = 150;
/// Below this much waste, writing the journal anew is not worth it.
const LEAST_WASTE: u64 = if cfg!(test) { 4 << 10 } else { 8 << 20 };
/// Files for which there was no room are tried again after this time, or when anything changes.
const RETRY_INTERVAL: Duration = Duration::from_mins(1);
const SHOWN_FROM_BYTES: u64 = 200_000_000;

pub(crate) struct Mirror {
    place: PathBuf,
    pub survey: Survey,
    pub journal: Option<Journal>,
    /// When copying was last tried, and with which budget.
    tried: Option<(Instant, u64)>,
}

/// Where the bytes of a mirror's copies are.
#[derive(Clone)]
pub(crate) struct Shelf {
    pack: PathBuf,
    singles: PathBuf,
}

struct Pack {
    out: BufWriter<File>,
    length: u64,
}

impl Mirror {
    pub(crate) fn new(place: PathBuf, folder: SharedFolder, scope: &Scope) -> Self {
        Self { place, survey: Survey::new(folder, scope), journal: None, tried: None }
    }

    pub(crate) fn update(&mut self, terms: &Terms<'_>, room: impl FnOnce() -> Room) -> io::Result<()> {
        if self.survey.folder.access == Access::ReadOnly {
            self.survey.refresh(Duration::ZERO);
            return Ok(());
        }
        file::create_private_folder(&self.singles())?;
        let lock = file::open_lock(&self.place.join("lock"))?;
        lock.lock()?;
        let updated = self.update_locked(terms, room);
        // Closing would not do: a child that another thread is just starting has the file open too.
        lock.unlock().and(updated)
    }

    /// After a failure, when what is in memory may not be on disk.
    pub(crate) fn forget(&mut self) {
        self.survey.clear();
        (self.journal, self.tried) = (None, None);
    }

    pub(crate) fn rewind(&mut self, bookmark: &Bookmark) -> io::Result<()> {
        let mut journal = Journal::open(&self.place)?;
        journal.read(Some(bookmark.position), |(name, known)| self.survey.assume(&bookmark.root.join(name), known))?;
        self.survey.landmarks.extend(bookmark.unseen.iter().map(|folder| (folder.into(), Landmark::Unseen)));
        self.journal = Some(journal);
        Ok(())
    }

    pub(crate) fn shelf(&self) -> Option<Shelf> {
        Some(Shelf { pack: self.journal.as_ref()?.pack_path(), singles: self.singles() })
    }

    fn update_locked(&mut self, terms: &Terms<'_>, room: impl FnOnce() -> Room) -> io::Result<()> {
        let mut journal = self.catch_up()?;
        self.survey.refresh(Duration::ZERO);
        let was_tried = self.tried.is_some_and(|(at, budget)| at.elapsed() < RETRY_INTERVAL && budget == terms.budget);
        if !self.survey.unjournaled.is_empty() || !was_tried {
            if (terms.is_alone)() {
                self.remove_outdated(&mut journal)?;
            }
            if !self.survey.uncopied.is_empty() {
                self.copy(&journal, room(), terms)?;
            }
            self.write_journal(&mut journal)?;
            // What a stop has left uncopied is not for want of room.
            self.tried = (terms.progress)(100).is_continue().then(|| (Instant::now(), terms.budget));
        }
        self.journal = Some(journal);
        Ok(())
    }

    /// Reads what other processes have added, or all of it if one has begun a new journal.
    fn catch_up(&mut self) -> io::Result<Journal> {
        let on_disk = Journal::open(&self.place).or_else(|_| {
            let mut journal = Journal::begin(&self.place)?;
            journal.publish().map(|()| journal)
        })?;
        let known = self.journal.take().filter(|journal| journal.is_same_generation(on_disk.position));
        if known.is_none() {
            self.forget();
        }
        let (mut journal, root) = (known.unwrap_or(on_disk), self.survey.folder.path.clone());
        let shelf = Shelf { pack: journal.pack_path(), singles: self.singles() };
        let pack_length = fs::metadata(&shelf.pack).map_or(0, |pack| pack.len());
        // A cleaning tool may have been at the folder.
        let is_there = |known: &Known| match &known.copy {
            Some(Copy::Packed { offset, .. }) => offset + known.stamp.size <= pack_length,
            Some(single @ Copy::Single { .. }) => shelf.single(single).is_some_and(|path| path.exists()),
            Some(Copy::Link(_)) | None => true,
        };
        journal.read(None, |(name, known)| self.survey.assume(&root.join(name), known.filter(is_there)))?;
        Ok(journal)
    }

    fn write_journal(&mut self, journal: &mut Journal) -> io::Result<()> {
        let paths = std::mem::take(&mut self.survey.unjournaled);
        journal.write(paths.iter().map(|path| self.line(path, self.survey.files.get(path).cloned())))
    }

    fn line(&self, path: &Path, known: Option<Known>) -> Line {
        (path.strip_prefix(&self.survey.folder.path).unwrap_or(path).into(), known)
    }

    /// The smallest first, as far as there is room.
    fn copy(&mut self, journal: &Journal, mut room: Room, terms: &Terms<'_>) -> io::Result<()> {
        let stamped = |path: &Arc<Path>| Some((path.clone(), self.survey.files.get(path)?.stamp));
        let mut wanted = Vec::from_iter(self.survey.uncopied.iter().filter_map(stamped));
        wanted.sort_by_key(|(_, stamp)| stamp.size);
        wanted.retain(|(_, stamp)| stamp.kind == Kind::Link || room.take_for_copy(stamp.size));
        // In this order, neighbours share the handle of their folder.
        wanted.sort_unstable_by(|(one, _), (other, _)| one.as_os_str().cmp(other.as_os_str()));
        // From then on, any write changes the stamp.
        std::thread::sleep(wanted.iter().map(|(_, stamp)| stamp.time_to_settle()).max().unwrap_or_default());

        let total: u64 = wanted.iter().map(|(_, stamp)| stamp.size).sum();
        let (mut pack, mut slot, mut done) = (Pack::open(&journal.pack_path())?, None::<Slot>, 0);
        for (path, stamp) in wanted {
            if total >= SHOWN_FROM_BYTES && (terms.progress)((done * 100 / total) as u8).is_break() {
                break;
            }
            done += stamp.size;
            slot = slot.map_or_else(|| Slot::open(&path, Missing::Fail), |slot| slot.hop(&path)).ok();
            if let Some(known) = slot.as_ref().map_or(Ok(None), |slot| self.copy_one(slot, stamp, &mut pack))? {
                self.survey.set(path, Some(known));
            }
        }
        pack.finish()?;
        file::sync_folder(&self.singles())
    }

    /// `None` if the file cannot be read. One that is being written meanwhile differs from its stamp next time.
    fn copy_one(&self, slot: &Slot, mut stamp: Stamp, pack: &mut Pack) -> io::Result<Option<Known>> {
        if stamp.kind == Kind::Link {
            return Ok(slot.target().ok().map(|target| Known { stamp, copy: Some(Copy::Link(target.into())) }));
        }
        if stamp.size <= MAX_PACKED_BYTES {
            let Ok((bytes, _)) = slot.read(2 * MAX_PACKED_BYTES) else { return Ok(None) };
            stamp.size = bytes.len() as u64;
            return Ok(Some(Known { stamp, copy: Some(pack.add(&bytes)?) }));
        }
        let Ok((source, _)) = slot.file() else { return Ok(None) };
        let fresh = self.singles().join("fresh");
        let _ = fs::remove_file(&fresh);
        if file::clone_or_copy(&source.into_std(), &fresh).is_err() {
            let _ = fs::remove_file(&fresh);
            return Ok(None);
        }
        let copied = file::open_lock(&fresh)?;
        let digest = Digest::of_stream(&copied)?;
        copied.sync_all()?;
        fs::rename(fresh, self.singles().join(digest.to_string()))?;
        Ok(Some(Known { stamp, copy: Some(Copy::Single { digest: digest.bytes() }) }))
    }

    fn remove_outdated(&mut self, journal: &mut Journal) -> io::Result<()> {
        let (mut needed, mut singles) = (0, HashSet::new());
        for known in self.survey.files.values() {
            needed += LINE_BYTES;
            match &known.copy {
                Some(Copy::Packed { .. }) => needed += known.stamp.size,
                copy => singles
                    .extend(copy.as_ref().and_then(Copy::digest).map(|digest| self.singles().join(digest.to_string()))),
            }
        }
        let files = fs::read_dir(self.singles())?.flatten().map(|file| file.path());
        let outdated = Vec::from_iter(files.filter(|path| !singles.contains(path)));
        if !outdated.is_empty() {
            self.write_journal(journal)?;
            outdated.iter().try_for_each(fs::remove_file)?;
        }
        if journal.bytes() > needed + LEAST_WASTE.max(needed / 4) {
            *journal = self.rewrite(journal)?;
        }
        Ok(())
    }

    fn rewrite(&mut self, old: &Journal) -> io::Result<Journal> {
        let (shelf, mut journal) =
            (Shelf { pack: old.pack_path(), singles: self.singles() }, Journal::begin(&self.place)?);
        let mut pack = Pack::open(&journal.pack_path())?;
        for (path, mut known) in self.survey.files.clone() {
            if let Some(Copy::Packed { digest, .. }) = known.copy {
                let mut bytes = Vec::new();
                shelf.open(&known)?.read_to_end(&mut bytes)?;
                known.copy = if Digest::of(&bytes).bytes() == digest { Some(pack.add(&bytes)?) } else { None };
            }
            self.survey.set(path, Some(known));
        }
        pack.finish()?;
        self.write_journal(&mut journal)?;
        journal.publish()?;
        Ok(journal)
    }

    fn singles(&self) -> PathBuf {
        self.place.join("singles")
    }
}

impl Shelf {
    pub(crate) fn open(&self, known: &Known) -> io::Result<Box<dyn Read>> {
        if let Some(Copy::Packed { offset, .. }) = known.copy {
            let mut pack = File::open(&self.pack)?;
            pack.seek(SeekFrom::Start(offset))?;
            return Ok(Box::new(pack.take(known.stamp.size)));
        }
        let single = known.copy.as_ref().and_then(|copy| self.single(copy));
        Ok(Box::new(File::open(single.ok_or(io::ErrorKind::NotFound)?)?))
    }

    pub(crate) fn single(&self, copy: &Copy) -> Option<PathBuf> {
        if let Copy::Single { digest } = copy {
            Some(self.singles.join(Digest::from(*digest).to_string()))
        } else {
            None
        }
    }
}

impl Pack {
    fn open(path: &Path) -> io::Result<Self> {
        let mut file = file::open_lock(path)?;
        Ok(Self { length: file.seek(SeekFrom::End(0))?, out: BufWriter::with_capacity(1 << 20, file) })
    }

    fn add(&mut self, bytes: &[u8]) -> io::Result<Copy> {
        self.out.write_all(bytes)?;
        let copy = Copy::Packed { digest: Digest::of(bytes).bytes(), offset: self.length };
        self.length += bytes.len() as u64;
        Ok(copy)
    }

    fn finish(self) -> io::Result<()> {
        self.out.into_inner()?.sync_data()
    }
}
