//! Dates as people write them: `2024-03-01`, `1.3.2024 14:00`, `3/1/24`, `Mar 1, 2024`, `März 2024`.

use jiff::civil::{Date, DateTime, Time};

use super::{Column, Hints, quoted};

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

    fn is_ambiguous(self) -> bool {
        self.day_first.zip(self.month_first).is_some_and(|(a, b)| a != b)
    }
}

fn dates(text: &str) -> [Option<Date>; 2] {
    let fields: Vec<_> = text.split([' ', '-', '/', '.', ',']).filter(|field| !field.is_empty()).take(4).collect();
    let is_year = |field: &str| field.len() == 4 && field.bytes().all(|byte| byte.is_ascii_digit());
    let is_name = |field: &str| field.starts_with(char::is_alphabetic);
    let only = match *fields.as_slice() {
        // With a point, these two would be decimal numbers.
        [year, month] | [month, year] if is_year(year) && (is_name(month) || !text.contains(['.', ','])) => {
            date(year, month, "1")
        }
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

impl Column<'_> {
    /// One for each row. Whether `01/02/2024` is in January follows from the rest of the column.
    pub(crate) fn dates(self, hints: Hints) -> Result<Vec<Option<DateTime>>, String> {
        let readings: Vec<_> = (0..self.table.row_count()).map(|row| Reading::of(&self.text(row))).collect();
        let mut is_day_first = true;
        if let Some(row) = readings.iter().position(|reading| reading.is_ambiguous()) {
            let telling = readings.iter().filter(|it| it.day_first.is_some() != it.month_first.is_some());
            let mut telling = telling.map(|it| it.day_first.is_some());
            let shown = telling.next().filter(|first| telling.all(|other| other == *first));
            is_day_first = shown.or(hints.day_first).ok_or_else(|| {
                let (name, cell) = (quoted(self.name), self.cite(row));
                format!(
                    "In {name}, the order of day and month is unclear ({cell}). Set source.day_first to true or false."
                )
            })?;
        }
        let date = |it: &Reading| if is_day_first { it.day_first } else { it.month_first }.or(it.certain());
        Ok(readings.iter().map(date).collect())
    }
}
