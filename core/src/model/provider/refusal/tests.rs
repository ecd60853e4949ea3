use serde_json::json;

use super::*;

fn explain(status: u16, body: impl ToString) -> Failure {
    of_response(StatusCode::from_u16(status).unwrap(), &HeaderMap::new(), body.to_string().as_bytes(), "here")
}

fn check(status: u16, message: &str, cause: Cause) {
    assert_eq!(explain(status, json!({"error": {"message": message}})), cause.saying(message));
}

fn headers(name: &'static str, value: &str) -> HeaderMap {
    HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())])
}

#[test]
fn an_empty_account_is_not_a_rate_limit() {
    for error in [
        json!({"message": "Quota exceeded", "type": "insufficient_quota", "code": null}),
        json!({"type": "rate_limit_error", "details": {"error_code": "enforced_spend_limit_reached"}}),
        json!({"metadata": {"error_type": "payment_required"}}),
    ] {
        assert_eq!(explain(429, json!({"error": error})).cause, Cause::NoCredit);
    }
    check(402, "Insufficient Balance", Cause::NoCredit);
}

#[test]
fn geminis_limit_for_a_minute_is_waited_out_and_that_for_a_day_is_not() {
    let cause = |quota| {
        let details = json!([{"violations": [{"quotaId": quota}]}, {"retryDelay": "7.5s"}]);
        explain(429, json!([{"error": {"message": "You exceeded your current quota", "details": details}}])).cause
    };
    assert_eq!(cause("RequestsPerMinute"), Cause::RateLimit { wait: Some(Duration::from_millis(7500)) });
    assert_eq!(cause("RequestsPerDay"), Cause::NoCredit);
}

#[test]
fn an_overflow_tells_the_window() {
    for (message, window) in [
        ("This model's maximum context length is 8192 tokens. You sent 9000.", Some(8192)),
        ("prompt is too long: 9000 tokens > 8192 maximum", Some(8192)),
        ("The input token count (9000) exceeds the maximum number of tokens allowed (8192).", Some(8192)),
        ("request (9000 tokens) exceeds the available context size (8192 tokens)", Some(8192)),
        ("Your input exceeds the context window of this model.", None),
    ] {
        check(400, message, Cause::ContextOverflow { window });
    }
}

#[test]
fn a_signature_for_another_system_prompt_is_stale_reasoning() {
    check(400, "messages.1.content.0: this block is bound to a different conversation", Cause::StaleReasoning);
}

#[test]
fn the_body_counts_before_the_status() {
    for (status, message, cause) in [
        (500, "tools param requires --jinja flag", Cause::ToolsUnsupported),
        (400, "Function tools with reasoning_effort are not supported", Cause::ToolsUnsupported),
        (404, "No endpoints found that support tool use", Cause::ToolsUnsupported),
        (404, "No endpoints found that support image input", Cause::MediaUnsupported),
        (500, "image input is not supported", Cause::MediaUnsupported),
        (400, "\"m\" does not support thinking", Cause::ThinkingUnsupported),
        (400, "Unknown field: stream_options", Cause::UsageUnsupported),
        (500, "Jinja Exception: roles must alternate", Cause::Rejected),
        (429, "Request too large for this tier", Cause::TooLarge),
        (400, "158 tools have been provided but the maximum is 100.", Cause::TooManyTools { most: 100 }),
        (400, "tools[3].parameters is invalid", Cause::ToolsUnsupported),
        (429, "Please try again in 250ms.", Cause::RateLimit { wait: Some(Duration::from_millis(250)) }),
        (404, "model 'm' not found", Cause::UnknownModel),
        (404, "File Not Found", Cause::NotAnApi { url: "here".into() }),
        (401, "No", Cause::Unauthorized),
        (529, "Later", Cause::Overloaded { wait: None }),
        (400, "That setting is unavailable", Cause::Rejected),
    ] {
        check(status, message, cause);
    }
    assert_eq!(explain(400, json!({"error": {"details": [{"reason": "API_KEY_INVALID"}]}})).cause, Cause::Unauthorized);
}

