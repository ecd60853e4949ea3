//! Writing GGUF, version 3: a header of metadata and tensor descriptions, then the tensors' data.

use half::f16;

/// Each tensor's data starts at a multiple of this.
const ALIGNMENT: u64 = 32;
/// Q8_0 stores this many weights as one scale and a byte each.
const BLOCK: usize = 32;

pub(crate) type Metadata = Vec<(&'static str, Value)>;

pub(crate) enum Value {
    U32(u32),
    F32(f32),
    Bool(bool),
    Text(String),
    Texts(Vec<String>),
    I32s(Vec<i32>),
}

pub(crate) struct Tensor {
    pub name: String,
    /// The outermost dimension first, as in PyTorch.
    pub shape: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Encoding {
    F32 = 0,
    Q8_0 = 8,
}

pub(crate) fn header(metadata: &Metadata, tensors: &[&Tensor]) -> Vec<u8> {
    let mut out = b"GGUF".to_vec();
    out.extend(3_u32.to_le_bytes());
    put_count(&mut out, tensors.len());
    put_count(&mut out, metadata.len());
    for (key, value) in metadata {
        put_text(&mut out, key);
        value.put(&mut out);
    }
    let mut offset = 0_u64;
    for tensor in tensors {
        put_text(&mut out, &tensor.name);
        out.extend((tensor.shape.len() as u32).to_le_bytes());
        tensor.shape.iter().rev().for_each(|length| put_count(&mut out, *length));
        out.extend((tensor.encoding() as u32).to_le_bytes());
        out.extend(offset.to_le_bytes());
        offset += tensor.bytes().next_multiple_of(ALIGNMENT);
    }
    out.extend(padding(out.len() as u64));
    out
}

impl Tensor {
    pub(crate) fn row_length(&self) -> usize {
        self.shape.last().copied().unwrap_or(1)
    }

    pub(crate) fn encode_row(&self, row: &[f32], out: &mut Vec<u8>) {
        match self.encoding() {
            Encoding::F32 => out.extend(row.iter().flat_map(|weight| weight.to_le_bytes())),
            Encoding::Q8_0 => row.as_chunks().0.iter().for_each(|block| put_block(out, block)),
        }
    }

    /// What follows the last row.
    pub(crate) fn padding(&self) -> Vec<u8> {
        padding(self.bytes())
    }

    fn encoding(&self) -> Encoding {
        if self.shape.len() == 2 && self.row_length().is_multiple_of(BLOCK) { Encoding::Q8_0 } else { Encoding::F32 }
    }

    fn bytes(&self) -> u64 {
        let weights: u64 = self.shape.iter().map(|length| *length as u64).product();
        match self.encoding() {
            Encoding::F32 => weights * size_of::<f32>() as u64,
            Encoding::Q8_0 => weights / BLOCK as u64 * (size_of::<f16>() + BLOCK) as u64,
        }
    }
}

impl Value {
    const U32_KIND: u32 = 4;
    const I32_KIND: u32 = 5;
    const F32_KIND: u32 = 6;
    const BOOL_KIND: u32 = 7;
    const TEXT_KIND: u32 = 8;
    const ARRAY_KIND: u32 = 9;

    fn put(&self, out: &mut Vec<u8>) {
        let kinds: &[u32] = match self {
            Self::U32(_) => &[Self::U32_KIND],
            Self::F32(_) => &[Self::F32_KIND],
            Self::Bool(_) => &[Self::BOOL_KIND],
            Self::Text(_) => &[Self::TEXT_KIND],
            Self::Texts(_) => &[Self::ARRAY_KIND, Self::TEXT_KIND],
            Self::I32s(_) => &[Self::ARRAY_KIND, Self::I32_KIND],
        };
        out.extend(kinds.iter().flat_map(|kind| kind.to_le_bytes()));
        match self {
            Self::U32(number) => out.extend(number.to_le_bytes()),
            Self::F32(number) => out.extend(number.to_le_bytes()),
            Self::Bool(flag) => out.push(u8::from(*flag)),
            Self::Text(text) => put_text(out, text),
            Self::Texts(texts) => {
                put_count(out, texts.len());
                texts.iter().for_each(|text| put_text(out, text));
            }
            Self::I32s(numbers) => {
                put_count(out, numbers.len());
                out.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
            }
        }
    }
}

fn put_block(out: &mut Vec<u8>, block: &[f32; BLOCK]) {
    let scale = block.iter().fold(0.0, |largest: f32, weight| largest.max(weight.abs())) / f32::from(i8::MAX);
    let factor = if scale == 0.0 { 0.0 } else { scale.recip() };
    out.extend_from_slice(&f16::from_f32(scale).to_le_bytes());
    out.extend(block.iter().map(|weight| ((weight * factor).round() as i8).cast_unsigned()));
}

fn put_count(out: &mut Vec<u8>, count: usize) {
    out.extend((count as u64).to_le_bytes());
}

fn put_text(out: &mut Vec<u8>, text: &str) {
    put_count(out, text.len());
    out.extend_from_slice(text.as_bytes());
}

fn padding(length: u64) -> Vec<u8> {
    vec![0; (length.next_multiple_of(ALIGNMENT) - length) as usize]
}
