//! One LMDB table of checked records, which grows as needed.

use std::cell::{Cell, RefCell};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use heed::types::Bytes;
use heed::{CommitOrAbort, Env, EnvOpenOptions, MdbError, RoTxn, RwTxn, WithoutTls};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key::Key;
use super::pages::Pages;
use super::sealed::{self, Checked, Moment};
use super::{Error, Result};

pub(crate) const FILE: &str = "data.mdb";
pub(crate) const LOCK_FILE: &str = "lock.mdb";
const LOCK_BYTES: usize = 16 << 10;
pub(crate) const FORMAT: u32 = 2;
/// Of long copies, this much is in memory at a time.
pub(crate) const BATCH_BYTES: usize = 16 << 20;
const FIRST_SIZE: usize = 1 << 20;

type Table = heed::Database<'static, Bytes, Bytes>;

#[derive(Debug)]
pub(crate) struct Database {
    folder: PathBuf,
    format: Format,
    /// Transactions share the lock. Resizing and closing need it alone.
    open: RwLock<Option<(Env<WithoutTls>, Table)>>,
    checked: Checked,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    /// Format 1, whose values are bare. It stays in use until a process can migrate it.
    Bare,
    Sealed,
}

/// Whether the file's pages are looked through before LMDB gets to follow them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trust {
    Check,
    Checked,
}

pub(crate) struct Reader<'a> {
    transaction: &'a RoTxn<'a>,
    attempt: &'a Attempt<'a>,
}

pub(crate) struct Writer<'a> {
    transaction: RwTxn<'a>,
    attempt: &'a Attempt<'a>,
}

/// One try at a transaction, which notes when it failed only for want of a larger map.
struct Attempt<'a> {
    folder: &'a Path,
    format: Format,
    table: Table,
    checked: &'a Checked,
    outgrown: Cell<bool>,
}

impl Database {
    pub(crate) fn create(folder: &Path) -> Result<Self> {
        // LMDB would make this file sparse and write to it through a map, which kills the process on a full disk.
        std::fs::write(folder.join(LOCK_FILE), [0; LOCK_BYTES]).map_err(|error| Error::io(folder, &error))?;
        let database = Self::map(folder)?;
        database.write(|writer| {
            writer.put_as_is(Key::BARE_FORMAT.bytes(), FORMAT.to_string().as_bytes())?;
            writer.put(&Key::FORMAT, &FORMAT)
        })?;
        Ok(database)
    }

