//! Turns the bytes of a response into [`Piece`]s, and notices when it stalls or breaks off.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use bytes::Bytes;
use futures::stream::{self, BoxStream, Stream, StreamExt};
use tokio::time::timeout;
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead};
use tokio_util::io::StreamReader;

use super::answer::Answer;
use super::dialect::Decoder;
use super::frames::{EVENT_LIMIT, Frame, Frames};
use super::{Cause, Failure, Finish, Kind, Piece, refusal};
use crate::base::http;

/// Several times what the longest answer takes, at one event a token.
const RESPONSE_LIMIT: usize = 256 << 20;

/// How long a server may be silent.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Patience {
    pub before_output: Duration,
    pub during_output: Duration,
    /// Only the usage can still come.
    pub after_finish: Duration,
}

impl Patience {
    pub(crate) fn with(kind: Kind) -> Self {
        let (before, during) = match kind {
            // Its models can reason at length without a sign of life.
            Kind::Openai => (10, 10),
            _ if kind.is_hosted() => (5, 3),
            // A CPU loads the model and reads the prompt in silence, and Ollama holds a call back until it is whole.
            _ => (30, 10),
        };
        Self {
            before_output: Duration::from_mins(before),
            during_output: Duration::from_mins(during),
            after_finish: Duration::from_secs(15),
        }
    }
}

/// `url` is what a failure names if the body is not an API's.
pub(crate) fn pieces(
    body: impl Stream<Item = io::Result<Bytes>> + Send + 'static,
    decoder: Box<dyn Decoder>,
    patience: Patience,
    url: String,
) -> impl Stream<Item = Result<Piece, Failure>> {
    let codec = AnyDelimiterCodec::new_with_max_length(b"\n".to_vec(), Vec::new(), EVENT_LIMIT);
    let reader = Reader {
        lines: FramedRead::new(StreamReader::new(body), codec).boxed(),
        bytes: 0,
        frames: Frames::default(),
        decoder,
        answer: Answer::default(),
        progress: Progress::Nothing,
        patience,
        url,
    };
    stream::unfold(Some(reader), |reader| async {
        let mut reader = reader?;
        Some(match reader.read_line().await {
            Ok(ControlFlow::Continue(pieces)) => (emit(pieces, None), Some(reader)),
            Ok(ControlFlow::Break(finish)) => {
                (emit(reader.answer.conclude(finish, reader.decoder.opaque(finish)), None), None)
            }
            Err(failure) => (emit(reader.answer.break_off(), Some(failure)), None),
        })
    })
    .flatten()
}

fn emit(pieces: Vec<Piece>, failure: Option<Failure>) -> impl Stream<Item = Result<Piece, Failure>> {
    stream::iter(pieces.into_iter().map(Ok).chain(failure.map(Err)))
}

struct Reader {
    lines: BoxStream<'static, Result<Bytes, AnyDelimiterCodecError>>,
    bytes: usize,
    frames: Frames,
    decoder: Box<dyn Decoder>,
    answer: Answer,
    progress: Progress,
    patience: Patience,
    url: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Nothing,
    Events,
    Output,
}

type Step = Result<ControlFlow<Finish, Vec<Piece>>, Failure>;

impl Reader {
    async fn read_line(&mut self) -> Step {
        let patience = match (self.answer.finish, self.progress) {
            (Some(_), _) => self.patience.after_finish,
            (None, Progress::Output) => self.patience.during_output,
            (None, _) => self.patience.before_output,
        };
        match timeout(patience, self.lines.next()).await {
            Ok(Some(Ok(line))) if self.bytes + line.len() > RESPONSE_LIMIT => self.end(Cause::Endless.saying("")),
            Ok(Some(Ok(line))) => {
                self.bytes += line.len() + 1;
                self.take(&String::from_utf8_lossy(&line))
            }
            Ok(Some(Err(AnyDelimiterCodecError::Io(error)))) => self.end(Cause::Cut.saying(http::root_cause(&error))),
            Ok(Some(Err(too_long))) => self.end(Cause::Cut.saying(too_long.to_string())),
            Ok(None) => match self.take("")? {
                ControlFlow::Continue(pieces) if pieces.is_empty() => self.end(Cause::Cut.saying("")),
                step => Ok(step),
            },
            Err(_) => self.end(Cause::Stalled.saying("")),
        }
    }

