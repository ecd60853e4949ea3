//! What the tests of this module share.

use std::fmt::Display;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use futures::StreamExt;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::task::AbortOnDropHandle;

use super::stream::Patience;
use super::{Capabilities, Cause, Failure, Finish, Kind, Piece, Stated, dialect, stream};
use crate::chat::entry::{Outcome, ToolCall, Usage};
use crate::chat::media::ImageFormat;
use crate::model::provider::request::{Image, Part, Reply, Request, Thinking, Tool, ToolOutput, Turn};

/// The sum of a stream.
#[derive(Debug, Default)]
pub(crate) struct Heard {
    pub text: String,
    pub thinking: String,
    pub calls: Vec<ToolCall>,
    pub opaque: Option<Value>,
    pub usage: Option<(u64, u64)>,
    pub end: Option<Result<Finish, Failure>>,
}

impl FromIterator<Result<Piece, Failure>> for Heard {
    fn from_iter<I: IntoIterator<Item = Result<Piece, Failure>>>(pieces: I) -> Self {
        let mut heard = Self::default();
        for piece in pieces {
            assert_eq!(heard.end, None, "{piece:?} came after the end");
            match piece {
                Ok(Piece::Text(text)) => heard.text += &text,
                Ok(Piece::Thinking(text)) => heard.thinking += &text,
                Ok(Piece::Reading(_) | Piece::Speed(_) | Piece::Cost(_)) => {}
                Ok(Piece::TextWasThinking) => heard.thinking += &std::mem::take(&mut heard.text),
                Ok(Piece::Call(call)) => heard.calls.push(call),
                Ok(Piece::Opaque(opaque)) => assert_eq!(heard.opaque.replace(opaque), None),
                Ok(Piece::Usage(Usage { input_tokens, output_tokens })) => {
                    assert_eq!(heard.usage.replace((input_tokens, output_tokens)), None);
                }
                Ok(Piece::Finish(finish)) => heard.end = Some(Ok(finish)),
                Err(failure) => heard.end = Some(Err(failure)),
            }
        }
        heard
    }
}

impl Heard {
    pub(crate) fn cause(&self) -> Option<&Cause> {
        Some(&self.end.as_ref()?.as_ref().err()?.cause)
    }

    pub(crate) fn reply(self) -> Reply {
        Reply { text: self.text, thinking: self.thinking, calls: self.calls, opaque: self.opaque }
    }
}

/// Decodes a response that arrives one byte at a time.
pub(crate) async fn hear(kind: Kind, body: &str) -> Heard {
    let bytes: Vec<_> = body.bytes().map(|byte| Ok(Bytes::from(vec![byte]))).collect();
    let pieces = stream::pieces(futures::stream::iter(bytes), dialect::decoder(kind), Patience::with(kind), "".into());
    pieces.collect::<Vec<_>>().await.into_iter().collect()
}

pub(crate) fn sse(events: impl IntoIterator<Item = Value>) -> String {
    events.into_iter().map(|event| format!("data: {event}\n\n")).collect()
}

pub(crate) fn call(id: &str, name: &str, arguments: &str) -> ToolCall {
    ToolCall { id: id.into(), name: name.into(), arguments: arguments.into() }
}

/// In base64, its data is `cG5n`.
pub(crate) fn image() -> Image {
    Image { format: ImageFormat::Png, data: Bytes::from_static(b"png") }
}

/// A request in the making, for a model that is known only by its name.
pub(crate) struct Asking {
    kind: Kind,
    pub request: Request,
}

pub(crate) fn ask(kind: Kind, model: &str) -> Asking {
    let request = Request {
        model: model.into(),
        capabilities: Capabilities::resolve(kind, model, Stated::default(), Stated::default()),
        system: "Be brief.".into(),
        turns: vec![Turn::User(vec![Part::Text("Hi".into())])],
        ..Request::default()
    };
    Asking { kind, request }
}

impl Asking {
    pub(crate) fn with(mut self, change: impl FnOnce(&mut Request)) -> Self {
        change(&mut self.request);
        self
    }

    pub(crate) fn thinking(self, thinking: Thinking) -> Self {
        self.with(|request| request.thinking = thinking)
    }

    /// Adds an image and a PDF, whose data is `cGRm` in base64.
    pub(crate) fn media(self) -> Self {
        let parts =
            vec![Part::Image(image()), Part::Pdf { name: "a.pdf".into(), data: Bytes::from_static(b"pdf"), pages: 1 }];
        self.with(|request| request.turns = vec![Turn::User(parts)])
    }

    pub(crate) fn tool(self, parameters: Value) -> Self {
        self.with(|request| {
            request.tools = vec![Tool { name: "look".into(), description: "Looks.".into(), parameters }]
        })
    }

    /// Adds a reply, and to each of its calls a result with these images.
    pub(crate) fn round(mut self, reply: Reply, images: &[Image]) -> Self {
        let result = |call: &ToolCall| ToolOutput {
            call: call.id.clone(),
            name: call.name.clone(),
            outcome: Outcome::Ok,
            text: "Seen.".into(),
            images: images.to_vec(),
        };
        let results = reply.calls.iter().map(result).collect();
        self.request.turns.extend([Turn::Assistant(reply), Turn::Results(results)]);
        self.tool(json!({"type": "object"}))
    }

    /// Adds a round that another model wrote.
    pub(crate) fn foreign_round(self, ids: &[&str], images: &[Image]) -> Self {
        self.round(Reply { calls: ids.iter().map(|id| call(id, "look", "{}")).collect(), ..Reply::default() }, images)
    }

    pub(crate) fn body(&self) -> Value {
        dialect::body(self.kind, &self.request).unwrap()
    }
}

/// Answers a request with the first response whose pattern is in its request line, or else with 404.
pub(crate) struct TestServer {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
    _task: AbortOnDropHandle<()>,
}

impl TestServer {
    pub(crate) async fn start(routes: impl IntoIterator<Item = (&'static str, String)>) -> Self {
        let routes = Vec::from_iter(routes);
        let (listener, url) = listen().await;
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let log = requests.clone();
        let task = tokio::spawn(async move {
            loop {
                let (mut socket, head) = accept(&listener).await;
                let route = routes.iter().find(|(pattern, _)| head.lines().next().unwrap().contains(pattern));
                let response = route.map_or(respond("404 Not Found", ""), |(_, response)| response.clone());
                log.lock().unwrap().push(head);
                // A client that has read enough hangs up.
                let _ = socket.write_all(response.as_bytes()).await;
            }
        });
        Self { url, requests, _task: AbortOnDropHandle::new(task) }
    }

    /// The request line and the headers of each.
    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

pub(crate) async fn listen() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

/// Reads one request, and returns its head.
pub(crate) async fn accept(listener: &TcpListener) -> (BufReader<TcpStream>, String) {
    let mut socket = BufReader::new(listener.accept().await.unwrap().0);
    let mut head = String::new();
    while socket.read_line(&mut head).await.unwrap() > "\r\n".len() {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    socket.read_exact(&mut vec![0; length.unwrap_or(0)]).await.unwrap();
    (socket, head)
}

/// `head` is the status, and any headers after it.
pub(crate) fn respond(head: &str, body: impl Display) -> String {
    format!("HTTP/1.1 {head}\r\nconnection: close\r\n\r\n{body}")
}

pub(crate) fn ok(body: impl Display) -> String {
    respond("200 OK", body)
}
