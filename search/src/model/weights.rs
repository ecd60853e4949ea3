//! Tensors from a safetensors file. A vocabulary's rows are read as they are needed, as it is most of a model.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use super::Error;

const MAX_HEADER_BYTES: u64 = 16 << 20;
/// A model with a head has one of these before the names of its body.
const BODIES: [&str; 3] = ["", "bert.", "roberta."];

pub(super) struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    data_start: u64,
    tensors: Metadata,
}

impl Weights {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let open = || -> io::Result<Self> {
            let (mut file, mut length) = (File::open(path)?, [0; 8]);
            file.read_exact(&mut length)?;
            let header = (&file).take(u64::from_le_bytes(length).min(MAX_HEADER_BYTES));
            let data_start = length.len() as u64 + header.limit();
            let tensors: Metadata = serde_json::from_reader(BufReader::new(header))?;
            if file.metadata()?.len().checked_sub(data_start) != Some(tensors.data_len() as u64) {
                return Err(io::Error::other("the file's length differs from its header's"));
            }
            Ok(Self { path: path.into(), file: Mutex::new(file), data_start, tensors })
        };
        open().map_err(Error::at(path))
    }

    pub(super) fn whole(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let tensor = self.find(name, |own| own == shape)?;
        self.read(tensor, 0..shape.iter().product())
    }

    pub(super) fn row(&self, name: &str, row: usize, width: usize) -> Result<Vec<f32>, Error> {
        let tensor = self.find(name, |shape| matches!(shape, [rows, columns] if row < *rows && *columns == width))?;
        self.read(tensor, row * width..(row + 1) * width)
    }

    fn find(&self, name: &str, fits: impl Fn(&[usize]) -> bool) -> Result<&TensorInfo, Error> {
        let tensor = BODIES.iter().find_map(|body| self.tensors.info(&format!("{body}{name}")));
        let fault = || Error::at(&self.path)(format!("{name} is missing, or has another shape"));
        tensor.filter(|tensor| fits(&tensor.shape)).ok_or_else(fault)
    }

    fn read(&self, tensor: &TensorInfo, values: Range<usize>) -> Result<Vec<f32>, Error> {
        let size = tensor.dtype.bitsize() / 8;
        let mut bytes = vec![0; values.len() * size];
        {
            let start = self.data_start + (tensor.data_offsets.0 + values.start * size) as u64;
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(start))
                .and_then(|_| file.read_exact(&mut bytes))
                .map_err(Error::at(&self.path))?;
        }
        Ok(match tensor.dtype {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect(),
            Dtype::F16 => bytes.as_chunks().0.iter().map(|it| f16::from_le_bytes(*it).to_f32()).collect(),
            Dtype::BF16 => bytes.as_chunks().0.iter().map(|it| bf16::from_le_bytes(*it).to_f32()).collect(),
            other => return Err(Error::at(&self.path)(format!("weights of the type {other} cannot be read"))),
        })
    }
}
