//! Between the window's speech session and whatever shows. A voice chat follows the user from chat to chat, and into
//! the reviews.

use iced::{Task, window};
use waggle_core::Settings;
use waggle_core::speech::handover::Request;
use waggle_core::speech::{self, Event, Mode};

use super::conversation::{self, Addressed};
use super::places::Place;
use super::voice::{self, Audience};
use super::{Message, Waggle, chats, learning, memory, settings};
use crate::words::Worded;

impl Waggle {
    pub(super) fn update_voice(&mut self, message: voice::Message) -> Task<Message> {
        match message {
            voice::Message::Toggle(mode) => self.toggle_voice(mode),
            voice::Message::Heard(event) => event.current().map_or_else(Task::none, |event| self.on_voice(event)),
            voice::Message::Offer(message) => {
                self.context.voice.update_offer(message, &self.context.home).map(Message::Voice)
            }
        }
    }

    pub(super) fn read_aloud(&mut self, markdown: &str) -> Task<Message> {
        let is_talking =
            self.context.voice.mode() == Some(Mode::Conversation) && self.context.settings.speech.speak_answers;
        let task = if is_talking { Task::none() } else { self.start_voice(Mode::ReadAloud) };
        self.context.voice.session().inspect(|session| session.say(markdown));
        task
    }

    /// For `waggle --voice`.
    pub(super) fn begin_voice_chat(&mut self, Request { chat }: Request) -> Task<Message> {
        let arrived = if self.audience() == Some(Audience::Review) { Task::none() } else { self.go_to(Place::Chat) };
        let opened = chat.map_or_else(Task::none, |chat| self.update_chats(chats::Message::Open(chat)));
        let is_on = self.context.voice.mode() == Some(Mode::Conversation);
        let begun = if is_on { Task::none() } else { self.toggle_voice(Mode::Conversation) };
        let raised = window::oldest().and_then(|id| window::minimize(id, false).chain(window::gain_focus(id)));
        Task::batch([arrived, opened, begun, raised])
    }

    /// Call after every change.
    pub(super) fn follow_with_voice(&mut self) {
        let Some(audience) = self.context.voice.audience() else { return };
        match self.audience() {
            Some(shown) if shown == audience => {}
            Some(shown) if self.context.voice.mode() == Some(Mode::Conversation) => {
                self.leave_audience();
                self.context.voice.turn_to(shown);
                self.greet();
            }
            _ => return self.context.voice.finish(),
        }
        let is_talking = self.context.voice.mode() == Some(Mode::Conversation);
        let expectation = match self.context.voice.audience().filter(|_| is_talking) {
            Some(Audience::Chat(_)) => self.conversations.current().expectation(),
            Some(Audience::Review) => self.learning.review().and_then(learning::Review::expectation),
            Some(Audience::Nobody) | None => None,
        };
        self.context.voice.adjust(expectation, self.context.settings.speech.speed);
    }

    /// `None` where there is nothing to say.
    fn audience(&self) -> Option<Audience> {
        match self.place {
            _ if self.settings.is_some() => None,
            Place::Chat => Some(Audience::Chat(self.conversations.current().id())),
            Place::Learning if self.learning.review().is_some() => Some(Audience::Review),
            Place::Learning => Some(Audience::Nobody),
            Place::Workflows | Place::Project => None,
        }
    }

    fn toggle_voice(&mut self, mode: Mode) -> Task<Message> {
        match self.context.voice.mode() {
            Some(running) if running == mode || running != Mode::ReadAloud => self.context.voice.finish(),
            _ if !self.context.settings.speech.enabled => return self.open_settings(settings::Page::Speech),
            _ => {
                let task = self.start_voice(mode);
                self.greet();
                return Task::batch([task, self.focus_for_voice()]);
            }
        }
        self.focus_for_voice()
    }

    fn focus_for_voice(&self) -> Task<Message> {
        if self.place == Place::Chat { conversation::focus() } else { Task::none() }
    }

    fn start_voice(&mut self, mode: Mode) -> Task<Message> {
        let Some(audience) = self.audience() else { return Task::none() };
        self.leave_audience();
        let context = &mut self.context;
        context.voice.start(mode, audience, &context.home, &context.settings.speech).map(Message::Voice)
    }

    fn greet(&mut self) {
        self.conversations.current_mut().greet(&self.context);
        self.learning.review().inspect(|review| review.greet(&self.context));
    }

    fn leave_audience(&mut self) {
        if let Some(Audience::Chat(chat)) = self.context.voice.audience()
            && let Some(conversation) = self.conversations.get_mut(chat)
        {
            conversation.part_from_voice();
        }
    }

    fn on_voice(&mut self, event: Option<Event>) -> Task<Message> {
        if event.is_none() {
            self.leave_audience();
            memory::give_back_soon();
        }
        self.context.voice.note(event.as_ref());
        let Some((event, audience)) = event.zip(self.context.voice.audience()) else { return Task::none() };
        match (event, audience) {
            (Event::Failed(speech::Error::NotDownloaded), _) => self.open_settings(settings::Page::Speech),
            (Event::Failed(error), _) => self.show_error(error.worded()),
            (Event::NewChat, _) => self.update_chats(chats::Message::New),
            (Event::Review, Audience::Chat(_) | Audience::Nobody) => {
                let course =
                    self.context.course(self.conversations.current().id()).filter(|_| self.place == Place::Chat);
                self.go_to_learning(learning::Message::Today(course.map(|course| course.chat)))
            }
            (Event::Speed(speed), _) => {
                let mut settings = Settings::clone(&self.context.settings);
                settings.speech.speed = speed;
                self.configure(settings)
            }
            (event, Audience::Chat(chat)) => {
                self.update_conversation(Addressed(chat, conversation::Message::Heard(event)))
            }
            (Event::Utterance(words), Audience::Review) => self.update_learning(learning::Learning::hear(words)),
            (_, Audience::Review | Audience::Nobody) => Task::none(),
        }
    }
}
