//! A model on this machine: what it takes, and deleting it.

use std::fs;
use std::path::{Path, PathBuf};

use super::header::Dimensions;
use super::name::Name;
use super::{Error, LocalModel, scan};
use crate::base::home::Home;
use crate::base::path::Real;

/// What the server needs beside the model and its window.
const WORKING_BYTES: u64 = 300_000_000;
/// For the system and the user's other programs.
const SPARE_BYTES: u64 = 2_000_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installed {
    pub model: LocalModel,
    pub context_window: u32,
    /// An estimate, with that window.
    pub memory_bytes: u64,
    /// Only such a model is Waggle's to delete.
    pub is_download: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Well,
    Barely,
    Not,
}

impl Fit {
    pub fn of(needed_bytes: u64, memory_bytes: u64) -> Self {
        match memory_bytes.checked_sub(needed_bytes) {
            Some(SPARE_BYTES..) => Self::Well,
            Some(_) => Self::Barely,
            None => Self::Not,
        }
    }
}

impl Installed {
    /// Blocks.
    pub(crate) fn measure(model: LocalModel, configured_window: Option<u32>, home: &Home) -> Self {
        let context_window = model.context_window(configured_window);
        let per_token = Dimensions::read(&model.path).unwrap_or_default().bytes_per_token().unwrap_or_default();
        let memory_bytes = per_token.saturating_mul(context_window.into()).saturating_add(model.bytes + WORKING_BYTES);
        Self { is_download: is_download(&model.path, home), model, context_window, memory_bytes }
    }

    /// With its shards, and its projector unless another model uses that. Blocks.
    pub(crate) fn delete(&self, home: &Home) -> Result<(), Error> {
        let path = &self.model.path;
        let (Some(folder), Some(name), true) = (path.parent(), name_of(path), is_download(path, home)) else {
            return Err(Error::UnknownModel(self.model.id.clone()));
        };
        let remove = |file: &PathBuf| {
            fs::remove_file(file).map_err(|error| Error::File { path: file.clone(), cause: error.to_string() })
        };
        let files = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()));
        files.iter().filter(|file| name_of(file).is_some_and(|shard| shard.is_shard_of(name))).try_for_each(remove)?;
        if let Some(projector) = &self.model.mmproj
            && scan(&[folder.into()]).iter().all(|other| other.mmproj.as_ref() != Some(projector))
        {
            remove(projector)?;
        }
        Ok(())
    }
}

/// A link among the downloads may lead to the user's own folder.
fn is_download(model: &Path, home: &Home) -> bool {
    let folder = model.parent().and_then(|folder| folder.real().ok());
    folder.zip(home.models().real().ok()).is_some_and(|(folder, downloads)| folder.starts_with(downloads))
}

fn name_of(path: &Path) -> Option<Name<'_>> {
    Name::parse(path.file_name()?.to_str()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deleting_takes_a_downloads_shards_and_its_projector_with_the_last_model_that_uses_it() {
        let root = tempfile::tempdir().unwrap();
        let (home, own) = (Home::at(root.path().join("home")), root.path().join("own"));
        let folder = home.models().join("owner/repo");
        let names = ["a-Q4_0-00001-of-00002.gguf", "a-Q4_0-00002-of-00002.gguf", "a-Q8_0.gguf", "mmproj-a-F16.gguf"];
        for file in names.iter().map(|name| folder.join(name)).chain([own.join("mine.gguf")]) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "GGUF").unwrap();
        }
        let models =
            scan(&[home.models(), own.clone()]).into_iter().map(|model| Installed::measure(model, None, &home));
        let [sharded, single, mine] = &Vec::from_iter(models)[..] else { panic!() };

        sharded.delete(&home).unwrap();
        assert_eq!(names.map(|name| folder.join(name).exists()), [false, false, true, true]);
        single.delete(&home).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        assert!(!mine.is_download && mine.delete(&home).is_err() && own.join("mine.gguf").exists());
    }
}
