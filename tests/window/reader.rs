//! What a screen reader finds, hears and can do.

use iced::keyboard::{Key, Modifiers, key::Named};
use serde_json::json;
use waggle::window::{Message, reader};
use waggle_widgets::access::{Node, Request, Role, Value};

use crate::support::{Driver, Reply, Site};

fn listen(site: &Site, chat: Option<waggle_core::chat::Id<waggle_core::Chat>>) -> Driver {
    let mut window = Driver::open(site, chat);
    window.update(Message::Reader(reader::Message::Request(Request::Begin)));
    window
}

fn read(window: &mut Driver) -> Node {
    window.update(Message::Reader(reader::Message::Read));
    window.run_tasks();
    window.app.as_read().clone()
}

fn hear(window: &mut Driver, words: &str) {
    window.wait(words, |window| read(window).all().any(|node| node.is_news && node.name.contains(words)));
}

fn focused(window: &mut Driver) -> Node {
    read(window).all().filter(|node| node.is_focused).last().cloned().unwrap_or_default()
}

fn enter_transcript(window: &mut Driver) {
    window.stroke(Key::Named(Named::Tab), Modifiers::SHIFT);
    assert_eq!(focused(window).name, "Conversation");
}

fn check(window: &mut Driver, page: &str) {
    let all = read(window);
    let controls = Vec::from_iter(all.all().filter(|node| node.is_control()));
    let is_mute = |node: &&&Node| node.role == Role::Unknown || !node.name.contains(char::is_alphanumeric);
    let mute = Vec::from_iter(controls.iter().filter(is_mute).map(|node| (node.role, node.bounds)));
    assert!(controls.len() > 3 && mute.is_empty(), "on {page}: {mute:?}");
}

#[test]
fn every_control_on_every_page_has_a_name_and_a_role() {
    let empty = Site::empty([]);
    let mut first_run = listen(&empty, None);
    check(&mut first_run, "the first run");

    let chart =
        json!({ "type": "bar", "title": "Crop", "labels": ["Plums"], "series": [{ "name": "Kilos", "values": [3] }] });
    let question = json!({ "questions": [{ "question": "Which?", "options": [{ "label": "Amber" }] }] });
    let plan = Reply::call("plan_add", json!({ "titles": ["Dig"] }));
    let site = Site::new([
        Reply::call("create_chart", chart),
        plan,
        Reply::say("[[art:1]]"),
        Reply::call("ask_user", question),
    ]);
    site.share("");
    site.project("Home", "", &[]);
    let mut window = listen(&site, None);
    window.send("Go.");
    window.click("Edit");
    window.see("Subtitle");
    check(&mut window, "the chart's editor");
    window.press(Named::Escape);
    window.send("More.");
    window.see("Amber");
    check(&mut window, "a chat");
    for (letter, page) in [("m", "the menu"), ("f", "find"), ("k", "search"), ("/", "the keys")] {
        window.command(letter);
        check(&mut window, page);
        window.press(Named::Escape);
    }
    for page in ["Home", "Learning", "Workflows", "proofread"] {
        window.click(page);
        check(&mut window, page);
    }
    window.command(",");
    let pages =
        "main,Local Models,Parameters,Tools & Security,Web,Rules & Skills,MCP Servers,Search,Speech,Appearance,Data";
    for page in pages.split(',') {
        window.click(page);
        check(&mut window, page);
    }
}

#[test]
fn an_answer_is_told_once_it_is_whole_and_so_are_a_confirmation_and_an_error() {
    let site = Site::new([Reply::begin("Half of ")]);
    site.share("");
    let mut window = listen(&site, None);
    window.type_text("Wär");
    window.press(Named::ArrowLeft);
    assert_eq!(focused(&mut window).value, Some(Value::Text("Wär".into(), [3, 3])));
    window.press(Named::Enter);
    window.see("Half of");
    assert!(!read(&mut window).all().any(|node| node.is_news));
    site.provider.say_more(0, "$\\frac{x}{2}$.");
    site.provider.finish(0);
    hear(&mut window, "Half of x over 2");

    site.provider.script([Reply::call("local_delete_file", json!({ "path": "a.txt" })), Reply::refuse(400, "No luck")]);
    window.send("Delete it.");
    hear(&mut window, "a.txt");
    window.alt("2");
    hear(&mut window, "No luck");
}

