use iced::Event;
use iced::advanced::input_method;
use iced::keyboard::{Key, Modifiers, key::Named};
use serde_json::{Value, json};

use crate::support::{Driver, Reply, Site};

fn last_message(site: &Site) -> Value {
    site.provider.requests().last().unwrap()["messages"].as_array().unwrap().last().unwrap()["content"].clone()
}

#[test]
fn enter_sends_and_shift_enter_breaks_the_line() {
    let site = Site::new([Reply::say("It is **Paris**.")]);
    let mut window = Driver::open(&site, None);
    window.type_text("One");
    window.stroke(Key::Named(Named::Enter), Modifiers::SHIFT);
    window.send("two");
    window.see("It is Paris.");
    window.see("1.2k tokens");
    assert_eq!(last_message(&site), "One\ntwo");
}

#[test]
fn enter_can_be_left_to_break_lines() {
    let site = Site::new([Reply::say("Fine.")]);
    site.configure("[appearance]\nsend_with = \"ctrl-enter\"");
    let mut window = Driver::open(&site, None);
    window.send("One");
    window.type_text("two");
    window.stroke(Key::Named(Named::Enter), Modifiers::COMMAND);
    window.see("Fine.");
    assert_eq!(last_message(&site), "One\ntwo");
}

#[test]
fn enter_during_composition_does_not_send() {
    let site = Site::new([Reply::say("Fine.")]);
    let mut window = Driver::open(&site, None);
    window.type_text("Hi ");
    window.event(Event::InputMethod(input_method::Event::Preedit("にほ".into(), None)));
    window.press(Named::Enter);
    window.event(Event::InputMethod(input_method::Event::Commit("日本".into())));
    window.press(Named::Enter);
    window.see("Fine.");
    assert_eq!((site.provider.requests().len(), last_message(&site)), (1, json!("Hi 日本")));
}

#[test]
fn the_field_has_undo_and_redo() {
    let site = Site::new([Reply::say("Fine.")]);
    let mut window = Driver::open(&site, None);
    window.alt("u");
    window.type_text("one two three");
    ["z", "z", "y"].into_iter().for_each(|letter| window.command(letter));
    window.send("four");
    window.see("Fine.");
    assert_eq!(last_message(&site), "one two four");
}

#[test]
fn escape_or_a_new_message_stops_an_answer_and_keeps_its_text() {
    let site = Site::new([Reply::begin("First half"), Reply::begin("Second half"), Reply::say("Whole.")]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("First half");
    window.press(Named::Escape);
    window.see("Stopped.");
    window.send("Again.");
    window.see("Second half");
    window.send("No, wait.");
    window.see("Whole.");

    window.wait("both connections to close", |_| !site.provider.is_open(0) && !site.provider.is_open(1));
    let sent = site.provider.requests()[2].to_string();
    assert!(sent.contains("First half") && sent.contains("Second half"));
}

#[test]
fn an_error_shows_as_a_note_and_retry_sends_the_same_message() {
    let site = Site::new([Reply::refuse(400, "Not today"), Reply::say("Now.")]);
    let mut window = Driver::open(&site, None);
    window.send("Please.");
    window.see("Not today");
    window.click("Retry");
    window.see("Now.");
    assert!(window.find("Not today").is_none());
    assert_eq!(site.provider.requests()[0], site.provider.requests()[1]);
}

#[test]
fn a_countdown_can_be_stopped() {
    let site = Site::new([Reply::limit(200)]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("(Attempt 1/3)");
    window.press(Named::Escape);
    window.wait("the countdown to go", |window| window.find("Attempt").is_none());
    assert_eq!(site.provider.requests().len(), 1);
}

#[test]
fn a_message_that_cannot_be_stored_returns_to_the_field() {
    let site = Site::new([Reply::begin("From the terminal"), Reply::say("Fine.")]);
    let chat = site.load("Notes", &["Hello", "Hi"]);
    let mut window = Driver::open(&site, Some(chat));
    let mut other = site
        .command(&["ask", "Mine.", "--chat", &chat.to_string()])
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    window.see("From the terminal");
    window.send("Precious words");
    window.see("Another Waggle");

    site.provider.say_more(0, ", in full");
    site.provider.finish(0);
    other.wait().unwrap();
    window.see("From the terminal, in full");
    window.wait("the note to go", |window| window.find("Another Waggle").is_none());
    window.press(Named::Enter);
    window.see("Fine.");
    assert_eq!(last_message(&site), "Precious words");
}

#[test]
fn thoughts_and_tool_calls_are_folded() {
    let site = Site::new([Reply::call("math_resolve", json!({ "expression": "6*7" })), Reply::begin("")]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.wait("the second request", |_| site.provider.is_open(0));
    site.provider.send(0, &json!({ "reasoning_content": "Let me see" }));
    window.see("Thinking…");
    site.provider.say_more(0, "The answer.");
    window.see("The answer.");
    assert!(window.find("Let me see").is_none() && window.find("exact").is_none());

    window.click("Thoughts");
    window.see("Let me see");
    window.click("math_resolve · 6*7 · OK");
    window.see("exact");
}
