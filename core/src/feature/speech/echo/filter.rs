//! WebRTC's echo canceller. It subtracts the echo that it predicts, and then mutes what is left.

use sonora::high_pass_filter::HighPassFilter;
use sonora_aec3::block::Block;
use sonora_aec3::block_processor::BlockProcessor;
use sonora_aec3::config::EchoCanceller3Config;

use crate::feature::speech::audio::RATE;
use crate::feature::speech::listener::Sound;

pub(super) const BLOCK: usize = sonora_aec3::common::BLOCK_SIZE;
/// The canceller works with the numbers of 16-bit samples.
const FULL_SCALE: f32 = 32_768.0;
const SATURATED: f32 = 32_700.0;

pub(super) struct Filter {
    processor: BlockProcessor,
    high_pass: HighPassFilter,
}

impl Filter {
    pub(super) fn new() -> Self {
        Self {
            processor: BlockProcessor::new(&EchoCanceller3Config::default(), RATE as usize, 1, 1),
            high_pass: HighPassFilter::new(RATE as i32, 1),
        }
    }

    pub(super) fn played(&mut self, samples: &[f32]) {
        self.processor.buffer_render(&block(samples));
    }

    pub(super) fn clean(&mut self, samples: &[f32], sound: &mut Sound) {
        let mut channels = [samples.to_vec()];
        self.high_pass.process_channels(&mut channels);
        let (mut subtracted, mut muted) = (block(&channels[0]), block(&channels[0]));
        let is_saturated = samples.iter().any(|sample| sample.abs() * FULL_SCALE >= SATURATED);
        self.processor.process_capture(false, is_saturated, Some(&mut subtracted), &mut muted);
        sound.muted.extend(muted.view(0, 0).iter().map(|sample| sample / FULL_SCALE));
        sound.whole.extend(subtracted.view(0, 0).iter().map(|sample| sample / FULL_SCALE));
    }
}

fn block(samples: &[f32]) -> Block {
    let mut block = Block::new(1, 1);
    block.view_mut(0, 0).iter_mut().zip(samples).for_each(|(target, sample)| *target = sample * FULL_SCALE);
    block
}
