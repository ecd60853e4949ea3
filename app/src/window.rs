//! The window. `update` here only routes: each feature has its own state, `Message`, `update` and `view`,
//! and says with an `Action` what it cannot do alone.

mod catalog;
mod chats;

mod configuring;
mod context;
mod conversation;
mod data;
mod desktop;
mod display;
mod exercise;
mod failure;
mod folder_field;
mod importer;
mod index;
mod job;
mod launch;
mod learning;
mod memory;
mod menu;
mod models;
mod notifying;
mod parts;
mod picker;
mod places;
mod project;
pub mod reader;
pub(crate) mod renderer;
mod saving;
mod search;
mod settings;
mod setup;
mod shortcut;
mod sidebar;
mod sorting;
#[cfg(target_os = "macos")]
mod system_quit;
mod talking;
mod toast;
mod view;
mod voice;
mod workflows;

pub use desktop::{Desktop, Pasted};
pub use launch::{Boot, iced_settings, run};

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use iced::{Point, Subscription, Task, window};

use waggle_core::chat::{Chat, Id};
use waggle_core::engine::{self, Command};
use waggle_core::learning::Course;
use waggle_core::speech::Mode;
use waggle_core::{Engine, Settings, store};
use waggle_widgets::access::Bridge;
use waggle_widgets::field_menu;

use self::catalog::Catalog;
use self::context::Context;
use self::conversation::Conversations;
use self::data::Data;
use self::display::Display;
use self::importer::Importer;
use self::job::{Job, Output};
use self::learning::Learning;
use self::menu::Menu;
use self::models::Models;
use self::places::Place;
use self::search::Search;
use self::settings::speech::Speech;
use self::setup::Setup;
use self::shortcut::Shortcut;
use self::sidebar::Sidebar;
use self::toast::Toasts;
use self::workflows::Workflows;

use crate::words::Worded;

/// Events are gathered for this long, since each batch rebuilds the view.
const FRAME: Duration = Duration::from_millis(16);

pub struct Waggle {
    context: Context,
    sidebar: Sidebar,
    conversations: Conversations,
    setup: Setup,
    models: Models,
    importer: Importer,
    data: Data,
    speech: Speech,
    learning: Learning,
    workflows: Workflows,
    /// The one whose page showed last.
    project: Option<project::Page>,
    place: Place,
    /// Covers the conversation while it is open.
    settings: Option<settings::Screen>,
    search: Option<Search>,
    menu: Option<Menu<Message>>,
    toasts: Toasts<Message>,
    shows_shortcuts: bool,
    loading_courses: Option<Job>,
    /// For which they were last loaded.
    courses_day: jiff::civil::Date,
    /// The learning chat that takes its next step once it is open.
    going_on: Option<Id<Chat>>,
    last_click: Cell<Point>,
    modifiers: Cell<iced::keyboard::Modifiers>,
    /// From the menu of a text field, until the field has got it.
    field_command: Cell<Option<field_menu::Command>>,
    is_in_front: bool,
    reader: reader::Reader,
}

#[derive(Debug, Clone)]
pub enum Message {
    Engine(Vec<engine::Event>),
    Catalog(catalog::Message),
    Chats(chats::Message),
    Conversation(conversation::Addressed),
    Data(data::Message),
    Display(display::Message),
    Importer(importer::Message),
    Learning(learning::Message),
    Menu(menu::Message),
    Models(models::Message),
    Project(project::Message),
    Reader(reader::Message),
    Search(search::Message),
    Settings(settings::Message),
    Setup(setup::Message),
    Shortcut(Shortcut),
    Sidebar(sidebar::Message),
    Sorting(sorting::Message),
    Speech(settings::speech::Message),
    Toast(toast::Message),
    Voice(voice::Message),
    Workflows(workflows::Message),
    Courses(Output<Result<Vec<Course>, store::Error>>),
    Failed(String),
    FileDropped(std::path::PathBuf),
    ShowFieldMenu(Point),
    FieldCommand(field_menu::Command),
    /// Whether the window has the keyboard.
    InFront(bool),
    Quit,
}

