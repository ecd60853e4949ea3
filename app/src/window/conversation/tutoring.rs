//! What a learning chat offers between turns: the buttons of the open exercise, overruling, and a welcome back.

use iced::widget::{column, container, row, text};
use iced::{Center, Element, Fill};
use waggle_core::chat::learning::Lesson;
use waggle_core::chat::{Entry, Id};
use waggle_core::clock::days_between;
use waggle_core::engine::{Command, Revision};
use waggle_widgets::embed::Control;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, style};

use super::{Action, Conversation, focus};
use crate::i18n::t;
use crate::window::{Context, exercise, parts};

/// After a shorter break nobody needs reminding.
const DAYS_AWAY: i64 = 3;

#[derive(Debug, Clone)]
pub enum Message {
    Exercise(exercise::Message),
    Revise(Revision),
    Continue,
    Review,
}

impl Conversation {
    pub(super) fn update_tutoring(&mut self, message: Message, context: &Context) -> Action {
        let revision = match message {
            Message::Exercise(exercise::Message::Pick(words)) => return self.say(words, context),
            Message::Continue => return self.say(t!("lets-go-on"), context),
            Message::Review => return Action::Review,
            Message::Exercise(exercise::Message::Play(next)) => Revision::Lesson(next),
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
        let review = context.course(self.id)?.deck.review(self.log.review_of(entry)?)?;
        let (icon, label) = exercise::overruling(review.is_right);
        let overrule = Message::Revise(Revision::Overrule(review.id));
        Some(Control::new(icon, label, (!self.log.is_running()).then_some(overrule)))
    }

    pub(super) fn tutoring_note<'a>(&'a self, context: &'a Context) -> Option<Element<'a, Message>> {
        let exercise = self.open_exercise().map(|lesson| exercise::buttons(lesson).map(Message::Exercise));
        let welcome = self.welcome(context);
        (exercise.is_some() || welcome.is_some()).then(|| column![welcome, exercise].spacing(space::S).into())
    }

    fn welcome<'a>(&self, context: &'a Context) -> Option<Element<'a, Message>> {
        let (course, today) = (context.course(self.id)?, context.clock.today());
        let days = Some(days_between(course.last_lesson?, today)).filter(|days| *days >= DAYS_AWAY)?;
        let due = course.due(today).count();
        let stopped = course.plan.current().map(|topic| t!("stopped-at", topic = topic.task.title.as_str()));
        let facts = stopped.into_iter().chain([t!("cards-due", count = due)]).collect::<Vec<_>>().join(" · ");
        let note = row![
            Icon::Cap.view().size(size::TITLE).style(style::text::accent),
            column![parts::heading(t!("welcome-back", days = days)), parts::hint(facts)].width(Fill),
            (due > 0).then(|| parts::secondary(text(t!("review")), Some(Message::Review))),
            parts::primary(text(t!("continue")), Some(Message::Continue)),
        ];
        let note = container(note.spacing(space::M).align_y(Center));
        Some(note.padding([space::M, space::L]).style(style::container::attention).into())
    }
}
