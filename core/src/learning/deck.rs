//! A learner's evidence, and what follows from it: when each card is due, and what is mastered.
//!
//! Neither is stored. Both are worked out from the reviews in the order in which they were made, and a review that is
//! dated before an earlier one counts as made on the same day, so a clock that is set back gains and loses nothing.

use std::collections::HashSet;
use std::sync::LazyLock;

use fsrs::FSRS;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Exercise;
use crate::chat::Id;
use crate::chat::plan::Topic;
use crate::clock::{days_after, days_between};

/// A card is due when the chance of recalling it has fallen to this.
const RETENTION: f32 = 0.9;
const LONGEST_ANSWER: usize = 200;

static SCHEDULER: LazyLock<FSRS> = LazyLock::new(FSRS::default);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Deck {
    cards: Vec<Card>,
    reviews: Vec<Review>,
}

/// An exercise that the learner has tried.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub id: Id<Exercise>,
    pub exercise: Exercise,
    #[serde(default)]
    pub is_suspended: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub id: Id<Review>,
    pub card: Id<Exercise>,
    pub day: Date,
    /// Its beginning. Empty where the learner asked for help.
    pub given: String,
    pub is_right: bool,
    /// By a hint, the solution, or an earlier wrong answer.
    pub is_aided: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mastery {
    New,
    Practising,
    Mastered,
}

impl Review {
    pub(super) fn new(
        id: Id<Self>,
        card: Id<Exercise>,
        day: Date,
        given: String,
        is_right: bool,
        is_aided: bool,
    ) -> Self {
        Self { id, card, day, given: given.chars().take(LONGEST_ANSWER).collect(), is_right, is_aided }
    }

    pub fn is_recall(&self) -> bool {
        self.is_right && !self.is_aided
    }
}

impl Deck {
    pub fn is_empty(&self) -> bool {
        self.cards.is_empty()
    }

    pub fn cards(&self) -> &[Card] {
        &self.cards
    }

    pub fn reviews(&self) -> &[Review] {
        &self.reviews
    }

    pub fn card(&self, id: Id<Exercise>) -> Option<&Card> {
        self.cards.iter().find(|card| card.id == id)
    }

    pub fn review(&self, id: Id<Review>) -> Option<&Review> {
        self.reviews.iter().rfind(|review| review.id == id)
    }

    /// The card keeps its reviews.
    pub fn replace(&mut self, edited: &Card) {
        self.cards.iter_mut().filter(|card| card.id == edited.id).for_each(|card| card.clone_from(edited));
    }

    /// Adds what `other` has and this one lacks.
    pub fn merge(&mut self, other: &Self) {
        let cards: HashSet<_> = self.cards.iter().map(|card| card.id).collect();
        self.cards.extend(other.cards.iter().filter(|card| !cards.contains(&card.id)).cloned());
        let reviews: HashSet<_> = self.reviews.iter().map(|review| review.id).collect();
        self.reviews.extend(other.reviews.iter().filter(|review| !reviews.contains(&review.id)).cloned());
    }

    /// An exercise that comes again with another key has been corrected.
    pub(super) fn add(&mut self, exercise: &Exercise, review: Review) {
        let card = Card { id: review.card, exercise: exercise.clone(), is_suspended: false };
        if let Some(known) =
            self.cards.iter_mut().find(|known| known.id == card.id && known.exercise.answer() != exercise.answer())
        {
            known.exercise.clone_from(exercise);
        }
        self.merge(&Self { cards: vec![card], reviews: vec![review] });
    }

    pub(crate) fn overrule(&mut self, id: Id<Review>, is_right: bool) {
        self.reviews.iter_mut().filter(|review| review.id == id).for_each(|review| review.is_right = is_right);
    }

    /// By FSRS, from the card's first review of each day: Good if that was right and unaided, else Again.
    pub fn due(&self, card: Id<Exercise>) -> Option<Date> {
        let (mut memory, mut last, mut due) = (None, None, None);
        for review in self.reviews.iter().filter(|review| review.card == card) {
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
    pub fn mastery(&self, topic: Id<Topic>) -> Mastery {
        let cards: HashSet<_> =
            self.cards.iter().filter(|card| card.exercise.topic == topic).map(|card| card.id).collect();
        let mut reviews = self.reviews.iter().filter(|review| cards.contains(&review.card)).peekable();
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
