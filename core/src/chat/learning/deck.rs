//! A learner's evidence: cards, and each answer to them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Exercise, Review, is_default};
use crate::chat::Id;

/// All of a chat's cards, or the few that are being changed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Deck {
    pub cards: Vec<Card>,
    /// Those of one card are in the order in which they were made.
    pub reviews: Vec<Review>,
}

/// An exercise that the learner has tried, or one from a list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub id: Id<Exercise>,
    pub exercise: Exercise,
    #[serde(default)]
    pub is_suspended: bool,
    /// Its answer has been put right, and holds against any other that the exercise comes with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_corrected: bool,
}

impl From<Exercise> for Card {
    fn from(exercise: Exercise) -> Self {
        Self { id: exercise.id(), exercise, is_suspended: false, is_corrected: false }
    }
}

impl Deck {
    pub(crate) fn is_empty(&self) -> bool {
        self.cards.is_empty()
    }

    pub(crate) fn card(&self, id: Id<Exercise>) -> Option<&Card> {
        self.cards.iter().find(|card| card.id == id)
    }

    pub(crate) fn review(&self, id: Id<Review>) -> Option<&Review> {
        self.reviews.iter().find(|review| review.id == id)
    }

    pub(crate) fn review_mut(&mut self, id: Id<Review>) -> Option<&mut Review> {
        self.reviews.iter_mut().find(|review| review.id == id)
    }

    /// Adds what `other` has and this one lacks.
    pub(crate) fn merge(&mut self, other: &Self) {
        let mut cards: HashSet<_> = self.cards.iter().map(|card| card.id).collect();
        self.cards.extend(other.cards.iter().filter(|card| cards.insert(card.id)).cloned());
        let mut reviews: HashSet<_> = self.reviews.iter().map(|review| review.id).collect();
        self.reviews.extend(other.reviews.iter().filter(|review| reviews.insert(review.id)).cloned());
    }

    pub(crate) fn ids(&self) -> Vec<Id<Exercise>> {
        self.cards.iter().map(|card| card.id).collect()
    }
}
