//! The buttons on the transcript that go back: Return, Regenerate, the arrows between versions, and Undo.

use iced::widget::{column, row, space, text};
use iced::{Element, Task};
use waggle_core::attachment::Outgoing;
use waggle_core::chat::change::ChangeRef;
use waggle_core::chat::tree::Fork;
use waggle_core::chat::{Entry, Id};
use waggle_core::engine::{Command, Error, Revised, Revision, turn};
use waggle_core::store;
use waggle_core::undo::{Consent, Outcome, Reversal};
use waggle_widgets::Icon;
use waggle_widgets::embed::{Control, Key};

use super::undoing::{self, List, Occasion};
use super::{Action, Conversation, focus, prompt};
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words;

use waggle_core::chat::entry::Body;
use waggle_widgets::keys::Press;

/// What the user is asked before something is lost, or after a Rewind.
#[derive(Debug, Clone)]
pub enum Offer {
    /// The files that a Rewind has left changed are being looked at.
    Awaited,
    Files(List),
    DeleteVersion(Id<Entry>),
}

#[derive(Debug, Clone)]
pub enum Message {
    Return(Id<Entry>),
    Returning(Id<Entry>, Result<Outgoing, store::Error>),

    Revise(Revision),
    Revised(Result<Revised, Error>),
    Offer(Option<Offer>),
    EditList(undoing::Edit),
    Accept,
}

impl Conversation {
    pub(super) fn update_revising(&mut self, message: Message, context: &Context) -> Action {
        let chat = self.id;
        let revise = |revision| context.engine.send(Command::Revise(chat, revision));
        match message {
            Message::Return(entry) => {
                let read = context.engine.with_store(move |store| Outgoing::of_stored(store, chat, entry));
                let task = Task::perform(read, move |message| Message::Returning(entry, message));
                return Action::Run(task.map(super::Message::Revising));
            }
            Message::Returning(entry, Ok(message)) => {
                let task = self.give_back(message, context);
                revise(Revision::Rewind(entry));
                return Action::Run(task);
            }
            Message::Revise(revision) => {
                self.offer = None;
                revise(revision);
            }
            Message::Revised(Ok(Revised::Moved { left_behind })) => {
                // It would find the new head, and describe it beside the old messages.
                (self.has_moved, self.reading_archive) = (true, None);
                (self.problem, self.offer) = (None, None);
                if !left_behind.is_empty() {
                    self.offer = Some(Offer::Awaited);
                    revise(Revision::Reverse(Reversal::Undo(left_behind), Consent::NotYet));
                }
                return Action::Run(self.reload(context));
            }
            Message::Revised(Ok(Revised::Added(None))) => return Action::None,
            Message::Revised(Ok(Revised::Added(Some(entry)))) => {
                if let Some((session, lesson)) = self.talk(context).zip(entry.body.lesson()) {
                    session.say(&words::spoken(lesson));
                }
                if !matches!(entry.body, Body::Plan(_)) {
                    self.log.content.follow();
                }
                self.log.on_turn_event(turn::Event::Added(entry));
                return Action::Run(self.look_for_forks(context));
            }
            Message::Revised(Ok(Revised::Reversed(reversal, Outcome::Done { left }))) => {
                self.resume_regenerating(context);
                let said = match reversal {
                    _ if !left.is_empty() => t!("files-left", count = left.len()),
                    Reversal::Undo(_) => t!("files-restored"),
                    Reversal::Redo(_) => t!("files-redone"),
                };
                return Action::Toast(said);
            }
            Message::Revised(Ok(Revised::Reversed(reversal, Outcome::Listed(items)))) => {
                let occasion = match self.offer.take() {
                    Some(Offer::Awaited) => Occasion::Rewound,
                    _ => Occasion::Asked,
                };
                let is_empty = items.is_empty();
                let list = List::new(reversal, occasion, items);
                match (is_empty, occasion) {
                    (false, _) => self.offer = Some(Offer::Files(list)),
                    // The files are as they were already, which only has to be noted.
                    (true, Occasion::Asked) => revise(list.revision()),
                    (true, Occasion::Rewound) => self.resume_regenerating(context),
                }
            }
            Message::Returning(_, Err(error)) => self.problem = Some(Error::from(error).into()),
            Message::Revised(Err(error)) => {
                (self.problem, self.offer, self.regeneration) = (Some(error.into()), None, None)
            }
            Message::EditList(edit) => {
                if let Some(Offer::Files(list)) = &mut self.offer {
                    list.edit(edit);
                }
                return Action::None;
            }
            Message::Accept => match self.offer.take() {
                Some(Offer::Files(list)) => revise(list.revision()),
                Some(Offer::DeleteVersion(entry)) => revise(Revision::DeleteVersion(entry)),
                awaited => self.offer = awaited,
            },
            Message::Offer(offer) => {
                self.offer = offer;
                self.resume_regenerating(context);
            }
        }
        Action::Run(focus())
    }