#[test]
fn the_arrows_read_all_of_a_chat_although_little_of_it_is_built() {
    let site = Site::new([]);
    let filler = "Filler.\n\n".repeat(80);
    let answer =
        format!("# Crop\n\n| Fruit | Kilos |\n|-|-|\n| Plum | 3 |\n\n1. [Sell](https://example.org)\n\n{filler}");
    let mut window = listen(&site, Some(site.load("Long", &["First.", &answer, "Second.", "Last."])));
    window.see("Last.");
    enter_transcript(&mut window);
    let mut step = |key, modifiers| {
        window.stroke(Key::Named(key), modifiers);
        let node = focused(&mut window);
        (node.role, node.name)
    };
    assert_eq!(step(Named::ArrowUp, Modifiers::empty()).1, "Assistant: Last.");
    assert_eq!(step(Named::ArrowUp, Modifiers::COMMAND).1, "You: Second.");
    assert_eq!(step(Named::ArrowUp, Modifiers::COMMAND), (Role::Heading, "Assistant: Crop".into()));
    for (role, name) in [
        (Role::Row, "Fruit, Kilos"),
        (Role::Row, "Fruit: Plum, Kilos: 3"),
        (Role::ListItem, "1. Sell"),
        (Role::Link, "Sell"),
    ] {
        assert_eq!(step(Named::ArrowDown, Modifiers::empty()), (role, name.into()));
    }
    step(Named::Enter, Modifiers::empty());
    window.wait("the link", |window| !window.desktop.record().opened.is_empty());
}

#[test]
fn tab_stays_within_a_dialog_and_the_focus_returns() {
    let site = Site::new([]);
    let mut window = listen(&site, None);
    window.command("k");
    let field = focused(&mut window).name;
    let round = Vec::from_iter((0..5).map(|_| {
        window.press(Named::Tab);
        focused(&mut window).name
    }));
    assert_eq!((round[0].as_str(), &round[4]), ("Time", &field), "{round:?}");
    window.press(Named::Escape);
    assert_eq!(focused(&mut window).name, "Message");
}

#[test]
fn a_charts_editor_is_reached_by_keys_alone() {
    let chart =
        json!({ "type": "bar", "title": "Crop", "labels": ["Plums"], "series": [{ "name": "Kilos", "values": [3] }] });
    let site = Site::new([Reply::call("create_chart", chart), Reply::say("[[art:1]]")]);
    let mut window = listen(&site, None);
    window.send("Go.");

    window.wait("the data", |window| read(window).all().any(|node| node.name.contains("Plums, Kilos 3")));
    enter_transcript(&mut window);
    window.wait("the button", |window| {
        window.press(Named::ArrowDown);
        focused(window).name == "Edit"
    });
    window.press(Named::Enter);
    window.see("Subtitle");
    window.wait("the title", |window| {
        window.press(Named::Tab);
        focused(window).name == "Title"
    });
}

#[test]
fn what_only_the_eye_would_notice_is_put_into_words() {
    let question =
        json!({ "questions": [{ "question": "Which?", "options": [{ "label": "Plums" }, { "label": "Pears" }] }] });
    let site = Site::new([Reply::call("ask_user", question), Reply::say("It is ~~not~~ ripe.")]);
    let mut window = listen(&site, None);
    window.send("Go.");
    hear(&mut window, "Which?");
    window.alt("2");
    hear(&mut window, "Chosen: Pears");
    window.press(Named::Enter);
    hear(&mut window, "It is (struck out: not, end) ripe.");
    window.press(Named::F2);
    window.wait("the field", |window| focused(window).name == "Rename");
}
