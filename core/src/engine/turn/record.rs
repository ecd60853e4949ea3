//! A turn's hold on its chat. All that it adds goes through here: to the store first, then to whoever listens.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::{Context, Event, Opening};
use crate::chat::entry::{Body, Notice, ToolCall};
use crate::chat::{Chat, Entry, Id, Options, branch};
use crate::engine::{Error, blocking, interrupted};
use crate::files::{Digest, Files};
use crate::request::Budget;
use crate::scope::{Access, Scope, SharedFolder};
use crate::skill::Origin;
use crate::store::{self, Blobs, TurnLock};
use crate::{Home, Settings, Store, tool};

pub struct Record {
    context: Context,
    chat: Chat,
    scope: Scope,
    /// From where the last report ends, or else whole.
    branch: Arc<Vec<Entry>>,
    blobs: Blobs,
    _lock: TurnLock,
}

impl Record {
    /// Locks the chat and stores the message, or reports why not.
    pub(in crate::engine) async fn open(context: Context, id: Id<Chat>, opening: Opening) -> Result<Self, Error> {
        match Self::try_open(context.clone(), id, &opening).await {
            Ok(record) => Ok(record),
            Err(error) => {
                tracing::error!(chat = %id, "{error}");
                context.emit(
                    id,
                    Event::Refused(
                        if let Opening::Message(message, _) = opening { Some(message) } else { None },
                        error.clone(),
                    ),
                );
                Err(error)
            }
        }
    }

    async fn try_open(context: Context, id: Id<Chat>, opening: &Opening) -> Result<Self, Error> {
        let home = context.home.clone();
        let (lock, stored) = context
            .with_store(move |store| {
                interrupted::settle(&home, store);
                let lock = store.lock(id)?;
                // Writing in a chat that another window has just deleted brings it back.
                Ok((lock, store.chat(id).or_else(|error| store.restore(id).map_or(Err(error), |()| store.chat(id)))))
            })
            .await?;
        let chat = match (stored, opening) {
            (Err(store::Error::UnknownChat(_)), Opening::Message(message, options)) => {
                // The chat keeps its model when the default changes.
                let model = options.model.clone().or_else(|| context.settings.default_model());
                let words = Some(&message.text)
                    .filter(|text| !text.trim().is_empty())
                    .or(message.attachments.first().map(|first| &first.name));
                Chat::new(id, words.map_or("", String::as_str), Options { model, ..Options::clone(options) })
            }
            (stored, _) => stored?,
        };
        let (home, settings, options) = (context.home.clone(), context.settings.clone(), chat.options.clone());
        let (linkable, scope) = blocking(move || scopes(&home, &settings, &options)).await;
        let mut record = Self { context, chat, scope, branch: Arc::default(), blobs: Blobs::default(), _lock: lock };

        let mut first = None;
        if let Opening::Message(outgoing, _) = opening {
            let (outgoing, day, program) =
                (outgoing.clone(), record.context.clock.today(), record.context.program.clone());
            let (message, blobs) = blocking(move || outgoing.seal(day, &Files::new(&linkable), &program)).await;
            first = Some(record.save(record.next(Body::User(message)), blobs).await?);
        }
        record.emit(Event::Began);
        first.into_iter().for_each(|entry| record.emit(Event::Added(entry.into())));
        Ok(record)
    }

    /// Frees the chat for the next turn.
    pub(super) fn close(self) -> (Context, Id<Chat>) {
        (self.context, self.chat.id)
    }

    /// Reads no further back than a request can reach, so a turn costs the same however long its chat is.
    pub async fn load_branch(&mut self) -> Result<(), Error> {
        let id = self.chat.id;
        let (mut kept_from, mut has_passed_it, mut has_message) = (None, false, false);
        let is_enough = move |entry: &Entry| {
            if let Body::Report(report) = &entry.body {
                kept_from.get_or_insert(report.kept_from);
            }
            has_passed_it |= kept_from == Some(entry.id);
            has_message |= matches!(entry.body, Body::User(_));
            has_passed_it && has_message
        };
        self.branch = Arc::new(self.context.with_store(move |store| store.tail_until(id, is_enough)).await?);
        Ok(())
    }

