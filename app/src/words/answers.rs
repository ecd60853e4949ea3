//! What is said in and around an answer.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use waggle_core::chat::provider::Effort;
use waggle_core::named::NotShared;
use waggle_core::tool::Deed;
use waggle_markup::markdown::Alert;

use super::{Worded, decimal};
use crate::i18n::t;

impl Worded for Alert {
    fn worded(&self) -> String {
        match self {
            Self::Note => t!("alert-note"),
            Self::Tip => t!("alert-tip"),
            Self::Important => t!("alert-important"),
            Self::Warning => t!("alert-warning"),
            Self::Caution => t!("alert-caution"),
        }
    }
}

impl Worded for Effort {
    fn worded(&self) -> String {
        match self {
            Self::None => t!("off"),
            Self::Minimal => t!("effort-minimal"),
            Self::Low => t!("effort-low"),
            Self::Medium => t!("effort-medium"),
            Self::High => t!("effort-high"),
            Self::Xhigh => t!("effort-xhigh"),
            Self::Max => t!("effort-max"),
        }
    }
}

impl Worded for NotShared {
    fn worded(&self) -> String {
        t!("error-not-shared", name = self.0.as_str())
    }
}

/// `None` for those of which there is nothing to say but their number.
pub(crate) fn deed(deed: Deed, count: usize) -> Option<String> {
    Some(match deed {
        Deed::Read => t!("deed-read", count = count),
        Deed::Searched => t!("deed-searched", count = count),
        Deed::Changed => t!("deed-changed", count = count),
        Deed::Ran => t!("deed-ran", count = count),
        Deed::Browsed => t!("deed-browsed", count = count),
        Deed::Calculated => t!("deed-calculated", count = count),
        Deed::Charted => t!("deed-charted", count = count),
        Deed::Planned => t!("deed-planned"),
        Deed::Other => return None,
    })
}

pub(crate) fn time_of_day(at: Timestamp) -> String {
    TimeZone::system().to_datetime(at).strftime("%H:%M").to_string()
}

pub(crate) fn took(seconds: f32) -> String {
    match seconds.round() as u32 {
        ..10 => t!("took-seconds", amount = decimal(seconds.into())),
        whole @ ..120 => t!("took-seconds", amount = whole.to_string()),
        whole => t!("took-minutes", minutes = (whole / 60), seconds = (whole % 60)),
    }
}

/// To the cent, or to its first two digits.
pub(crate) fn dollars(amount: f64) -> String {
    let places = if amount > 0.0 { (1.0 - amount.log10().floor()).clamp(2.0, 6.0) as usize } else { 2 };
    t!("dollars", amount = format!("{amount:.places$}").replace('.', &t!("decimal-mark")))
}
