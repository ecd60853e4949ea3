//! Importing an export. It goes on when the settings are closed.

use std::ops::ControlFlow;
use std::path::PathBuf;

use futures::channel::mpsc;
use iced::Task;
use iced::widget::{Column, column, row, text};
use waggle_core::Engine;
use waggle_core::transfer::{self, Imported, Progress};
use waggle_widgets::theme::space;

use super::job::{Job, Output};
use super::parts;
use crate::i18n::t;
use crate::words::Worded;

#[derive(Default)]
pub(crate) struct Importer {
    path: String,
    state: State,
    /// Files that are dropped together arrive one by one, and the import begins anew with each.
    files: Vec<PathBuf>,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// Dropping it stops the import after the chats that are in already.
    Running {
        done: u64,
        total: u64,
        _job: Job,
    },
    Finished(Result<Imported, transfer::Error>),
}

#[derive(Debug, Clone)]
pub enum Message {
    Browse,
    PathChanged(String),
    Import(Vec<PathBuf>),
    Reported(Output<Update>),
    Cancel,
}

#[derive(Debug, Clone)]
pub enum Update {
    Progressed(Progress),
    Finished(Result<Imported, transfer::Error>),
}

impl Importer {
    pub(crate) fn update(&mut self, message: Message, engine: &Engine) -> Task<Message> {
        match message {
            Message::Browse => {
                let dialog = parts::file_dialog(t!("import")).add_filter("ChatGPT, Claude, Waggle", &["zip", "json"]);
                return Task::future(dialog.pick_files()).and_then(|files| {
                    Task::done(Message::Import(files.iter().map(|file| file.path().into()).collect()))
                });
            }
            Message::PathChanged(path) => self.path = path,
            Message::Import(files) => {
                if !matches!(self.state, State::Running { .. }) {
                    self.files.clear();
                }
                self.files.extend(files);
                return self.start(self.files.clone(), engine);
            }
            Message::Reported(report) => match (report.current(), &mut self.state) {
                (Some(Update::Progressed(now)), State::Running { done, total, .. }) => {
                    (*done, *total) = (now.done, now.total)
                }
                (Some(Update::Finished(imported)), state) => *state = State::Finished(imported),
                _ => {}
            },
            Message::Cancel => self.state = State::Idle,
        }
        Task::none()
    }

    fn start(&mut self, files: Vec<PathBuf>, engine: &Engine) -> Task<Message> {
        let (reports, progress) = mpsc::unbounded();
        let report = move |progress| match reports.unbounded_send(progress) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        let import = engine.with_store(move |store| transfer::import(store, &files, report));
        let (job, task) =
            Job::start(Task::batch([Task::run(progress, Update::Progressed), Task::perform(import, Update::Finished)]));
        self.state = State::Running { done: 0, total: 0, _job: job };
        task.map(Message::Reported)
    }

    pub(crate) fn view(&self) -> Column<'_, Message> {
        let card = column![parts::introduction(t!("import-title"), t!("import-hint"))];
        let outcome = match &self.state {
            State::Running { done, total, .. } => {
                return card.push(parts::progress(t!("importing"), *done, *total, Message::Cancel));
            }
            State::Idle => None,
            State::Finished(Ok(imported)) => Some(parts::success(parts::body(imported.worded()))),
            State::Finished(Err(error)) => Some(parts::failure(error.worded())),
        };
        let path = self.path.trim();
        let typed = (!path.is_empty()).then(|| Message::Import(vec![waggle_core::file::typed_path(path)]));
        let path = parts::field(&t!("import-path"), &self.path, Message::PathChanged).on_submit_maybe(typed.clone());
        card.push(row![path, parts::primary(text(t!("import")), typed.or(Some(Message::Browse)))].spacing(space::S))
            .push(outcome)
    }
}
