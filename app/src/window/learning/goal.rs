//! The form that begins a learning chat.

use std::path::PathBuf;
use std::sync::Arc;

use iced::widget::{self, column, operation, row, space, text};
use iced::{Center, Element, Fill, Task};
use jiff::civil::Date;
use waggle_core::attachment::{self, Attachment};
use waggle_core::blocking;
use waggle_core::chat::learning::Goal;
use waggle_widgets::{Icon, ellipsis, spinner, style, theme};

use super::Action;
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words;

const SUBJECT: widget::Id = widget::Id::new("subject");

#[derive(Default)]
pub(crate) struct Form {
    subject: String,
    level: String,
    target: String,
    documents: Vec<Arc<Attachment>>,
    /// How many files are still being read.
    reading: usize,
    complaint: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Message {
    SubjectChanged(String),
    LevelChanged(String),
    TargetChanged(String),
    Browse,
    Attach(PathBuf),
    Read(Result<Arc<Attachment>, String>),
    Remove(Arc<Attachment>),
    Submit,
}

pub(crate) fn focus<T>() -> Task<T> {
    operation::focus(SUBJECT)
}

impl Form {
    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let run = |task: Task<Message>| Action::Run(task.map(super::Message::Goal));
        match message {
            Message::SubjectChanged(subject) => self.subject = subject,
            Message::LevelChanged(level) => self.level = level,
            Message::TargetChanged(target) => (self.target, self.complaint) = (target, None),
            Message::Browse => return run(parts::pick_files(parts::file_dialog(t!("documents"))).map(Message::Attach)),
            Message::Attach(file) => {
                (self.reading, self.complaint) = (self.reading + 1, None);
                let program = context.program.clone();
                let read = move || {
                    Attachment::read(&file, &program)
                        .map(Arc::new)
                        .map_err(|error| words::attachment_error(&attachment::name_of(&file), &error))
                };
                return run(Task::perform(blocking(read), Message::Read));
            }
            Message::Read(read) => {
                self.reading = self.reading.saturating_sub(1);
                match read {
                    Ok(document) => self.documents.push(document),
                    Err(reason) => self.complaint = Some(reason),
                }
            }
            Message::Remove(document) => self.documents.retain(|kept| !Arc::ptr_eq(kept, &document)),
            Message::Submit if !self.can_submit() => {}
            Message::Submit => {
                let target = parse_date(&self.target).filter(|target| *target >= context.clock.today());
                if target.is_some() || self.target.trim().is_empty() {
                    let Self { subject, level, documents, .. } = std::mem::take(self);
                    let goal = Goal { subject: subject.trim().into(), level: level.trim().into(), target };
                    return Action::Begin(goal, documents);
                }
                self.complaint = Some(t!("error-target-date"));
            }
        }
        run(Task::none())
    }

    pub(crate) fn view(&self) -> Element<'_, Message> {
        let field = |placeholder: String, value, on_input: fn(String) -> Message| {
            parts::field(&placeholder, value, on_input).on_submit(Message::Submit)
        };
        let details = row![
            parts::named(t!("level"), field(t!("level-placeholder"), &self.level, Message::LevelChanged)).width(Fill),
            parts::named(t!("target-date"), field(t!("date-placeholder"), &self.target, Message::TargetChanged))
                .width(190),
        ];
        let documents = self.documents.iter().map(|document| {
            let name = ellipsis(&document.name).in_middle().width(Fill);
            let line = parts::with_icon(Icon::File.view().style(style::text::accent), name);
            line.push(parts::icon_button(Icon::Close, t!("remove"), Message::Remove(document.clone()))).into()
        });
        let buttons = row![
            parts::action(Icon::Plus, t!("documents-to-learn"), Some(Message::Browse)),
            parts::slot((self.reading > 0).then(spinner)),
            space::horizontal(),
            parts::primary(text(t!("start-learning")), self.can_submit().then_some(Message::Submit)),
        ];
        let subject = field(t!("subject-placeholder"), &self.subject, Message::SubjectChanged).id(SUBJECT);
        let form = column![
            parts::heading(t!("new-goal")),
            parts::named(t!("subject"), subject),
            details.spacing(theme::space::M),
            (!self.documents.is_empty()).then(|| column(documents)),
            self.complaint.as_ref().map(parts::failure),
            buttons.spacing(theme::space::M).align_y(Center),
        ];
        parts::card(form).into()
    }

    fn can_submit(&self) -> bool {
        self.reading == 0 && !self.subject.trim().is_empty()
    }
}

/// With slashes, nobody could tell the day from the month.
fn parse_date(text: &str) -> Option<Date> {
    ["%Y-%m-%d", "%d.%m.%Y"].into_iter().find_map(|format| Date::strptime(format, text.trim()).ok())
}
