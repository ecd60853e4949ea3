//! The keys that work anywhere in the window.

pub(crate) mod sheet;

use iced::Task;
use iced::keyboard::key::Named;

use waggle_core::Settings;
use waggle_core::settings::Zoom;
use waggle_widgets::keys::Press;

use super::places::Place;
use super::{Message, Waggle, chats, conversation, settings, sidebar};
use crate::words::Spoken;
use waggle_widgets::{access, focus};

#[derive(Debug, Clone, Copy)]
pub enum Shortcut {
    Settings,
    Back,
    Zoom(Zoom),
    FocusNext,
    FocusPrevious,
    Sheet(bool),
}

impl Waggle {
    /// What a key means before any widget sees it. Whatever lies on top is asked first.
    pub(super) fn key_first(&self, press: Press<'_>, shows_sidebar: bool) -> Option<Message> {
        if let Some(menu) = &self.menu {
            return Some(Message::Menu(menu.key(press)));
        }
        if self.shows_shortcuts {
            return Some(Message::Shortcut(Shortcut::Sheet(false)));
        }
        if let Some(search) = &self.search {
            let tab = if press.modifiers.shift() { Shortcut::FocusPrevious } else { Shortcut::FocusNext };
            let tab = (press.named == Some(Named::Tab)).then_some(Message::Shortcut(tab));
            return tab.or_else(|| search.key(press).map(Message::Search));
        }
        let (current, zoom) = (self.conversations.current(), self.context.settings.appearance.zoom);
        let Press { named, letter, modifiers, .. } = press;
        let open = |by| self.sidebar.neighbour(current.id(), by).map(|chat| Message::Chats(chats::Message::Open(chat)));
        let shortcut = match (named, letter.filter(|_| modifiers.command() && !modifiers.alt())) {
            (_, Some('n')) => return Some(Message::Chats(chats::Message::New)),
            (_, Some('b')) => return Some(Message::Sidebar(sidebar::Message::Show(!shows_sidebar))),
            (_, Some('k')) => return Some(Message::Sidebar(sidebar::Message::Search)),
            (_, Some('q')) => return Some(Message::Quit),
            (_, Some('l')) => return Some(Message::Sidebar(sidebar::Message::GoTo(Place::Learning))),
            (_, Some('g')) => return Some(Message::Sidebar(sidebar::Message::GoTo(Place::Workflows))),
            (Some(Named::F1), _) | (_, Some('/')) => Shortcut::Sheet(true),
            (_, Some(',')) => Shortcut::Settings,
            (_, Some('+' | '=')) => Shortcut::Zoom(zoom.larger()),
            (_, Some('-')) => Shortcut::Zoom(zoom.smaller()),
            (_, Some('0')) => Shortcut::Zoom(Zoom::default()),
            (Some(Named::Tab), _) if modifiers.control() => return open(if modifiers.shift() { -1 } else { 1 }),
            (Some(Named::Escape), _)
                if let Some(message) = self.settings.as_ref().and_then(settings::Screen::escape) =>
            {
                return Some(Message::Settings(message));
            }
            (Some(Named::Escape), _)
                if self.settings.is_some() || self.sidebar.is_renaming() || self.sidebar.is_selecting() =>
            {
                Shortcut::Back
            }
            _ if let Some(message) = self.key_of_place(press).filter(|_| !self.sidebar.is_renaming()) => {
                return Some(message);
            }
            (Some(Named::Tab), _) if modifiers.shift() => Shortcut::FocusPrevious,
            (Some(Named::Tab), _) => Shortcut::FocusNext,
            _ => return None,
        };
        Some(Message::Shortcut(shortcut))
    }

    fn key_of_place(&self, press: Press<'_>) -> Option<Message> {
        let current = self.conversations.current();
        match self.place {
            _ if self.settings.is_some() => None,
            Place::Chat if press.named == Some(Named::F2) => {
                Some(Message::Sidebar(sidebar::Message::BeginNaming(sidebar::Named::Chat(current.id()))))
            }
            _ if self.shows_conversation() => current.key_first(press, &self.context).map(Message::Conversation),
            Place::Learning => self.learning.key(press).map(Message::Learning),
            Place::Workflows => self.workflows.key(press).map(Message::Workflows),
            Place::Project => self.project_page()?.key(press).map(Message::Project),
            Place::Chat => None,
        }
    }

    pub(super) fn key_last(&self, press: Press<'_>) -> Option<Message> {
        let shows_conversation = self.shows_conversation() && self.search.is_none();
        self.conversations
            .current()
            .key_last(press, &self.context)
            .filter(|_| shows_conversation)
            .map(Message::Conversation)
    }

    pub(super) fn obey(&mut self, shortcut: Shortcut) -> Task<Message> {
        match shortcut {
            Shortcut::Settings if self.settings.is_none() => self.open_settings(settings::Page::Providers),
            Shortcut::Settings | Shortcut::Back if self.settings.is_some() => self.close_settings(),
            Shortcut::Settings | Shortcut::Back => {
                self.sidebar.cancel();
                conversation::focus()
            }
            Shortcut::Zoom(zoom) => {
                let mut settings = Settings::clone(&self.context.settings);
                settings.appearance.zoom = zoom;
                self.configure(settings)
            }
            Shortcut::FocusNext => access::step_focus(&Spoken, false).chain(focus::reveal()),
            Shortcut::FocusPrevious => access::step_focus(&Spoken, true).chain(focus::reveal()),
            Shortcut::Sheet(shows) => {
                self.shows_shortcuts = shows;
                Task::none()
            }
        }
    }
}