    pub async fn load_blobs(&mut self, digests: Vec<Digest>) -> Result<(), Error> {
        let id = self.chat.id;
        self.blobs = self.context.with_store(move |store| store.blobs(id, &digests)).await?;
        Ok(())
    }

    /// An entry to follow the head, not stored yet.
    pub fn next(&self, body: Body) -> Entry {
        Entry::new(self.chat.head, body)
    }

    pub async fn add(&mut self, body: Body) -> Result<(), Error> {
        self.add_entry(self.next(body), Blobs::default()).await
    }

    pub async fn add_entry(&mut self, entry: Entry, blobs: Blobs) -> Result<(), Error> {
        if matches!(&entry.body, Body::ToolResult(result) if result.screenshot().is_some()) {
            self.blobs.extend(blobs.clone());
        }
        let entry = self.save(entry, blobs).await?;
        self.emit(Event::Added(entry.into()));
        Ok(())
    }

    /// Stores the next entry, or a newer state of the head.
    pub async fn save(&mut self, entry: Entry, blobs: Blobs) -> Result<Entry, Error> {
        let chat = self.chat.clone();
        let (stored, entry) =
            self.context.with_store(move |store| Ok((store.append_with(&chat, &entry, &blobs)?, entry))).await?;
        self.chat.head = stored.head;
        let branch = Arc::make_mut(&mut self.branch);
        branch.pop_if(|last| last.id == entry.id);
        branch.push(entry.clone());
        Ok(entry)
    }

    pub fn has_told(&self, notice: &Notice) -> bool {
        branch::standing_notices(&self.branch).any(|told| told == notice)
    }

    /// With the permissions of this moment, which the user may have changed since the turn began.
    pub async fn tool_context(
        &self,
        call: ToolCall,
        user: Box<dyn tool::User>,
        limits: Budget,
        stop: CancellationToken,
    ) -> Result<tool::Context, Error> {
        let Context { store, home, servers, clock, live_settings, memory, .. } = self.context.clone();
        let (id, its_home) = (self.chat.id, home.clone());
        let read = move |store: &Store| {
            let (settings, options) = (live_settings.latest(), store.chat(id)?.options);
            Ok((scopes(&its_home, &settings, &options).1, settings, options))
        };
        let (scope, settings, options) = self.context.with_store(read).await?;
        Ok(tool::Context {
            chat: id,
            branch: self.branch.clone(),
            place: tool::Place { call, id: Id::random(), parent: self.chat.head },
            options,
            settings,
            scope,
            store,
            home,
            servers,
            clock,
            memory,
            limits,
            user,
            stop,
        })
    }

    pub fn emit(&self, event: Event) {
        self.context.emit(self.chat.id, event);
    }

    pub fn chat(&self) -> Id<Chat> {
        self.chat.id
    }

    /// As they were when the turn began.
    pub fn options(&self) -> &Options {
        &self.chat.options
    }

    pub fn branch(&self) -> &[Entry] {
        &self.branch
    }

    pub fn blobs(&self) -> &Blobs {
        &self.blobs
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    pub(super) fn context(&self) -> &Context {
        &self.context
    }
}

/// What a message's `@` links can reach, and what the tools can.
fn scopes(home: &Home, settings: &Settings, options: &Options) -> (Scope, Scope) {
    let working = options.working_folder.as_deref();
    let tools = if options.has_file_tools() && settings.folders().next().is_some() {
        // So that a skill's scripts can be run where they lie.
        let skills = settings
            .usable_skills(home)
            .into_iter()
            .filter(|found| found.origin != Origin::Shared && found.folder.join("scripts").is_dir());
        let skills = skills.map(|found| SharedFolder { path: found.folder, access: Access::ReadOnly });
        Scope::new(home, settings.folders().chain(skills), working)
    } else {
        Scope::default()
    };
    (if options.run.is_some() { tools.clone() } else { settings.scope(home, working) }, tools)
}
