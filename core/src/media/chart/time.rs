//! Times on an axis, as seconds since 1970, and their ISO text.

use jiff::ToSpan;
use jiff::civil::{Date, DateTime};

use super::spec::Period;
use crate::media::table::date::civil;

/// With no more detail than one of them needs.
pub(crate) fn texts(times: &[f64]) -> Vec<String> {
    let all = |test: fn(DateTime) -> bool| times.iter().all(|time| test(civil(*time)));
    let format = if !all(|time| time.second() == 0) {
        "%Y-%m-%d %H:%M:%S"
    } else if !all(|time| time == time.start_of_day()) {
        "%Y-%m-%d %H:%M"
    } else if !all(|time| time.day() == 1) {
        "%Y-%m-%d"
    } else if !all(|time| time.month() == 1) {
        "%Y-%m"
    } else {
        "%Y"
    };
    times.iter().map(|time| civil(*time).strftime(format).to_string()).collect()
}

impl Period {
    pub(crate) fn start(self, date: Date) -> Date {
        match self {
            Self::Day => date,
            Self::Week => date.saturating_sub(date.weekday().to_monday_zero_offset().days()),
            Self::Month => date.first_of_month(),
            Self::Quarter => date.first_of_month().saturating_sub(((date.month() - 1) % 3).months()),
            Self::Year => date.first_of_year(),
        }
    }

    /// The start of the next one.
    pub(crate) fn after(self, start: Date) -> Date {
        start.saturating_add(match self {
            Self::Day => 1.day(),
            Self::Week => 1.week(),
            Self::Month => 1.month(),
            Self::Quarter => 3.months(),
            Self::Year => 1.year(),
        })
    }

    pub(crate) fn label(self, start: DateTime) -> String {
        match self {
            Self::Day | Self::Week => start.date().to_string(),
            Self::Month => start.strftime("%Y-%m").to_string(),
            Self::Quarter => format!("{} Q{}", start.year(), (start.month() + 2) / 3),
            Self::Year => start.year().to_string(),
        }
    }
}
