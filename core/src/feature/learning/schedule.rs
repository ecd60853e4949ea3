//! The plan as dates. They are never stored, so after missed days or with another target they are planned anew.

use jiff::civil::Date;

use super::{Course, Mastery, Reason};
use crate::base::clock::{days_after, days_between};
use crate::chat::Id;
use crate::chat::plan::Topic;

/// In days to learn on. With a far target, the plan rather ends early than drags.
const LONGEST_GAP: usize = 5;
/// With practice on fewer days, there is no pace to go by.
const FEWEST_DAYS_FOR_A_PACE: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Planned {
    pub day: Date,
    pub work: Work,
    pub topic: Id<Topic>,
}

/// In the order in which a day takes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// A new exercise, which can master the entry.
    Check,
    Begin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outlook {
    Unknown,
    Reached,
    /// With the day on which all would be mastered at the pace so far.
    NoTarget(Date),
    InReach(Date),
    Behind(Date),
}

impl Course {
    pub(super) fn planned(&self, last_begun: Option<Date>) -> Vec<Planned> {
        let next_day = |from: Date| self.goal.week.days_from(from.max(self.today)).next().unwrap_or(self.today);
        let (mut planned, mut new) = (Vec::new(), Vec::new());
        for topic in self.plan.leaves() {
            let check = |day| Planned { day, work: Work::Check, topic: topic.key };
            match self.reason(topic) {
                Reason::NotBegun if topic.task.is_pending() => new.push(topic.key),
                Reason::Placed(day) | Reason::Unproved(day) | Reason::Lapsed(day) => {
                    planned.push(check(next_day(days_after(day, 1))))
                }
                Reason::MayBeLuck(day) => planned.push(check(next_day(day))),
                // The rest is done, or is a matter of reviews.
                _ => {}
            }
        }
        // While the learner keeps to them, the dates count from the last entry that was begun, and so they stay.
        let kept = last_begun.map(|day| self.spread(day, new.len() + 1).split_off(1));
        let kept = kept.filter(|days| days.first().is_none_or(|first| *first >= self.today));
        let days = kept.unwrap_or_else(|| self.spread(next_day(self.today), new.len()));
        planned.extend(days.into_iter().zip(new).map(|(day, topic)| Planned { day, work: Work::Begin, topic }));
        planned.sort_by_key(|planned| (planned.day, planned.work));
        planned
    }

    /// Days for so many entries, the first of them on `first`. The last day before the target is left for checking.
    fn spread(&self, first: Date, count: usize) -> Vec<Date> {
        let days = [first].into_iter().chain(self.goal.week.days_from(days_after(first, 1)));
        let Some(target) = self.goal.target.filter(|target| *target >= self.today) else {
            return days.take(count).collect();
        };
        let days = Vec::from_iter(days.take_while(|day| *day <= target.max(first)).take(count * LONGEST_GAP + 1));
        let usable = days.len().saturating_sub(1).max(1);
        (0..count).map(|place| days[place * usable / count]).collect()
    }

    /// Due today, or else the next to come.
    pub fn next_step(&self) -> Option<(Planned, &Topic)> {
        let planned = self.schedule.first()?;
        Some((*planned, self.plan.by_key(planned.topic)?))
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        let (done, left) = self.halves();
        done as f32 / (done + left).max(1) as f32
    }

    /// Done and left. An entry that is being practised or fades is half done.
    fn halves(&self) -> (usize, usize) {
        let done = self.count(Mastery::Practising) + self.count(Mastery::Fading) + 2 * self.count(Mastery::Mastered);
        (done, 2 * self.plan.leaves().count() - done)
    }

    pub fn outlook(&self) -> Outlook {
        let (done, left) = self.halves();
        // What placement has shown took no time.
        let placed = self.plan.leaves().filter(|topic| matches!(self.reason(topic), Reason::Placed(_))).count();
        let first = match self.practice {
            _ if left == 0 && done > 0 => return Outlook::Reached,
            Some((first, FEWEST_DAYS_FOR_A_PACE..)) if done > placed => first,
            _ => return Outlook::Unknown,
        };
        let days_so_far = days_between(first, self.today).max(0) as usize + 1;
        let finish = days_after(self.today, (left * days_so_far).div_ceil(done - placed) as i64);
        match self.goal.target {
            None => Outlook::NoTarget(finish),
            Some(target) if finish <= target => Outlook::InReach(finish),
            Some(_) => Outlook::Behind(finish),
        }
    }
}
