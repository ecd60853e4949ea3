//! What is done to several chats at once, and to projects.

use std::path::{Path, PathBuf};

use iced::Task;
use waggle_core::chat::{Chat, Id, ProjectName};
use waggle_core::engine::{Command, Edit};
use waggle_core::project::{Change, Saved};
use waggle_core::{Store, file, transfer};
use waggle_widgets::Icon;

use super::menu::{Item, Menu};
use super::places::Place;
use super::sidebar::{self, Named, Shelf};
use super::{Message as Root, Waggle, chats, conversation, parts, project};
use crate::i18n::t;
use crate::words;

pub(super) const FORMATS: [(&str, &str); 3] = [("Markdown", "md"), ("HTML", "html"), ("JSON", "json")];

#[derive(Debug, Clone)]
pub enum Message {
    Show(Shelf),
    ShowMenu(Vec<Id<Chat>>),
    ShowMoveMenu(Vec<Id<Chat>>),
    ShowExportMenu(Vec<Id<Chat>>),
    ShowProjectMenu(ProjectName),
    Move(Vec<Id<Chat>>, Shelf),
    Unarchive(Vec<Id<Chat>>),
    /// With the ending of the files, and their folder once it is picked.
    Export(Vec<Id<Chat>>, &'static str, Option<PathBuf>),
    Delete(Vec<Id<Chat>>),
    CreateProject(ProjectName, Vec<Id<Chat>>),
    RenameProject(ProjectName, ProjectName),
    DeleteProject(ProjectName),
    /// What undoes one of the others, or makes it final.
    Send(Vec<Command>),
}

impl Waggle {
    pub(super) fn update_sorting(&mut self, message: Message) -> Task<Root> {
        match message {
            Message::Show(shelf) => return self.show_shelf(shelf),
            Message::ShowMenu(chats) => {
                let all = Item::new(Icon::SelectAll, t!("select-all"), Root::Sidebar(sidebar::Message::SelectAll));
                self.show_menu([all].into_iter().chain(self.sorting_items(chats)).collect());
            }
            Message::ShowMoveMenu(chats) => self.show_menu(self.destinations(chats)),
            Message::ShowExportMenu(chats) => {
                let item = |(name, ending): (&str, _)| {
                    Item::new(Icon::File, name.into(), Root::Sorting(Message::Export(chats.clone(), ending, None)))
                };
                self.show_menu(FORMATS.map(item).into());
            }
            Message::ShowProjectMenu(name) => {
                let rename = sidebar::Message::BeginNaming(Named::Project(name.clone()));
                self.show_menu(vec![
                    Item::new(Icon::Edit, t!("rename"), Root::Sidebar(rename)),
                    Item::new(Icon::Trash, t!("delete-project"), Root::Sorting(Message::DeleteProject(name))),
                ]);
            }
            Message::Move(chats, Shelf::Archive) => {
                return self.edit_chats(t!("chats-archived", count = chats.len()), chats, [Edit::Archived(true)]);
            }
            Message::Move(chats, shelf) => {
                let name = shelf.project().map_or_else(|| t!("no-project"), ProjectName::to_string);
                let edits = [Edit::Project(shelf.project().cloned()), Edit::Archived(false)];
                return self.edit_chats(t!("chats-moved", count = chats.len(), name = name), chats, edits);
            }
            Message::Unarchive(chats) => {
                return self.edit_chats(t!("chats-unarchived", count = chats.len()), chats, [Edit::Archived(false)]);
            }
            Message::Export(chats, ending, None) => {
                return Task::future(parts::file_dialog(t!("export")).pick_folder()).and_then(move |folder| {
                    Task::done(Root::Sorting(Message::Export(chats.clone(), ending, Some(folder.path().into()))))
                });
            }
            Message::Export(chats, ending, Some(folder)) => {
                self.sidebar.cancel();
                let work = move |store: &Store| export_all(store, &chats, ending, &folder).map(|()| folder);
                return Task::perform(self.context.engine.with_store(work), chats::Message::Exported).map(Root::Chats);
            }
            Message::Delete(chats) => return self.delete_chats(chats),
            Message::CreateProject(name, chats) => {
                self.context.engine.send(Command::Project(Change::Create(name.clone(), String::new(), chats)));
                return self.show_arriving(name);
            }
            Message::RenameProject(old, new) if old == new => {}
            Message::RenameProject(old, new) => {
                self.context.engine.send(Command::Project(Change::Rename(old, new.clone())));
                return self.show_arriving(new);
            }
            Message::DeleteProject(name) => return self.delete_project(name),
            Message::Send(commands) => commands.into_iter().for_each(|command| self.context.engine.send(command)),
        }
        Task::none()
    }

