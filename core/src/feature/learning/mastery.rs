//! Where an entry of the plan stands, and why.

use jiff::civil::Date;

use crate::chat::learning::{Origin, Trace, Tracked};

/// That all the right answers were guesses: two picks among four options, or four between two.
const MOST_LUCK: f32 = 1.0 / 16.0;
/// With so many cards from a list, an entry is judged by those.
const FEWEST_OF_A_LIST: usize = 5;
const KNOWN_SHARE: f32 = 0.8;
/// A card of a list is known once it was recalled on so many days in a row.
const KNOWN_STREAK: usize = 2;
/// The chance of recall below which mastery fades.
const LEAST_RECALL: f32 = 0.8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mastery {
    New,
    Practising,
    Fading,
    Mastered,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    NotBegun,
    /// A placement question was answered right on that day.
    Placed(Date),
    /// No new exercise has been solved since the day on which it was begun.
    Unproved(Date),
    /// Nor since that day's mistake or help.
    Lapsed(Date),
    /// Only by picking among few options, last on that day.
    MayBeLuck(Date),
    Proved(Date),
    /// Of a list's cards.
    Learning {
        known: usize,
        total: usize,
    },
    Known {
        known: usize,
        total: usize,
    },
    /// With the chance of recall.
    Fading {
        percent: u8,
    },
    Subtasks {
        least: Mastery,
        mastered: usize,
        total: usize,
    },
}

impl Reason {
    /// `cards` are those of one entry, in the order in which they were added.
    pub(super) fn of(cards: &[&Tracked], today: Date) -> Self {
        let active = || cards.iter().filter(|tracked| !tracked.card.is_suspended);
        let listed = Vec::from_iter(active().filter(|tracked| tracked.card.exercise.origin == Origin::List));
        let reason = if listed.len() >= FEWEST_OF_A_LIST { of_list(&listed) } else { of_exercises(cards) };

        let reviewed = active().filter(|tracked| tracked.card.exercise.origin != Origin::Placement);
        let chances = Vec::from_iter(reviewed.filter_map(|tracked| Some(tracked.trace.as_ref()?.recall(today))));
        // Each word of a list has to be known, but any one exercise shows a skill.
        let recall = match reason {
            Self::Known { .. } => chances.iter().sum::<f32>() / chances.len() as f32,
            _ => chances.into_iter().reduce(f32::max).unwrap_or(1.0),
        };
        if reason.mastery() == Mastery::Mastered && recall < LEAST_RECALL {
            return Self::Fading { percent: (recall * 100.0) as u8 };
        }
        reason
    }

    /// An entry with subtasks is mastered when they all are.
    pub(super) fn of_subtasks(own: Self, subtasks: &[Self]) -> Self {
        let each = || subtasks.iter().map(|reason| reason.mastery());
        let least = match each().min() {
            None => return own,
            Some(Mastery::New) if each().chain([own.mastery()]).any(|it| it > Mastery::New) => Mastery::Practising,
            Some(least) => least,
        };
        Self::Subtasks { least, mastered: each().filter(|it| *it == Mastery::Mastered).count(), total: subtasks.len() }
    }

    pub fn mastery(self) -> Mastery {
        match self {
            Self::NotBegun => Mastery::New,
            Self::Placed(_) | Self::Unproved(_) | Self::Lapsed(_) | Self::MayBeLuck(_) | Self::Learning { .. } => {
                Mastery::Practising
            }
            Self::Fading { .. } => Mastery::Fading,
            Self::Proved(_) | Self::Known { .. } => Mastery::Mastered,
            Self::Subtasks { least, .. } => least,
        }
    }
}

fn of_list(cards: &[&&Tracked]) -> Reason {
    let traces = || cards.iter().filter_map(|tracked| tracked.trace.as_ref());
    let (known, total) = (traces().filter(|trace| trace.streak >= KNOWN_STREAK).count(), cards.len());
    if traces().next().is_none() {
        Reason::NotBegun
    } else if known as f32 >= KNOWN_SHARE * total as f32 {
        Reason::Known { known, total }
    } else {
        Reason::Learning { known, total }
    }
}

/// The proof is exercises that were right at first sight, after the first day and after the last lapse.
fn of_exercises(cards: &[&Tracked]) -> Reason {
    // Not knowing what has not been taught is no lapse.
    let counts =
        |(tracked, trace): &(&Tracked, &Trace)| tracked.card.exercise.origin != Origin::Placement || trace.was_known;
    let tried =
        Vec::from_iter(cards.iter().filter_map(|tracked| Some((*tracked, tracked.trace.as_ref()?))).filter(counts));
    let Some(begun) = tried.first().map(|(_, trace)| trace.first) else { return Reason::NotBegun };
    let lapse = tried.iter().filter_map(|(_, trace)| trace.lapse).max();

    let (mut luck, mut last_proof) = (1.0, None);
    for (tracked, trace) in &tried {
        if trace.was_known && trace.first > begun && Some(trace.first) > lapse {
            let options = tracked.card.exercise.options().len();
            luck *= if options == 0 { 0.0 } else { 1.0 / options as f32 };
            last_proof = Some(trace.first);
            if luck <= MOST_LUCK {
                return Reason::Proved(trace.first);
            }
        }
    }
    match (last_proof, lapse) {
        (Some(day), _) => Reason::MayBeLuck(day),
        (None, Some(day)) => Reason::Lapsed(day),
        _ if tried.iter().all(|(tracked, _)| tracked.card.exercise.origin == Origin::Placement) => {
            Reason::Placed(begun)
        }
        _ => Reason::Unproved(begun),
    }
}
