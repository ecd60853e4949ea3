//! Finds the files that a command moved into its temporary home or `/tmp`, where they would vanish.

use std::collections::HashSet;
use std::path::Path;

use cap_std::fs::Metadata;

use crate::copies::{Difference, Kind, Stamp};

/// What has gone from the shared folders and lies in `private`. A move keeps the date to the nanosecond.
pub fn away<'a>(differences: &'a [Difference], private: &Path) -> Vec<&'a Path> {
    let gone = differences.iter().filter(|it| it.now.is_none()).filter_map(|it| Some((&*it.path, it.before?)));
    let gone = Vec::from_iter(gone);
    if gone.is_empty() {
        return Vec::new();
    }
    let marks = |stamp: Stamp| (stamp.kind, stamp.size, stamp.modified);
    let (mut left, mut folders) = (HashSet::new(), HashSet::new());
    for entry in walkdir::WalkDir::new(private).into_iter().flatten() {
        match entry.metadata().ok().map(Metadata::from_just_metadata).as_ref().and_then(Stamp::of) {
            Some(Stamp { kind: Kind::Folder, .. }) => folders.insert(entry.file_name().to_owned()),
            stamp => stamp.is_some_and(|stamp| left.insert(marks(stamp))),
        };
    }
    // One that was only copied there, and moved within the shared folders, is not missing.
    for stamp in differences.iter().filter_map(|it| it.now) {
        left.remove(&marks(stamp));
    }
    let files = Vec::from_iter(gone.iter().filter(|(_, stamp)| left.contains(&marks(*stamp))).map(|(path, _)| *path));
    let around: HashSet<&Path> = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
    let went_along = |folder: &Path| {
        around.contains(folder) || (!files.is_empty() && folder.file_name().is_some_and(|name| folders.contains(name)))
    };
    let folders = gone.iter().filter(|(path, stamp)| stamp.kind == Kind::Folder && went_along(path));
    folders.map(|(path, _)| *path).chain(files.iter().copied()).collect()
}