    /// For the menu of one chat, or of several.
    pub(super) fn sorting_items(&self, chats: Vec<Id<Chat>>) -> [Item<Root>; 4] {
        let item = |icon, label, message| Item::new(icon, label, Root::Sorting(message));
        let archive = if chats.first().and_then(|id| self.sidebar.chat(*id)).is_some_and(|chat| chat.archived) {
            item(Icon::Undo, t!("unarchive"), Message::Unarchive(chats.clone()))
        } else {
            item(Icon::Archive, t!("archive-chats"), Message::Move(chats.clone(), Shelf::Archive))
        };
        let export = match chats[..] {
            [only] => Root::Chats(chats::Message::Export(only)),
            _ => Root::Sorting(Message::ShowExportMenu(chats.clone())),
        };
        [
            item(Icon::MoveTo, t!("move-to"), Message::ShowMoveMenu(chats.clone())),
            archive,
            Item::new(Icon::Download, t!("export"), export),
            item(Icon::Trash, t!("delete"), Message::Delete(chats)),
        ]
    }

    pub(super) fn show_menu(&mut self, items: Vec<Item<Root>>) {
        self.menu = Some(Menu::new(self.last_click.get(), items));
    }

    pub(super) fn on_projects(&mut self, projects: Vec<Saved>) {
        self.context.projects = projects;
        self.sidebar.arrange(&self.context.projects);
        self.project.iter_mut().for_each(|page| page.follow(&self.context));
    }

    pub(super) fn update_project(&mut self, message: project::Message) -> Task<Root> {
        match self.project.as_mut().map(|page| page.update(message, &self.context)) {
            Some(project::Action::Run(task)) => task.map(Root::Project),
            Some(project::Action::NewChat) => self.update_chats(chats::Message::New),
            Some(project::Action::Sort(message)) => self.update_sorting(message),
            Some(project::Action::Configure(settings)) => self.configure(*settings),
            Some(project::Action::RefreshModels) => {
                self.context.catalog.refresh(|_| true);
                Task::none()
            }
            None => Task::none(),
        }
    }

    fn show_arriving(&mut self, name: ProjectName) -> Task<Root> {
        let shown = self.show_shelf(Shelf::Project(name));
        self.project.iter_mut().for_each(|page| page.is_arriving = true);
        shown
    }

    /// A project's shelf comes with its page.
    fn show_shelf(&mut self, shelf: Shelf) -> Task<Root> {
        let shown = self.sidebar.show_shelf(shelf.clone());
        self.conversations.follow_projects(&self.sidebar);
        let arrived = match shelf {
            Shelf::Project(name) => {
                self.project = Some(project::Page::new(name, &self.context));
                self.go_to(Place::Project)
            }
            _ if self.place == Place::Project => self.go_to(Place::Chat),
            _ => Task::none(),
        };
        Task::batch([shown, arrived])
    }

