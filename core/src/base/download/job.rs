//! Long work on a thread of its own, which reports its progress and ends soon after its future is dropped.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::{Error, Progress, Stage};
use crate::base::{blocking, file};

const REPORT_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Job {
    runtime: Handle,
    cancellation: CancellationToken,
    listener: Box<dyn Fn(Progress) + Send>,
    last_report: Option<(Progress, Instant)>,
}

impl Job {
    /// The work owns its files and locks, so even after a cancellation no write can land once the lock is free.
    pub(crate) async fn run<T, E>(
        listener: impl Fn(Progress) + Send + 'static,
        work: impl FnOnce(&mut Self) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<Error> + Send + 'static,
    {
        let cancellation = CancellationToken::new();
        let _cancel_on_drop = cancellation.clone().drop_guard();
        let mut job =
            Self { runtime: Handle::current(), cancellation, listener: Box::new(listener), last_report: None };
        blocking(move || work(&mut job)).await
    }

    /// Fails once the job is cancelled. The listener hears of a stage's start and end, and of little in between.
    pub(crate) fn report(&mut self, stage: Stage, done: u64, total: u64) -> Result<(), Error> {
        if self.cancellation.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let progress = Progress { stage, done, total };
        let is_due = self.last_report.is_none_or(|(last, at)| {
            last != progress && (last.stage != stage || done == total || at.elapsed() >= REPORT_INTERVAL)
        });
        if is_due {
            self.last_report = Some((progress, Instant::now()));
            (self.listener)(progress);
        }
        Ok(())
    }

    pub(crate) fn wait<T>(&self, future: impl Future<Output = T>) -> Result<T, Error> {
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                () = self.cancellation.cancelled() => Err(Error::Cancelled),
                output = future => Ok(output),
            }
        })
    }

    /// Creates `folder` and waits until no other job, in any process, works there. It is ours while the file is open.
    pub(crate) fn claim(&self, folder: &Path) -> Result<File, Error> {
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let lock = file::open_lock(&folder.join(".lock")).map_err(Error::at(folder))?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) => self.wait(tokio::time::sleep(REPORT_INTERVAL))?,
                Err(TryLockError::Error(error)) => return Err(Error::at(folder)(error)),
            }
        }
    }
}
