//! The buttons on the transcript that go back: Return, Regenerate, the arrows between versions, and Undo.

use iced::widget::{column, row, space, text};
use iced::{Element, Task};
use waggle_core::attachment::Outgoing;
use waggle_core::chat::change::ChangeRef;
use waggle_core::chat::tree::Fork;
use waggle_core::chat::{Entry, Id};
use waggle_core::engine::{Command, Error, IfChanged, Revised, Revision, turn};
use waggle_core::store;
use waggle_widgets::embed::{Control, Key};
use waggle_widgets::{Icon, style, theme};

use super::{Action, Conversation, focus, prompt};
use crate::i18n::t;
use crate::window::{Context, parts};

use waggle_core::chat::entry::Body;
use waggle_widgets::keys::Press;

/// What the user is asked before something is lost, or after a Rewind.
#[derive(Debug, Clone)]
pub enum Offer {
    Overwrite(Vec<ChangeRef>, Vec<String>),
    UndoLeftBehind(Vec<ChangeRef>),
    DeleteVersion(Id<Entry>),
}

#[derive(Debug, Clone)]
pub enum Message {
    Return(Id<Entry>),
    Returning(Id<Entry>, Result<Outgoing, store::Error>),
    Regenerate(Id<Entry>),
    Revise(Revision),
    Revised(Result<Revised, Error>),
    Offer(Option<Offer>),
}

impl Conversation {
    pub(super) fn update_revising(&mut self, message: Message, context: &Context) -> Action {
        let chat = self.id;
        let revise = |revision| context.engine.send(Command::Revise(chat, revision));
        match message {
            Message::Return(entry) => {
                let read = context.engine.with_store(move |store| Outgoing::of_stored(store, chat, entry));
                return Action::Run(Task::perform(read, move |message| {
                    super::Message::Revising(Message::Returning(entry, message))
                }));
            }
            Message::Returning(entry, Ok(message)) => {
                let task = self.give_back(message, context);
                revise(Revision::Rewind(entry));
                return Action::Run(task);
            }
            Message::Regenerate(entry) => {
                self.is_regenerating = true;
                revise(Revision::Retake(entry));
            }
            Message::Revise(revision) => {
                self.offer = None;
                revise(revision);
            }
            Message::Revised(Ok(Revised::Moved { left_behind })) => {
                // It would find the new head, and describe it beside the old messages.
                (self.has_moved, self.reading_archive) = (true, None);
                (self.problem, self.offer) =
                    (None, (!left_behind.is_empty()).then_some(Offer::UndoLeftBehind(left_behind)));
                return Action::Run(self.reload(context));
            }
            Message::Revised(Ok(Revised::Added(None))) => return Action::None,
            Message::Revised(Ok(Revised::Added(Some(entry)))) => {
                if let Some((voice, lesson)) = self.voice.as_ref().zip(entry.body.lesson()) {
                    voice.read_lesson(lesson);
                }
                if !matches!(entry.body, Body::Plan(_)) {
                    self.log.content.follow();
                }
                self.log.on_turn_event(turn::Event::Added(entry));
                return Action::Run(self.look_for_forks(context));
            }
            Message::Revised(Ok(Revised::Undone)) => {
                self.resume_regenerating(context);
                return Action::Toast(t!("files-restored"));
            }
            Message::Revised(Ok(Revised::Conflict(changes, names))) => {
                self.offer = Some(Offer::Overwrite(changes, names))
            }
            Message::Returning(_, Err(error)) => self.problem = Some(Error::from(error).into()),
            Message::Revised(Err(error)) => (self.problem, self.is_regenerating) = (Some(error.into()), false),
            Message::Offer(offer) => {
                self.offer = offer;
                self.resume_regenerating(context);
            }
        }
        Action::Run(focus())
    }

    pub(super) fn resume_regenerating(&mut self, context: &Context) {
        if self.offer.is_none() && std::mem::take(&mut self.is_regenerating) {
            context.engine.send(Command::Resume(self.id));
        }
    }

