//! What is done to whole chats: opening, renaming, pinning and exporting them.

use std::path::PathBuf;

use iced::Task;
use waggle_core::chat::{Chat, Entry, Id};
use waggle_core::engine::{Command, Edit, turn};
use waggle_core::{file, store, transfer};
use waggle_widgets::Icon;

use super::conversation::{self, Addressed, Loaded};
use super::learning;
use super::menu::{Item, Menu};
use super::places::Place;
use super::shortcut::Shortcut;
use super::workflows::Workflows;
use super::{Message as Root, Waggle, parts, search, settings, setup, sidebar, sorting};
use crate::i18n::t;
use crate::words::{self, Worded};

#[derive(Debug, Clone)]
pub enum Message {
    New,
    Open(Id<Chat>),
    /// At this entry.
    OpenAt(Id<Chat>, Option<Id<Entry>>),
    Opened(Id<Chat>, Option<Id<Entry>>, Result<Box<Loaded>, store::Error>),
    Compress(Id<Chat>),

    Pin(Id<Chat>, bool),

    Export(Id<Chat>),
    Exported(Result<PathBuf, transfer::Error>),
}

impl Waggle {
    pub(super) fn update_chats(&mut self, message: Message) -> Task<Root> {
        let engine = &self.context.engine;
        match message {
            Message::New => {
                self.sidebar.cancel();
                self.conversations.show_blank(&self.context);
                self.conversations.follow_projects(&self.sidebar);
                return self.enter_chat();
            }
            Message::Open(id) => return self.update_chats(Message::OpenAt(id, None)),
            Message::OpenAt(id, entry) if self.conversations.show(id, &self.context) => {
                return Task::batch([self.catch_up(), self.reveal(entry), self.enter_chat(), self.leave_search()]);
            }
            Message::OpenAt(id, entry) => {
                let read = engine.with_store(move |store| Loaded::read(store, id).map(Box::new));
                return Task::perform(read, move |loaded| Root::Chats(Message::Opened(id, entry, loaded)));
            }
            Message::Opened(id, ..) if !self.conversations.is_awaiting(id) => {}
            Message::Opened(_, entry, Ok(loaded)) => {
                return Task::batch([self.show_loaded(*loaded), self.reveal(entry), self.leave_search()]);
            }
            // Another process may have begun a step whose chat it has yet to store.
            Message::Opened(id, _, Err(store::Error::UnknownChat(_))) if self.workflows.shown_step() == Some(id) => {}
            Message::Opened(.., Err(error)) => {
                self.search = None;
                return self.show_error(error.worded());
            }
            Message::Compress(id) => return self.update_conversation(Addressed(id, conversation::Message::Compress)),

            Message::Pin(id, pinned) => engine.send(Command::Edit(id, Edit::Pinned(pinned))),
            Message::Export(id) => return self.export(id),
            Message::Exported(Ok(file)) => {
                return self.toasts.show(t!("exported", path = file.display().to_string())).map(Root::Toast);
            }
            Message::Exported(Err(error)) => return self.show_error(error.worded()),
        }
        Task::none()
    }

    pub(super) fn show_loaded(&mut self, loaded: Loaded) -> Task<Root> {
        Task::batch([self.conversations.show_loaded(loaded, &self.context).map(Root::Conversation), self.enter_chat()])
    }

    pub(super) fn update_sidebar(&mut self, message: sidebar::Message) -> Task<Root> {
        match self.sidebar.update(message, self.modifiers.get()) {
            sidebar::Action::None => Task::none(),
            sidebar::Action::Run(task) => task.map(Root::Sidebar),
            sidebar::Action::Search => self.open_search(),
            sidebar::Action::GoTo(place) => self.go_to(place),
            sidebar::Action::ShowShortcuts => self.obey(Shortcut::Sheet(true)),
            sidebar::Action::New => self.update_chats(Message::New),
            sidebar::Action::Open(id) => self.update_chats(Message::Open(id)),
            sidebar::Action::ShowMenu(id) => self.show_chat_menu(id),
            sidebar::Action::OpenSettings => self.open_settings(settings::Page::Providers),
            sidebar::Action::Rename(id, title) => {
                self.context.engine.send(Command::Edit(id, Edit::Title(title)));
                conversation::focus()
            }
            sidebar::Action::Sort(message) => self.update_sorting(message),
            sidebar::Action::Failed(reason) => self.toasts.show(reason).map(Root::Toast),
            sidebar::Action::Shown => Task::batch([self.sidebar.restore(), conversation::focus()]),
        }
    }

    pub(super) fn update_conversation(&mut self, Addressed(id, message): Addressed) -> Task<Root> {
        let Some(conversation) = self.conversations.get_mut(id) else { return Task::none() };
        let address = move |message| Root::Conversation(Addressed(id, message));
        match conversation.update(message, &self.context) {
            conversation::Action::None => Task::none(),
            conversation::Action::Run(task) => task.map(address),
            conversation::Action::Configure(settings, task) => {
                Task::batch([self.configure(*settings), task.map(address)])
            }
            conversation::Action::RefreshModels => {
                self.context.catalog.refresh(|_| true);
                Task::none()
            }
            conversation::Action::ShowMenu(at, items) => {
                let items = items.into_iter().map(|item| item.map(address));
                self.menu = Some(Menu::new(at.unwrap_or(self.last_click.get()), items));
                Task::none()
            }
            conversation::Action::Voice(message) => self.update_voice(message),
            conversation::Action::ReadAloud(markdown) => self.read_aloud(&markdown),
            conversation::Action::Today => self.go_to_learning(learning::Message::Today(Some(id))),
            conversation::Action::EditCard(card) => self.go_to_learning(learning::Message::EditCard(id, card)),
            conversation::Action::Toast(said) => self.toasts.show(said).map(Root::Toast),
            conversation::Action::OpenSettings(page) => self.open_settings(page),
            conversation::Action::InstallServer => Task::batch([
                self.open_settings(settings::Page::Setup),
                self.update_setup(setup::Message::DownloadServer),
            ]),
        }
    }