#[test]
fn the_message_is_found_in_every_shape() {
    let inner = json!({"error": {"message": "Why"}}).to_string();
    for (body, message) in [
        (json!({"error": "Why"}).to_string(), "Why"),
        (json!({"object": "error", "message": "Why"}).to_string(), "Why"),
        (json!({"detail": "Why"}).to_string(), "Why"),
        (json!({"error": inner}).to_string(), "Why"),
        (json!({"error": {"message": "Upstream", "metadata": {"raw": inner}}}).to_string(), "Upstream: Why"),
        ("Why\n".into(), "Why"),
        ("<html>Why</html>".into(), "502 Bad Gateway"),
    ] {
        assert_eq!(explain(502, &body).message, message);
    }
}

#[test]
fn the_wait_is_read_in_every_form() {
    let now = "2030-01-01T00:00:00Z".parse().unwrap();
    for (name, value, milliseconds) in [
        ("retry-after", "30", Some(30_000)),
        ("retry-after", "1.5", Some(1500)),
        ("retry-after-ms", "250", Some(250)),
        ("retry-after", "Tue, 01 Jan 2030 00:00:09 GMT", Some(9000)),
        ("retry-after", "Mon, 31 Dec 2029 00:00:00 GMT", Some(0)),
        ("retry-after", "-1", None),
        ("retry-after", "1e99", None),
        ("retry-after", "soon", None),
    ] {
        assert_eq!(wait_in_headers(&headers(name, value), now), milliseconds.map(Duration::from_millis), "{value}");
    }
}

#[test]
fn a_server_can_forbid_a_retry() {
    let failure = of_response(StatusCode::INTERNAL_SERVER_ERROR, &headers("x-should-retry", "false"), b"", "");
    assert_eq!(failure.cause, Cause::Rejected);
}

#[test]
fn tools_are_refused_in_many_words() {
    for message in [
        "`tool calling` is not supported with this model",
        "This model doesn't support function calling.",
        "Tool use is unsupported for this endpoint",
        "Unrecognized request argument supplied: tools",
        "registry.ollama.ai/library/gemma:2b does not support tools",
    ] {
        check(400, message, Cause::ToolsUnsupported);
    }
    check(400, "Your tools are fine. This temperature is not supported.", Cause::Rejected);
    check(400, "'tools' : maximum number of items is 128", Cause::TooManyTools { most: 128 });
    let too_long = "Invalid 'tools': array too long. Expected an array with maximum length 64, but got 133.";
    check(400, too_long, Cause::TooManyTools { most: 64 });
    check(400, "Failed to call a function. Please adjust your prompt.", Cause::BadCall);
}

#[test]
fn a_small_balance_names_what_it_pays_for() {
    check(
        402,
        "You requested up to 65536 tokens, but can only afford 1500.",
        Cause::OutputUnaffordable { tokens: 1500 },
    );
    check(402, "You requested up to 65536 tokens, but can only afford 0.", Cause::NoCredit);
}

#[test]
fn too_many_bytes_are_not_too_many_tokens() {
    check(413, "Request exceeds the maximum size", Cause::TooLarge);
    assert_eq!(explain(413, "<html>nginx</html>").cause, Cause::TooLarge);
}

#[test]
fn lm_studios_overflow_comes_in_a_stream_and_in_many_words() {
    for message in [
        "Input does not fit in context length. The input has 9000 tokens, but the context length only supports 4096 tokens.",
        "Cannot truncate prompt with n_keep (9000) >= n_ctx (4096)",
        "Reached context length of 4096 tokens, but this model does not support mid-generation context overflow",
    ] {
        let failure = check_event(&json!({"error": {"message": message}}), "here").unwrap_err();
        assert_eq!(failure.cause, Cause::ContextOverflow { window: Some(4096) });
    }
}
