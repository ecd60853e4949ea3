//! Taking what the speaker plays out of what the microphone hears.

mod filter;
mod path;

use super::audio::{RATE, Resampler, UnsupportedRate, is_silent, take_blocks};
use super::listener::Sound;
use filter::{BLOCK, Filter};
use path::Path;

/// In seconds. Once the speaker has been silent this long there is no echo, and the canceller rests.
const REST_AFTER: f64 = 2.0;
/// In seconds. Longer than the gap between two sentences.
const PAUSE: f64 = 1.0;
/// In seconds. Streams that have drifted further apart are left to the canceller to match anew.
const LARGEST_LEAD: f64 = 0.1;

/// Both streams must come without gaps, silence included: the canceller finds the delay between them.
pub(crate) struct Canceller {
    filter: Filter,
    speaker_rate: u32,
    resampler: Resampler,
    played: Vec<f32>,
    captured: Vec<f32>,
    /// In seconds.
    silent_for: f64,
    /// How many seconds more of the speaker than of the microphone were skipped at rest.
    lead: f64,
    path: Path,
}

impl Canceller {
    pub(crate) fn new(speaker_rate: u32) -> Result<Self, UnsupportedRate> {
        Ok(Self {
            filter: Filter::new(),
            speaker_rate,
            resampler: Resampler::new(speaker_rate, RATE)?,
            played: Vec::new(),
            captured: Vec::new(),
            silent_for: 0.0,
            lead: 0.0,
            path: Path::default(),
        })
    }

    /// Takes samples at the speaker's rate.
    pub(crate) fn played(&mut self, samples: &[f32]) {
        let seconds = samples.len() as f64 / f64::from(self.speaker_rate);
        self.silent_for = if is_silent(samples) { self.silent_for + seconds } else { 0.0 };
        if self.silent_for > REST_AFTER {
            self.lead += seconds;
            return;
        }
        self.realign();
        self.played.extend(self.resampler.push(samples));
        take_blocks(&mut self.played, BLOCK).chunks(BLOCK).for_each(|block| self.filter.played(block));
    }

    /// Whether the microphone may hear the speaker.
    pub(crate) fn has_echo(&self) -> bool {
        self.path.is_open()
    }

    pub(crate) fn clean(&mut self, samples: &[f32]) -> Sound {
        self.path.observe(samples, self.silent_for == 0.0);
        if self.silent_for > PAUSE {
            self.path.abandon_trial();
        }
        if self.silent_for > REST_AFTER {
            self.lead -= samples.len() as f64 / f64::from(RATE);
            return Sound::plain(samples);
        }
        self.captured.extend(samples);
        let captured = take_blocks(&mut self.captured, BLOCK);
        let mut cleaned = Sound::default();
        captured.chunks(BLOCK).for_each(|block| self.filter.clean(block, &mut cleaned));
        // Having found no echo, the canceller assumes one, and mutes whoever talks over the speaker.
        if self.has_echo() { cleaned } else { Sound::plain(&captured) }
    }

    /// Makes up for what one stream lost more than the other, so that the delay that was learnt still holds.
    fn realign(&mut self) {
        let lead = std::mem::take(&mut self.lead);
        if lead.abs() <= LARGEST_LEAD {
            let stream = if lead > 0.0 { &mut self.played } else { &mut self.captured };
            stream.resize(stream.len() + (lead.abs() * f64::from(RATE)).round() as usize, 0.0);
        }
    }
}
