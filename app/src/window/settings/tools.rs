//! Tools & Security: what a model may reach, and when it has to ask.

use std::path::PathBuf;

use iced::widget::{column, row, text};
use iced::{Element, Fill, Task};
use waggle_core::chat::Confinement;
use waggle_core::scope::Access;
use waggle_core::shell::Sandbox;
use waggle_core::{Settings, blocking, file};
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, ellipsis, spinner, style};

use super::number::Number;
use crate::i18n::t;
use crate::window::parts;
use crate::words::{self, Worded};

pub(crate) struct Tools {
    folder: String,
    complaint: Option<String>,
    /// `None` while it is being tried.
    sandbox: Option<Option<Sandbox>>,
    script_seconds: Number<u32>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Probed(Option<Sandbox>),
    FolderChanged(String),
    Browse,
    Add(PathBuf),
    NoFolder(PathBuf),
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
        let page = Self { folder: String::new(), complaint: None, sandbox: None, script_seconds };
        (page, Task::perform(blocking(Sandbox::probe), Message::Probed))
    }

    pub(crate) fn update(&mut self, message: Message, settings: &mut Settings) -> Option<Task<Message>> {
        match message {
            Message::Probed(sandbox) => self.sandbox = Some(sandbox),
            Message::FolderChanged(folder) => self.folder = folder,
            Message::Browse => {
                let picked = parts::file_dialog(t!("add-folder")).pick_folder();
                return Some(Task::future(picked).and_then(|folder| Task::done(Message::Add(folder.path().into()))));
            }
            Message::Add(folder) => {
                let check = move || {
                    if folder.is_absolute() && folder.is_dir() {
                        Message::Share(folder, Some(Access::Writable))
                    } else {
                        Message::NoFolder(folder)
                    }
                };
                return Some(Task::future(blocking(check)));
            }
            Message::NoFolder(folder) => {
                self.complaint = Some(t!("error-no-folder", path = folder.display().to_string()))
            }
            Message::Share(folder, access) => {
                (self.folder, self.complaint) = (String::new(), None);
                settings.share(&folder, access);
            }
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
        let typed = (!self.folder.trim().is_empty()).then(|| Message::Add(file::typed_path(&self.folder)));
        let field = parts::field(&t!("folder-placeholder"), &self.folder, Message::FolderChanged)
            .on_submit_maybe(typed.clone());
        let add =
            row![field, parts::secondary(text(t!("add-folder")), typed.or(Some(Message::Browse)))].spacing(space::S);
        let folders = column![
            parts::introduction(t!("shared-folders"), t!("shared-folders-hint")),
            column(folders).push(add).spacing(space::S)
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
        let folders = parts::card(folders.push(self.complaint.as_ref().map(parts::failure)));
        let pointer = parts::hint(t!("tool-selection-pointer"));
        parts::page(column![parts::title(t!("tools-and-security")), folders, parts::card(rules), pointer])
    }
}
