//! The range of an axis, and round places to mark on it.

use std::f64::consts::{FRAC_PI_2, PI};

use jiff::civil::Date;

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::Ranged;

use super::numeral::{self, Numerals};
use crate::media::chart::time;
use crate::media::chart::words::Words;
use crate::media::table::date::{self, DAY};

const HOUR: f64 = 3_600.0;
const CLOCK_STEPS: [f64; 12] =
    [1.0, 5.0, 15.0, 30.0, 60.0, 300.0, 900.0, 1_800.0, HOUR, 3.0 * HOUR, 6.0 * HOUR, 12.0 * HOUR];
const DAY_STEPS: [f64; 4] = [DAY, 2.0 * DAY, 7.0 * DAY, 14.0 * DAY];
const MONTH: f64 = 30.44 * DAY;
/// 5 January 1970, so that weeks are marked on Mondays.
const FIRST_MONDAY: f64 = 4.0 * DAY;

pub(crate) struct Scale {
    pub from: f64,
    pub to: f64,
    is_log: bool,
    /// A label may have two lines.
    pub ticks: Vec<(f64, Vec<String>)>,
}

/// The first of 1, 2, 5, 10, 20 and so on that is no smaller.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10f64.powi(least.log10().floor() as i32);
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|step| *step >= least * 0.999).unwrap_or(10.0 * power)
}

impl Scale {
    /// From 0 at the start of the axis to 1 at its end.
    pub(crate) fn share(&self, value: f64) -> f64 {
        if self.is_log {
            (value.max(self.from) / self.from).ln() / (self.to / self.from).ln()
        } else {
            (value - self.from) / (self.to - self.from)
        }
    }

    /// Of values above zero.
    pub(crate) fn logarithmic((from, to): (f64, f64), intervals: usize) -> Self {
        let (from, to) = (from.max(1e-100), to.max(from * 1.1).max(1e-99));
        // plotters gives the powers of ten, and as many of the values between them as there is room for.
        let mut places = LogCoord::from((from..to).log_scale()).key_points(intervals);
        if places.len() < 4 {
            let powers = from.log10().floor() as i32..=to.log10().ceil() as i32;
            places = powers.flat_map(|power| [1.0, 2.0, 5.0].map(|factor| factor * 10f64.powi(power))).collect();
        }
        places.retain(|place| (from..=to).contains(place));
        if places.len() < 2 {
            return Self { is_log: true, ..Self::exact((from, to), intervals.min(5), false) };
        }
        let places = Vec::from_iter(places.iter().copied().step_by(places.len().div_ceil(intervals + 2)));
        let labels = numeral::apart(&places).into_iter().map(|label| vec![label]);
        Self { from, to, is_log: true, ticks: places.into_iter().zip(labels).collect() }
    }

    /// For a scale of numbers.
    pub(super) fn worded(mut self, words: Words, unit: &str) -> Self {
        self.ticks.iter_mut().flat_map(|(_, lines)| lines).for_each(|line| *line = words.number(line, unit));
        self
    }

    /// For a scale of times.
    pub(super) fn dated(mut self, words: Words) -> Self {
        self.ticks.iter_mut().flat_map(|(_, lines)| lines).for_each(|line| *line = words.date(line));
        self
    }

    /// Widened to the next ticks, unless that would leave most of an interval empty.
    /// `is_whole` keeps ticks off fractions.
    pub(crate) fn rounded(extent: (f64, f64), intervals: usize, is_whole: bool) -> Self {
        let (from, to) = spread(extent);
        let step = step(to - from, intervals, is_whole);
        let outwards = |steps: f64| match steps - steps.floor() {
            ..1e-9 => steps.floor(),
            ..0.3 => steps + 0.1,
            _ => steps.ceil(),
        };
        Self::marked(-outwards(-from / step) * step, outwards(to / step) * step, step)
    }

    pub(crate) fn exact(extent: (f64, f64), intervals: usize, is_whole: bool) -> Self {
        let (from, to) = spread(extent);
        Self::marked(from, to, step(to - from, intervals, is_whole))
    }

    fn marked(from: f64, to: f64, step: f64) -> Self {
        let numerals = Numerals::for_ticks(from.abs().max(to.abs()), step);
        Self {
            is_log: false,
            from,
            to,
            ticks: multiples(from, to, step).map(|tick| (tick, vec![numerals.write(tick)])).collect(),
        }
    }

