//! Tools & Security: what a model may reach, and when it has to ask.

use std::path::PathBuf;

use iced::widget::column;
use iced::{Element, Fill, Task};
use waggle_core::chat::Confinement;
use waggle_core::scope::Access;
use waggle_core::shell::Sandbox;
use waggle_core::{Settings, blocking};
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, ellipsis, spinner, style};

use super::number::Number;
use crate::i18n::t;
use crate::window::folder_field::{self, FolderField};
use crate::window::parts;
use crate::words::{self, Worded};

pub(crate) struct Tools {
    folder: FolderField,
    /// `None` while it is being tried.
    sandbox: Option<Option<Sandbox>>,
    script_seconds: Number<u32>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Probed(Option<Sandbox>),
    Folder(folder_field::Message),
    Share(PathBuf, Option<Access>),
    Sandbox(Confinement),
    CanDelete(bool),
    CanCapture(bool),
    TodoReminder(bool),
    ScriptSeconds(String),
}

impl Tools {
    pub(crate) fn new(settings: &Settings) -> (Self, Task<Message>) {
        let script_seconds = Number::new(Some(settings.tools.script_seconds), 0..=86_400);
        let page = Self { folder: FolderField::default(), sandbox: None, script_seconds };
        (page, Task::perform(blocking(Sandbox::probe), Message::Probed))
    }

    pub(crate) fn update(&mut self, message: Message, settings: &mut Settings) -> Option<Task<Message>> {
        match message {
            Message::Probed(sandbox) => self.sandbox = Some(sandbox),
            Message::Folder(message) => match self.folder.update(message) {
                folder_field::Action::Run(task) => return Some(task.map(Message::Folder)),
                folder_field::Action::Add(folder) => settings.share(&folder, Some(Access::Writable)),
            },
            Message::Share(folder, access) => settings.share(&folder, access),
            Message::Sandbox(sandbox) => settings.tools.sandbox = sandbox,
            Message::CanDelete(can) => settings.tools.can_delete = can,
            Message::CanCapture(can) => settings.tools.can_capture = can,
            Message::TodoReminder(is_on) => settings.tools.todo_reminder = is_on,
            Message::ScriptSeconds(text) => {
                let usual = Settings::default().tools.script_seconds;
                self.script_seconds.edit_or(text, &mut settings.tools.script_seconds, usual);
            }
        }
        None
    }

    pub(crate) fn view<'a>(&'a self, settings: &Settings) -> Element<'a, Message> {
        let mut shared: Vec<_> = settings.folders().collect();
        shared.sort_by(|a, b| a.path.cmp(&b.path));
        let folders = shared.into_iter().map(|folder| {
            let accesses = [(Access::Writable, t!("writable")), (Access::ReadOnly, t!("read-only"))];
            parts::with_icon(Icon::Folder.view(), ellipsis(folder.path.display().to_string()).in_middle().width(Fill))
                .push(parts::choices(accesses, folder.access, |access| {
                    Message::Share(folder.path.clone(), Some(access))
                }))
                .push(parts::icon_button(Icon::Close, t!("remove"), Message::Share(folder.path, None)))
                .into()
        });
        let folders = column![
            parts::introduction(t!("shared-folders"), t!("shared-folders-hint")),
            column(folders).push(self.folder.view().map(Message::Folder)).spacing(space::S)
        ];

        let tools = settings.tools;
        let state = match self.sandbox {
            None => spinner(),
            Some(_) if tools.sandbox == Confinement::FullAccess => parts::failure(t!("full-access-warning")),
            Some(None) => parts::failure(words::sandbox(None)),
            Some(sandbox) => {
                parts::with_icon(Icon::Shield.view().style(style::text::success), parts::hint(words::sandbox(sandbox)))
                    .into()
            }
        };
        let confinements =
            [Confinement::On, Confinement::FullAccess].map(|confinement| (confinement, confinement.worded()));
        let seconds =
            self.script_seconds.view(&Settings::default().tools.script_seconds.to_string(), Message::ScriptSeconds);
        let sandbox = parts::choices(confinements, tools.sandbox, Message::Sandbox);
        let can_delete = parts::switch(tools.can_delete, Message::CanDelete);
        let can_capture = parts::switch(tools.can_capture, Message::CanCapture);
        let reminder = parts::switch(tools.todo_reminder, Message::TodoReminder);
        let rules = column![
            parts::setting(t!("terminal-sandbox"), Some(t!("terminal-sandbox-hint")), sandbox),
            state,
            parts::divider(),
            parts::setting(t!("script-seconds"), None, seconds),
            parts::divider(),
            parts::setting(t!("can-delete"), Some(t!("can-delete-hint")), can_delete),
            parts::divider(),
            parts::setting(t!("can-capture"), Some(t!("can-capture-hint")), can_capture),
            parts::divider(),
            parts::setting(t!("todo-reminder"), Some(t!("todo-reminder-hint")), reminder),
        ];
        let folders = parts::card(folders);
        let pointer = parts::hint(t!("tool-selection-pointer"));
        parts::page(column![parts::title(t!("tools-and-security")), folders, parts::card(rules), pointer])
    }
}