    pub(crate) fn open(folder: &Path, trust: Trust) -> Result<Self> {
        pages(folder)?.check_header().map_err(|flaw| Error::damaged(folder, flaw))?;
        let database = Self::map(folder)?;
        if trust == Trust::Check {
            database.check_pages()?;
        }
        let version = database.read(|reader| {
            let bare = reader.as_is(&Key::BARE_FORMAT)?.and_then(|value| serde_json::from_slice(value).ok());
            Ok(reader.get::<u32>(&Key::FORMAT)?.or(bare))
        })?;
        match version {
            Some(1) => Ok(Self { format: Format::Bare, ..database }),
            Some(FORMAT) => Ok(database),
            Some(FORMAT..) => Err(Error::TooNew { path: folder.into() }),
            _ => Err(Error::damaged(folder, "the format version is missing")),
        }
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    pub(crate) fn check_pages(&self) -> Result<()> {
        // The transaction keeps writers from reusing the pages meanwhile.
        self.read(|reader| pages(&self.folder)?.check_trees().map_err(|flaw| reader.damaged(flaw)))
    }

    /// Takes the pages that have been read off this process's memory.
    pub(crate) fn release_memory(&self) -> Result<()> {
        self.remap(0)
    }

    fn map(folder: &Path) -> Result<Self> {
        let length = std::fs::metadata(folder.join(FILE)).map_or(0, |file| file.len() as usize);
        let open = || -> heed::Result<_> {
            let mut options = EnvOpenOptions::new().read_txn_without_tls();
            options.map_size(length.max(1).next_multiple_of(FIRST_SIZE));
            #[expect(unsafe_code, reason = "LMDB maps its file")]
            // SAFETY: Waggle changes the file only through LMDB, or while no process has it open.
            let env = unsafe { options.open(folder)? };
            env.clear_stale_readers()?;
            let table = env.open_databases_and_commit(env.read_txn()?, |opener, transaction| {
                opener
                    .open_database(transaction, None)
                    .map(|table| table.map_or(CommitOrAbort::Abort(()), CommitOrAbort::Commit))
            })?;
            Ok(match table {
                CommitOrAbort::Commit(table) => Some((env, table)),
                CommitOrAbort::Abort(()) => None,
            })
        };
        match open().map_err(|error| Error::database(folder, error))? {
            None => Err(Error::damaged(folder, "the table is missing")),
            open => Ok(Self {
                folder: folder.into(),
                format: Format::Sealed,
                open: RwLock::new(open),
                checked: Checked::default(),
            }),
        }
    }

    pub(crate) fn close(&self) {
        self.open.write().unwrap_or_else(PoisonError::into_inner).take();
    }

    pub(crate) fn read<T>(&self, work: impl Fn(&Reader<'_>) -> Result<T>) -> Result<T> {
        self.retry(|env, attempt| {
            let transaction = attempt.check(env.read_txn())?;
            work(&Reader { transaction: &transaction, attempt })
        })
    }

    /// All of `work` reaches the disk, or none. It runs again if the map has to grow.
    pub(crate) fn write<T>(&self, work: impl Fn(&mut Writer<'_>) -> Result<T>) -> Result<T> {
        self.retry(|env, attempt| {
            let mut writer = Writer { transaction: attempt.check(env.write_txn())?, attempt };
            attempt.check(cover_map(env))?;
            let done = work(&mut writer)?;
            attempt.check(writer.transaction.commit())?;
            Ok(done)
        })
    }

    /// Copies the records that are `wanted` and nothing else. LMDB's own compaction copies whole pages, with what is
    /// left in their gaps. A damaged record stays as it is.
    pub(crate) fn copy_to(&self, other: &Self, wanted: impl Fn(&Key) -> bool) -> Result<()> {
        self.in_batches(|batch| {
            other.write(|writer| {
                batch.iter().filter(|(key, _)| wanted(key)).try_for_each(|(key, value)| match self.format {
                    Format::Bare => writer.put_raw(key, value),
                    Format::Sealed => writer.put_as_is(key.bytes(), value),
                })
            })?;
            other.release_memory()
        })
    }

    /// The keys of the records that are not as they were written.
    pub(crate) fn damaged_keys(&self) -> Result<Vec<Key>> {
        let damaged = RefCell::new(Vec::new());
        self.in_batches(|batch| {
            let is_damaged = |(key, value): &&(Key, &[u8])| {
                *key != Key::BARE_FORMAT
                    && !self.format.payload(key.bytes(), value).is_some_and(|payload| key.can_hold(payload))
            };
            damaged.borrow_mut().extend(batch.iter().filter(is_damaged).map(|(key, _)| key.clone()));
            Ok(())
        })?;
        Ok(damaged.into_inner())
    }

    fn in_batches(&self, work: impl Fn(&[(Key, &[u8])]) -> Result<()>) -> Result<()> {
        let mut done: Option<Key> = None;
        loop {
            done = self.read(|reader| {
                let rest =
                    (done.as_ref().map_or(Bound::Unbounded, |key| Bound::Excluded(key.bytes())), Bound::Unbounded);
                let (mut batch, mut bytes) = (Vec::new(), 0);
                for record in reader.attempt.check(reader.attempt.table.range(reader.transaction, &rest))? {
                    let (key, value) = reader.attempt.check(record)?;
                    batch.push((Key::from(key), value));
                    bytes += value.len();
                    if bytes > BATCH_BYTES {
                        break;
                    }
                }
                work(&batch)?;
                Ok(batch.pop().filter(|_| bytes > BATCH_BYTES).map(|(key, _)| key))
            })?;
            if done.is_none() {
                return Ok(());
            }
            self.release_memory()?;
        }
    }

    fn retry<T>(&self, run: impl Fn(&Env<WithoutTls>, &Attempt<'_>) -> Result<T>) -> Result<T> {
        loop {
            let open = self.open.read().unwrap_or_else(PoisonError::into_inner);
            let Some((env, table)) = open.as_ref() else {
                return Err(Error::io(&self.folder, &std::io::ErrorKind::NotConnected.into()));
            };
            let size = env.info().map_size;
            let attempt = Attempt {
                folder: &self.folder,
                format: self.format,
                table: *table,
                checked: &self.checked,
                outgrown: Cell::new(false),
            };
            let result = run(env, &attempt);
            if !attempt.outgrown.get() {
                return result;
            }
            drop(open);
            self.remap(size * 2)?;
        }
    }

    /// Never shrinks the map.
    fn remap(&self, size: usize) -> Result<()> {
        let open = self.open.write().unwrap_or_else(PoisonError::into_inner);
        match open.as_ref() {
            #[expect(unsafe_code, reason = "resizing moves the map")]
            // SAFETY: this process has no transaction while the lock is held for writing.
            Some((env, _)) => unsafe { env.resize(size.max(env.info().map_size)) }
                .map_err(|error| Error::database(&self.folder, error)),
            None => Ok(()),
        }
    }
}

/// LMDB may leave its last free pages unwritten. With the file as long as the map, a short one is surely damaged.
/// Only a writer may call this, so that two processes never set the length at once.
fn cover_map(env: &Env<WithoutTls>) -> heed::Result<()> {
    let size = env.info().map_size as u64;
    if env.real_disk_size()? < size {
        env.try_clone_inner_file()?.set_len(size)?;
    }
    Ok(())
}

fn pages(folder: &Path) -> Result<Pages> {
    Pages::open(&folder.join(FILE)).map_err(|error| Error::io(folder, &error))
}

impl Format {
    /// `None` if the record is damaged.
    fn payload<'a>(self, key: &[u8], value: &'a [u8]) -> Option<&'a [u8]> {
        match self {
            Self::Bare => Some(value),
            Self::Sealed => sealed::unseal(value).filter(|record| record.key == key)?.payload,
        }
    }
}

impl Attempt<'_> {
    fn check<T>(&self, result: heed::Result<T>) -> Result<T> {
        result.map_err(|error| {
            self.outgrown.set(matches!(error, heed::Error::Mdb(MdbError::MapFull | MdbError::MapResized)));
            Error::database(self.folder, error)
        })
    }
}

/// A damaged record reads as missing, so that damage stays with it.
impl Reader<'_> {
    pub(crate) fn get<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>> {
        Ok(self.raw(key)?.and_then(|value| serde_json::from_slice(value).ok()))
    }

