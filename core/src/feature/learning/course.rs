//! One goal as it stands: its plan and its cards.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::civil::Date;

use super::{Mastery, Planned, Reason};
use crate::base::clock::days_after;
use crate::chat::learning::{Card, Exercise, Goal, Origin, Trace, Tracked};
use crate::chat::plan::{Plan, Topic};
use crate::chat::{Chat, Entry, Id, branch};
use crate::store::{self, Store};

/// With all that is worked out from the cards at hand, so that showing it costs nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Course {
    pub chat: Id<Chat>,
    pub goal: Goal,
    pub plan: Plan,
    /// The day for which it was worked out.
    pub today: Date,
    /// Of the learner's last message.
    pub last_lesson: Option<Date>,
    /// By day.
    pub schedule: Vec<Planned>,
    pub(super) cards: Arc<[Tracked]>,
    /// Places in `cards`, the earliest first.
    by_due: Arc<[(Date, usize)]>,
    /// Those of the cards that have not been met yet.
    unseen: Arc<[usize]>,
    /// How many of them today still has room for.
    room: usize,
    own_reasons: HashMap<Id<Topic>, Reason>,
    tallies: HashMap<Id<Topic>, Tally>,
    last_topic: Option<Id<Topic>>,
    /// With anything practised, as far as the cards tell: the first such day, and their number.
    pub(super) practice: Option<(Date, usize)>,
}

/// How often cards were recalled or missed at their first try of a day.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    pub recalled: usize,
    pub missed: usize,
}

impl Course {
    pub(crate) fn new(chat: Id<Chat>, goal: Goal, branch: &[Entry], cards: Vec<Tracked>, today: Date) -> Self {
        let mut by_topic: HashMap<_, Vec<_>> = HashMap::new();
        let (mut by_due, mut unseen, mut met_today) = (Vec::new(), Vec::new(), 0);
        for (place, tracked) in cards.iter().enumerate() {
            by_topic.entry(tracked.card.exercise.topic).or_default().push(tracked);
            let origin = tracked.card.exercise.origin;
            met_today +=
                usize::from(origin == Origin::List && tracked.trace.as_ref().is_some_and(|it| it.first >= today));
            match &tracked.trace {
                _ if tracked.card.is_suspended || origin == Origin::Placement => {}
                Some(trace) => by_due.push((trace.due, place)),
                None => unseen.push(place),
            }
        }
        by_due.sort_unstable();
        let tally = |cards: &[&Tracked]| Tally {
            recalled: practised(cards.iter().copied()).map(|(_, trace)| trace.recalled).sum(),
            missed: practised(cards.iter().copied()).map(|(_, trace)| trace.missed).sum(),
        };
        let mut days = Vec::from_iter(practised(&cards).flat_map(|(_, trace)| [trace.first, trace.last]));
        days.sort_unstable();
        days.dedup();
        let begun =
            by_topic.values().filter_map(|cards| practised(cards.iter().copied()).map(|(_, it)| it.first).min());
        let last_begun = begun.max();

        let mut course = Self {
            chat,
            room: goal.new_per_day.saturating_sub(met_today),
            goal,
            plan: branch::plan(branch).cloned().unwrap_or_default(),
            today,
            last_lesson: branch::messages(branch).next_back().and_then(|message| message.day),
            schedule: Vec::new(),
            by_due: by_due.into(),
            unseen: unseen.into(),
            own_reasons: by_topic.iter().map(|(topic, cards)| (*topic, Reason::of(cards, today))).collect(),
            tallies: by_topic.iter().map(|(topic, cards)| (*topic, tally(cards))).collect(),
            last_topic: practised(&cards).max_by_key(|(_, trace)| trace.last).map(|(card, _)| card.exercise.topic),
            practice: days.first().map(|first| (*first, days.len())),
            cards: cards.into(),
        };
        course.schedule = course.planned(last_begun);
        course
    }

    /// Of all learning chats, in the order of the list. Blocks.
    pub fn all(store: &Store, today: Date) -> Result<Vec<Self>, store::Error> {
        let read = |chat: Id<Chat>, goal| {
            let (mut has_plan, mut has_message) = (false, false);
            let tail = store.tail_until(chat, move |entry| {
                has_plan |= entry.body.plan().is_some();
                has_message |= entry.body.message().is_some();
                has_plan && has_message
            })?;
            Ok(Self::new(chat, goal, &tail, store.cards(chat)?, today))
        };
        store.chats()?.into_iter().filter_map(|chat| Some(read(chat.id, chat.options.learning?))).collect()
    }

