use serde_json::{Value, json};

use crate::chat::provider::Kind;
use crate::model::provider::request::{Part, Reply, Thinking, Turn};
use crate::model::provider::testing::{Heard, ask, call, hear, image, sse};
use crate::model::provider::{Cause, Finish};

const GENERIC: Kind = Kind::OpenaiCompatible;

async fn hear_deltas(deltas: impl IntoIterator<Item = Value>, finish: &str) -> Heard {
    let chunks = deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta}]}));
    hear(GENERIC, &sse(chunks.chain([json!({"choices": [{"delta": {}, "finish_reason": finish}]})]))).await
}

fn call_delta(index: Option<u64>, id: &str, name: &str, arguments: &str) -> Value {
    json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]})
}

/// Each case must give `one({"n":1})` and `two({"n":2})`.
async fn check_calls(deltas: &[(Option<u64>, &str, &str, &str)]) {
    let deltas = deltas.iter().map(|&(index, id, name, arguments)| call_delta(index, id, name, arguments));
    let calls = hear_deltas(deltas, "stop").await.calls;
    let found: Vec<_> = calls.iter().map(|call| (&*call.name, &*call.arguments)).collect();
    assert_eq!(found, [("one", r#"{"n":1}"#), ("two", r#"{"n":2}"#)]);
    assert!(calls[0].id != calls[1].id && calls.iter().all(|call| !call.id.is_empty()));
}

#[tokio::test]
async fn usage_is_read_from_a_last_chunk_without_choices() {
    let body = sse([
        json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}], "usage": null}),
        json!({"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}),
    ]);
    let heard = hear(GENERIC, &body).await;
    assert_eq!((heard.usage, heard.end), (Some((7, 2)), Some(Ok(Finish::Complete))));
}

#[tokio::test]
async fn interleaved_calls_are_joined_by_index() {
    let (one, two) = (Some(0), Some(1));
    check_calls(&[
        (one, "a", "one", r#"{"n""#),
        (two, "b", "two", "{"),
        (one, "", "", ":1}"),
        (two, "", "", r#""n":2}"#),
    ])
    .await;
}

#[tokio::test]
async fn calls_that_share_an_index_stay_apart() {
    let at = Some(0);
    check_calls(&[(at, "a", "one", r#"{"n":1}"#), (at, "b", "two", r#"{"n""#), (at, "", "", ":2}")]).await;
    check_calls(&[(at, "a", "one", r#"{"n":1}"#), (at, "a", "two", r#"{"n":2}"#)]).await;
}

#[tokio::test]
async fn calls_without_an_index_stay_apart() {
    check_calls(&[(None, "a", "one", r#"{"n""#), (None, "b", "two", r#"{"n":2}"#), (None, "a", "", ":1}")]).await;
    check_calls(&[(None, "", "one", r#"{"n":1}"#), (None, "", "two", ""), (None, "", "", r#"{"n":2}"#)]).await;
}

#[tokio::test]
async fn a_call_that_is_repeated_runs_once() {
    let delta = call_delta(Some(0), "a", "one", "{}");
    assert_eq!(hear_deltas([delta.clone(), delta], "tool_calls").await.calls, [call("a", "one", "{}")]);
}

#[tokio::test]
async fn only_a_complete_answer_has_calls() {
    for (reason, end, calls) in [
        ("a_new_reason", Ok(Finish::Complete), 1),
        ("length", Ok(Finish::OutputLimit), 0),
        ("content_filter", Ok(Finish::Refused), 0),
        ("insufficient_system_resource", Err(Cause::Overloaded { wait: None }), 0),
    ] {
        let heard = hear_deltas([call_delta(Some(0), "a", "one", "")], reason).await;
        assert_eq!((heard.end.unwrap().map_err(|failure| failure.cause), heard.calls.len()), (end, calls));
    }
}

#[tokio::test]
async fn thinking_is_read_once_from_wherever_the_server_puts_it() {
    for delta in [
        json!({"reasoning": "Hm.", "content": "Hi"}),
        json!({"reasoning_content": "Hm.", "reasoning": "Hm.", "content": "Hi"}),
        json!({"content": "<think>Hm.</think>Hi"}),
        json!({"content": [{"thinking": [{"text": "Hm."}]}, {"text": "Hi"}]}),
    ] {
        let heard = hear_deltas([delta], "stop").await;
        assert_eq!((&*heard.thinking, &*heard.text), ("Hm.", "Hi"));
    }
}

#[tokio::test]
async fn thinking_goes_back_in_the_field_that_it_came_in() {
    for field in ["reasoning", "reasoning_content"] {
        let reply = hear_deltas([json!({field: "Hm."}), call_delta(Some(0), "a", "look", "")], "stop").await.reply();
        let calls = json!([{"id": "a", "type": "function", "function": {"name": "look", "arguments": "{}"}}]);
        assert_eq!(
            ask(GENERIC, "m").round(reply, &[]).body()["messages"][2],
            json!({"role": "assistant", "content": "", "tool_calls": calls, field: "Hm."})
        );
    }
}

#[tokio::test]
async fn reasoning_details_go_back_joined_with_their_signature() {
    let fragments = [
        json!({"type": "reasoning.text", "index": 0, "text": "So ", "signature": ""}),
        json!({"type": "reasoning.text", "index": 0, "text": "then."}),
        json!({"type": "reasoning.text", "index": 0, "signature": "SIG"}),
        json!({"type": "reasoning.encrypted", "index": 0, "data": "A"}),
        json!({"type": "reasoning.encrypted", "index": 0, "data": "B"}),
    ];
    let deltas = fragments.iter().map(|fragment| json!({"reasoning_details": [fragment]}));
    let reply = hear_deltas(deltas.chain([call_delta(Some(0), "a", "look", "")]), "tool_calls").await.reply();
    assert_eq!(
        ask(Kind::Openrouter, "m").round(reply, &[]).body()["messages"][2]["reasoning_details"],
        json!([
            {"type": "reasoning.text", "index": 0, "text": "So then.", "signature": "SIG"},
            fragments[3],
            fragments[4],
        ])
    );
}

#[tokio::test]
async fn an_error_after_the_finish_reason_still_counts() {
    let body = sse([
        json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "length"}]}),
        json!({"choices": [], "error": {"code": 502, "message": "Gone"}}),
    ]);
    assert_eq!(hear(Kind::Openrouter, &body).await.cause(), Some(&Cause::Overloaded { wait: None }));
}

#[test]
fn deepseek_gets_reasoning_content_with_every_turn() {
    let own = Reply { thinking: "Hm.".into(), calls: vec![call("a", "look", "{}")], ..Reply::default() };
    let body = ask(Kind::Deepseek, "deepseek-flash").round(own, &[]).foreign_round(&["b"], &[]).body();
    assert_eq!([2, 4].map(|at| body["messages"][at]["reasoning_content"].as_str()), [Some("Hm."), Some("")]);
}

#[test]
fn nothing_is_sent_that_the_user_did_not_set() {
    let messages = json!([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}]);
    for kind in [GENERIC, Kind::Openrouter, Kind::Deepseek] {
        assert_eq!(ask(kind, "m").body(), json!({"model": "m", "messages": messages, "stream": true}));
    }
    let with_progress = json!({"model": "m", "messages": messages, "stream": true, "return_progress": true});
    assert_eq!(ask(Kind::Llama, "m").body(), with_progress);
}

#[test]
fn later_generations_of_gpt_get_neither_max_tokens_nor_a_temperature() {
    for (model, reasons) in
        [("gpt-4o", false), ("gpt-oss-20b", false), ("o3", true), ("gpt-5.2", true), ("gpt-7", true)]
    {
        let asking =
            ask(GENERIC, model).with(|request| (request.max_output_tokens, request.temperature) = (Some(9), Some(0.5)));
        let sent = ["max_completion_tokens", "max_tokens", "temperature"].map(|name| asking.body().get(name).is_some());
        assert_eq!(sent, [reasons, !reasons, !reasons], "{model}");
    }
}

#[test]
fn each_flavour_has_its_own_words_for_thinking() {
    for (kind, model, thinking, field, expected) in [
        (GENERIC, "m", Thinking::Off, "reasoning_effort", json!("none")),
        (GENERIC, "gpt-5", Thinking::Off, "reasoning_effort", json!("minimal")),
        (Kind::Llama, "m", Thinking::Off, "chat_template_kwargs", json!({"enable_thinking": false})),
        (Kind::Llama, "m", Thinking::Limited(300), "thinking_budget_tokens", json!(300)),
        (Kind::Llama, "gpt-oss-20b", Thinking::Off, "chat_template_kwargs", json!({"reasoning_effort": "low"})),
        (Kind::Openrouter, "m", Thinking::On, "reasoning", json!({"enabled": true})),
        (Kind::Openrouter, "m", Thinking::Limited(300), "reasoning", json!({"effort": "low"})),
        (Kind::Openrouter, "m", Thinking::Off, "reasoning", json!({"effort": "none"})),
        (Kind::Deepseek, "m", Thinking::Limited(300), "reasoning_effort", json!("low")),
        (Kind::Deepseek, "m", Thinking::Off, "thinking", json!({"type": "disabled"})),
    ] {
        assert_eq!(ask(kind, model).thinking(thinking).body()[field], expected, "{kind:?} {model} {thinking:?}");
    }
}

#[test]
fn a_tools_image_follows_all_the_results_in_one_user_message() {
    let asking = ask(GENERIC, "m").foreign_round(&["a", "b"], &[image()]);
    let body = asking.with(|request| request.turns.push(Turn::User(vec![Part::Text("Well?".into())]))).body();
    let messages = body["messages"].as_array().unwrap();
    let roles: Vec<_> = messages.iter().map(|message| &message["role"]).collect();
    assert_eq!(roles, ["system", "user", "assistant", "tool", "tool", "user"]);
    assert_eq!(messages[3]["content"], "Seen.");
    assert_eq!(messages[5]["content"][1]["image_url"]["url"], "data:image/png;base64,cG5n");
    assert_eq!(messages[5]["content"][4]["text"], "Well?");
}

#[test]
fn a_pdf_goes_as_a_file() {
    let file = json!({"filename": "a.pdf", "file_data": "data:application/pdf;base64,cGRm"});
    assert_eq!(ask(Kind::Openrouter, "m").media().body()["messages"][1]["content"][1]["file"], file);
}

#[test]
fn calls_that_a_server_would_refuse_are_mended() {
    let reply = Reply { calls: vec![call("toolu_0123", "no.such tool", r#"{"a": "#)], ..Reply::default() };
    let body = ask(GENERIC, "Devstral-Small").round(reply, &[]).body();
    let sent = &body["messages"][2]["tool_calls"][0];
    assert_eq!(sent["function"], json!({"name": "no_such_tool", "arguments": "{}"}));
    assert_eq!((sent["id"].as_str().unwrap().len(), &sent["id"]), (9, &body["messages"][3]["tool_call_id"]));
}

#[test]
fn claude_is_cached_through_openrouter() {
    assert!(ask(Kind::Openrouter, "anthropic/claude-opus-4.7").body()["cache_control"].is_object());
}
