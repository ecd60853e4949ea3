//! Responses with many calls, and waiting for them.

use std::fs;

use iced::Point;
use iced::keyboard::{Key, Modifiers, key::Named};
use iced::mouse::Button;
use serde_json::json;
use waggle::window::Message;

use crate::support::{Driver, Reply, Site};

fn read(path: &str) -> Reply {
    Reply::call("local_read_file", json!({ "path": path, "numbered": true }))
}

fn edit(line: usize, text: &str) -> Reply {
    Reply::call("local_edit_file", json!({ "path": "a.txt", "startLine": line, "endLine": line, "newContent": text }))
}

fn queue(window: &mut Driver, text: &str) {
    window.type_text(text);
    window.stroke(Key::Named(Named::Enter), Modifiers::ALT);
}

#[test]
fn a_run_of_calls_is_one_line_and_each_file_has_one_diff_and_its_own_undo() {
    let write = Reply::call("local_write_file", json!({ "path": "b.txt", "content": "new\n" }));
    let calls = [read("a.txt"), edit(1, "draft"), read("a.txt"), edit(1, "ONE"), read("none.txt"), write];
    let site = Site::new(calls.into_iter().chain([Reply::say("Finished.")]));
    let file = site.share("one\ntwo\n");
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("2 files changed");
    window.see("6 tool calls · 1 failed · read a file, changed 2 files");
    assert!(window.find("local_").is_none());

    window.click("a.txt · +1 −1");
    window.see("- one\n+ ONE\n  two");
    let line = window.see("b.txt · new file");
    let undo = window.texts().into_iter().find(|(text, at)| text == "Undo" && (at.y - line.y).abs() < 8.0).unwrap();
    window.click_at(undo.1.center(), Button::Left);
    window.wait("the undo", |_| !site.path("notes/b.txt").exists());
    assert_eq!(fs::read_to_string(&file).unwrap(), "ONE\ntwo\n");

    window.click("6 tool calls");
    window.see("local_read_file · none.txt · error");
}

#[test]
fn a_folders_rules_are_sent_only_once_the_user_has_agreed() {
    let site = Site::new([Reply::say("First."), Reply::say("Second.")]);
    fs::write(site.share("").with_file_name("AGENTS.md"), "Indent with tabs.").unwrap();
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("First.");
    assert!(!site.provider.last_sent().contains("tabs"));
    window.see("Indent with tabs.");
    window.click("Use these rules");
    window.send("Again.");
    window.see("Second.");
    assert!(site.provider.last_sent().contains("Indent with tabs.") && window.find("AGENTS.md").is_none());

    window.quit();
    site.ask(&["On the command line."]);
    assert!(site.provider.last_sent().contains("Indent with tabs."));
}

#[test]
fn a_question_scrolls_with_the_conversation_and_outlasts_a_restart() {
    let question = json!({ "questions": [{ "question": "Which colour?", "options": [{ "label": "Amber" }] }] });
    let site = Site::new([Reply::call("ask_user", question), Reply::say("Noted.")]);
    let chat = site.load("Long", &["Hello.", &"Filler.\n\n".repeat(60)]);
    let mut window = Driver::open(&site, Some(chat));
    window.send("Go.");
    let before = window.see("Which colour?");
    window.point_at(Point::new(700.0, 100.0));
    window.scroll(0.0, -60.0);
    assert_eq!(window.see("Which colour?").y, before.y + 60.0);
    window.quit();

    let mut window = Driver::open(&site, None);
    window.see(&waggle_widgets::Icon::Question.character().to_string());
    window.click("Long");
    window.click("Amber");
    assert_eq!(site.provider.requests().len(), 1);
    window.click("Continue");
    window.see("Noted.");
    assert!(site.provider.last_sent().contains("→ Amber") && window.find("Your own").is_none());
}

