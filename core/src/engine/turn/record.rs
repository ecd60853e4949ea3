//! A turn's hold on its chat. All that it adds goes through here: to the store first, then to whoever listens.

use std::sync::Arc;

use super::{Event, Opening};
use crate::base::blocking;
use crate::chat::entry::{Body, Notice};
use crate::chat::{Blobs, Chat, Digest, Entry, Id, Options, branch};
use crate::context::compression::Reach;
use crate::engine::{self, Context, Error, interrupted};
use crate::host::files::{self, Files};
use crate::settings::Settings;
use crate::store::{self, TurnLock};

pub(crate) struct Record {
    pub(super) context: Context,
    chat: Chat,
    /// As far back as a request reaches.
    branch: Arc<Vec<Entry>>,
    /// Those that a request needs.
    blobs: Blobs,
    /// The pictures and PDFs that the message links. They take time, so they are read once the turn can be stopped.
    pub(super) unread: Vec<files::Link>,
    _lock: TurnLock,
}

impl Record {
    /// Locks the chat and stores the message.
    pub(in crate::engine) async fn open(context: Context, id: Id<Chat>, opening: &Opening) -> Result<Self, Error> {
        let home = context.home.clone();
        let claim = move |store: &store::Store| {
            interrupted::settle(&home, store);
            let lock = store.lock(id)?;
            // Writing in a chat that another window has just deleted brings it back.
            match store.chat(id).or_else(|_| store.restore(id).and_then(|()| store.chat(id))) {
                Err(store::Error::UnknownChat(_)) => Ok((lock, None)),
                stored => Ok((lock, Some(stored?))),
            }
        };
        let (_lock, stored) = context.with_store(claim).await?;
        let chat = match (stored, opening) {
            (Some(chat), _) => chat,
            (None, Opening::Message(message, options)) => {
                // The chat keeps its model when the default changes.
                let usual = context.project(options).await?.model(&context.settings);
                let model = options.model.clone().or(usual);
                Chat::new(id, message.first_words(), Options { model, ..Options::clone(options) })
            }
            (None, _) => return Err(store::Error::UnknownChat(id).into()),
        };
        let mut record =
            Self { context, chat, branch: Arc::default(), blobs: Blobs::default(), unread: Vec::new(), _lock };

        if let Opening::Resume(Some(model)) = opening {
            record.chat.options.model = Some(model.clone());
        }
        let Opening::Message(outgoing, _) = opening else {
            record.emit(Event::Began);
            return Ok(record);
        };
        let (outgoing, day) = (outgoing.clone(), record.context.clock.today());
        let (message, blobs, unread) = record.with_linkable_files(move |files| outgoing.seal(day, files)).await;
        let entry = record.save(record.next(Body::User(message)), blobs).await?;
        record.unread = unread;
        record.emit(Event::Began);
        record.emit(Event::Added(entry.into()));
        Ok(record)
    }

    /// Runs work on what the message's `@` links can reach. In a step that is no more than its tools can.
    pub(crate) fn with_linkable_files<T, F>(&self, work: F) -> impl Future<Output = T> + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Files) -> T + Send + 'static,
    {
        let (Context { home, settings, .. }, options) = (self.context.clone(), self.options().clone());
        blocking(move || {
            let can_link = options.run.is_none() || options.has_file_tools();
            work(&Files::new(&if can_link {
                settings.scope(&home, options.working_folder.as_deref())
            } else {
                Default::default()
            }))
        })
    }

    pub(crate) async fn load_branch(&mut self, mut reach: Reach) -> Result<(), Error> {
        let (id, is_enough) = (self.chat.id, move |entry: &Entry| reach.ends_with(entry));
        self.branch = Arc::new(self.context.with_store(move |store| store.tail_until(id, is_enough)).await?);
        Ok(())
    }

    pub(crate) async fn load_blobs(&mut self, digests: Vec<Digest>) -> Result<(), Error> {
        let id = self.chat.id;
        self.blobs = self.context.with_store(move |store| store.blobs(id, &digests)).await?;
        Ok(())
    }

    /// An entry to follow the head, not stored yet.
    pub(crate) fn next(&self, body: Body) -> Entry {
        Entry::new(self.chat.head, body)
    }

    /// The next entry will be another version of this one.
    pub(crate) fn go_back_before(&mut self, entry: Id<Entry>) {
        if let Some(at) = self.branch.iter().rposition(|known| known.id == entry) {
            self.chat.head = self.branch[at].parent;
            Arc::make_mut(&mut self.branch).truncate(at);
        }
    }

    pub(crate) async fn add(&mut self, body: impl Into<Body>) -> Result<(), Error> {
        self.add_entry(self.next(body.into()), Blobs::default()).await
    }

    /// A notice that holds for the rest of the chat.
    pub(crate) async fn add_once(&mut self, notice: Notice) -> Result<(), Error> {
        if branch::standing_notices(&self.branch).any(|told| *told == notice) { Ok(()) } else { self.add(notice).await }
    }

    pub(crate) async fn add_entry(&mut self, entry: Entry, blobs: Blobs) -> Result<(), Error> {
        if matches!(&entry.body, Body::ToolResult(result) if result.pictures().next().is_some()) {
            self.blobs.extend(blobs.clone());
        }
        let entry = self.save(entry, blobs).await?;
        self.emit(Event::Added(entry.into()));
        Ok(())
    }

    pub(crate) async fn amend(&mut self, head: Entry, blobs: Blobs) -> Result<(), Error> {
        let head = self.save(head, blobs).await?;
        self.emit(Event::Amended(head.into()));
        Ok(())
    }

    /// Stores the next entry, or a newer state of the head.
    pub(crate) async fn save(&mut self, entry: Entry, blobs: Blobs) -> Result<Entry, Error> {
        let chat = self.chat.clone();
        let (stored, entry) =
            self.context.with_store(move |store| Ok((store.append_with(&chat, &entry, &blobs)?, entry))).await?;
        self.chat.head = stored.head;
        let branch = Arc::make_mut(&mut self.branch);
        branch.pop_if(|last| last.id == entry.id);
        branch.push(entry.clone());
        Ok(entry)
    }

    pub(crate) fn emit(&self, event: Event) {
        self.context.emit(engine::Event::Turn(self.chat.id, event));
    }

    pub(crate) fn chat(&self) -> Id<Chat> {
        self.chat.id
    }

    /// As they were when the turn began.
    pub(crate) fn options(&self) -> &Options {
        &self.chat.options
    }

    pub(crate) fn branch(&self) -> &Arc<Vec<Entry>> {
        &self.branch
    }

    pub(crate) fn blobs(&self) -> &Blobs {
        &self.blobs
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.context.settings
    }
}
