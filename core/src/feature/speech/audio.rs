//! Samples: mono, from -1 to 1.

use std::io::Read;
use std::ops::RangeInclusive;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler as _, SincInterpolationParameters, SincInterpolationType, WindowFunction};

/// What Whisper, the voice detector and the echo canceller work at, in hertz.
pub(crate) const RATE: u32 = 16_000;

const SUPPORTED_RATES: RangeInclusive<u32> = 4_000..=768_000;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Clip {
    pub samples: Vec<f32>,
    pub rate: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("a sample rate of {0} Hz is not supported")]
pub(crate) struct UnsupportedRate(u32);

/// Changes the rate of a stream that comes in pieces of any length.
pub(crate) struct Resampler {
    /// `None` between equal rates.
    filter: Option<Async<f32>>,
    pending: Vec<f32>,
}

impl Resampler {
    pub(crate) fn new(from: u32, to: u32) -> Result<Self, UnsupportedRate> {
        if let Some(rate) = [from, to].into_iter().find(|rate| !SUPPORTED_RATES.contains(rate)) {
            return Err(UnsupportedRate(rate));
        }
        let quality = SincInterpolationParameters {
            interpolation: SincInterpolationType::Linear,
            ..SincInterpolationParameters::new(96, WindowFunction::Blackman2)
        };
        let ratio = f64::from(to) / f64::from(from);
        let filter =
            (from != to).then(|| Async::new_sinc(ratio, 1.0, &quality, from as usize / 100, 1, FixedAsync::Input));
        Ok(Self { filter: filter.transpose().map_err(|_| UnsupportedRate(from))?, pending: Vec::new() })
    }

    /// Holds back less than 10 ms.
    pub(crate) fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        let Some(filter) = &mut self.filter else { return samples.to_vec() };
        self.pending.extend(samples);
        let (length, mut output) = (filter.input_frames_next(), Vec::new());
        let mut buffer = vec![0.0; filter.output_frames_max()];
        for block in take_blocks(&mut self.pending, length).chunks(length) {
            let room = buffer.len();
            // The lengths are the filter's own, so none of this fails.
            if let Ok(input) = InterleavedSlice::new(block, 1, length)
                && let Ok(mut target) = InterleavedSlice::new_mut(&mut buffer, 1, room)
                && let Ok((_, written)) = filter.process_into_buffer(&input, &mut target, None)
            {
                output.extend(&buffer[..written]);
            }
        }
        output
    }
}

impl Clip {
    /// Ends with a little silence, which pushes the last samples through the filter.
    pub(crate) fn at_rate(&self, rate: u32) -> Result<Vec<f32>, UnsupportedRate> {
        let mut resampler = Resampler::new(self.rate, rate)?;
        Ok([resampler.push(&self.samples), resampler.push(&vec![0.0; self.rate as usize / 40])].concat())
    }
}

/// Removes as many whole blocks from the front as there are.
pub(crate) fn take_blocks(pending: &mut Vec<f32>, length: usize) -> Vec<f32> {
    let rest = pending.split_off(pending.len() / length * length);
    std::mem::replace(pending, rest)
}

/// The mean of one moment's channels, whatever nonsense they hold.
pub(crate) fn mix(channels: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = channels.len() as f32;
    let mean = channels.sum::<f32>() / count;
    if mean.is_nan() { 0.0 } else { mean.clamp(-1.0, 1.0) }
}

pub(crate) fn is_silent(samples: &[f32]) -> bool {
    samples.iter().all(|sample| *sample == 0.0)
}

/// Relative to full scale, and no less than -100.
pub(crate) fn decibels(samples: &[f32]) -> f32 {
    let power = samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32;
    10.0 * power.max(1e-10).log10()
}

/// The next `count` samples of a WAV file. A program that streams one cannot know its length and overstates it,
/// so an early end is no error.
pub(crate) fn read_wav(reader: &mut hound::WavReader<impl Read>, count: usize) -> Result<Vec<f32>, hound::Error> {
    let format = reader.spec();
    let channels = usize::from(format.channels);
    let full_scale = 2_f32.powi(i32::from(format.bits_per_sample) - 1);
    let samples: Box<dyn Iterator<Item = hound::Result<f32>>> = match format.sample_format {
        hound::SampleFormat::Float => Box::new(reader.samples::<f32>()),
        hound::SampleFormat::Int => Box::new(reader.samples::<i32>().map(|sample| Ok(sample? as f32 / full_scale))),
    };
    let samples = samples.take(count.saturating_mul(channels)).take_while(|sample| !is_early_end(sample));
    Ok(samples.collect::<Result<Vec<_>, _>>()?.chunks(channels).map(|moment| mix(moment.iter().copied())).collect())
}

fn is_early_end(sample: &hound::Result<f32>) -> bool {
    use std::io::ErrorKind::{Other, UnexpectedEof};
    matches!(sample, Err(hound::Error::IoError(error)) if matches!(error.kind(), Other | UnexpectedEof))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(hertz: f32, rate: u32) -> Vec<f32> {
        (0..rate / 5).map(|index| (index as f32 * hertz * std::f32::consts::TAU / rate as f32).sin()).collect()
    }

    #[test]
    fn resampling_keeps_speech_and_drops_what_would_alias() {
        for (rate, hertz, is_kept) in [(8_000, 440.0, true), (44_100, 3e3, true), (48_000, 12e3, false)] {
            let mut resampler = Resampler::new(rate, RATE).unwrap();
            let output = Vec::from_iter(tone(hertz, rate).chunks(333).flat_map(|piece| resampler.push(piece)));
            assert!(output.len().abs_diff(RATE as usize / 5) < 200, "{rate}: {}", output.len());
            let level = decibels(&output[400..]);
            assert!(if is_kept { level > -4.0 } else { level < -50.0 }, "{rate}: {level}");
        }
        assert!(Resampler::new(0, RATE).is_err());
    }

    #[test]
    fn a_wav_file_is_mixed_down_and_may_end_early() {
        let sample_format = hound::SampleFormat::Int;
        let format = hound::WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 24, sample_format };
        let mut file = std::io::Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, format).unwrap();
        [1 << 22, 0, -1 << 22, -1 << 22, 1, 1].into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
        writer.finalize().unwrap();
        let cut = &file.get_ref()[..file.get_ref().len() - 6];
        assert_eq!(read_wav(&mut hound::WavReader::new(cut).unwrap(), usize::MAX).unwrap(), [0.25, -0.5]);
    }
}
