use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Driver, Reply, Site};

#[test]
fn a_window_that_is_open_takes_over_a_voice_chat_and_leads_to_its_set_up() {
    let site = Site::new([]);
    let mut window = Driver::open(&site, None);
    window.wait("the window's lock", |_| site.home().data().join("window.lock").exists());
    let mut second = site.command(&["--voice"]).env_remove("DISPLAY").stderr(Stdio::null()).spawn().unwrap();
    window.see("Speech input");
    assert!(second.wait().unwrap().success());
}

#[test]
fn the_place_where_an_answer_was_cut_off_is_kept_shown_and_told() {
    let site = Site::new([]);
    let chat = site.load("Story", &["Tell me a story.", "Once there was an otter.", "Stop there.", "Gladly."]);
    let mut export: Value = serde_json::from_str(&site.export(&chat.to_string(), "story.json")).unwrap();
    let mut messages = export["entries"].as_array_mut().unwrap().iter_mut().filter_map(|it| it["body"].get_mut("user"));
    messages.find(|message| message["text"] == "Stop there.").unwrap()["talk"] =
        json!({ "heard_until": "Once there was" });

    let other = Site::new([Reply::say("Well.")]);
    std::fs::write(other.path("story.json"), export.to_string()).unwrap();
    other.run(&["import", other.path("story.json").to_str().unwrap()]);
    let mut window = Driver::open(&other, None);
    window.click("Story");
    window.see("Heard up to “… Once there was”");
    window.send("Go on.");
    window.see("Well.");
    assert!(other.provider.requests()[0].to_string().contains("nothing after them"));
}
