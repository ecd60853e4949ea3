//! One turn in one chat: requests, recoveries and tool rounds, until the model has answered.
//!
//! Stopping is looked for at each wait but never during a write, so the store and the events always agree.

mod briefing;
mod call;
mod compress;
mod event;
mod exchange;
mod outfit;
mod prelude;
pub(super) mod recap;
mod record;
mod title;
mod tools;

pub use event::{Ending, Event, Phase};
pub(super) use outfit::warm_up;
pub(super) use record::Record;
pub(super) use title::entitle;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use self::exchange::Exchanged;
use self::outfit::Outfit;
use super::Error;
use crate::chat::entry::{Body, End, Notice, ToolCall};
use crate::chat::learning::Step as LessonStep;
use crate::chat::provider::ModelRef;
use crate::chat::{Entry, Id, Options, branch};
use crate::context::attachment::Outgoing;
use crate::context::budget::Budget;
use crate::context::builder::{self, Builder};
use crate::context::compression::{Pressure, Reach};
use crate::context::recovery::{Sent, Step, Trouble, Wait};
use crate::feature::mcp;
use crate::model::provider::request::Request;
use crate::model::provider::{Cause, Failure};
use crate::tool::prompt::{Prompt, Reply};
use crate::tool::{self, Kind};

pub(super) enum Opening {
    Message(Outgoing, Box<Options>),
    /// With this model for once, if one is named.
    Resume(Option<ModelRef>),
    /// Goes on with the answer that was cut off.
    Continue,
    /// To the questions that an earlier run of the program left open.
    Reply(Reply),
    /// A turn that only compresses.
    Compress,
}

/// How the user reaches into a running turn.
#[derive(Clone)]
pub(super) struct Controls {
    pub stop: CancellationToken,
    /// It is stopped because the program ends, so a question stays open.
    pub is_leaving: Arc<AtomicBool>,
    replies: broadcast::Sender<(Id<Prompt>, Reply)>,
}

struct Turn<'a> {
    record: &'a mut Record,
    controls: &'a Controls,
    outfit: Outfit,
}

impl Default for Controls {
    fn default() -> Self {
        Self { stop: CancellationToken::new(), is_leaving: Arc::default(), replies: broadcast::Sender::new(4) }
    }
}

impl Controls {
    pub(crate) fn reply(&self, prompt: Id<Prompt>, reply: Reply) {
        // The turn may have stopped waiting.
        let _ = self.replies.send((prompt, reply));
    }

    async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Result<T, Error> {
        self.stop.run_until_cancelled(work).await.ok_or(Error::Stopped)
    }
}

pub(super) async fn run(mut record: Record, opening: Opening, controls: Controls) -> Result<Ending, Error> {
    let ended = work(&mut record, &opening, &controls).await;
    // The response is not over while its question is open.
    if tool::open_questions(record.branch()).is_none() {
        recap::add(&mut record).await?;
    }
    if ended == Err(Error::Stopped) { Ok(Ending::Stopped) } else { ended }
}

async fn work(record: &mut Record, opening: &Opening, controls: &Controls) -> Result<Ending, Error> {
    prelude::read_linked_files(record, controls).await?;
    record.load_branch(Reach::REQUEST).await?;
    let sequel_to = match opening {
        Opening::Reply(reply) => call::answer_open(record, reply.clone()).await.map(|()| None)?,
        Opening::Continue => Some(branch::cut_off(record.branch()).ok_or(Error::Stopped)?.id),
        Opening::Message(..) | Opening::Resume(_) | Opening::Compress => None,
    };
    let only_compresses = matches!(opening, Opening::Compress);
    if !only_compresses && prelude::run(record).await? == prelude::Next::Learner {
        return Ok(Ending::Answered);
    }
    let mut turn = controls.unless_stopped(Turn::prepare(record, controls)).await??;
    turn.outfit.sequel_to = sequel_to;
    if !only_compresses {
        turn.converse().await
    } else if turn.make_room(Pressure::Requested).await? {
        Ok(Ending::Answered)
    } else {
        Err(Error::NothingToCompress)
    }
}

