//! Writing a learner's evidence, and grading it anew when a key turns out to be wrong. Every call blocks.

use super::lesson::Evidence;
use super::{Move, Played};
use crate::chat::learning::{Card, Deck, Exercise, Grader, Key, Lesson, Origin, Review, Step, Verdict};
use crate::chat::{Chat, Id};
use crate::feature::grading::Grade;
use crate::store::{Error, Store};

impl Played {
    /// Returns the step as the record has it: the learner may have overruled this very answer before.
    pub(crate) fn save(&self, store: &Store, chat: Id<Chat>) -> Result<Lesson, Error> {
        let deck = store.edit_cards(chat, &[self.card], |deck| self.add_to(deck))?;
        let differing = |verdict: Verdict| deck.review(verdict.review).filter(|it| it.is_right != verdict.is_right);
        let overruled = self.lesson.verdict().and_then(differing);
        let overruled = overruled.and_then(|review| self.lesson.play(Move::Overrule, review.id, review.day));
        Ok(overruled.map_or_else(|| self.lesson.clone(), |played| played.lesson))
    }

    pub(super) fn add_to(&self, deck: &mut Deck) {
        match &self.evidence {
            Some(Evidence::New(review)) => {
                let exercise = &self.lesson.attempt.exercise;
                match deck.cards.iter_mut().find(|card| card.id == self.card) {
                    None => deck.cards.push(Card { id: self.card, ..exercise.clone().into() }),
                    Some(card) if is_outdated_by(card, exercise) => card.exercise.clone_from(exercise),
                    Some(_) => {}
                }
                match deck.review_mut(review.id) {
                    None => deck.reviews.push(Review { card: self.card, ..review.clone() }),
                    // A regenerated response may judge otherwise.
                    Some(known) if known.by == Grader::Tutor => known.revise(review.is_right, review.by),
                    Some(_) => {}
                }
            }
            Some(Evidence::Overruled(verdict)) => {
                deck.review_mut(verdict.review)
                    .into_iter()
                    .for_each(|review| review.revise(verdict.is_right, verdict.by));
            }
            None => {}
        }
    }
}

/// The tutor has posed it again with another answer, or now teaches what was a placement question.
fn is_outdated_by(card: &Card, posed: &Exercise) -> bool {
    !card.is_corrected && card.exercise.answer() != posed.answer()
        || (card.exercise.origin, posed.origin) == (Origin::Placement, Origin::Lesson)
}

impl Lesson {
    /// With the answer that the learner has put right on its card, if any.
    pub(crate) fn with_correction(mut self, store: &Store, chat: Id<Chat>) -> Result<Self, Error> {
        let exercise = &mut self.attempt.exercise;
        let deck = store.edit_cards(chat, &[exercise.id()], |_| {})?;
        if let Some(card) = deck.cards.first().filter(|card| card.is_corrected)
            && let Some(corrected) = exercise.with_answer(card.exercise.answer())
        {
            *exercise = Exercise { solution: card.exercise.solution.clone(), ..corrected };
            self.attempt.wrong_answers = self.attempt.wrong_answers.min(wrong_in_a_row(&deck));
        }
        Ok(self)
    }
}

/// Returns whether the answer counts as right now, if there is such an answer.
pub(crate) fn overrule(
    store: &Store,
    chat: Id<Chat>,
    card: Id<Exercise>,
    id: Id<Review>,
) -> Result<Option<bool>, Error> {
    let turn =
        |deck: &mut Deck| deck.review_mut(id).into_iter().for_each(|it| it.revise(!it.is_right, Grader::Learner));
    Ok(store.edit_cards(chat, &[card], turn)?.review(id).map(|review| review.is_right))
}

/// It keeps its reviews.
pub(crate) fn edit_card(store: &Store, chat: Id<Chat>, edited: &Card) -> Result<(), Error> {
    store.edit_cards(chat, &[edited.id], |deck| replace(deck, edited)).map(drop)
}

/// The step that follows when the tutor puts the lesson's key right.
pub(crate) fn correct_key(store: &Store, chat: Id<Chat>, lesson: &Lesson, exercise: Exercise) -> Result<Lesson, Error> {
    let id = exercise.id();
    let correct = |deck: &mut Deck| {
        let Some(card) = deck.card(id).cloned() else { return };
        let corrected = card.exercise.with_answer(exercise.answer()).unwrap_or_else(|| exercise.clone());
        replace(deck, &Card { exercise: Exercise { solution: exercise.solution.clone(), ..corrected }, ..card });
    };
    let deck = store.edit_cards(chat, &[id], correct)?;
    let has_answered = lesson.attempt.wrong_answers > 0 || lesson.verdict().is_some();
    let is_solved =
        has_answered && deck.reviews.iter().rfind(|review| !review.is_void).is_some_and(|review| review.is_right);
    let mut attempt = lesson.attempt.clone();
    attempt.wrong_answers = if has_answered { wrong_in_a_row(&deck) } else { 0 };
    attempt.exercise = exercise;
    Ok(Lesson { step: Step::Corrected { is_solved }, attempt })
}

/// Of one card, up to now.
fn wrong_in_a_row(deck: &Deck) -> usize {
    deck.reviews.iter().rev().filter(|review| !review.is_void).take_while(|review| !review.is_right).count()
}

pub(super) fn replace(deck: &mut Deck, edited: &Card) {
    let Some(card) = deck.cards.iter_mut().find(|card| card.id == edited.id) else { return };
    let old = std::mem::replace(card, edited.clone());
    let is_correction = old.exercise.answer() != edited.exercise.answer();
    card.is_corrected = old.is_corrected || is_correction;
    // With another question too, the old answers were to the old one.
    if is_correction
        && old.exercise.question.trim() == edited.exercise.question.trim()
        && !is_reworded(&old.exercise, &edited.exercise)
    {
        regrade(&mut deck.reviews, edited);
    }
}

/// The same option is right, in other words.
fn is_reworded(old: &Exercise, new: &Exercise) -> bool {
    matches!((&old.key, &new.key), (Key::Choice { right: old, .. }, Key::Choice { right: new, .. }) if old == new)
}

/// What the learner has judged stays. What can no longer be judged counts for nothing, and neither do the further
/// tries of a day on which an answer was right after all.
fn regrade(reviews: &mut [Review], card: &Card) {
    let mut solved_on = None;
    for review in reviews.iter_mut().filter(|review| review.card == card.id) {
        match card.exercise.grade(&review.given) {
            _ if solved_on == Some(review.day) => review.is_void = true,
            _ if review.given.is_empty() || review.by == Grader::Learner => {}
            Grade::Right => {
                solved_on = (!review.is_right).then_some(review.day);
                review.revise(true, Grader::App);
            }
            Grade::Wrong => review.revise(false, Grader::App),
            // The tutor went by the sense of the words.
            _ if review.by == Grader::Tutor && matches!(card.exercise.key, Key::Text(_)) => {}
            Grade::WrongForm | Grade::Nearly(_) | Grade::Unsure => review.is_void = true,
        }
    }
}
