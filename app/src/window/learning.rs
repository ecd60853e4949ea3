//! The Learning place: what is due, the goals, and beginning a new one.

mod card;
mod goal;
mod progress;
mod review;

use std::sync::Arc;

use iced::widget::{column, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::attachment::Attachment;
use waggle_core::chat::learning::Goal;
use waggle_core::chat::{Chat, Id};
use waggle_core::learning::{Course, Mastery};
use waggle_widgets::keys::Press;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, ellipsis, font, style};

use self::progress::Progress;
use self::review::Review;
use super::{Context, parts};
use crate::i18n::t;

#[derive(Default)]
pub(crate) struct Learning {
    page: Page,
    form: goal::Form,
}

#[derive(Default)]
enum Page {
    #[default]
    Overview,
    Progress(Box<Progress>),
    Review(Box<Review>),
}

#[derive(Debug, Clone)]
pub enum Message {
    ShowOverview,
    ShowProgress(Id<Chat>),
    /// Of one goal, or of all.
    BeginReview(Option<Id<Chat>>),
    Open(Id<Chat>),
    Goal(goal::Message),
    Progress(progress::Message),
    Review(review::Message),
}

pub(crate) enum Action {
    Run(Task<Message>),
    Open(Id<Chat>),
    Begin(Goal, Vec<Arc<Attachment>>),
    Tell(Result<String, String>),
}

impl Learning {
    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let task = match (message, &mut self.page) {
            (Message::ShowOverview, _) => {
                self.page = Page::Overview;
                if context.courses.is_empty() { goal::focus() } else { parts::to_top() }
            }
            (Message::ShowProgress(chat), _) => {
                self.page = Page::Progress(Box::new(Progress::new(chat)));
                Task::batch([self.follow(context), parts::to_top()])
            }
            (Message::BeginReview(only), _) => {
                self.page = Page::Review(Box::new(Review::new(only, context)));
                review::focus()
            }
            (Message::Open(chat), _) => return Action::Open(chat),
            (Message::Goal(message), _) => return self.form.update(message, context),
            (Message::Progress(message), Page::Progress(progress)) => return progress.update(message, context),
            (Message::Review(message), Page::Review(review)) => review.update(message, context),
            (Message::Progress(_) | Message::Review(_), _) => Task::none(),
        };
        Action::Run(task)
    }

    /// Call when the courses or the look may have changed.
    pub(crate) fn follow(&mut self, context: &Context) -> Task<Message> {
        if let Page::Progress(progress) = &mut self.page {
            progress.draw(context).map(Message::Progress)
        } else {
            Task::none()
        }
    }

    pub(crate) fn attach(file: std::path::PathBuf) -> Message {
        Message::Goal(goal::Message::Attach(file))
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        match &self.page {
            Page::Overview => (press.alt_letter() == Some('r')).then_some(Message::BeginReview(None)),
            _ if press.named == Some(iced::keyboard::key::Named::Escape) => Some(Message::ShowOverview),
            Page::Review(review) => review.key(press).map(Message::Review),
            Page::Progress(_) => None,
        }
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Element<'a, Message> {
        match &self.page {
            Page::Review(review) => review.view(context),
            Page::Progress(progress) if let Some(course) = context.course(progress.chat) => {
                progress.view(course, context)
            }
            Page::Overview | Page::Progress(_) => {
                let title = column![parts::title(t!("learning")), parts::hint(t!("learning-hint"))].spacing(space::XS);
                let due = context.courses.iter().any(|course| !course.deck.is_empty()).then(|| due_today(context));
                let goals = context.courses.iter().map(|course| summary(course, context));
                parts::page(column![title, due].extend(goals).push(self.form.view().map(Message::Goal)))
            }
        }
    }
}

fn due_today<'a>(context: &Context) -> Element<'a, Message> {
    let due = context.due_today();
    let courses = context.courses.iter();
    let next = courses.flat_map(|course| course.deck.cards().iter().filter_map(|card| course.due_date(card))).min();
    let about = match next {
        Some(next) if due == 0 => t!("next-review", date = crate::words::date(next)),
        _ => t!("cards-due", count = due),
    };
    let content = row![
        Icon::Calendar.view().size(size::DISPLAY).style(style::text::accent),
        parts::introduction(t!("due-today"), about).width(Fill),
        parts::primary(text(t!("review")), (due > 0).then_some(Message::BeginReview(None))),
    ];
    let card = parts::card(column![content.spacing(space::L).align_y(Center)]);
    if due > 0 { card.style(style::container::attention).into() } else { card.into() }
}

fn summary<'a>(course: &'a Course, context: &Context) -> Element<'a, Message> {
    let (mastered, total) = (course.count(Mastery::Mastered), course.plan.leaves().count());
    let due = course.due(context.clock.today()).count();
    let facts = [
        (total > 0).then(|| t!("mastered-count", count = mastered, total = total)),
        course.plan.current().map(|topic| t!("stopped-at", topic = topic.task.title.as_str())),
        (due > 0).then(|| t!("cards-due", count = due)),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    let facts = if facts.is_empty() { t!("no-plan-yet") } else { facts.join(" · ") };
    let heading = row![
        ellipsis(&course.goal.subject).size(size::BODY).font(font::BOLD).width(Fill),
        parts::action(Icon::Chart, t!("progress"), Some(Message::ShowProgress(course.chat))),
        parts::action(Icon::Play, t!("continue"), Some(Message::Open(course.chat))),
    ];
    let state = column![parts::gauge(course.share_done(), Fill), parts::hint(facts)].spacing(space::S);
    parts::card(column![heading.spacing(space::S).align_y(Center), state]).into()
}
