//! Each way in which a message does not get through at first.

use serde_json::json;

use crate::support::site::Turn;
use crate::support::{Reply, Site};

/// Returns the turn, once its notices and the number of requests are as expected.
fn check(site: &Site, notices: &[&str], requests: usize) -> Turn {
    let turn = site.ask(&["Go."]);
    assert_eq!((turn.notices().as_slice(), site.provider.requests().len()), (notices, requests), "{turn:?}");
    turn
}

fn has_tools(site: &Site) -> Vec<bool> {
    site.provider.requests().iter().map(|request| request.get("tools").is_some()).collect()
}

#[test]
fn a_rate_limit_is_waited_out_three_times_and_then_named() {
    let turn = check(&Site::new([Reply::limit(0), Reply::limit(0), Reply::say("Here.")]), &["rate_limit"; 2], 3);
    assert!(turn.succeeded && turn.joined("notice").contains("Attempt 2/3"));
    let turn = check(&Site::new([Reply::limit(0)]), &["rate_limit"; 3], 4);
    assert!(
        !turn.succeeded && turn.joined("error").contains("API limit") && turn.joined("error").contains("Slow down")
    );
}

#[test]
fn an_overloaded_provider_is_tried_again_and_an_empty_account_is_not() {
    assert!(check(&Site::new([Reply::refuse(503, "Overloaded"), Reply::say("Here.")]), &["overloaded"], 2).succeeded);
    assert!(
        check(&Site::new([Reply::refuse(402, "Insufficient Balance")]), &[], 1).joined("error").contains("no credit")
    );
}

#[test]
fn tools_are_left_out_where_they_do_not_fit_or_work() {
    let site = Site::new([Reply::say("Here.")]);
    site.configure("context_window = 200");
    assert!(check(&site, &["tools_disabled"], 1).succeeded && has_tools(&site) == [false]);

    let site = Site::new([Reply::say("Here.")]);
    site.configure("models.m.tools = false");
    assert!(check(&site, &["tools_unsupported"], 1).succeeded && has_tools(&site) == [false]);

    for (refusal, notice) in [
        (Reply::refuse(400, "This model's maximum context length is 2048 tokens"), "tools_disabled"),
        (Reply::refuse(500, "tools param requires --jinja flag"), "tool_fallback"),
        (Reply::deltas(&[], "stop"), "tool_fallback"),
    ] {
        let site = Site::new([refusal, Reply::say("Here.")]);
        assert!(check(&site, &[notice], 2).succeeded && has_tools(&site) == [true, false]);
    }
}

#[test]
fn the_reasoning_ladder_ends_in_a_hint_and_then_a_notice() {
    let site = Site::new([Reply::deltas(&[json!({ "reasoning_content": "Hmm." })], "length")]);
    let turn = check(&site, &["reasoning_retry", "reasoning_retry", "reasoning_retry", "output_budget"], 4);
    let hinted: Vec<bool> =
        site.provider.requests().iter().map(|request| request.to_string().contains("right away")).collect();
    assert!(!turn.succeeded && hinted == [false, false, false, true]);
}

#[test]
fn what_is_empty_or_cut_is_never_called_complete() {
    assert!(
        check(&Site::new([Reply::deltas(&[], "stop")]), &["tool_fallback"], 2).joined("error").contains("empty output")
    );
    assert!(!check(&Site::new([Reply::cut_after("Half")]), &[], 1).succeeded);
    assert!(
        check(&Site::new([Reply::deltas(&[json!({ "content": "Half" })], "length")]), &["output_limit"], 1).succeeded
    );
}

#[test]
fn a_server_that_refuses_to_report_usage_is_asked_once_more() {
    let site = Site::new([Reply::refuse(400, "Unrecognized request argument: stream_options"), Reply::say("Here.")]);
    assert!(check(&site, &[], 2).succeeded && site.provider.requests()[1].get("stream_options").is_none());
}

#[test]
fn the_tool_loop_pauses_at_its_limit() {
    let site = Site::new([Reply::call("no_such_tool", json!({}))]);
    site.configure("[parameters]\nmax_tool_rounds = 2");
    let turn = check(&site, &["round_limit"], 2);
    assert!(turn.of("tool_result").iter().all(|result| result["ok"] == false));
    assert!(site.provider.requests()[1]["messages"][3]["content"].as_str().unwrap().contains("no tool named"));
}