impl<'a> Turn<'a> {
    /// Waits for all that the first request needs.
    async fn prepare(record: &'a mut Record, controls: &'a Controls) -> Result<Self, Error> {
        let loading = || record.emit(Event::Phase(Phase::LoadingModel));
        let outfit = Outfit::gather(&record.context, record.options(), record.branch(), loading).await?;
        let can = outfit.partner.capabilities;
        record.emit(Event::Connected(outfit.partner.model.clone(), can));
        record.load_blobs(builder::needed_blobs(record.branch(), can)).await?;
        Ok(Self { record, controls, outfit })
    }

    async fn converse(&mut self) -> Result<Ending, Error> {
        self.tell_what_is_missing().await?;
        let (limit, mut tally) = (self.record.settings().parameters.max_tool_rounds, tools::Tally::default());
        for round in 1.. {
            let calls = self.get_answer().await?;
            if calls.is_empty() {
                break;
            }
            let before = self.record.branch().len();
            self.run_tools(calls, &mut tally).await?;
            // It is the learner's turn.
            if branch::lesson(&self.record.branch()[before..]).is_some_and(|lesson| lesson.step == LessonStep::Posed) {
                break;
            }
            if round == limit {
                self.record.add(Notice::RoundLimit { rounds: limit }).await?;
                return Ok(Ending::RoundLimit);
            }
        }
        Ok(Ending::Answered)
    }

    /// Tools and attachments that this model does not get.
    async fn tell_what_is_missing(&mut self) -> Result<(), Error> {
        if self.record.options().learning.is_some() && !self.outfit.has_tool(Kind::Exercise) {
            self.record.add_once(Notice::TutorWithoutTools).await?;
        } else if !self.outfit.partner.capabilities.tools {
            self.record.add_once(Notice::ToolsUnsupported { model: self.outfit.partner.model.model.clone() }).await?;
        }
        for server in self.record.context.servers.overview().await.unwrap_or_default() {
            if self.outfit.approach.tools
                && server.enabled
                && let mcp::Status::Failed(error) = server.status
            {
                let wants_sign_in = matches!(error, mcp::Error::Unauthorized { .. });
                self.record.add_once(Notice::ServerFailed { name: server.name.to_string(), wants_sign_in }).await?;
            }
        }
        for notice in self.builder().notices().into_iter().map(Body::Notice) {
            if !branch::response(self.record.branch()).iter().any(|entry| entry.body == notice) {
                self.record.add(notice).await?;
            }
        }
        Ok(())
    }

