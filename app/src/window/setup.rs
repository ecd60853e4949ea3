//! Getting a first model, or one more provider: a server that was found, a download, or an address and a key.

pub(crate) mod download;
mod view;

use iced::Task;
use waggle_core::chat::provider::Kind;
use waggle_core::engine::{self, Providers};
use waggle_core::hub::{self, Offer, Wanted};
use waggle_core::keys::Key;
use waggle_core::provider::Model;
use waggle_core::provider::discovery::{self, Candidate, Found};
use waggle_core::settings::Provider;

use self::download::Download;
use super::Context;
use super::job::{Job, Output};
use crate::words::Worded;

pub(crate) struct Setup {
    candidates: Vec<Candidate>,
    search: Search,
    repository: String,
    download: Download,
    kind: Kind,
    url: String,
    key: String,
    connection: Connection,
}

enum Search {
    Due,
    Running,
    Done(Findings),
}

#[derive(Debug, Clone)]
pub struct Findings {
    servers: Vec<Found>,
    keys: Vec<(Kind, &'static str)>,
    recommended: Offer,
}

enum Connection {
    Idle,
    Testing { _test: Job },
    Failed(String),
}

/// A provider that has answered.
#[derive(Debug, Clone)]
pub struct Added {
    pub name: String,
    pub provider: Provider,
    pub key: Option<Key>,
    pub models: Vec<Model>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Search,
    Searched(Findings),
    UseServer(Found),
    UseVariable(Kind, &'static str),
    RepositoryChanged(String),
    DownloadRepository,
    DownloadModel(Wanted),
    DownloadServer,
    UseOwnFiles,
    Download(download::Message),
    KindChosen(Kind),
    UrlChanged(String),
    KeyChanged(String),
    Connect,
    Connected(Output<Result<Box<Added>, engine::Error>>),
}

pub(crate) enum Action {
    None,
    Run(Task<Message>),
    Add(Box<Added>),
    UseOwnFiles,
    /// With the model's id, unless only the server was wanted.
    Downloaded(Option<String>),
}

impl Setup {
    pub(crate) fn new(candidates: Vec<Candidate>) -> Self {
        let (repository, url, key) = Default::default();
        Self {
            candidates,
            search: Search::Due,
            repository,
            download: Download::Idle,
            kind: Kind::default(),
            url,
            key,
            connection: Connection::Idle,
        }
    }

    pub(crate) fn download(&self) -> &Download {
        &self.download
    }

    pub(crate) fn discover_once(&mut self) -> Task<Message> {
        if !matches!(self.search, Search::Due) {
            return Task::none();
        }
        self.search = Search::Running;
        let candidates = self.candidates.clone();
        Task::future(async move {
            let recommended = hub::recommended(waggle_core::blocking(hub::machine_memory).await);
            Message::Searched(Findings {
                servers: discovery::servers(candidates).await,
                keys: discovery::keys_in_environment(),
                recommended,
            })
        })
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        match message {
            Message::Search => self.search = Search::Due,
            Message::Searched(findings) => self.search = Search::Done(findings),
            Message::UseServer(Found { kind, product, url, models }) => {
                let provider = Provider { kind, url: Some(url), ..Provider::default() };
                return Action::Add(Box::new(Added { name: product, provider, key: None, models }));
            }
            Message::UseVariable(kind, variable) => {
                self.kind = kind;
                return self.connect(Provider { kind, key_env: Some(variable.into()), ..Provider::default() }, None);
            }
            Message::UseOwnFiles => return Action::UseOwnFiles,
            Message::RepositoryChanged(repository) => self.repository = repository,
            Message::DownloadRepository => match self.repository.parse::<Wanted>() {
                Ok(wanted) => return self.update(Message::DownloadModel(wanted), context),
                Err(error) => self.download = Download::Failed(error.worded()),
            },
            Message::DownloadModel(wanted) => {
                return Action::Run(self.download.start(Some(wanted), context).map(Message::Download));
            }
            Message::DownloadServer => return Action::Run(self.download.start(None, context).map(Message::Download)),
            Message::Download(message) => {
                return self.download.update(message).map_or(Action::None, |done| Action::Downloaded(done.model));
            }
            // A key that was meant for one service must not go to another.
            Message::KindChosen(kind) => {
                (self.kind, self.url, self.key, self.connection) =
                    (kind, String::new(), String::new(), Connection::Idle)
            }
            Message::UrlChanged(url) => self.url = url,
            Message::KeyChanged(key) => self.key = key,
            Message::Connect if self.can_connect() => {
                let url = Some(self.url.trim().to_owned()).filter(|url| !url.is_empty());
                return self.connect(Provider { kind: self.kind, url, ..Provider::default() }, Key::new(&self.key));
            }
            Message::Connect => {}
            Message::Connected(tested) => match tested.current() {
                Some(Ok(added)) => {
                    (self.url, self.key, self.connection) = (String::new(), String::new(), Connection::Idle);
                    return Action::Add(added);
                }
                Some(Err(error)) => self.connection = Connection::Failed(error.worded()),
                None => {}
            },
        }
        Action::None
    }

    fn can_connect(&self) -> bool {
        let lacks_key = self.kind.is_hosted() && self.url.trim().is_empty() && self.key.trim().is_empty();
        !lacks_key && !matches!(self.connection, Connection::Testing { .. })
    }

    fn connect(&mut self, provider: Provider, key: Option<Key>) -> Action {
        let (job, task) = Job::start(Task::future(async move {
            let models = Providers::probe(provider.clone(), key.clone()).await?;
            Ok(Box::new(Added { name: provider.suggested_name(), provider, key, models }))
        }));
        self.connection = Connection::Testing { _test: job };
        Action::Run(task.map(Message::Connected))
    }
}
