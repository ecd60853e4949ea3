//! One goal as it stands: its plan, its evidence and its prospects.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::Mastery;
use crate::base::clock::{days_after, days_between};
use crate::chat::learning::Card;
use crate::chat::learning::Deck;
use crate::chat::learning::Exercise;
use crate::chat::learning::Goal;
use crate::chat::plan::{Plan, Topic};
use crate::chat::{Chat, Entry, Id, branch};
use crate::store::{self, Store};

/// With all that is worked out from the deck at hand, so that showing it costs nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    pub chat: Id<Chat>,
    pub goal: Goal,
    pub plan: Plan,
    pub deck: Deck,
    /// Of the learner's last message.
    pub last_lesson: Option<Date>,
    due: HashMap<Id<Exercise>, Date>,
    mastery: HashMap<Id<Topic>, Mastery>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    /// Nothing has been practised, so there is no pace to go by.
    Unknown,
    Reached,
    /// With the day on which all would be mastered at the pace so far.
    NoTarget(Date),
    InReach(Date),
    Behind(Date),
}

impl Course {
    pub(crate) fn new(chat: Id<Chat>, goal: Goal, branch: &[Entry], deck: Deck) -> Self {
        let plan = branch::plan(branch).cloned().unwrap_or_default();
        let due = deck.cards().iter().filter_map(|card| Some((card.id, deck.due(card.id)?))).collect();
        let mastery = plan.topics().iter().map(|topic| (topic.key, deck.mastery(topic.key))).collect();
        let last_lesson = branch::messages(branch).next_back().and_then(|message| message.day);
        Self { chat, goal, plan, deck, last_lesson, due, mastery }
    }

    /// Of all learning chats, in the order of the list. Blocks.
    pub fn all(store: &Store) -> Result<Vec<Self>, store::Error> {
        let read = |chat: Id<Chat>, goal| {
            let (mut has_plan, mut has_message) = (false, false);
            let tail = store.tail_until(chat, move |entry| {
                has_plan |= entry.body.plan().is_some();
                has_message |= entry.body.message().is_some();
                has_plan && has_message
            })?;
            Ok(Self::new(chat, goal, &tail, store.deck(chat)?))
        };
        store.chats()?.into_iter().filter_map(|chat| Some(read(chat.id, chat.options.learning?))).collect()
    }

    /// An entry with subtasks is mastered when they all are.
    pub fn mastery(&self, topic: &Topic) -> Mastery {
        let own = |topic: &Topic| self.mastery.get(&topic.key).copied().unwrap_or(Mastery::New);
        let parts = || self.plan.subtasks(topic).map(own);
        match parts().min() {
            None => own(topic),
            Some(Mastery::New) if parts().chain([own(topic)]).any(|part| part > Mastery::New) => Mastery::Practising,
            Some(least) => least,
        }
    }

    /// Among the plan's leaves.
    pub fn count(&self, mastery: Mastery) -> usize {
        self.plan.leaves().filter(|topic| self.mastery(topic) == mastery).count()
    }

    /// `None` for a suspended card.
    pub fn due_date(&self, card: &Card) -> Option<Date> {
        self.due.get(&card.id).copied().filter(|_| !card.is_suspended)
    }

    pub fn due(&self, today: Date) -> impl Iterator<Item = &Card> {
        self.deck.cards().iter().filter(move |card| self.due_date(card).is_some_and(|due| due <= today))
    }

    /// How many cards fall due on each of the coming days. Today has the overdue ones too.
    pub fn load(&self, today: Date, days: i64) -> Vec<(Date, usize)> {
        let dates = || self.deck.cards().iter().filter_map(|card| self.due_date(card));
        let coming = (0..days).map(|ahead| days_after(today, ahead));
        coming.map(|day| (day, dates().filter(|due| today.max(*due) == day).count())).collect()
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        let (done, left) = self.halves();
        done as f32 / (done + left).max(1) as f32
    }

    /// Done and left. An entry that is being practised is half done.
    fn halves(&self) -> (usize, usize) {
        let done = self.count(Mastery::Practising) + 2 * self.count(Mastery::Mastered);
        (done, 2 * self.plan.leaves().count() - done)
    }

    pub fn outlook(&self, today: Date) -> Outlook {
        let (halves_done, halves_left) = self.halves();
        let Some(first) = self.deck.reviews().first().filter(|_| halves_done > 0) else { return Outlook::Unknown };
        let days_so_far = days_between(first.day, today).max(0) as usize + 1;
        let finish = days_after(today, (halves_left * days_so_far).div_ceil(halves_done) as i64);
        match self.goal.target {
            _ if halves_left == 0 => Outlook::Reached,
            None => Outlook::NoTarget(finish),
            Some(target) if finish <= target => Outlook::InReach(finish),
            Some(_) => Outlook::Behind(finish),
        }
    }

    /// For each of the plan's leaves: its title, and how often a card was recalled or missed at its first try of a day.
    pub fn tally(&self) -> Vec<(&str, usize, usize)> {
        let topics: HashMap<_, _> = self.deck.cards().iter().map(|card| (card.id, card.exercise.topic)).collect();
        let mut tried = HashSet::new();
        let first_tries: Vec<_> =
            self.deck.reviews().iter().filter(|review| tried.insert((review.card, review.day))).collect();
        let count = |topic: &Topic, is_recall| {
            let on_topic = first_tries.iter().filter(|review| topics.get(&review.card) == Some(&topic.key));
            on_topic.filter(|review| review.is_recall() == is_recall).count()
        };
        self.plan.leaves().map(|topic| (topic.task.title.as_str(), count(topic, true), count(topic, false))).collect()
    }
}
