//! Downloading a model, and llama-server first if there is none. Without a model it gets the server in any case.

use futures::channel::mpsc;
use iced::{Element, Task};
use waggle_core::download::Progress;
use waggle_core::hub::{Hub, Wanted};
use waggle_core::{Home, blocking, llama};

use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::{Context, parts};
use crate::words::{self, Worded};

const SERVER: &str = "llama.cpp";

pub(crate) enum Download {
    Idle,
    /// Dropping it cancels it. What has arrived stays for the next try.
    Running {
        name: String,
        progress: Option<Progress>,
        _job: Job,
    },
    Failed(String),
}

#[derive(Debug, Clone)]
pub struct Done {
    pub model: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Reported(Output<Update>),
    Cancel,
}

#[derive(Debug, Clone)]
pub enum Update {
    Progressed(String, Progress),
    Finished(Result<Done, String>),
}

impl Download {
    pub(crate) fn start(&mut self, model: Option<Wanted>, context: &Context) -> Task<Message> {
        if matches!(self, Self::Running { .. }) {
            return Task::none();
        }
        let name = model.as_ref().map_or(SERVER.into(), Wanted::to_string);
        let configured = context
            .settings
            .providers
            .values()
            .filter(|provider| provider.is_managed())
            .find_map(|provider| provider.llama_server.clone());
        let (reports, progress) = mpsc::unbounded();
        let work = Task::perform(get(context.home.clone(), configured, model, reports), Update::Finished);
        let (job, task) = Job::start(Task::batch([Task::stream(progress), work]));
        *self = Self::Running { name, progress: None, _job: job };
        task.map(Message::Reported)
    }

    /// While it runs.
    pub(crate) fn progress(&self) -> Option<Element<'_, Message>> {
        let Self::Running { name, progress, .. } = self else { return None };
        let Some(Progress { stage, done, total }) = *progress else {
            return Some(parts::progress(t!("download-starting", name = name.as_str()), 0, 0, Message::Cancel));
        };
        let (stage, so_far, all) = (stage.worded(), words::bytes(done), words::bytes(total));
        let label = t!("download-progress", name = name.as_str(), stage = stage, done = so_far, total = all);
        Some(parts::progress(label, done, total, Message::Cancel))
    }

    pub(crate) fn update(&mut self, message: Message) -> Option<Done> {
        let report = match message {
            Message::Reported(report) => report,
            Message::Cancel => {
                *self = Self::Idle;
                return None;
            }
        };
        match (report.current()?, &mut *self) {
            (Update::Progressed(of, now), Self::Running { name, progress, .. }) => (*name, *progress) = (of, Some(now)),
            (Update::Progressed(..), _) => {}
            (Update::Finished(Ok(done)), _) => {
                *self = Self::Idle;
                return Some(done);
            }
            (Update::Finished(Err(reason)), _) => *self = Self::Failed(reason),
        }
        None
    }
}

async fn get(
    home: Home,
    server: Option<std::path::PathBuf>,
    model: Option<Wanted>,
    reports: mpsc::UnboundedSender<Update>,
) -> Result<Done, String> {
    let report = |name: String| {
        let reports = reports.clone();
        move |progress| drop(reports.unbounded_send(Update::Progressed(name.clone(), progress)))
    };
    let searched = home.clone();
    if model.is_none() || blocking(move || llama::locate(&searched, server.as_deref())).await.is_none() {
        llama::install(&home, report(SERVER.into())).await.map_err(|error| error.worded())?;
    }
    let Some(wanted) = model else { return Ok(Done { model: None }) };
    let model = Hub::from_environment()
        .get(&wanted, &home.models(), report(wanted.to_string()))
        .await
        .map_err(|error| error.worded())?;
    Ok(Done { model: Some(model.id) })
}
