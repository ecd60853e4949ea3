//! One turn in one chat: requests, recoveries and tool rounds, until the model has answered.

mod briefing;
mod compress;
mod event;
mod exchange;
mod prelude;
mod record;
mod tools;

pub use event::{Ending, Event, Phase};
pub(super) use record::Record;
pub(super) use tools::recap;

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::{broadcast, mpsc};
use tokio_util::sync::CancellationToken;

use self::briefing::Briefing;
use self::exchange::Exchanged;
use super::providers::Connection;
use super::settings::LiveSettings;
use super::{Error, Providers, blocking};
use crate::attachment::Outgoing;
use crate::chat::entry::{Body, End, Notice, ToolCall};
use crate::chat::{Chat, Id, Options, branch};
use crate::compression::{self, Pressure};
use crate::learning::{Lesson, Step as LessonStep};
use crate::provider::{Cause, Failure};
use crate::recovery::{Approach, Step, Trouble, Wait};
use crate::request::{self, Budget, Builder, Request};
use crate::tool::prompt::{Prompt, Reply};
use crate::tool::{self, Need, Toolbox};
use crate::{Clock, Home, Settings, Store, mcp, store};

pub(super) enum Opening {
    Message(Outgoing, Box<Options>),
    Resume,
    /// A turn that only compresses.
    Compress,
}

#[derive(Clone)]
pub(super) struct Context {
    pub home: Home,
    pub program: PathBuf,
    pub store: Store,
    pub providers: Providers,
    pub servers: mcp::Servers,
    pub clock: Clock,
    /// As they were when the turn began.
    pub settings: Arc<Settings>,
    pub live_settings: Arc<LiveSettings>,
    pub memory: Arc<tool::Memory>,
    pub events: mpsc::UnboundedSender<super::Event>,
}

/// How the user reaches into a running turn.
#[derive(Clone)]
pub(super) struct Controls {
    pub stop: CancellationToken,
    pub replies: broadcast::Sender<(Id<Prompt>, Reply)>,
}

struct Turn {
    record: Record,
    partner: Connection,
    toolbox: Toolbox,
    briefing: Briefing,
    approach: Approach,
}

/// All that a turn has to wait for before its first request.
struct Prepared {
    partner: Connection,
    briefing: Briefing,
    remote: Vec<mcp::Tool>,
}

/// By the user.
struct Stopped;

impl Context {
    pub async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, store::Error> + Send + 'static,
    ) -> Result<T, Error> {
        let store = self.store.clone();
        Ok(blocking(move || work(&store)).await?)
    }

    pub fn emit(&self, chat: Id<Chat>, event: Event) {
        // Nobody may be listening any more.
        let _ = self.events.send(super::Event::Turn(chat, event));
    }
}

/// Stopping is looked for at each wait but never during a write, so the store and the events always agree.
pub(super) async fn run(mut record: Record, only_compress: bool, controls: Controls) -> Result<Ending, Error> {
    let next = match record.load_branch().await {
        Ok(()) if !only_compress => prelude::run(&mut record).await,
        loaded => loaded.map(|()| prelude::Next::Model),
    };
    let prepared = match next {
        Ok(prelude::Next::Model) => controls
            .stop
            .run_until_cancelled(prepare(&mut record))
            .await
            .map_or(Err(Ok(Ending::Stopped)), |prepared| prepared.map_err(Err)),
        ended => Err(ended.map(|_| Ending::Answered)),
    };
    let ended = match prepared {
        Ok(prepared) => {
            let mut turn = Turn::new(record, prepared);
            let ended = if only_compress { turn.compress_now(&controls).await } else { turn.converse(&controls).await };
            record = turn.record;
            match tools::recap(record.branch()) {
                Some(recap) => record.add(Body::Recap(recap)).await.and(ended),
                None => ended,
            }
        }
        Err(ended) => ended,
    };
    let (context, chat) = record.close();
    if let Err(error) = &ended {
        tracing::error!(%chat, "{error}");
    }
    context.emit(chat, Event::Ended(ended.clone()));
    ended
}

async fn prepare(record: &mut Record) -> Result<Prepared, Error> {
    let (settings, providers) = (record.settings(), &record.context().providers);
    let model = match record.options().model.clone() {
        Some(model) => model,
        None => providers.default_model(settings).await?,
    };
    let provider =
        settings.providers.get(&model.provider).ok_or_else(|| Error::UnknownProvider(model.provider.clone()))?;
    let partner = providers.connect(model, provider, || record.emit(Event::Phase(Phase::LoadingModel))).await?;
    record.emit(Event::Connected(partner.model.clone(), partner.capabilities));
    record.load_blobs(request::needed_blobs(record.branch(), partner.capabilities)).await?;

    let (Context { home, settings, servers, .. }, options) = (record.context().clone(), record.options().clone());
    let remote = if partner.capabilities.tools { servers.tools().await } else { Vec::new() };
    Ok(Prepared { partner, briefing: blocking(move || Briefing::gather(&home, &settings, &options)).await, remote })
}

