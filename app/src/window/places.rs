//! Going between the chats, Learning and Workflows, and what the last two ask of the window.

use std::sync::Arc;

use iced::Task;
use waggle_core::chat::workflow::{Run, State};
use waggle_core::chat::{Chat, Id};
use waggle_core::learning::Course;

use super::conversation::{self, tutoring};
use super::job::Job;
use super::sidebar::Shelf;
use super::workflows::{self, Workflows};
use super::{Message, Waggle, chats, learning, parts, project};
use crate::words::Worded;
use waggle_core::store;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Chat,
    Learning,
    Workflows,
    Project,
}

impl Waggle {
    pub(super) fn go_to(&mut self, place: Place) -> Task<Message> {
        let was_there = std::mem::replace(&mut self.place, place) == place;
        let closed = self.close_settings();
        let arrived = match place {
            // A step's conversation shows only under its run.
            Place::Chat if self.conversations.current().is_step() => self.update_chats(chats::Message::New),
            Place::Chat | Place::Project => Task::none(),
            Place::Learning => self.update_learning(learning::Message::ShowOverview),
            Place::Workflows if was_there => self.update_workflows(self.workflows.back()),
            Place::Workflows => Workflows::load(&self.context).map(Message::Workflows),
        };
        Task::batch([closed.chain(arrived), parts::to_top()])
    }

    /// For a chat that has just become the current one.
    pub(super) fn enter_chat(&mut self) -> Task<Message> {
        if self.conversations.current().is_step() && self.place == Place::Workflows {
            return Task::none();
        }
        self.place = Place::Chat;
        let step = match self.going_on.take() {
            Some(chat) if chat == self.conversations.current().id() => {
                self.tell_current(conversation::Message::Tutoring(tutoring::Message::GoOn))
            }
            _ => Task::none(),
        };
        let current = self.conversations.current();
        let shelf = self.sidebar.chat(current.id()).map_or_else(|| current.options().project.clone().into(), Shelf::of);
        Task::batch([self.sidebar.show_shelf(shelf), self.close_settings(), step])
    }

    pub(super) fn project_page(&self) -> Option<&project::Page> {
        self.project.as_ref().filter(|_| self.place == Place::Project)
    }

    pub(super) fn go_to_learning(&mut self, message: learning::Message) -> Task<Message> {
        let arrived = self.go_to(Place::Learning);
        arrived.chain(self.update_learning(message))
    }

    pub(super) fn update_learning(&mut self, message: learning::Message) -> Task<Message> {
        match self.learning.update(message, &self.context) {
            learning::Action::Run(task) => task.map(Message::Learning),
            learning::Action::Voice(message) => self.update_voice(message),
            learning::Action::Open(chat) => self.update_chats(chats::Message::Open(chat)),
            learning::Action::GoOn(chat, result) => {
                self.going_on = Some(chat);
                let told = result.map_or_else(Task::none, |result| self.toasts.show(result).map(Message::Toast));
                Task::batch([told, self.update_chats(chats::Message::Open(chat))])
            }
            learning::Action::Begin(goal, project, documents) => {
                self.conversations.begin_lesson(goal, project, documents, &self.context);
                self.enter_chat()
            }
            learning::Action::Tell(Ok(said)) => self.toasts.show(said).map(Message::Toast),
            learning::Action::Tell(Err(reason)) => self.show_error(reason),
        }
    }

    pub(super) fn load_courses(&mut self) -> Task<Message> {
        if self.context.courses.is_empty() && !self.sidebar.has_learning_chats() {
            return Task::none();
        }
        self.courses_day = self.context.clock.today();
        let today = self.courses_day;
        let read = self.context.engine.with_store(move |store| Course::all(store, today));
        Job::replace(&mut self.loading_courses, read).map(Message::Courses)
    }

    /// The window may stay open overnight.
    pub(super) fn follow_the_day(&mut self) -> Task<Message> {
        if self.context.courses.is_empty() || self.courses_day == self.context.clock.today() {
            return Task::none();
        }
        self.load_courses()
    }

    pub(super) fn on_courses(&mut self, courses: Result<Vec<Course>, store::Error>) -> Task<Message> {
        match courses {
            Ok(courses) => {
                self.context.courses = courses;
                self.learning.follow(&self.context).map(Message::Learning)
            }
            Err(error) => self.show_error(error.worded()),
        }
    }

    pub(super) fn update_workflows(&mut self, message: workflows::Message) -> Task<Message> {
        let task = match self.workflows.update(message, &self.context) {
            workflows::Action::Run(task) => task.map(Message::Workflows),
            workflows::Action::Configure(settings) => self.configure(*settings),
            workflows::Action::RefreshModels => {
                self.context.catalog.refresh(|_| true);
                Task::none()
            }
            workflows::Action::Failed(reason) => self.show_error(reason),
        };
        Task::batch([task, self.show_step()])
    }

    pub(super) fn on_run(&mut self, run: Arc<Run>) -> Task<Message> {
        for (index, step) in run.steps.iter().enumerate().filter(|(_, step)| step.state == State::Running) {
            self.conversations.adopt(step.chat, run.options(index));
        }
        self.workflows.on_run(run);
        self.show_step()
    }

    fn show_step(&mut self) -> Task<Message> {
        let is_new = |step: &Id<Chat>| self.place == Place::Workflows && *step != self.conversations.current().id();
        self.workflows
            .shown_step()
            .filter(is_new)
            .map_or_else(Task::none, |step| self.update_chats(chats::Message::Open(step)))
    }

    /// In the chat's own place, or under a run's graph.
    pub(super) fn shows_conversation(&self) -> bool {
        let is_there = match self.place {
            Place::Chat => !self.shows_setup(),
            Place::Learning | Place::Project => false,
            Place::Workflows => self.workflows.shown_step() == Some(self.conversations.current().id()),
        };
        is_there && self.settings.is_none()
    }
}
