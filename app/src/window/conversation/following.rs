//! Keeping a conversation in step with its running turn, and with the store.

use std::time::Duration;

use iced::Task;
use jiff::Timestamp;
use waggle_core::chat::entry::Body;
use waggle_core::engine::turn::{self, Ending};
use waggle_core::engine::{self, Command};

use super::log::{self, Archive, Loaded, Log};
use super::problem::Problem;
use super::prompt::Card;
use super::{Action, Addressed, Conversation, Message};
use crate::window::Context;
use crate::window::job::Job;
use waggle_core::chat::Entry;
use waggle_core::tool::prompt::Prompt;
use waggle_core::{store, tool};

/// For this long after opening, the processor is left to painting and typesetting.
const FIRST_FRAME: Duration = Duration::from_millis(16);

impl Conversation {
    pub(super) fn load(&mut self, loaded: Loaded, context: &Context) -> Task<Message> {
        (self.id, self.stored, self.options) = (loaded.chat.id, Some(loaded.chat.updated), loaded.chat.options.clone());
        self.mark = loaded.chat.mark;
        self.card =
            loaded.questions.clone().filter(|_| !self.is_step()).map(|open| Card::new(None, Prompt::Questions(open)));
        self.log = Log::new(loaded);
        self.panel.is_open |= !self.log.tasks().is_empty() || self.has_plan();
        self.resume_regenerating(context);
        Task::batch([self.read_archive(context), self.panel.refresh(self.id, context).map(Message::Panel)])
    }

    /// Shows what has been added behind its back, as by another process.
    pub(crate) fn catch_up(&mut self, updated: Timestamp, context: &Context) -> Task<Addressed> {
        // A new chat may be listed before its turn's first event arrives.
        if self.log.is_running() || self.stored.is_none() {
            return Task::none();
        }
        let is_unchanged = self.stored.replace(updated) == Some(updated);
        // An answer that is still open may have lost its process.
        if is_unchanged && !self.log.ends_open() {
            return Task::none();
        }
        let id = self.id;
        let read = context.engine.with_store(move |store| store.tail(id, log::TAIL));
        Task::perform(read, move |tail| Addressed(id, Message::TailLoaded(tail)))
    }

    pub(crate) fn on_turn_event(&mut self, event: turn::Event, context: &Context) -> Task<Message> {
        self.speak_turn(&event, context);
        let task = match &event {
            turn::Event::Refused(message, error) => {
                self.problem = Some(error.clone().into());
                message.clone().map_or_else(Task::none, |message| self.give_back(message, context))
            }
            turn::Event::Began => {
                (self.problem, self.offer, self.regeneration) = (None, None, None);
                if self.stored.is_none() {
                    self.stored = Some(Timestamp::UNIX_EPOCH);
                    self.options.model = self.model(context);
                    // A lesson begins from its own form, and leaves the new chat's draft alone.
                    if self.options.learning.is_none() {
                        context.engine.send(Command::SaveDraft(None, String::new()));
                        self.composer.touch();
                        if self.tray.touch() {
                            context.engine.send(Command::SaveAttachments(None, Vec::new()));
                        }
                    }
                }
                // Only now that the message is stored may its draft go.
                self.save_draft(context);
                Task::none()
            }
            turn::Event::Asked(id, prompt) => {
                let focus = self.card.insert(Card::new(Some(*id), prompt.clone())).focus();
                self.read_question(context);
                // The rest of a message that is being typed must not become the answer.
                if self.composer.is_blank() { focus } else { Task::none() }
            }
            turn::Event::Added(entry) => {
                self.card = None;
                let opens_panel = match &entry.body {
                    Body::ToolResult(result) => result.tasks.is_some() && self.log.tasks().is_empty(),
                    Body::Plan(_) => !self.has_plan(),
                    _ => false,
                };
                let opened = if opens_panel { self.panel.open(self.id, context) } else { Task::none() };
                Task::batch([opened, self.panel.notice(entry.clone())]).map(Message::Panel)
            }
            turn::Event::Answered(entry) => self.panel.notice(entry.clone()).map(Message::Panel),
            turn::Event::Ended(ended) => {
                self.card = None;
                // A run says itself why its step failed.
                self.problem =
                    ended.clone().err().filter(|_| !self.is_step()).map(Problem::from).or(self.problem.take());
                let missed = if self.log.has_gap() { self.reload(context) } else { self.look_for_forks(context) };
                Task::batch([missed, self.find_again()])
            }
            _ => Task::none(),
        };
        let is_answered = matches!(event, turn::Event::Ended(Ok(Ending::Answered)));
        self.has_news |= matches!(&event, turn::Event::Ended(ended) if *ended != Ok(Ending::Stopped));
        self.log.on_turn_event(event);
        if is_answered {
            if context.settings.model_titles && self.options.learning.is_none() && !self.is_step() {
                context.engine.send(Command::Entitle(self.id));
            }
            self.send_queued(context);
        }
        task
    }

    /// Whatever follows a Rewind makes a fork.
    pub(super) fn look_for_forks(&mut self, context: &Context) -> Task<Message> {
        if std::mem::take(&mut self.has_moved) || self.log.set_aside().is_some() {
            self.read_archive(context)
        } else {
            Task::none()
        }
    }

    pub(super) fn has_plan(&self) -> bool {
        self.log.standing().plan.as_ref().is_some_and(|plan| !plan.is_empty())
    }

    pub(super) fn reload(&mut self, context: &Context) -> Task<Message> {
        let id = self.id;
        let read = context.engine.with_store(move |store| Loaded::read(store, id).map(Box::new));
        if self.stored.is_some() {
            Job::replace(&mut self.reloading, read).map(Message::Reloaded)
        } else {
            Task::none()
        }
    }

    /// `read` is `None` if a newer reading has taken its place.
    pub(super) fn on_read<T>(
        &mut self,
        read: Option<Result<T, store::Error>>,
        show: impl FnOnce(&mut Self, T) -> Task<Message>,
    ) -> Action {
        match read {
            Some(Ok(read)) => return Action::Run(show(self, read)),
            Some(Err(error)) => self.problem = Some(engine::Error::from(error).into()),
            None => {}
        }
        Action::None
    }

    pub(super) fn extend(&mut self, tail: Vec<Entry>, context: &Context) -> Task<Message> {
        let is_over = tail.last().is_some_and(|last| !last.body.is_open());
        self.problem.take_if(|problem| is_over && problem.waits_for_other());
        self.card.take_if(|card| card.is_left_open() && tool::open_questions(&tail).is_none());
        if self.log.extend(tail) { self.find_again() } else { self.reload(context) }
    }

    pub(super) fn complete(&mut self, archive: Archive, context: &Context) -> Task<Message> {
        let (had_plan, was_whole) = (self.has_plan(), self.log.incomplete_before().is_none());
        self.log.complete(archive);
        let opened = if self.has_plan() && !had_plan { self.panel.open(self.id, context) } else { Task::none() };
        Task::batch([opened.map(Message::Panel), if was_whole { self.find_again() } else { self.find_anew() }])
    }

    fn read_archive(&mut self, context: &Context) -> Task<Message> {
        let (chat, before) = (self.id, self.log.incomplete_before());
        let read = context.engine.with_store(move |store| Archive::read(store, chat, before).map(Box::new));
        let read = async {
            tokio::time::sleep(FIRST_FRAME).await;
            read.await
        };
        Job::replace(&mut self.reading_archive, read).map(Message::ArchiveLoaded)
    }
}
