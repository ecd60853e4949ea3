//! A model server on loopback that answers from a script and remembers what it was asked.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, Method, Response, Uri};
use futures::StreamExt;
use futures::channel::mpsc;
use serde_json::{Value, json};

pub(crate) struct Provider {
    pub url: String,
    state: Arc<Mutex<Record>>,
    _runtime: tokio::runtime::Runtime,
}

#[derive(Default)]
pub(crate) struct Record {
    pub script: VecDeque<Reply>,
    pub models: Vec<String>,
    /// Answers the requests for a handover report, which then leave the script alone.
    pub report: Option<Reply>,
    /// The bodies of the chat requests.
    pub requests: Vec<Value>,
    pub headers: HeaderMap,
    /// Of all requests.
    pub paths: Vec<String>,
    /// The responses that are held open, oldest first.
    open: Vec<mpsc::UnboundedSender<String>>,
}

#[derive(Clone)]
pub(crate) struct Reply {
    status: u16,
    retry_after: Option<u32>,
    body: String,
    stays_open: bool,
}

impl Reply {
    pub(crate) fn raw(body: impl Into<String>) -> Self {
        Self { status: 200, retry_after: None, body: body.into(), stays_open: false }
    }

    pub(crate) fn events(events: &[Value]) -> Self {
        Self::raw(events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>())
    }

    pub(crate) fn deltas(deltas: &[Value], finish: &str) -> Self {
        Self::raw(deltas.iter().map(chunk).chain([ending(finish)]).collect::<String>())
    }

    pub(crate) fn say(text: &str) -> Self {
        Self::deltas(&[json!({ "content": text })], "stop")
    }

    pub(crate) fn call(name: &str, arguments: Value) -> Self {
        let call =
            json!({ "index": 0, "id": "call_1", "function": { "name": name, "arguments": arguments.to_string() } });
        Self::deltas(&[json!({ "tool_calls": [call] })], "tool_calls")
    }

    /// With all five sections.
    pub(crate) fn report(facts: &str) -> Self {
        Self::say(&format!(
            "## Goal\nAs asked.\n## Progress\nSome is done.\n## Decisions\nNone.\n## Facts\n{facts}\n## Next steps\nGo on."
        ))
    }

    /// As from a server that does not count tokens, so that the estimate stands.
    pub(crate) fn uncounted(self) -> Self {
        Self { body: self.body.replace("\"usage\"", "\"other\""), ..self }
    }

    /// Goes on with [`Provider::say_more`] and [`Provider::finish`].
    pub(crate) fn begin(text: &str) -> Self {
        Self { stays_open: true, ..Self::raw(chunk(&json!({ "content": text }))) }
    }

    pub(crate) fn cut_after(text: &str) -> Self {
        Self { stays_open: false, ..Self::begin(text) }
    }

    pub(crate) fn refuse(status: u16, message: &str) -> Self {
        Self { status, ..Self::raw(json!({ "error": { "message": message } }).to_string()) }
    }

    pub(crate) fn limit(seconds: u32) -> Self {
        Self { retry_after: Some(seconds), ..Self::refuse(429, "Slow down") }
    }
}

impl Provider {
    /// The last reply is repeated.
    pub(crate) fn start(script: impl IntoIterator<Item = Reply>) -> Self {
        let state = Arc::new(Mutex::new(Record {
            script: script.into_iter().collect(),
            models: vec!["m".into()],
            ..Record::default()
        }));
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let router = axum::Router::new()
            .fallback(answer)
            .layer(axum::extract::DefaultBodyLimit::disable())
            .with_state(state.clone());
        runtime.spawn(axum::serve(listener, router).into_future());
        Self { url, state, _runtime: runtime }
    }

    pub(crate) fn record(&self) -> MutexGuard<'_, Record> {
        self.state.lock().unwrap()
    }

    pub(crate) fn requests(&self) -> Vec<Value> {
        self.record().requests.clone()
    }

    pub(crate) fn script(&self, script: impl IntoIterator<Item = Reply>) {
        self.record().script = script.into_iter().collect();
    }

    /// The messages of the last request, as JSON.
    pub(crate) fn last_sent(&self) -> String {
        self.record().requests.last().unwrap()["messages"].to_string()
    }

    /// The tools of the last request.
    pub(crate) fn last_tools(&self) -> Vec<String> {
        let tools = self.record().requests.last().unwrap()["tools"].as_array().cloned().unwrap_or_default();
        tools.iter().map(|tool| tool["function"]["name"].as_str().unwrap().to_owned()).collect()
    }

    pub(crate) fn send(&self, response: usize, delta: &Value) {
        self.record().open[response].unbounded_send(chunk(delta)).unwrap();
    }

    pub(crate) fn say_more(&self, response: usize, text: &str) {
        self.send(response, &json!({ "content": text }));
    }

    pub(crate) fn finish(&self, response: usize) {
        let sender = &self.record().open[response];
        sender.unbounded_send(ending("stop")).unwrap();
        sender.close_channel();
    }

    pub(crate) fn is_open(&self, response: usize) -> bool {
        self.record().open.get(response).is_some_and(|sender| !sender.is_closed())
    }
}

fn chunk(delta: &Value) -> String {
    format!("data: {}\n\n", json!({ "choices": [{ "delta": delta }] }))
}

fn ending(finish: &str) -> String {
    let usage = json!({ "prompt_tokens": 1200, "completion_tokens": 34 });
    format!(
        "data: {}\n\ndata: [DONE]\n\n",
        json!({ "choices": [{ "delta": {}, "finish_reason": finish }], "usage": usage })
    )
}

async fn answer(
    State(state): State<Arc<Mutex<Record>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response<Body> {
    let mut record = state.lock().unwrap();
    record.paths.push(uri.path().into());
    let reply = if method == Method::POST && uri.path() != "/api/show" {
        record.requests.push(serde_json::from_slice(&body).unwrap());
        record.headers = headers;
        let asks_for_report = record.requests.last().is_some_and(|request| {
            request["messages"][0]["content"]
                .as_str()
                .is_some_and(|system| system.starts_with("You write the handover report"))
        });
        if let Some(report) = record.report.clone().filter(|_| asks_for_report) {
            report
        } else if record.script.len() > 1 {
            record.script.pop_front().unwrap()
        } else {
            record.script[0].clone()
        }
    } else if uri.path() == "/v1/models" {
        Reply::raw(
            json!({ "data": record.models.iter().map(|id| json!({ "id": id })).collect::<Vec<_>>() }).to_string(),
        )
    } else {
        Reply::refuse(404, "no such path")
    };

    let (sender, pieces) = mpsc::unbounded();
    sender.unbounded_send(reply.body).unwrap();
    record.open.extend(reply.stays_open.then_some(sender));
    let response = reply
        .retry_after
        .into_iter()
        .fold(Response::builder(), |response, seconds| response.header("Retry-After", seconds));
    response.status(reply.status).body(Body::from_stream(pieces.map(Ok::<_, Infallible>))).unwrap()
}
