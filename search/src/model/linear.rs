//! A dense layer that multiplies in 8 bits, which is quicker than in floats and takes a quarter of the memory.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{MinMax, Quantize};

use super::Error;
use super::weights::Weights;

type Gemm = GemmExecutor<u8, i8, i32>;

pub(super) struct Linear {
    inputs: usize,
    weights: PackedBMatrix<i8>,
    /// One of each for every output.
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Linear {
    pub(super) fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self, Error> {
        let gemm = Gemm::new();
        // Some processors add pairs of products in 16 bits.
        let most = if gemm.may_saturate() { 63.0 } else { 127.0 };
        let exact = weights.whole(&format!("{name}.weight"), &[outputs, inputs])?;
        let (mut rounded, mut scales) = (Vec::with_capacity(exact.len()), Vec::new());
        let mut room = Vec::with_capacity(inputs);
        for row in exact.chunks(inputs) {
            let (low, high) = MinMax::new(row).dispatch();
            let scale = high.max(-low).max(f32::MIN_POSITIVE) / most;
            let shifted = Quantize::new(row, &mut room.spare_capacity_mut()[..inputs], 1.0 / scale, 128).dispatch();
            rounded.extend(shifted.iter().map(|value| value.wrapping_sub(128) as i8));
            scales.push(scale);
        }
        let packed = gemm.prepack_b(Matrix::from_data([outputs, inputs], &rounded[..]).transposed());
        Ok(Self { inputs, weights: packed, scales, biases: weights.whole(&format!("{name}.bias"), &[outputs])? })
    }

    /// A row of outputs for each row of inputs.
    pub(super) fn apply(&self, input: &[f32]) -> Vec<f32> {
        let (rows, outputs) = (input.len() / self.inputs, self.scales.len());
        let (mut rounded, mut steps, mut zeros) = (Vec::with_capacity(input.len()), Vec::new(), Vec::new());
        let mut room = Vec::with_capacity(self.inputs);
        for row in input.chunks(self.inputs) {
            let (low, high) = MinMax::new(row).dispatch();
            let step = (high.max(0.0) - low.min(0.0)).max(f32::EPSILON) / f32::from(u8::MAX);
            let zero = (-low / step).round() as u8;
            let room = &mut room.spare_capacity_mut()[..self.inputs];
            rounded.extend_from_slice(Quantize::new(row, room, 1.0 / step, zero).dispatch());
            steps.push(step);
            zeros.push(zero);
        }

        let mut room = Vec::with_capacity(rows * outputs);
        let products = Gemm::new().gemm_uninit(
            &mut room.spare_capacity_mut()[..rows * outputs],
            GemmInputA::Unpacked(Matrix::from_data([rows, self.inputs], &rounded[..])),
            GemmInputB::Packed(&self.weights),
            GemmUninitOptions { a_quant: Some(QuantParams { zero_point: &zeros }), ..Default::default() },
        );
        let mut output = Vec::with_capacity(rows * outputs);
        for (row, step) in products.expect("the shapes were checked at loading").chunks(outputs).zip(steps) {
            let terms = row.iter().zip(&self.scales).zip(&self.biases);
            output.extend(terms.map(|((product, scale), bias)| *product as f32 * step * scale + bias));
        }
        output
    }
}
