//! The store as a stream of sealed records, and the few of these that are kept beside it.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

use super::database::{BATCH_BYTES, Database, FORMAT, Reader};
use super::graves::Graves;
use super::key::Key;
use super::salvage::Gatherer;
use super::{Error, Health, Merged, Result, Store, mend, sealed};
use crate::base::file;
use crate::chat::{Chat, Entry, tree};

const FOLDER: &str = "backups";
const ENDING: &str = "backup";
const NAME_FORMAT: &str = "%Y-%m-%dT%H%M%S%z";
const KEPT: usize = 3;
const INTERVAL: Duration = Duration::from_hours(24);

/// One that the window made by itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Backup {
    pub path: PathBuf,
    pub made: Timestamp,
    pub bytes: u64,
}

impl Store {
    /// The newest first.
    pub fn backups(&self) -> Vec<Backup> {
        list(self.0.folder.path())
    }

    /// Makes a backup if the last one is a day old and a chat has changed since, and removes the oldest beyond
    /// `room` bytes. A store that is larger than that gets none.
    pub(crate) fn rotate_backups(&self, room: u64, now: Timestamp) -> Result<()> {
        let folder = self.0.folder.path().join(FOLDER);
        let changed = self.0.database.read(mend::chats)?.iter().map(|chat| chat.updated).max();
        let is_due = match (self.backups().first(), changed) {
            (_, None) => false,
            (None, _) => true,
            (Some(last), Some(changed)) => changed > last.made && last.made + INTERVAL <= now,
        };
        let size = self.0.folder.check(fs::metadata(self.0.folder.path().join(super::database::FILE)))?.len();
        let free = self.0.folder.check(fs4::available_space(self.0.folder.path()))?;
        // A backup of a damaged store would in time push out those that can mend it.
        if is_due && size <= room.min(free / 2) && self.health()?.is_sound() {
            let path = folder.join(format!("{}.{ENDING}", now.strftime(NAME_FORMAT)));
            self.0.folder.check(file::create_private_folder(&folder))?;
            write_whole(self.0.folder.scratch()?.path(), &path, |out| self.write_records(out))?;
        }
        let mut total = 0;
        for (index, backup) in self.backups().into_iter().enumerate() {
            total += backup.bytes;
            if index >= KEPT || total > room {
                self.0.folder.check(fs::remove_file(backup.path))?;
            }
        }
        Ok(())
    }

    /// Whether a file that begins so is from [`Self::write_records`].
    pub(crate) fn are_records(start: &[u8]) -> bool {
        start.starts_with(&sealed::MAGIC)
    }

    /// All chats and runs, and no drafts. Returns the chats.
    pub(crate) fn write_records(&self, out: &mut dyn Write) -> Result<Vec<Chat>> {
        let out = RefCell::new(out);
        // Taken first, so that what is erased while this runs is erased after it.
        let now = sealed::now();
        let write = |key: &Key, payload: &[u8]| {
            self.0.folder.check(out.borrow_mut().write_all(&sealed::seal(key.bytes(), payload, now)))
        };
        let copy = |reader: &Reader<'_>, prefix: &Key| {
            for key in reader.keys(prefix)? {
                reader.raw(&key)?.map_or(Ok(()), |payload| write(&key, payload))?;
            }
            Ok(())
        };
        write(&Key::FORMAT, FORMAT.to_string().as_bytes())?;
        let chats = self.0.database.read(mend::chats)?;
        for chat in &chats {
            let own = [Key::chat, Key::entries, Key::deck, Key::blobs].map(|key| key(chat.id));
            self.0.database.read(|reader| own.iter().try_for_each(|prefix| copy(reader, prefix)))?;
            self.0.database.release_memory()?;
        }
        self.0.database.read(|reader| copy(reader, &Key::RUNS))?;
        Ok(chats)
    }

    /// Adds what the store lacks of [`Self::write_records`]' output, and says what that lacked. `admit` sees each
    /// chat first.
    pub(crate) fn merge_records(
        &self,
        source: impl Read,
        admit: impl Fn(&mut Chat),
    ) -> Result<(Vec<(Chat, Merged)>, Health)> {
        let scratch = self.0.folder.scratch()?;
        let unpacked = Database::create(scratch.path())?;
        let mut gatherer = Gatherer::new(&unpacked, scratch.path());
        gatherer.scan(source)?;
        if unpacked.read(|reader| reader.get(&Key::FORMAT))? != Some(FORMAT) {
            return Err(Error::TooNew { path: scratch.path().into() });
        }
        let health = gatherer.finish()?;

        let mut chats = unpacked.read(mend::chats)?;
        chats.iter_mut().for_each(admit);
        let mut merged = Vec::new();
        while merged.len() < chats.len() {
            merged.extend(unpacked.read(|reader| self.merge_batch(reader, &chats[merged.len()..]))?);
            unpacked.release_memory()?;
            self.0.database.release_memory()?;
        }
        unpacked.read(|reader| self.0.database.write(|writer| copy_missing(reader, writer, &Key::RUNS)))?;
        Ok((chats.into_iter().zip(merged).collect(), health))
    }

    /// As many of the chats as one transaction should take.
    fn merge_batch(&self, source: &Reader<'_>, chats: &[Chat]) -> Result<Vec<Merged>> {
        self.0.database.write(|writer| {
            let (mut merged, mut bytes) = (Vec::new(), 0);
            for chat in chats {
                let entries: Vec<Entry> = source.all(&Key::entries(chat.id))?;
                tree::check(chat.head, &entries).map_err(|flaw| source.damaged(flaw))?;
                merged.push(super::merge(writer, chat, &entries)?);
                bytes += copy_missing(source, writer, &Key::blobs(chat.id))?;
                super::deck::copy_missing(source, writer, chat.id)?;
                bytes += source.all_raw(&Key::entries(chat.id))?.into_iter().flatten().map(<[u8]>::len).sum::<usize>();
                if bytes > BATCH_BYTES {
                    break;
                }
            }
            Ok(merged)
        })
    }
}

