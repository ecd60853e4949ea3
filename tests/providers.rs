//! One chat through several dialects.

use serde_json::{Value, json};

use crate::support::{Reply, Site};

const SIGNATURE: &str = "c2lnbmVk";

fn anthropic(blocks: &[Value], stop_reason: &str) -> Reply {
    let blocks = blocks.iter().enumerate().flat_map(|(index, block)| {
        [
            json!({ "type": "content_block_start", "index": index, "content_block": block }),
            json!({ "type": "content_block_stop", "index": index }),
        ]
    });
    let end = [
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason } }),
        json!({ "type": "message_stop" }),
    ];
    Reply::events(&blocks.chain(end).collect::<Vec<_>>())
}

fn thinking_then_calling() -> Reply {
    let thinking = json!({ "type": "thinking", "thinking": "Sum it.", "signature": SIGNATURE });
    anthropic(
        &[thinking, json!({ "type": "tool_use", "id": "toolu_1", "name": "math_resolve", "input": {} })],
        "tool_use",
    )
}

fn claude_says(text: &str) -> Reply {
    anthropic(&[json!({ "type": "text", "text": text })], "end_turn")
}

#[test]
fn tool_history_reaches_every_dialect_and_a_signature_only_its_own() {
    let others = [
        ("openai-compatible", Reply::say("Fine.")),
        ("deepseek", Reply::say("Fine.")),
        (
            "gemini",
            Reply::events(&[
                json!({ "candidates": [{ "content": { "parts": [{ "text": "Fine." }] }, "finishReason": "STOP" }] }),
            ]),
        ),
        ("ollama", Reply::raw(format!("{}\n", json!({ "message": { "content": "Fine." }, "done": true })))),
        (
            "openai",
            Reply::events(&[
                json!({ "type": "response.output_text.delta", "delta": "Fine." }),
                json!({ "type": "response.completed", "response": {} }),
            ]),
        ),
    ];
    let site = Site::new(
        [thinking_then_calling(), claude_says("Done.")]
            .into_iter()
            .chain(others.iter().map(|(_, reply)| reply.clone())),
    );
    site.configure("kind = \"anthropic\"");
    let first = site.ask(&["Add."]);
    assert!(first.succeeded && site.provider.requests()[1].to_string().contains(SIGNATURE), "{first:?}");

    for (kind, _) in others {
        site.configure(&format!("kind = \"{kind}\""));
        assert_eq!(site.ask(&["More.", "--chat", first.chat()]).joined("text"), "Fine.", "{kind}");
        let mut sent = site.provider.requests().pop().unwrap();
        sent["tools"].take();
        assert!(sent.to_string().contains("math_resolve") && !sent.to_string().contains(SIGNATURE), "{kind}: {sent}");
    }
}

#[test]
fn reasoning_that_has_gone_stale_is_dropped_for_good() {
    let stale = Reply::refuse(400, "The thinking block is bound to a different conversation");
    let site = Site::new([thinking_then_calling(), stale, claude_says("Done.")]);
    site.configure("kind = \"anthropic\"");
    let first = site.ask(&["Add."]);
    assert!(first.succeeded && site.ask(&["More.", "--chat", first.chat()]).succeeded);
    let signed: Vec<bool> =
        site.provider.requests().iter().map(|request| request.to_string().contains(SIGNATURE)).collect();
    assert_eq!(signed, [false, true, false, false]);
}

#[test]
fn the_systems_proxy_is_used() {
    let site = Site::new([Reply::say("Through the proxy.")]);
    site.write_settings("model = \"m\"\n[providers.far]\nurl = \"http://models.invalid/v1\"");
    let output = site.command(&["ask", "Go."]).env("HTTP_PROXY", &site.provider.url).output().unwrap();
    assert_eq!(output.stdout, b"Through the proxy.\n");
}
