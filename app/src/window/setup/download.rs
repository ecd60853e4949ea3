//! Downloading a model, and llama-server first if there is none.

use futures::channel::mpsc;
use iced::Task;
use waggle_core::download::Progress;
use waggle_core::hub::{Hub, Wanted};
use waggle_core::{Home, blocking, llama};

use crate::window::Context;
use crate::window::job::{Job, Output};
use crate::words::Worded;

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
    if blocking(move || llama::locate(&searched, server.as_deref())).await.is_none() {
        llama::install(&home, report(SERVER.into())).await.map_err(|error| error.worded())?;
    }
    let Some(wanted) = model else { return Ok(Done { model: None }) };
    let model = Hub::from_environment()
        .get(&wanted, &home.models(), report(wanted.to_string()))
        .await
        .map_err(|error| error.worded())?;
    Ok(Done { model: Some(model.id) })
}
