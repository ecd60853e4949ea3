//! Random chats, each grown turn by turn and compressed as the engine does it.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::chat::entry::{Answer, Message, ToolCall, ToolResult};
use crate::chat::provider::{Kind, ModelRef, Name};
use crate::chat::{Blobs, Id};
use crate::context::builder::{Builder, Inputs};
use crate::model::provider::request::{Request, Thinking, Tool, Turn};
use crate::model::provider::{Capabilities, dialect};
use crate::settings::Parameters;

/// The newest message is always sent whole, and half of these windows is kept for the answer.
const LONGEST_MESSAGE: usize = 300;

/// Sizes are in thousandths of the window.
#[derive(Debug, Clone)]
enum Event {
    Exchange { answer: usize, message: usize },
    Round { results: Vec<usize> },
}

struct Chat {
    branch: Vec<Entry>,
    kind: Kind,
    window: u32,
}

impl Chat {
    fn text(&self, size: usize) -> String {
        "word ".repeat(1 + size * self.window as usize * 4 / 5 / 1000)
    }

    fn push(&mut self, body: Body) {
        self.branch.push(Entry::new(None, body));
    }

    fn add(&mut self, event: &Event) {
        match event {
            Event::Exchange { answer, message } => {
                self.push(Body::Answer(Answer { text: self.text(*answer), ..Answer::default() }));
                self.push(Body::User(Message { text: self.text(*message), ..Message::default() }));
            }
            Event::Round { results } => {
                let id = |index| format!("call_{}_{index}", self.branch.len());
                let calls: Vec<_> = (0..results.len())
                    .map(|index| ToolCall { id: id(index), name: "look".into(), arguments: "{}".into() })
                    .collect();
                self.push(Body::Answer(Answer { calls: calls.clone(), ..Answer::default() }));
                for (call, size) in calls.into_iter().zip(results) {
                    self.push(Body::ToolResult(ToolResult {
                        call: call.id,
                        name: call.name,
                        text: self.text(*size),
                        ..ToolResult::default()
                    }));
                }
            }
        }
    }

    /// The request, its budget, and where the planner would cut.
    fn plan(&self) -> (Request, Budget, Option<usize>) {
        let (model, parameters) =
            (ModelRef { provider: Name("main".into()), model: "m".into() }, Parameters::default());
        let inputs = Inputs {
            chat: Id::derived("chat"),
            model: &model,
            kind: self.kind,
            capabilities: Capabilities { context_window: self.window, tools: true, ..Capabilities::default() },
            parameters: &parameters,
            briefing: Default::default(),
            output_cap: None,
            is_simplified: false,
            sequel_to: None,
            scope: None,
            blobs: &Blobs::default(),
            tools: vec![Tool {
                name: "look".into(),
                description: self.text(20),
                parameters: serde_json::json!({ "type": "object" }),
            }],
            thinking: Thinking::Default,
            ask_for_usage: true,
        };
        let builder = Builder::new(&self.branch, inputs);
        let request = builder.request();
        let budget = Budget::of(&request, &self.branch, &model);
        (request, budget, cut(&self.branch, |at| builder.tokens(at), budget, Pressure::of(budget)))
    }

    /// With a report far longer than was asked for, or with the last resort. Returns the requests for it.
    fn compress(&mut self, reports_work: bool) -> Vec<Request> {
        let (like, budget, Some(cut)) = self.plan() else { return Vec::new() };
        let report = ["Goal", "Progress", "Decisions", "Facts", "Next steps"]
            .map(|heading| format!("## {heading}\n{}\n", self.text(60)))
            .concat();
        let mut summary = Summary::new(&self.branch, cut);
        let requests = Vec::from_iter(std::iter::from_fn(|| {
            summary.next_request(&like, budget).inspect(|_| summary.report = Some(report.clone()))
        }));
        if reports_work {
            self.push(Body::Report(fold(&self.branch, cut, report)));
        } else if Pressure::of(budget) == Pressure::Overflow {
            self.push(Body::Notice(trim(&self.branch, cut)));
        }
        requests
    }
}

fn check(request: &Request, kind: Kind) {
    let budget = Budget::of(request, &[], &ModelRef { provider: Name("main".into()), model: String::new() });
    assert!(budget.total <= budget.usable, "{budget:?}");
    assert!(matches!(request.turns[0], Turn::User(_)) && !matches!(request.turns.last(), Some(Turn::Assistant(_))));
    for pair in request.turns.windows(2) {
        let calls = if let Turn::Assistant(reply) = &pair[0] { reply.calls.as_slice() } else { &[] };
        let outputs = if let Turn::Results(outputs) = &pair[1] { outputs.as_slice() } else { &[] };
        assert!(calls.iter().map(|call| &call.id).eq(outputs.iter().map(|output| &output.call)));
    }
    let body = dialect::body(kind, request).unwrap().to_string();
    assert!(body.matches(r#""role":"system""#).count() <= 1);
}

fn any_event() -> impl Strategy<Value = Event> {
    let size = |most: usize| prop_oneof![4 => 0..20_usize, 1 => 0..most];
    prop_oneof![
        (size(900), size(LONGEST_MESSAGE)).prop_map(|(answer, message)| Event::Exchange { answer, message }),
        prop::collection::vec(size(1500), 1..4).prop_map(|results| Event::Round { results }),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_request_fits_and_is_well_formed(
        events in prop::collection::vec((any_event(), prop::bool::weighted(0.8)), 1..30),
        first in 0..LONGEST_MESSAGE,
        window in prop::sample::select(vec![2_048, 4_096, 8_192, 16_384]),
        kind in prop::sample::select(Kind::ALL.to_vec()),
    ) {
        let mut chat = Chat { branch: Vec::new(), kind, window };
        chat.push(Body::User(Message { text: chat.text(first), ..Message::default() }));
        for (event, reports_work) in &events {
            chat.add(event);
            chat.compress(*reports_work).iter().for_each(|request| check(request, kind));
            check(&chat.plan().0, kind);
        }
    }
}
