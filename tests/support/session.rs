//! The engine in this process, with the site's clock. Dropping it is a clean exit.

use std::path::PathBuf;
use std::time::Duration;

use waggle_core::attachment::Outgoing;
use waggle_core::chat::{Chat, Id, Options};
use waggle_core::engine::{Command, Error, Event, Events, Revision, turn};
use waggle_core::tool::prompt::{Prompt, Reply};
use waggle_core::{Clock, Engine, Store, settings};

use super::{PATIENCE, Site, site};

pub(crate) struct Session {
    pub store: Store,
    /// To every question, and the questions so far.
    pub answer: Reply,
    pub asked: Vec<Prompt>,
    engine: Engine,
    events: Events,
    patience: Duration,
    runtime: tokio::runtime::Runtime,
}

impl Session {
    pub(crate) fn open(site: &Site) -> Self {
        Self::with(site, site::PROGRAM.into(), site.clock())
    }

    /// `program` is what reads PDFs.
    pub(crate) fn with(site: &Site, program: PathBuf, clock: Clock) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (store, settings) = (Store::open(&site.home()).unwrap(), settings::load(&site.home().settings()).unwrap());
        let (engine, events) =
            runtime.block_on(async { Engine::start(&site.home(), store.clone(), settings.into(), program, clock) });
        Self { store, answer: Reply::Decline, asked: Vec::new(), engine, events, patience: PATIENCE, runtime }
    }

    /// For a real model.
    pub(crate) fn patient(mut self) -> Self {
        self.patience *= 10;
        self
    }

    /// `options` count only for a new chat.
    pub(crate) fn say(&mut self, chat: Id<Chat>, text: &str, options: &Options) {
        self.begin(chat, text, options);
        self.end_of(chat).unwrap();
    }

    pub(crate) fn begin(&self, chat: Id<Chat>, text: &str, options: &Options) {
        let message = Outgoing::new(text.into(), Vec::new());
        self.engine.send(Command::Send { chat, message, options: options.clone().into() });
    }

    #[cfg(unix)]
    pub(crate) fn stop(&mut self, chat: Id<Chat>) {
        self.engine.send(Command::Stop(chat));
        self.end_of(chat).unwrap();
    }

    pub(crate) fn revise(&mut self, chat: Id<Chat>, revision: Revision) {
        self.obey(Command::Revise(chat, revision));
    }

    /// It is done by the time that the session is dropped.
    pub(crate) fn send(&self, command: Command) {
        self.engine.send(command);
    }

    /// Waits for the end of the turn or revision, which has to succeed.
    pub(crate) fn obey(&mut self, command: Command) {
        self.engine.send(command);
        self.next_end().1.unwrap();
    }

    /// That chat has to be the next to end.
    pub(crate) fn end_of(&mut self, chat: Id<Chat>) -> Result<(), Error> {
        let (ended, outcome) = self.next_end();
        assert_eq!(ended, chat);
        outcome
    }

    fn next_end(&mut self) -> (Id<Chat>, Result<(), Error>) {
        loop {
            let event = self.runtime.block_on(async { tokio::time::timeout(self.patience, self.events.recv()).await });
            match event.unwrap().unwrap() {
                Event::Turn(chat, turn::Event::Ended(ended)) => return (chat, ended.map(drop)),
                Event::Turn(chat, turn::Event::Refused(_, error)) => return (chat, Err(error)),
                Event::Revised(chat, revised) => return (chat, revised.map(drop)),
                Event::Turn(chat, turn::Event::Asked(id, prompt)) => {
                    self.asked.push(prompt);
                    self.engine.send(Command::Reply(chat, id, self.answer.clone()));
                }
                Event::Failed(error) => panic!("{error}"),
                _ => {}
            }
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.runtime.block_on(self.engine.clone().shut_down());
    }
}
