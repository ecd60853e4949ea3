//! How one goal stands, and changing it.

mod adding;
mod cards;
mod charts;
mod standing;

use iced::widget::{column, row, space, text};
use iced::{Element, Task};
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::{Command, Edit};
use waggle_core::learning::Course;
use waggle_widgets::{Icon, theme};

use self::cards::Cards;
use self::charts::Charts;
use super::Action;
use super::goal::fields::{self, Fields};
use crate::i18n::t;
use crate::window::{Context, parts};

pub(crate) struct Progress {
    pub chat: Id<Chat>,
    /// While the goal is being edited.
    fields: Option<Fields>,
    complaint: Option<String>,
    charts: Charts,
    cards: Cards,
}

#[derive(Debug, Clone)]
pub enum Message {
    EditGoal,
    CancelGoal,
    Fields(fields::Message),
    Charts(charts::Message),
    Cards(cards::Message),
    Done(Result<String, String>),
}

impl Progress {
    pub(crate) fn new(chat: Id<Chat>) -> Self {
        Self { chat, fields: None, complaint: None, charts: Charts::default(), cards: Cards::default() }
    }

    pub(crate) fn follow(&mut self, context: &Context) -> Task<Message> {
        let Some(course) = context.course(self.chat) else { return Task::none() };
        self.cards.follow(course);
        self.charts.draw(course, context).map(Message::Charts)
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let Some(course) = context.course(self.chat) else { return Action::Run(Task::none()) };
        let task = match (message, &mut self.fields) {
            (Message::EditGoal, _) => {
                self.fields = Some(Fields::new(course.goal.clone()));
                fields::focus()
            }
            (Message::Fields(fields::Message::Submit), Some(fields)) if fields.has_subject() => {
                match fields.goal(context.clock.today()) {
                    Ok(goal) => {
                        context.engine.send(Command::Edit(self.chat, Edit::Goal(goal)));
                        self.fields = None;
                    }
                    Err(complaint) => self.complaint = Some(complaint),
                }
                Task::none()
            }
            (Message::Fields(message), Some(fields)) => {
                self.complaint = None;
                fields.update(message);
                Task::none()
            }
            (Message::CancelGoal | Message::Fields(_), _) => {
                (self.fields, self.complaint) = (None, None);
                Task::none()
            }
            (Message::Charts(message), _) => self.charts.update(message, course),
            (Message::Cards(message), _) => self.cards.update(message, course, context),
            (Message::Done(outcome), _) => return Action::Tell(outcome),
        };
        Action::Run(task.map(super::Message::Progress))
    }

    pub(crate) fn view<'a>(&'a self, course: &'a Course) -> Element<'a, super::Message> {
        let has_work = course.due_count() > 0 || course.next_step().is_some();
        let title = parts::titled(&course.goal.subject, super::Message::ShowOverview)
            .push(parts::icon_button(Icon::Edit, t!("edit-goal"), super::Message::Progress(Message::EditGoal)))
            .push(parts::action(
                Icon::Calendar,
                t!("today"),
                has_work.then_some(super::Message::Today(Some(self.chat))),
            ))
            .push(parts::action(Icon::Play, t!("continue"), Some(super::Message::Open(self.chat))));
        let goal = self.fields.as_ref().map(|fields| {
            let save = fields.has_subject().then_some(Message::Fields(fields::Message::Submit));
            let buttons = row![
                space::horizontal(),
                parts::secondary(text(t!("cancel")), Some(Message::CancelGoal)),
                parts::primary(text(t!("save")), save),
            ];
            let fields = Element::from(fields.view()).map(Message::Fields);
            parts::card(column![fields, self.complaint.as_ref().map(parts::failure), buttons.spacing(theme::space::S)])
        });
        let charts = column(self.charts.views().map(|chart| chart.map(Message::Charts))).spacing(theme::space::L);
        let cards =
            column![goal, parts::card(standing::view(course)), charts, self.cards.view(course).map(Message::Cards)];
        parts::page(column![title, Element::from(cards.spacing(theme::space::L)).map(super::Message::Progress)])
    }
}

/// For a file that is saved from this page.
fn file_stem(what: &str, course: &Course) -> String {
    waggle_core::file::stem_for(&format!("{what} {}", course.goal.subject), what)
}
