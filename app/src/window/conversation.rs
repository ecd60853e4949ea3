//! One open chat: its transcript, its input field, and the turn that runs in it.

mod composer;
mod find;
mod log;
mod open;
mod plus;
mod problem;
mod reading;
mod view;

pub use composer::focus;
pub use log::Loaded;
pub use open::Conversations;

use std::sync::Arc;
use std::time::Duration;

use iced::keyboard::key::Named;
use iced::{Point, Subscription, Task};
use jiff::Timestamp;
use waggle_core::chat::{Chat, Entry, Id, Options, entry};
use waggle_core::engine::{self, Command, Edit, turn};
use waggle_core::provider::ModelRef;
use waggle_core::{Settings, store};
use waggle_widgets::keys::Press;
use waggle_widgets::transcript::Section;

use self::composer::Composer;
use self::find::Find;
use self::log::Log;
use self::plus::Plus;
use self::problem::Problem;
use super::catalog::Wanted;
use super::menu::Item;
use super::{Context, settings};

const COUNTDOWN_TICK: Duration = Duration::from_millis(250);

pub struct Conversation {
    id: Id<Chat>,
    /// When the stored chat last changed, as far as it is shown. `None` until the first message.
    stored: Option<Timestamp>,
    options: Options,
    log: Log,
    composer: Composer,
    problem: Option<Problem>,
    plus: Option<Plus>,
    find: Option<Find>,
}

/// A message and its chat, which need not be the open one any more when the message arrives.
#[derive(Debug, Clone)]
pub struct Addressed(pub Id<Chat>, pub Message);

#[derive(Debug, Clone)]
pub enum Message {
    Composer(composer::Message),
    Find(find::Message),
    Plus(plus::Message),
    Reading(reading::Message),
    OpenFind,
    TogglePlus,
    ChooseModel,
    Stop,
    Resume,
    DismissProblem,
    OpenSettings,
    InstallServer,
    Tick,
    Reload,
    EarlierLoaded(Id<Entry>, Result<Vec<Section>, store::Error>),
    TailLoaded(Result<Vec<Entry>, store::Error>),
    Reloaded(Result<Box<Loaded>, store::Error>),
}

pub enum Action {
    None,
    Run(Task<Message>),
    Configure(Box<Settings>, Task<Message>),
    RefreshModels,
    ShowMenu(Point, Vec<Item<Message>>),
    OpenSettings(settings::Page),
    InstallServer,
}

impl Conversation {
    fn blank(draft: &str) -> Self {
        let (options, log, composer) = (Options::default(), Log::default(), Composer::new(draft));
        Self { id: Id::random(), stored: None, options, log, composer, problem: None, plus: None, find: None }
    }

    fn load(&mut self, loaded: Loaded, context: &Context) -> Task<Message> {
        (self.id, self.stored, self.options) = (loaded.chat.id, Some(loaded.chat.updated), loaded.chat.options.clone());
        self.log = Log::new(loaded);
        let (chat, Some(before)) = (self.id, self.log.incomplete_before()) else { return Task::none() };
        let read = context.engine.with_store(move |store| log::read_earlier(store, chat, before));
        Task::perform(read, move |sections| Message::EarlierLoaded(before, sections))
    }

    pub fn id(&self) -> Id<Chat> {
        self.id
    }

