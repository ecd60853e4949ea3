//! Commands in, events out. The window and the command line both drive this one engine, and chats run side by side.

mod dispatcher;
mod error;
mod indexer;
mod interrupted;
mod mailbox;
mod providers;
mod revise;
mod runs;
mod settings;
pub mod turn;

pub use error::Error;
pub use indexer::IndexEvent;
pub use interrupted::settle as settle_interrupted;
pub use providers::{Library, Providers};
pub use revise::{Revised, Revision};
pub(crate) use runs::Wording;

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use self::dispatcher::{Dispatcher, Mail};
use self::settings::LiveSettings;
use crate::base::blocking;
use crate::base::clock::Clock;
use crate::base::home::Home;
use crate::chat::learning::{Card, Goal};
use crate::chat::provider::ModelRef;
use crate::chat::workflow::Run;
use crate::chat::{Chat, Id, Mark, Options, ProjectName};
use crate::context::attachment::{Attachment, Outgoing};
use crate::feature::learning::Played;
use crate::feature::speech::handover;
use crate::feature::{mcp, project};
use crate::settings::Settings;
use crate::store::{self, Store};
use crate::tool;
use crate::tool::prompt::{Prompt, Reply};

/// Those for one chat take effect in the order in which they are sent.
#[derive(Debug, Clone)]
pub enum Command {
    /// Begins a turn, after stopping the one that runs. A chat that does not exist yet begins with `options`.
    Send {
        chat: Id<Chat>,
        message: Outgoing,
        options: Box<Options>,
    },
    /// A message is being typed. If Waggle runs its model, it is got ready meanwhile.
    WarmUp(Box<Options>),
    /// Begins a turn with no new message: after a failure, or at the limit of tool rounds. A model that is named
    /// answers this once.
    Resume(Id<Chat>, Option<ModelRef>),
    /// Begins a turn that goes on with the answer that was cut off.
    Continue(Id<Chat>),
    /// Begins a turn with the reply to the [questions](tool::open_questions) that an earlier turn left open.
    ReplyLater(Id<Chat>, Reply),
    /// Has the model propose a title, if the chat is new and still has its first words for one.
    Entitle(Id<Chat>),
    Compress(Id<Chat>),
    Stop(Id<Chat>),
    /// To a question or confirmation that a turn waits for.
    Reply(Id<Chat>, Id<Prompt>, Reply),
    Revise(Id<Chat>, Revision),
    /// Begins the steps that are waiting, in a new run or one that is [tried again](Run::again).
    Run(Box<Run>, Wording),
    StopRun(Id<Run>),
    /// From the review queue, outside any chat's tree.
    Practise(Id<Chat>, Box<Played>),
    EditCard(Id<Chat>, Box<Card>),
    Edit(Id<Chat>, Edit),
    EditAll(Vec<Id<Chat>>, Edit),
    Project(project::Change),
    /// Has the indexes brought up to date now, and what has failed tried again.
    Index,
    Delete(Id<Chat>),
    Restore(Id<Chat>),
    /// The time to undo a deletion has passed.
    Erase(Id<Chat>),
    SaveDraft(Option<Id<Chat>>, String),
    SaveAttachments(Option<Id<Chat>>, Vec<Arc<Attachment>>),
    /// Uses these settings from the next turn on, and their permissions from the next tool call. Saves what has changed.
    Configure(Arc<Settings>),
    /// From now on, reports each change of the list of chats, the projects and the settings file and each request
    /// for a voice chat, and keeps backups and the search indexes.
    Watch,
}

#[derive(Debug, Clone)]
pub enum Edit {
    Title(String),
    Pinned(bool),
    Archived(bool),
    Project(Option<ProjectName>),
    Mark(Option<Mark>),
    /// The chat's project stays, and so does a goal that it has already.
    Options(Box<Options>),
    Goal(Goal),
}

#[derive(Debug, Clone)]
pub enum Event {
    Turn(Id<Chat>, turn::Event),
    Revised(Id<Chat>, Result<Revised, Error>),
    /// Whenever a step's state has changed.
    Run(Arc<Run>),
    Listed(Vec<Chat>),
    Projects(Vec<project::Saved>),
    Index(IndexEvent),
    /// Someone else changed the settings file.
    Reconfigured(Result<Arc<Settings>, crate::settings::Error>),
    /// By `waggle --voice`, in another process.
    VoiceAsked(handover::Request),
    /// A command other than a turn failed.
    Failed(Error),
}

