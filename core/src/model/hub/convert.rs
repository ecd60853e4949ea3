//! Making a GGUF file from a repository that has only safetensors.

mod architecture;
mod gguf;
#[cfg(test)]
mod tests;
mod tokenizer;
mod weights;
pub(crate) mod whisper;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use serde_json::Value as Json;

use super::Error;
use super::repository::{Listed, Repository};
use crate::base::download::{self, Job, Stage};
use architecture::{CONFIG, Config, Mapping};
use tokenizer::{SETTINGS, TEMPLATE, TOKENIZER};
use weights::{Stored, Weights};

pub(crate) const QUANTISATION: &str = "Q8_0";

const MAX_DESCRIPTION_BYTES: u64 = 64 << 20;

/// `model.safetensors`, or its shards.
pub(crate) fn weight_files(repository: &Repository) -> Vec<&Listed> {
    if let Some(whole) = repository.file("model.safetensors") {
        return vec![whole];
    }
    let is_shard = |file: &&Listed| {
        file.folder().is_empty() && file.path.starts_with("model-") && file.path.ends_with(".safetensors")
    };
    repository.files.iter().filter(is_shard).collect()
}

/// Downloads a model and converts it to `output`, in a folder that the caller has claimed.
pub(crate) fn get(repository: &Repository, name: &str, output: &Path, job: &mut Job) -> Result<(), Error> {
    in_workshop(output, |workshop| fetch_and_convert(repository, name, workshop, output, job))
}

/// Gives `work` a folder beside `output` for the files that it is made from.
fn in_workshop(output: &Path, work: impl FnOnce(&Path) -> Result<(), Error>) -> Result<(), Error> {
    let workshop = output.with_file_name(".source");
    fs::create_dir_all(&workshop).map_err(download::Error::at(&workshop))?;
    let outcome = work(&workshop);
    // What has arrived is kept only where another attempt can get further.
    if !matches!(outcome, Err(Error::Download(_))) {
        fs::remove_dir_all(&workshop).map_err(download::Error::at(&workshop))?;
    }
    outcome
}

fn fetch_and_convert(
    repository: &Repository,
    name: &str,
    workshop: &Path,
    output: &Path,
    job: &mut Job,
) -> Result<(), Error> {
    // The small files come first, so that a model that cannot be converted is refused before the big download.
    fetch_descriptions(repository, &[CONFIG], workshop, job)?;
    let config = Config::read(workshop)?;
    fetch_descriptions(repository, &[TOKENIZER, SETTINGS, TEMPLATE], workshop, job)?;
    let mut metadata = config.metadata(name);
    metadata.extend(tokenizer::metadata(workshop, config.vocab_size)?);

    let files = weight_files(repository);
    repository.fetch(&files, workshop, job)?;
    let weights = Weights::open(files.iter().map(|file| workshop.join(file.name())))?;
    let find = |mapping: Mapping| Ok((weights.find(&mapping.source, &mapping.target.shape)?, mapping));
    let tensors = config.tensors().map(find).collect::<Result<Vec<_>, Error>>()?;

    let unfinished = workshop.join("converted.part");
    write(&metadata, &tensors, &unfinished, job)?;
    Ok(fs::rename(&unfinished, output).map_err(download::Error::at(output))?)
}

/// Fetches those of `names` that the repository has.
fn fetch_descriptions(repository: &Repository, names: &[&str], folder: &Path, job: &mut Job) -> Result<(), Error> {
    let files: Vec<_> = names.iter().filter_map(|name| repository.file(name)).collect();
    if let Some(file) = files.iter().find(|file| file.size > MAX_DESCRIPTION_BYTES) {
        return Err(Error::unreadable(&file.path, "the file is too large"));
    }
    repository.fetch(&files, folder, job)
}

fn read_json(folder: &Path, name: &str) -> Result<Json, Error> {
    let bytes = fs::read(folder.join(name)).map_err(|error| Error::unreadable(name, error))?;
    serde_json::from_slice(&bytes).map_err(|error| Error::unreadable(name, error))
}

/// Holds no more of the model in memory than the rows of one attention head.
fn write(
    metadata: &gguf::Metadata,
    tensors: &[(Stored, Mapping)],
    path: &Path,
    job: &mut Job,
) -> Result<(), download::Error> {
    let writing = download::Error::at(path);
    let mut out = BufWriter::with_capacity(1 << 18, File::create(path).map_err(&writing)?);
    let targets: Vec<_> = tensors.iter().map(|(_, mapping)| &mapping.target).collect();
    out.write_all(&gguf::header(metadata, &targets)).map_err(&writing)?;

    let total = tensors.iter().map(|(stored, _)| stored.bytes).sum();
    let (mut done, mut weights, mut encoded) = (0, Vec::new(), Vec::new());
    for (stored, Mapping { target, rotary_rows, .. }) in tensors {
        let reading = download::Error::at(&stored.path);
        let mut reader = stored.reader().map_err(&reading)?;
        let (rows, row_length) = (rotary_rows.unwrap_or(1), target.row_length());
        let end = done + stored.bytes;
        while done < end {
            done += reader.read(rows * row_length, &mut weights).map_err(&reading)?;
            encoded.clear();
            for row in interleaved(rows) {
                target.encode_row(&weights[row * row_length..][..row_length], &mut encoded);
            }
            out.write_all(&encoded).map_err(&writing)?;
            job.report(Stage::Converting, done, total)?;
        }
        out.write_all(&target.padding()).map_err(&writing)?;
    }
    out.flush().and_then(|()| out.get_ref().sync_all()).map_err(writing)
}

/// `0..rows`, taken in turn from its first and its second half.
fn interleaved(rows: usize) -> impl Iterator<Item = usize> {
    (0..rows).map(move |place| place / 2 + place % 2 * (rows / 2))
}
