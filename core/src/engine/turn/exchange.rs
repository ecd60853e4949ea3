//! One request and its streamed response, which is saved as it arrives.

use std::time::Duration;

use futures::StreamExt;
use tokio::time::{Instant, MissedTickBehavior};
use tokio_util::sync::CancellationToken;

use super::record::Record;
use super::{Event, Phase};
use crate::chat::entry::{Answer, Body, End, Opaque};
use crate::chat::{Blobs, Entry, branch};
use crate::engine::Error;
use crate::engine::providers::Connection;
use crate::model::provider::request::Request;
use crate::model::provider::{Cause, Failure, Finish, Piece};

/// A crash loses no more of an answer than this.
const SAVE_INTERVAL: Duration = Duration::from_millis(400);

pub(crate) struct Exchanged {
    /// Stored, unless it is empty.
    pub answer: Answer,
    pub failure: Option<Failure>,
}

struct Exchange<'a> {
    record: &'a mut Record,
    answer: Answer,
    /// Made when the first content arrives.
    entry: Option<Entry>,
    is_saved: bool,
}

/// Fails only if the store does.
pub(super) async fn run(
    record: &mut Record,
    partner: &Connection,
    request: Request,
    estimate: usize,
    stop: &CancellationToken,
) -> Result<Exchanged, Error> {
    let mut pieces = partner.endpoint.stream(&request);
    drop(request);
    let arts = branch::art_count(record.branch());
    let answer = Answer {
        model: Some(partner.model.clone()),
        estimate: Some(estimate),
        arts,
        end: End::Streaming,
        ..Answer::default()
    };
    let mut exchange = Exchange { record, answer, entry: None, is_saved: true };
    let mut ticks = tokio::time::interval_at(Instant::now() + SAVE_INTERVAL, SAVE_INTERVAL);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);

    let (mut failure, mut saved) = (None, Ok(()));
    while exchange.answer.end == End::Streaming {
        tokio::select! {
            biased;
            () = stop.cancelled() => exchange.answer.end = End::Stopped,
            _ = ticks.tick() => saved = exchange.save().await,
            piece = pieces.next() => match piece.unwrap_or(Err(Failure { cause: Cause::Cut, message: String::new() })) {
                Ok(piece) => exchange.take(piece, partner),
                Err(error) => failure = Some(error),
            },
        }
        if failure.is_some() || saved.is_err() {
            exchange.answer.end = End::Interrupted;
        }
    }
    drop(pieces);

    let answer = exchange.finish().await?;
    saved.map(|()| Exchanged { answer, failure })
}

impl Exchange<'_> {
    fn take(&mut self, piece: Piece, partner: &Connection) {
        if matches!(piece, Piece::Text(_) | Piece::Thinking(_) | Piece::Call(_)) && self.entry.is_none() {
            let entry = self.record.next(Body::Answer(self.answer.clone()));
            self.record.emit(Event::Added(entry.clone().into()));
            self.entry = Some(entry);
        }
        self.is_saved = false;

        let Self { record, answer, .. } = self;
        match piece {
            Piece::Text(text) => {
                answer.text.push_str(&text);
                record.emit(Event::Text(text));
            }
            Piece::Thinking(text) => {
                answer.thinking.push_str(&text);
                record.emit(Event::Thinking(text));
            }
            Piece::TextWasThinking => {
                answer.thinking += &std::mem::take(&mut answer.text);
                record.emit(Event::TextWasThinking);
            }
            Piece::Reading(percent) => record.emit(Event::Phase(Phase::Reading { percent })),
            Piece::Speed(speed) => answer.tokens_per_second = Some(speed),
            Piece::Call(call) => answer.calls.push(call),
            Piece::Opaque(data) => answer.opaque = Some(Opaque { kind: partner.kind, data }),
            Piece::Usage(usage) => {
                answer.usage = Some(usage);
                record.emit(Event::Usage(usage));
            }
            Piece::Finish(Finish::Complete) => answer.end = End::Complete,
            Piece::Finish(Finish::OutputLimit) => answer.end = End::OutputLimit,
            Piece::Finish(Finish::Refused) => answer.end = End::Refused,
        }
    }

    fn snapshot(&self) -> Option<Entry> {
        self.entry.as_ref().map(|entry| Entry { body: Body::Answer(self.answer.clone()), ..entry.clone() })
    }

    async fn save(&mut self) -> Result<(), Error> {
        if !std::mem::replace(&mut self.is_saved, true)
            && let Some(entry) = self.snapshot()
        {
            self.record.save(entry, Blobs::EMPTY).await?;
        }
        Ok(())
    }

    async fn finish(mut self) -> Result<Answer, Error> {
        if matches!(self.answer.end, End::Stopped | End::Interrupted) {
            // Calls that will not run, and signatures for them, would make later requests fail.
            (self.answer.calls, self.answer.opaque) = (Vec::new(), None);
        }
        if let Some(entry) = self.snapshot() {
            let saved = self.record.save(entry.clone(), Blobs::EMPTY).await;
            self.record.emit(Event::Answered(entry.into()));
            saved?;
        }
        Ok(self.answer)
    }
}