    fn take(&mut self, line: &str) -> Step {
        match self.frames.read(line) {
            None => {}
            Some(Frame::Event(event)) => {
                refusal::check_event(&event, &self.url)?;
                self.decoder.read(&event, &mut self.answer)?;
                self.progress = self.progress.max(Progress::Events);
            }
            Some(Frame::Done) => return Ok(ControlFlow::Break(self.answer.finish.unwrap_or(Finish::Complete))),
            Some(Frame::Foreign(line)) if self.progress == Progress::Nothing => {
                return Err(Cause::NotAnApi { url: self.url.clone() }.saying(refusal::unless_markup(&line)));
            }
            Some(Frame::Foreign(line)) => return self.end(Cause::Cut.saying(line)),
            Some(Frame::Garbled) => return self.end(Cause::Cut.saying("")),
        }
        if self.answer.is_endless() {
            return Err(Cause::Endless.saying(""));
        }
        let pieces = self.answer.take_ready();
        if !pieces.is_empty() {
            self.progress = Progress::Output;
        }
        Ok(ControlFlow::Continue(pieces))
    }

    /// Nothing more will come, which is a failure only before the finish signal.
    fn end(&self, failure: Failure) -> Step {
        self.answer.finish.map(ControlFlow::Break).ok_or(failure)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::provider::dialect;
    use crate::model::provider::testing::{Heard, hear, sse};

    const KIND: Kind = Kind::OpenaiCompatible;
    const HI: &str = "data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\n\n";
    const STOP: &str = "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\n";

    async fn hear_impatiently(body: impl Stream<Item = io::Result<Bytes>> + Send + 'static) -> Heard {
        let none = Duration::ZERO;
        let patience = Patience { before_output: Duration::from_mins(1), during_output: none, after_finish: none };
        pieces(body, dialect::decoder(KIND), patience, String::new()).collect::<Vec<_>>().await.into_iter().collect()
    }

    #[tokio::test]
    async fn characters_split_across_chunks_stay_whole() {
        let body = sse([json!({"choices": [{"delta": {"content": "Süß 蜂 🐝"}, "finish_reason": "stop"}]})]);
        assert_eq!(hear(KIND, &body).await.text, "Süß 蜂 🐝");
    }

    #[tokio::test]
    async fn every_framing_gives_the_same_answer() {
        for body in [
            format!("\u{feff}: waiting\r\n\r\nevent: chunk\r\nid: 1\r\n{}{STOP}", HI.replace('\n', "\r\n")),
            format!("data: ping\n\n{HI}data: [DONE]"),
            format!("{}\n{}", HI.trim(), STOP.trim()),
            format!("data:{{\"choices\":\ndata: [{{\"delta\":{{\"content\":\"Hi\"}}}}]}}\n\n{STOP}"),
            format!("{:#}", json!({"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]})),
        ] {
            let heard = hear(KIND, &body).await;
            assert_eq!((&*heard.text, heard.end), ("Hi", Some(Ok(Finish::Complete))), "{body}");
        }
    }

    #[tokio::test]
    async fn a_stream_without_its_finish_or_with_a_hole_is_cut() {
        for rest in [String::new(), "data: {\"choi".into(), format!("data: {{\"choi\n\n{STOP}")] {
            let heard = hear(KIND, &format!("{HI}{rest}")).await;
            assert_eq!((&*heard.text, heard.cause()), ("Hi", Some(&Cause::Cut)), "{rest}");
        }
    }

    #[tokio::test]
    async fn a_web_page_is_not_an_api() {
        assert!(matches!(hear(KIND, "<!doctype html>\n<p>Welcome").await.cause(), Some(Cause::NotAnApi { .. })));
    }

    #[tokio::test]
    async fn silence_is_a_stall_only_before_the_finish() {
        let then_silence = |body: String| stream::iter([Ok(body.into())]).chain(stream::pending());
        assert_eq!(hear_impatiently(then_silence(HI.into())).await.cause(), Some(&Cause::Stalled));
        assert_eq!(hear_impatiently(then_silence(format!("{HI}{STOP}"))).await.end, Some(Ok(Finish::Complete)));
    }

    #[tokio::test]
    async fn an_endless_answer_is_ended_with_what_has_come() {
        let words = "word ".repeat(2000);
        let arguments = json!({"tool_calls": [{"index": 0, "function": {"name": "f", "arguments": words}}]});
        for (delta, kept) in [(json!({ "content": words }), 4_010_000), (arguments, 0)] {
            let event = Bytes::from(format!("data: {}\n\n", json!({"choices": [{ "delta": delta }]})));
            let heard = hear_impatiently(stream::repeat(event).map(Ok)).await;
            assert_eq!((heard.cause(), heard.text.len()), (Some(&Cause::Endless), kept));
        }
    }

    #[tokio::test]
    async fn an_endless_line_is_given_up() {
        let endless = stream::repeat(Bytes::from(vec![b'x'; 1 << 20])).map(Ok);
        assert_eq!(hear_impatiently(endless).await.cause(), Some(&Cause::Cut));
    }
}
