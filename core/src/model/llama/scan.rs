//! Finding the models in folders.

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::LocalModel;
use super::name::Name;
use crate::base::path::Real;

const MAX_DEPTH: usize = 8;

struct Found {
    path: PathBuf,
    bytes: u64,
    modified: Option<SystemTime>,
}

/// The models in and below `folders`, sorted by id. Blocks. What cannot be read is left out.
///
/// An id is the file's stem. Where stems clash, the earlier folder keeps it, and there the older file, so a new file
/// renames no model beside it. The others get a suffix made from their path.
pub(crate) fn scan(folders: &[PathBuf]) -> Vec<LocalModel> {
    let mut models = Vec::new();
    let (mut files, mut ids) = (HashSet::new(), HashSet::new());
    for mut model in folders.iter().flat_map(|folder| oldest_first(folder)) {
        if !files.insert(model.path.real().unwrap_or_else(|_| model.path.clone())) {
            continue;
        }
        while !ids.insert(model.id.clone()) {
            let digest = Sha256::digest(model.path.as_os_str().as_encoded_bytes());
            model.id = format!("{}-{}", model.id, hex::encode(&digest[..3]));
        }
        models.push(model);
    }
    models.sort_by_cached_key(|model| model.id.to_lowercase());
    models
}

fn oldest_first(folder: &Path) -> Vec<LocalModel> {
    let mut by_parent: BTreeMap<Option<PathBuf>, Vec<DirEntry>> = BTreeMap::new();
    let entries = WalkDir::new(folder).follow_links(true).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    let visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in entries.filter_entry(visible).flatten() {
        if entry.file_type().is_file() && name(&entry).is_some() {
            by_parent.entry(entry.path().parent().map(Path::to_owned)).or_default().push(entry);
        }
    }
    let mut models: Vec<_> = by_parent.values().flat_map(|entries| models_among(entries)).collect();
    models.sort_by_key(|(modified, _)| *modified);
    models.into_iter().map(|(_, model)| model).collect()
}

fn models_among(entries: &[DirEntry]) -> Vec<(Option<SystemTime>, LocalModel)> {
    let files: Vec<_> = entries.iter().filter_map(|entry| Some((name(entry)?, Found::new(entry)?))).collect();
    let complete_model = |(name, first): &(Name<'_>, Found)| {
        let shards: Vec<_> = files.iter().filter(|(other, _)| other.is_shard_of(*name)).map(|(_, file)| file).collect();
        if shards.len() < name.shards as usize {
            return None;
        }
        let projector = name.projector(&files);
        let model = LocalModel {
            id: name.stem.to_owned(),
            path: first.path.clone(),
            mmproj: projector.map(|file| file.path.clone()),
            bytes: shards.into_iter().chain(projector).map(|file| file.bytes).sum(),
        };
        Some((first.modified, model))
    };
    files.iter().filter(|(name, _)| name.is_model()).filter_map(complete_model).collect()
}

fn name(entry: &DirEntry) -> Option<Name<'_>> {
    Name::parse(entry.file_name().to_str()?)
}

impl Found {
    fn new(entry: &DirEntry) -> Option<Self> {
        let metadata = entry.metadata().ok()?;
        Some(Self { path: entry.path().into(), bytes: metadata.len(), modified: metadata.modified().ok() })
    }
}
