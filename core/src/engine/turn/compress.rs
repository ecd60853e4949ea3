//! Makes room in the context window: by pruning, by a report, and as the last resort by leaving the oldest turns out.

use futures::StreamExt;
use tokio_util::sync::CancellationToken;

use super::{Event, Phase, Stopped, Turn};

use crate::chat::entry::{Body, Notice};
use crate::compression::{self, Flaw, Pressure, Summary};
use crate::engine::Error;
use crate::provider::{Failure, Piece};
use crate::recovery::{Approach, Step, Trouble};
use crate::request::{Budget, Request};

/// After a useless report, the next try waits for this many entries unless the request no longer fits.
const ENTRIES_BETWEEN_TRIES: usize = 6;

impl Turn {
    /// `at_least` makes it act whatever the estimate says. Returns whether the request has become smaller.
    pub(super) async fn make_room(
        &mut self,
        at_least: Pressure,
        stop: &CancellationToken,
    ) -> Result<Result<bool, Stopped>, Error> {
        let Some((mut cut, mut pressure)) = self.plan_cut(at_least) else { return Ok(Ok(false)) };
        if self.should_prune(cut) {
            self.record.add(Body::Notice(Notice::Pruned { kept_from: self.record.branch()[cut].id })).await?;
            let Some(planned) = self.plan_cut(at_least) else { return Ok(Ok(true)) };
            (cut, pressure) = planned;
        }
        let recent = self.record.branch().iter().rev().take(ENTRIES_BETWEEN_TRIES);
        if pressure == Pressure::Due
            && recent.into_iter().any(|entry| matches!(entry.body, Body::Notice(Notice::CompressionFailed(_))))
        {
            return Ok(Ok(false));
        }

        let Some(summarized) = stop.run_until_cancelled(self.summarize(cut)).await else { return Ok(Err(Stopped)) };
        let kept_from = self.record.branch()[cut].id;
        match summarized? {
            Ok(text) => self.record.add(Body::Report(compression::fold(self.record.branch(), cut, text))).await?,
            Err(flaw) => {
                self.record.add(Body::Notice(Notice::CompressionFailed(flaw))).await?;
                if !matches!(pressure, Pressure::Overflow | Pressure::Refused) {
                    return Ok(Ok(false));
                }
                self.record.add(Body::Notice(Notice::Trimmed { kept_from })).await?;
            }
        }
        Ok(Ok(true))
    }

    /// Pictures and files of earlier messages are the first to go when the provider finds a request too long.
    pub(super) async fn drop_older_media(&mut self) -> Result<(), Error> {
        let branch = self.record.branch();
        let since = branch.iter().rposition(|entry| entry.body == Body::Notice(Notice::MediaDropped)).unwrap_or(0);
        let newest = branch.iter().rposition(|entry| matches!(entry.body, Body::User(_))).unwrap_or(0);
        let older = branch.get(since.max(compression::Window::of(branch).start)..newest).unwrap_or_default();
        if older.iter().any(|entry| !entry.body.blobs_for_model(self.partner.capabilities).is_empty()) {
            self.record.add(Body::Notice(Notice::MediaDropped)).await?;
        }
        Ok(())
    }

    fn plan_cut(&self, at_least: Pressure) -> Option<(usize, Pressure)> {
        let builder = self.builder();
        let budget = self.budget(&builder.request());
        let pressure = Some(Pressure::of(budget).max(at_least)).filter(|pressure| *pressure != Pressure::None)?;
        compression::cut(self.record.branch(), |at| budget.corrected(builder.tokens(at)), budget, pressure)
            .map(|cut| (cut, pressure))
    }

    fn should_prune(&self, cut: usize) -> bool {
        let builder = self.builder();
        self.record.settings().parameters.prune_tool_results
            && compression::is_worth_pruning(self.record.branch(), |at| builder.tokens(at), cut)
    }

    /// Changes nothing, so it can be dropped at any point.
    async fn summarize(&self, cut: usize) -> Result<Result<String, Flaw>, Error> {
        let like = self.builder().request();
        let budget: Budget = self.budget(&like);
        let mut summary = Summary::new(self.record.branch(), cut);
        loop {
            let percent = summary.percent();
            let Some(request) = summary.next_request(&like, budget) else {
                return Ok(summary.report.ok_or(Flaw::Empty));
            };
            let report = match self.complete(request, percent).await {
                Ok(text) => compression::validate(&text),
                // Nothing is left out of a chat only because its provider is away or wants a key.
                Err(failure) if !failure.cause.is_about_the_request() => return Err(failure.into()),
                Err(failure) => {
                    tracing::warn!("the summarize request, with 1 system message, failed: {:?}", failure.cause);
                    Err(Flaw::Request(failure.message))
                }
            };
            match report {
                Ok(report) => summary.report = Some(report),
                Err(flaw) => return Ok(Err(flaw)),
            }
        }
    }

    async fn complete(&self, mut request: Request, percent: u8) -> Result<String, Failure> {
        let mut approach = Approach::for_report(&request);
        loop {
            self.record.emit(Event::Phase(Phase::Compressing { percent }));
            (request.thinking, request.ask_for_usage) = (approach.thinking(None), approach.ask_for_usage);
            let (mut pieces, mut text) = (self.partner.endpoint.stream(&request), String::new());
            let failure = loop {
                match pieces.next().await {
                    Some(Ok(Piece::Text(piece))) => text.push_str(&piece),
                    Some(Ok(Piece::TextWasThinking)) => text.clear(),
                    Some(Ok(Piece::Usage(usage))) => self.record.emit(Event::ReportUsage(usage)),
                    Some(Ok(_)) => {}
                    Some(Err(failure)) => break failure,
                    None => return Ok(text),
                }
            };
            match approach.next(Trouble::Failed(&failure.cause)) {
                Step::Wait(wait) => self.wait(wait).await,
                Step::Resend(_) => {}
                Step::Compress | Step::GiveUp(_) => return Err(failure),
            }
        }
    }
}