pub type Events = mpsc::UnboundedReceiver<Event>;

#[derive(Debug, Clone)]
pub struct Engine {
    inbox: mpsc::UnboundedSender<Mail>,
    store: Store,
    providers: Providers,
    servers: mcp::Servers,
}

/// What all of the engine's parts work with.
#[derive(Clone)]
struct Context {
    home: Home,
    /// The Waggle executable, which also reads PDFs and watches over llama-server.
    program: PathBuf,
    store: Store,
    providers: Providers,
    servers: mcp::Servers,
    clock: Clock,
    /// As they were when the command was sent.
    settings: Arc<Settings>,
    live_settings: Arc<LiveSettings>,
    memory: Arc<tool::Memory>,
    events: mpsc::UnboundedSender<Event>,
}

impl Engine {
    /// Needs a tokio runtime. `program` is the Waggle executable.
    pub fn start(home: &Home, store: Store, settings: Arc<Settings>, program: PathBuf, clock: Clock) -> (Self, Events) {
        let (inbox, mail) = mpsc::unbounded_channel();
        let (events, receiver) = mpsc::unbounded_channel();
        let (providers, servers) = (Providers::new(home, program.clone()), mcp::Servers::new(home));
        let engine = Self { inbox, store: store.clone(), providers: providers.clone(), servers: servers.clone() };
        let live_settings = Arc::new(LiveSettings::new(home.settings(), settings.clone()));
        let (home, memory) = (home.clone(), Arc::new(tool::Memory::new(home)));
        let context =
            Context { home, program, store, providers, servers, clock, settings, live_settings, memory, events };
        tokio::spawn(Dispatcher::run(context, mail));
        (engine, receiver)
    }

    pub fn send(&self, command: Command) {
        // Fails only after shutting down.
        let _ = self.inbox.send(Mail::Command(command));
    }

    /// Runs slow work on the store, away from the caller's thread.
    pub fn with_store<T, F>(&self, work: F) -> impl Future<Output = T> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Store) -> T + Send + 'static,
    {
        let store = self.store.clone();
        blocking(move || work(&store))
    }

    pub fn providers(&self) -> &Providers {
        &self.providers
    }

    pub fn servers(&self) -> &mcp::Servers {
        &self.servers
    }

    /// Finishes the commands sent so far, stops all turns with their text saved, and closes the store.
    pub async fn shut_down(self) {
        let (done, finished) = oneshot::channel();
        let _ = self.inbox.send(Mail::ShutDown(done));
        let _ = finished.await;
    }
}

impl Context {
    async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, store::Error> + Send + 'static,
    ) -> Result<T, Error> {
        let store = self.store.clone();
        Ok(blocking(move || work(&store)).await?)
    }

    /// A chat without one gets an empty one, whose model is the default.
    async fn project(&self, options: &Options) -> Result<project::Project, Error> {
        let (home, options) = (self.home.clone(), options.clone());
        Ok(blocking(move || project::of_chat(&home, &options)).await.map_err(project::Error::File)?)
    }

    fn emit(&self, event: Event) {
        // Nobody may be listening any more.
        let _ = self.events.send(event);
    }

    fn report_failure(&self, error: Error) {
        tracing::error!("{error}");
        self.emit(Event::Failed(error));
    }
}

impl Edit {
    fn apply(&self, chat: &mut Chat) {
        match self {
            Self::Title(title) => chat.title.clone_from(title),
            Self::Pinned(pinned) => chat.pinned = *pinned,
            Self::Archived(archived) => chat.archived = *archived,
            Self::Project(project) => chat.options.project.clone_from(project),
            Self::Mark(mark) => chat.mark = *mark,
            Self::Options(options) => {
                let learning = chat.options.learning.take().or_else(|| options.learning.clone());
                chat.options = Options { learning, project: chat.options.project.take(), ..Options::clone(options) };
            }
            Self::Goal(goal) => chat.options.learning = Some(goal.clone()),
        }
    }
}
