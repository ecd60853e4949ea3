//! What a goal consists of, as it is typed.

use iced::widget::{self, Column, column, operation, row, text};
use iced::{Fill, Task};
use jiff::civil::{Date, Weekday};
use waggle_core::chat::learning::Goal;
use waggle_widgets::focus::Standing;
use waggle_widgets::style;
use waggle_widgets::theme::{size, space};

use crate::i18n::t;
use crate::window::parts;

const SUBJECT: widget::Id = widget::Id::new("subject");

pub(crate) struct Fields {
    goal: Goal,
    target: String,
    new_per_day: String,
}

#[derive(Debug, Clone)]
pub enum Message {
    Subject(String),
    Level(String),
    Target(String),
    Day(Weekday),
    NewPerDay(String),
    Submit,
}

pub(crate) fn focus<T>() -> Task<T> {
    operation::focus(SUBJECT)
}

impl Default for Fields {
    fn default() -> Self {
        Self::new(Goal::default())
    }
}

impl Fields {
    pub(crate) fn new(goal: Goal) -> Self {
        Self {
            target: goal.target.map(|day| day.to_string()).unwrap_or_default(),
            new_per_day: goal.new_per_day.to_string(),
            goal,
        }
    }

    pub(crate) fn update(&mut self, message: Message) {
        match message {
            Message::Subject(subject) => self.goal.subject = subject,
            Message::Level(level) => self.goal.level = level,
            Message::Target(target) => self.target = target,
            Message::Day(day) => self.goal.week = self.goal.week.toggled(day),
            Message::NewPerDay(count) => self.new_per_day = count,
            Message::Submit => {}
        }
    }

    pub(crate) fn has_subject(&self) -> bool {
        !self.goal.subject.trim().is_empty()
    }

    /// Or what is wrong with it. A target that has passed may stay.
    pub(crate) fn goal(&self, today: Date) -> Result<Goal, String> {
        let target = waggle_core::clock::typed_date(&self.target)
            .filter(|target| *target >= today || Some(*target) == self.goal.target);
        if target.is_none() && !self.target.trim().is_empty() {
            return Err(t!("error-target-date"));
        }
        let new_per_day = self.new_per_day.trim().parse().map_err(|_| t!("error-new-per-day"))?;
        let (subject, level) = (self.goal.subject.trim().into(), self.goal.level.trim().into());
        Ok(Goal { subject, level, target, new_per_day, week: self.goal.week })
    }

    pub(crate) fn view(&self) -> Column<'_, Message> {
        let field = |placeholder: String, value, on_input: fn(String) -> Message| {
            parts::field(&placeholder, value, on_input).on_submit(Message::Submit)
        };
        let days = Weekday::Monday.cycle_forward().take(7).map(|day| {
            let label = text(t!("weekday", day = day.to_monday_one_offset())).size(size::SMALL);
            parts::primary(label, Some(Message::Day(day)))
                .style(style::button::choice(self.goal.week.has(day)))
                .standing(Standing::Tick(self.goal.week.has(day)))
                .into()
        });
        let details = row![
            parts::named(t!("level"), field(t!("level-placeholder"), &self.goal.level, Message::Level)).width(Fill),
            parts::named(t!("target-date"), field(t!("date-placeholder"), &self.target, Message::Target)).width(190),
        ];
        let rhythm = row![
            parts::named(t!("days-to-learn"), row(days).spacing(space::XS).wrap()).width(Fill),
            parts::named(t!("new-per-day"), field(String::new(), &self.new_per_day, Message::NewPerDay)).width(190),
        ];
        let subject = field(t!("subject-placeholder"), &self.goal.subject, Message::Subject).id(SUBJECT);
        column![parts::named(t!("subject"), subject), details.spacing(space::M), rhythm.spacing(space::M)]
            .spacing(space::L)
    }
}
