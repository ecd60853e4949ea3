use iced::keyboard::key::Named;
use iced::mouse::Button;

use crate::support::{Driver, Reply, Site};

/// Where a chat is in the sidebar, which comes first in the window.
fn listed(window: &mut Driver, title: &str) -> Option<iced::Point> {
    window
        .texts()
        .into_iter()
        .find(|(text, bounds)| text == title && bounds.x < 100.0)
        .map(|(_, bounds)| bounds.center())
}

fn click_listed(window: &mut Driver, title: &str, button: Button) {
    window.wait(title, |window| listed(window, title).is_some());
    let point = listed(window, title).unwrap();
    window.click_at(point, button);
}

#[test]
fn chats_stream_side_by_side() {
    let site = Site::new([Reply::begin("Apples"), Reply::begin("Pears")]);
    let mut window = Driver::open(&site, None);
    window.send("First");
    window.see("Apples");
    window.command("n");
    window.send("Second");
    site.provider.say_more(0, " are red");
    window.see("Pears");
    assert!(window.find("Apples").is_none());

    // It moves the other one down.
    window.wait("the second chat", |window| listed(window, "Second").is_some());
    click_listed(&mut window, "First", Button::Left);
    window.see("Apples are red");
    assert!(site.provider.is_open(0) && site.provider.is_open(1));
}

#[test]
fn each_chat_keeps_its_draft_over_a_restart() {
    let site = Site::new([Reply::say("Fine.")]);
    let chat = site.load("Notes", &["Hello", "Hi there"]);
    let mut window = Driver::open(&site, None);
    window.type_text("for a new chat");
    click_listed(&mut window, "Notes", Button::Left);
    window.see("Hi there");
    window.type_text("for the notes");
    window.quit();

    let mut window = Driver::open(&site, Some(chat));
    window.press(Named::Enter);
    window.see("for the notes");
    window.command("n");
    window.press(Named::Enter);
    window.see("for a new chat");
}

#[test]
fn a_chat_can_be_renamed_and_pinned() {
    let site = Site::new([]);
    site.load("Notes", &["Hello", "Hi"]);
    let mut window = Driver::open(&site, None);
    click_listed(&mut window, "Notes", Button::Right);
    window.click("Rename");
    window.send("Recipes");
    click_listed(&mut window, "Recipes", Button::Right);
    [Named::ArrowDown, Named::ArrowDown, Named::Enter].into_iter().for_each(|key| window.press(key));
    window.see("Pinned");
    assert!(site.run(&["chats", "--json"]).contains("\"pinned\":true"));
}

#[test]
fn deleting_can_be_undone_and_else_leaves_no_trace() {
    let site = Site::new([Reply::say("About xylophones.")]);
    let mut window = Driver::open(&site, None);
    window.send("Secret");
    window.see("xylophones");
    for is_undone in [true, false] {
        click_listed(&mut window, "Secret", Button::Right);
        window.click("Delete");
        window.wait("the chat to go", |window| listed(window, "Secret").is_none());
        if is_undone {
            window.click("Undo");
        }
    }
    window.quit();
    assert!(!site.any_file_holds("xylophones") && !site.any_file_holds("Secret"));
}

#[test]
fn an_export_is_imported_from_the_settings() {
    let (other, site) = (Site::new([]), Site::new([]));
    other.load("Brought along", &["Hello", "Hi"]);
    let mut window = Driver::open(&site, None);
    window.click("Settings");
    window.click("Data");
    // Past the way back and the eleven pages.
    (0..13).for_each(|_| window.press(Named::Tab));
    window.send(other.path("conversations.json").to_str().unwrap());
    window.see("1 new");
    window.press(Named::Escape);
    window.see("Brought along");
}

#[test]
fn a_drafts_attachment_survives_a_restart_until_it_is_sent() {
    let site = Site::new([Reply::say("Read.")]);
    let mut window = Driver::open(&site, None);
    window.clipboard.0 = "A pasted line.\n".repeat(600);
    window.command("v");
    window.see("pages");
    window.quit();

    let mut window = Driver::open(&site, None);
    window.see("pages");
    window.send("Here.");
    window.see("Read.");
    assert!(site.provider.last_sent().contains("A pasted line."));
    window.quit();
    assert!(Driver::open(&site, None).find(".txt").is_none());
}
