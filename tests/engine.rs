//! The invariants in docs/architecture.md that concern a turn.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use waggle_core::chat::entry::{Body, Outcome};
use waggle_core::chat::learning::Goal;
use waggle_core::chat::media::Unreadable;
use waggle_core::chat::{Id, Options};
use waggle_core::engine::Error;
use waggle_core::{Clock, Store};

use crate::support::{Driver, Reply, Session, Site, site, wait_for};

#[cfg(unix)]
#[test]
fn a_chat_that_reads_a_slow_pdf_holds_up_neither_another_chat_nor_stop() {
    use std::os::unix::fs::PermissionsExt;

    let site = Site::new([Reply::say("Done.")]);
    fs::write(site.share("").with_file_name("slow.pdf"), "%PDF-1.4").unwrap();
    let (reader, hold) = (site.path("reader"), site.path("hold"));
    fs::write(&hold, "").unwrap();
    fs::write(&reader, format!("#!/bin/sh\nwhile [ -e {hold:?} ]; do sleep 0.05; done")).unwrap();
    fs::set_permissions(&reader, fs::Permissions::from_mode(0o700)).unwrap();

    let (mut session, slow, quick) = (Session::with(&site, reader, site.clock()), Id::random(), Id::random());
    session.begin(slow, "Read @slow.pdf", &Options::default());
    session.say(quick, "Hello.", &Options::default());
    session.stop(slow);
    fs::remove_file(hold).unwrap();

    assert_eq!(site.provider.requests().len(), 1);
    let branch = session.store.branch(slow).unwrap();
    assert_eq!(branch[0].body.message().unwrap().text, "Read @slow.pdf");
    assert_eq!(branch[1].body, waggle_core::chat::entry::Notice::Unreadable { name: "slow.pdf".into() }.into());
    session.say(slow, "Well?", &Options::default());
    assert!(site.provider.last_sent().contains("interrupted before it was read"));
}

/// The clock is read when a message is stored, before the request, and by `grade_answer`. Each reading panics in turn.
#[test]
fn a_panic_in_a_turn_or_a_tool_ends_that_turn_and_no_more() {
    let learning = Options { learning: Some(Goal::default()), ..Options::default() };
    let exercise = json!({ "entry": 1, "kind": "text", "question": "Why?", "answer": "Because.", "hints": ["h"], "solution": "s" });
    let mut has_hit_the_tool = false;
    for fatal in 0.. {
        let site = Site::new([
            Reply::call("plan_add", json!({ "titles": ["Reasons"] })),
            Reply::call("give_exercise", exercise.clone()),
            Reply::say("Over to you."),
        ]);
        let chat = Id::random();
        Session::open(&site).say(chat, "Teach me.", &learning);
        site.provider.script([Reply::call("grade_answer", json!({ "right": true })), Reply::say("Good.")]);

        let (readings, real, before) = (AtomicUsize::new(0), site.clock(), site.provider.requests().len());
        let clock = Clock::new(move || {
            assert_ne!(readings.fetch_add(1, Ordering::Relaxed), fatal, "the panic that this test needs");
            real.today()
        });
        let mut session = Session::with(&site, site::PROGRAM.into(), clock);
        session.begin(chat, "It is so.", &learning);
        let Err(error) = session.end_of(chat) else { break };
        assert_eq!(error, Error::Panicked);
        has_hit_the_tool |= site.provider.requests().len() > before;

        site.provider.script([Reply::say("Still here.")]);
        session.say(chat, "Are you there?", &learning);
    }
    assert!(has_hit_the_tool);
}

#[test]
fn the_result_of_a_command_takes_the_place_of_its_stand_in() {
    let site = Site::new([Reply::call("run_script", json!({ "command": "until [ -e go ]; do sleep 0.05; done" }))]);
    let go = site.share("").with_file_name("go");
    site.provider.record().script.push_back(Reply::say("Done."));
    let (mut session, chat) = (Session::open(&site), Id::random());
    session.answer = waggle_core::tool::prompt::Reply::Allow;
    let store = session.store.clone();
    let results = || {
        let entries = store.entries(chat).unwrap_or_default().into_iter();
        Vec::from_iter(entries.filter_map(|entry| match entry.body {
            Body::ToolResult(result) => Some((entry.id, result.outcome)),
            _ => None,
        }))
    };
    let running = std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            wait_for("the stand-in", || !results().is_empty());
            let running = results();
            fs::write(&go, "").unwrap();
            running
        });
        session.say(chat, "Go.", &Options::default());
        watcher.join().unwrap()
    });
    assert_eq!(running[0].1, Outcome::Running);
    assert_eq!(results(), [(running[0].0, Outcome::Ok)]);
}

#[test]
fn a_large_message_leaves_the_messages_before_it_as_they_were_sent() {
    let site = Site::new([Reply::say("Done.").uncounted()]);
    site.configure("context_window = 16384");
    fs::write(site.path("notes.txt"), "A line of the attached notes.\n".repeat(300)).unwrap();
    let first = site.ask(&["--attach", "notes.txt", "Read this."]);
    let second = site.ask(&["--chat", first.chat(), &"All of this was pasted. ".repeat(400)]);

    assert!(second.succeeded, "{second:?}");
    let sent = Vec::from_iter(site.provider.requests().iter().map(|request| request["messages"].as_array().cloned()));
    let [Some(earlier), Some(later)]: [Option<Vec<Value>>; 2] = sent.try_into().unwrap() else { panic!() };
    assert!(later.starts_with(&earlier));
}

#[test]
fn why_a_linked_file_is_unreadable_is_stored_as_a_type_and_not_as_a_sentence() {
    let site = Site::new([Reply::say("Done.")]);
    fs::write(site.share("").with_file_name("broken.pdf"), "%PDF-1.4 and no more").unwrap();
    let mut window = Driver::open(&site, None);
    window.send("Read @broken.pdf please");
    window.see("Done.");
    window.quit();

    let store = Store::open(&site.home()).unwrap();
    let branch = store.branch(store.chats().unwrap()[0].id).unwrap();
    let document = &branch[0].body.message().unwrap().documents[0];
    assert!(matches!(document.fault, Some(Unreadable::Damaged | Unreadable::LibraryMissing)), "{document:?}");
    assert_eq!(document.text, "");
}

#[test]
fn a_tool_that_works_again_brings_no_reminder_of_its_failures() {
    let call = |index: usize, expression: Value| {
        let function = json!({ "name": "math_resolve", "arguments": json!({ "expression": expression }).to_string() });
        json!({ "tool_calls": [{ "index": index, "id": format!("call_{index}"), "function": function }] })
    };
    for (last, notices) in [(json!("1+1"), &[][..]), (json!({}), &["tool_failures"])] {
        let calls = [call(0, json!({})), call(1, json!({})), call(2, json!({})), call(3, last)];
        let site = Site::new([Reply::deltas(&calls, "tool_calls"), Reply::say("Done.")]);
        assert_eq!(site.ask(&["Go."]).notices(), notices);
    }
}
