//! Asks Linux which names have changed, so that a large folder need not be looked through.
//!
//! The kernel queues an event within the call that causes it, so all are there once a command has ended.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

/// ext4, Btrfs, XFS, tmpfs, F2FS, ZFS, bcachefs and overlayfs. On others, such as shares, a change can come unannounced.
const LOCAL_FILE_SYSTEMS: [u32; 8] =
    [0xef53, 0x9123_683e, 0x5846_5342, 0x0102_1994, 0xf2f5_2010, 0x2fc1_2fc1, 0xca45_1a4e, 0x794c_7630];
const NAMES: WatchFlags = WatchFlags::CREATE.union(WatchFlags::DELETE).union(WatchFlags::MOVE);
const CONTENT: WatchFlags = WatchFlags::MODIFY.union(WatchFlags::ATTRIB).union(WatchFlags::CLOSE_WRITE);

pub(crate) struct Watcher {
    queue: OwnedFd,
    folders: HashMap<i32, PathBuf>,
    /// A new mount hides files, and brings others, with no event.
    mounts: Vec<u8>,
}

impl Watcher {
    pub(crate) fn new() -> Option<Self> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        Some(Self { queue, folders: HashMap::new(), mounts: mounts()? })
    }

    /// Call before the folder is listed. `false` if its changes would not all be told.
    pub(crate) fn watch(&mut self, folder: &Dir, path: &Path, with_content: bool) -> bool {
        let events = if with_content { NAMES | CONTENT } else { NAMES };
        let is_local =
            rustix::fs::fstatfs(folder).is_ok_and(|about| LOCAL_FILE_SYSTEMS.contains(&(about.f_type as u32)));
        let watch = inotify::add_watch(&self.queue, path, events | WatchFlags::ONLYDIR | WatchFlags::DONT_FOLLOW);
        watch.map(|watch| self.folders.insert(watch, path.into())).is_ok() && is_local
    }

    /// `None` if some have been missed.
    pub(crate) fn changed(&mut self) -> Option<BTreeSet<PathBuf>> {
        let (mut changed, mut buffer) = (BTreeSet::new(), [MaybeUninit::uninit(); 16 << 10]);
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        loop {
            let event = match events.next() {
                Ok(event) if !event.events().contains(ReadFlags::QUEUE_OVERFLOW) => event,
                Err(rustix::io::Errno::AGAIN) => return (mounts()? == self.mounts).then_some(changed),
                _ => return None,
            };
            if event.events().contains(ReadFlags::IGNORED) {
                self.folders.remove(&event.wd());
            } else if let Some((folder, name)) = self.folders.get(&event.wd()).zip(event.file_name()) {
                changed.insert(folder.join(OsStr::from_bytes(name.to_bytes())));
            }
        }
    }
}

fn mounts() -> Option<Vec<u8>> {
    std::fs::read("/proc/self/mountinfo").ok()
}
