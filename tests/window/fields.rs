//! Text fields, pick lists and pasting.

use std::fs;

use iced::Point;
use iced::keyboard::key::Named;
use iced::mouse::Button;
use waggle::window::Pasted;

use crate::support::{Driver, Reply, Site};

fn choose(window: &mut Driver, at: Point, item: &str) {
    window.click_at(at, Button::Right);
    window.click(item);
    window.frame();
    window.run_tasks();
}

fn settings_page(site: &Site, page: &str) -> Driver {
    let mut window = Driver::open(site, None);
    window.click("Settings");
    window.click(page);
    window
}

#[test]
fn every_kind_of_field_has_a_menu() {
    let site = Site::new([Reply::say("Heard.")]);
    let mut window = Driver::open(&site, None);
    let input = Point::new(700.0, 700.0);
    window.type_text("moved");
    choose(&mut window, input, "Select all");
    choose(&mut window, input, "Cut");
    assert_eq!(window.clipboard.0, "moved");

    window.click("Settings");
    window.click("Rules & Skills");
    let name = window.see("Name of a new skill").center();
    choose(&mut window, name, "Paste");
    window.see("moved");
    window.press(Named::Escape);
    window.clipboard.0 = "pasted".into();
    choose(&mut window, input, "Paste");
    window.send("");
    window.see("Heard.");
    assert!(site.provider.last_sent().ends_with(r#""content":"pasted"}]"#));
}

#[test]
fn copied_files_paste_as_attachments_and_not_as_their_names() {
    let site = Site::new([Reply::say("Read.")]);
    let file = site.path("list.txt");
    fs::write(&file, "milk and honey").unwrap();
    let mut window = Driver::open(&site, None);
    window.clipboard.0 = file.display().to_string();
    window.desktop.record().pasted = Some(Pasted::Files(vec![file]));
    window.type_text("See");
    window.command("v");
    window.see("list.txt");
    window.send(".");
    window.see("Read.");
    assert!(site.provider.last_sent().contains("milk and honey") && site.provider.last_sent().contains("See.\""));
}

#[test]
fn the_rules_editor_has_undo() {
    let site = Site::new([]);
    let mut window = settings_page(&site, "Rules & Skills");
    let label = window.see("For all chats");
    window.click_at(Point::new(label.x + 40.0, label.y + 60.0), Button::Left);
    window.type_text("Be brief. Oops");
    window.command("z");
    window.quit();
    assert!(site.settings().contains("rules = \"Be brief. \""), "{}", site.settings());
}

#[test]
fn a_pick_list_opens_at_its_value_and_escape_closes_only_it() {
    let site = Site::new([]);
    // With no such microphone and model, the page opens and fetches nothing.
    site.configure(
        "[speech]\nenabled = true\nmodel = \"/none.bin\"\nmicrophone = \"none\"\nvoice = \"system\"\nlanguage = \"sv\"",
    );
    let mut window = settings_page(&site, "Speech");
    let count = |window: &mut Driver| window.texts().iter().filter(|(text, _)| text == "Swedish").count();
    window.click("Swedish");
    assert_eq!(count(&mut window), 2);
    window.press(Named::Escape);
    assert_eq!(count(&mut window), 1);

    [Named::Enter, Named::Home, Named::Enter].into_iter().for_each(|key| window.press(key));
    window.wait("the choice", |_| !site.settings().contains("\"sv\""));
}

#[test]
fn escape_in_a_skills_editor_saves_nothing_and_asks_before_it_discards() {
    let site = Site::new([]);
    let mut window = settings_page(&site, "Rules & Skills");
    window.click("Name of a new skill");
    window.send("notes");
    window.see("Delete");
    window.scroll(0.0, 2000.0);
    let save = window.see("Save");
    window.click_at(Point::new(save.x - 100.0, save.y - 60.0), Button::Left);
    window.type_text("zzz");
    window.press(Named::Escape);
    window.click("Discard changes");
    window.quit();
    assert!(!fs::read_to_string(site.home().skills().join("notes/SKILL.md")).unwrap().contains("zzz"));
}

#[test]
fn what_is_typed_straight_after_a_search_reaches_the_chat_that_is_found() {
    let site = Site::new([Reply::say("Heard.")]);
    site.load("Fruit", &["Quinces?", "They are yellow."]);
    let mut window = Driver::open(&site, None);
    window.command("k");
    window.type_at_once("quinces\nAnd");
    window.wait("the chat", |window| window.find("Fruit").is_some() && window.find("quincesAnd").is_none());
    window.send(" pears?");
    window.see("Heard.");
    assert!(site.provider.last_sent().contains("yellow") && site.provider.last_sent().contains("And pears?\""));
}
