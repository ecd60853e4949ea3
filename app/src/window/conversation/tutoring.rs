//! What a learning chat offers between turns: the buttons of the open exercise, overruling, and a welcome back.

use iced::widget::{column, container, row, text};
use iced::{Center, Element, Fill};
use waggle_core::attachment::{Outgoing, Typed};
use waggle_core::chat::learning::{Card, Lesson, Step};
use waggle_core::chat::{Entry, Id};
use waggle_core::clock::days_between;
use waggle_core::engine::{Command, Revision};
use waggle_core::learning::{Course, Move};
use waggle_markup::markdown;
use waggle_widgets::embed::Control;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, style};

use super::{Action, Conversation, focus};
use crate::i18n::t;
use crate::window::{Context, exercise, parts};
use crate::words;

/// After a shorter break nobody needs reminding.
const DAYS_AWAY: i64 = 3;

#[derive(Debug, Clone)]
pub enum Message {
    Exercise(Move),
    Revise(Revision),
    /// With the next step of the plan.
    GoOn,
    Today,
    EditCard(Box<Card>),
}

impl Conversation {
    pub(super) fn update_tutoring(&mut self, message: Message, context: &Context) -> Action {
        let revision = match message {
            Message::Exercise(Move::Pick(index)) => {
                let option = self.open_exercise().and_then(|lesson| lesson.attempt.exercise.options().get(index));
                if let Some(text) = option.map(|option| markdown::plain(option)) {
                    self.post(Outgoing { text, typed: Typed::Picked(index), ..Outgoing::default() }, context);
                }
                return Action::Run(focus());
            }
            Message::GoOn if self.log.is_running() => return Action::Run(focus()),
            Message::GoOn => {
                let words = match context.course(self.id).and_then(Course::next_step) {
                    Some((_, topic)) => t!("go-on-with", topic = topic.task.title.as_str()),
                    None => t!("lets-go-on"),
                };
                return self.say(words, Default::default(), context);
            }
            Message::Today => return Action::Today,
            Message::EditCard(card) => return Action::EditCard(card),
            Message::Exercise(next) => Revision::Lesson(next),
            Message::Revise(revision) => revision,
        };
        context.engine.send(Command::Revise(self.id, revision));
        Action::Run(focus())
    }

    pub(super) fn open_exercise(&self) -> Option<&Lesson> {
        self.log.standing().lesson.as_ref().filter(|lesson| lesson.is_open() && !self.log.is_running())
    }

    /// On a verdict.
    pub(super) fn overrule_control(&self, entry: Id<Entry>, context: &Context) -> Option<Control<Message>> {
        let (card, verdict) = self.log.verdict_at(entry)?;
        let (icon, label) = exercise::overruling(context.course(self.id)?.card(card)?.is_right(verdict));
        let overrule = Message::Revise(Revision::Overrule(card, verdict.review));
        Some(Control::new(icon, label, (!self.log.is_running()).then_some(overrule)))
    }

    pub(super) fn tutoring_note<'a>(&'a self, context: &'a Context) -> Option<Element<'a, Message>> {
        let exercise = self.open_exercise().map(|lesson| exercise::buttons(lesson).map(Message::Exercise));
        let (welcome, correction) = (self.welcome(context), self.correction(context));
        let is_needed = exercise.is_some() || welcome.is_some() || correction.is_some();
        is_needed.then(|| column![welcome, correction, exercise].spacing(space::S).into())
    }

    /// Once the learner has seen the key, and may know better.
    fn correction<'a>(&self, context: &Context) -> Option<Element<'a, Message>> {
        let lesson = self.log.standing().lesson.as_ref().filter(|lesson| lesson.step == Step::Solution)?;
        let card = context.course(self.id)?.card(lesson.attempt.exercise.id())?.card.clone();
        Some(parts::action(Icon::Edit, t!("correct-key"), Some(Message::EditCard(card.into()))).into())
    }

    fn welcome<'a>(&self, context: &'a Context) -> Option<Element<'a, Message>> {
        let (course, today) = (context.course(self.id)?, context.clock.today());
        let days = Some(days_between(course.last_lesson?, today)).filter(|days| *days >= DAYS_AWAY)?;
        let facts = words::last_practised(course).into_iter().chain([t!("cards-due", count = course.due_count())]);
        let facts = Vec::from_iter(facts).join(" · ");
        let note = row![
            Icon::Cap.view().size(size::TITLE).style(style::text::accent),
            column![parts::heading(t!("welcome-back", days = days)), parts::hint(facts)].width(Fill),
            parts::secondary(text(t!("continue")), Some(Message::GoOn)),
            parts::primary(text(t!("today")), Some(Message::Today)),
        ];
        let note = container(note.spacing(space::M).align_y(Center));
        Some(note.padding([space::M, space::L]).style(style::container::attention).into())
    }
}
