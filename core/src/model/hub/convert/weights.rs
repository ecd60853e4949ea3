//! Reading tensors from safetensors files, a few rows at a time.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use half::f16;
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::base::download;
use crate::model::hub::Error;

const MAX_HEADER_BYTES: u64 = 16 << 20;

pub(crate) struct Weights(Vec<Shard>);

struct Shard {
    path: PathBuf,
    data_start: u64,
    tensors: Metadata,
}

/// Where a tensor's data is.
pub(crate) struct Stored {
    pub path: PathBuf,
    pub bytes: u64,
    start: u64,
    precision: Precision,
}

#[derive(Clone, Copy)]
enum Precision {
    Bf16,
    F16,
    F32,
}

pub(crate) struct Reader {
    file: BufReader<File>,
    precision: Precision,
    buffer: Vec<u8>,
}

impl Weights {
    pub(crate) fn open(paths: impl Iterator<Item = PathBuf>) -> Result<Self, Error> {
        paths.map(Shard::open).collect::<Result<_, _>>().map(Self)
    }

    /// Every tensor's name and shape, sorted by name.
    pub(crate) fn shapes(&self) -> BTreeMap<String, Vec<usize>> {
        let tensors = self.0.iter().flat_map(|shard| shard.tensors.tensors());
        tensors.map(|(name, info)| (name, info.shape.clone())).collect()
    }

    pub(crate) fn find(&self, name: &str, shape: &[usize]) -> Result<Stored, Error> {
        let found = self.0.iter().find_map(|shard| Some((shard, shard.tensors.info(name)?)));
        let (shard, info) = found.ok_or_else(|| Error::unreadable(name, "the tensor is missing"))?;
        if info.shape != shape {
            return Err(Error::unreadable(name, format!("the shape is {:?} instead of {shape:?}", info.shape)));
        }
        let precision = match info.dtype {
            Dtype::BF16 => Precision::Bf16,
            Dtype::F16 => Precision::F16,
            Dtype::F32 => Precision::F32,
            other => return Err(Error::unreadable(name, format!("the type is {other:?}"))),
        };
        let (start, end) = (info.data_offsets.0 as u64, info.data_offsets.1 as u64);
        Ok(Stored { path: shard.path.clone(), bytes: end - start, start: shard.data_start + start, precision })
    }
}

impl Shard {
    fn open(path: PathBuf) -> Result<Self, Error> {
        let name = path.file_name().unwrap_or_default().display().to_string();
        let file = File::open(&path).map_err(download::Error::at(&path))?;
        let (data_start, tensors) = read_header(file).map_err(|error| Error::unreadable(&name, error))?;
        Ok(Self { path, data_start, tensors })
    }
}

/// Parsing checks that the tensors follow each other, and that each has the length of its shape.
fn read_header(mut file: File) -> io::Result<(u64, Metadata)> {
    let file_length = file.metadata()?.len();
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let header = file.take(u64::from_le_bytes(length).min(MAX_HEADER_BYTES));
    let data_start = length.len() as u64 + header.limit();
    let tensors: Metadata = serde_json::from_reader(BufReader::new(header))?;
    if file_length.checked_sub(data_start) != Some(tensors.data_len() as u64) {
        return Err(io::Error::other("the file's length differs from its header's"));
    }
    Ok((data_start, tensors))
}

impl Stored {
    pub(crate) fn reader(&self) -> io::Result<Reader> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.start))?;
        Ok(Reader { file: BufReader::with_capacity(1 << 18, file), precision: self.precision, buffer: Vec::new() })
    }
}

impl Reader {
    /// Replaces `weights` with the next `count`, and returns how many bytes they took.
    pub(crate) fn read(&mut self, count: usize, weights: &mut Vec<f32>) -> io::Result<u64> {
        let width = match self.precision {
            Precision::Bf16 | Precision::F16 => 2,
            Precision::F32 => 4,
        };
        self.buffer.resize(count * width, 0);
        self.file.read_exact(&mut self.buffer)?;
        let bytes = &self.buffer;
        weights.clear();
        match self.precision {
            // A bfloat16 is the upper half of an f32.
            Precision::Bf16 => {
                weights.extend(bytes.as_chunks().0.iter().map(|&[low, high]| f32::from_le_bytes([0, 0, low, high])));
            }
            Precision::F16 => weights.extend(bytes.as_chunks().0.iter().map(|&pair| f16::from_le_bytes(pair).to_f32())),
            Precision::F32 => weights.extend(bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four))),
        }
        Ok(bytes.len() as u64)
    }
}
