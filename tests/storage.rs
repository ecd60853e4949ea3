//! What is left after crashes and damage, and two processes at once.

use std::fs;
use std::process::{Child, Stdio};

use crate::support::{Driver, Reply, Session, Site, wait_for};

/// Returns once the answer's beginning is in the store.
fn begin_answer(site: &Site) -> (Child, String) {
    let process = site.command(&["ask", "Count."]).stdout(Stdio::null()).spawn().unwrap();
    wait_for("the request", || site.provider.is_open(0));
    let chat = site.run(&["chats"])[..16].to_owned();
    wait_for("the answer to be saved", || site.export(&chat, "chat.md").contains("one two"));
    (process, chat)
}

#[test]
fn a_window_sees_that_the_process_which_was_answering_is_gone() {
    let site = Site::new([Reply::begin("one two")]);
    let (mut process, chat) = begin_answer(&site);
    let mut window = Driver::open(&site, Some(chat.parse().unwrap()));
    window.see("one two");
    process.kill().unwrap();
    process.wait().unwrap();
    window.see("broke off");
}

#[test]
fn writing_in_a_chat_that_was_just_deleted_brings_it_back_whole() {
    let site = Site::new([Reply::say("Back.")]);
    let chat = site.load("Bees", &["Hello.", "Hi."]);
    let mut session = Session::open(&site);
    session.store.delete(chat).unwrap();
    session.say(chat, "Still there?", &Default::default());
    session.store.erase(chat).unwrap();
    assert_eq!(session.store.branch(chat).unwrap().len(), 4);
}

#[test]
fn a_kill_keeps_the_partial_answer_and_the_chat_goes_on() {
    let site = Site::new([Reply::begin("one two"), Reply::say("Back.")]);
    let (mut process, chat) = begin_answer(&site);
    assert!(!site.export(&chat, "chat.md").contains("broke off"));
    process.kill().unwrap();
    process.wait().unwrap();

    assert!(site.export(&chat, "chat.md").contains("broke off"));
    assert!(site.ask(&["Go on.", "--chat", &chat]).succeeded);
    assert_eq!(site.provider.requests()[1]["messages"][2]["content"], "one two");
}

#[cfg(unix)]
#[test]
fn a_command_that_a_kill_cut_short_stays_in_the_chat() {
    let command = serde_json::json!({ "command": "touch begun; sleep 600" });
    let site = Site::new([Reply::call("run_script", command), Reply::say("Back.")]);
    let begun = site.share("").with_file_name("begun");
    site.write_settings(&format!("{}\n[tools]\nsandbox = \"full-access\"", site.settings()));
    let mut process = site.command(&["ask", "Go."]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_for("the command", || begun.exists());
    let chat = site.run(&["chats"])[..16].to_owned();
    let mut window = Driver::open(&site, Some(chat.parse().unwrap()));
    window.see("sleep 600 · running");
    assert!(window.find("Continue").is_none());

    process.kill().unwrap();
    process.wait().unwrap();
    window.see("Waggle ended while this command ran");
    window.see("Undo all");
    window.see("Continue");
    assert!(site.ask(&["Go on.", "--chat", &chat]).succeeded);
    assert!(site.provider.last_sent().contains("It changed 1 file(s): begun"));
}

#[test]
fn a_second_writer_is_told_while_other_chats_go_on() {
    let site = Site::new([Reply::begin("one two"), Reply::say("Elsewhere.")]);
    let (mut process, chat) = begin_answer(&site);
    assert!(site.fail(&["ask", "Me too.", "--chat", &chat]).contains("Another Waggle"));

    // Large enough that the store grows under the first process.
    site.load("Large", &["word ".repeat(500_000)]);
    assert_eq!(site.run(&["ask", "New chat."]), "Elsewhere.\n");
    site.provider.say_more(0, " three");
    site.provider.finish(0);
    assert!(process.wait().unwrap().success());
    assert!(site.export(&chat, "chat.md").contains("one two three"));
}

#[test]
fn a_damaged_store_is_named_and_left_as_it_is() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes[..4096].fill(0),
        |bytes| bytes.truncate(10_000),
        |bytes| bytes.iter_mut().enumerate().skip(2 * 4096).for_each(|(at, byte)| *byte = (at * 7 % 251) as u8 | 1),
    ];
    for damage in damages {
        let site = Site::new([Reply::say("Unused.")]);
        site.load("Notes", &vec!["text ".repeat(100); 200]);
        let file = site.home().store().join("data.mdb");
        let mut bytes = fs::read(&file).unwrap();
        damage(&mut bytes);
        fs::write(&file, &bytes).unwrap();

        for command in [&["chats"][..], &["ask", "Go."]] {
            assert!(site.fail(command).contains("waggle salvage"));
        }
        assert!(fs::read(&file).unwrap() == bytes);
    }
}

#[test]
fn a_json_export_imports_back_whole() {
    let script = [
        Reply::call("math_resolve", serde_json::json!({ "expression": "1/3" })),
        Reply::limit(0),
        Reply::cut_after("A third"),
    ];
    let (site, other) = (Site::new(script), Site::new([]));
    let turn = site.ask(&["Divide."]);
    let exported = site.export(turn.chat(), "chat.json");
    other.run(&["import", site.path("chat.json").to_str().unwrap()]);
    assert_eq!(other.export(turn.chat(), "chat.json"), exported);
}
