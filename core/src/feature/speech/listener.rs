//! Cutting sound into frames, telling voice from noise, and keeping what may still have to be recognised.

use std::collections::VecDeque;
use std::ops::Range;

use earshot::Detector;

use super::audio::{decibels, take_blocks};
use super::turn::{Frames, Turn};

pub(super) const FRAME: usize = 256;
const VOICE_SCORE: f32 = 0.5;
/// In decibels. The detector ignores loudness, and would take a steady hum or the remains of an echo for a voice,
/// so a voice must also stand out from the room.
const VOICE_MARGIN: f32 = 6.0;
const QUIETEST_ROOM: f32 = -64.0;
/// For each frame. The room's level drops at once, and rises too slowly for a word to count.
const ROOM_RISE: f32 = 0.1;

/// Muting an echo also takes the beginning of a word that is said over it. So a voice is looked for in `muted`, and
/// recognised in `whole`.
#[derive(Default)]
pub(crate) struct Sound {
    pub muted: Vec<f32>,
    /// Of the same length.
    pub whole: Vec<f32>,
}

#[derive(Default)]
pub(crate) struct VoiceDetector {
    detector: Box<Detector>,
    /// In decibels above `QUIETEST_ROOM`.
    room: f32,
}

#[derive(Default)]
pub(crate) struct Listener {
    detector: VoiceDetector,
    pending: Sound,
    /// Muted, and whole.
    tape: VecDeque<[[f32; FRAME]; 2]>,
    tape_start: Frames,
}

/// Turns sound into the readings of a level meter.
#[derive(Default)]
pub(crate) struct Meter {
    pending: Vec<f32>,
    shown: f32,
}

impl Sound {
    pub(crate) fn plain(samples: &[f32]) -> Self {
        Self { muted: samples.to_vec(), whole: samples.to_vec() }
    }
}

impl VoiceDetector {
    pub(super) fn has_voice(&mut self, frame: &[f32; FRAME]) -> bool {
        let level = (decibels(frame) - QUIETEST_ROOM).max(0.0);
        self.room = level.min(self.room + ROOM_RISE);
        self.detector.predict_f32(frame) > VOICE_SCORE && level > self.room + VOICE_MARGIN
    }
}

impl Listener {
    pub(crate) fn hear(&mut self, sound: &Sound, turn: &mut Turn) {
        while self.tape_start < turn.needs_sound_from() && self.tape.pop_front().is_some() {
            self.tape_start += 1;
        }
        let [muted, whole] =
            [(&mut self.pending.muted, &sound.muted), (&mut self.pending.whole, &sound.whole)].map(|(pending, new)| {
                pending.extend(new.iter().map(|sample| sample.clamp(-1.0, 1.0)));
                take_blocks(pending, FRAME)
            });
        for (muted, whole) in muted.as_chunks().0.iter().zip(whole.as_chunks().0) {
            self.tape.push_back([*muted, *whole]);
            turn.hear(self.detector.has_voice(muted));
        }
    }

    /// Before the voice, it stays muted, or the speaker's words would be taken for the user's.
    pub(crate) fn sound(&self, span: Range<Frames>, turn: &Turn) -> Vec<f32> {
        let frames = (self.tape_start..).zip(&self.tape).filter(|(number, _)| span.contains(number));
        frames
            .flat_map(|(number, [muted, whole])| if number < turn.earliest_voice() { *muted } else { *whole })
            .collect()
    }
}

impl Meter {
    /// 80 ms.
    const WINDOW: usize = 5 * FRAME;
    const DECIBELS: Range<f32> = -60.0..-10.0;
    const VISIBLE_CHANGE: f32 = 0.06;

    pub(crate) fn read(&mut self, samples: &[f32]) -> Option<f32> {
        self.pending.extend(samples);
        let window = Some(take_blocks(&mut self.pending, Self::WINDOW)).filter(|window| !window.is_empty())?;
        let Range { start, end } = Self::DECIBELS;
        let level = ((decibels(&window) - start) / (end - start)).clamp(0.0, 1.0);
        let has_changed = (level - self.shown).abs() >= Self::VISIBLE_CHANGE || (level == 0.0 && self.shown > 0.0);
        has_changed.then(|| {
            self.shown = level;
            level
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::feature::speech::turn::Purpose;

    #[test]
    fn silence_is_not_kept() {
        let (mut listener, mut turn) = (Listener::default(), Turn::new(Purpose::Dictation));
        (0..200).for_each(|_| listener.hear(&Sound::plain(&[0.0; 320]), &mut turn));
        assert!(listener.sound(0..Frames::MAX, &turn).len() < 16_000);
    }

    #[test]
    fn the_meter_reports_only_changes() {
        let mut meter = Meter::default();
        let sound = [0.0, 0.1, 0.101, 0.0, 0.0].into_iter().flat_map(|amplitude| [[amplitude; 128]; 10]);
        assert_eq!(Vec::from_iter(sound.filter_map(|piece| Some((meter.read(&piece)? * 10.0).round()))), [8.0, 0.0]);
    }
}