    pub fn cards(&self) -> impl ExactSizeIterator<Item = &Card> + DoubleEndedIterator {
        self.cards.iter().map(|tracked| &tracked.card)
    }

    pub fn tracked(&self) -> &[Tracked] {
        &self.cards
    }

    /// The newest are found soonest.
    pub fn card(&self, id: Id<Exercise>) -> Option<&Tracked> {
        self.cards.iter().rfind(|tracked| tracked.card.id == id)
    }

    pub fn reason(&self, topic: &Topic) -> Reason {
        let own = |topic: &Topic| self.own_reasons.get(&topic.key).copied().unwrap_or(Reason::NotBegun);
        Reason::of_subtasks(own(topic), &Vec::from_iter(self.plan.subtasks(topic).map(own)))
    }

    pub fn mastery(&self, topic: &Topic) -> Mastery {
        self.reason(topic).mastery()
    }

    /// Among the plan's leaves.
    pub fn count(&self, mastery: Mastery) -> usize {
        self.plan.leaves().filter(|topic| self.mastery(topic) == mastery).count()
    }

    pub fn last_practised(&self) -> Option<&Topic> {
        self.plan.by_key(self.last_topic?)
    }

    /// The longest overdue first, and then as many new ones as the day has room for.
    pub fn due(&self) -> impl Iterator<Item = (Date, &Card)> {
        let overdue = self.by_due.iter().copied().take_while(|(due, _)| *due <= self.today);
        let new = self.unseen.iter().take(self.room).map(|place| (Date::MAX, *place));
        overdue.chain(new).map(|(due, place)| (due, &self.cards[place].card))
    }

    pub fn due_count(&self) -> usize {
        self.due_by(self.today) + self.unseen.len().min(self.room)
    }

    fn due_by(&self, day: Date) -> usize {
        self.by_due.partition_point(|(due, _)| *due <= day)
    }

    /// The first day after today with a card to review.
    pub fn next_review(&self) -> Option<Date> {
        let has_new = self.unseen.len() > self.room && self.goal.new_per_day > 0;
        let due = self.by_due.get(self.due_by(self.today)).map(|(due, _)| *due);
        if has_new { Some(days_after(self.today, 1)) } else { due }
    }

    /// How many reviews fall due on each of the coming days. Today has the overdue ones too.
    pub fn load(&self, days: i64) -> Vec<(Date, usize)> {
        let on = |day| self.due_by(day) - if day == self.today { 0 } else { self.due_by(days_after(day, -1)) };
        (0..days).map(|ahead| days_after(self.today, ahead)).map(|day| (day, on(day))).collect()
    }

    /// For the plan's leaves, and for any other entry that has answers of its own. Last, with no entry, for the rest.
    pub fn tally(&self) -> Vec<(Option<&Topic>, Tally)> {
        let leaves = Vec::from_iter(self.plan.leaves().map(|topic| topic.key));
        let own = |topic: &Topic| self.tallies.get(&topic.key).copied().unwrap_or_default();
        let shown =
            self.plan.topics().iter().filter(|topic| leaves.contains(&topic.key) || own(topic) != Tally::default());
        let mut rest = Tally::default();
        for (_, tally) in self.tallies.iter().filter(|(topic, _)| self.plan.by_key(**topic).is_none()) {
            rest = Tally { recalled: rest.recalled + tally.recalled, missed: rest.missed + tally.missed };
        }
        shown.map(|topic| (Some(topic), own(topic))).chain((rest != Tally::default()).then_some((None, rest))).collect()
    }
}

impl Tracked {
    /// `None` for a card that is new, suspended or a placement question.
    pub fn due(&self) -> Option<Date> {
        let is_reviewed = !self.card.is_suspended && self.card.exercise.origin != Origin::Placement;
        self.trace.as_ref().filter(|_| is_reviewed).map(|trace| trace.due)
    }
}

/// Without placement questions.
pub(super) fn practised<'a>(
    cards: impl IntoIterator<Item = &'a Tracked>,
) -> impl Iterator<Item = (&'a Card, &'a Trace)> {
    let taught = cards.into_iter().filter(|tracked| tracked.card.exercise.origin != Origin::Placement);
    taught.filter_map(|tracked| Some((&tracked.card, tracked.trace.as_ref()?)))
}