impl Turn {
    fn new(record: Record, Prepared { partner, briefing, remote }: Prepared) -> Self {
        let needs = [
            (Need::Folder, !record.scope().folders.is_empty()),
            (Need::Vision, partner.capabilities.vision),
            (Need::Document, !compression::carried(record.branch()).documents.is_empty()),
            (Need::Plan, record.options().run.is_none()),
            (Need::Learning, record.options().learning.is_some()),
            (Need::Skill, briefing.has_skills),
        ];

        let toolbox = Toolbox {
            met: needs.into_iter().filter_map(|(need, is_met)| is_met.then_some(need)).collect(),
            disabled: [record.settings().disabled_tools(&partner.model), &record.options().disabled_tools].concat(),
            remote,
        };
        let is_first_message =
            !record.branch().iter().any(|entry| matches!(entry.body, Body::Answer(_) | Body::Report(_)));
        let mut approach =
            Approach::new(record.options().thinking.filter(|_| partner.capabilities.thinking), is_first_message);
        approach.tools = partner.capabilities.tools && !toolbox.offered().is_empty();
        approach.ask_for_usage = !partner.refuses_usage;
        Self { record, partner, toolbox, briefing, approach }
    }

    async fn converse(&mut self, controls: &Controls) -> Result<Ending, Error> {
        if self.record.options().learning.is_some() && !self.has_tool(tool::GIVE_EXERCISE) {
            self.tell_once(Notice::TutorWithoutTools).await?;
        } else if !self.partner.capabilities.tools {
            self.tell_once(Notice::ToolsUnsupported { model: self.partner.model.model.clone() }).await?;
        }
        for server in self.record.context().servers.overview().await.unwrap_or_default() {
            if self.approach.tools && server.enabled && matches!(server.status, mcp::Status::Failed(_)) {
                self.tell_once(Notice::ServerFailed { name: server.name.to_string() }).await?;
            }
        }
        for notice in self.builder().notices().into_iter().map(Body::Notice) {
            if !branch::response(self.record.branch()).iter().any(|entry| entry.body == notice) {
                self.record.add(notice).await?;
            }
        }

        let (limit, mut rounds) = (self.record.settings().parameters.max_tool_rounds, tools::Rounds::default());
        for round in 1.. {
            let Ok(calls) = self.get_answer(&controls.stop).await? else { return Ok(Ending::Stopped) };
            if calls.is_empty() {
                break;
            }
            let (limits, before) = (self.budget(&self.builder().request()), self.record.branch().len());
            rounds.run(&mut self.record, &self.toolbox, &self.partner.model, calls, limits, controls).await?;
            if controls.stop.is_cancelled() {
                return Ok(Ending::Stopped);
            } else if matches!(
                branch::lesson(&self.record.branch()[before..]),
                Some(Lesson { step: LessonStep::Posed, .. })
            ) {
                break;
            } else if round == limit {
                self.record.add(Body::Notice(Notice::RoundLimit { rounds: limit })).await?;
                return Ok(Ending::RoundLimit);
            }
        }
        Ok(Ending::Answered)
    }

    async fn compress_now(&mut self, controls: &Controls) -> Result<Ending, Error> {
        let length = self.record.branch().len();
        match self.make_room(Pressure::Requested, &controls.stop).await? {
            Err(Stopped) => Ok(Ending::Stopped),
            Ok(_) if self.record.branch().len() == length => Err(Error::NothingToCompress),
            Ok(_) => Ok(Ending::Answered),
        }
    }

