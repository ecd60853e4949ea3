//! What a key means in a conversation. Whatever lies on top is asked first.

use iced::keyboard::key::Named;
use waggle_widgets::keys::Press;

use super::{Addressed, Conversation, Message, composer, figures, find};

impl Conversation {
    pub fn key_first(&self, press: Press<'_>) -> Option<Addressed> {
        let is_escape = press.named == Some(Named::Escape);
        let message = match (press.letter.filter(|_| press.modifiers.command()), &self.plus) {
            _ if self.figures.enlarged.is_some() => Message::Figures(figures::Message::Shrink),
            (Some('m'), _) => Message::TogglePlus,
            (_, Some(plus)) => Message::Plus(plus.key(press)?),
            (Some('f'), _) => Message::OpenFind,
            (Some('j'), _) => Message::TogglePanel,
            _ if let Some(message) = self.mention.key(press) => Message::Mention(message),
            _ if let Some(message) = self.card.as_ref().and_then(|card| card.key(press)) => Message::Card(message),
            _ if is_escape && self.find.is_some() => Message::Find(find::Message::Close),
            // The card's own field would take it.
            _ if is_escape && self.card.is_some() => Message::Stop,
            _ => Message::Find(self.find.as_ref()?.key(press)?),
        };
        Some(Addressed(self.id, message))
    }

    /// Typing goes to the input field, wherever the focus is.
    pub fn key_last(&self, press: Press<'_>) -> Option<Addressed> {
        let message = match (press.named, press.text) {
            (Some(Named::Escape), _) if self.log.is_running() => Message::Stop,
            (Some(Named::Escape), _) => Message::DismissProblem,
            _ if press.modifiers.command() && press.letter == Some('v') => Message::Composer(composer::Message::Paste),
            (Some(Named::Enter), _) => Message::Composer(composer::Message::Enter(press.modifiers)),
            (_, Some(text)) if !press.modifiers.command() => {
                Message::Composer(composer::Message::Type(text.to_owned()))
            }
            _ => return None,
        };
        Some(Addressed(self.id, message))
    }
}
