//! Finding out whether the microphone hears the speaker at all. With headphones it does not.

use crate::feature::speech::audio::take_blocks;
use crate::feature::speech::listener::{FRAME, VoiceDetector};
use crate::feature::speech::turn::{Frames, milliseconds};

/// So much playback makes one trial. It is longer than an echo takes.
const TRIAL: Frames = milliseconds(600);
/// A trial with more frames of voice than this has heard something.
const STRAY_FRAMES: Frames = 1;
/// One may be the user's voice, but playback pauses for that before a second is over.
const TELLING_TRIALS: u8 = 2;

pub(super) struct Path {
    detector: VoiceDetector,
    pending: Vec<f32>,
    frames: Frames,
    voiced: Frames,
    /// Those in a row that have heard something.
    loud_trials: u8,
}

impl Default for Path {
    fn default() -> Self {
        Self {
            detector: VoiceDetector::default(),
            pending: Vec::new(),
            frames: 0,
            voiced: 0,
            loud_trials: TELLING_TRIALS,
        }
    }
}

impl Path {
    pub(super) fn is_open(&self) -> bool {
        self.loud_trials >= TELLING_TRIALS
    }

    /// It may hold the voice that made playback pause, which must not count as an echo of the next answer.
    pub(super) fn abandon_trial(&mut self) {
        (self.frames, self.voiced) = (0, 0);
    }

    /// Takes the microphone's samples as they come.
    pub(super) fn observe(&mut self, samples: &[f32], is_playing: bool) {
        self.pending.extend(samples.iter().map(|sample| sample.clamp(-1.0, 1.0)));
        for frame in take_blocks(&mut self.pending, FRAME).as_chunks().0 {
            let has_voice = self.detector.has_voice(frame);
            self.frames += Frames::from(is_playing);
            self.voiced += Frames::from(is_playing && has_voice);
            if self.frames == TRIAL {
                self.loud_trials = if self.voiced > STRAY_FRAMES { self.loud_trials.saturating_add(1) } else { 0 };
                (self.frames, self.voiced) = (0, 0);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::feature::speech::audio::RATE;
    use crate::feature::speech::echo::Canceller;
    use crate::feature::speech::voice::system;

    #[test]
    fn with_headphones_the_microphone_passes_untouched_until_they_are_unplugged() {
        let speech = system::speak(&"The old lighthouse stood on a rock. ".repeat(2), "en", Default::default());
        let speech = speech.unwrap().at_rate(RATE).unwrap();
        let mut canceller = Canceller::new(RATE).unwrap();
        let mut run = |blocks: std::ops::Range<usize>, gain: f32| {
            let changed = speech.chunks(128).take(blocks.end).skip(blocks.start).filter(|played| {
                canceller.played(played);
                let heard = Vec::from_iter(played.iter().map(|sample| sample * gain));
                canceller.clean(&heard).muted != heard
            });
            changed.count()
        };
        run(0..125, 0.0);
        assert_eq!(run(125..160, 0.3), 0);
        assert!(run(160..500, 0.3) > 50);
    }

    #[test]
    fn an_interruption_is_not_taken_for_an_echo_of_the_next_answer() {
        let speech = system::speak(&"The old lighthouse stood on a rock. ".repeat(2), "en", Default::default());
        let speech = speech.unwrap().at_rate(RATE).unwrap();
        let (sound, silence) = ([0.1; 128], [0.0; 128]);
        let mut canceller = Canceller::new(RATE).unwrap();
        let mut hears_echo = |played: &[f32], heard: &[f32]| {
            canceller.played(played);
            canceller.clean(heard);
            canceller.has_echo()
        };
        // A trial has 75 blocks, so the user's voice falls into two.
        for heard in [&silence[..]; 125].into_iter().chain(speech.chunks(128).skip(10).take(50)) {
            hears_echo(&sound, heard);
        }
        assert!((0..150).all(|_| !hears_echo(&silence, &silence)));
        assert!((0..150).all(|_| !hears_echo(&sound, &silence)));
    }
}
