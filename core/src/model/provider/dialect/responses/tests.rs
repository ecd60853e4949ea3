use serde_json::{Value, json};

use crate::chat::provider::Kind;
use crate::model::provider::address::Address;
use crate::model::provider::request::Thinking;
use crate::model::provider::testing::{ask, call, hear, sse};
use crate::model::provider::{Cause, Finish, dialect};

const KIND: Kind = Kind::Openai;

fn done(item: &Value) -> Value {
    json!({"type": "response.output_item.done", "item": item})
}

fn completed() -> Value {
    json!({"type": "response.completed", "response": {"error": null, "usage": {"input_tokens": 7, "output_tokens": 2}}})
}

fn function_call() -> Value {
    json!({"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "look", "arguments": "{}"})
}

#[test]
fn tools_go_to_the_responses_api_with_no_effort_set() {
    let address = Address::parse(KIND, "https://llm.example").unwrap();
    assert_eq!(dialect::url(KIND, &address, "gpt-5.6").path(), "/v1/responses");
    let body = ask(KIND, "gpt-5.6").tool(json!({})).with(|request| request.cache_key = "chat".into()).body();
    let expected = json!({
        "model": "gpt-5.6",
        "instructions": "Be brief.",
        "input": [{"role": "user", "content": [{"type": "input_text", "text": "Hi"}]}],
        "tools": [{"type": "function", "name": "look", "description": "Looks.", "parameters": {}, "strict": false}],
        "prompt_cache_key": "chat",
        "include": ["reasoning.encrypted_content"],
        "store": false,
        "stream": true,
    });
    assert_eq!(body, expected);
}

#[test]
fn a_model_gets_an_effort_that_it_accepts_or_else_a_temperature() {
    for (model, effort) in [
        ("gpt-4.1", None),
        ("gpt-5-mini", Some("minimal")),
        ("gpt-5.4", Some("none")),
        ("gpt-6-astra", Some("low")),
        ("o3", Some("low")),
    ] {
        let body = ask(KIND, model).thinking(Thinking::Off).with(|request| request.temperature = Some(0.5)).body();
        assert_eq!((body["reasoning"]["effort"].as_str(), body["temperature"].is_null()), (effort, effort.is_some()));
    }
}

#[test]
fn images_and_pdfs_go_as_they_are() {
    let expected = json!([
        {"type": "input_image", "image_url": "data:image/png;base64,cG5n"},
        {"type": "input_file", "filename": "a.pdf", "file_data": "data:application/pdf;base64,cGRm"},
    ]);
    assert_eq!(ask(KIND, "gpt-5").media().body()["input"][0]["content"], expected);
}

#[tokio::test]
async fn the_items_of_an_answer_go_back_as_they_came() {
    let reasoning = json!({"type": "reasoning", "id": "rs_1", "encrypted_content": "SECRET", "summary": []});
    let content = json!([{"type": "output_text", "text": "Looking.", "annotations": []}]);
    let message =
        json!({"type": "message", "id": "msg_1", "role": "assistant", "phase": "commentary", "content": content});
    let body = sse([
        json!({"type": "response.reasoning_summary_text.delta", "delta": "Hm."}),
        done(&reasoning),
        json!({"type": "response.output_text.delta", "delta": "Looking."}),
        done(&message),
        done(&function_call()),
        completed(),
    ]);
    let heard = hear(KIND, &body).await;
    assert_eq!((&*heard.thinking, heard.usage), ("Hm.", Some((7, 2))));
    assert_eq!(heard.calls, [call("call_1", "look", "{}")]);

    let output = json!({"type": "function_call_output", "call_id": "call_1", "output": "Seen."});
    let body = ask(KIND, "gpt-5").round(heard.reply(), &[]).body();
    assert_eq!(body["input"].as_array().unwrap()[1..], [reasoning, message, function_call(), output]);
}

#[tokio::test]
async fn reasoning_without_its_content_is_not_kept() {
    let body = sse([done(&json!({"type": "reasoning", "id": "rs_1"})), done(&function_call()), completed()]);
    assert_eq!(hear(KIND, &body).await.opaque, None);
}

#[tokio::test]
async fn every_ending_is_told_apart() {
    let incomplete = |why| json!({"type": "response.incomplete", "response": {"incomplete_details": {"reason": why}}});
    for (event, end) in [
        (incomplete("max_output_tokens"), Ok(Finish::OutputLimit)),
        (incomplete("content_filter"), Ok(Finish::Refused)),
        (
            json!({"type": "response.failed", "response": {"error": {"code": "insufficient_quota"}}}),
            Err(Cause::NoCredit),
        ),
        (json!({"type": "error", "code": "server_error", "message": "Oops"}), Err(Cause::Overloaded { wait: None })),
        (json!({"type": "response.in_progress"}), Err(Cause::Cut)),
    ] {
        assert_eq!(hear(KIND, &sse([event])).await.end.unwrap().map_err(|failure| failure.cause), end);
    }
}