    /// Sound or not.
    pub(crate) fn contains(&self, key: &Key) -> Result<bool> {
        Ok(self.as_is(key)?.is_some())
    }

    /// The values of all keys that begin with `prefix`.
    pub(crate) fn all<T: DeserializeOwned>(&self, prefix: &Key) -> Result<Vec<T>> {
        Ok(self.all_raw(prefix)?.into_iter().filter_map(|value| serde_json::from_slice(value?).ok()).collect())
    }

    /// With `None` for each damaged one.
    pub(crate) fn all_raw(&self, prefix: &Key) -> Result<Vec<Option<&[u8]>>> {
        self.each(prefix, |key, value| self.attempt.format.payload(key, value))
    }

    /// The same, for large records that are read again and again.
    pub(crate) fn all_raw_checked_once(&self, prefix: &Key) -> Result<Vec<Option<&[u8]>>> {
        self.each(prefix, |key, value| match self.attempt.format {
            Format::Bare => Some(value),
            Format::Sealed => self.attempt.checked.payload(key, value),
        })
    }

    /// Of sound and damaged records.
    pub(crate) fn keys(&self, prefix: &Key) -> Result<Vec<Key>> {
        self.each(prefix, |key, _| Key::from(key))
    }

    /// When a sound record was written.
    pub(crate) fn written(&self, key: &Key) -> Result<Option<Moment>> {
        Ok(self.as_is(key)?.and_then(sealed::unseal).map(|record| record.written))
    }

    pub(crate) fn len(&self) -> Result<usize> {
        Ok(self.attempt.check(self.attempt.table.len(self.transaction))? as usize)
    }

    pub(crate) fn transaction_id(&self) -> usize {
        self.transaction.id()
    }

    pub(crate) fn damaged(&self, reason: impl ToString) -> Error {
        Error::damaged(self.attempt.folder, reason)
    }

    pub(crate) fn raw(&self, key: &Key) -> Result<Option<&[u8]>> {
        Ok(self.as_is(key)?.and_then(|value| self.attempt.format.payload(key.bytes(), value)))
    }

    fn as_is(&self, key: &Key) -> Result<Option<&[u8]>> {
        self.attempt.check(self.attempt.table.get(self.transaction, key.bytes()))
    }

    fn each<'s, T>(&'s self, prefix: &Key, read: impl Fn(&'s [u8], &'s [u8]) -> T) -> Result<Vec<T>> {
        let records = self.attempt.check(self.attempt.table.prefix_iter(self.transaction, prefix.bytes()))?;
        records.map(|record| self.attempt.check(record).map(|(key, value)| read(key, value))).collect()
    }
}

impl Writer<'_> {
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader { transaction: &self.transaction, attempt: self.attempt }
    }

    pub(crate) fn put(&mut self, key: &Key, value: &impl Serialize) -> Result<()> {
        let value = serde_json::to_vec(value).map_err(|error| Error::io(self.attempt.folder, &error.into()))?;
        self.put_raw(key, &value)
    }

    pub(crate) fn put_raw(&mut self, key: &Key, value: &[u8]) -> Result<()> {
        match self.attempt.format {
            Format::Bare => self.put_as_is(key.bytes(), value),
            Format::Sealed => self.put_as_is(key.bytes(), &sealed::seal(key.bytes(), value, sealed::now())),
        }
    }

    pub(crate) fn put_as_is(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.attempt.check(self.attempt.table.put(&mut self.transaction, key, value))
    }

    /// Removes all keys that begin with `prefix`, and notes that free pages and backups have to forget them too.
    pub(crate) fn erase(&mut self, prefix: &Key) -> Result<()> {
        self.remove_all(prefix)?;
        self.put(&Key::grave(prefix), &sealed::now())?;
        self.put(&Key::NEEDS_WIPING, &())
    }

    pub(crate) fn remove(&mut self, key: &Key) -> Result<()> {
        self.attempt.check(self.attempt.table.delete(&mut self.transaction, key.bytes())).map(drop)
    }

    /// Removes all keys that begin with `prefix`.
    pub(crate) fn remove_all(&mut self, prefix: &Key) -> Result<()> {
        let last = [prefix.bytes(), &[u8::MAX; 64]].concat();
        let range = (Bound::Included(prefix.bytes()), Bound::Included(last.as_slice()));
        self.attempt.check(self.attempt.table.delete_range(&mut self.transaction, &range)).map(drop)
    }
}
