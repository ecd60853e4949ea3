//! A learner's evidence: the exercises that were tried, and each answer to them.

use std::collections::HashSet;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Exercise;
use crate::chat::Id;

const LONGEST_ANSWER: usize = 200;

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

impl Review {
    pub(crate) fn new(
        id: Id<Self>,
        card: Id<Exercise>,
        day: Date,
        given: String,
        is_right: bool,
        is_aided: bool,
    ) -> Self {
        Self { id, card, day, given: given.chars().take(LONGEST_ANSWER).collect(), is_right, is_aided }
    }

    pub(crate) fn is_recall(&self) -> bool {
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

    pub(crate) fn reviews(&self) -> &[Review] {
        &self.reviews
    }

    pub(crate) fn card(&self, id: Id<Exercise>) -> Option<&Card> {
        self.cards.iter().find(|card| card.id == id)
    }

    pub fn review(&self, id: Id<Review>) -> Option<&Review> {
        self.reviews.iter().rfind(|review| review.id == id)
    }

    /// The card keeps its reviews.
    pub(crate) fn replace(&mut self, edited: &Card) {
        self.cards.iter_mut().filter(|card| card.id == edited.id).for_each(|card| card.clone_from(edited));
    }

    /// Adds what `other` has and this one lacks.
    pub(crate) fn merge(&mut self, other: &Self) {
        let cards: HashSet<_> = self.cards.iter().map(|card| card.id).collect();
        self.cards.extend(other.cards.iter().filter(|card| !cards.contains(&card.id)).cloned());
        let reviews: HashSet<_> = self.reviews.iter().map(|review| review.id).collect();
        self.reviews.extend(other.reviews.iter().filter(|review| !reviews.contains(&review.id)).cloned());
    }

    /// An exercise that comes again with another key has been corrected.
    pub(crate) fn add(&mut self, exercise: &Exercise, review: Review) {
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
}
