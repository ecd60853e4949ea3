//! The list of chats.

use iced::widget::{self, column, container, hover, mouse_area, operation, right_center, row, space, text};
use iced::{Center, Element, Fill, Task};
use jiff::tz::TimeZone;
use waggle_core::chat::{Chat, Id};
use waggle_widgets::list::{List, Scrolled};
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, ellipsis, font, spinner, style};

use super::conversation::Activity;
use super::parts;
use super::places::Place;
use crate::i18n::t;

pub(crate) const WIDTH: f32 = 256.0;
const LINE: f32 = parts::CONTROL + 2.0;
const TITLE_FIELD: widget::Id = widget::Id::new("title");

pub(crate) struct Sidebar {
    chats: Vec<Chat>,
    lines: Vec<Line>,
    list: List,
    renaming: Option<(Id<Chat>, String)>,
    /// `None` leaves it to the window's width.
    pub is_shown: Option<bool>,
}

#[derive(Debug, Clone)]
pub enum Message {
    New,
    Search,
    Open(Id<Chat>),
    ShowMenu(Id<Chat>),
    OpenSettings,
    ShowShortcuts,
    GoTo(Place),
    Show(bool),
    Scrolled(Scrolled),
    TitleChanged(String),
    SubmitTitle,
    /// Somewhere in the window, during renaming.
    Clicked,
}

pub(crate) enum Action {
    None,
    Run(Task<Message>),
    New,
    Search,
    Open(Id<Chat>),
    ShowMenu(Id<Chat>),
    OpenSettings,
    ShowShortcuts,
    GoTo(Place),
    Rename(Id<Chat>, String),
    Shown,
}

/// What the sidebar says of the places beside the chats.
pub(crate) struct Places {
    pub current: Place,
    pub due_today: usize,
    pub workflows: Option<Activity>,
}

enum Line {
    Heading(Period),
    Chat(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Period {
    Pinned,
    Today,
    Yesterday,
    Week,
    Month,
    Earlier,
}

impl Sidebar {
    pub(crate) fn new(chats: Vec<Chat>) -> Self {
        Self { lines: lines(&chats), chats, list: List::new(LINE), renaming: None, is_shown: None }
    }

    pub(crate) fn set_chats(&mut self, chats: Vec<Chat>) {
        (self.lines, self.chats) = (lines(&chats), chats);
    }

    pub(crate) fn chat(&self, id: Id<Chat>) -> Option<&Chat> {
        self.chats.iter().find(|chat| chat.id == id)
    }

    pub(crate) fn has_learning_chats(&self) -> bool {
        self.chats.iter().any(|chat| chat.options.learning.is_some())
    }

    /// The chat `by` places from this one in the list. From an unlisted one, that is the first.
    pub(crate) fn neighbour(&self, of: Id<Chat>, by: isize) -> Option<Id<Chat>> {
        let index =
            self.chats.iter().position(|chat| chat.id == of).map_or(Some(0), |index| index.checked_add_signed(by))?;
        self.chats.get(index).map(|chat| chat.id)
    }

    pub(crate) fn begin_renaming<T: Send + 'static>(&mut self, id: Id<Chat>) -> Task<T> {
        let Some(index) = self.lines.iter().position(|line| matches!(line, Line::Chat(at) if self.chats[*at].id == id))
        else {
            return Task::none();
        };
        self.renaming = self.chat(id).map(|chat| (id, chat.title.clone()));
        self.is_shown = Some(true);
        let reveal = self.list.reveal(index, 6.0 * LINE);
        Task::batch([reveal, operation::focus(TITLE_FIELD), operation::select_all(TITLE_FIELD)])
    }

    pub(crate) fn is_renaming(&self) -> bool {
        self.renaming.is_some()
    }

    pub(crate) fn cancel_renaming(&mut self) {
        self.renaming = None;
    }

    /// Call when the sidebar comes back into view.
    pub(crate) fn restore<T>(&self) -> Task<T> {
        self.list.restore()
    }

    pub(crate) fn update(&mut self, message: Message) -> Action {
        match message {
            Message::New => return Action::New,
            Message::Search => return Action::Search,
            Message::Clicked => {
                let submit =
                    |is_focused: bool| if is_focused { Task::none() } else { Task::done(Message::SubmitTitle) };
                return Action::Run(operation::is_focused(TITLE_FIELD).then(submit));
            }
            Message::Open(id) => return Action::Open(id),
            Message::ShowMenu(id) => return Action::ShowMenu(id),
            Message::OpenSettings => return Action::OpenSettings,
            Message::ShowShortcuts => return Action::ShowShortcuts,
            Message::GoTo(place) => return Action::GoTo(place),
            Message::Show(is_shown) => {
                self.is_shown = Some(is_shown);
                return Action::Shown;
            }
            Message::Scrolled(scrolled) => self.list.scrolled(scrolled),
            Message::TitleChanged(title) => self.renaming = self.renaming.take().map(|(id, _)| (id, title)),
            Message::SubmitTitle => {
                if let Some((id, title)) = self.renaming.take().filter(|(_, title)| !title.trim().is_empty()) {
                    return Action::Rename(id, title.trim().to_owned());
                }
            }
        }
        Action::None
    }

    pub(crate) fn view(
        &self,
        current: Id<Chat>,
        places: Places,
        activity: impl Fn(&Chat) -> Option<Activity>,
        height: f32,
    ) -> Element<'_, Message> {
        let name = parts::with_icon(parts::emblem(22.0), text("Waggle").size(size::BODY).font(font::BOLD));
        let hide = parts::icon_button(Icon::Sidebar, t!("hide-sidebar"), Message::Show(false));
        let place = |icon, label, place, mark: Element<'static, Message>| {
            parts::line(parts::labelled(icon, label).push(mark), places.current == place, Some(Message::GoTo(place)))
        };
        let due = (places.due_today > 0).then(|| {
            container(text(places.due_today).size(size::CAPTION).font(font::BOLD))
                .padding([1, 7])
                .style(|theme| style::container::emblem(theme, 9.0))
        });
        let top = column![
            row![container(name).padding([0, 5]), space::horizontal(), hide].align_y(Center),
            column![
                parts::line(parts::labelled(Icon::NewChat, t!("new-chat")), false, Some(Message::New)),
                parts::line(parts::labelled(Icon::Search, t!("search-chats")), false, Some(Message::Search)),
                place(Icon::Cap, t!("learning"), Place::Learning, parts::slot(due)),
                place(Icon::Workflow, t!("workflows"), Place::Workflows, mark(places.workflows))
            ],
        ];

