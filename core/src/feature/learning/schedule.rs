//! What follows from a learner's evidence: when each card is due, and what is mastered.
//!
//! Neither is stored. Both are worked out from the reviews in the order in which they were made, and a review that is
//! dated before an earlier one counts as made on the same day, so a clock that is set back gains and loses nothing.

use std::collections::HashSet;
use std::sync::LazyLock;

use fsrs::FSRS;
use jiff::civil::Date;

use crate::base::clock::{days_after, days_between};
use crate::chat::Id;
use crate::chat::learning::{Deck, Exercise};
use crate::chat::plan::Topic;

/// A card is due when the chance of recalling it has fallen to this.
const RETENTION: f32 = 0.9;

static SCHEDULER: LazyLock<FSRS> = LazyLock::new(FSRS::default);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mastery {
    New,
    Practising,
    Mastered,
}

impl Deck {
    /// By FSRS, from the card's first review of each day: Good if that was right and unaided, else Again.
    pub(crate) fn due(&self, card: Id<Exercise>) -> Option<Date> {
        let (mut memory, mut last, mut due) = (None, None, None);
        for review in self.reviews().iter().filter(|review| review.card == card) {
            if Some(review.day) > last {
                let elapsed = last.map_or(0, |last| days_between(last, review.day));
                let next = SCHEDULER.next_states(memory, RETENTION, elapsed.try_into().ok()?).ok()?;
                let state = if review.is_recall() { next.good } else { next.again };
                (memory, last) = (Some(state.memory), Some(review.day));
                due = Some(days_after(review.day, state.interval.round().clamp(1.0, 36_500.0) as i64));
            }
        }
        due
    }

    /// Mastered by an unaided right answer to an exercise never seen before, on a later day than the topic's first
    /// practice and with no mistake or help earlier that day. A mistake or help afterwards takes it back.
    pub(crate) fn mastery(&self, topic: Id<Topic>) -> Mastery {
        let cards: HashSet<_> =
            self.cards().iter().filter(|card| card.exercise.topic == topic).map(|card| card.id).collect();
        let mut reviews = self.reviews().iter().filter(|review| cards.contains(&review.card)).peekable();
        let Some(first_day) = reviews.peek().map(|first| first.day) else { return Mastery::New };

        let (mut mastery, mut today, mut last_lapse, mut seen) = (Mastery::Practising, first_day, None, HashSet::new());
        for review in reviews {
            today = today.max(review.day);
            let is_fresh = seen.insert(review.card);
            if !review.is_recall() {
                (mastery, last_lapse) = (Mastery::Practising, Some(today));
            } else if is_fresh && today > first_day && last_lapse != Some(today) {
                mastery = Mastery::Mastered;
            }
        }
        mastery
    }
}
