use serde_json::{Value, json};

use crate::chat::provider::Effort;
use crate::chat::provider::Kind;
use crate::model::provider::request::Thinking;
use crate::model::provider::testing::{Heard, ask, call, hear, image, sse};
use crate::model::provider::{Cause, Finish};

const KIND: Kind = Kind::Anthropic;

/// Each block is its start, and then its deltas.
async fn hear_blocks(blocks: &[&[Value]], stop_reason: &str) -> Heard {
    let usage = json!({
        "input_tokens": 1,
        "cache_creation_input_tokens": 20,
        "cache_read_input_tokens": 300,
        "output_tokens": 1,
    });
    let mut events = vec![json!({"type": "message_start", "message": {"usage": usage}})];
    for (index, block) in blocks.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block[0]}));
        events.extend(
            block[1..].iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 9}}));
    hear(KIND, &sse(events)).await
}

fn tool_use() -> Value {
    json!({"type": "tool_use", "id": "toolu_1", "name": "look", "input": {}})
}

#[tokio::test]
async fn the_prompts_size_includes_the_cache() {
    assert_eq!(hear_blocks(&[], "end_turn").await.usage, Some((321, 9)));
}

#[tokio::test]
async fn an_error_in_mid_stream_is_not_a_complete_answer() {
    let body = sse([
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Half"}}),
        json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}),
    ]);
    let heard = hear(KIND, &body).await;
    assert_eq!((&*heard.text, heard.cause()), ("Half", Some(&Cause::Overloaded { wait: None })));
}

#[tokio::test]
async fn a_call_without_arguments_gets_an_empty_object() {
    let heard = hear_blocks(&[&[tool_use(), json!({"partial_json": ""})]], "tool_use").await;
    assert_eq!(heard.calls, [call("toolu_1", "look", "{}")]);
}

#[tokio::test]
async fn thinking_goes_back_unchanged_and_in_its_place() {
    let redacted = json!({"type": "redacted_thinking", "data": "SECRET"});
    let blocks: [&[Value]; 4] = [
        &[json!({"type": "thinking", "thinking": ""}), json!({"thinking": "Hm."}), json!({"signature": "SIG"})],
        &[json!({"type": "text", "text": ""}), json!({"text": "Look"}), json!({"text": "ing."})],
        std::slice::from_ref(&redacted),
        &[tool_use(), json!({"partial_json": "{\"a\""}), json!({"partial_json": ":1}"})],
    ];
    let reply = hear_blocks(&blocks, "tool_use").await.reply();
    let expected = json!([
        {"type": "thinking", "thinking": "Hm.", "signature": "SIG"},
        {"type": "text", "text": "Looking."},
        redacted,
        {"type": "tool_use", "id": "toolu_1", "name": "look", "input": {"a": 1}},
    ]);
    assert_eq!(ask(KIND, "claude-opus-5").round(reply, &[]).body()["messages"][1]["content"], expected);
}

#[tokio::test]
async fn thinking_without_a_signature_is_not_kept() {
    let heard = hear_blocks(&[&[json!({"type": "thinking"}), json!({"thinking": "Hm."})]], "max_tokens").await;
    assert_eq!((&*heard.thinking, heard.opaque, heard.end), ("Hm.", None, Some(Ok(Finish::OutputLimit))));
}

#[test]
fn another_providers_calls_get_valid_ids_and_no_signatures() {
    let asking = ask(KIND, "claude-haiku-4-5").foreign_round(&["functions.look:0", "call_0"], &[]);
    let before = asking.body();
    let body = asking.foreign_round(&["call_0"], &[]).thinking(Thinking::On).body();
    assert_eq!(body["messages"].as_array().unwrap()[..3], before["messages"].as_array().unwrap()[..]);
    assert_eq!(body.get("thinking"), None);

    let ids = [(1, 0), (1, 1), (3, 0)].map(|(message, block)| {
        let id = body["messages"][message]["content"][block]["id"].as_str().unwrap();
        assert_eq!(body["messages"][message + 1]["content"][block]["tool_use_id"], id);
        id
    });
    assert!(ids[0].chars().all(char::is_alphanumeric) && ids[1] == "call_0" && ids[2] != "call_0", "{ids:?}");
}

#[test]
fn thinking_is_asked_for_in_the_way_of_each_generation() {
    let adaptive = json!({"type": "adaptive", "display": "summarized"});
    let budget = |tokens| json!({"type": "enabled", "budget_tokens": tokens});
    for (model, thinking, expected, effort) in [
        ("claude-opus-4-7", Thinking::Default, Value::Null, None),
        ("claude-opus-4-7", Thinking::On, adaptive.clone(), None),
        ("claude-opus-4-7", Thinking::Limited(100), adaptive.clone(), Some("low")),
        ("claude-opus-4-7", Thinking::Off, json!({"type": "disabled"}), None),
        ("claude-haiku-4-5", Thinking::On, budget(4096), None),
        ("claude-haiku-4-5", Thinking::Limited(100), budget(1024), None),
        ("claude-haiku-4-5", Thinking::Limited(9000), Value::Null, None),
        ("claude-3-5-haiku", Thinking::On, Value::Null, None),
    ] {
        let body = ask(KIND, model).thinking(thinking).body();
        assert_eq!(
            (&body["thinking"], body["output_config"]["effort"].as_str()),
            (&expected, effort),
            "{model} {thinking:?}"
        );
    }
    let unstoppable =
        ask(KIND, "claude-opus-5").with(|request| request.capabilities.thinking_controls.least = Effort::Low);
    assert_eq!(unstoppable.thinking(Thinking::Off).body()["thinking"], adaptive);
}

#[test]
fn a_temperature_goes_only_where_it_is_accepted() {
    for (model, thinking, sent) in [
        ("claude-haiku-4-5", Thinking::Default, Some(1.0)),
        ("claude-haiku-4-5", Thinking::On, None),
        ("claude-opus-4-7", Thinking::Default, None),
    ] {
        let body = ask(KIND, model).thinking(thinking).with(|request| request.temperature = Some(1.5)).body();
        assert_eq!(body["temperature"].as_f64(), sent);
    }
}

#[test]
fn the_cap_is_always_there_and_within_the_models_limit() {
    for (own, limit, sent) in [(None, None, 8192), (None, Some(128_000), 32_000), (Some(9000), Some(4096), 4096)] {
        let asking = ask(KIND, "m")
            .with(|request| (request.max_output_tokens, request.capabilities.output_limit) = (own, limit));
        assert_eq!(asking.body()["max_tokens"], sent);
    }
}

#[test]
fn media_goes_as_it_is_and_the_prompt_is_cached() {
    let body = ask(KIND, "m").media().foreign_round(&["a"], &[image()]).body();
    let pdf = json!({"type": "base64", "media_type": "application/pdf", "data": "cGRm"});
    assert_eq!(body["messages"][0]["content"][1]["source"], pdf);
    assert_eq!(body["messages"][2]["content"][0]["content"][1]["source"]["data"], "cG5n");
    assert!(body["cache_control"].is_object() && body["system"][0]["cache_control"].is_object());
}
