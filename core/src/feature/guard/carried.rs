//! Brings back the files that a command moved into its temporary home or `/tmp`, where they would vanish.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use cap_std::fs::Metadata;

use super::Aftermath;
use crate::chat::change::Snapshot;
use crate::feature::copies::{Baseline, Difference, Kind, Stamp};
use crate::host::files;

/// Without what was `deleted` on purpose.
pub(crate) fn bring_back(
    baseline: &Baseline,
    differences: &[Difference],
    private: &Path,
    deleted: &[PathBuf],
) -> Aftermath {
    let is_gone = |it: &&Difference| it.now.is_none() && !deleted.iter().any(|path| it.path.starts_with(path));
    let gone = Vec::from_iter(differences.iter().filter(is_gone).filter_map(|it| Some((&*it.path, it.before?))));
    if gone.is_empty() {
        return Aftermath::default();
    }
    // A move keeps the date to the nanosecond.
    let marks = |stamp: Stamp| (stamp.kind, stamp.size, stamp.modified);
    let (mut left, mut folder_names) = (HashMap::new(), HashSet::new());
    for entry in walkdir::WalkDir::new(private).into_iter().flatten() {
        match entry.metadata().ok().map(Metadata::from_just_metadata).as_ref().and_then(Stamp::of) {
            Some(Stamp { kind: Kind::Folder, .. }) => _ = folder_names.insert(entry.file_name().to_owned()),
            Some(stamp) => left.entry(marks(stamp)).or_insert_with(Vec::new).push(entry.into_path()),
            None => {}
        }
    }
    // One that was only copied there, and moved within the shared folders, is not missing.
    for stamp in differences.iter().filter_map(|it| it.now) {
        left.remove(&marks(stamp));
    }
    let whereabouts = |(path, stamp): &(&Path, Stamp)| {
        let alike = left.get(&marks(*stamp))?;
        alike.iter().find(|there| there.file_name() == path.file_name()).or(alike.first())
    };
    let carried = Vec::from_iter(gone.iter().filter_map(|gone| Some((gone.0, whereabouts(gone)?))));
    let around: HashSet<&Path> = carried.iter().flat_map(|(file, _)| file.ancestors().skip(1)).collect();
    let went_along = |folder: &Path| {
        around.contains(folder)
            || (!carried.is_empty() && folder.file_name().is_some_and(|name| folder_names.contains(name)))
    };
    let folders = gone.iter().filter(|(path, stamp)| stamp.kind == Kind::Folder && went_along(path));

    let (uncopied, copied): (Vec<_>, Vec<_>) =
        carried.iter().partition(|(path, _)| baseline.before(path) == Snapshot::Unknown);
    let mut failures = Vec::new();
    for (path, there) in uncopied {
        let snapshot = files::look(there, u64::MAX);
        failures.extend(files::restore(&[(path, &snapshot)], |_, _| Ok(Box::new(std::fs::File::open(there)?))));
    }
    failures.extend(
        baseline
            .put_back(&Vec::from_iter(folders.map(|(path, _)| *path).chain(copied.into_iter().map(|(path, _)| path)))),
    );
    let put_back = carried
        .iter()
        .map(|(path, _)| PathBuf::from(path))
        .filter(|path| failures.iter().all(|(failed, _)| failed != path));
    Aftermath { put_back: put_back.collect(), failures, ..Aftermath::default() }
}
