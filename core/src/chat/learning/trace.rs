//! What a card's reviews come to. It is stored with the card, so that no page has to read the reviews.

use std::sync::LazyLock;

use fsrs::{FSRS, FSRS6_DEFAULT_DECAY, MemoryState};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Card, Rating, Review, Verdict, is_default};
use crate::base::clock::{days_after, days_between};
use crate::chat::Id;

/// A card is due when the chance of recalling it has fallen to this.
const RETENTION: f32 = 0.9;

static SCHEDULER: LazyLock<FSRS> = LazyLock::new(FSRS::default);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tracked {
    /// Among the chat's cards, by when it was added.
    pub(crate) place: usize,
    pub card: Card,
    /// `None` before its first review.
    pub(crate) trace: Option<Trace>,
    /// Whether each answer that was overruled or graded anew is right now.
    #[serde(default, skip_serializing_if = "is_default")]
    revised: Vec<(Id<Review>, bool)>,
}

/// Only the first review of a day moves the schedule. One that is dated before an earlier one counts as made on the
/// same day, so a clock that is set back gains nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trace {
    pub first: Date,
    pub last: Date,
    pub due: Date,
    stability: f32,
    /// The very first answer was right, with no help.
    pub was_known: bool,
    /// Of the last wrong answer, hint or solution.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lapse: Option<Date>,
    /// The last wrong answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mistake: Option<String>,
    /// In days.
    pub recalled: usize,
    pub missed: usize,
    pub streak: usize,
}

impl Tracked {
    pub(crate) fn new(place: usize, card: Card, reviews: &[Review]) -> Self {
        let revised = reviews.iter().filter(|review| review.is_revised).map(|review| (review.id, review.is_right));
        Self { place, card, trace: Trace::of(reviews), revised: revised.collect() }
    }

    /// As it stands now.
    pub fn is_right(&self, verdict: Verdict) -> bool {
        self.revised.iter().find(|(id, _)| *id == verdict.review).map_or(verdict.is_right, |(_, is_right)| *is_right)
    }
}

impl Trace {
    fn of(reviews: &[Review]) -> Option<Self> {
        let mut reviews = reviews.iter().filter(|review| !review.is_void).peekable();
        let first = reviews.peek()?;
        let mut trace = Self {
            first: first.day,
            last: first.day,
            due: first.day,
            stability: 0.0,
            was_known: first.is_right && !first.is_aided,
            lapse: None,
            mistake: None,
            recalled: 0,
            missed: 0,
            streak: 0,
        };
        let mut memory = None;
        for review in reviews {
            if memory.is_none() || review.day > trace.last {
                memory = Some(trace.begin_day(review, memory)?);
            }
            if review.rating() == Rating::Again {
                trace.lapse = Some(trace.last);
                trace.mistake =
                    (!review.is_right && !review.given.is_empty()).then(|| review.given.clone()).or(trace.mistake);
            }
        }
        Some(trace)
    }

    fn begin_day(&mut self, review: &Review, memory: Option<MemoryState>) -> Option<MemoryState> {
        let next =
            SCHEDULER.next_states(memory, RETENTION, days_between(self.last, review.day).try_into().ok()?).ok()?;
        let state = match review.rating() {
            Rating::Again => next.again,
            Rating::Hard => next.hard,
            Rating::Good => next.good,
            Rating::Easy => next.easy,
        };
        if review.rating() == Rating::Again {
            (self.missed, self.streak) = (self.missed + 1, 0);
        } else {
            (self.recalled, self.streak) = (self.recalled + 1, self.streak + 1);
        }
        (self.last, self.stability) = (review.day, state.memory.stability);
        self.due = days_after(review.day, state.interval.round().clamp(1.0, 36_500.0) as i64);
        Some(state.memory)
    }

    /// The chance of it, from 0 to 1.
    pub(crate) fn recall(&self, today: Date) -> f32 {
        // The difficulty has no part in it.
        let memory = MemoryState { stability: self.stability, difficulty: 0.0 };
        fsrs::current_retrievability(memory, days_between(self.last, today).max(0) as f32, FSRS6_DEFAULT_DECAY)
    }
}
