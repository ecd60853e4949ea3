//! What a key means in a conversation. Whatever lies on top is asked first.

use iced::keyboard::key::Named;
use waggle_widgets::keys::Press;

use super::reading;
use super::{Addressed, Conversation, Message, chart_editor, composer, figures, find};
use super::{plan, queue, regenerating, tutoring};
use crate::window::{Context, exercise, voice};
use waggle_core::engine::Revision;
use waggle_core::speech::Mode;
use waggle_widgets::embed::{Figure, Key};

impl Conversation {
    pub(crate) fn key_first(&self, press: Press<'_>, context: &Context) -> Option<Addressed> {
        let is_escape = press.named == Some(Named::Escape);
        let answer = self.log.standing().answer.filter(|_| !self.log.is_running());
        let message = match (press.letter.filter(|_| press.modifiers.command()), &self.plus) {
            _ if self.figures.editor.is_some() => {
                let message = match press.alt_letter() {
                    Some('p') => chart_editor::Message::SavePng,
                    _ if is_escape => chart_editor::Message::Close,
                    _ => return None,
                };
                Message::Figures(figures::Message::Editor(message))
            }
            _ if self.figures.enlarged.is_some() => Message::Figures(figures::Message::Shrink),
            _ if self.is_step() => Message::Card(self.card.as_ref()?.key(press)?),
            (Some('m'), _) => Message::TogglePlus,
            (_, Some(plus)) => Message::Plus(plus.key(press)?),
            _ if is_escape && self.model_picker().is_some() => Message::Regenerating(regenerating::Message::Cancel),
            _ if let Some(message) = self.model_picker().and_then(|picker| picker.key(press)) => {
                Message::Regenerating(regenerating::Message::Picker(message))
            }
            (Some('f'), _) => Message::OpenFind,
            (Some('j'), _) => Message::TogglePanel,
            (Some('d'), _) => Message::Voice(voice::Message::Toggle(Mode::Dictation)),
            (Some('t'), _) => Message::Voice(voice::Message::Toggle(Mode::Conversation)),
            _ if is_escape && self.typing.is_some() => Message::Plan(plan::Message::Cancel),
            _ if let Some(message) = self.mention.key(press) => Message::Mention(message),
            _ if let Some(message) = self.card.as_ref().and_then(|card| card.key(press)) => Message::Card(message),
            _ if let Some(message) = self.revising_key(press) => Message::Revising(message),
            _ if let Some(message) = self.open_exercise().and_then(|lesson| exercise::key(lesson, press)) => {
                Message::Tutoring(tutoring::Message::Exercise(message))
            }
            _ if press.alt_letter() == Some('r') => Message::Regenerating(regenerating::Message::Begin(answer?)),
            _ if press.alt_letter() == Some('m') => Message::Regenerating(regenerating::Message::PickModel(answer?)),
            _ if press.alt_letter() == Some('q') => Message::Queue(queue::Message::Edit(self.queue.last()?)),
            _ if press.alt_letter() == Some('e') => Message::ToggleFolds,
            _ if press.alt_letter() == Some('c') => {
                Message::Reading(reading::Pane::Main, reading::Message::CopySection(self.log.content.last_answer()?))
            }
            _ if press.alt_letter() == Some('a') => {
                self.read_aloud_control(Key::Answer(self.log.standing().answer?.to_bits()), context).on_press?
            }
            _ if press.alt_letter() == Some('l') => {
                Message::Reading(reading::Pane::Main, reading::Message::ListLinks(self.log.content.last_answer()?))
            }
            _ if press.alt_letter() == Some('p') => {
                Message::Figures(figures::Message::Download(Figure::Art(self.log.standing().art?)))
            }
            _ if press.alt_letter() == Some('o') => {
                let (card, verdict) = self.log.standing().verdict.filter(|_| !self.log.is_running())?;
                Message::Tutoring(tutoring::Message::Revise(Revision::Overrule(card, verdict.review)))
            }
            _ if is_escape && self.find.is_some() => Message::Find(find::Message::Close),
            // The card's own field would take it.
            _ if is_escape && self.card.is_some() => Message::Stop,
            _ => Message::Find(self.find.as_ref()?.key(press)?),
        };
        Some(Addressed(self.id, message))
    }

    /// Typing goes to the input field, wherever the focus is.
    pub(crate) fn key_last(&self, press: Press<'_>, context: &Context) -> Option<Addressed> {
        let message = match (press.named, press.text) {
            (Some(Named::Escape), _) if self.log.is_running() || context.voice.mode().is_some() => Message::Stop,
            _ if self.is_step() => return None,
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
