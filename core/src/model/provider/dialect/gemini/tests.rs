use serde_json::{Value, json};

use crate::chat::provider::Kind;
use crate::model::provider::request::Thinking;
use crate::model::provider::testing::{Heard, ask, hear, image, sse};
use crate::model::provider::{Cause, Finish};

const KIND: Kind = Kind::Gemini;
const MODEL: &str = "gemini-3-flash";

async fn hear_parts(parts: &[Value]) -> Heard {
    let chunks = parts.iter().map(|part| json!({"candidates": [{"content": {"parts": [part]}}]}));
    let usage = json!({"promptTokenCount": 7, "candidatesTokenCount": 2, "thoughtsTokenCount": 30});
    hear(KIND, &sse(chunks.chain([json!({"candidates": [{"finishReason": "STOP"}], "usageMetadata": usage})]))).await
}

#[tokio::test]
async fn calls_run_although_the_finish_reason_is_stop() {
    let heard = hear_parts(&[json!({"text": "Hm.", "thought": true}), json!({"functionCall": {"name": "look"}})]).await;
    assert_eq!((&*heard.thinking, &*heard.text, heard.usage), ("Hm.", "", Some((7, 32))));
    assert_eq!((&*heard.calls[0].name, &*heard.calls[0].arguments), ("look", "{}"));
}

#[tokio::test]
async fn parallel_calls_go_back_in_one_turn_with_each_signature_on_its_part() {
    let parts = [
        json!({"text": "Looking."}),
        json!({"functionCall": {"id": "own", "name": "look", "args": {"n": 1}}, "thoughtSignature": "ONE"}),
        json!({"functionCall": {"name": "look", "args": {"n": 2}}}),
        json!({"text": "", "thoughtSignature": "TWO"}),
    ];
    let body = ask(KIND, MODEL).round(hear_parts(&parts).await.reply(), &[]).body();
    let results = json!([
        {"functionResponse": {"id": "own", "name": "look", "response": {"output": "Seen."}}},
        {"functionResponse": {"name": "look", "response": {"output": "Seen."}}},
    ]);
    let expected = [json!({"role": "model", "parts": parts}), json!({"role": "user", "parts": results})];
    assert_eq!(body["contents"].as_array().unwrap()[1..], expected);
}

#[test]
fn another_models_first_call_gets_the_stand_in_signature() {
    let call = json!({"name": "look", "args": {}});
    assert_eq!(
        ask(KIND, MODEL).foreign_round(&["a", "b"], &[]).body()["contents"][1]["parts"],
        json!([{"functionCall": call, "thoughtSignature": "skip_thought_signature_validator"}, {"functionCall": call}])
    );
}

#[test]
fn a_full_json_schema_goes_in_the_field_that_takes_one() {
    let body = ask(KIND, MODEL).tool(json!({"$schema": "draft", "additionalProperties": false})).body();
    let declared =
        json!({"name": "look", "description": "Looks.", "parametersJsonSchema": {"additionalProperties": false}});
    assert_eq!(body["tools"], json!([{"functionDeclarations": [declared]}]));
}

#[test]
fn a_tools_image_goes_where_the_generation_takes_it() {
    for (model, pointer) in [(MODEL, "/2/parts/0/functionResponse/parts/0"), ("gemini-2.5-pro", "/3/parts/1")] {
        let body = ask(KIND, model).foreign_round(&["a"], &[image()]).body();
        assert_eq!(body["contents"].pointer(pointer).unwrap()["inlineData"]["data"], "cG5n");
    }
}

#[test]
fn off_is_as_little_thinking_as_the_model_allows() {
    for (model, budget, level) in [
        ("gemini-2.0-flash", None, None),
        ("gemini-2.5-flash", Some(0), None),
        ("gemini-2.5-pro", Some(128), None),
        ("gemini-3-flash", None, Some("MINIMAL")),
        ("gemini-3.1-pro", None, Some("LOW")),
        ("gemini-3.7-flash", None, Some("LOW")),
    ] {
        let config = &ask(KIND, model).thinking(Thinking::Off).body()["generationConfig"]["thinkingConfig"];
        assert_eq!((config["thinkingBudget"].as_i64(), config["thinkingLevel"].as_str()), (budget, level), "{model}");
    }
}

#[tokio::test]
async fn an_error_of_bare_lines_in_mid_stream_is_found() {
    let start = sse([json!({"candidates": [{"content": {"parts": [{"text": "Half"}]}}]})]);
    let heard = hear(KIND, &format!("{start}{:#}", json!([{"error": {"code": 503, "message": "Busy"}}]))).await;
    assert_eq!((&*heard.text, heard.cause()), ("Half", Some(&Cause::Overloaded { wait: None })));
}

#[tokio::test]
async fn a_blocked_prompt_is_a_refusal() {
    let heard = hear(KIND, &sse([json!({"promptFeedback": {"blockReason": "OTHER"}})])).await;
    assert_eq!(heard.end, Some(Ok(Finish::Refused)));
}
