use serde_json::{Value, json};

use crate::chat::provider::Kind;
use crate::model::provider::request::Thinking;
use crate::model::provider::testing::{ask, hear, image};
use crate::model::provider::{Cause, Finish};

const KIND: Kind = Kind::Ollama;

fn lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn ollama_is_told_its_window_and_not_to_cut_the_prompt() {
    let body = ask(KIND, "m").with(|request| request.capabilities.context_window = 12_000).body();
    assert_eq!(body["options"], json!({"num_ctx": 12_000}));
    assert_eq!([body["truncate"].as_bool(), body["shift"].as_bool()], [Some(false); 2]);
}

#[test]
fn media_that_ollama_would_ignore_is_refused() {
    for asking in [ask(KIND, "blind").foreign_round(&["a"], &[image()]), ask(KIND, "llava").media()] {
        assert_eq!(super::body(&asking.request).unwrap_err().cause, Cause::MediaUnsupported);
    }
    assert_eq!(ask(KIND, "llava").foreign_round(&["a"], &[image()]).body()["messages"][4]["images"], json!(["cG5n"]));
}

#[test]
fn think_is_what_the_model_accepts() {
    for (model, thinking, expected) in [
        ("qwen3:4b", Thinking::Default, Value::Null),
        ("qwen3:4b", Thinking::On, json!(true)),
        ("qwen3:4b", Thinking::Limited(100), json!("low")),
        ("qwen3:4b", Thinking::Off, json!(false)),
        ("llama3.2", Thinking::On, Value::Null),
        ("gpt-oss:20b", Thinking::Off, json!("low")),
    ] {
        assert_eq!(ask(KIND, model).thinking(thinking).body()["think"], expected, "{model} {thinking:?}");
    }
}

#[test]
fn references_are_inlined_even_if_they_recurse() {
    let node = json!({"type": "object", "properties": {"next": {"$ref": "#/$defs/node"}}});
    let schema = json!({"properties": {"a": {"$ref": "#/$defs/node", "description": "A."}}, "$defs": {"node": node}});
    assert_eq!(
        ask(KIND, "m").tool(schema).body()["tools"][0]["function"]["parameters"],
        json!({"properties": {"a": {"type": "object", "properties": node["properties"], "description": "A."}}})
    );
}

#[tokio::test]
async fn calls_without_ids_go_back_with_their_thinking_and_arguments_as_objects() {
    let function = json!({"name": "look", "arguments": {"n": 1}});
    let calling = json!({"message": {"tool_calls": [{"function": function}]}});
    let done = json!({"done": true, "done_reason": "stop", "eval_count": 2});
    let heard = hear(KIND, &lines(&[json!({"message": {"thinking": "Hm."}}), calling.clone(), calling, done])).await;
    assert_eq!((heard.usage, &heard.end), (Some((0, 2)), &Some(Ok(Finish::Complete))));
    assert_ne!(heard.calls[0].id, heard.calls[1].id);

    let messages = &ask(KIND, "m").round(heard.reply(), &[]).body()["messages"];
    assert_eq!((&messages[2]["thinking"], &messages[2]["tool_calls"][1]["function"]), (&json!("Hm."), &function));
    assert_eq!(messages[4]["tool_call_id"], messages[2]["tool_calls"][1]["id"]);
}

#[tokio::test]
async fn an_error_line_ends_the_stream_and_loses_no_text() {
    let heard = hear(KIND, &lines(&[json!({"message": {"content": "a <"}}), json!({"error": "It broke"})])).await;
    assert_eq!((&*heard.text, heard.end), ("a <", Some(Err(Cause::Rejected.saying("It broke")))));
}
