//! How much may still be copied.

use std::path::Path;

use crate::base::file;
use crate::store::Versions;

/// Files above this size leave a quarter of the budget to the smaller ones, which is what people write by hand.
const LARGE_BYTES: u64 = 16 << 20;

pub(crate) struct Room {
    versions: Versions,
    limit: u64,
    used: u64,
    /// No old version is left that could be given up.
    is_exhausted: bool,
}

impl Room {
    /// Half of the disk's free space is left alone, whatever the budget.
    pub(super) fn measure(copies: &Path, versions: &Versions, budget: u64) -> Self {
        let used = file::bytes_in(copies) + versions.bytes();
        let free = copies.ancestors().find_map(|folder| fs4::available_space(folder).ok()).unwrap_or(u64::MAX);
        Self { versions: versions.clone(), limit: budget.min(used + free / 2), used, is_exhausted: false }
    }

    pub(crate) fn limit(&self) -> u64 {
        self.limit
    }

    /// For a copy that may never be needed.
    pub(super) fn take_for_copy(&mut self, bytes: u64) -> bool {
        self.take_within(bytes, if bytes > LARGE_BYTES { self.limit / 4 * 3 } else { self.limit })
    }

    /// For a version that is about to be replaced.
    pub(crate) fn take(&mut self, bytes: u64) -> bool {
        self.take_within(bytes, self.limit)
    }

    fn take_within(&mut self, bytes: u64, limit: u64) -> bool {
        if self.used + bytes > limit && bytes <= limit && !self.is_exhausted {
            // More than is needed, so that the next files need not look for it again.
            let freed = self.versions.make_room(self.used + bytes - limit, limit / 20);
            (self.used, self.is_exhausted) = (self.used.saturating_sub(freed), freed == 0);
        }
        let fits = bytes == 0 || self.used + bytes <= limit;
        if fits {
            self.used += bytes;
        }
        fits
    }
}
