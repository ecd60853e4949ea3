//! Asking once whether a working folder's `AGENTS.md` is to be followed.

use iced::widget::{column, row, space, text};
use iced::{Element, Task};
use waggle_core::folder_rules::{self, FolderRules};
use waggle_core::{Settings, blocking};
use waggle_widgets::Icon;

use super::{Action, Conversation, focus, prompt};
use crate::i18n::t;
use crate::window::{Context, parts};

/// In bytes. A longer text would make every frame slow.
const SHOWN: usize = 6000;

#[derive(Default)]
pub(crate) struct Offer {
    /// For the message that is being typed.
    pub has_looked: bool,
    found: Option<FolderRules>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Found(Option<FolderRules>),
    Decide(bool),
}

impl Conversation {
    pub(super) fn look_for_folder_rules(&mut self, context: &Context) -> Task<super::Message> {
        if std::mem::replace(&mut self.folder_rules.has_looked, true) || context.settings.folders().next().is_none() {
            return Task::none();
        }
        let (home, settings, options) = (context.home.clone(), context.settings.clone(), self.options.clone());
        Task::perform(blocking(move || folder_rules::of_chat(&home, &settings, &options)), Message::Found)
            .map(super::Message::FolderRules)
    }

    pub(super) fn update_folder_rules(&mut self, message: Message, context: &Context) -> Action {
        match (message, self.folder_rules.found.take()) {
            (Message::Found(found), _) => self.folder_rules.found = found,
            (Message::Decide(is_followed), Some(found)) => {
                let mut settings = Box::new(Settings::clone(&context.settings));
                settings.folder_rules.set(&found.folder, is_followed);
                return Action::Configure(settings, focus());
            }
            (Message::Decide(_), None) => {}
        }
        Action::None
    }
}

impl Offer {
    pub(crate) fn view(&self, settings: &Settings, tallest: f32) -> Option<Element<'_, Message>> {
        let FolderRules { folder, text: rules } =
            self.found.as_ref().filter(|it| settings.folder_rules.get(&it.folder).is_none())?;
        let name = folder.file_name().unwrap_or(folder.as_os_str()).display().to_string();
        let shown = &rules[..rules.floor_char_boundary(SHOWN)];
        let body = column![
            prompt::title(Icon::Shield, t!("folder-rules-question", folder = name)),
            parts::verbatim(format!("{}{}", shown.trim(), if shown == rules { "" } else { " …" }))
        ];
        let buttons = row![
            space::horizontal(),
            parts::secondary(text(t!("use-rules")), Some(Message::Decide(true))),
            parts::secondary(text(t!("ignore-rules")), Some(Message::Decide(false)))
        ];
        Some(prompt::frame(body, buttons, tallest.min(180.0)))
    }
}
