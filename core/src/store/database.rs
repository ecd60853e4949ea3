//! One LMDB table of JSON values, which grows as needed.

use std::cell::Cell;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use heed::types::Bytes;
use heed::{CommitOrAbort, Env, EnvOpenOptions, MdbError, RoTxn, RwTxn, WithoutTls};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key::Key;
use super::{Error, Result};

pub const FILE: &str = "data.mdb";
pub const LOCK_FILE: &str = "lock.mdb";
const LOCK_BYTES: usize = 16 << 10;
const FORMAT: u32 = 1;
const FIRST_SIZE: usize = 1 << 20;

type Table = heed::Database<'static, Bytes, Bytes>;

#[derive(Debug)]
pub struct Database {
    folder: PathBuf,
    /// Transactions share the lock. Resizing and closing need it alone.
    open: RwLock<Option<(Env<WithoutTls>, Table)>>,
}

pub struct Reader<'a> {
    transaction: &'a RoTxn<'a>,
    attempt: &'a Attempt<'a>,
}

pub struct Writer<'a> {
    transaction: RwTxn<'a>,
    attempt: &'a Attempt<'a>,
}

/// One try at a transaction, which notes when it failed only for want of a larger map.
struct Attempt<'a> {
    folder: &'a Path,
    table: Table,
    outgrown: Cell<bool>,
}