    /// Asks until the model answers, and returns its calls.
    async fn get_answer(&mut self, stop: &CancellationToken) -> Result<Result<Vec<ToolCall>, Stopped>, Error> {
        if let Err(stopped) = self.fit(stop).await? {
            return Ok(Err(stopped));
        }
        loop {
            let request = self.builder().request();
            let Budget { usable, messages, tools, estimate, .. } = self.budget(&request);
            tracing::info!(
                chat = request.cache_key,
                model = request.model,
                "budget: {usable} usable, history {messages}, tools {tools}"
            );
            self.record.emit(Event::Phase(Phase::Requesting));

            let Exchanged { answer, failure } =
                exchange::run(&mut self.record, &self.partner, request, estimate, stop).await?;
            let has_answered = !answer.text.trim().is_empty() || !answer.calls.is_empty();
            let (trouble, error) = match (&failure, answer.end) {
                (Some(failure), _) => {
                    self.learn_from(failure).await?;
                    let is_unseen = answer.text.is_empty() && answer.thinking.is_empty();
                    (
                        if is_unseen { Trouble::Failed(&failure.cause) } else { Trouble::BrokeOff },
                        failure.clone().into(),
                    )
                }
                (None, End::Stopped) => return Ok(Err(Stopped)),
                (None, _) if has_answered => {
                    self.approach.succeeded();
                    return Ok(Ok(answer.calls));
                }
                (None, End::Refused) => return Err(Error::Declined),
                (None, End::OutputLimit) => (Trouble::OnlyThought, Error::OutputBudget),
                (None, _) => (Trouble::Empty, Error::Empty),
            };

            let step = self.approach.next(trouble);
            tracing::warn!("{error}, so: {step:?}");
            if let Step::Resend(Some(notice)) | Step::GiveUp(Some(notice)) = &step {
                self.record.add(Body::Notice(notice.clone())).await?;
            }
            let went_on = match step {
                Step::Resend(_) => Ok(()),
                Step::GiveUp(_) => return Err(error),
                Step::Wait(wait) => stop.run_until_cancelled(self.wait(wait)).await.ok_or(Stopped),
                Step::Compress => {
                    self.drop_older_media().await?;
                    self.make_room(Pressure::Refused, stop).await?.map(drop)
                }
            };
            if let Err(stopped) = went_on {
                return Ok(Err(stopped));
            }
        }
    }

    /// Compresses if that is due, and gives the tools up if it is they that do not fit.
    async fn fit(&mut self, stop: &CancellationToken) -> Result<Result<(), Stopped>, Error> {
        // With schemas that large, no compression would last.
        let budget = self.budget(&self.builder().request());
        if budget.is_crowded_by_tools() && budget.tools > budget.usable / 2 {
            self.disable_tools().await?;
        }
        if let Err(stopped) = self.make_room(Pressure::None, stop).await? {
            return Ok(Err(stopped));
        }
        if self.budget(&self.builder().request()).is_crowded_by_tools() {
            self.disable_tools().await?;
        }
        Ok(Ok(()))
    }

    async fn disable_tools(&mut self) -> Result<(), Error> {
        self.approach.tools = false;
        self.tell_once(Notice::ToolsDisabled).await
    }

    async fn tell_once(&mut self, notice: Notice) -> Result<(), Error> {
        if self.record.has_told(&notice) { Ok(()) } else { self.record.add(Body::Notice(notice)).await }
    }

    async fn wait(&self, wait: Wait) {
        self.record.emit(Event::Phase(Phase::Waiting(wait)));
        tokio::time::sleep(wait.duration + std::time::Duration::from_millis(fastrand::u64(..250))).await;
    }

    /// Fails if the real cause is that the local server died.
    async fn learn_from(&mut self, failure: &Failure) -> Result<(), Error> {
        let (providers, partner) = (&self.record.context().providers, &mut self.partner);
        match (&failure.cause, &partner.lease) {
            (Cause::ContextOverflow { window: Some(window) }, _) => {
                providers.note_window(&partner.model, *window);
                partner.capabilities.context_window = partner.capabilities.context_window.min(*window);
            }
            (Cause::UsageUnsupported, _) => providers.note_refusal_of_usage(&partner.model.provider),
            (Cause::Cut | Cause::Unreachable { .. }, Some(lease)) => {
                return lease.crash().await.map_or(Ok(()), |crash| Err(crash.into()));
            }
            _ => {}
        }
        Ok(())
    }

    fn builder(&self) -> Builder<'_> {
        let parameters = &self.record.settings().parameters;
        let plan = request::Plan {
            chat: self.record.chat(),
            model: &self.partner.model,
            kind: self.partner.kind,
            capabilities: self.partner.capabilities,
            parameters,
            briefing: self.briefing.text(|name| self.has_tool(name)),
            scope: self.record.scope(),
            blobs: self.record.blobs(),
            tools: if self.approach.tools { self.toolbox.offered() } else { Vec::new() },
            thinking: self.approach.thinking(parameters.max_output_tokens),
            ask_for_usage: self.approach.ask_for_usage,
        };
        Builder::new(self.record.branch(), plan)
    }

    fn has_tool(&self, name: &str) -> bool {
        self.approach.tools && self.toolbox.has(name)
    }

    fn budget(&self, request: &Request) -> Budget {
        Budget::of(request, self.record.branch(), &self.partner.model)
    }
}