    pub fn update(&mut self, message: Message, context: &Context) -> Action {
        match message {
            Message::Composer(message) => return self.update_composer(message, context),
            Message::Find(message) => return self.update_find(message),
            Message::Plus(message) => return self.update_plus(message, context),
            Message::Reading(message) => return self.update_reading(message, context),
            Message::OpenFind => return Action::Run(self.find.get_or_insert_default().focus()),
            Message::TogglePlus if self.plus.take().is_some() => return Action::Run(focus()),
            Message::TogglePlus => self.plus = Some(Plus::default()),
            Message::ChooseModel if context.settings.providers.is_empty() => {
                return Action::OpenSettings(settings::Page::Setup);
            }
            Message::ChooseModel => return Action::Run(self.plus.insert(Plus::default()).open_models()),
            Message::Stop => context.engine.send(Command::Stop(self.id)),
            Message::Resume => {
                self.log.content.follow();
                context.engine.send(Command::Resume(self.id));
                return Action::Run(focus());
            }
            Message::DismissProblem => {
                self.problem = None;
                return Action::Run(focus());
            }
            Message::OpenSettings => {
                let provider = self.model(context).map(|model| model.provider);
                return Action::OpenSettings(provider.map_or(settings::Page::Providers, settings::Page::Provider));
            }
            Message::InstallServer => {
                self.problem = None;
                return Action::InstallServer;
            }
            Message::Tick => self.log.show_status(),
            Message::Reload => return Action::Run(self.reload(context)),
            Message::EarlierLoaded(before, Ok(sections)) => {
                self.log.prepend(before, sections);
                let query = self.find.as_ref().map(|find| find.query.clone());
                return query.map_or(Action::None, |query| self.update_find(find::Message::Search(query)));
            }
            Message::TailLoaded(_) | Message::Reloaded(_) if self.log.is_running() => {}
            Message::TailLoaded(Ok(tail)) => {
                if !self.log.extend(tail) {
                    return Action::Run(self.reload(context));
                }
            }
            Message::Reloaded(Ok(loaded)) => return Action::Run(self.load(*loaded, context)),
            Message::EarlierLoaded(_, Err(error)) | Message::TailLoaded(Err(error)) | Message::Reloaded(Err(error)) => {
                self.problem = Some(Problem::from(engine::Error::from(error)));
            }
        }
        Action::None
    }

    pub fn subscription(&self) -> Subscription<Addressed> {
        let ticks = iced::time::every(COUNTDOWN_TICK).with(self.id).map(|(id, _)| Addressed(id, Message::Tick));
        if self.log.is_counting_down() { ticks } else { Subscription::none() }
    }

    pub fn key_first(&self, press: Press<'_>) -> Option<Addressed> {
        let message = match (press.named, press.letter.filter(|_| press.modifiers.command()), &self.plus) {
            (_, Some('m'), _) => Message::TogglePlus,
            (_, _, Some(plus)) => Message::Plus(plus.key(press)?),
            (_, Some('f'), _) => Message::OpenFind,
            (Some(Named::Escape), ..) if self.find.is_some() => Message::Find(find::Message::Close),
            _ => Message::Find(self.find.as_ref()?.key(press)?),
        };
        Some(Addressed(self.id, message))
    }

    /// Typing goes to the input field, wherever the focus is.
    pub fn key_last(&self, press: Press<'_>) -> Option<Addressed> {
        let message = match (press.named, press.text) {
            (Some(Named::Escape), _) if self.log.is_running() => Message::Stop,
            (Some(Named::Escape), _) => Message::DismissProblem,
            _ if press.modifiers.command() && press.letter == Some('v') => Message::Composer(composer::Message::Paste),
            (Some(Named::Enter), _) => Message::Composer(composer::Message::Enter(press.modifiers)),
            (_, Some(text)) if !press.modifiers.command() => {
                Message::Composer(composer::Message::Type(text.to_owned()))
            }
            _ => return None,
        };
        Some(Addressed(self.id, message))
    }

    pub fn wanted(&self, context: &Context) -> Wanted {
        match &self.plus {
            Some(plus) => Wanted {
                lists: context.settings.providers.keys().filter(|_| plus.shows_models()).cloned().collect(),
                model: self.model(context),
            },
            None => Wanted::default(),
        }
    }

    pub fn report(&mut self, error: String) {
        self.problem = Some(Problem::plain(error));
    }

    /// Shows what another process has added.
    pub fn catch_up(&mut self, chat: &Chat, context: &Context) -> Task<Addressed> {
        if self.log.is_running() || self.stored.replace(chat.updated) == Some(chat.updated) {
            return Task::none();
        }
        let id = self.id;
        let read = context.engine.with_store(move |store| store.tail(id, log::TAIL));
        Task::perform(read, move |tail| Addressed(id, Message::TailLoaded(tail)))
    }

    fn reload(&self, context: &Context) -> Task<Message> {
        let id = self.id;
        let read = context.engine.with_store(move |store| Loaded::read(store, id).map(Box::new));
        if self.stored.is_some() { Task::perform(read, Message::Reloaded) } else { Task::none() }
    }