    /// Asks until the model answers, and returns its calls.
    async fn get_answer(&mut self) -> Result<Vec<ToolCall>, Error> {
        self.fit(Pressure::None).await?;
        loop {
            let request = self.builder().request();
            let Budget { usable, messages, tools, total, estimate, .. } = self.budget_of(&request);
            tracing::info!(
                chat = request.cache_key,
                model = request.model,
                "budget: {usable} usable, history {messages}, tools {tools}"
            );
            self.record.emit(Event::Phase(Phase::Requesting));
            self.outfit.approach.sent = Sent::of(&request, self.builder().has_earlier_media());
            let progress = |percent| self.record.emit(Event::Phase(Phase::Reading { percent }));
            self.controls.unless_stopped(self.outfit.partner.read_prefix(&request, progress)).await?;

            let Exchanged { answer, failure } = exchange::run(
                self.record,
                &self.outfit.partner,
                request,
                estimate,
                self.outfit.sequel_to,
                &self.controls.stop,
            )
            .await?;
            // A sequel that has begun has taken the place of the answer that was cut off.
            let is_replaced = |cut: &mut Id<Entry>| self.record.branch().iter().all(|entry| entry.id != *cut);
            let has_gone_on = self.outfit.sequel_to.take_if(is_replaced).is_some();
            let (trouble, error) = match (&failure, answer.end) {
                (Some(failure), _) => {
                    self.learn_from(failure).await?;
                    let is_unseen = answer.text.is_empty() && answer.thinking.is_empty() && !has_gone_on;
                    (
                        if is_unseen { Trouble::Failed(&failure.cause) } else { Trouble::BrokeOff },
                        failure.clone().into(),
                    )
                }
                (None, End::Stopped) => return Err(Error::Stopped),
                (None, _) if !answer.text.trim().is_empty() || !answer.calls.is_empty() || has_gone_on => {
                    self.outfit.approach.succeeded();
                    return Ok(answer.calls);
                }
                (None, End::Refused) => return Err(Error::Declined),
                (None, End::OutputLimit) => (Trouble::OnlyThought, Error::OutputBudget),
                (None, _) => (Trouble::Empty, Error::Empty),
            };

            let step = self.outfit.approach.next(trouble);
            tracing::warn!("{error}, so: {step:?}");
            if let Step::Resend(Some(notice)) | Step::GiveUp(Some(notice)) = &step {
                self.record.add(notice.clone()).await?;
            }
            match step {
                Step::Resend(_) => {}
                Step::GiveUp(_) => return Err(error),
                Step::Wait(wait) => self.wait(wait).await?,
                Step::Compress => {
                    // Where the provider names no window, all that is known is that this request did not fit.
                    if !matches!(failure, Some(Failure { cause: Cause::ContextOverflow { window: Some(_) }, .. })) {
                        let window = &mut self.outfit.partner.capabilities.context_window;
                        *window = u32::try_from(total).unwrap_or(u32::MAX).min(*window);
                    }
                    self.drop_older_media().await?;
                    self.fit(Pressure::Refused).await?;
                }
            }
        }
    }

    /// Compresses if that is due, and gives the tools up if it is they that do not fit.
    async fn fit(&mut self, at_least: Pressure) -> Result<(), Error> {
        let budget = self.budget();
        if Pressure::of(budget).max(at_least) == Pressure::None {
            return Ok(());
        }
        // With schemas that large, no compression would last.
        if budget.is_crowded_by_tools() && budget.tools > budget.usable / 2 {
            self.disable_tools().await?;
        }
        self.make_room(at_least).await?;
        if self.budget().is_crowded_by_tools() {
            self.disable_tools().await?;
        }
        Ok(())
    }

    async fn disable_tools(&mut self) -> Result<(), Error> {
        self.outfit.approach.tools = false;
        self.record.add_once(Notice::ToolsDisabled).await
    }

    async fn wait(&self, wait: Wait) -> Result<(), Error> {
        self.record.emit(Event::Phase(Phase::Waiting(wait)));
        let jitter = std::time::Duration::from_millis(fastrand::u64(..250));
        self.controls.unless_stopped(tokio::time::sleep(wait.duration + jitter)).await
    }

    /// Fails if the real cause is that the local server died.
    async fn learn_from(&mut self, failure: &Failure) -> Result<(), Error> {
        let (providers, partner) = (&self.record.context.providers, &mut self.outfit.partner);
        match (&failure.cause, &partner.lease) {
            (Cause::ContextOverflow { window: Some(window) }, _) => {
                providers.note_window(&partner.model, *window);
                partner.capabilities.context_window = partner.capabilities.context_window.min(*window);
            }
            (Cause::UsageUnsupported, _) => providers.note_refusal_of_usage(&partner.model.provider),
            (Cause::Cut | Cause::Unreachable { .. }, Some(lease)) => {
                if let Some(crash) = lease.crash().await {
                    return Err(crash.into());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn builder(&self) -> Builder<'_> {
        self.outfit.builder(self.record.chat(), self.record.branch(), self.record.blobs())
    }

    /// Of the request as it would be sent now.
    fn budget(&self) -> Budget {
        self.budget_of(&self.builder().request())
    }

    fn budget_of(&self, request: &Request) -> Budget {
        Budget::of(request, self.record.branch(), &self.outfit.partner.model)
    }
}