    /// For the last message, answer and changes.
    pub(super) fn revising_key(&self, press: Press<'_>) -> Option<Message> {
        if let Some(index) = press.alt_digit().filter(|_| self.offer.is_some()) {
            return [Message::Accept, Message::Offer(None)].into_iter().nth(index);
        }
        let last = Some(self.log.standing()).filter(|_| !self.log.is_running() && !self.is_step())?;
        match press.alt_letter()? {
            'b' => last.message.map(Message::Return),

            'v' => {
                let answer = last.answer.map(|id| Key::Answer(id.to_bits()));
                let message = last.message.map(|id| Key::Message(id.to_bits()));
                let Fork { versions, shown } = [answer, message].into_iter().find_map(|key| self.log.fork(key?))?;
                Some(Message::Revise(Revision::ShowVersion(versions[(shown + 1) % versions.len()])))
            }
            'y' => {
                let notice = last.undo.filter(|notice| self.log.can_redo(*notice))?;
                Some(Message::Revise(Revision::Reverse(Reversal::Redo(notice), Consent::UnlessInDoubt)))
            }
            'u' => {
                let changes = self.log.recapped(last.recap?)?;
                let undo = Revision::Reverse(Reversal::Undo(changes.to_vec()), Consent::NotYet);
                changes.iter().any(|change| !self.log.is_undone(*change)).then_some(Message::Revise(undo))
            }
            _ => None,
        }
    }

    /// All are greyed while a turn runs.
    pub(super) fn revising_controls(&self, key: Key) -> Vec<Control<Message>> {
        let when_idle = |message| (!self.log.is_running()).then_some(message);
        let undo = |label, changes: Vec<ChangeRef>, consent| {
            if changes.iter().all(|change| self.log.is_undone(*change)) {
                return Control::label(t!("undone"));
            }
            let revision = Revision::Reverse(Reversal::Undo(changes), consent);
            Control::new(Icon::Undo, label, when_idle(Message::Revise(revision)))
        };
        let versions = self.log.fork(key).into_iter().flat_map(|Fork { versions, shown }| {
            let show = |index: Option<usize>| when_idle(Message::Revise(Revision::ShowVersion(*versions.get(index?)?)));
            let delete = Message::Offer(Some(Offer::DeleteVersion(versions[*shown])));
            [
                Control::bare(Icon::ChevronLeft, t!("said-earlier-version"), show(shown.checked_sub(1))),
                Control::label(format!("{}/{}", shown + 1, versions.len())),
                Control::bare(Icon::ChevronRight, t!("said-later-version"), show(Some(shown + 1))),
                Control::bare(Icon::Trash, t!("said-delete-version"), when_idle(delete)),
            ]
        });
        match key {
            // A run has taken what a step said.
            Key::Message(_) | Key::Answer(_) if self.is_step() => Vec::new(),
            Key::Message(entry) => {
                let back = Control::new(Icon::Undo, t!("return"), when_idle(Message::Return(Id::from_bits(entry))));
                [Control { name: t!("said-return"), ..back.shy() }].into_iter().chain(versions).collect()
            }
            Key::Answer(_) => versions.collect(),
            Key::Note(entry) if self.log.can_redo(Id::from_bits(entry)) => {
                let redo = Revision::Reverse(Reversal::Redo(Id::from_bits(entry)), Consent::UnlessInDoubt);
                vec![Control::new(Icon::Refresh, t!("redo"), when_idle(Message::Revise(redo)))]
            }
            Key::Note(entry) if let Some(changes) = self.log.recapped(Id::from_bits(entry)) => {
                vec![undo(t!("undo-all"), changes.to_vec(), Consent::NotYet)]
            }
            Key::Diff(entry, index) => {
                let change = ChangeRef { entry: Id::from_bits(entry), index };
                if self.log.can_undo(change) {
                    vec![undo(t!("undo"), vec![change], Consent::UnlessInDoubt)]
                } else {
                    Vec::new()
                }
            }
            Key::File(..) if let Some(changes) = self.log.reviewed(key) => {
                vec![undo(t!("undo"), changes.to_vec(), Consent::UnlessInDoubt)]
            }
            Key::Note(_) | Key::File(..) | Key::Figure(_) => Vec::new(),
        }
    }
}

impl Offer {
    pub fn view(&self, tallest: f32) -> Option<Element<'_, Message>> {
        match self {
            Self::Awaited => None,
            Self::Files(list) => Some(list.view(tallest)),
            Self::DeleteVersion(_) => {
                let buttons = row![
                    space::horizontal(),
                    parts::primary(text(t!("delete")), Some(Message::Accept)),
                    parts::secondary(text(t!("keep")), Some(Message::Offer(None)))
                ];
                Some(prompt::frame(column![prompt::title(Icon::Trash, t!("delete-version"))], buttons, tallest))
            }
        }
    }
}
