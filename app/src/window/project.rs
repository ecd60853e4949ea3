//! A project's page: its rules, its model and its documents. A change is saved at once.

use std::path::PathBuf;

use iced::widget::{Column, column, container, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::Settings;
use waggle_core::chat::ProjectName;
use waggle_core::engine::Command;
use waggle_core::project::{self, Change, Project};
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::keys::Press;
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, ellipsis, style};

use super::catalog::Wanted;
use super::folder_field::{self, FolderField};
use super::picker::{self, Picker};
use super::{Context, parts, sorting};
use crate::i18n::t;
use crate::words::{self, Worded};

const MOST_SKIPPED: usize = 50;

pub(crate) struct Page {
    name: ProjectName,
    project: Project,
    rules: Draft,
    folder: FolderField,
    picker: Option<Picker>,
    /// What it was before each edit that the engine has not reported back yet. A report of one of these is out of date.
    outdated: Vec<Project>,
    /// Its file is being made or renamed.
    pub is_arriving: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    NewChat,
    ShowMenu,
    Rules(editor::Action),
    TogglePicker,
    Picker(picker::Message),
    UseDefaultModel,
    Folder(folder_field::Message),
    RemoveFolder(PathBuf),
    Index,
}

pub(crate) enum Action {
    Run(Task<Message>),
    NewChat,
    Sort(sorting::Message),
    Configure(Box<Settings>),
    RefreshModels,
}

impl Page {
    pub(crate) fn new(name: ProjectName, context: &Context) -> Self {
        let project = context.project(&name).unwrap_or_default();
        Self {
            name,
            rules: Draft::new(&project.rules),
            project,
            folder: FolderField::default(),
            picker: None,
            outdated: Vec::new(),
            is_arriving: false,
        }
    }

    /// Takes on what has been changed in the file.
    pub(crate) fn follow(&mut self, context: &Context) {
        self.is_arriving = false;
        let Ok(reported) = context.project(&self.name) else { return };
        if let Some(at) = self.outdated.iter().position(|project| *project == reported) {
            self.outdated.drain(..at);
            return;
        }
        self.outdated.clear();
        if reported.rules != self.project.rules {
            self.rules = Draft::new(&reported.rules);
        }
        self.project = reported;
    }

    pub(crate) fn wanted(&self, context: &Context) -> Wanted {
        Wanted {
            lists: context.settings.providers.keys().filter(|_| self.picker.is_some()).cloned().collect(),
            model: None,
        }
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        let picker = self.picker.as_ref()?;
        let is_escape = press.named == Some(iced::keyboard::key::Named::Escape);
        if is_escape { Some(Message::TogglePicker) } else { picker.key(press).map(Message::Picker) }
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let mut new = self.project.clone();
        match message {
            Message::NewChat => return Action::NewChat,
            Message::ShowMenu => return Action::Sort(sorting::Message::ShowProjectMenu(self.name.clone())),
            Message::Rules(action) => {
                let is_edit = action.is_edit();
                self.rules.perform(action);
                if is_edit {
                    new.rules = self.rules.text();
                }
            }
            Message::TogglePicker if self.picker.take().is_none() => {
                return Action::Run(self.picker.insert(Picker::new(None)).focus());
            }
            Message::TogglePicker => {}
            Message::Picker(message) => match self.picker.as_mut().map(|picker| picker.update(message, context)) {
                Some(picker::Action::Pick(model)) => {
                    (new.provider, new.model, self.picker) = (Some(model.provider), Some(model.model), None);
                }
                Some(picker::Action::Run(task)) => return Action::Run(task.map(Message::Picker)),
                Some(picker::Action::Configure(settings)) => return Action::Configure(settings),
                Some(picker::Action::Refresh) => return Action::RefreshModels,
                Some(picker::Action::None) | None => {}
            },
            Message::UseDefaultModel => (new.provider, new.model, self.picker) = (None, None, None),
            Message::Folder(message) => match self.folder.update(message) {
                folder_field::Action::Run(task) => return Action::Run(task.map(Message::Folder)),
                folder_field::Action::Add(folder) if new.folders.contains(&folder) => {}
                folder_field::Action::Add(folder) => new.folders.push(folder),
            },
            Message::RemoveFolder(folder) => new.folders.retain(|kept| *kept != folder),
            Message::Index => context.engine.send(Command::Index),
        }
        if new != self.project {
            let old = std::mem::replace(&mut self.project, new.clone());
            self.outdated.push(old.clone());
            context.engine.send(Command::Project(Change::Edit(self.name.clone(), Box::new((old, new)))));
        }
        Action::Run(Task::none())
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Element<'a, Message> {
        let heading = row![
            parts::title(self.name.as_str()).width(Fill),
            parts::primary(parts::with_icon(Icon::NewChat.view(), text(t!("new-chat-here"))), Some(Message::NewChat)),
            parts::icon_button(Icon::More, t!("project-menu"), Message::ShowMenu),
        ];
        let heading = heading.spacing(space::S).align_y(Center);
        if let Err(error) = context.project(&self.name) {
            return parts::page(column![heading, parts::failure(project::Error::File(error).worded())]);
        }
        let chosen = self.project.model(&context.settings).filter(|_| self.project.model.is_some());
        let picker = self.picker.as_ref().map(|picker| {
            container(picker.view(context, chosen.clone()).map(Message::Picker)).style(style::container::card)
        });
        let model = picker::button(chosen, Message::TogglePicker, Message::UseDefaultModel);
        let instructions = column![
            parts::introduction(t!("project-rules"), t!("project-rules-hint")),
            parts::area(&self.rules, t!("project-rules-placeholder"), 120.0, Message::Rules),
            parts::setting(t!("project-model"), None, model),
            picker,
        ];
        let has_no_file = !self.is_arriving && context.saved_project(&self.name).is_none();
        parts::page(column![
            heading,
            parts::slot(has_no_file.then(|| parts::hint(t!("project-without-file")))),
            parts::card(instructions),
            parts::card(self.documents(context))
        ])
    }

    fn documents<'a>(&'a self, context: &'a Context) -> Column<'a, Message> {
        let folders = self.project.folders.iter().map(|folder| {
            parts::with_icon(Icon::Folder.view(), ellipsis(folder.display().to_string()).in_middle().width(Fill))
                .push(parts::icon_button(Icon::Close, t!("remove"), Message::RemoveFolder(folder.clone())))
                .into()
        });
        let documents = column![
            parts::introduction(t!("project-documents"), t!("project-documents-hint")),
            column(folders).push(self.folder.view().map(Message::Folder)).spacing(space::S),
        ];
        if self.project.folders.is_empty() {
            return documents;
        }
        let survey = context.index.survey(&self.name).map(|survey| {
            let count = parts::hint(t!("documents-indexed", count = survey.documents)).width(Fill);
            let check = parts::action(Icon::Refresh, t!("search-again"), Some(Message::Index));
            let gaps = words::gaps(survey, MOST_SKIPPED).into_iter().map(|gap| parts::hint(gap).into());
            column![row![count, check].align_y(Center)].extend(gaps).spacing(space::XS)
        });
        documents.push(context.index.view(Message::Index)).push(survey)
    }
}