#[test]
fn stop_closes_a_question_for_good() {
    let site = Site::new([Reply::call("ask_user", json!({ "questions": [{ "question": "Which colour?" }] }))]);
    let chat = site.load("Chat", &["Hello.", "Hi."]);
    let mut window = Driver::open(&site, Some(chat));
    window.send("Go.");
    window.see("Which colour?");
    window.quit();
    let mut window = Driver::open(&site, Some(chat));
    window.see("Which colour?");
    window.press(Named::Escape);
    window.see("ask_user · error");
    window.quit();
    assert!(Driver::open(&site, Some(chat)).find("Which colour?").is_none() && site.provider.requests().len() == 1);
}

#[test]
fn a_queued_message_can_be_edited_or_removed_and_goes_after_the_answer() {
    let site = Site::new([Reply::begin("Working."), Reply::say("Next.")]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("Working.");
    queue(&mut window, "Unwanted");
    window.click(&waggle_widgets::Icon::Close.character().to_string());
    queue(&mut window, "Then");
    window.alt("q");
    queue(&mut window, " this.");
    window.see("Goes when this answer is done");
    assert!(site.provider.is_open(0));

    site.provider.finish(0);
    window.see("Next.");
    assert!(site.provider.last_sent().contains("Then this.") && !site.provider.last_sent().contains("Unwanted"));
}

#[test]
fn a_queued_message_waits_after_a_stop_and_is_not_lost_in_a_restart() {
    let site = Site::new([Reply::begin("Working.")]);
    let chat = site.load("Chat", &["Hello.", "Hi."]);
    let mut window = Driver::open(&site, Some(chat));
    window.send("Go.");
    window.see("Working.");
    queue(&mut window, "Later.");
    window.press(Named::Escape);
    window.see("Not sent yet");
    window.quit();

    let mut window = Driver::open(&site, Some(chat));
    window.send("");
    window.wait("the message", |_| site.provider.last_sent().contains("Later."));
}

#[test]
fn a_chat_that_finishes_out_of_sight_is_marked_and_told_of() {
    let site = Site::new([Reply::begin("Private words.")]);
    let mark = waggle_widgets::Icon::CircleDot.character().to_string();
    let mut window = Driver::open(&site, None);
    window.send("Long job");
    window.see("Private words.");
    window.command("n");
    window.update(Message::InFront(false));
    site.provider.finish(0);
    window.see(&mark);
    window
        .wait("the notification", |window| window.desktop.record().notifications == ["Long job: The answer is ready."]);
    window.quit();

    let mut window = Driver::open(&site, None);
    window.see(&mark);
    window.click("Long job");
    window.send("More.");
    window.wait("the answer", |_| site.provider.is_open(1));
    site.provider.finish(1);
    window.see("tokens");
    window.command("n");
    assert!(window.find(&mark).is_none() && window.desktop.record().notifications.is_empty());
}

#[test]
fn a_question_leaves_the_keyboard_with_a_message_that_is_being_typed() {
    let site = Site::new([Reply::begin("Hm.")]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("Hm.");
    window.type_text("Add te");
    let arguments = json!({ "questions": [{ "question": "Which colour?", "options": [{ "label": "Amber" }] }] });
    let function = json!({ "name": "ask_user", "arguments": arguments.to_string() });
    site.provider.send(0, &json!({ "tool_calls": [{ "index": 0, "id": "c", "function": function }] }));
    site.provider.finish(0);
    window.see("Which colour?");
    site.provider.script([Reply::say("Added.")]);
    window.send("sts.");
    window.see("Added.");
    assert!(site.provider.last_sent().contains("Add tests."));
}

#[test]
fn a_file_that_came_and_went_is_no_change() {
    let write = |path| Reply::call("local_write_file", json!({ "path": path, "content": "new\n" }));
    let delete = Reply::call("local_delete_file", json!({ "path": "tmp.txt" }));
    let site = Site::new([write("tmp.txt"), write("b.txt"), delete, Reply::say("Finished.")]);
    site.share("");
    site.write_settings(&(site.settings() + "\n[tools]\ncan_delete = true"));
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("b.txt · new file");
    assert!(window.find("tmp.txt").is_none());
}
