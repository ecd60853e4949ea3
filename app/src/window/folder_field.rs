//! Adding a folder to a list, by typing its path or by picking it.

use std::path::PathBuf;

use iced::widget::{column, row, text};
use iced::{Element, Task};
use waggle_core::{blocking, file};
use waggle_widgets::theme::space;

use super::parts;
use crate::i18n::t;

#[derive(Default)]
pub(crate) struct FolderField {
    typed: String,
    complaint: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Changed(String),
    Browse,
    Check(PathBuf),
    Checked(PathBuf, bool),
}

pub(crate) enum Action {
    Run(Task<Message>),
    Add(PathBuf),
}

impl FolderField {
    pub(crate) fn update(&mut self, message: Message) -> Action {
        match message {
            Message::Changed(typed) => self.typed = typed,
            Message::Browse => {
                let picked = Task::future(parts::file_dialog(t!("add-folder")).pick_folder());
                return Action::Run(picked.and_then(|folder| Task::done(Message::Check(folder.path().into()))));
            }
            Message::Check(folder) => {
                return Action::Run(Task::future(blocking(move || {
                    let is_folder = folder.is_absolute() && folder.is_dir();
                    Message::Checked(folder, is_folder)
                })));
            }
            Message::Checked(folder, false) => {
                self.complaint = Some(t!("error-no-folder", path = folder.display().to_string()));
            }
            Message::Checked(folder, true) => {
                *self = Self::default();
                return Action::Add(folder);
            }
        }
        Action::Run(Task::none())
    }

    pub(crate) fn view(&self) -> Element<'_, Message> {
        let typed = (!self.typed.trim().is_empty()).then(|| Message::Check(file::typed_path(&self.typed)));
        let field =
            parts::field(&t!("folder-placeholder"), &self.typed, Message::Changed).on_submit_maybe(typed.clone());
        let add = parts::secondary(text(t!("add-folder")), typed.or(Some(Message::Browse)));
        column![row![field, add].spacing(space::S), self.complaint.as_ref().map(parts::failure)]
            .spacing(space::S)
            .into()
    }
}
