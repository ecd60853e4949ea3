//! One turn in one chat: requests, recoveries and tool rounds, until the model has answered.

mod exchange;
mod record;

use std::sync::Arc;

use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use self::exchange::Exchanged;
use self::record::Record;
use super::providers::Connection;
use super::{Error, Providers, blocking};
use crate::chat::entry::{Body, End, Message, Notice, ToolCall, Usage};
use crate::chat::{Chat, Entry, Id, Options};
use crate::provider::{Capabilities, Cause, Kind, ModelRef};
use crate::recovery::{Approach, Step, Trouble, Wait};
use crate::request::{self, Budget, Request};
use crate::{Settings, Store, store, tool};

/// A turn is either `Refused`, or runs from `Began` to `Ended`.
#[derive(Debug, Clone)]
pub enum Event {
    /// Nothing was stored, so the message goes back to its sender.
    Refused(Option<Message>, Error),
    Began,
    Phase(Phase),
    Connected(ModelRef, Capabilities),
    /// An answer is added empty and streaming, and is then written by the events that follow.
    Added(Arc<Entry>),
    Text(String),
    Thinking(String),
    TextWasThinking,
    /// The answer that was added last, as it ended.
    Answered(Arc<Entry>),
    Usage(Usage),
    Ended(Result<Ending, Error>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    LoadingModel,
    Requesting,
    Waiting(Wait),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Answered,
    Stopped,
    RoundLimit,
}

pub(super) enum Opening {
    Message(Message, Options),
    Resume,
}

#[derive(Clone)]
pub(super) struct Context {
    pub store: Store,
    pub providers: Providers,
    pub settings: Arc<Settings>,
    pub events: mpsc::UnboundedSender<super::Event>,
}

pub(super) struct Turn {
    record: Record,
}

/// The model that a turn talks to.
struct Partner {
    model: ModelRef,
    kind: Kind,
    connection: Connection,
}

impl Context {
    pub async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, store::Error> + Send + 'static,
    ) -> Result<T, Error> {
        let store = self.store.clone();
        Ok(blocking(move || work(&store)).await?)
    }

    fn emit(&self, chat: Id<Chat>, event: Event) {
        // Nobody may be listening any more.
        let _ = self.events.send(super::Event::Turn(chat, event));
    }
}

impl Turn {
    /// Locks the chat and stores the message, or reports why not.
    pub async fn open(context: Context, chat: Id<Chat>, opening: Opening) -> Option<Self> {
        match Record::open(context.clone(), chat, &opening).await {
            Ok(record) => Some(Self { record }),
            Err(error) => {
                tracing::error!(%chat, "{error}");
                let message = if let Opening::Message(message, _) = opening { Some(message) } else { None };
                context.emit(chat, Event::Refused(message, error));
                None
            }
        }
    }

    pub async fn run(mut self, stop: CancellationToken) {
        let ended = self.converse(&stop).await;
        let (context, chat) = self.record.close();
        if let Err(error) = &ended {
            tracing::error!(%chat, "{error}");
        }
        context.emit(chat, Event::Ended(ended));
    }

    /// Stopping is looked for at each wait but never during a write, so the store and the events always agree.
    async fn converse(&mut self, stop: &CancellationToken) -> Result<Ending, Error> {
        self.record.load_branch().await?;
        let Some(partner) = stop.run_until_cancelled(self.connect()).await.transpose()? else {
            return Ok(Ending::Stopped);
        };
        self.record.emit(Event::Connected(partner.model.clone(), partner.connection.capabilities));
        let mut approach = self.first_approach(&partner).await?;

        let limit = self.record.settings().parameters.max_tool_rounds;
        for round in 1.. {
            let Some(calls) = self.get_answer(&partner, &mut approach, stop).await? else { return Ok(Ending::Stopped) };
            if calls.is_empty() {
                break;
            }
            for call in calls {
                let Some(result) = stop.run_until_cancelled(blocking(move || tool::run(&call))).await else {
                    return Ok(Ending::Stopped);
                };
                self.record.add(Body::ToolResult(result)).await?;
            }
            if round == limit {
                self.record.add(Body::Notice(Notice::RoundLimit { rounds: limit })).await?;
                return Ok(Ending::RoundLimit);
            }
        }
        Ok(Ending::Answered)
    }

    async fn connect(&self) -> Result<Partner, Error> {
        let (settings, providers) = (self.record.settings(), self.record.providers());
        let model = match self.record.options().model.clone() {
            Some(model) => model,
            None => providers.default_model(settings).await?,
        };
        let provider =
            settings.providers.get(&model.provider).ok_or_else(|| Error::UnknownProvider(model.provider.clone()))?;
        let connection =
            providers.connect(&model, provider, || self.record.emit(Event::Phase(Phase::LoadingModel))).await?;
        Ok(Partner { model, kind: provider.kind, connection })
    }

