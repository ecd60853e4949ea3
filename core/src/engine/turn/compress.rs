//! Makes room in the context window: by pruning, by a report, and as the last resort by leaving the oldest turns out.

use futures::StreamExt;

use super::{Event, Phase, Turn};
use crate::chat::entry::{Body, Flaw, Notice};
use crate::context::compression::{self, Pressure, Reach, Summary, Verbatim};
use crate::context::recovery::{Approach, Step, Trouble};
use crate::engine::Error;
use crate::model::provider::request::Request;
use crate::model::provider::{Finish, Piece};

/// After a useless report, the next try waits for this many entries unless the request no longer fits.
const ENTRIES_BETWEEN_TRIES: usize = 6;

/// Why there is no report.
enum Setback {
    /// The turn goes on without one.
    Flawed(Flaw),
    Failed(Error),
}

impl Turn<'_> {
    /// `at_least` makes it act whatever the estimate says. Returns whether there was anything to try.
    pub(super) async fn make_room(&mut self, at_least: Pressure) -> Result<bool, Error> {
        let Some((cut, _)) = self.plan_cut(at_least) else { return Ok(false) };
        if self.should_prune(cut) {
            self.record.add(Notice::Pruned { kept_from: self.record.branch()[cut].id }).await?;
        }
        let Some((cut, pressure)) = self.plan_cut(at_least) else { return Ok(true) };
        let mut recent = self.record.branch().iter().rev().take(ENTRIES_BETWEEN_TRIES);
        if pressure == Pressure::Due
            && recent.any(|entry| matches!(entry.body, Body::Notice(Notice::CompressionFailed(_))))
        {
            return Ok(false);
        }

        // What the last resort has left out gets another chance to be in a report.
        let from_end = self.record.branch().len() - cut;
        if Verbatim::of(self.record.branch()).is_trimmed {
            self.record.load_branch(Reach::UNREPORTED).await?;
        }
        let cut = self.record.branch().len() - from_end;
        match self.controls.unless_stopped(self.summarize(cut)).await? {
            Ok(text) => self.record.add(Body::Report(compression::fold(self.record.branch(), cut, text))).await?,
            Err(Setback::Failed(error)) => return Err(error),
            Err(Setback::Flawed(flaw)) => {
                self.record.add(Notice::CompressionFailed(flaw)).await?;
                if matches!(pressure, Pressure::Overflow | Pressure::Refused) {
                    self.record.add(compression::trim(self.record.branch(), cut)).await?;
                }
            }
        }
        Ok(true)
    }

    /// Pictures and files of earlier messages are the first to go when the provider finds a request too long.
    pub(super) async fn drop_older_media(&mut self) -> Result<(), Error> {
        if self.builder().has_earlier_media() {
            self.record.add(Notice::MediaDropped).await?;
        }
        Ok(())
    }

    fn plan_cut(&self, at_least: Pressure) -> Option<(usize, Pressure)> {
        let builder = self.builder();
        let budget = self.budget_of(&builder.request());
        let pressure = Pressure::of(budget).max(at_least);
        let cut = compression::cut(self.record.branch(), |at| budget.corrected(builder.tokens(at)), budget, pressure)?;
        Some((cut, pressure))
    }

    fn should_prune(&self, cut: usize) -> bool {
        let builder = self.builder();
        self.record.settings().parameters.prune_tool_results
            && compression::is_worth_pruning(self.record.branch(), |at| builder.tokens(at), cut)
    }

    /// Changes nothing, so it can be dropped at any point.
    async fn summarize(&self, cut: usize) -> Result<String, Setback> {
        let like = self.builder().request();
        let (budget, mut summary) = (self.budget_of(&like), Summary::new(self.record.branch(), cut));
        loop {
            let percent = summary.percent();
            let Some(request) = summary.next_request(&like, budget) else {
                return summary.report.ok_or(Setback::Flawed(Flaw::Empty));
            };
            let text = self.complete(request, percent).await?;
            summary.report = Some(compression::validate(&text).map_err(Setback::Flawed)?);
        }
    }

    async fn complete(&self, mut request: Request, percent: u8) -> Result<String, Setback> {
        let mut approach = Approach::for_report(&request);
        loop {
            self.record.emit(Event::Phase(Phase::Compressing { percent }));
            (request.thinking, request.ask_for_usage) = (approach.thinking(None), approach.ask_for_usage);
            request.max_output_tokens = approach.output_cap.into_iter().chain(request.max_output_tokens).min();
            let (mut pieces, mut text) = (self.outfit.partner.endpoint.stream(&request), String::new());
            let failure = loop {
                match pieces.next().await {
                    Some(Ok(Piece::Text(piece))) => text.push_str(&piece),
                    Some(Ok(Piece::TextWasThinking)) => text.clear(),
                    Some(Ok(Piece::Usage(usage))) => self.record.emit(Event::ReportUsage(usage)),
                    Some(Ok(Piece::Finish(Finish::OutputLimit | Finish::Refused))) => {
                        return Err(Setback::Flawed(Flaw::CutShort));
                    }
                    Some(Ok(_)) => {}
                    Some(Err(failure)) => break failure,
                    None => return Ok(text),
                }
            };
            match approach.next(Trouble::Failed(&failure.cause)) {
                Step::Wait(wait) => self.wait(wait).await.map_err(Setback::Failed)?,
                Step::Resend(_) => {}
                // Nothing is left out of a chat only because its provider is away or wants a key.
                _ if !failure.cause.is_about_the_request() => return Err(Setback::Failed(failure.into())),
                Step::Compress | Step::GiveUp(_) => {
                    tracing::warn!("the summarize request, with 1 system message, failed: {:?}", failure.cause);
                    return Err(Setback::Flawed(Flaw::Request(failure.message)));
                }
            }
        }
    }
}