    fn destinations(&self, chats: Vec<Id<Chat>>) -> Vec<Item<Root>> {
        let to = |icon, label, shelf| Item::new(icon, label, Root::Sorting(Message::Move(chats.clone(), shelf)));
        let is_here =
            |shelf: &Shelf| chats.iter().filter_map(|id| self.sidebar.chat(*id)).all(|it| Shelf::of(it) == *shelf);
        let shelves = self.sidebar.projects().cloned().map(Shelf::Project).chain([Shelf::Loose]);
        let known = shelves.filter(|shelf| !is_here(shelf)).map(|shelf| match shelf.project() {
            Some(name) => to(Icon::Folder, name.to_string(), shelf.clone()),
            None => to(Icon::Chats, t!("no-project"), shelf),
        });
        let name_one = Root::Sidebar(sidebar::Message::BeginNaming(Named::NewProject(chats.clone())));
        known.chain([Item::new(Icon::FolderPlus, t!("new-project"), name_one)]).collect()
    }

    fn edit_chats(&mut self, said: String, chats: Vec<Id<Chat>>, edits: impl IntoIterator<Item = Edit>) -> Task<Root> {
        let mut before = Vec::from_iter(chats.iter().filter_map(|id| self.sidebar.chat(*id)));
        before.sort_by_key(|chat| (chat.archived, &chat.options.project));
        let alike = before
            .chunk_by(|one, other| (one.archived, &one.options.project) == (other.archived, &other.options.project));
        let undo = Vec::from_iter(alike.flat_map(|chats| {
            let edits = [Edit::Project(chats[0].options.project.clone()), Edit::Archived(chats[0].archived)];
            edits.map(|edit| Command::EditAll(chats.iter().map(|chat| chat.id).collect(), edit))
        }));
        edits.into_iter().for_each(|edit| self.context.engine.send(Command::EditAll(chats.clone(), edit)));
        self.offer_undo(said, undo, Vec::new())
    }

    fn delete_chats(&mut self, chats: Vec<Id<Chat>>) -> Task<Root> {
        let cards: usize = chats.iter().filter_map(|id| self.context.course(*id)).map(|it| it.cards().len()).sum();
        let said = match (&chats[..], cards) {
            ([only], 0) => t!("chat-deleted", title = self.sidebar.chat(*only).map_or("", |chat| &chat.title)),
            ([only], count) => {
                t!("goal-deleted", title = self.sidebar.chat(*only).map_or("", |chat| &chat.title), count = count)
            }
            (all, cards) => t!("chats-deleted", count = all.len(), cards = cards),
        };
        for id in &chats {
            self.conversations.close(*id, &self.context);
            self.context.engine.send(Command::Delete(*id));
        }
        self.conversations.follow_projects(&self.sidebar);
        let each = |command: fn(Id<Chat>) -> Command| chats.iter().copied().map(command).collect();
        Task::batch([self.offer_undo(said, each(Command::Restore), each(Command::Erase)), conversation::focus()])
    }

    fn delete_project(&mut self, name: ProjectName) -> Task<Root> {
        let text = self.context.saved_project(&name).map(|saved| saved.text.clone()).unwrap_or_default();
        let own = self.sidebar.chats().iter().filter(|chat| chat.options.project.as_ref() == Some(&name));
        let undo = Command::Project(Change::Create(name.clone(), text, own.map(|chat| chat.id).collect()));
        let offered = self.offer_undo(t!("project-deleted", name = name.as_str()), vec![undo], Vec::new());
        self.context.engine.send(Command::Project(Change::Delete(name)));
        Task::batch([offered, self.show_shelf(Shelf::Loose)])
    }

    fn offer_undo(&mut self, said: String, undo: Vec<Command>, commit: Vec<Command>) -> Task<Root> {
        self.sidebar.cancel();
        let [undo, commit] = [undo, commit].map(|commands| Root::Sorting(Message::Send(commands)));
        self.toasts.offer_undo(said, undo, commit).map(Root::Toast)
    }
}

/// Each under its title, and never over another file.
fn export_all(store: &Store, chats: &[Id<Chat>], ending: &str, folder: &Path) -> Result<(), transfer::Error> {
    for id in chats {
        let stem = file::stem_for(&store.chat(*id)?.title, "chat");
        let (_, path) = file::create_numbered(folder, &stem, ending)
            .map_err(|error| transfer::Error::Write { path: folder.into(), message: error.to_string() })?;
        transfer::export(store, *id, &path, &words::Export)?;
    }
    Ok(())
}