    pub(super) fn tell_current(&mut self, message: conversation::Message) -> Task<Root> {
        self.update_conversation(Addressed(self.conversations.current().id(), message))
    }

    pub(super) fn on_turn_event(&mut self, chat: Id<Chat>, event: turn::Event) -> Task<Root> {
        if let turn::Event::Connected(model, capabilities) = &event {
            self.context.catalog.note_connection(model.clone(), *capabilities);
        }
        let notified = self.notify(chat, &event);
        let Some(conversation) = self.conversations.get_mut(chat) else { return notified };
        let task = conversation.on_turn_event(event.clone(), &self.context);
        self.tell_reader(chat, &event);
        Task::batch([notified, task.map(move |message| Root::Conversation(Addressed(chat, message)))])
    }

    pub(super) fn open_search(&mut self) -> Task<Root> {
        let (search, task) = search::Search::new(&self.context);
        self.search = Some(search);
        task.map(Root::Search)
    }

    pub(super) fn update_search(&mut self, message: search::Message) -> Task<Root> {
        match self.search.as_mut().map(|search| search.update(message, &self.context)) {
            Some(search::Action::Run(task)) => task.map(Root::Search),
            Some(search::Action::Open(hit)) => self.update_chats(Message::OpenAt(hit.chat, Some(hit.entry))),
            Some(search::Action::Configure(settings, task)) => {
                Task::batch([self.configure(*settings), task.map(Root::Search)])
            }
            Some(search::Action::Close) => {
                self.search = None;
                conversation::focus()
            }
            None => Task::none(),
        }
    }

    /// The search stays until its hit shows, so that what is typed meanwhile reaches that chat.
    fn leave_search(&mut self) -> Task<Root> {
        match self.search.take_if(|search| search.has_chosen()).map(search::Search::typed_on) {
            Some(text) if !text.is_empty() => self.tell_current(conversation::Message::typed(text)),
            _ => Task::none(),
        }
    }

    pub(super) fn on_listed(&mut self, chats: Vec<Chat>) -> Task<Root> {
        self.sidebar.set_chats(chats, &self.context.projects);
        self.conversations.follow_projects(&self.sidebar);
        let runs = if self.place == Place::Workflows {
            Workflows::load(&self.context).map(Root::Workflows)
        } else {
            Task::none()
        };
        Task::batch([self.catch_up(), self.load_courses(), runs])
    }

    fn reveal(&mut self, entry: Option<Id<Entry>>) -> Task<Root> {
        entry.map_or_else(Task::none, |entry| self.tell_current(conversation::Message::Reveal(entry)))
    }

    fn catch_up(&mut self) -> Task<Root> {
        let current = self.conversations.current_mut();
        // Steps are not listed, so nothing says when one has changed.
        let updated =
            self.sidebar.chat(current.id()).map(|chat| chat.updated).or(current.is_step().then(jiff::Timestamp::now));
        updated.map_or_else(Task::none, |updated| current.catch_up(updated, &self.context).map(Root::Conversation))
    }

    pub(super) fn show_chat_menu(&mut self, id: Id<Chat>) -> Task<Root> {
        let (chats, Some(chat)) = (self.sidebar.along_with(id), self.sidebar.chat(id)) else { return Task::none() };
        if chats.len() > 1 {
            return self.update_sorting(sorting::Message::ShowMenu(chats));
        }
        let (icon, label) = if chat.pinned { (Icon::Unpin, t!("unpin")) } else { (Icon::Pin, t!("pin")) };
        let mut items = vec![
            Item::new(Icon::Edit, t!("rename"), Root::Sidebar(sidebar::Message::BeginNaming(sidebar::Named::Chat(id)))),
            Item::new(icon, label, Root::Chats(Message::Pin(id, !chat.pinned))),
        ];
        if sidebar::Shelf::of(chat) == *self.sidebar.shelf() {
            items.push(Item::new(Icon::Checked, t!("select-chat"), Root::Sidebar(sidebar::Message::Select(id))));
        }
        if id == self.conversations.current().id() {
            items.push(Item::new(Icon::Compress, t!("compress-now"), Root::Chats(Message::Compress(id))));
        }
        items.extend(self.sorting_items(chats));
        self.show_menu(items);
        Task::none()
    }

    fn export(&self, id: Id<Chat>) -> Task<Root> {
        let title = self.sidebar.chat(id).map_or("", |chat| &chat.title);
        let dialog = parts::file_dialog(t!("export")).set_file_name(format!("{}.md", file::stem_for(title, "chat")));
        let dialog = sorting::FORMATS.iter().fold(dialog, |dialog, (name, ending)| dialog.add_filter(*name, &[ending]));
        let engine = self.context.engine.clone();
        Task::future(async move {
            let file = dialog.save_file().await?.path().to_owned();
            let export =
                engine.with_store(move |store| transfer::export(store, id, &file, &words::Export).map(|()| file));
            Some(export.await)
        })
        .and_then(|exported| Task::done(Root::Chats(Message::Exported(exported))))
    }
}
