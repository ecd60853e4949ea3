//! The page of the models that Waggle runs itself: those on this machine, and more from the hub.

mod browser;
mod view;

use iced::Task;
use waggle_core::Settings;
use waggle_core::chat::provider::ModelRef;
use waggle_core::engine::Library;
use waggle_core::llama::{self, Installed};
use waggle_core::settings::Provider;

use self::browser::Browser;
use super::job::{Job, Output};
use super::{Context, setup};
use crate::words::Worded;

#[derive(Default)]
pub(crate) struct Models {
    library: Option<Library>,
    scanning: Option<Job>,
    /// The model that is being loaded, unloaded or deleted.
    busy: Option<(String, Job)>,
    asked_to_delete: Option<String>,
    failure: Option<String>,
    browser: Browser,
}

#[derive(Debug, Clone)]
pub enum Message {
    Scanned(Output<Library>),
    Load(Installed),
    Unload(Installed),
    MakeDefault(Installed),
    AskToDelete(Option<String>),
    Delete(Installed),
    Worked(Output<Result<(), llama::Error>>),
    Deleted(String, Output<Result<(), llama::Error>>),
    Browser(browser::Message),
    /// The first run's page and this one share one download.
    Setup(setup::Message),
}

pub(crate) enum Action {
    Run(Task<Message>),
    Setup(setup::Message),
    /// The models have to be listed anew too.
    Configure(Box<Settings>),
}

impl Models {
    pub(crate) fn scan(&mut self, context: &Context) -> Task<Message> {
        let library = context.engine.providers().clone().library(local(context, "").1);
        Job::replace(&mut self.scanning, library).map(Message::Scanned)
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let providers = context.engine.providers().clone();
        let task = match message {
            Message::Scanned(library) => {
                self.library = library.current().or(self.library.take());
                Task::none()
            }
            Message::Load(Installed { model, .. }) => {
                let (named, provider, _) = local(context, &model.id);
                self.begin(model.id, providers.load(named, provider)).map(Message::Worked)
            }
            Message::Unload(installed) => {
                self.begin(installed.model.id.clone(), providers.unload(installed)).map(Message::Worked)
            }
            Message::MakeDefault(installed) => {
                let (named, _, mut settings) = local(context, &installed.model.id);
                settings.set_default_model(named);
                return Action::Configure(settings.into());
            }
            Message::AskToDelete(model) => {
                self.asked_to_delete = model;
                Task::none()
            }
            Message::Delete(installed) => {
                let id = installed.model.id.clone();
                self.begin(id.clone(), providers.delete(installed)).map(move |done| Message::Deleted(id.clone(), done))
            }
            Message::Deleted(id, done) if done.clone().current() == Some(Ok(())) => {
                self.busy = None;
                let (named, _, mut settings) = local(context, &id);
                settings.forget_model(&named);
                return Action::Configure(settings.into());
            }
            Message::Worked(done) | Message::Deleted(_, done) => {
                let Some(done) = done.current() else { return Action::Run(Task::none()) };
                (self.busy, self.failure) = (None, done.err().map(|error| error.worded()));
                self.scan(context)
            }
            Message::Browser(browser::Message::Download(wanted)) => {
                return Action::Setup(setup::Message::DownloadModel(wanted));
            }
            Message::Browser(message) => self.browser.update(message).map(Message::Browser),
            Message::Setup(message) => return Action::Setup(message),
        };
        Action::Run(task)
    }

    fn begin<T: Send + 'static>(
        &mut self,
        model: String,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Task<Output<T>> {
        let (job, task) = Job::start(Task::future(work));
        (self.busy, self.asked_to_delete, self.failure) = (Some((model, job)), None, None);
        task
    }
}

/// The model at the provider that Waggle runs, that provider, and the settings with it added if there was none.
fn local(context: &Context, model: &str) -> (ModelRef, Provider, Settings) {
    let mut settings = Settings::clone(&context.settings);
    let name = settings.local_provider();
    let provider = settings.providers.get(&name).cloned().unwrap_or_default();
    (ModelRef { provider: name, model: model.into() }, provider, settings)
}
