//! What day it is for the user. Tests bring their own.

use std::fmt;
use std::sync::Arc;

use jiff::civil::Date;

#[derive(Clone)]
pub struct Clock(Arc<dyn Fn() -> Date + Send + Sync>);

impl Clock {
    pub fn new(today: impl Fn() -> Date + Send + Sync + 'static) -> Self {
        Self(Arc::new(today))
    }

    /// In the local time zone.
    pub fn system() -> Self {
        Self::new(|| jiff::ZonedDateTime::now().date())
    }

    pub fn today(&self) -> Date {
        self.0()
    }
}

/// Negative if `to` is the earlier one.
pub fn days_between(from: Date, to: Date) -> i64 {
    to.duration_since(from).as_hours() / 24
}

pub fn days_after(day: Date, days: i64) -> Date {
    day.saturating_add(jiff::SignedDuration::from_hours(days.saturating_mul(24)))
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Clock").field(&self.today()).finish()
    }
}

/// With slashes, nobody could tell the day from the month.
pub fn typed_date(text: &str) -> Option<Date> {
    ["%Y-%m-%d", "%d.%m.%Y"].into_iter().find_map(|format| Date::strptime(format, text.trim()).ok())
}
