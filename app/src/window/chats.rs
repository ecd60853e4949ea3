//! What is done to whole chats: opening, renaming, pinning, deleting and exporting them.

use std::path::PathBuf;

use iced::Task;
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::{Command, Edit, turn};
use waggle_core::{store, transfer};
use waggle_widgets::Icon;

use super::conversation::{self, Addressed, Loaded};
use super::menu::{Item, Menu};
use super::{Message as Root, Waggle, parts, settings, setup, sidebar};
use crate::i18n::t;
use crate::words::{self, Worded};

#[derive(Debug, Clone)]
pub enum Message {
    New,
    Open(Id<Chat>),
    Opened(Id<Chat>, Result<Box<Loaded>, store::Error>),
    Rename(Id<Chat>),
    Pin(Id<Chat>, bool),
    Delete(Id<Chat>),
    Restore(Id<Chat>),
    Erase(Id<Chat>),
    Export(Id<Chat>),
    Exported(Result<PathBuf, transfer::Error>),
}

impl Waggle {
    pub(super) fn update_chats(&mut self, message: Message) -> Task<Root> {
        let engine = &self.context.engine;
        match message {
            Message::New => {
                self.conversations.show_blank(&self.context);
                return self.close_settings();
            }
            Message::Open(id) if self.conversations.show(id, &self.context) => return self.close_settings(),
            Message::Open(id) => {
                let read = engine.with_store(move |store| Loaded::read(store, id).map(Box::new));
                return Task::perform(read, move |loaded| Root::Chats(Message::Opened(id, loaded)));
            }
            Message::Opened(id, _) if !self.conversations.is_awaiting(id) => {}
            Message::Opened(_, Ok(loaded)) => return self.show_loaded(*loaded),
            Message::Opened(_, Err(error)) => return self.report(error.worded()),
            Message::Rename(id) => return self.sidebar.begin_renaming(id),
            Message::Pin(id, pinned) => engine.send(Command::Edit(id, Edit::Pinned(pinned))),
            Message::Delete(id) => {
                self.conversations.close(id, &self.context);
                engine.send(Command::Delete(id));
                let deleted = t!("chat-deleted", title = self.sidebar.chat(id).map_or("", |chat| &chat.title));
                let undo =
                    self.toasts.offer_undo(deleted, Root::Chats(Message::Restore(id)), Root::Chats(Message::Erase(id)));
                return Task::batch([undo.map(Root::Toast), conversation::focus()]);
            }
            Message::Restore(id) => engine.send(Command::Restore(id)),
            Message::Erase(id) => engine.send(Command::Erase(id)),
            Message::Export(id) => return self.export(id),
            Message::Exported(Ok(file)) => {
                return self.toasts.show(t!("exported", path = file.display().to_string())).map(Root::Toast);
            }
            Message::Exported(Err(error)) => return self.report(error.worded()),
        }
        Task::none()
    }

    pub(super) fn show_loaded(&mut self, loaded: Loaded) -> Task<Root> {
        Task::batch([
            self.conversations.show_loaded(loaded, &self.context).map(Root::Conversation),
            self.close_settings(),
        ])
    }

    pub(super) fn update_sidebar(&mut self, message: sidebar::Message) -> Task<Root> {
        match self.sidebar.update(message) {
            sidebar::Action::None => Task::none(),
            sidebar::Action::New => self.update_chats(Message::New),
            sidebar::Action::Open(id) => {
                self.sidebar.cancel_renaming();
                self.update_chats(Message::Open(id))
            }
            sidebar::Action::ShowMenu(id) => self.show_chat_menu(id),
            sidebar::Action::OpenSettings => self.open_settings(settings::Page::Providers),
            sidebar::Action::Rename(id, title) => {
                self.context.engine.send(Command::Edit(id, Edit::Title(title)));
                conversation::focus()
            }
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
                self.menu = Some(Menu::new(at, items.into_iter().map(|item| item.map(address))));
                Task::none()
            }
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
        match event {
            turn::Event::Connected(model, capabilities) => self.context.catalog.note_connection(model, capabilities),
            event => self.conversations.on_turn_event(chat, event, &self.context),
        }
        Task::none()
    }

    pub(super) fn on_listed(&mut self, chats: Vec<Chat>) -> Task<Root> {
        self.sidebar.set_chats(chats);
        let current = self.conversations.current_mut();
        self.sidebar
            .chat(current.id())
            .map_or_else(Task::none, |chat| current.catch_up(chat, &self.context).map(Root::Conversation))
    }

    pub(super) fn show_chat_menu(&mut self, id: Id<Chat>) -> Task<Root> {
        self.menu = self.sidebar.chat(id).map(|chat| {
            let (icon, label) = if chat.pinned { (Icon::Unpin, t!("unpin")) } else { (Icon::Pin, t!("pin")) };
            let items = [
                Item::new(Icon::Edit, t!("rename"), Message::Rename(id)),
                Item::new(icon, label, Message::Pin(id, !chat.pinned)),
                Item::new(Icon::Download, t!("export"), Message::Export(id)),
                Item::new(Icon::Trash, t!("delete"), Message::Delete(id)),
            ];
            Menu::new(self.last_click.get(), items.map(|item| item.map(Root::Chats)))
        });
        Task::none()
    }

    fn export(&self, id: Id<Chat>) -> Task<Root> {
        let title = self.sidebar.chat(id).map_or("", |chat| &chat.title);
        let stem: String =
            title.chars().filter(|character| character.is_alphanumeric() || " -_".contains(*character)).collect();
        let dialog = parts::file_dialog(t!("export"))
            .set_file_name(format!("{}.md", Some(stem.trim()).filter(|stem| !stem.is_empty()).unwrap_or("chat")))
            .add_filter("Markdown", &["md"])
            .add_filter("HTML", &["html"])
            .add_filter("JSON", &["json"]);
        let engine = self.context.engine.clone();
        Task::future(async move {
            let file = dialog.save_file().await?.path().to_owned();
            Some(
                engine.with_store(move |store| transfer::export(store, id, &file, &words::Export).map(|()| file)).await,
            )
        })
        .and_then(|exported| Task::done(Root::Chats(Message::Exported(exported))))
    }
}
