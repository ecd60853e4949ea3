//! The files through which Waggle's processes and the keeper agree on one server.
//!
//! Whatever must end with a process is a file lock, because the OS frees those however the process ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::file;

#[derive(Debug, Clone)]
pub(crate) struct Shared {
    folder: PathBuf,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Lock {
    /// Exclusive, while a process decides whether to use, stop or start the server.
    Decision,
    /// Shared by every process that has used the server. The keeper ends the server when it gets this exclusively.
    Users,
    /// Shared by every lease. Only who gets this exclusively may stop a running server.
    Leases,
    /// Exclusive, held by the keeper for as long as its server lives.
    Keeper,
    /// Exclusive, while the server reads or restores a prefix.
    Prefix,
}

/// What tells one server from another. A process that wants the same setup shares the running server.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub program: PathBuf,
    pub model: PathBuf,
    pub mmproj: Option<PathBuf>,
    pub context_window: u32,
}

/// One run of the server. The keeper serves the order that it finds, and stops when that is withdrawn.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Order {
    pub setup: Setup,
    pub port: u16,
    pub key: String,
    /// Runs in the place of the setup's program, which has failed on the GPU.
    pub cpu_program: Option<PathBuf>,
}

impl Order {
    pub(crate) fn program(&self) -> &Path {
        self.cpu_program.as_ref().unwrap_or(&self.setup.program)
    }
}

impl Shared {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn log(&self) -> PathBuf {
        self.folder.join("server.log")
    }

    pub(crate) fn prefixes(&self) -> PathBuf {
        self.folder.join("prefixes")
    }

    /// Has a file for each prefix that the running server has read.
    pub(crate) fn receipts(&self) -> PathBuf {
        self.folder.join("read")
    }

    pub(crate) fn wait_for(&self, lock: Lock) -> io::Result<File> {
        let file = self.open(lock)?;
        file.lock().map(|()| file)
    }

    pub(crate) fn try_exclusive(&self, lock: Lock) -> io::Result<Option<File>> {
        self.try_lock(lock, File::try_lock)
    }

    pub(crate) fn try_shared(&self, lock: Lock) -> io::Result<Option<File>> {
        self.try_lock(lock, File::try_lock_shared)
    }

    pub(crate) fn has_keeper(&self) -> io::Result<bool> {
        Ok(self.try_shared(Lock::Keeper)?.is_none())
    }

    /// An order that cannot be parsed is another version's, and counts as none.
    pub(crate) fn order(&self) -> io::Result<Option<Order>> {
        Ok(if_present(fs::read(self.order_file()))?.and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    /// Also begins a new log, which it returns. Who has the old one open can still read it.
    pub(crate) fn place(&self, order: &Order) -> io::Result<File> {
        // An existing file would keep its permissions, and this one holds the key.
        self.withdraw()?;
        if_present(fs::remove_dir_all(self.receipts()))?;
        [self.receipts(), self.prefixes()].iter().try_for_each(|folder| file::create_private_folder(folder))?;
        file::write_atomically(&self.order_file(), &serde_json::to_vec(order)?)?;
        if_present(fs::remove_file(self.log()))?;
        File::options().create(true).append(true).open(self.log())
    }

    pub(crate) fn withdraw(&self) -> io::Result<()> {
        if_present(fs::remove_file(self.order_file())).map(drop)
    }

    fn order_file(&self) -> PathBuf {
        self.folder.join("server.json")
    }

    fn try_lock(&self, lock: Lock, attempt: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<File>> {
        let file = self.open(lock)?;
        match attempt(&file) {
            Ok(()) => Ok(Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn open(&self, lock: Lock) -> io::Result<File> {
        file::open_lock(&self.folder.join(match lock {
            Lock::Decision => "decision.lock",
            Lock::Users => "users.lock",
            Lock::Leases => "leases.lock",
            Lock::Keeper => "keeper.lock",
            Lock::Prefix => "prefix.lock",
        }))
    }
}

fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}