/// The newest first.
pub(super) fn list(store: &Path) -> Vec<Backup> {
    let backup = |file: fs::DirEntry| {
        let name = file.file_name().into_string().ok()?;
        let made = Timestamp::strptime(NAME_FORMAT, name.strip_suffix(ENDING)?.strip_suffix('.')?).ok()?;
        Some(Backup { path: file.path(), made, bytes: file.metadata().ok()?.len() })
    };
    let mut backups =
        Vec::from_iter(fs::read_dir(store.join(FOLDER)).into_iter().flatten().flatten().filter_map(backup));
    backups.sort_by_key(|backup| std::cmp::Reverse(backup.made));
    backups
}

/// Takes what was erased out of every backup. One that cannot be written anew is removed.
pub(super) fn forget(store: &Path, graves: &Graves) {
    for Backup { path, .. } in list(store) {
        let failed = |error: io::Error| Error::io(&path, &error);
        let without_erased = |out: &mut dyn Write| {
            sealed::scan(File::open(&path).map_err(failed)?, failed, |record| match record.payload {
                Some(payload) if !graves.hold(record.key, record.written) => {
                    let beheaded = without_erased_head(&record, graves);
                    out.write_all(&sealed::seal(record.key, beheaded.as_deref().unwrap_or(payload), record.written))
                        .map_err(failed)
                }
                _ => Ok(()),
            })
        };
        if let Err(error) = write_whole(&store.join(FOLDER), &path, without_erased) {
            tracing::warn!("a backup is removed, since it could not forget what was deleted: {error}");
            let _ = fs::remove_file(&path);
        }
    }
}

/// A chat whose shown version was erased. Made to look outdated, it is restored on its latest remaining one.
fn without_erased_head(record: &sealed::Sealed<'_>, graves: &Graves) -> Option<Vec<u8>> {
    let payload = record.payload.filter(|_| Key::from(record.key).starts_with(&Key::CHATS))?;
    let chat: Chat = serde_json::from_slice(payload).ok()?;
    if !graves.hold(Key::entry(chat.id, chat.head?).bytes(), record.written) {
        return None;
    }
    serde_json::to_vec(&Chat { head: None, updated: Timestamp::UNIX_EPOCH, ..chat }).ok()
}

fn write_whole<T>(scratch: &Path, path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<()> {
    let failed = |error: io::Error| Error::io(path, &error);
    // Always the same name, so that what a kill leaves is written over.
    let partial = scratch.join("partial");
    let written = File::create(&partial).map_err(failed).and_then(|file| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.into_inner().map_err(io::Error::from).and_then(|file| file.sync_all()).map_err(failed)?;
        fs::rename(&partial, path).map_err(failed)
    });
    let _ = fs::remove_file(partial);
    written
}

/// Returns the number of bytes.
fn copy_missing(source: &Reader<'_>, writer: &mut super::Writer<'_>, prefix: &Key) -> Result<usize> {
    let mut bytes = 0;
    for key in source.keys(prefix)? {
        if let Some(payload) = source.raw(&key)?
            && writer.reader().raw(&key)?.is_none()
            && key.can_hold(payload)
        {
            writer.put_raw(&key, payload)?;
            bytes += payload.len();
        }
    }
    Ok(bytes)
}
