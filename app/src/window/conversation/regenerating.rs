//! Another version of an answer, by the chat's model or by one that is picked for it.

use iced::widget::{column, container, row};
use iced::{Center, Element, Fill, Task};
use waggle_core::chat::provider::ModelRef;
use waggle_core::chat::{Entry, Id};
use waggle_core::engine::{Command, Revision};
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, style};

use super::{Action, Conversation, focus};
use crate::i18n::t;
use crate::window::picker::{self, Picker};
use crate::window::{Context, parts};

pub(crate) enum Regeneration {
    Picking(Id<Entry>, Picker),
    /// It begins once the chat shows without the old answer, and its changes are kept or undone.
    Due(Option<ModelRef>),
}

#[derive(Debug, Clone)]
pub enum Message {
    Begin(Id<Entry>),
    PickModel(Id<Entry>),
    Picker(picker::Message),
    Cancel,
}

impl Conversation {
    pub(super) fn update_regenerating(&mut self, message: Message, context: &Context) -> Action {
        let (answer, model) = match (message, &mut self.regeneration) {
            (Message::Begin(answer), _) => (answer, None),
            (Message::PickModel(answer), regeneration) => {
                let picker = Picker::new(None);
                let focus = picker.focus();
                *regeneration = Some(Regeneration::Picking(answer, picker));
                return Action::Run(focus);
            }
            (Message::Picker(message), Some(Regeneration::Picking(answer, picker))) => {
                match picker.update(message, context) {
                    picker::Action::Pick(model) => (*answer, Some(model)),
                    picker::Action::None => return Action::None,
                    picker::Action::Run(task) => {
                        return Action::Run(task.map(Message::Picker).map(super::Message::Regenerating));
                    }
                    picker::Action::Configure(settings) => return Action::Configure(settings, Task::none()),
                    picker::Action::Refresh => return Action::RefreshModels,
                }
            }
            (Message::Picker(_), _) => return Action::None,
            (Message::Cancel, regeneration) => {
                *regeneration = None;
                return Action::Run(focus());
            }
        };
        self.regeneration = Some(Regeneration::Due(model));
        context.engine.send(Command::Revise(self.id, Revision::Retake(answer)));
        Action::Run(focus())
    }

    pub(super) fn resume_regenerating(&mut self, context: &Context) {
        let is_due = |it: &mut Regeneration| matches!(it, Regeneration::Due(_)) && self.offer.is_none();
        if let Some(Regeneration::Due(model)) = self.regeneration.take_if(is_due) {
            context.engine.send(Command::Resume(self.id, model));
        }
    }

    pub(super) fn model_picker(&self) -> Option<&Picker> {
        if let Some(Regeneration::Picking(_, picker)) = &self.regeneration { Some(picker) } else { None }
    }

    pub(super) fn regenerating_view<'a>(&'a self, context: &'a Context, tallest: f32) -> Option<Element<'a, Message>> {
        let models = container(self.model_picker()?.view(context, None).map(Message::Picker))
            .max_height(tallest.clamp(120.0, 240.0));
        let title = row![
            parts::heading(t!("regenerate-with")).width(Fill),
            parts::icon_button(Icon::Close, t!("cancel"), Message::Cancel)
        ];
        let card = column![title.align_y(Center).padding(iced::padding::left(space::S)), models];
        Some(container(card).padding(space::S).style(style::container::card).into())
    }
}
