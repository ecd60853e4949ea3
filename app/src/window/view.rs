//! How the window's parts lie together.

use iced::widget::{column, container, responsive, row, space, stack};
use iced::{Center, Element, Fill, Size, Theme, padding};
use waggle_widgets::keys::Keys;
use waggle_widgets::{Icon, ellipsis, field_menu, font, style, theme};

use super::catalog;
use super::conversation::{self, Activity, Addressed};
use super::places::Place;
use super::settings::Page;
use super::shortcut::{Shortcut, sheet};
use super::{Message, Waggle, chats, parts, sidebar, sorting};
use crate::i18n::t;
use crate::words::Worded;

/// In a narrower window the sidebar stays away until it is asked for.
const ROOM_FOR_SIDEBAR: f32 = 880.0;
const ROOM_FOR_BOTH: f32 = 1160.0;
/// Roughly what a run takes above its step's conversation.
const GRAPH_HEIGHT: f32 = 160.0;

impl Waggle {
    pub fn title(&self) -> String {
        let chat = self.sidebar.chat(self.conversations.current().id()).filter(|_| self.place == Place::Chat);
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
            let shows_panel = current.has_panel_open() && self.shows_conversation();
            let needed = if shows_panel { ROOM_FOR_BOTH } else { ROOM_FOR_SIDEBAR };
            let shows_sidebar = self.sidebar.is_shown.unwrap_or(size.width >= needed);

            let broken_settings = self.context.settings_error.as_ref().map(|error| {
                let note = container(parts::failure(error.worded())).padding(theme::space::M);
                container(note.style(style::container::error)).padding(theme::space::S)
            });
            let search = self.search.as_ref().map(|search| search.view(&self.sidebar, &self.context));
            let layers = stack![
                column![parts::slot(broken_settings), self.page(size, shows_sidebar)],
                parts::slot(current.enlarged().map(|picture| picture.map(Message::Conversation))),
                parts::slot(search.map(|search| search.map(Message::Search))),
                parts::slot(self.shows_shortcuts.then(|| sheet::view(Message::Shortcut(Shortcut::Sheet(false))))),
                parts::slot(self.toasts.view(shows_sidebar).map(|toasts| toasts.map(Message::Toast))),
                parts::slot(self.menu.as_ref().map(|menu| menu.view().map(Message::Menu))),
            ];
            let keys = Keys {
                first: Box::new(move |press| self.key_first(press, shows_sidebar)),
                last: Box::new(|press| self.key_last(press)),
                on_click: self.sidebar.is_renaming().then_some(Message::Sidebar(sidebar::Message::Clicked)),
                pointer: &self.last_click,
                modifiers: &self.modifiers,
            };
            keys.around(field_menu::around(
                layers.width(Fill).height(Fill),
                Message::ShowFieldMenu,
                &self.field_command,
            ))
        })
        .into()
    }

    fn page(&self, size: Size, shows_sidebar: bool) -> Element<'_, Message> {
        let setup = || self.setup.view().map(Message::Setup);
        if let Some(screen) = &self.settings {
            let page = match (screen.view(&self.context), screen.page()) {
                (Some(page), _) => page.map(Message::Settings),
                (None, Page::Setup) => parts::page(column![parts::title(t!("add-provider")), setup()]),
                (None, Page::Models) => self.models.view(self.setup.download(), &self.context).map(Message::Models),
                (None, Page::Speech) => self.speech.view(&self.context.settings.speech).map(Message::Speech),
                (None, _) => self.data_page(),
            };
            return row![screen.navigation(size.width >= ROOM_FOR_SIDEBAR).map(Message::Settings), page].into();
        }

        let current = self.conversations.current();
        let sidebar = shows_sidebar.then(|| {
            let steps = || self.workflows.running().flat_map(|run| &run.steps);
            let asking = steps().any(|step| self.conversations.is_asking(step.chat)).then_some(Activity::Asking);
            let places = sidebar::Places {
                current: self.place,
                due_today: self.context.due_today(),
                workflows: asking.or(steps().next().map(|_| Activity::Answering)),
            };
            self.sidebar
                .view(
                    current.id(),
                    places,
                    |chat| self.conversations.activity(chat, self.shows_conversation()),
                    size.height,
                )
                .map(Message::Sidebar)
        });
        let conversation = |room| current.view(&self.context, room).map(Message::Conversation);
        let header = (!shows_sidebar).then(|| self.header(false));
        let main = match self.place {
            Place::Chat if self.shows_setup() => {
                column![header, parts::page(column![welcome(), self.empty_providers(), setup()])]
            }
            Place::Chat => column![self.header(shows_sidebar), conversation(size)],
            Place::Learning => {
                let bar = self.context.voice.view(false).map(|bar| {
                    let bar = container(bar.map(Message::Voice)).max_width(theme::COLUMN);
                    container(bar).center_x(Fill).padding(padding::all(theme::space::L).top(0))
                });
                column![parts::slot(header), self.learning.view(&self.context).map(Message::Learning), parts::slot(bar)]
            }
            Place::Project => {
                let page = self.project_page().map(|page| page.view(&self.context).map(Message::Project));
                column![parts::slot(header), page]
            }
            Place::Workflows => column![
                parts::slot(header),
                self.workflows.view(&self.context, |chat| self.conversations.is_asking(chat)).map(Message::Workflows),
                self.shows_conversation().then(|| conversation(Size { height: size.height - GRAPH_HEIGHT, ..size }))
            ],
        };
        let room = Size { width: size.width - if shows_sidebar { sidebar::WIDTH } else { 0.0 }, ..size };
        let panel = current.panel(&self.context, room).filter(|_| self.shows_conversation());
        row![parts::slot(sidebar), main.width(Fill), parts::slot(panel.map(|panel| panel.map(Message::Conversation)))]
            .into()
    }

    /// On the first page, those that were added and have no model.
    fn empty_providers(&self) -> Option<Element<'_, Message>> {
        let providers = self.context.settings.providers.iter().filter(|(_, provider)| !provider.is_managed());
        let names = Vec::from_iter(providers.map(|(name, _)| name.to_string()));
        if names.is_empty() {
            return None;
        }
        let choose = conversation::Addressed(self.conversations.current().id(), conversation::Message::ChooseModel);
        let buttons = row![
            parts::action(Icon::Edit, t!("name-model"), Some(Message::Conversation(choose))),
            parts::action(Icon::Refresh, t!("search-again"), Some(Message::Catalog(catalog::Message::Refresh))),
        ];
        let explanation = parts::introduction(t!("provider-empty", name = names.join(", ")), t!("provider-empty-hint"));
        Some(parts::card(column![explanation, buttons.spacing(theme::space::S)]).into())
    }

    fn data_page(&self) -> Element<'_, Message> {
        let home = &self.context.home;
        let places = [
            (t!("doctor-chats"), home.store()),
            (t!("undo-copies"), home.copies()),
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
            self.data.view(&self.context.settings).map(Message::Data),
            parts::card(column![parts::heading(t!("data-places"))].extend(places))
        ])
    }

    fn header(&self, shows_sidebar: bool) -> Element<'_, Message> {
        let id = self.conversations.current().id();
        let chat = self.sidebar.chat(id).filter(|_| self.place == Place::Chat);
        let in_place_of_sidebar = (!shows_sidebar).then(|| {
            row![
                parts::icon_button(Icon::Sidebar, t!("show-sidebar"), Message::Sidebar(sidebar::Message::Show(true))),
                parts::icon_button(Icon::NewChat, t!("new-chat"), Message::Chats(chats::Message::New)),
            ]
        });
        let title = container(ellipsis(chat.map_or("", |chat| &chat.title)).font(font::MEDIUM))
            .width(Fill)
            .padding([0.0, theme::space::S]);
        let tell = |message| Message::Conversation(Addressed(id, message));
        let actions = chat.map(|_| {
            row![
                parts::icon_button(Icon::Search, t!("find"), tell(conversation::Message::OpenFind)),
                parts::icon_button(Icon::Panel, t!("toggle-panel"), tell(conversation::Message::TogglePanel)),
                parts::icon_button(Icon::More, t!("chat-menu"), Message::Sidebar(sidebar::Message::ShowMenu(id))),
            ]
        });
        let project =
            self.conversations.current().options().project.as_ref().filter(|_| self.place == Place::Chat).map(|name| {
                let show = Message::Sorting(sorting::Message::Show(sidebar::Shelf::Project(name.clone())));
                let label = parts::with_icon(Icon::Folder.view(), container(ellipsis(name.as_str())).max_width(160));
                parts::secondary(label, Some(show)).style(style::button::quiet)
            });
        let header = row![in_place_of_sidebar, project, title, actions, space().height(parts::CONTROL)];
        header.padding(theme::space::S).align_y(Center).into()
    }
}

fn welcome<'a>() -> Element<'a, Message> {
    let words = column![
        parts::title(t!("welcome")).size(theme::size::DISPLAY),
        parts::body(t!("welcome-hint")).style(style::text::muted)
    ];
    row![parts::emblem(52.0), words.spacing(2)].spacing(theme::space::L).align_y(Center).into()
}