    /// For the last message, answer and changes.
    pub(super) fn revising_key(&self, press: Press<'_>) -> Option<Message> {
        if let Some((offer, index)) = self.offer.as_ref().zip(press.alt_digit()) {
            return [Message::Revise(offer.revision()), Message::Offer(None)].into_iter().nth(index);
        }
        let last = Some(self.log.standing()).filter(|_| !self.log.is_running() && !self.is_step())?;
        match press.alt_letter()? {
            'b' => last.message.map(Message::Return),
            'r' => last.answer.map(Message::Regenerate),
            'v' => {
                let keys = [
                    last.answer.map(|id| Key::Answer(id.to_bits())),
                    last.message.map(|id| Key::Message(id.to_bits())),
                ];
                let Fork { versions, shown } = keys.into_iter().find_map(|key| self.log.fork(key?))?;
                Some(Message::Revise(Revision::ShowVersion(versions[(shown + 1) % versions.len()])))
            }
            'u' => {
                let changes = self
                    .log
                    .recapped(last.recap?)
                    .filter(|changes| !changes.iter().all(|change| self.log.is_undone(*change)))?;
                Some(Message::Revise(Revision::Undo(changes.to_vec(), IfChanged::Ask)))
            }
            _ => None,
        }
    }

    /// All are greyed while a turn runs.
    pub(super) fn revising_controls(&self, key: Key) -> Vec<Control<Message>> {
        let when_idle = |message| (!self.log.is_running()).then_some(message);
        let undo = |label, changes: Vec<ChangeRef>| match changes.iter().all(|change| self.log.is_undone(*change)) {
            true => Control::label(t!("undone")),
            false => {
                Control::new(Icon::Undo, label, when_idle(Message::Revise(Revision::Undo(changes, IfChanged::Ask))))
            }
        };
        let versions = self.log.fork(key).into_iter().flat_map(|Fork { versions, shown }| {
            let show = |index: Option<usize>| when_idle(Message::Revise(Revision::ShowVersion(*versions.get(index?)?)));
            [
                Control::new(Icon::ChevronLeft, String::new(), show(shown.checked_sub(1))),
                Control::label(format!("{}/{}", shown + 1, versions.len())),
                Control::new(Icon::ChevronRight, String::new(), show(Some(shown + 1))),
                Control::new(
                    Icon::Trash,
                    String::new(),
                    when_idle(Message::Offer(Some(Offer::DeleteVersion(versions[*shown])))),
                ),
            ]
        });
        match key {
            // A run has taken what a step said.
            Key::Message(_) | Key::Answer(_) if self.is_step() => Vec::new(),
            Key::Message(entry) => {
                [Control::new(Icon::Undo, t!("return"), when_idle(Message::Return(Id::from_bits(entry)))).shy()]
                    .into_iter()
                    .chain(versions)
                    .collect()
            }
            Key::Answer(entry) => {
                [Control::new(Icon::Refresh, String::new(), when_idle(Message::Regenerate(Id::from_bits(entry))))]
                    .into_iter()
                    .chain(versions)
                    .collect()
            }
            Key::Note(entry) => self
                .log
                .recapped(Id::from_bits(entry))
                .map(|changes| undo(t!("undo-all"), changes.to_vec()))
                .into_iter()
                .collect(),
            Key::Diff(entry, index) => {
                let change =
                    Some(ChangeRef { entry: Id::from_bits(entry), index }).filter(|change| self.log.can_undo(*change));
                change.map(|change| undo(t!("undo"), vec![change])).into_iter().collect()
            }
            Key::Figure(_) => Vec::new(),
        }
    }
}

impl Offer {
    fn revision(&self) -> Revision {
        match self {
            Self::Overwrite(changes, _) => Revision::Undo(changes.clone(), IfChanged::Overwrite),
            Self::UndoLeftBehind(changes) => Revision::Undo(changes.clone(), IfChanged::Ask),
            Self::DeleteVersion(entry) => Revision::DeleteVersion(*entry),
        }
    }

    pub fn view(&self, tallest: f32) -> Element<'_, Message> {
        let (icon, question, details, label) = match self {
            Self::Overwrite(_, names) => (Icon::Alert, t!("undo-conflict"), Some(names.join("\n")), t!("undo-anyway")),
            Self::UndoLeftBehind(changes) => {
                (Icon::Undo, t!("undo-left-behind", count = changes.len()), None, t!("undo-all"))
            }
            Self::DeleteVersion(_) => (Icon::Trash, t!("delete-version"), None, t!("delete")),
        };
        let body = column![
            parts::with_icon(icon.view().style(style::text::accent), parts::heading(question)),
            details.map(parts::verbatim)
        ];
        let buttons = row![
            space::horizontal(),
            parts::primary(text(label), Some(Message::Revise(self.revision()))),
            parts::secondary(text(t!("keep")), Some(Message::Offer(None)))
        ];
        prompt::frame(body, buttons.spacing(theme::space::S).into(), tallest)
    }
}
