use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::chat::entry::{Opaque, Talk, ToolResult};
use crate::chat::provider::Name;
use crate::model::provider::request::Turn;

fn model(name: &str) -> ModelRef {
    ModelRef { provider: Name("main".into()), model: name.into() }
}

fn user(text: &str) -> Body {
    Body::User(Message { text: text.into(), ..Message::default() })
}

fn answer(text: &str, calls: &[&str], end: End) -> Body {
    Body::Answer(Answer {
        model: Some(model("m")),
        thinking: "Hmm.".into(),
        text: text.into(),
        calls: calls
            .iter()
            .map(|id| ToolCall { id: (*id).into(), name: "sum".into(), arguments: "{}".into() })
            .collect(),
        opaque: Some(Opaque { kind: Kind::Anthropic, data: "signature".into() }),
        end,
        ..Answer::default()
    })
}

fn result(call: &str) -> Body {
    Body::ToolResult(ToolResult {
        call: call.into(),
        name: "sum".into(),
        outcome: Outcome::Ok,
        text: "4".into(),
        ..ToolResult::default()
    })
}

fn request(bodies: &[Body], model_name: &str, tools: Vec<Tool>) -> Request {
    let branch: Vec<_> = bodies.iter().map(|body| Entry::new(None, body.clone())).collect();
    let inputs = Inputs {
        chat: Id::derived("chat"),
        model: &model(model_name),
        kind: Kind::Anthropic,
        capabilities: Capabilities::default(),
        parameters: &Parameters::default(),
        briefing: Default::default(),
        output_cap: None,
        is_simplified: false,
        sequel_to: None,
        scope: None,
        blobs: &Blobs::default(),
        tools,
        thinking: Thinking::Default,
        ask_for_usage: true,
    };
    Builder::new(&branch, inputs).request()
}

fn with_tools(bodies: &[Body]) -> Request {
    request(bodies, "m", crate::tool::Toolbox::default().offered())
}

fn replies(request: &Request) -> Vec<&Reply> {
    request.turns.iter().filter_map(|turn| if let Turn::Assistant(reply) = turn { Some(reply) } else { None }).collect()
}

#[test]
fn the_model_is_told_when_it_is_heard_and_how_far() {
    let talking = |is_read_aloud, heard_until: Option<&str>| {
        let talk = Talk { is_spoken: true, is_read_aloud, heard_until: heard_until.map(String::from) };
        [Body::User(Message { text: "Why?".into(), talk, ..Message::default() }), answer("So.", &[], End::Complete)]
    };
    let chat = [talking(false, None), talking(true, None), talking(true, Some("one two")), talking(false, Some(""))];
    let told = with_tools(&chat.concat()[..7]).turns.into_iter().filter_map(|turn| {
        let Turn::User(parts) = turn else { return None };
        let has = |note: &str| parts.contains(&Part::Text(note.trim().replace("{words}", "one two")));
        Some([READ_ALOUD, HEARD_UNTIL, READ_SILENTLY, HEARD_NOTHING].map(|note| u8::from(has(note))))
    });
    assert_eq!(Vec::from_iter(told), [[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]);
}

#[test]
fn a_call_that_was_cancelled_gets_an_error_result() {
    let request = with_tools(&[user("Go."), answer("", &["a", "b"], End::Complete), result("a"), user("Again.")]);
    let Turn::Results(outputs) = &request.turns[2] else { panic!("{request:?}") };
    assert_eq!(outputs.iter().map(|output| output.outcome).collect::<Vec<_>>(), [Outcome::Ok, Outcome::Error]);
}

#[test]
fn reasoning_goes_back_only_to_its_own_model() {
    let chat = [user("Go."), answer("Yes.", &[], End::Complete), user("More.")];
    assert!(replies(&with_tools(&chat))[0].opaque.is_some());
    assert_eq!(replies(&request(&chat, "other", Vec::new())), [&Reply { text: "Yes.".into(), ..Reply::default() }]);
}

#[test]
fn reasoning_that_was_refused_once_is_never_sent_again() {
    let yes = answer("Yes.", &[], End::Complete);
    let request =
        with_tools(&[user("1"), yes.clone(), user("2"), Body::Notice(Notice::ReasoningDropped), yes, user("3")]);
    assert_eq!(replies(&request).iter().map(|reply| reply.opaque.is_some()).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_retry_replaces_the_answer_that_broke_off_and_a_stopped_one_stays() {
    let texts =
        |bodies: &[Body]| replies(&with_tools(bodies)).iter().map(|reply| reply.text.clone()).collect::<Vec<_>>();
    let half = |end| answer("Half", &[], end);
    assert!(texts(&[user("Go."), half(End::Interrupted)]).is_empty());
    assert_eq!(
        texts(&[user("Go."), half(End::Interrupted), answer("Whole", &[], End::Complete), user("Ok.")]),
        ["Whole"]
    );
    assert_eq!(texts(&[user("Go."), half(End::Stopped), user("No.")]), ["Half"]);
}

#[test]
fn a_new_day_is_told_with_its_message_and_leaves_the_system_prompt_alone() {
    let on = |day| {
        Body::User(Message { text: "Hi".into(), day: Some(jiff::civil::date(2027, 1, day)), ..Message::default() })
    };
    let yes = answer("Yes.", &[], End::Complete);
    let (first, second) = (with_tools(&[on(1)]), with_tools(&[on(1), yes, on(2)]));
    assert!(first.system == second.system && first.system.contains("2027-01-01"));
    assert!(format!("{:?}", second.turns[2]).contains("2027-01-02"));
}

fn any_body() -> impl Strategy<Value = Body> {
    prop::sample::select(vec![
        user("Hi"),
        user(" "),
        answer("Text", &[], End::Complete),
        answer("", &[], End::OutputLimit),
        answer("Half", &[], End::Interrupted),
        answer("", &["a", "b"], End::Complete),
        result("a"),
        result("b"),
        Body::Notice(Notice::ReasoningRetry(Rung::Hint)),
        Body::Notice(Notice::ToolFallback),
    ])
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_branch_gives_turns_that_strict_templates_accept(bodies in prop::collection::vec(any_body(), 0..12), tools: bool) {
        let request = if tools { with_tools(&bodies) } else { request(&bodies, "m", Vec::new()) };
        prop_assert!(matches!(request.turns.first(), Some(Turn::User(_))));
        prop_assert!(!matches!(request.turns.last(), Some(Turn::Assistant(_))));
        for pair in request.turns.windows(2) {
            prop_assert!(match pair {
                [Turn::Assistant(reply), Turn::Results(outputs)] => {
                    tools && reply.calls.iter().map(|call| &call.id).eq(outputs.iter().map(|output| &output.call))
                }
                [Turn::Assistant(reply), Turn::User(_)] => reply.calls.is_empty(),
                [Turn::User(_) | Turn::Results(_), Turn::Assistant(_)] => true,
                _ => false,
            }, "{pair:?}");
        }
    }
}
