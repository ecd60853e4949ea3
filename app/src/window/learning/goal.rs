//! The form that begins a learning chat.

pub(crate) mod fields;

pub(crate) use fields::focus;

use std::path::PathBuf;
use std::sync::Arc;

use iced::widget::{column, row, space, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::attachment::{self, Attachment};
use waggle_core::blocking;
use waggle_core::chat::ProjectName;
use waggle_widgets::{Icon, ellipsis, spinner, style, theme};

use self::fields::Fields;
use super::Action;
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words;

#[derive(Default)]
pub(crate) struct Form {
    fields: Fields,
    documents: Vec<Arc<Attachment>>,
    project: Option<ProjectName>,
    /// How many files are still being read.
    reading: usize,
    complaint: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Fields(fields::Message),
    Project(Option<ProjectName>),
    Browse,
    Attach(PathBuf),
    Read(Result<Arc<Attachment>, String>),
    Remove(Arc<Attachment>),
}

impl Form {
    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let run = |task: Task<Message>| Action::Run(task.map(super::Message::Goal));
        match message {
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
            Message::Project(project) => self.project = project,
            Message::Remove(document) => self.documents.retain(|kept| !Arc::ptr_eq(kept, &document)),
            Message::Fields(fields::Message::Submit) if self.can_submit() => {
                match self.fields.goal(context.clock.today()) {
                    Ok(goal) => {
                        let Self { project, documents, .. } = std::mem::take(self);
                        return Action::Begin(goal, project, documents);
                    }
                    Err(complaint) => self.complaint = Some(complaint),
                }
            }
            Message::Fields(message) => {
                self.complaint = None;
                self.fields.update(message);
            }
        }
        run(Task::none())
    }

    pub(crate) fn view(&self, context: &Context) -> Element<'_, Message> {
        let documents = self.documents.iter().map(|document| {
            let name = ellipsis(&document.name).in_middle().width(Fill);
            let line = parts::with_icon(Icon::File.view().style(style::text::accent), name);
            line.push(parts::icon_button(Icon::Close, t!("remove"), Message::Remove(document.clone()))).into()
        });
        let buttons = row![
            parts::action(Icon::Plus, t!("documents-to-learn"), Some(Message::Browse)),
            parts::slot((self.reading > 0).then(spinner)),
            space::horizontal(),
            parts::primary(
                text(t!("start-learning")),
                self.can_submit().then_some(Message::Fields(fields::Message::Submit))
            ),
        ];
        let projects = context.projects.iter().map(|saved| (Some(saved.name.clone()), saved.name.to_string()));
        let project =
            parts::select([(None, t!("no-project"))].into_iter().chain(projects), &self.project, Message::Project);
        let form = column![
            parts::heading(t!("new-goal")),
            Element::from(self.fields.view()).map(Message::Fields),
            (!context.projects.is_empty()).then(|| parts::setting(
                t!("project"),
                Some(t!("goal-project-hint")),
                project
            )),
            (!self.documents.is_empty()).then(|| column(documents)),
            self.complaint.as_ref().map(parts::failure),
            buttons.spacing(theme::space::M).align_y(Center),
        ];
        parts::card(form).into()
    }

    fn can_submit(&self) -> bool {
        self.reading == 0 && self.fields.has_subject()
    }
}
