//! One request and its streamed response, which is saved as it arrives.

use std::time::Duration;

use futures::StreamExt;
use tokio::time::{Instant, MissedTickBehavior};
use tokio_util::sync::CancellationToken;

use super::record::Record;
use super::{Event, Phase};
use crate::chat::entry::{Answer, Body, End, Opaque, Usage};
use crate::chat::{Blobs, Entry, Id, branch};
use crate::context::sequel::Seam;
use crate::engine::Error;
use crate::engine::providers::Connection;
use crate::model::provider::request::Request;
use crate::model::provider::{Cause, Failure, Finish, Piece};

/// A crash loses no more of an answer than this.
const SAVE_INTERVAL: Duration = Duration::from_millis(400);

pub(crate) struct Exchanged {
    /// Stored, unless it is empty. Of a sequel it is only the new part.
    pub answer: Answer,
    pub failure: Option<Failure>,
}

struct Exchange<'a> {
    record: &'a mut Record,
    answer: Answer,
    /// Made when the first content arrives.
    entry: Option<Entry>,
    is_saved: bool,
    sequel: Option<Sequel>,
}

/// The answer is a new version of one that was cut off, and begins with its text.
struct Sequel {
    cut: Id<Entry>,
    old: Answer,
    seam: Seam,
}

/// Fails only if the store does.
pub(super) async fn run(
    record: &mut Record,
    partner: &Connection,
    request: Request,
    estimate: usize,
    sequel_to: Option<Id<Entry>>,
    stop: &CancellationToken,
) -> Result<Exchanged, Error> {
    let (began, mut pieces) = (Instant::now(), partner.endpoint.stream(&request));
    drop(request);
    let arts = branch::art_count(record.branch());
    let answer = Answer {
        model: Some(partner.model.clone()),
        estimate: Some(estimate),
        arts,
        end: End::Streaming,
        ..Answer::default()
    };
    let sequel = record.branch().iter().rev().find_map(|entry| match &entry.body {
        Body::Answer(old) if Some(entry.id) == sequel_to => {
            Some(Sequel { cut: entry.id, old: old.clone(), seam: Seam::new(&old.text) })
        }
        _ => None,
    });
    let mut exchange = Exchange { record, answer, entry: None, is_saved: true, sequel };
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

    exchange.answer.seconds = Some(began.elapsed().as_secs_f32());
    let answer = exchange.finish().await?;
    saved.map(|()| Exchanged { answer, failure })
}

impl Exchange<'_> {
    fn take(&mut self, piece: Piece, partner: &Connection) {
        // Thoughts alone are no reason to replace an answer.
        let is_content = matches!(piece, Piece::Text(_) | Piece::Call(_));
        if self.entry.is_none() && (is_content || matches!(piece, Piece::Thinking(_)) && self.sequel.is_none()) {
            self.begin();
        }
        self.is_saved = false;

        let Self { record, answer, sequel, .. } = self;
        match piece {
            Piece::Text(text) => {
                let text = if let Some(sequel) = sequel { sequel.seam.push(text) } else { text };
                answer.text.push_str(&text);
                record.emit(Event::Text(text));
            }
            Piece::Thinking(text) if sequel.is_some() => answer.thinking.push_str(&text),
            Piece::TextWasThinking if let Some(sequel) = sequel => {
                answer.thinking += &(std::mem::take(&mut answer.text) + &sequel.seam.finish());
                sequel.seam = Seam::new(&sequel.old.text);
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
            Piece::Cost(cost) => answer.cost = Some(cost),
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

    fn begin(&mut self) {
        let Some(cut) = self.sequel.as_ref().map(|sequel| sequel.cut) else {
            let entry = self.entry.insert(self.record.next(Body::Answer(self.answer.clone())));
            return self.record.emit(Event::Added(entry.clone().into()));
        };
        self.record.go_back_before(cut);
        let entry = self.entry.insert(self.record.next(Body::Answer(self.whole())));
        self.record.emit(Event::Continued(cut, entry.clone().into()));
    }

    /// With all that it goes on from.
    fn whole(&self) -> Answer {
        let new = self.answer.clone();
        let Some(Sequel { old, .. }) = &self.sequel else { return new };
        let earlier_output = old.usage.map_or(0, |usage| usage.output_tokens);
        Answer {
            text: old.text.clone() + &new.text,
            thinking: [old.thinking.as_str(), &new.thinking].join("\n\n").trim().into(),
            // It describes only the new part.
            opaque: None,
            usage: new.usage.map(|usage| Usage { output_tokens: usage.output_tokens + earlier_output, ..usage }),
            seconds: new.seconds.map(|seconds| seconds + old.seconds.unwrap_or(0.0)),
            cost: old.cost.into_iter().chain(new.cost).reduce(|sum, cost| sum + cost),
            ..new
        }
    }

    fn snapshot(&self) -> Option<Entry> {
        self.entry.as_ref().map(|entry| Entry { body: Body::Answer(self.whole()), ..entry.clone() })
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
        if let Some(held) = self.sequel.as_mut().map(|sequel| sequel.seam.finish()).filter(|held| !held.is_empty()) {
            self.answer.text += &held;
            self.record.emit(Event::Text(held));
        }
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
