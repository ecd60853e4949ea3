//! The list of chats, and the shelves that they are sorted onto.

mod lines;
mod view;

use std::collections::{BTreeMap, HashSet};

use iced::Task;
use iced::keyboard::Modifiers;
use iced::widget::{self, operation};
use waggle_core::chat::{Chat, Id, ProjectName};
use waggle_core::project::Saved;
use waggle_widgets::list::{List, Scrolled};

use self::lines::Line;
use super::conversation::Activity;
use super::places::Place;
use super::{parts, sorting};
use crate::i18n::t;

pub(crate) const WIDTH: f32 = 256.0;
const LINE: f32 = parts::CONTROL + 2.0;
const NAME_FIELD: widget::Id = widget::Id::new("title");

pub(crate) struct Sidebar {
    chats: Vec<Chat>,
    /// With how many chats each has. A project that a chat names needs no file.
    shelves: BTreeMap<Shelf, usize>,
    shelf: Shelf,
    lines: Vec<Line>,
    list: List,
    naming: Option<(Named, String)>,
    selected: HashSet<Id<Chat>>,
    /// Where a range of Shift and a click begins.
    anchor: Option<Id<Chat>>,
    dragged: Vec<Id<Chat>>,
    /// `None` leaves it to the window's width.
    pub is_shown: Option<bool>,
}

/// Each chat is on one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelf {
    Loose,
    Project(ProjectName),
    Archive,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Named {
    Chat(Id<Chat>),
    Project(ProjectName),
    /// For these chats.
    NewProject(Vec<Id<Chat>>),
}

#[derive(Debug, Clone)]
pub enum Message {
    New,
    Search,
    /// With Ctrl or Shift it selects, and else opens.
    Click(Id<Chat>),
    ShowMenu(Id<Chat>),
    OpenSettings,
    ShowShortcuts,
    GoTo(Place),
    Show(bool),
    Scrolled(Scrolled),
    BeginNaming(Named),
    NameChanged(String),
    SubmitName,
    /// Somewhere in the window, during naming.
    Clicked,
    Select(Id<Chat>),
    SelectAll,
    Deselect,
    Drag(Id<Chat>),
    Drop(Option<Shelf>),
    Sort(sorting::Message),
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
    Sort(sorting::Message),
    Failed(String),
    Shown,
}

/// What the sidebar says of the places beside the chats.
pub(crate) struct Places {
    pub current: Place,
    pub due_today: usize,
    pub workflows: Option<Activity>,
}

impl Shelf {
    pub(crate) fn of(chat: &Chat) -> Self {
        if chat.archived { Self::Archive } else { chat.options.project.clone().into() }
    }

    pub(crate) fn project(&self) -> Option<&ProjectName> {
        if let Self::Project(name) = self { Some(name) } else { None }
    }
}

impl From<Option<ProjectName>> for Shelf {
    fn from(project: Option<ProjectName>) -> Self {
        project.map_or(Self::Loose, Self::Project)
    }
}

impl Sidebar {
    pub(crate) fn new(chats: Vec<Chat>) -> Self {
        let mut sidebar = Self {
            chats,
            shelves: BTreeMap::new(),
            shelf: Shelf::Loose,
            lines: Vec::new(),
            list: List::new(LINE),
            naming: None,
            selected: HashSet::new(),
            anchor: None,
            dragged: Vec::new(),
            is_shown: None,
        };
        sidebar.arrange(&[]);
        sidebar
    }

    pub(crate) fn set_chats(&mut self, chats: Vec<Chat>, projects: &[Saved]) {
        self.chats = chats;
        self.arrange(projects);
    }

    /// Call when the projects have changed.
    pub(crate) fn arrange(&mut self, projects: &[Saved]) {
        let named = self.chats.iter().filter_map(|chat| chat.options.project.as_ref());
        let projects = projects.iter().map(|saved| &saved.name).chain(named).cloned().map(Shelf::Project);
        self.shelves = projects.chain([Shelf::Loose]).map(|shelf| (shelf, 0)).collect();
        self.chats.iter().for_each(|chat| *self.shelves.entry(Shelf::of(chat)).or_default() += 1);
        if self.shelf == Shelf::Archive && !self.shelves.contains_key(&self.shelf) {
            self.shelf = Shelf::Loose;
        }
        self.lines = lines::of(&self.chats, &self.shelf);
        self.selected = self.selection().into_iter().collect();
    }

    pub(crate) fn shelf(&self) -> &Shelf {
        &self.shelf
    }

    pub(crate) fn show_shelf<T>(&mut self, shelf: Shelf) -> Task<T> {
        if shelf == self.shelf {
            return Task::none();
        }
        (self.lines, self.shelf, self.anchor) = (lines::of(&self.chats, &shelf), shelf, None);
        self.selected.clear();
        self.list.reveal(0, LINE)
    }

    pub(crate) fn projects(&self) -> impl Iterator<Item = &ProjectName> {
        self.shelves.keys().filter_map(Shelf::project)
    }

    pub(crate) fn chats(&self) -> &[Chat] {
        &self.chats
    }

    pub(crate) fn chat(&self, id: Id<Chat>) -> Option<&Chat> {
        self.chats.iter().find(|chat| chat.id == id)
    }

    pub(crate) fn has_learning_chats(&self) -> bool {
        self.chats.iter().any(|chat| chat.options.learning.is_some())
    }

    /// The chat `by` places from this one in the list. From an unlisted one, that is the first.
    pub(crate) fn neighbour(&self, of: Id<Chat>, by: isize) -> Option<Id<Chat>> {
        self.listed().nth(self.listed().position(|id| id == of).map_or(Some(0), |at| at.checked_add_signed(by))?)
    }