    async fn first_approach(&mut self, partner: &Partner) -> Result<Approach, Error> {
        let is_first_message = !self.record.branch().iter().any(|entry| matches!(entry.body, Body::Answer(_)));
        let mut approach = Approach::new(self.record.options().thinking, is_first_message);
        approach.ask_for_usage = !partner.connection.refuses_usage;

        let without_tools = if partner.connection.capabilities.tools {
            Budget::of(&self.request(partner, &approach)).is_crowded_by_tools().then_some(Notice::ToolsDisabled)
        } else {
            Some(Notice::ToolsUnsupported { model: partner.model.model.clone() })
        };
        if let Some(notice) = without_tools.map(Body::Notice) {
            approach.tools = false;
            if !self.record.branch().iter().any(|entry| entry.body == notice) {
                self.record.add(notice).await?;
            }
        }
        Ok(approach)
    }

    /// Asks until the model answers, and returns its calls. `None` if the user stopped it.
    async fn get_answer(
        &mut self,
        partner: &Partner,
        approach: &mut Approach,
        stop: &CancellationToken,
    ) -> Result<Option<Vec<ToolCall>>, Error> {
        loop {
            let request = self.request(partner, approach);
            let Budget { usable, messages, tools } = Budget::of(&request);
            tracing::info!(
                chat = request.cache_key,
                model = request.model,
                "budget: {usable} usable, history {messages}, tools {tools}"
            );
            self.record.emit(Event::Phase(Phase::Requesting));

            let Exchanged { answer, failure } = exchange::run(&mut self.record, partner, request, stop).await?;
            let has_answered = !answer.text.trim().is_empty() || !answer.calls.is_empty();
            let (trouble, error) = match (&failure, answer.end) {
                (Some(failure), _) => {
                    self.learn_from(partner, &failure.cause).await?;
                    let trouble = if answer.text.is_empty() && answer.thinking.is_empty() {
                        Trouble::Failed(&failure.cause)
                    } else {
                        Trouble::BrokeOff
                    };
                    (trouble, failure.clone().into())
                }
                (None, End::Stopped) => return Ok(None),
                (None, _) if has_answered => {
                    approach.succeeded();
                    return Ok(Some(answer.calls));
                }
                (None, End::Refused) => return Err(Error::Declined),
                (None, End::OutputLimit) => (Trouble::OnlyThought, Error::OutputBudget),
                (None, _) => (Trouble::Empty, Error::Empty),
            };

            let step = approach.next(trouble);
            tracing::warn!("{error}, so: {step:?}");
            if let Step::Resend(Some(notice)) | Step::GiveUp(Some(notice)) = &step {
                self.record.add(Body::Notice(notice.clone())).await?;
            }
            match step {
                Step::Resend(_) => {}
                Step::GiveUp(_) => return Err(error),
                Step::Wait(wait) => {
                    self.record.emit(Event::Phase(Phase::Waiting(wait)));
                    let jitter = std::time::Duration::from_millis(fastrand::u64(..250));
                    if stop.run_until_cancelled(tokio::time::sleep(wait.duration + jitter)).await.is_none() {
                        return Ok(None);
                    }
                }
            }
        }
    }

    /// Fails if the real cause is that the local server died.
    async fn learn_from(&self, partner: &Partner, cause: &Cause) -> Result<(), Error> {
        match (cause, &partner.connection.lease) {
            (Cause::ContextOverflow { window: Some(window) }, _) => {
                self.record.providers().note_window(&partner.model, *window)
            }
            (Cause::UsageUnsupported, _) => self.record.providers().note_refusal_of_usage(&partner.model.provider),
            (Cause::Cut | Cause::Unreachable { .. }, Some(lease)) => {
                return lease.crash().await.map_or(Ok(()), |crash| Err(crash.into()));
            }
            _ => {}
        }
        Ok(())
    }

    fn request(&self, partner: &Partner, approach: &Approach) -> Request {
        let parameters = &self.record.settings().parameters;
        let plan = request::Plan {
            chat: self.record.chat(),
            model: &partner.model,
            kind: partner.kind,
            capabilities: partner.connection.capabilities,
            parameters,
            tools: if approach.tools { tool::offered() } else { Vec::new() },
            thinking: approach.thinking(parameters.max_output_tokens),
            ask_for_usage: approach.ask_for_usage,
        };
        request::build(self.record.branch(), plan)
    }
}
