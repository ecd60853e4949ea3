//! Whether a voice has fallen, as it does at the end of a statement. One that hesitates stays level.

use super::audio::{RATE, decibels};

/// Pitch needs no higher rate, and costs a quarter.
const HALF_RATE: usize = RATE as usize / 2;
const STRETCH: usize = 3 * HALF_RATE;
const WINDOW: usize = HALF_RATE / 32;
/// In samples, for 400 to 60 Hz.
const PERIODS: std::ops::Range<usize> = HALF_RATE / 400..HALF_RATE / 60;
/// In decibels below the loudest window.
const QUIETEST: f32 = 24.0;
const LEAST_LIKENESS: f32 = 0.7;
/// The end is the lowest of this many voiced windows, since a voice may crack or be released upwards.
const END: usize = 6;
/// No more of the utterance than this share lies below its end.
const LOWEST_SHARE: f32 = 0.15;

pub(super) fn has_fallen(sound: &[f32]) -> bool {
    let halved = Vec::from_iter(sound.as_chunks().0.iter().map(|[one, other]| (one + other) / 2.0));
    let sound = &halved[halved.len().saturating_sub(STRETCH)..];
    let floor = sound.chunks(WINDOW).map(decibels).fold(f32::MIN, f32::max) - QUIETEST;
    let loud = sound.windows(WINDOW + PERIODS.end).step_by(WINDOW).filter(|it| decibels(&it[..WINDOW]) > floor);
    let periods = Vec::from_iter(loud.filter_map(period));
    let Some(end) = periods.last_chunk::<END>().and_then(|end| end.iter().max()) else { return false };
    let not_higher = periods.iter().filter(|period| *period >= end).count();
    not_higher as f32 <= LOWEST_SHARE * periods.len() as f32
}

/// The shortest shift at which the window is nearly most like itself. Its multiples are as alike.
fn period(sound: &[f32]) -> Option<usize> {
    let product = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
    let (window, energy) = (&sound[..WINDOW], product(&sound[..WINDOW], sound));
    let likeness = Vec::from_iter(PERIODS.map(|shift| {
        let shifted = &sound[shift..shift + WINDOW];
        product(window, shifted) / (energy * product(shifted, shifted)).sqrt()
    }));
    let best = likeness.iter().copied().fold(LEAST_LIKENESS, f32::max);
    let peak = likeness.windows(2).position(|pair| pair[0] >= (0.9 * best).max(LEAST_LIKENESS) && pair[0] >= pair[1]);
    Some(PERIODS.start + peak?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_voice_that_ends_low_has_fallen() {
        let sung = |first: f32, last: f32| {
            let mut phase = 0.0;
            let sound = (0..2 * RATE).map(|at| {
                phase += (first + (last - first) * (at as f32 / (2 * RATE) as f32).powi(6)) / RATE as f32;
                phase.fract() - 0.5
            });
            has_fallen(&Vec::from_iter(sound))
        };
        assert_eq!(
            [sung(210.0, 150.0), sung(120.0, 85.0), sung(120.0, 120.0), sung(180.0, 240.0)],
            [true, true, false, false]
        );
        assert!(!has_fallen(&[0.0; 8000]) && !has_fallen(&[]));
    }
}