impl Waggle {
    /// Needs a tokio runtime.
    pub fn new(boot: Boot) -> (Self, Task<Message>) {
        let Boot {
            home,
            store,
            settings,
            chats,
            draft,
            opened,
            program,
            candidates,
            clock,
            desktop,
            begins_voice_chat,
        } = boot;
        let settings_error = settings.as_ref().err().cloned();
        let settings = Arc::new(settings.unwrap_or_default());
        let (engine, events) = Engine::start(&home, store, settings.clone(), program.clone(), clock.clone());
        engine.send(Command::Watch);

        let (display, measure) = Display::new(settings.appearance);
        let context = Context {
            engine,
            home,
            clock,
            desktop,
            courses: Vec::new(),
            projects: Vec::new(),
            index: index::Index::default(),
            program,
            settings,
            settings_error,
            catalog: Catalog::default(),
            display,
            voice: voice::Voice::default(),
        };
        let (conversations, chips) = Conversations::new(draft, &context);
        let mut waggle = Self {
            sidebar: Sidebar::new(chats),
            conversations,
            setup: Setup::new(candidates),
            models: Models::default(),
            importer: Importer::default(),
            data: Data::default(),
            speech: Speech::default(),
            learning: Learning::default(),
            workflows: Workflows::default(),
            project: None,
            place: Place::Chat,
            shows_shortcuts: false,
            loading_courses: None,
            courses_day: jiff::civil::Date::MIN,
            going_on: None,
            settings: None,
            search: None,
            menu: None,
            toasts: Toasts::default(),
            last_click: Cell::default(),
            modifiers: Cell::default(),
            field_command: Cell::default(),
            is_in_front: true,
            reader: reader::Reader::default(),
            context,
        };
        let open = opened.map_or_else(conversation::focus, |opened| waggle.show_loaded(opened));
        let tasks = [
            Task::run(batches(events), Message::Engine),
            measure.map(Message::Display),
            chips.map(Message::Conversation),
            open,
            if begins_voice_chat {
                waggle.update_voice(voice::Message::Toggle(Mode::Conversation))
            } else {
                Task::none()
            },
            waggle.load_courses(),
            Bridge::connect().map(reader::Message::Request).map(Message::Reader),
            #[cfg(target_os = "macos")]
            system_quit::requests().map(|()| Message::Quit),
            waggle.fetch_what_shows(),
        ];
        (waggle, Task::batch(tasks))
    }

    pub fn update(&mut self, message: Message) -> Task<Message> {
        let task = match message {
            Message::Engine(events) => Task::batch(events.into_iter().map(|event| self.on_event(event))),
            Message::Catalog(message) => {
                self.context.catalog.update(message).map_or_else(Task::none, |error| self.show_error(error.worded()))
            }
            Message::Chats(message) => self.update_chats(message),
            Message::Conversation(message) => self.update_conversation(message),
            Message::Data(message) => match self.data.update(message, &self.context) {
                data::Action::Run(task) => task.map(Message::Data),
                data::Action::Configure(settings) => self.configure(*settings),
            },
            Message::Display(message) => self.context.display.update(message, self.context.settings.appearance),
            Message::Importer(message) => self.importer.update(message, &self.context.engine).map(Message::Importer),
            Message::Menu(message) => {
                Menu::update(&mut self.menu, message).map_or_else(Task::none, |chosen| self.update(chosen))
            }
            Message::Models(message) => self.update_models(message),
            Message::Learning(message) => self.update_learning(message),
            Message::Voice(message) => self.update_voice(message),
            Message::Workflows(message) => self.update_workflows(message),
            Message::Speech(message) => self.speech.update(message).map_or_else(Task::none, |speech| {
                self.configure(Settings { speech, ..Settings::clone(&self.context.settings) })
            }),
            Message::Courses(read) => read.current().map_or_else(Task::none, |courses| self.on_courses(courses)),
            Message::Failed(reason) => self.show_error(reason),
            Message::Reader(message) => return self.update_reader(message),
            Message::Project(message) => self.update_project(message),
            Message::Sorting(message) => self.update_sorting(message),
            Message::Search(message) => self.update_search(message),
            Message::Settings(message) => self.update_settings(message),
            Message::Setup(message) => self.update_setup(message),
            Message::Shortcut(shortcut) => self.obey(shortcut),
            Message::Sidebar(message) => self.update_sidebar(message),
            Message::Toast(message) => self.toasts.update(message).map_or_else(Task::none, |due| self.update(due)),
            Message::FileDropped(file) if self.settings.is_none() && self.place == Place::Learning => {
                self.update_learning(Learning::attach(file))
            }
            Message::FileDropped(file) if self.settings.is_none() && self.place == Place::Chat => {
                self.tell_current(conversation::Message::Attach(file))
            }
            Message::FileDropped(file)
                if self.settings.as_ref().is_some_and(|screen| screen.page() == settings::Page::Data) =>
            {
                self.update(Message::Importer(importer::Message::Import(vec![file])))
            }
            Message::FileDropped(folder) if self.settings.is_none() && self.place == Place::Project => {
                self.update_project(project::Message::Folder(folder_field::Message::Check(folder)))
            }
            Message::FileDropped(_) => Task::none(),
            Message::ShowFieldMenu(at) => {
                self.menu = Some(Menu::new(at, menu::of_field().map(|item| item.map(Message::FieldCommand))));
                Task::none()
            }
            Message::FieldCommand(command) => {
                self.field_command.set(Some(command));
                Task::none()
            }
            Message::InFront(is_in_front) => {
                self.is_in_front = is_in_front;
                Bridge::set_in_front(is_in_front);
                Task::none()
            }
            Message::Quit => {
                self.conversations.current_mut().save_draft(&self.context);
                let engine = self.context.engine.clone();
                let remember = move |size: iced::Size| {
                    Task::future(engine.with_store(move |store| store.set_window_size((size.width, size.height))))
                };
                let remembered = window::oldest().and_then(window::size).then(remember).discard();
                let saved = Task::batch([remembered, self.leave_settings(), self.workflows.save(&self.context)]);
                // Wiping a deleted chat from a large store takes a while.
                let hidden = window::oldest().and_then(|id| window::set_mode(id, window::Mode::Hidden));
                saved.chain(hidden).chain(Task::future(self.context.engine.clone().shut_down()).then(|()| {
                    #[cfg(target_os = "macos")]
                    system_quit::finish();
                    iced::exit()
                }))
            }
        };
        self.follow_with_voice();
        self.conversations.keep_marks(self.shows_conversation(), &self.context);
        Task::batch([task, self.fetch_what_shows(), self.follow_the_day(), self.reader.follow().map(Message::Reader)])
    }

