//! One sitting of reviews.

use std::collections::VecDeque;

use jiff::civil::Date;

use super::{Course, Move, Played};
use crate::chat::learning::{Card, Lesson, Step};
use crate::chat::{Chat, Id};

/// A missed card comes back after so many others.
const CARDS_BETWEEN: usize = 4;

#[derive(Debug)]
pub struct Queue {
    /// The first is the one that shows.
    waiting: VecDeque<Waiting>,
    lesson: Option<Lesson>,
    pub total: usize,
    /// At their first showing.
    pub recalled: usize,
}

#[derive(Debug)]
struct Waiting {
    chat: Id<Chat>,
    card: Card,
    was_missed: bool,
}

impl Queue {
    /// The longest overdue first, and the new ones last.
    pub fn new<'a>(courses: impl IntoIterator<Item = &'a Course>) -> Self {
        let due = courses.into_iter().flat_map(|course| course.due().map(|(due, card)| (due, course.chat, card)));
        let mut due = Vec::from_iter(due);
        due.sort_by_key(|(due, ..)| *due);
        let waiting =
            due.iter().map(|(_, chat, card)| Waiting { chat: *chat, card: (*card).clone(), was_missed: false });
        let mut queue = Self { waiting: waiting.collect(), lesson: None, total: due.len(), recalled: 0 };
        queue.pose();
        queue
    }

    /// `None` when all are done.
    pub fn current(&self) -> Option<(Id<Chat>, &Card, &Lesson)> {
        let (waiting, lesson) = self.waiting.front().zip(self.lesson.as_ref())?;
        Some((waiting.chat, &waiting.card, lesson))
    }

    pub fn done(&self) -> usize {
        self.total - self.waiting.len()
    }

    /// What is to be put on record. `None` if the move means nothing, or the app cannot judge it.
    pub fn play(&mut self, next: Move, today: Date) -> Option<(Id<Chat>, Played)> {
        let (chat, card, lesson) = self.current()?;
        let played = Played { card: card.id, ..lesson.play(next, Id::random(), today)? };
        // With no tutor to ask, a reply is an answer.
        self.lesson.insert(played.lesson.clone()).attempt.is_guided = false;
        Some((chat, played))
    }

    /// Shows the card anew, as it has been edited.
    pub fn replace(&mut self, card: Card) {
        if let Some(waiting) = self.waiting.front_mut() {
            waiting.card = card;
        }
        self.pose();
    }

    pub fn advance(&mut self) {
        let Some((waiting, lesson)) = self.waiting.pop_front().zip(self.lesson.take()) else { return };
        if lesson.is_recall() {
            self.recalled += usize::from(!waiting.was_missed);
        } else if lesson.step != Step::Skipped {
            self.waiting.insert(self.waiting.len().min(CARDS_BETWEEN), Waiting { was_missed: true, ..waiting });
        }
        self.pose();
    }

    fn pose(&mut self) {
        self.lesson = self.waiting.front().map(|waiting| Lesson::pose(waiting.card.exercise.clone().shuffled()));
    }
}
