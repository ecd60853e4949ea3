//! The Learning place: the day's work, the goals, and beginning a new one.

mod card;
mod goal;
mod overview;
mod progress;
mod review;

use std::sync::Arc;

use iced::widget::column;
use iced::{Element, Task};
use waggle_core::attachment::Attachment;
use waggle_core::chat::learning::{Card, Goal};
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::Command;
use waggle_core::speech::Mode;
use waggle_widgets::keys::Press;

use self::progress::Progress;
pub(crate) use self::review::Review;
use super::{Context, parts, voice};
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
    /// From a chat, to which it leads back.
    Card(Id<Chat>, Box<card::Form>),
}

#[derive(Debug, Clone)]
pub enum Message {
    ShowOverview,
    ShowProgress(Id<Chat>),
    /// Of one goal, or of all.
    BeginReview(Option<Id<Chat>>),
    /// The reviews, and then the next step.
    Today(Option<Id<Chat>>),
    EditCard(Id<Chat>, Box<Card>),
    Open(Id<Chat>),
    Card(card::Message),
    Goal(goal::Message),
    Progress(progress::Message),
    Review(review::Message),
    Voice(voice::Message),
}

pub(crate) enum Action {
    Run(Task<Message>),
    Voice(voice::Message),
    Open(Id<Chat>),
    /// With what there is to say about the reviews before it.
    GoOn(Id<Chat>, Option<String>),
    Begin(Goal, Option<waggle_core::chat::ProjectName>, Vec<Arc<Attachment>>),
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
            (Message::BeginReview(only), _) => return self.begin(Review::new(only, None, context)),
            (Message::Today(only), _) => {
                let next = only.or_else(|| overview::next_course(context).map(|course| course.chat));
                return self.begin(Review::new(only, next, context));
            }
            (Message::EditCard(chat, card), _) => {
                self.page = Page::Card(chat, Box::new(card::Form::new(*card)));
                card::focus()
            }
            (Message::Open(chat), _) | (Message::Card(card::Message::Cancel), &mut Page::Card(chat, _)) => {
                return Action::Open(chat);
            }
            (Message::Card(message), Page::Card(chat, form)) => match form.update(message) {
                Some(card) => {
                    context.engine.send(Command::EditCard(*chat, card.into()));
                    return Action::Open(*chat);
                }
                None => Task::none(),
            },
            (Message::Voice(message), _) => return Action::Voice(message),
            (Message::Goal(message), _) => return self.form.update(message, context),
            (Message::Progress(message), Page::Progress(progress)) => return progress.update(message, context),
            (Message::Review(message), Page::Review(review)) => return review.update(message, context),
            (Message::Card(_) | Message::Progress(_) | Message::Review(_), _) => Task::none(),
        };
        Action::Run(task)
    }

    pub(crate) fn review(&self) -> Option<&Review> {
        if let Page::Review(review) = &self.page { Some(review) } else { None }
    }

    pub(crate) fn hear(words: String) -> Message {
        Message::Review(review::Message::Heard(words))
    }

    fn begin(&mut self, review: Review) -> Action {
        let next = review.next_action();
        self.page = Page::Review(Box::new(review));
        next
    }

    /// Call when the courses or the look may have changed.
    pub(crate) fn follow(&mut self, context: &Context) -> Task<Message> {
        if let Page::Progress(progress) = &mut self.page {
            progress.follow(context).map(Message::Progress)
        } else {
            Task::none()
        }
    }

    pub(crate) fn attach(file: std::path::PathBuf) -> Message {
        Message::Goal(goal::Message::Attach(file))
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        let is_escape = press.named == Some(iced::keyboard::key::Named::Escape);
        match &self.page {
            _ if press.modifiers.command() && press.letter == Some('t') => {
                Some(Message::Voice(voice::Message::Toggle(Mode::Conversation)))
            }
            Page::Overview => match press.alt_letter()? {
                'r' => Some(Message::BeginReview(None)),
                't' => Some(Message::Today(None)),
                _ => None,
            },
            Page::Review(review) if let Some(message) = review.key(press) => Some(Message::Review(message)),
            Page::Card(..) => is_escape.then_some(Message::Card(card::Message::Cancel)),
            Page::Review(_) | Page::Progress(_) => is_escape.then_some(Message::ShowOverview),
        }
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Element<'a, Message> {
        match &self.page {
            Page::Review(review) => review.view(context),
            Page::Card(chat, form) => parts::page(column![
                parts::titled(t!("edit-card"), Message::Open(*chat)),
                form.view().map(Message::Card)
            ]),
            Page::Progress(progress) if let Some(course) = context.course(progress.chat) => progress.view(course),
            Page::Overview | Page::Progress(_) => {
                parts::page(overview::view(context).push(self.form.view(context).map(Message::Goal)))
            }
        }
    }
}
