//! The input field.

use std::sync::Arc;
use std::time::Duration;

use crate::window::job::Job;
use iced::keyboard::key::Named;
use iced::keyboard::{Key, Modifiers};
use iced::widget::text::Wrapping;
use iced::widget::text_editor::{self, Binding, Edit, KeyPress, Status};
use iced::widget::{self, operation};
use iced::{Element, Task, clipboard};
use waggle_core::settings::SendKey;
use waggle_widgets::access;
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::style;
use waggle_widgets::theme::{size, space};

use crate::i18n::t;

const FIELD: widget::Id = widget::Id::new("composer");
const SAVE_DELAY: Duration = Duration::from_millis(400);
/// A larger paste becomes an attachment.
const LONGEST_PASTE: (usize, usize) = (500, 40_000);
const LINE_HEIGHT: f32 = 22.0;
const MOST_LINES: f32 = 10.0;

#[derive(Default)]
pub(crate) struct Composer {
    draft: Draft,
    is_changed: bool,
    /// The last change was a paste.
    has_pasted: bool,
    /// Runs from the first change after a save, so even steady typing is saved.
    timer: Option<Job>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Edit(editor::Action),
    /// From outside the field, which then takes the focus.
    Type(String),
    Paste,
    Pasted(Option<String>),
    /// Replaces this many bytes before the cursor.
    Complete(usize, String),
    Enter(Modifiers),
    Submit,
    SelectAll,
    SaveDue,
}

pub(crate) enum Action {
    Run(Task<Message>),
    /// The clipboard's text is in, and the rest of it has to be looked at.
    Pasted(Task<Message>),
    Attach(String),
    Send,
    Queue,
    SaveDraft,
    SelectTranscript,
}

pub(crate) fn focus<T>() -> Task<T> {
    operation::focus(FIELD)
}

impl Composer {
    pub(crate) fn new(draft: &str) -> Self {
        Self { draft: Draft::new(draft), ..Self::default() }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.draft.is_blank()
    }

    pub(crate) fn before_cursor(&self) -> String {
        self.draft.before_cursor()
    }

    /// Undo brings it back.
    pub(crate) fn take(&mut self) -> String {
        let text = self.draft.text();
        self.draft.replace("");
        (self.is_changed, self.has_pasted, self.timer) = (true, false, None);
        text.trim_start_matches(['\n', '\r']).trim_end().to_owned()
    }

    /// For a message that could not be stored. What has been typed since stays too.
    pub(crate) fn give_back(&mut self, text: &str) {
        self.draft.replace(format!("{text}\n{}", self.draft.text()).trim_end());
        self.is_changed = true;
    }

    /// For text that was only the names of the files which came with it.
    pub(crate) fn take_back_paste(&mut self) {
        if std::mem::take(&mut self.has_pasted) {
            self.draft.undo();
            self.is_changed = true;
        }
    }

    /// Its text is to be saved again, as under another chat.
    pub(crate) fn touch(&mut self) {
        self.is_changed = true;
    }

    pub(crate) fn take_unsaved(&mut self) -> Option<String> {
        self.timer = None;
        std::mem::take(&mut self.is_changed).then(|| self.draft.text())
    }

    pub(crate) fn update(&mut self, message: Message, send_with: SendKey) -> Action {
        let mut refocus = Task::none();
        match message {
            Message::Edit(action) if !action.is_edit() => {
                self.draft.perform(action);
                return Action::Run(Task::none());
            }
            Message::Edit(action) => self.draft.perform(action),
            Message::Type(text) if text.len() > LONGEST_PASTE.1 || text.lines().count() > LONGEST_PASTE.0 => {
                return Action::Attach(text);
            }
            Message::Complete(bytes, text) => {
                self.draft.complete(bytes, text);
                refocus = focus();
            }
            Message::Type(text) => {
                self.draft.apply(text_editor::Action::Edit(Edit::Paste(Arc::new(text))));
                refocus = focus();
            }
            Message::Paste => return Action::Run(clipboard::read().map(Message::Pasted)),
            Message::Pasted(text) => {
                let typed =
                    text.filter(|text| !text.is_empty()).map(|text| self.update(Message::Type(text), send_with));
                self.has_pasted = matches!(typed, Some(Action::Run(_)));
                return match typed {
                    Some(Action::Run(task)) => Action::Pasted(task),
                    Some(attach) => attach,
                    None => Action::Pasted(Task::none()),
                };
            }
            Message::Enter(modifiers) if modifiers.alt() => return Action::Queue,
            Message::Enter(modifiers) if modifiers.command() || (send_with == SendKey::Enter && !modifiers.shift()) => {
                return self.update(Message::Submit, send_with);
            }
            Message::Enter(_) => {
                self.draft.apply(text_editor::Action::Edit(Edit::Enter));
                refocus = focus();
            }
            Message::Submit => return Action::Send,

            Message::SelectAll if self.draft.content().is_empty() => return Action::SelectTranscript,
            Message::SelectAll => {
                return self.update(Message::Edit(editor::Action::Editor(text_editor::Action::SelectAll)), send_with);
            }
            Message::SaveDue => return Action::SaveDraft,
        }
        (self.is_changed, self.has_pasted) = (true, false);
        Action::Run(Task::batch([refocus, self.save_soon()]))
    }

    pub(crate) fn view(&self, placeholder: String) -> Element<'_, Message> {
        let field = widget::text_editor(self.draft.content())
            .id(FIELD)
            .placeholder(placeholder)
            .size(size::BODY)
            .line_height(iced::Pixels(LINE_HEIGHT))
            .wrapping(Wrapping::WordOrGlyph)
            .max_height(MOST_LINES * LINE_HEIGHT + 2.0 * space::S)
            .padding(space::S)
            .style(style::input::bare_editor)
            .key_binding(binding)
            .on_action(|action| Message::Edit(editor::Action::Editor(action)));
        access::described(editor::guard(field), || self.draft.node(&t!("said-message")))
    }

    fn save_soon(&mut self) -> Task<Message> {
        if self.timer.is_some() {
            return Task::none();
        }
        Job::replace(&mut self.timer, async { tokio::time::sleep(SAVE_DELAY).await }).map(|_| Message::SaveDue)
    }
}

fn binding(press: KeyPress) -> Option<Binding<Message>> {
    let message = match (&press.key, editor::shortcut(&press)) {
        _ if !matches!(press.status, Status::Focused { .. }) => return None,
        // These are the conversation's and the transcript's.
        (Key::Named(Named::Escape | Named::PageUp | Named::PageDown), _) => return None,
        (Key::Named(Named::Enter), _) => Message::Enter(press.modifiers),
        (_, Some('a')) => Message::SelectAll,
        (_, Some('v')) => Message::Paste,
        _ => return editor::binding(press, Message::Edit),
    };
    Some(Binding::Custom(message))
}
