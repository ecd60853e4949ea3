//! The keys that work anywhere in the window.

use iced::Task;
use iced::keyboard::key::Named;
use iced::widget::operation;
use waggle_core::Settings;
use waggle_core::settings::Zoom;
use waggle_widgets::keys::Press;

use super::{Message, Waggle, chats, conversation, settings, sidebar};

#[derive(Debug, Clone, Copy)]
pub enum Shortcut {
    Settings,
    Back,
    Zoom(Zoom),
    FocusNext,
    FocusPrevious,
}

impl Waggle {
    /// What a key means before any widget sees it. Whatever lies on top is asked first.
    pub(super) fn key_first(&self, press: Press<'_>, shows_sidebar: bool) -> Option<Message> {
        if let Some(menu) = &self.menu {
            return Some(Message::Menu(menu.key(press)));
        }
        if let Some(search) = &self.search {
            return search.key(press).map(Message::Search);
        }
        let (current, zoom) = (self.conversations.current(), self.context.settings.appearance.zoom);
        let Press { named, letter, modifiers, .. } = press;
        let open = |by| self.sidebar.neighbour(current.id(), by).map(|chat| Message::Chats(chats::Message::Open(chat)));
        let shortcut = match (named, letter.filter(|_| modifiers.command() && !modifiers.alt())) {
            (_, Some('n')) => return Some(Message::Chats(chats::Message::New)),
            (_, Some('b')) => return Some(Message::Sidebar(sidebar::Message::Show(!shows_sidebar))),
            (_, Some('k')) => return Some(Message::Sidebar(sidebar::Message::Search)),
            (_, Some('q')) => return Some(Message::Quit),
            (_, Some(',')) => Shortcut::Settings,
            (_, Some('+' | '=')) => Shortcut::Zoom(zoom.larger()),
            (_, Some('-')) => Shortcut::Zoom(zoom.smaller()),
            (_, Some('0')) => Shortcut::Zoom(Zoom::default()),
            (Some(Named::Tab), _) if modifiers.control() => return open(if modifiers.shift() { -1 } else { 1 }),
            (Some(Named::Escape), _) if self.settings.is_some() || self.sidebar.is_renaming() => Shortcut::Back,
            (Some(Named::Tab), _) if self.settings.is_some() || self.shows_setup() => {
                if modifiers.shift() {
                    Shortcut::FocusPrevious
                } else {
                    Shortcut::FocusNext
                }
            }
            _ if self.settings.is_some() || self.shows_setup() || self.sidebar.is_renaming() => return None,
            (Some(Named::F2), _) => return Some(Message::Chats(chats::Message::Rename(current.id()))),
            _ => return current.key_first(press).map(Message::Conversation),
        };
        Some(Message::Shortcut(shortcut))
    }

    pub(super) fn key_last(&self, press: Press<'_>) -> Option<Message> {
        let shows_conversation = self.settings.is_none() && self.search.is_none() && !self.shows_setup();
        self.conversations.current().key_last(press).filter(|_| shows_conversation).map(Message::Conversation)
    }

    pub(super) fn obey(&mut self, shortcut: Shortcut) -> Task<Message> {
        match shortcut {
            Shortcut::Settings if self.settings.is_none() => self.open_settings(settings::Page::Providers),
            Shortcut::Settings | Shortcut::Back if self.settings.is_some() => self.close_settings(),
            Shortcut::Settings | Shortcut::Back => {
                self.sidebar.cancel_renaming();
                conversation::focus()
            }
            Shortcut::Zoom(zoom) => {
                let mut settings = Settings::clone(&self.context.settings);
                settings.appearance.zoom = zoom;
                self.configure(settings)
            }
            Shortcut::FocusNext => operation::focus_next(),
            Shortcut::FocusPrevious => operation::focus_previous(),
        }
    }
}