    pub fn subscription(&self) -> Subscription<Message> {
        Subscription::batch([
            Display::subscription().map(Message::Display),
            self.reader.subscription().map(Message::Reader),
            self.conversations.current().subscription().map(Message::Conversation),
            iced::event::listen_with(|event, _, _| match event {
                iced::Event::Window(window::Event::CloseRequested) => Some(Message::Quit),
                iced::Event::Window(window::Event::FileDropped(file)) => Some(Message::FileDropped(file)),
                iced::Event::Window(window::Event::Focused) => Some(Message::InFront(true)),
                iced::Event::Window(window::Event::Unfocused) => Some(Message::InFront(false)),
                _ => None,
            }),
        ])
    }

    fn on_event(&mut self, event: engine::Event) -> Task<Message> {
        match event {
            engine::Event::Turn(chat, event) => self.on_turn_event(chat, event),
            engine::Event::Revised(chat, revised) => {
                self.update_conversation(conversation::Addressed(chat, conversation::Conversation::on_revised(revised)))
            }
            engine::Event::Run(run) => self.on_run(run),
            engine::Event::VoiceAsked(request) => self.begin_voice_chat(request),
            engine::Event::Listed(chats) => self.on_listed(chats),
            engine::Event::Projects(projects) => {
                self.on_projects(projects);
                Task::none()
            }
            engine::Event::Index(event) => {
                self.context.index.update(event);
                Task::none()
            }
            engine::Event::Reconfigured(Ok(settings)) => {
                self.context.settings_error = None;
                let adopted = self.adopt(settings);
                let page = self.settings.as_ref().map(settings::Screen::page);
                Task::batch([adopted, page.map_or_else(Task::none, |page| self.open_settings(page))])
            }
            engine::Event::Reconfigured(Err(error)) => {
                self.context.settings_error = Some(error);
                Task::none()
            }
            engine::Event::Failed(engine::Error::Settings(error))
                if self.context.settings_error.as_ref() == Some(&error) =>
            {
                Task::none()
            }
            engine::Event::Failed(error) => self.show_error(error.worded()),
        }
    }

    /// Model lists, and the servers on this machine, are looked for when something first shows them.
    fn fetch_what_shows(&mut self) -> Task<Message> {
        let wanted = match &self.settings {
            Some(screen) => screen.wanted(),
            None if let Some(page) = self.project_page() => page.wanted(&self.context),
            None if self.place == Place::Workflows => self.workflows.wanted(&self.context),
            None => self.conversations.current().wanted(&self.context),
        };
        let discovery = if self.shows_setup() { self.setup.discover_once() } else { Task::none() };
        let shows_speech = self.settings.as_ref().is_some_and(|screen| screen.page() == settings::Page::Speech);
        let speech = self.speech.follow(shows_speech, &self.context).map(Message::Speech);
        let Context { catalog, engine, settings, .. } = &mut self.context;
        Task::batch([
            catalog.fetch(wanted, engine, settings).map(Message::Catalog),
            discovery.map(Message::Setup),
            speech,
        ])
    }

    /// Also where all providers have answered with an empty list, unless the user is typing a name for one of them.
    fn has_no_model(&self) -> bool {
        let Context { settings, catalog, .. } = &self.context;
        let is_empty = |name| catalog.listing(name).is_some_and(catalog::Listing::is_empty);
        settings.providers.is_empty()
            || (settings.default_model().is_none()
                && settings.providers.keys().all(is_empty)
                && self.conversations.current().options().model.is_none()
                && !self.conversations.current().has_menu_open())
    }

    fn shows_setup(&self) -> bool {
        match &self.settings {
            Some(screen) => screen.page() == settings::Page::Setup,
            None => {
                self.place == Place::Chat
                    && self.has_no_model()
                    && self.context.settings_error.is_none()
                    && self.conversations.is_on_blank()
            }
        }
    }

    /// Above the input field if that shows, and else as a toast.
    fn show_error(&mut self, error: String) -> Task<Message> {
        if !self.shows_conversation() {
            return self.toasts.show_error(error).map(Message::Toast);
        }
        self.conversations.current_mut().show_error(error);
        Task::none()
    }
}

fn batches(events: engine::Events) -> impl futures::Stream<Item = Vec<engine::Event>> {
    futures::stream::unfold((events, tokio::time::Instant::now()), |(mut events, due)| async move {
        tokio::time::sleep_until(due).await;
        let mut batch = Vec::new();
        events.recv_many(&mut batch, usize::MAX).await;
        (!batch.is_empty()).then(|| (batch, (events, tokio::time::Instant::now() + FRAME)))
    })
}