    pub fn save_draft(&mut self, context: &Context) {
        if let Some(text) = self.composer.take_unsaved() {
            context.engine.send(Command::SaveDraft(self.stored.map(|_| self.id), text));
        }
    }

    /// `None` too if its provider is gone.
    fn model(&self, context: &Context) -> Option<ModelRef> {
        let model = self.options.model.clone().or_else(|| context.settings.default_model());
        model.filter(|model| context.settings.providers.contains_key(&model.provider))
    }

    fn on_turn_event(&mut self, event: turn::Event, context: &Context) {
        match &event {
            turn::Event::Refused(message, error) => {
                message.iter().for_each(|message| self.composer.give_back(&message.text));
                self.save_draft(context);
                self.problem = Some(error.clone().into());
            }
            turn::Event::Began => {
                self.problem = None;
                if self.stored.is_none() {
                    self.stored = Some(Timestamp::UNIX_EPOCH);
                    self.options.model = self.model(context);
                    context.engine.send(Command::SaveDraft(None, String::new()));
                }
                // Only now that the message is stored may its draft go.
                self.save_draft(context);
            }
            turn::Event::Ended(Err(error)) => self.problem = Some(error.clone().into()),
            _ => {}
        }
        self.log.on_turn_event(event);
    }

    fn update_composer(&mut self, message: composer::Message, context: &Context) -> Action {
        match self.composer.update(message, context.settings.appearance.send_with) {
            composer::Action::None => {}
            composer::Action::Run(task) => return Action::Run(task.map(Message::Composer)),
            composer::Action::SaveDraft => self.save_draft(context),
            composer::Action::SelectTranscript => return self.update_reading(reading::Message::SelectAll, context),
            // A provider with a single model needs none chosen, which only the engine can find out.
            composer::Action::Send
                if self.model(context).is_none()
                    && (self.options.model.is_some() || context.settings.default_provider().is_none()) =>
            {
                self.problem = Some(engine::Error::NoModel.into());
            }
            composer::Action::Send => {
                self.log.content.follow();
                let message = entry::Message::new(self.composer.take());
                context.engine.send(Command::Send { chat: self.id, message, options: self.options.clone() });
                return Action::Run(focus());
            }
        }
        Action::None
    }

    fn update_plus(&mut self, message: plus::Message, context: &Context) -> Action {
        let model = self.model(context);
        let Some(plus) = &mut self.plus else { return Action::None };
        let mut options = self.options.clone();
        match plus.update(message, model.as_ref(), context) {
            plus::Action::None => return Action::None,
            plus::Action::Run(task) => return Action::Run(task.map(Message::Plus)),
            plus::Action::Configure(settings) => return Action::Configure(settings, Task::none()),
            plus::Action::Refresh => return Action::RefreshModels,
            plus::Action::SetModel(model) => options.model = Some(model),
            plus::Action::SetThinking(thinking) => options.thinking = thinking,
            plus::Action::Close => {}
        }
        self.plus = None;
        if options != self.options {
            self.options = options.clone();
            self.problem.take_if(|problem| problem.wants_model());
            if self.stored.is_some() {
                context.engine.send(Command::Edit(self.id, Edit::Options(options)));
            }
        }
        match self.options.model.clone().filter(|_| context.settings.default_model().is_none()) {
            Some(first_choice) => {
                let mut settings = Arc::unwrap_or_clone(context.settings.clone());
                settings.set_default_model(first_choice);
                Action::Configure(Box::new(settings), focus())
            }
            None => Action::Run(focus()),
        }
    }

    fn update_find(&mut self, message: find::Message) -> Action {
        let content = &mut self.log.content;
        let task = match message {
            find::Message::Search(query) => content.find(&self.find.insert(Find { query }).query),
            find::Message::Step(direction) => {
                content.find_next(direction);
                Task::none()
            }
            find::Message::Close => {
                self.find = None;
                Task::batch([content.find(""), focus()])
            }
        };
        Action::Run(task.map(reading::transcript_message))
    }
}
