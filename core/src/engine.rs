//! Commands in, events out. The window and the command line both drive this one engine, and chats run side by side.

mod error;
mod interrupted;
mod providers;
mod revise;
mod runs;
mod settings;
pub mod turn;

pub use error::Error;
pub use interrupted::settle as settle_interrupted;
pub use providers::Providers;
pub use revise::{Revised, Revision};
pub use runs::Wording;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{broadcast, mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use self::settings::LiveSettings;
use crate::attachment::{self, Attachment, Outgoing};
use crate::chat::{Chat, Id, Options};
use crate::learning::{Card, Played};
use crate::store;
use crate::tool::prompt::{Prompt, Reply};
use crate::workflow::Run;
use crate::{Clock, Home, Settings, Store, mcp, tool};
use futures::FutureExt;

/// How often [`Command::Watch`] looks for the work of other processes.
const WATCH_INTERVAL: Duration = Duration::from_millis(700);
/// When it first looks whether a backup is due, which is not while the window opens, and how often from then on.
const FIRST_BACKUP_DELAY: Duration = Duration::from_secs(5);
const BACKUP_INTERVAL: Duration = Duration::from_mins(10);

/// Commands take effect in the order in which they are sent.
#[derive(Debug, Clone)]
pub enum Command {
    /// Begins a turn, after stopping the one that runs. A chat that does not exist yet begins with `options`.
    Send {
        chat: Id<Chat>,
        message: Outgoing,
        options: Box<Options>,
    },
    /// Begins a turn with no new message: after a failure, or at the limit of tool rounds.
    Resume(Id<Chat>),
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
    Delete(Id<Chat>),
    Restore(Id<Chat>),
    /// The time to undo a deletion has passed.
    Erase(Id<Chat>),
    SaveDraft(Option<Id<Chat>>, String),
    SaveAttachments(Option<Id<Chat>>, Vec<Arc<Attachment>>),
    /// Uses these settings from the next turn on, and their permissions from the next tool call. Saves what has changed.
    Configure(Arc<Settings>),
    /// From now on, reports each change of the list of chats and of the settings file, and keeps backups.
    Watch,
}

#[derive(Debug, Clone)]
pub enum Edit {
    Title(String),
    Pinned(bool),
    Options(Box<Options>),
}

#[derive(Debug, Clone)]
pub enum Event {
    Turn(Id<Chat>, turn::Event),
    Revised(Id<Chat>, Result<Revised, Error>),
    /// Whenever a step's state has changed.
    Run(Arc<Run>),
    Listed(Vec<Chat>),
    /// Someone else changed the settings file.
    Reconfigured(Result<Arc<Settings>, crate::settings::Error>),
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

#[derive(Debug)]
enum Mail {
    Command(Command),
    ShutDown(oneshot::Sender<()>),
}

impl Engine {
    /// Needs a tokio runtime. `program` is the Waggle executable, which also watches over llama-server.
    pub fn start(home: &Home, store: Store, settings: Arc<Settings>, program: PathBuf, clock: Clock) -> (Self, Events) {
        let (inbox, mail) = mpsc::unbounded_channel();
        let (events, receiver) = mpsc::unbounded_channel();
        let providers = Providers::new(home, program.clone());
        let servers = mcp::Servers::new(home.mcp());
        let (ends, ended) = mpsc::unbounded_channel();
        let dispatcher = Dispatcher {
            context: turn::Context {
                home: home.clone(),
                program,
                memory: Arc::new(tool::Memory::new(home)),
                store: store.clone(),
                providers: providers.clone(),
                servers: servers.clone(),
                clock,
                live_settings: Arc::new(LiveSettings::new(home.settings(), settings.clone())),
                settings,
                events,
            },
            listed: None,
            is_watching: false,
            backing_up: None,
            turns: HashMap::new(),
            runs: HashMap::new(),
            ends,
        };
        tokio::spawn(dispatcher.run(mail, ended));
        (Self { inbox, store, providers, servers }, receiver)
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

struct Dispatcher {
    context: turn::Context,
    /// With the number of turns that were running then.
    listed: Option<(store::Revision, usize)>,
    is_watching: bool,
    backing_up: Option<JoinHandle<()>>,
    turns: HashMap<Id<Chat>, Running>,
    runs: HashMap<Id<Run>, runs::Live>,
    ends: mpsc::UnboundedSender<End>,
}

type End = (Id<Chat>, Result<turn::Ending, Error>);

struct Running {
    controls: turn::Controls,
    task: JoinHandle<()>,
}

impl Dispatcher {
    async fn run(mut self, mut mail: mpsc::UnboundedReceiver<Mail>, mut ended: mpsc::UnboundedReceiver<End>) {
        let mut ticks = tokio::time::interval(WATCH_INTERVAL);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let mut backups = tokio::time::interval_at(tokio::time::Instant::now() + FIRST_BACKUP_DELAY, BACKUP_INTERVAL);
        backups.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let done = loop {
            let obeyed = tokio::select! {
                biased;
                mail = mail.recv() => match mail {
                    Some(Mail::Command(command)) => self.obey(command).await,
                    Some(Mail::ShutDown(done)) => break Some(done),
                    None => break None,
                },
                Some((chat, ending)) = ended.recv() => self.on_turn_ended(chat, ending).await,
                _ = ticks.tick(), if self.is_watching => {
                    self.look_around().await;
                    Ok(())
                }
                _ = backups.tick(), if self.is_watching && self.backing_up.as_ref().is_none_or(JoinHandle::is_finished) => {
                    self.back_up();
                    Ok(())
                }
            };
            if let Err(error) = obeyed {
                tracing::error!("{error}");
                self.emit(Event::Failed(error));
            }
        };
        for chat in self.turns.keys().copied().collect::<Vec<_>>() {
            self.end_turn(chat).await;
        }
        self.context.servers.shut_down().await;
        if let Some(backup) = self.backing_up {
            let _ = backup.await;
        }
        let store = self.context.store;
        blocking(move || store.close()).await;
        done.map(|done| done.send(()));
    }

    async fn obey(&mut self, command: Command) -> Result<(), Error> {
        match command {
            Command::Send { chat, message, options } => {
                self.begin_turn(chat, turn::Opening::Message(message, options)).await
            }
            Command::Resume(chat) => self.begin_turn(chat, turn::Opening::Resume).await,
            Command::Compress(chat) => self.begin_turn(chat, turn::Opening::Compress).await,
            Command::Stop(chat) => self.end_turn(chat).await,
            Command::Reply(chat, prompt, reply) => {
                drop(self.turns.get(&chat).map(|running| running.controls.replies.send((prompt, reply))))
            }
            Command::Revise(chat, revision) => self.revise(chat, revision).await,
            Command::Run(run, wording) => self.begin_run(*run, wording).await?,
            Command::StopRun(run) => self.stop_run(run),
            Command::Practise(chat, played) => {
                self.change_list(move |store| store.edit_deck(chat, |deck| played.record(deck))).await?
            }
            Command::EditCard(chat, card) => {
                self.change_list(move |store| store.edit_deck(chat, |deck| deck.replace(&card))).await?
            }
            Command::Edit(chat, edit) => {
                self.change_list(move |store| store.edit(chat, |chat| edit.apply(chat)).map(drop)).await?
            }
            Command::Delete(chat) => {
                self.end_turn(chat).await;
                self.change_list(move |store| store.delete(chat)).await?;
            }
            Command::Restore(chat) => self.change_list(move |store| store.restore(chat)).await?,
            Command::Erase(chat) => self.context.with_store(move |store| store.erase(chat)).await?,
            Command::SaveDraft(chat, text) => {
                self.context.with_store(move |store| store.set_draft(chat, &text)).await?
            }
            Command::SaveAttachments(chat, attachments) => {
                self.context
                    .with_store(move |store| {
                        let (message, blobs) = attachment::stored(&attachments);
                        store.set_draft_attachments(chat, &message, &blobs)
                    })
                    .await?
            }
            Command::Configure(settings) => self.configure(settings).await?,
            Command::Watch => self.is_watching = true,
        }
        Ok(())
    }

    async fn begin_turn(&mut self, chat: Id<Chat>, opening: turn::Opening) {
        self.end_turn(chat).await;
        self.turns.retain(|_, running| !running.task.is_finished());
        let (only_compress, ends) = (matches!(opening, turn::Opening::Compress), self.ends.clone());
        let end = move |ending| drop(ends.send((chat, ending)));
        // Opened here and not in the task, so that the next command finds the chat stored.
        match turn::Record::open(self.context.clone(), chat, opening).await {
            Ok(record) => {
                let controls = turn::Controls { stop: CancellationToken::new(), replies: broadcast::Sender::new(4) };
                let task = tokio::spawn(turn::run(record, only_compress, controls.clone()).map(end));
                self.turns.insert(chat, Running { task, controls });
                self.list().await;
            }
            Err(error) => end(Err(error)),
        }
    }

    async fn end_turn(&mut self, chat: Id<Chat>) {
        if let Some(Running { controls, task }) = self.turns.remove(&chat) {
            controls.stop.cancel();
            let _ = task.await;
        }
    }

    async fn revise(&mut self, chat: Id<Chat>, revision: Revision) {
        let context = self.context.clone();
        self.emit(Event::Revised(chat, blocking(move || revise::revise(&context, chat, revision)).await));
        self.list().await;
    }

    async fn change_list(
        &mut self,
        change: impl FnOnce(&Store) -> Result<(), store::Error> + Send + 'static,
    ) -> Result<(), Error> {
        let changed = self.context.with_store(change).await;
        // Also after a failure, to take back what the caller has shown ahead of time.
        self.listed = None;
        self.list().await;
        changed
    }

    async fn configure(&mut self, new: Arc<Settings>) -> Result<(), Error> {
        self.context.settings = new.clone();
        let live = self.context.live_settings.clone();
        Ok(blocking(move || live.set(new)).await?)
    }

    fn back_up(&mut self) {
        let (store, room) = (self.context.store.clone(), self.context.settings.data.room_for_backups());
        self.backing_up = Some(tokio::task::spawn_blocking(move || {
            if let Err(error) = store.rotate_backups(room, jiff::Timestamp::now()) {
                tracing::warn!("no backup was made: {error}");
            }
        }));
    }

    async fn look_around(&mut self) {
        self.list().await;
        let live = self.context.live_settings.clone();
        if let Some(on_file) = blocking(move || live.reload()).await {
            if let Ok(settings) = &on_file {
                self.context.settings = settings.clone();
            }
            self.emit(Event::Reconfigured(on_file));
        }
    }

    async fn list(&mut self) {
        if !self.is_watching {
            return;
        }
        let before = self.listed;
        let look = move |store: &Store| {
            let revision = store.revision()?;
            Ok((revision, if before == Some((revision, 0)) { 0 } else { store.running_turns() }))
        };
        let revision = self.context.with_store(look).await.ok();
        if std::mem::replace(&mut self.listed, revision) != revision {
            // Another process may have been killed.
            let (home, store) = (self.context.home.clone(), self.context.store.clone());
            blocking(move || interrupted::settle(&home, &store)).await;
            self.emit(self.context.with_store(Store::chats).await.map_or_else(Event::Failed, Event::Listed));
        }
    }

    fn emit(&self, event: Event) {
        // Nobody may be listening any more.
        let _ = self.context.events.send(event);
    }
}

impl Edit {
    pub fn apply(&self, chat: &mut Chat) {
        match self {
            Self::Title(title) => chat.title.clone_from(title),
            Self::Pinned(pinned) => chat.pinned = *pinned,
            Self::Options(options) => chat.options.clone_from(options),
        }
    }
}

/// Runs work that blocks on a thread of its own, and passes a panic on. It runs to its end even if the future
/// is dropped.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(done) => done,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is going down, and takes this future along.
        Err(Err(_)) => std::future::pending().await,
    }
}
