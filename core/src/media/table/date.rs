//! Dates as people write them: `2024-03-01`, `1.3.2024 14:00`, `3/1/24`, `Mar 1, 2024`, `März 2024`.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

pub(crate) const DAY: f64 = 86_400.0;
const EPOCH: DateTime = jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0);

const MONTHS: [&[&str]; 12] = [
    &["january", "januar"],
    &["february", "februar"],
    &["march", "märz", "mrz"],
    &["april"],
    &["may", "mai"],
    &["june", "juni"],
    &["july", "juli"],
    &["august"],
    &["september"],
    &["october", "oktober"],
    &["november"],
    &["december", "dezember"],
];

/// What a text means with the day before the month, and after it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Reading {
    day_first: Option<DateTime>,
    month_first: Option<DateTime>,
}

impl Reading {
    /// A time keeps the clock that it is written in; an offset after it is ignored.
    pub(crate) fn of(text: &str) -> Self {
        if !text.bytes().any(|byte| byte.is_ascii_digit()) || text.len() > 40 {
            return Self::default();
        }
        let clock = text.find(':').and_then(|colon| text[..colon].rfind([' ', 'T']));
        let (day, time) = match clock {
            Some(start) => (&text[..start], time(&text[start + 1..])),
            None => (text, Some(Time::midnight())),
        };
        let [day_first, month_first] = dates(day).map(|date| Some(date?.to_datetime(time?)));
        Self { day_first, month_first }
    }

    /// `None` also if it can be read in two ways.
    pub(crate) fn certain(self) -> Option<DateTime> {
        self.day_first.or(self.month_first).filter(|_| !self.is_ambiguous())
    }

    pub(super) fn in_order(self, is_day_first: bool) -> Option<DateTime> {
        if is_day_first { self.day_first } else { self.month_first }.or(self.certain())
    }

    /// `None` if it could have either order.
    pub(super) fn shows_day_first(self) -> Option<bool> {
        (self.day_first.is_some() != self.month_first.is_some()).then_some(self.day_first.is_some())
    }

    pub(super) fn is_ambiguous(self) -> bool {
        self.day_first.zip(self.month_first).is_some_and(|(a, b)| a != b)
    }
}

fn dates(text: &str) -> [Option<Date>; 2] {
    let (mut fields, mut count) = ([""; 4], 0);
    for (slot, field) in fields.iter_mut().zip(text.split([' ', '-', '/', '.', ',']).filter(|field| !field.is_empty()))
    {
        (*slot, count) = (field, count + 1);
    }
    let is_year = |field: &str| field.len() == 4 && field.bytes().all(|byte| byte.is_ascii_digit());
    let is_name = |field: &str| field.starts_with(char::is_alphabetic);
    let only = match fields[..count] {
        // With a point, these two would be decimal numbers.
        [year, month] | [month, year] if is_year(year) && (is_name(month) || !text.contains(['.', ','])) => {
            date(year, month, "1")
        }
        [month, year] if is_dotted_month(text) => date(year, month, "1"),
        [_] if is_compact(text) => date(&text[..4], &text[4..6], &text[6..]),
        [year, month, day] if is_year(year) => date(year, month, day),
        [month, day, year] if is_name(month) => date(year, month, day),
        [day, month, year] if is_name(month) || text.contains('.') => date(year, month, day),
        [first, second, year] => return [date(year, second, first), date(year, first, second)],
        _ => None,
    };
    [only; 2]
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year @ ..69) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    let month = month.parse().ok().or_else(|| {
        let start = Some(month.to_lowercase()).filter(|start| start.len() >= 3)?;
        (1..).zip(MONTHS).find(|(_, names)| names.iter().any(|name| name.starts_with(&start))).map(|found| found.0)
    })?;
    Date::new(year, month, day.parse().ok()?).ok()
}

fn time(text: &str) -> Option<Time> {
    let (clock, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(text.len()));
    let mut fields = clock.split(':').map(|field| field.parse::<i8>().ok());
    let (hour, minute, second) = (fields.next()??, fields.next()??, fields.next().unwrap_or(Some(0))?);
    let hour = match rest.trim().to_lowercase().as_str() {
        "am" => hour % 12,
        "pm" => hour % 12 + 12,
        _ => hour,
    };
    Time::new(hour, minute, second, 0).ok()
}

/// As in `03.2024`, which could be taken for a decimal number.
pub(super) fn is_dotted_month(text: &str) -> bool {
    let Some((month, year)) = text.split_once('.') else { return false };
    month.len() == 2 && month.parse().is_ok_and(|month: u8| (1..=12).contains(&month)) && super::number::is_year(year)
}

/// As in `20240301`, which could be taken for a number.
pub(super) fn is_compact(text: &str) -> bool {
    let is_digits = text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit());
    is_digits && super::number::is_year(&text[..4]) && date(&text[..4], &text[4..6], &text[6..]).is_some()
}

/// Two years in a row, as in `2009/10`, which could be taken for a month.
pub(crate) fn is_season(text: &str) -> bool {
    let Some((first, second)) = text.split_once(['/', '-', '–']) else { return false };
    first.len() == 4 && first.parse::<u16>().is_ok_and(|first| second == format!("{:02}", (first + 1) % 100))
}

/// Since 1970, on a clock without zones.
pub(crate) fn seconds(time: DateTime) -> f64 {
    time.duration_since(EPOCH).as_secs_f64()
}

pub(crate) fn civil(seconds: f64) -> DateTime {
    EPOCH.saturating_add(SignedDuration::from_secs(seconds as i64))
}
