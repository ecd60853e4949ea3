use iced::keyboard::key::Named;
use serde_json::json;

use crate::support::{Driver, Reply, Site};

#[test]
fn a_workflow_is_made_refuses_a_cycle_and_is_rerun_from_its_failure() {
    let ask =
        Reply::call("ask_user", json!({ "questions": [{ "question": "Shorter?", "options": [{ "label": "Much" }] }] }));
    let site = Site::new([Reply::say("A draft."), Reply::refuse(401, "Wrong key"), ask, Reply::say("Polished.")]);
    let mut window = Driver::open(&site, None);
    window.command("g");
    window.click("New workflow");
    window.click("workflow-1");
    window.command("a");
    window.type_text("letter");
    let label = window.see("Prompt");
    window.click_at(label.center() + iced::Vector::new(0.0, 60.0), iced::mouse::Button::Left);
    window.type_text("Draft it.");
    window.click("Add a step");
    window.type_text("polish");
    window.press(Named::Tab);
    window.type_text("Polish it.");
    let first = window.texts().into_iter().find(|(text, _)| text == "step 1").unwrap().1;
    window.click_at(first.center(), iced::mouse::Button::Left);
    window.click("polish");
    window.see("circle");

    window.stroke(iced::keyboard::Key::Named(Named::Enter), iced::keyboard::Modifiers::COMMAND);
    window.see("Wrong key");
    window.click("Rerun");
    window.click("Much");
    window.click("Continue");
    window.see("Polished.");
    assert_eq!(site.provider.requests().len(), 4, "the first step ran once");
    assert!(site.provider.last_sent().contains("A draft."));
    window.quit();

    let mut window = Driver::open(&site, None);
    window.command("g");
    window.see("Runs");
    window.click("letter");
    window.see("Polished.");
}

#[test]
fn stop_ends_all_steps_of_a_run() {
    let site = Site::new([Reply::begin("Going")]);
    let mut window = Driver::open(&site, None);
    window.command("g");
    window.click("proofread");
    window.click("Run");
    window.wait("both steps", |_| site.provider.is_open(0) && site.provider.is_open(1));
    window.click("Stop");
    window.see("Rerun");
    window.wait("the requests' end", |_| !site.provider.is_open(0) && !site.provider.is_open(1));
    assert_eq!(site.provider.requests().len(), 2);
}
