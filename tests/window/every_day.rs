//! Titles, versions, captions, dates and the right panel.

use iced::keyboard::key::Named;
use iced::{Point, Vector};
use serde_json::json;

use crate::support::{Driver, Reply, Site};

fn with_titles(script: impl IntoIterator<Item = Reply>) -> Site {
    let site = Site::new(script);
    site.write_settings(&site.settings().replace("model_titles = false", ""));
    site
}

#[test]
fn the_model_names_a_chat_once_and_a_local_server_keeps_what_it_has_read() {
    let site = with_titles([Reply::say("Hot water."), Reply::say("\"Making tea\""), Reply::say("Yes.")]);
    let mut window = Driver::open(&site, None);
    window.send("How do I do it?");
    window.see("Making tea");
    window.send("Really?");
    window.see("Yes.");
    window.quit();

    let requests = site.provider.requests();
    let start = |request: usize| (&requests[request]["tools"], &requests[request]["messages"].as_array().unwrap()[..3]);
    assert_eq!((requests.len(), start(1)), (3, start(2)));
    site.ask(&["On the command line."]);
    assert_eq!(site.provider.requests().len(), 4);
}

#[test]
fn a_name_that_the_user_gave_stays() {
    let site = with_titles([Reply::say("Hot water."), Reply::begin("Making tea")]);
    let mut window = Driver::open(&site, None);
    window.send("How?");
    window.wait("the request for a title", |_| site.provider.is_open(0));
    window.wait("the chat in the list", |window| window.find("Today").is_some());
    window.press(Named::F2);
    window.send("Mine");
    window.wait("the name", |_| site.run(&["chats"]).contains("Mine"));
    site.provider.finish(0);
    window.send("More.");
    window.wait("the next request", |_| site.provider.is_open(1));
    window.quit();
    assert!(site.run(&["chats"]).contains("Mine"));
}

#[test]
fn another_model_writes_one_version_and_each_names_its_own() {
    let site = Site::new([Reply::say("First."), Reply::say("Second."), Reply::say("Third.")]);
    site.provider.record().models.push("larger".into());
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("tokens in");
    window.wait("the models", |window| {
        window.alt("m");
        window.find("Regenerate with another model").is_some()
    });
    window.click("larger");
    window.see("2/2");
    assert!(window.find("Second.").is_some() && window.find("larger").is_some());
    window.alt("v");
    window.see("First.");
    assert!(window.find("larger").is_none());

    window.send("On.");
    window.see("Third.");
    assert_eq!(
        Vec::from_iter(site.provider.requests().iter().map(|request| request["model"].clone())),
        ["m", "larger", "m"]
    );
}

#[test]
fn a_model_with_levels_takes_an_effort() {
    let site = Site::new([Reply::say("Thought.")]);
    site.write_settings(&site.settings().replace("model = \"m\"", "model = \"gpt-oss-20b\""));
    let mut window = Driver::open(&site, None);
    window.command("m");
    window.click("Thinking");
    window.see("Low effort");
    assert!(window.find("Minimal effort").is_none());
    window.click("High effort");
    window.send("Go.");
    window.see("Thought.");
    assert_eq!(site.provider.requests()[0]["reasoning_effort"], "high");
}

#[test]
fn an_answer_tells_what_its_response_took_and_a_new_day_is_dated() {
    let usage = json!({ "prompt_tokens": 300, "completion_tokens": 6, "cost": 0.00123 });
    let answer = Reply::events(&[
        json!({ "choices": [{ "delta": { "content": "Two." }, "finish_reason": "stop" }], "usage": usage }),
    ]);
    let site = Site::new([Reply::call("math_resolve", json!({ "expression": "1+1" })), answer]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see(" s · 1.5k tokens in, 40 out · ");
    window.see(" tokens/s · $0.0012");

    site.pass_days(400);
    let year = site.clock().today().year().to_string();
    assert!(window.find(&year).is_none());
    window.send("Again.");
    assert!(window.see(&year).y < window.see("Again.").y);
}

#[test]
fn the_panel_has_no_empty_heading_lists_eight_items_and_keeps_its_width() {
    let site = Site::new([Reply::say(&String::from_iter((1..=8).map(|number| format!("```\nitem{number}\n```\n"))))]);
    let mut window = Driver::open(&site, None);
    window.command("j");
    window.see("Start a long-term plan");
    assert!(window.find("Preview").is_none() && window.find("Long-term plan").is_none());

    window.send("Go.");
    let heading = window.see("Preview");
    let first = window.texts().into_iter().find(|(text, at)| text == "item1" && at.x > heading.x).unwrap();
    assert!(first.1.y > heading.y);
    let edge = Point::new(heading.x - 19.0, 400.0);
    window.drag(edge, edge - Vector::new(100.0, 0.0));
    assert_eq!(window.see("Preview").x, heading.x - 100.0);
    window.quit();
    assert!(site.settings().contains("panel_width = 480"));
}

#[test]
fn the_card_that_allows_a_screenshot_is_gone_before_the_capture() {
    let site = Site::new([Reply::call("capture_screenshot", json!({ "screen": 99 })), Reply::say("Seen.")]);
    site.configure("[providers.main.models.m]\nvision = true");
    let mut window = Driver::open(&site, None);
    window.send("Look.");
    window.see("Reject");
    window.alt("1");
    assert!(window.find("Reject").is_none());
    // The tool gets its yes only through the window, which does not run meanwhile.
    std::thread::sleep(std::time::Duration::from_millis(600));
    assert_eq!(site.provider.requests().len(), 1);
    window.see("Seen.");
}
