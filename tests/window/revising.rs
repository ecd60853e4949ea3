use waggle_core::engine::Command;

use crate::support::{Driver, Reply, Session, Site};

#[test]
fn a_rewind_returns_the_text_and_takes_the_rest_out_of_reach() {
    let site = Site::new([Reply::say("Another answer.")]);
    let chat = site.load("Bees", &["Hello.", "Hi.", "Tell me of drones.", "They are wasps."]);
    let mut window = Driver::open(&site, Some(chat));
    window.see("They are wasps.");
    window.alt("b");
    window.wait("the rest to go", |window| window.find("wasps").is_none());
    window.see("Bring the later messages back");

    window.send(" Truly.");
    window.see("Another answer.");
    window.see("2/2");
    assert!(
        site.provider.last_sent().contains("Tell me of drones. Truly.") && !site.provider.last_sent().contains("wasps")
    );
    assert!(site.run(&["search", "wasps"]).is_empty() && !site.export(&chat.to_string(), "chat.md").contains("wasps"));
}

#[test]
fn a_regenerated_answer_is_a_second_version() {
    let site = Site::new([Reply::say("The second.")]);
    let chat = site.load("Bees", &["Hello.", "The first."]);
    let mut window = Driver::open(&site, Some(chat));
    window.see("The first.");
    window.alt("r");
    window.see("The second.");
    window.see("2/2");
    assert!(window.find("The first.").is_none() && !site.provider.last_sent().contains("The first."));
    assert!(site.export(&chat.to_string(), "chat.json").contains("The first."));
    window.alt("v");
    window.see("The first.");
}

#[test]
fn a_search_jumps_to_the_message_in_another_chat() {
    let site = Site::new([]);
    let mut texts: Vec<_> = (0..200).map(|number| format!("Filler {number}.")).collect();
    texts[21] = "The swarms settled on a lamppost.".into();
    site.load("Bees", &texts);
    let mut window = Driver::open(&site, None);
    window.command("k");
    window.send("where did the swarm settle?");
    window.see("The swarms settled on a lamppost.");
    window.see("Filler 22.");
}

#[test]
fn regenerating_offers_to_undo_the_old_responses_changes_first() {
    let write = Reply::call("local_write_file", serde_json::json!({ "path": "b.txt", "content": "x" }));
    let site = Site::new([write, Reply::say("Written."), Reply::say("Rather not.")]);
    let file = site.share("").with_file_name("b.txt");
    let mut window = Driver::open(&site, Some(site.ask(&["Go."]).chat().parse().unwrap()));
    window.see("Written.");
    window.alt("r");
    window.see("Keep");
    assert!(file.exists());
    window.alt("1");
    window.see("Rather not.");
    assert!(!file.exists());
}

#[test]
fn the_messages_that_a_report_stands_for_are_marked() {
    let site = Site::new([Reply::say("Fine.")]);
    site.provider.record().report = Some(Reply::report("None."));
    let chat = site.load("Bees", &(0..100).map(|number| format!("Filler {number}.")).collect::<Vec<_>>());
    Session::open(&site).obey(Command::Compress(chat));

    let mut window = Driver::open(&site, Some(chat));
    window.see("compressed into a report");
    assert!(window.find("Compressed").is_none_or(|mark| mark.y < window.see("Filler 98.").y));
    window.command("f");
    window.type_text("Filler 3.");
    window.see("Filler 4.");
    window.see("Compressed");
}
