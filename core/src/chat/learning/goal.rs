use jiff::civil::{Date, Weekday};
use serde::{Deserialize, Serialize};

use crate::base::clock::days_after;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goal {
    pub subject: String,
    /// In the learner's words. May be empty.
    pub level: String,
    pub target: Option<Date>,
    pub week: Week,
    /// How many cards of a list are met for the first time on one day, at most.
    pub new_per_day: usize,
}

/// The days to learn on, from Monday.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Week([bool; 7]);

impl Default for Goal {
    fn default() -> Self {
        Self { subject: String::new(), level: String::new(), target: None, week: Week::default(), new_per_day: 20 }
    }
}

impl Default for Week {
    fn default() -> Self {
        Self([true; 7])
    }
}

impl Week {
    /// A week with no day at all has them all.
    pub fn has(self, day: Weekday) -> bool {
        self.0[day.to_monday_zero_offset() as usize] || !self.0.contains(&true)
    }

    /// The last day stays.
    pub fn toggled(self, day: Weekday) -> Self {
        let mut days = self.0;
        days[day.to_monday_zero_offset() as usize] ^= true;
        if days.contains(&true) { Self(days) } else { self }
    }

    /// Beginning with `first`, if that is one.
    pub(crate) fn days_from(self, first: Date) -> impl Iterator<Item = Date> {
        (0..36_500).map(move |ahead| days_after(first, ahead)).filter(move |day| self.has(day.weekday()))
    }
}
