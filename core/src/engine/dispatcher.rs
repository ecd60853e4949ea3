//! Hands each command to its chat's mailbox, and looks after what belongs to no chat: the list, the projects, the
//! settings, backups and indexing.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::{Instant, Interval, MissedTickBehavior};
use tokio_util::task::AbortOnDropHandle;

use super::indexer::Indexer;
use super::mailbox::{Mailbox, News, Order};
use super::turn::{self, Opening};
use super::{Command, Context, Error, Event, interrupted, runs};
use crate::base::blocking;
use crate::chat::workflow::Run;
use crate::chat::{Chat, Id, Options};
use crate::context::attachment;
use crate::feature::speech::handover::Door;
use crate::feature::{learning, project};
use crate::settings::Provider;
use crate::store::{self, Store};

/// How often [`Command::Watch`] looks for the work of other processes.
const WATCH_INTERVAL: Duration = Duration::from_millis(700);
/// When it first looks whether a backup is due, which is not while the window opens, and how often from then on.
const FIRST_BACKUP_DELAY: Duration = Duration::from_secs(5);
const BACKUP_INTERVAL: Duration = Duration::from_mins(10);

#[derive(Debug)]
pub(crate) enum Mail {
    Command(Command),
    ShutDown(oneshot::Sender<()>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tell {
    Changes,
    /// This takes back what the window has shown ahead of time, if it has failed.
    Always,
}

pub(crate) struct Dispatcher {
    pub context: Context,
    pub runs: HashMap<Id<Run>, runs::Live>,
    /// `None` is for the draft of the chat that has not begun.
    mailboxes: HashMap<Option<Id<Chat>>, Mailbox>,
    news: mpsc::UnboundedSender<News>,
    is_watching: bool,
    /// While it is watching, unless the data folder takes no lock.
    door: Option<Arc<Door>>,
    /// The store when the chats were last listed, and the number of turns that were running then.
    listed: Option<(store::Revision, usize)>,
    backup: Option<JoinHandle<()>>,
    warming_up: Option<AbortOnDropHandle<()>>,
    entitling: JoinSet<()>,
    /// As they were last reported.
    projects: Vec<project::Saved>,
    /// While it is watching.
    indexer: Option<Indexer>,
}

impl Dispatcher {
    pub(crate) async fn run(context: Context, mut mail: mpsc::UnboundedReceiver<Mail>) {
        let (news, mut heard) = mpsc::unbounded_channel();
        let (runs, mailboxes) = Default::default();
        let mut this = Self {
            context,
            runs,
            mailboxes,
            news,
            is_watching: false,
            door: None,
            listed: None,
            backup: None,
            warming_up: None,
            entitling: JoinSet::new(),
            projects: Vec::new(),
            indexer: None,
        };
        let (mut looks, mut backups) =
            (every(WATCH_INTERVAL, Duration::ZERO), every(BACKUP_INTERVAL, FIRST_BACKUP_DELAY));
        let done = loop {
            let handled = tokio::select! {
                biased;
                mail = mail.recv() => match mail {
                    Some(Mail::Command(command)) => this.obey(command).await,
                    Some(Mail::ShutDown(done)) => break Some(done),
                    None => break None,
                },
                Some(news) = heard.recv() => this.hear(news).await,
                _ = looks.tick(), if this.is_watching => this.look_around().await,
                _ = backups.tick(), if this.is_watching => {
                    this.back_up();
                    Ok(())
                }
            };
            if let Err(error) = handled {
                this.context.report_failure(error);
            }
        };
        this.close().await;
        if let Some(done) = done {
            let _ = done.send(());
        }
    }

    pub(crate) fn post(&mut self, chat: Id<Chat>, order: Order) {
        self.mailbox(Some(chat)).post(order);
    }

    async fn obey(&mut self, command: Command) -> Result<(), Error> {
        match command {
            Command::Send { chat, message, options } => self.begin(chat, Opening::Message(message, options)),
            Command::WarmUp(options) => self.warm_up(*options),
            Command::Resume(chat, model) => self.begin(chat, Opening::Resume(model)),
            Command::Continue(chat) => self.begin(chat, Opening::Continue),
            Command::ReplyLater(chat, reply) => self.begin(chat, Opening::Reply(reply)),
            Command::Entitle(chat) => self.entitle(chat),
            Command::Compress(chat) => self.begin(chat, Opening::Compress),
            Command::Stop(chat) => self.post(chat, Order::Stop),
            Command::Reply(chat, prompt, reply) => self.post(chat, Order::Reply(prompt, reply)),
            Command::Revise(chat, revision) => self.post(chat, Order::Revise(revision)),
            Command::Run(run, wording) => self.begin_run(*run, wording).await?,
            Command::StopRun(run) => self.stop_run(run),
            Command::Practise(chat, played) => self.write(Some(chat), move |store| played.save(store, chat).map(drop)),
            Command::EditCard(chat, card) => {
                self.write(Some(chat), move |store| learning::edit_card(store, chat, &card))
            }
            Command::Edit(chat, edit) => {
                self.write(Some(chat), move |store| store.edit(chat, |chat| edit.apply(chat)).map(drop))
            }
            Command::EditAll(chats, edit) => {
                self.write(None, move |store| store.edit_all(&chats, |chat| edit.apply(chat)))
            }
            Command::Project(change) => {
                let (home, store) = (self.context.home.clone(), self.context.store.clone());
                let changed = blocking(move || project::apply(&home, &store, change)).await;
                self.list_projects(Tell::Always).await;
                self.list().await;
                changed?;
            }
            Command::Index => self.restart_indexer(),
            Command::Delete(chat) => {
                self.post(chat, Order::Stop);
                self.write(Some(chat), move |store| store.delete(chat));
            }
            Command::Restore(chat) => self.write(Some(chat), move |store| store.restore(chat)),
            Command::Erase(chat) => self.write(Some(chat), move |store| store.erase(chat)),
            Command::SaveDraft(chat, text) => self.write(chat, move |store| store.set_draft(chat, &text)),
            Command::SaveAttachments(chat, attachments) => self.write(chat, move |store| {
                let (message, blobs) = attachment::stored(&attachments);
                store.set_draft_attachments(chat, &message, &blobs)
            }),
            Command::Configure(settings) => {
                self.context.settings = settings.clone();
                let live = self.context.live_settings.clone();
                self.follow_search_settings();
                blocking(move || live.set(settings)).await?;
            }
            Command::Watch => {
                let home = self.context.home.clone();
                (self.is_watching, self.door) = (true, blocking(move || Door::open(&home)).await.ok().map(Arc::new));
                self.indexer = Some(Indexer::start(self.context.clone()));
            }
        }
        Ok(())
    }

    pub(crate) fn begin(&mut self, chat: Id<Chat>, opening: Opening) {
        // The turn goes on from where that has got to, and shows its progress.
        self.warming_up = None;
        self.post(chat, Order::Begin(opening, self.context.settings.clone()));
    }

    fn warm_up(&mut self, options: Options) {
        let context = self.context.clone();
        let Some(model) = options.model.clone().or_else(|| context.settings.default_model()) else { return };
        if context.settings.providers.get(&model.provider).is_some_and(Provider::is_managed) {
            self.warming_up = Some(AbortOnDropHandle::new(tokio::spawn(async move {
                // The turn will meet the same fault, and report it.
                if let Err(error) = turn::warm_up(&context, &options).await {
                    tracing::info!("no warming up: {error}");
                }
            })));
        }
    }

    fn entitle(&mut self, chat: Id<Chat>) {
        while self.entitling.try_join_next().is_some() {}
        let (work, news) = (turn::entitle(self.context.clone(), chat), self.news.clone());
        self.entitling.spawn(async move {
            // The chat keeps its first words, which is no reason to trouble the user.
            if let Err(error) = work.await {
                tracing::info!("no title: {error}");
            }
            let _ = news.send(News::Written);
        });
    }

    fn write(
        &mut self,
        chat: Option<Id<Chat>>,
        work: impl FnOnce(&Store) -> Result<(), store::Error> + Send + 'static,
    ) {
        self.mailbox(chat).post(Order::Write(Box::new(work)));
    }

    fn mailbox(&mut self, chat: Option<Id<Chat>>) -> &Mailbox {
        let open = || Mailbox::open(chat.unwrap_or_default(), self.context.clone(), self.news.clone());
        self.mailboxes.entry(chat).or_insert_with(open)
    }

    async fn hear(&mut self, news: News) -> Result<(), Error> {
        match news {
            News::Ended(chat, ended) => {
                self.indexer.iter().for_each(Indexer::wake);
                return self.on_turn_ended(chat, ended).await;
            }
            News::Written => {}
            // Listing again takes back what the window has shown ahead of time.
            News::Failed => self.listed = None,
        }
        self.list().await;
        Ok(())
    }

    async fn look_around(&mut self) -> Result<(), Error> {
        self.list().await;
        self.list_projects(Tell::Changes).await;
        let (live, door) = (self.context.live_settings.clone(), self.door.clone());
        let (on_file, request) = blocking(move || (live.reload(), door.and_then(|door| door.take()))).await;
        if let Some(request) = request {
            self.context.emit(Event::VoiceAsked(request));
        }
        if let Some(on_file) = on_file {
            if let Ok(settings) = &on_file {
                self.context.settings = settings.clone();
                self.follow_search_settings();
            }
            self.context.emit(Event::Reconfigured(on_file));
        }
        Ok(())
    }

    /// If the store has changed, or a turn in another process has ended without a word.
    async fn list(&mut self) {
        if !self.is_watching {
            return;
        }
        let (before, home) = (self.listed, self.context.home.clone());
        let look = move |store: &Store| {
            let revision = store.revision()?;
            Ok((revision, if before == Some((revision, 0)) { 0 } else { store.running_turns() }))
        };
        self.listed = self.context.with_store(look).await.ok();
        if self.listed != before {
            let list = move |store: &Store| {
                interrupted::settle(&home, store);
                store.chats()
            };
            self.context.emit(self.context.with_store(list).await.map_or_else(Event::Failed, Event::Listed));
        }
    }

    async fn list_projects(&mut self, tell: Tell) {
        let home = self.context.home.clone();
        let projects = blocking(move || project::all(&home)).await;
        if projects != self.projects || tell == Tell::Always {
            let folders = |all: &[project::Saved]| {
                Vec::from_iter(
                    all.iter().map(|it| (it.name.clone(), it.project.as_ref().ok().map(|it| it.folders.clone()))),
                )
            };
            // The first listing is at the start, which indexing leaves alone.
            if folders(&projects) != folders(&self.projects) && (!self.projects.is_empty() || tell == Tell::Always) {
                self.restart_indexer();
            }
            self.projects.clone_from(&projects);
            self.context.emit(Event::Projects(projects));
        }
    }

    fn follow_search_settings(&mut self) {
        if self.indexer.as_ref().is_some_and(|indexer| !indexer.works_with(&self.context.settings.search)) {
            self.restart_indexer();
        }
    }

    fn restart_indexer(&mut self) {
        if self.is_watching {
            self.indexer.insert(Indexer::start(self.context.clone())).wake();
        }
    }

    fn back_up(&mut self) {
        let (store, room) = (self.context.store.clone(), self.context.settings.data.room_for_backups());
        if self.backup.as_ref().is_none_or(JoinHandle::is_finished) {
            self.backup = Some(tokio::task::spawn_blocking(move || {
                if let Err(error) = store.rotate_backups(room, jiff::Timestamp::now()) {
                    tracing::warn!("no backup was made: {error}");
                }
            }));
        }
    }

    async fn close(self) {
        drop((self.warming_up, self.entitling, self.indexer));
        futures::future::join_all(self.mailboxes.into_values().map(Mailbox::close).chain(self.backup)).await;
        self.context.servers.shut_down().await;
        blocking(move || self.context.store.close()).await;
    }
}

fn every(period: Duration, delay: Duration) -> Interval {
    let mut interval = tokio::time::interval_at(Instant::now() + delay, period);
    interval.set_missed_tick_behavior(MissedTickBehavior::Delay);
    interval
}