        let line = |index: usize| match self.lines[index] {
            Line::Heading(period) => {
                let label = text(period.label()).size(size::CAPTION).font(font::MEDIUM).style(style::text::muted);
                container(label).padding([theme::space::XS, theme::space::S]).align_bottom(Fill).into()
            }
            Line::Chat(at) => {
                let chat = &self.chats[at];
                self.chat_line(chat, places.current == Place::Chat && chat.id == current, activity(chat))
            }
        };
        let list: Element<'_, Message> = if self.chats.is_empty() {
            container(parts::hint(t!("no-chats"))).padding(theme::space::L).height(Fill).into()
        } else {
            self.list.view(self.lines.len(), height, line, Message::Scrolled).height(Fill).into()
        };
        let bottom = row![
            parts::line(parts::labelled(Icon::Settings, t!("settings")), false, Some(Message::OpenSettings)),
            parts::icon_button(Icon::Keyboard, t!("shortcuts"), Message::ShowShortcuts)
        ];

        let top = top.spacing(theme::space::S).padding(theme::space::S);
        let content = column![top, list, container(bottom).padding(theme::space::S)];
        container(content).width(WIDTH).style(style::container::sidebar).into()
    }

    fn chat_line<'a>(&'a self, chat: &'a Chat, is_current: bool, activity: Option<Activity>) -> Element<'a, Message> {
        if let Some((_, title)) = self.renaming.as_ref().filter(|(id, _)| *id == chat.id) {
            let field = parts::field("", title, Message::TitleChanged).id(TITLE_FIELD);
            return field.on_submit(Message::SubmitTitle).padding([6, 8]).into();
        }
        let kind = chat.options.learning.as_ref().map(|_| Icon::Cap.view().size(size::LABEL).style(style::text::muted));
        let title = if chat.title.is_empty() { ellipsis(t!("untitled")) } else { ellipsis(&chat.title) };
        let content = row![kind, title.width(Fill), mark(activity)].spacing(theme::space::S).align_y(Center);
        let line = parts::line(content, is_current, Some(Message::Open(chat.id)));
        let more = right_center(parts::square(Icon::More.view(), Some(Message::ShowMenu(chat.id))));
        mouse_area(hover(line, more)).on_right_press(Message::ShowMenu(chat.id)).into()
    }
}

fn mark<'a>(activity: Option<Activity>) -> Element<'a, Message> {
    match activity {
        Some(Activity::Answering) => spinner(),
        Some(Activity::Asking) => Icon::Question.view().style(style::text::accent).into(),
        Some(Activity::Failed) => Icon::Alert.view().style(style::text::danger).into(),
        Some(Activity::Unread) => Icon::CircleDot.view().style(style::text::accent).into(),
        None => space().width(size::ICON).into(),
    }
}

fn lines(chats: &[Chat]) -> Vec<Line> {
    let zone = TimeZone::system();
    let today = zone.to_datetime(jiff::Timestamp::now()).date();
    let (mut lines, mut last) = (Vec::new(), None);
    for (index, chat) in chats.iter().enumerate() {
        let period = match today.duration_since(zone.to_datetime(chat.last_used()).date()).as_hours() / 24 {
            _ if chat.pinned => Period::Pinned,
            ..=0 => Period::Today,
            1 => Period::Yesterday,
            2..=7 => Period::Week,
            8..=30 => Period::Month,
            _ => Period::Earlier,
        };
        if last.replace(period) != Some(period) {
            lines.push(Line::Heading(period));
        }
        lines.push(Line::Chat(index));
    }
    lines
}

impl Period {
    fn label(self) -> String {
        match self {
            Self::Pinned => t!("period-pinned"),
            Self::Today => t!("period-today"),
            Self::Yesterday => t!("period-yesterday"),
            Self::Week => t!("period-week"),
            Self::Month => t!("period-month"),
            Self::Earlier => t!("period-earlier"),
        }
    }
}
