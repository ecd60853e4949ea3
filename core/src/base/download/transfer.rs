//! Fetching files. A file grows as `NAME.part` and gets its name only once its checksum is right.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use reqwest::StatusCode;
use sha1::Sha1;
use sha2::{Digest, Sha256};
use url::Url;

use super::{Error, Job, Source, Stage};

#[derive(Debug, Clone)]
pub(crate) struct Download {
    pub url: Url,
    pub path: PathBuf,
    pub bytes: u64,
    pub checksum: Checksum,
}

/// In hexadecimal digits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Checksum {
    Sha256(String),
    /// Git's name for a file's content.
    GitBlob(String),
}

/// Where one file lies within all the bytes that a progress bar stands for.
#[derive(Clone, Copy)]
struct Share {
    before: u64,
    total: u64,
}

/// Fetches those of `downloads` that are not there yet. The caller has claimed their folder.
pub(crate) fn fetch(job: &mut Job, source: &Source, downloads: &[Download]) -> Result<(), Error> {
    let missing: Vec<_> = downloads.iter().filter(|download| length(&download.path) != Some(download.bytes)).collect();
    let total = missing.iter().fold(0, |total: u64, download| total.saturating_add(download.bytes));
    let shares = || {
        missing.iter().scan(0, |next: &mut u64, download| {
            let before = std::mem::replace(next, next.saturating_add(download.bytes));
            Some((download, Share { before, total }))
        })
    };
    shares().try_for_each(|(download, share)| download.receive(job, source, share))?;
    shares().try_for_each(|(download, share)| download.accept(job, share))
}

impl Download {
    fn part(&self) -> PathBuf {
        self.path.with_added_extension("part")
    }

    /// A broken connection is taken up again for as long as each attempt gets further than the last.
    fn receive(&self, job: &mut Job, source: &Source, share: Share) -> Result<(), Error> {
        loop {
            let before = length(&self.part()).unwrap_or(0);
            match self.receive_from(before, job, source, share) {
                Err(error @ (Error::Network { .. } | Error::Stalled { .. })) if length(&self.part()) > Some(before) => {
                    tracing::info!(%error, "resuming a download");
                }
                outcome => return outcome,
            }
        }
    }

    fn receive_from(&self, mut done: u64, job: &mut Job, source: &Source, share: Share) -> Result<(), Error> {
        let part = self.part();
        if done > self.bytes {
            done = 0;
        }
        share.report(job, Stage::Downloading, done)?;
        if done > 0 && done == self.bytes {
            return Ok(());
        }

        let mut response = source.get(job, &self.url, done)?;
        let opened = if done > 0 && response.status() == StatusCode::PARTIAL_CONTENT {
            File::options().append(true).open(&part)
        } else {
            done = 0;
            File::create(&part)
        };
        let mut file = opened.map_err(Error::at(&part))?;
        while let Some(chunk) = source.next_chunk(job, &mut response)? {
            done += chunk.len() as u64;
            if done > self.bytes {
                return Err(self.discard());
            }
            file.write_all(&chunk).map_err(Error::at(&part))?;
            share.report(job, Stage::Downloading, done)?;
        }
        file.sync_all().map_err(Error::at(&part))
    }

    fn accept(&self, job: &mut Job, share: Share) -> Result<(), Error> {
        let (expected, actual) = match &self.checksum {
            Checksum::Sha256(expected) => (expected, self.digest(Sha256::new(), job, share)?),
            Checksum::GitBlob(expected) => {
                (expected, self.digest(Sha1::new_with_prefix(format!("blob {}\0", self.bytes)), job, share)?)
            }
        };
        if !actual.eq_ignore_ascii_case(expected) {
            return Err(self.discard());
        }
        fs::rename(self.part(), &self.path).map_err(Error::at(&self.path))
    }

    fn digest(&self, mut hasher: impl Digest, job: &mut Job, share: Share) -> Result<String, Error> {
        let part = self.part();
        let mut file = File::open(&part).map_err(Error::at(&part))?;
        let mut buffer = vec![0; 1 << 18];
        let mut done = 0;
        loop {
            share.report(job, Stage::Verifying, done)?;
            let count = file.read(&mut buffer).map_err(Error::at(&part))?;
            if count == 0 {
                return Ok(hex::encode(hasher.finalize()));
            }
            hasher.update(&buffer[..count]);
            done += count as u64;
        }
    }

    /// Removes what has arrived, so that the next attempt starts afresh.
    fn discard(&self) -> Error {
        match fs::remove_file(self.part()) {
            Ok(()) => Error::Corrupt { path: self.path.clone() },
            Err(error) => Error::at(&self.part())(error),
        }
    }
}

impl Share {
    fn report(self, job: &mut Job, stage: Stage, done: u64) -> Result<(), Error> {
        job.report(stage, self.before.saturating_add(done), self.total)
    }
}

fn length(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|metadata| metadata.len())
}
