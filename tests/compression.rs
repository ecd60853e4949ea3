//! What goes wrong with compression in other apps.

use serde_json::json;
use waggle_core::Store;
use waggle_core::chat::entry::{Body, Flaw, Notice};
use waggle_core::chat::{Id, Options};
use waggle_core::compression::Reach;
use waggle_core::engine::Command;

use crate::support::{Reply, Session, Site};

fn site() -> Site {
    let site = Site::new([Reply::say("Done.").uncounted()]);
    site.provider.record().report = Some(Reply::report("Nothing that names a file.").uncounted());
    site
}

#[test]
fn the_first_message_comes_back_as_history_and_not_as_a_request() {
    let site = site();
    let (mut session, chat) = (Session::open(&site), Id::random());
    for text in ["Write a poem about bees.", "Thanks."] {
        session.say(chat, text, &Options::default());
    }
    session.obey(Command::Compress(chat));
    session.say(chat, "Now something else.", &Options::default());

    let sent = site.provider.last_sent();
    let at = |words| sent.find(words).unwrap();
    assert!(
        at("do not begin finished work again") < at("poem about bees")
            && at("poem about bees") < at("End of the history"),
        "{sent}"
    );
    assert!(sent.ends_with("\"Now something else.\"}]"), "{sent}");
}

#[test]
fn the_app_itself_tells_the_model_which_files_it_changed() {
    let site = site();
    site.share("");
    site.provider
        .script([Reply::call("local_write_file", json!({ "path": "budget.md", "content": "x" })), Reply::say("Done.")]);
    let (mut session, chat) = (Session::open(&site), Id::random());
    for text in ["Go.", "Thanks."] {
        session.say(chat, text, &Options::default());
    }
    session.obey(Command::Compress(chat));
    session.say(chat, "What did you change?", &Options::default());

    let sent = site.provider.last_sent();
    assert!(sent.contains("Files that you have changed: budget.md") && !sent.contains("local_write_file"), "{sent}");
}

#[test]
fn a_huge_first_message_does_not_keep_compression_from_freeing_room() {
    let site = site();
    site.configure("context_window = 16384");
    let (mut session, chat) = (Session::open(&site), Id::random());
    let huge = "All of this was pasted at the start. ".repeat(640);
    session.say(chat, &huge, &Options::default());
    for _ in 0..8 {
        session.say(chat, &"More talk. ".repeat(40), &Options::default());
    }

    assert!(site.provider.last_sent().len() < huge.len() / 2);
    let reports = site
        .provider
        .requests()
        .iter()
        .filter(|request| request.to_string().contains("You write the handover"))
        .count();
    assert!((1..=2).contains(&reports), "{reports} requests for a report");
}

#[test]
fn a_report_that_the_output_limit_cut_off_is_not_taken_for_whole() {
    let site = site();
    let all_sections = "## Goal\nA.\n## Progress\nB.\n## Decisions\nC.\n## Facts\nD.\n## Next steps\nFirst of all we";
    site.provider.record().report = Some(Reply::deltas(&[json!({ "content": all_sections })], "length"));
    let (mut session, chat) = (Session::open(&site), Id::random());
    for text in ["One.", "Two.", "Three."] {
        session.say(chat, text, &Options::default());
    }
    session.obey(Command::Compress(chat));
    assert_eq!(session.store.tail(chat, 1).unwrap()[0].body, Body::Notice(Notice::CompressionFailed(Flaw::CutShort)));
}

#[test]
fn a_request_that_the_provider_finds_too_long_is_compressed_and_sent_again() {
    let site = site();
    let chat = site.load("Long", &talk(20));
    site.provider
        .script([Reply::refuse(400, "This model's maximum context length is 8192 tokens."), Reply::say("Fits.")]);
    let turn = site.ask(&["--chat", &chat.to_string(), "Go on."]);

    assert_eq!(turn.joined("text"), "Fits.");
    let sent = site.provider.last_sent();
    assert!(sent.contains("Nothing that names a file.") && !sent.contains("Message 5."), "{sent}");
}

#[test]
fn without_a_report_the_oldest_turns_are_left_out_and_later_turns_do_not_read_them() {
    let site = site();
    site.configure("context_window = 8192");
    site.provider.record().report = Some(Reply::say("I would rather not."));
    let chat = site.load("Long", &talk(200));
    assert!(site.ask(&["--chat", &chat.to_string(), "Go on."]).notices().contains(&"history_trimmed"));

    let turn = site.ask(&["--chat", &chat.to_string(), "And on."]);
    let sent = site.provider.last_sent();
    assert!(turn.succeeded && sent.contains("Message 0.") && !sent.contains("Message 5."), "{sent}");
    let (store, mut reach) = (Store::open(&site.home()).unwrap(), Reach::REQUEST);
    assert!(store.tail_until(chat, move |entry| reach.ends_with(entry)).unwrap().len() < 30);
    assert!(store.branch(chat).unwrap().len() > 200);
}

#[test]
fn old_tool_results_give_way_to_their_handles_before_any_report_is_asked_for() {
    let site = site();
    site.configure("context_window = 65536\n[parameters]\nprune_tool_results = true");
    site.share(&"A line of the file that is read again and again.\n".repeat(150));
    let (mut session, chat) = (Session::open(&site), Id::random());
    let is_pruned = |store: &Store| {
        store.branch(chat).unwrap().iter().any(|entry| matches!(entry.body, Body::Notice(Notice::Pruned { .. })))
    };
    for round in 0.. {
        let read = Reply::call("local_read_file", json!({ "path": "a.txt" }));
        site.provider.script([read.uncounted(), Reply::say("Read.").uncounted()]);
        session.say(chat, &format!("Round {round}."), &Options::default());
        assert!(round < 60);
        if is_pruned(&session.store) {
            break;
        }
    }
    let sent = site.provider.last_sent();
    assert!(sent.contains("Round 1.") && sent.contains("tool_result_read") && !sent.contains("Nothing that names"));
}

fn talk(messages: usize) -> Vec<String> {
    (0..messages).map(|number| format!("Message {number}. {}", "Some earlier talk. ".repeat(60))).collect()
}
