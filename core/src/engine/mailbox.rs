//! One task for each chat, which carries out that chat's orders one after another. No chat waits for another.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use futures::FutureExt;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::turn::{self, Controls, Ending, Opening, Record};
use super::{Context, Error, Event, Revision, revise};
use crate::base::blocking;
use crate::chat::{Chat, Id};
use crate::settings::Settings;
use crate::store::{self, Store};
use crate::tool::prompt::{Prompt, Reply};

pub(crate) enum Order {
    Begin(Opening, Arc<Settings>),
    Stop,
    Reply(Id<Prompt>, Reply),
    Revise(Revision),
    Write(Box<Write>),
}

type Write = dyn FnOnce(&Store) -> Result<(), store::Error> + Send;

/// For the dispatcher.
pub(crate) enum News {
    Written,
    Failed,
    Ended(Id<Chat>, Result<Ending, Error>),
}

pub(crate) struct Mailbox {
    orders: mpsc::UnboundedSender<Order>,
    task: JoinHandle<()>,
}

struct Clerk {
    chat: Id<Chat>,
    context: Context,
    news: mpsc::UnboundedSender<News>,
    turn: Option<(Controls, JoinHandle<()>)>,
}

impl Mailbox {
    pub(crate) fn open(chat: Id<Chat>, context: Context, news: mpsc::UnboundedSender<News>) -> Self {
        let (orders, mut posted) = mpsc::unbounded_channel();
        let mut clerk = Clerk { chat, context, news, turn: None };
        let task = tokio::spawn(async move {
            while let Some(order) = posted.recv().await {
                clerk.obey(order).await;
            }
            if let Some((controls, _)) = &clerk.turn {
                controls.is_leaving.store(true, Ordering::Relaxed);
            }
            clerk.stop().await;
        });
        Self { orders, task }
    }

    pub(crate) fn post(&self, order: Order) {
        // The task runs for as long as the mailbox is open.
        let _ = self.orders.send(order);
    }

    /// The task ends once the orders so far are done and the turn has stopped.
    pub(crate) fn close(self) -> JoinHandle<()> {
        self.task
    }
}

impl Clerk {
    async fn obey(&mut self, order: Order) {
        let mut news = News::Written;
        match order {
            Order::Begin(opening, settings) => self.begin(opening, Context { settings, ..self.context.clone() }).await,
            Order::Stop => return self.stop().await,
            Order::Reply(prompt, reply) => {
                if let Some((controls, _)) = &self.turn {
                    controls.reply(prompt, reply);
                }
                return;
            }
            Order::Revise(revision) => {
                let (context, chat) = (self.context.clone(), self.chat);
                self.context.emit(Event::Revised(
                    chat,
                    caught(blocking(move || revise::revise(&context, chat, revision))).await,
                ));
            }
            Order::Write(work) => {
                if let Err(error) = caught(self.context.with_store(work)).await {
                    self.context.report_failure(error);
                    news = News::Failed;
                }
            }
        }
        let _ = self.news.send(news);
    }

    /// The message is stored before the next order, which may be about the chat that it begins.
    async fn begin(&mut self, opening: Opening, context: Context) {
        self.stop().await;
        let (chat, news, controls) = (self.chat, self.news.clone(), Controls::default());
        match caught(Record::open(context.clone(), chat, &opening)).await {
            Ok(record) => {
                let turn = caught(turn::run(record, opening, controls.clone())).map(move |ended| {
                    if let Err(error) = &ended {
                        tracing::error!(%chat, "{error}");
                    }
                    context.emit(Event::Turn(chat, turn::Event::Ended(ended.clone())));
                    let _ = news.send(News::Ended(chat, ended));
                });
                self.turn = Some((controls, tokio::spawn(turn)));
            }
            Err(error) => {
                tracing::error!(%chat, "{error}");
                let message = if let Opening::Message(message, _) = opening { Some(message) } else { None };
                context.emit(Event::Turn(chat, turn::Event::Refused(message, error.clone())));
                let _ = news.send(News::Ended(chat, Err(error)));
            }
        }
    }

    async fn stop(&mut self) {
        if let Some((controls, task)) = self.turn.take() {
            controls.stop.cancel();
            let _ = task.await;
        }
    }
}

/// A panic becomes an error, so that a fault in Waggle leaves no chat answering for ever.
async fn caught<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    AssertUnwindSafe(work).catch_unwind().await.unwrap_or(Err(Error::Panicked))
}