impl Database {
    pub fn create(folder: &Path) -> Result<Self> {
        // LMDB would make this file sparse and write to it through a map, which kills the process on a full disk.
        std::fs::write(folder.join(LOCK_FILE), [0; LOCK_BYTES]).map_err(|error| Error::io(folder, &error))?;
        let database = Self::map(folder)?;
        database.write(|writer| writer.put(&Key::FORMAT, &FORMAT))?;
        Ok(database)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        // LMDB would take an empty file for a new store.
        if std::fs::metadata(folder.join(FILE)).map_err(|error| Error::io(folder, &error))?.len() == 0 {
            return Err(Error::damaged(folder, "the file is empty"));
        }
        let database = Self::map(folder)?;
        match database.read(|reader| reader.get::<u32>(&Key::FORMAT))? {
            Some(FORMAT) => Ok(database),
            Some(_) => Err(Error::TooNew { path: folder.into() }),
            None => Err(Error::damaged(folder, "the format version is missing")),
        }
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
            let used = (env.info().last_page_number as u64 + 1) * u64::from(env.unnamed_database_stat().page_size);
            if env.real_disk_size()? < used {
                return Ok(None);
            }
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
            None => Err(Error::damaged(folder, "the file is cut short")),
            open => Ok(Self { folder: folder.into(), open: RwLock::new(open) }),
        }
    }

    pub fn close(&self) {
        self.open.write().unwrap_or_else(PoisonError::into_inner).take();
    }

    pub fn read<T>(&self, work: impl Fn(&Reader<'_>) -> Result<T>) -> Result<T> {
        self.retry(|env, attempt| {
            let transaction = attempt.check(env.read_txn())?;
            work(&Reader { transaction: &transaction, attempt })
        })
    }

    /// All of `work` reaches the disk, or none. It runs again if the map has to grow.
    pub fn write<T>(&self, work: impl Fn(&mut Writer<'_>) -> Result<T>) -> Result<T> {
        self.retry(|env, attempt| {
            let mut writer = Writer { transaction: attempt.check(env.write_txn())?, attempt };
            attempt.check(cover_map(env))?;
            let done = work(&mut writer)?;
            attempt.check(writer.transaction.commit())?;
            Ok(done)
        })
    }

    /// Copies the records and nothing else. LMDB's own compaction copies whole pages, with what is left in their gaps.
    pub fn copy_to(&self, other: &Self) -> Result<()> {
        const BATCH_BYTES: usize = 16 << 20;

        let mut copied: Option<Vec<u8>> = None;
        loop {
            let last = self.read(|reader| {
                other.write(|writer| {
                    let rest = (copied.as_deref().map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded);
                    let mut bytes = 0;
                    for record in reader.attempt.check(reader.attempt.table.range(reader.transaction, &rest))? {
                        let (key, value) = reader.attempt.check(record)?;
                        writer.attempt.check(writer.attempt.table.put(&mut writer.transaction, key, value))?;
                        bytes += value.len();
                        if bytes > BATCH_BYTES {
                            return Ok(Some(key.to_vec()));
                        }
                    }
                    Ok(None)
                })
            })?;
            if last.is_none() {
                return Ok(());
            }
            copied = last;
        }
    }

    fn retry<T>(&self, run: impl Fn(&Env<WithoutTls>, &Attempt<'_>) -> Result<T>) -> Result<T> {
        loop {
            let open = self.open.read().unwrap_or_else(PoisonError::into_inner);
            let Some((env, table)) = open.as_ref() else {
                return Err(Error::io(&self.folder, &std::io::ErrorKind::NotConnected.into()));
            };
            let size = env.info().map_size;
            let attempt = Attempt { folder: &self.folder, table: *table, outgrown: Cell::new(false) };
            let result = run(env, &attempt);
            if !attempt.outgrown.get() {
                return result;
            }
            drop(open);
            self.grow(size * 2)?;
        }
    }

    fn grow(&self, size: usize) -> Result<()> {
        let open = self.open.write().unwrap_or_else(PoisonError::into_inner);
        match open.as_ref().filter(|(env, _)| env.info().map_size < size) {
            #[expect(unsafe_code, reason = "resizing moves the map")]
            // SAFETY: this process has no transaction while the lock is held for writing.
            Some((env, _)) => unsafe { env.resize(size) }.map_err(|error| Error::database(&self.folder, error)),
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

impl Attempt<'_> {
    fn check<T>(&self, result: heed::Result<T>) -> Result<T> {
        result.map_err(|error| {
            self.outgrown.set(matches!(error, heed::Error::Mdb(MdbError::MapFull | MdbError::MapResized)));
            Error::database(self.folder, error)
        })
    }
}

impl Reader<'_> {
    pub fn get<T: DeserializeOwned>(&self, key: &Key) -> Result<Option<T>> {
        self.raw(key)?.map(|value| self.decode(value)).transpose()
    }

    pub fn contains(&self, key: &Key) -> Result<bool> {
        Ok(self.raw(key)?.is_some())
    }

    /// The values of all keys that begin with `prefix`.
    pub fn all<T: DeserializeOwned>(&self, prefix: &Key) -> Result<Vec<T>> {
        self.all_raw(prefix)?.into_iter().map(|value| self.decode(value)).collect()
    }

    pub fn all_raw(&self, prefix: &Key) -> Result<Vec<&[u8]>> {
        let records = self.attempt.check(self.attempt.table.prefix_iter(self.transaction, prefix.bytes()))?;
        records.map(|record| Ok(self.attempt.check(record)?.1)).collect()
    }

    pub fn len(&self) -> Result<usize> {
        Ok(self.attempt.check(self.attempt.table.len(self.transaction))? as usize)
    }

    pub fn transaction_id(&self) -> usize {
        self.transaction.id()
    }

    pub fn damaged(&self, reason: impl ToString) -> Error {
        Error::damaged(self.attempt.folder, reason)
    }

    pub fn raw(&self, key: &Key) -> Result<Option<&[u8]>> {
        self.attempt.check(self.attempt.table.get(self.transaction, key.bytes()))
    }

    fn decode<T: DeserializeOwned>(&self, value: &[u8]) -> Result<T> {
        // The parser's own message could quote a chat, and this one goes to the log.
        serde_json::from_slice(value).map_err(|_| self.damaged("a record cannot be read"))
    }
}

impl Writer<'_> {
    pub fn reader(&self) -> Reader<'_> {
        Reader { transaction: &self.transaction, attempt: self.attempt }
    }

    pub fn put(&mut self, key: &Key, value: &impl Serialize) -> Result<()> {
        let value = serde_json::to_vec(value).map_err(|error| Error::io(self.attempt.folder, &error.into()))?;
        self.put_raw(key, &value)
    }

    pub fn put_raw(&mut self, key: &Key, value: &[u8]) -> Result<()> {
        self.attempt.check(self.attempt.table.put(&mut self.transaction, key.bytes(), value))
    }

    pub fn remove(&mut self, key: &Key) -> Result<()> {
        self.attempt.check(self.attempt.table.delete(&mut self.transaction, key.bytes())).map(drop)
    }

    /// Removes all keys that begin with `prefix`.
    pub fn remove_all(&mut self, prefix: &Key) -> Result<()> {
        let last = [prefix.bytes(), &[u8::MAX; 64]].concat();
        let range = (Bound::Included(prefix.bytes()), Bound::Included(last.as_slice()));
        self.attempt.check(self.attempt.table.delete_range(&mut self.transaction, &range)).map(drop)
    }
}
