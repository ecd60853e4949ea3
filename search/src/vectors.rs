//! The meanings of a segment's rows: a [`Header`], and then a [`Head`] and one byte a dimension for each passage.
//!
//! A vector names the text that it was made from, so one of a row that has changed since counts for nothing.

use std::collections::HashMap;

use zerocopy::little_endian::{F32, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{ModelId, Part};

/// Of length 1, before it was rounded.
#[derive(Debug, Clone, PartialEq)]
pub struct Vector {
    scale: f32,
    values: Vec<i8>,
}

/// By default there are none.
#[derive(Clone, Copy, Default)]
pub struct Vectors<'a> {
    dimensions: usize,
    records: &'a [u8],
}

/// The text of a row that has no vector yet. It may be only the beginning.
#[derive(Debug, Clone)]
pub struct Unembedded {
    pub(crate) digest: u32,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Embedded {
    pub(crate) digest: u32,
    /// One for each passage.
    pub(crate) vectors: Vec<Vector>,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    model: U32,
    dimensions: U32,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Head {
    row: U32,
    digest: U32,
    scale: F32,
}

impl Vector {
    pub(crate) fn of(direction: &[f32]) -> Self {
        let length = direction.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
        let step = direction.iter().fold(f32::EPSILON, |most, value| most.max(value.abs())) / f32::from(i8::MAX);
        Self { scale: step / length, values: direction.iter().map(|value| (value / step).round() as i8).collect() }
    }

    fn cosine_with(&self, scale: f32, values: &[u8]) -> f32 {
        let products = self.values.iter().zip(values).map(|(own, other)| i32::from(*own) * i32::from(*other as i8));
        products.sum::<i32>() as f32 * self.scale * scale
    }
}

impl<'a> Vectors<'a> {
    /// Those of another model are none.
    pub fn parse(bytes: &'a [u8], model: ModelId) -> Self {
        match Header::ref_from_prefix(bytes) {
            Ok((header, records)) if header.model == model.0 => {
                Self { dimensions: header.dimensions.get() as usize, records }
            }
            _ => Self::default(),
        }
    }

    fn all(self) -> impl Iterator<Item = (&'a Head, &'a [u8])> {
        let records = self.records.chunks_exact(size_of::<Head>() + self.dimensions);
        records.filter_map(|record| Head::ref_from_prefix(record).ok())
    }
}

impl<'a> Part<'a> {
    /// The rows that have no vector.
    pub fn unembedded(&self) -> Vec<usize> {
        let mut is_missing = vec![true; self.segment.rows.len()];
        self.current().for_each(|(head, _)| is_missing[head.row.get() as usize] = false);
        (0..is_missing.len()).filter(|row| is_missing[*row]).collect()
    }

    pub fn to_embed(&self, row: usize, text: String) -> Unembedded {
        Unembedded { digest: self.segment.rows[row].digest(), text }
    }

    /// The bytes of its vectors with `new` ones. A text that has moved to another row keeps its own, and those of texts
    /// that are gone are left out.
    pub fn vectors_with(&self, model: ModelId, new: &[Embedded]) -> Vec<u8> {
        let old = Vec::from_iter(self.vectors.all());
        let old = old.chunk_by(|(one, _), (other, _)| one.row == other.row).map(|row| {
            (row[0].0.digest.get(), Vec::from_iter(row.iter().map(|(head, values)| (head.scale.get(), *values))))
        });
        let new = new.iter().map(|Embedded { digest, vectors }| {
            (*digest, Vec::from_iter(vectors.iter().map(|vector| (vector.scale, vector.values.as_bytes()))))
        });
        let known: HashMap<_, _> = old.chain(new).collect();
        let dimensions = known.values().flatten().next().map_or(0, |(_, values)| values.len() as u32);

        let mut bytes = Header { model: model.0.into(), dimensions: dimensions.into() }.as_bytes().to_vec();
        for (number, row) in (0_u32..).zip(self.segment.rows) {
            for (scale, values) in known.get(&row.digest()).into_iter().flatten() {
                bytes.extend(
                    Head { row: number.into(), digest: row.digest().into(), scale: (*scale).into() }.as_bytes(),
                );
                bytes.extend(*values);
            }
        }
        bytes
    }

    /// A row and a cosine for each passage.
    pub(crate) fn cosines(&self, meaning: &Vector) -> impl Iterator<Item = (usize, f32)> {
        self.current().map(|(head, values)| (head.row.get() as usize, meaning.cosine_with(head.scale.get(), values)))
    }

    pub(crate) fn nearest_passage(&self, row: usize, meaning: &Vector) -> Option<usize> {
        let own = self.current().filter(|(head, _)| head.row.get() as usize == row);
        let cosines = own.map(|(head, values)| meaning.cosine_with(head.scale.get(), values)).enumerate();
        cosines.max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(passage, _)| passage)
    }

    fn current(&self) -> impl Iterator<Item = (&'a Head, &'a [u8])> + use<'a> {
        let rows = self.segment.rows;
        let digest_of = move |head: &Head| rows.get(head.row.get() as usize).map(|row| row.digest());
        self.vectors.all().filter(move |(head, _)| digest_of(head) == Some(head.digest.get()))
    }
}