    /// In the list's order.
    pub(crate) fn selection(&self) -> Vec<Id<Chat>> {
        self.listed().filter(|id| self.selected.contains(id)).collect()
    }

    /// What is done to a chat that is selected is done to all that are.
    pub(crate) fn along_with(&self, id: Id<Chat>) -> Vec<Id<Chat>> {
        if self.selected.contains(&id) { self.selection() } else { vec![id] }
    }

    pub(crate) fn is_selecting(&self) -> bool {
        !self.selected.is_empty()
    }

    pub(crate) fn is_renaming(&self) -> bool {
        self.naming.is_some()
    }

    /// Ends naming, selecting and dragging.
    pub(crate) fn cancel(&mut self) {
        self.naming = None;
        self.selected.clear();
        self.dragged.clear();
    }

    /// Call when the sidebar comes back into view.
    pub(crate) fn restore<T>(&self) -> Task<T> {
        self.list.restore()
    }

    pub(crate) fn update(&mut self, message: Message, modifiers: Modifiers) -> Action {
        match message {
            Message::New => return Action::New,
            Message::Search => return Action::Search,
            Message::Clicked => {
                let submit = |is_focused: bool| if is_focused { Task::none() } else { Task::done(Message::SubmitName) };
                return Action::Run(operation::is_focused(NAME_FIELD).then(submit));
            }
            Message::Click(id) if modifiers.shift() => self.select_up_to(id),
            Message::Click(id) if !modifiers.command() && !self.is_selecting() => {
                self.anchor = Some(id);
                return Action::Open(id);
            }
            Message::Click(id) | Message::Select(id) => {
                self.anchor = Some(id);
                if !self.selected.remove(&id) {
                    self.selected.insert(id);
                }
            }
            Message::SelectAll => self.selected = self.listed().collect(),
            Message::Deselect => self.selected.clear(),
            Message::ShowMenu(id) => return Action::ShowMenu(id),
            Message::OpenSettings => return Action::OpenSettings,
            Message::ShowShortcuts => return Action::ShowShortcuts,
            Message::GoTo(place) => return Action::GoTo(place),
            Message::Show(is_shown) => {
                self.is_shown = Some(is_shown);
                return Action::Shown;
            }
            Message::Scrolled(scrolled) => self.list.scrolled(scrolled),
            Message::BeginNaming(named) => return Action::Run(self.begin_naming(named)),
            Message::NameChanged(name) => self.naming = self.naming.take().map(|(named, _)| (named, name)),
            Message::SubmitName => return self.submit_name(),
            Message::Drag(id) => self.dragged = self.along_with(id),
            Message::Drop(shelf) => {
                let chats = std::mem::take(&mut self.dragged);
                if let Some(shelf) = shelf.filter(|shelf| *shelf != self.shelf && !chats.is_empty()) {
                    return Action::Sort(sorting::Message::Move(chats, shelf));
                }
            }
            Message::Sort(message) => return Action::Sort(message),
        }
        Action::None
    }

    fn listed(&self) -> impl Iterator<Item = Id<Chat>> {
        self.lines.iter().filter_map(|line| if let Line::Chat(at) = line { Some(self.chats[*at].id) } else { None })
    }

    fn select_up_to(&mut self, id: Id<Chat>) {
        let (listed, anchor) = (Vec::from_iter(self.listed()), *self.anchor.get_or_insert(id));
        let is_end = |listed: &Id<Chat>| *listed == id || *listed == anchor;
        if let Some((first, last)) = listed.iter().position(is_end).zip(listed.iter().rposition(is_end)) {
            self.selected.extend(&listed[first..=last]);
        }
    }

    fn begin_naming(&mut self, named: Named) -> Task<Message> {
        let (name, reveal) = match &named {
            Named::Chat(id) => {
                let Some((title, shelf)) = self.chat(*id).map(|chat| (chat.title.clone(), Shelf::of(chat))) else {
                    return Task::none();
                };
                let shown = self.show_shelf(shelf);
                let line =
                    self.lines.iter().position(|line| matches!(line, Line::Chat(at) if self.chats[*at].id == *id));
                (title, shown.chain(self.list.reveal(line.unwrap_or(0), 6.0 * LINE)))
            }
            Named::Project(name) => (name.to_string(), Task::none()),
            Named::NewProject(_) => (String::new(), Task::none()),
        };
        (self.naming, self.is_shown) = (Some((named, name)), Some(true));
        Task::batch([reveal, operation::focus(NAME_FIELD), operation::select_all(NAME_FIELD)])
    }

    /// A name that will not do stays in its field.
    fn submit_name(&mut self) -> Action {
        let Some((named, typed)) = self.naming.take().filter(|(_, name)| !name.trim().is_empty()) else {
            return Action::None;
        };
        let is_other = |name: &&ProjectName| named != Named::Project((*name).clone());
        let is_taken = self.projects().filter(is_other).any(|name| name.is_like(typed.trim()));
        match (named, ProjectName::new(typed.trim()).filter(|_| !is_taken)) {
            (Named::Chat(id), _) => Action::Rename(id, typed.trim().to_owned()),
            (Named::Project(old), Some(new)) => Action::Sort(sorting::Message::RenameProject(old, new)),
            (Named::NewProject(chats), Some(name)) => Action::Sort(sorting::Message::CreateProject(name, chats)),
            (named, None) => {
                let reason =
                    if is_taken { t!("error-project-taken", name = typed.trim()) } else { t!("error-project-name") };
                self.naming = Some((named, typed));
                Action::Failed(reason)
            }
        }
    }
}
