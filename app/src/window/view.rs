//! How the window's parts lie together.

use iced::widget::{column, container, responsive, row, space, stack};
use iced::{Center, Element, Fill, Size, Theme};
use waggle_widgets::keys::keys;
use waggle_widgets::{Icon, ellipsis, font, style, theme};

use super::conversation::{self, Addressed};
use super::settings::Page;
use super::{Message, Waggle, chats, parts, sidebar};
use crate::i18n::t;
use crate::words::Worded;

/// In a narrower window the sidebar stays away until it is asked for.
const ROOM_FOR_SIDEBAR: f32 = 880.0;
const ROOM_FOR_BOTH: f32 = 1160.0;

impl Waggle {
    pub fn title(&self) -> String {
        let chat = self.sidebar.chat(self.conversations.current().id());
        chat.map_or_else(|| "Waggle".into(), |chat| format!("{} – Waggle", chat.title.replace(char::is_control, " ")))
    }

    pub fn theme(&self) -> Theme {
        self.context.display.theme.clone()
    }

    pub fn zoom(&self) -> f32 {
        self.context.settings.appearance.zoom.factor()
    }

    pub fn view(&self) -> Element<'_, Message> {
        responsive(move |size| {
            let current = self.conversations.current();
            let shows_sidebar = self
                .sidebar
                .is_shown
                .unwrap_or(size.width >= if current.has_panel_open() { ROOM_FOR_BOTH } else { ROOM_FOR_SIDEBAR });
            let title_of = |id| self.sidebar.chat(id).map_or("", |chat| chat.title.as_str());
            let broken_settings = self.context.settings_error.as_ref().map(|error| {
                container(
                    container(parts::failure(error.worded())).padding(theme::space::M).style(style::container::error),
                )
                .padding(theme::space::S)
            });
            let layers = stack![
                column![parts::slot(broken_settings), self.page(size, shows_sidebar)],
                parts::slot(current.enlarged().map(|picture| picture.map(Message::Conversation))),
                parts::slot(
                    self.search
                        .as_ref()
                        .map(|search| search.view(title_of, self.context.display.look.colors).map(Message::Search))
                ),
                parts::slot(self.toasts.view().map(|toasts| toasts.map(Message::Toast))),
                parts::slot(self.menu.as_ref().map(|menu| menu.view().map(Message::Menu))),
            ];
            keys(layers.width(Fill).height(Fill), &self.last_click)
                .first(move |press| self.key_first(press, shows_sidebar))
                .last(|press| self.key_last(press))
                .on_click(self.sidebar.is_renaming().then_some(Message::Sidebar(sidebar::Message::Clicked)))
                .into()
        })
        .into()
    }

    fn page(&self, size: Size, shows_sidebar: bool) -> Element<'_, Message> {
        let setup = || self.setup.view().map(Message::Setup);
        if let Some(screen) = &self.settings {
            let page = match (screen.view(&self.context), screen.page()) {
                (Some(page), _) => page.map(Message::Settings),
                (None, Page::Setup) => parts::page(column![parts::title(t!("add-provider")), setup()]),
                (None, _) => self.data_page(),
            };
            return row![screen.navigation(size.width >= ROOM_FOR_SIDEBAR).map(Message::Settings), page].into();
        }

        let current = self.conversations.current();
        let sidebar = shows_sidebar.then(|| {
            self.sidebar.view(current.id(), |chat| self.conversations.activity(chat), size.height).map(Message::Sidebar)
        });
        let main = if self.shows_setup() {
            let header = if shows_sidebar { None } else { Some(self.header(false)) };
            column![header, parts::page(column![welcome(), setup()])]
        } else {
            column![self.header(shows_sidebar), current.view(&self.context, size).map(Message::Conversation)]
        };
        row![
            parts::slot(sidebar),
            main,
            parts::slot(current.panel(&self.context, size.width).map(|panel| panel.map(Message::Conversation)))
        ]
        .into()
    }

    fn data_page(&self) -> Element<'_, Message> {
        let home = &self.context.home;
        let places = [
            (t!("doctor-chats"), home.store()),
            (t!("settings"), home.settings()),
            (t!("models"), home.models()),
            (t!("doctor-log"), home.logs()),
        ];
        let places =
            places.map(|(name, path)| column![parts::body(name), parts::hint(path.display().to_string())].into());
        let import = Element::from(parts::card(self.importer.view())).map(Message::Importer);
        parts::page(column![
            parts::title(t!("data")),
            import,
            parts::card(column![parts::heading(t!("data-places"))].extend(places))
        ])
    }

    fn header(&self, shows_sidebar: bool) -> Element<'_, Message> {
        let id = self.conversations.current().id();
        let chat = self.sidebar.chat(id);
        let in_place_of_sidebar = (!shows_sidebar).then(|| {
            row![
                parts::icon_button(Icon::Sidebar, t!("show-sidebar"), Message::Sidebar(sidebar::Message::Show(true))),
                parts::icon_button(Icon::NewChat, t!("new-chat"), Message::Chats(chats::Message::New)),
            ]
        });
        let title = container(ellipsis(chat.map_or("", |chat| &chat.title)).font(font::MEDIUM))
            .width(Fill)
            .padding([0.0, theme::space::S]);
        let actions = chat.map(|_| {
            row![
                parts::icon_button(
                    Icon::Search,
                    t!("find"),
                    Message::Conversation(Addressed(id, conversation::Message::OpenFind))
                ),
                parts::icon_button(
                    Icon::Panel,
                    t!("toggle-panel"),
                    Message::Conversation(Addressed(id, conversation::Message::TogglePanel))
                ),
                parts::icon_button(Icon::More, t!("chat-menu"), Message::Sidebar(sidebar::Message::ShowMenu(id))),
            ]
        });
        row![in_place_of_sidebar, title, actions, space().height(parts::CONTROL)]
            .padding(theme::space::S)
            .align_y(Center)
            .into()
    }
}

fn welcome<'a>() -> Element<'a, Message> {
    let words = column![
        parts::title(t!("welcome")).size(theme::size::DISPLAY),
        parts::body(t!("welcome-hint")).style(style::text::muted)
    ];
    row![parts::emblem(52.0), words.spacing(2)].spacing(theme::space::L).align_y(Center).into()
}
