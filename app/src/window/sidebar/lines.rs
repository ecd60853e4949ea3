//! One shelf's chats, under a heading for each period.

use jiff::tz::TimeZone;
use waggle_core::chat::Chat;

use super::Shelf;
use crate::i18n::t;

pub(super) enum Line {
    Heading(Period),
    Chat(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Period {
    Pinned,
    Today,
    Yesterday,
    Week,
    Month,
    Earlier,
}

pub(super) fn of(chats: &[Chat], shelf: &Shelf) -> Vec<Line> {
    let zone = TimeZone::system();
    let today = zone.to_datetime(jiff::Timestamp::now()).date();
    let (mut lines, mut last) = (Vec::new(), None);
    for (index, chat) in chats.iter().enumerate().filter(|(_, chat)| Shelf::of(chat) == *shelf) {
        let period = match today.duration_since(zone.to_datetime(chat.last_used()).date()).as_hours() / 24 {
            _ if chat.pinned => Period::Pinned,
            ..=0 => Period::Today,
            1 => Period::Yesterday,
            2..=7 => Period::Week,
            8..=30 => Period::Month,
            _ => Period::Earlier,
        };
        if last.replace(period) != Some(period) {
            lines.push(Line::Heading(period));
        }
        lines.push(Line::Chat(index));
    }
    lines
}

impl Period {
    pub(super) fn label(self) -> String {
        match self {
            Self::Pinned => t!("period-pinned"),
            Self::Today => t!("period-today"),
            Self::Yesterday => t!("period-yesterday"),
            Self::Week => t!("period-week"),
            Self::Month => t!("period-month"),
            Self::Earlier => t!("period-earlier"),
        }
    }
}