    /// In multiples of π, if the range was given so.
    pub(crate) fn angles((from, to): (f64, f64), intervals: usize) -> Option<Self> {
        let is_angle = |end: f64| {
            (end / FRAC_PI_2 - (end / FRAC_PI_2).round()).abs() < 0.004 && (end == 0.0 || end.fract() != 0.0)
        };
        if !(is_angle(from) && is_angle(to) && to - from > 1.0 && from.abs() < 100.0) {
            return None;
        }
        let mut steps = (0..8).map(|power| PI / 4.0 * f64::from(1 << power));
        let step = steps.find(|step| (to - from) / step <= intervals as f64 + 0.1)?;
        let label = |angle: f64| {
            let quarters = (angle / PI * 4.0).round() as i32;
            let (count, below) = [(4, ""), (2, "/2")]
                .into_iter()
                .find(|(unit, _)| quarters % unit == 0)
                .map_or((quarters, "/4"), |(unit, below)| (quarters / unit, below));
            match count {
                0 => "0".into(),
                1 => format!("π{below}"),
                -1 => format!("−π{below}"),
                _ => format!("{count}π{below}").replace('-', "−"),
            }
        };
        let ticks = multiples(from - 0.007, to + 0.007, step).map(|tick| (tick, vec![label(tick)])).collect();
        Some(Self { is_log: false, from, to, ticks })
    }

    /// Ticks are never finer than the data's own times.
    pub(crate) fn times(times: &[f64], (from, to): (f64, f64), intervals: usize) -> Self {
        if from == to {
            return Self { is_log: false, from: from - 1.0, to: to + 1.0, ticks: vec![(from, time::texts(&[from]))] };
        }
        let is_daily = times.iter().all(|time| time % DAY == 0.0);
        let finest = match times.iter().map(|time| date::civil(*time)) {
            _ if !is_daily => 1.0,
            dates if dates.clone().all(|date| date.day_of_year() == 1) => 12.0 * MONTH,
            dates if dates.clone().all(|date| date.day() == 1) => MONTH,
            _ => DAY,
        };
        let least = ((to - from) / intervals as f64).max(finest);
        let places: Vec<_> = match CLOCK_STEPS.into_iter().chain(DAY_STEPS).find(|step| *step >= least) {
            Some(step) => multiples(from - FIRST_MONDAY, to - FIRST_MONDAY, step).map(|it| it + FIRST_MONDAY).collect(),
            None => {
                let months = [1.0, 2.0, 3.0, 6.0].into_iter().find(|months| months * MONTH >= least);
                let month =
                    |time: f64| f64::from(date::civil(time).year()) * 12.0 + f64::from(date::civil(time).month() - 1);
                let start = |month: f64| Date::new((month / 12.0) as i16, (month % 12.0) as i8 + 1, 1).ok();
                let step = months.unwrap_or_else(|| 12.0 * round_step(least / MONTH / 12.0).max(1.0));
                let starts = multiples(month(from), month(to), step).filter_map(start);
                starts.map(|date| date::seconds(date.into())).filter(|time| *time >= from).collect()
            }
        };
        // Under a time of day goes its date, once.
        let mut last_date = String::new();
        let lines = time::texts(&places).into_iter().map(|text| match text.split_once(' ') {
            Some((date, clock)) if date == std::mem::replace(&mut last_date, date.into()) => vec![clock.into()],
            Some((date, clock)) => vec![clock.into(), date.into()],
            None => vec![text],
        });
        Self { is_log: false, from, to, ticks: places.iter().copied().zip(lines).collect() }
    }
}

/// Gives a range to values that are all the same, as far as an axis can tell.
fn spread((low, high): (f64, f64)) -> (f64, f64) {
    match low.abs().max(high.abs()) {
        ..1e-280 => (0.0, 1.0),
        size if high - low < size * 1e-11 => (low - size / 10.0, high + size / 10.0),
        _ => (low, high),
    }
}

fn step(length: f64, intervals: usize, is_whole: bool) -> f64 {
    round_step(length / intervals as f64).max(if is_whole { 1.0 } else { 0.0 })
}

fn multiples(from: f64, to: f64, step: f64) -> impl Iterator<Item = f64> {
    ((from / step - 1e-4).ceil() as i64..=(to / step + 1e-4).floor() as i64).map(move |index| index as f64 * step)
}
