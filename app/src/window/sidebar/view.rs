use iced::widget::{Text, column, container, hover, mouse_area, right_center, row, space, text};
use iced::{Center, Element, Fill};
use waggle_core::chat::{Chat, Id};
use waggle_widgets::access;
use waggle_widgets::focus::Standing;
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, drag, ellipsis, font, spinner, style};

use super::lines::Line;
use super::{Message, NAME_FIELD, Named, Places, Shelf, Sidebar, WIDTH};
use crate::i18n::t;
use crate::window::conversation::Activity;
use crate::window::places::Place;
use crate::window::{parts, sorting};

/// Of the window's height, before they scroll.
const SHELVES_SHARE: f32 = 0.3;

impl Sidebar {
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
            Line::Heading(period) => container(caption(period.label()))
                .padding([theme::space::XS, theme::space::S])
                .align_bottom(Fill)
                .into(),
            Line::Chat(at) => {
                let chat = &self.chats[at];
                self.chat_line(chat, places.current == Place::Chat && chat.id == current, activity(chat))
            }
        };
        let list: Element<'_, Message> = if self.lines.is_empty() {
            let hint = match self.shelf {
                Shelf::Project(_) => t!("no-chats-in-project"),
                _ if self.chats.is_empty() => t!("no-chats"),
                _ => t!("all-chats-sorted"),
            };
            container(parts::hint(hint)).padding(theme::space::L).height(Fill).into()
        } else {
            self.list.view(self.lines.len(), height, line, Message::Scrolled).height(Fill).into()
        };

        let top = top.spacing(theme::space::S).padding(iced::padding::all(theme::space::S).bottom(0));
        let bottom = container(self.foot()).padding(theme::space::S);
        let content = column![top, self.shelves_view(&activity, height), list, bottom];
        let content = parts::region(access::Role::Navigation, t!("said-sidebar"), content);
        let ended = || (!self.dragged.is_empty()).then_some(Message::Drop(None));
        drag::target(container(content).width(WIDTH).style(style::container::sidebar), ended(), ended())
    }

    /// They stay in view while the chats scroll, so that any chat can be dragged there.
    fn shelves_view(&self, activity: &impl Fn(&Chat) -> Option<Activity>, height: f32) -> Element<'_, Message> {
        let add = parts::icon_button(
            Icon::FolderPlus,
            t!("new-project"),
            Message::BeginNaming(Named::NewProject(Vec::new())),
        );
        let heading = row![container(caption(t!("projects"))).padding([0.0, theme::space::S]).width(Fill), add];
        let field = self.name_field(|named| !matches!(named, Named::Chat(_)), t!("project-name"));
        let elsewhere = self.chats.iter().filter_map(|chat| Some((activity(chat)?, chat)));
        let busy = Vec::from_iter(elsewhere.map(|(activity, chat)| (Shelf::of(chat), activity)));
        let has_choice = self.shelves.len() > 1;
        let lines = self.shelves.iter().filter(|_| has_choice).map(|(shelf, count)| {
            let activity = busy.iter().find(|(own, _)| own == shelf && *shelf != self.shelf);
            self.shelf_line(shelf, *count, activity.map(|(_, activity)| *activity))
        });
        let lines = parts::scrolling(column(lines).padding([0.0, theme::space::S]));
        column![
            column![heading.align_y(Center), field].padding([0.0, theme::space::S]),
            container(lines).max_height(height * SHELVES_SHARE),
            parts::slot(has_choice.then(|| container(parts::divider()).padding(iced::padding::top(theme::space::S)))),
        ]
        .into()
    }

    fn shelf_line(&self, shelf: &Shelf, count: usize, activity: Option<Activity>) -> Element<'_, Message> {
        let (icon, label) = match shelf {
            Shelf::Loose => (Icon::Chats, t!("no-project")),
            Shelf::Project(name) => (Icon::Folder, name.to_string()),
            Shelf::Archive => (Icon::Archive, t!("archive")),
        };
        let content =
            parts::labelled(icon, label).push(activity.map(|it| mark(Some(it)))).push(caption(count.to_string()));
        let show = Message::Sort(sorting::Message::Show(shelf.clone()));
        let mut line = mouse_area(parts::line(content, *shelf == self.shelf, Some(show)));
        if let Some(name) = shelf.project() {
            line = line.on_right_press(Message::Sort(sorting::Message::ShowProjectMenu(name.clone())));
        }
        drag::target(line, (!self.dragged.is_empty()).then(|| Message::Drop(Some(shelf.clone()))), None)
    }

    fn chat_line<'a>(&'a self, chat: &'a Chat, is_current: bool, activity: Option<Activity>) -> Element<'a, Message> {
        if let Some(field) = self.name_field(|named| *named == Named::Chat(chat.id), t!("rename")) {
            return field;
        }
        let is_selected = self.selected.contains(&chat.id);
        let kind = match (is_selected, self.is_selecting()) {
            (true, _) => Some(Icon::Checked.view().style(style::text::accent)),
            (false, true) => Some(Icon::Unchecked.view().style(style::text::muted)),
            (false, false) => {
                chat.options.learning.as_ref().map(|_| Icon::Cap.view().size(size::LABEL).style(style::text::muted))
            }
        };
        let title = if chat.title.is_empty() { ellipsis(t!("untitled")) } else { ellipsis(&chat.title) };
        let content = row![kind, title.width(Fill), mark(activity)].spacing(theme::space::S).align_y(Center);
        let line = parts::line(content, is_current || self.dragged.contains(&chat.id), Some(Message::Click(chat.id)));
        let line = if self.is_selecting() { line.standing(Standing::Tick(is_selected)) } else { line };
        let more = right_center(access::hint(
            parts::square(Icon::More.view(), Some(Message::ShowMenu(chat.id))),
            t!("said-more-for", name = chat.title.as_str()),
        ));
        drag::source(mouse_area(hover(line, more)).on_right_press(Message::ShowMenu(chat.id)), Message::Drag(chat.id))
    }

    fn name_field(&self, is_it: impl Fn(&Named) -> bool, placeholder: String) -> Option<Element<'_, Message>> {
        let (_, name) = self.naming.as_ref().filter(|(named, _)| is_it(named))?;
        let field = parts::field(&placeholder, name, Message::NameChanged).id(NAME_FIELD);
        Some(field.on_submit(Message::SubmitName).padding([6, 8]).into())
    }

    fn foot(&self) -> Element<'_, Message> {
        let said = |words| container(ellipsis(words).size(size::SMALL)).padding([0.0, theme::space::S]).width(Fill);
        let foot = if !self.dragged.is_empty() {
            row![said(t!("drop-chats", count = self.dragged.len()))]
        } else if self.is_selecting() {
            let chats = self.selection();
            row![
                said(t!("selected-chats", count = chats.len())),
                parts::icon_button(
                    Icon::MoveTo,
                    t!("move-to"),
                    Message::Sort(sorting::Message::ShowMoveMenu(chats.clone()))
                ),
                parts::icon_button(Icon::More, t!("chat-menu"), Message::Sort(sorting::Message::ShowMenu(chats))),
                parts::icon_button(Icon::Close, t!("cancel"), Message::Deselect),
            ]
        } else {
            row![
                parts::line(parts::labelled(Icon::Settings, t!("settings")), false, Some(Message::OpenSettings)),
                parts::icon_button(Icon::Keyboard, t!("shortcuts"), Message::ShowShortcuts)
            ]
        };
        foot.height(parts::CONTROL).align_y(Center).into()
    }
}

fn caption<'a>(words: String) -> Text<'a> {
    text(words).size(size::CAPTION).font(font::MEDIUM).style(style::text::muted)
}

fn mark<'a>(activity: Option<Activity>) -> Element<'a, Message> {
    let (sign, name): (Element<'a, Message>, fn() -> String) = match activity {
        Some(Activity::Answering) => (spinner(), || t!("said-working")),
        Some(Activity::Asking) => (Icon::Question.view().style(style::text::accent).into(), || t!("notice-asking")),
        Some(Activity::Failed) => (Icon::Alert.view().style(style::text::danger).into(), || t!("notice-failed")),
        Some(Activity::Unread) => (Icon::CircleDot.view().style(style::text::accent).into(), || t!("notice-finished")),
        None => return space().width(size::ICON).into(),
    };
    access::described(sign, move || access::Node::new(access::Role::Label, name()))
}
