//! Sorting chats, a project's page, citations, and search by meaning.

use std::fs;

use iced::keyboard::{self, Modifiers, key::Named};
use iced::{Event, mouse::Button};
use serde_json::json;
use waggle_widgets::Icon;

use crate::support::{Driver, Reply, Site};

fn click_with(window: &mut Driver, modifiers: Modifiers, words: &str) {
    window.event(Event::Keyboard(keyboard::Event::ModifiersChanged(modifiers)));
    window.click(words);
    window.event(Event::Keyboard(keyboard::Event::ModifiersChanged(Modifiers::empty())));
}

fn choose(window: &mut Driver, of: &str, item: &str) {
    let at = window.see(of).center();
    window.click_at(at, Button::Right);
    window.click(item);
}

fn until_gone(window: &mut Driver, words: &str) {
    window.wait(words, |window| window.find(words).is_none());
}

fn count(site: &Site, fact: &str) -> usize {
    site.run(&["chats", "--json"]).matches(fact).count()
}

#[test]
fn chats_are_selected_moved_archived_and_deleted_with_undo() {
    let site = Site::new([]);
    for title in ["Apples", "Beans", "Corn", "Dates"] {
        site.load(title, &[format!("On {}.", title.to_lowercase())]);
    }
    let mut window = Driver::open(&site, None);
    let mut listed = ["Apples", "Beans", "Corn", "Dates"];
    listed.sort_by_key(|title| window.see(title).y as i32);
    let [first, second, third, last] = listed;
    click_with(&mut window, Modifiers::COMMAND, first);
    click_with(&mut window, Modifiers::SHIFT, third);
    window.see("3 selected");
    choose(&mut window, second, "Move to a project");
    window.click("New project");
    window.send("Garden");
    window.see("Start a chat");
    window.wait("the move", |_| count(&site, r#""project":"Garden""#) == 3);
    until_gone(&mut window, last);

    let (from, to) = (window.see(first).center(), window.see("No project").center());
    window.drag(from, to);
    until_gone(&mut window, first);
    window.click("Undo");
    window.see(first);

    choose(&mut window, first, "Move to the archive");
    until_gone(&mut window, first);
    assert_eq!(count(&site, r#""archived":true"#), 1);
    window.command("k");
    window.type_text(first);
    window.see("Garden · Archive");
    window.press(Named::Escape);

    choose(&mut window, second, "Select");
    window.click(third);
    choose(&mut window, second, "Delete");
    let said = window.see("Deleted 2 chats");
    until_gone(&mut window, second);
    let undo = window.texts().into_iter().find(|(text, at)| text == "Undo" && at.y > said.y).unwrap();
    window.click_at(undo.1.center(), Button::Left);
    window.see(second);
    window.see(third);
}

#[test]
fn a_projects_page_gives_a_new_chat_its_rules_and_documents_and_a_citation_opens_its_part() {
    let site =
        Site::new([Reply::call("knowledge_search", json!({ "query": "inspection" })), Reply::say("[1] says March.")]);
    fs::create_dir(site.path("papers")).unwrap();
    let text = format!("{}The inspection is due in spring.\n", "Nothing here.\n".repeat(400));
    fs::write(site.path("papers/garage.txt"), text).and(fs::write(site.path("papers/a.pdf"), "%PDF-")).unwrap();
    let mut window = Driver::open(&site, None);
    window.click(&Icon::FolderPlus.character().to_string());
    window.send("a/b");
    window.see("It cannot hold");
    window.command("a");
    window.send("Home");
    let rules = window.see("Every chat of this project");
    window.click_at(rules.center() + iced::Vector::new(0.0, 60.0), Button::Left);
    window.type_text("Be brief.");
    window.click("A folder’s path");
    window.send(site.path("papers").to_str().unwrap());
    window.see("One document is indexed.");
    window.see("Skipped a.pdf");

    window.click("Start a chat");
    window.send("When?");
    window.see("garage.txt · part 2");
    let cited = window.see("says March.");
    assert!(site.provider.last_sent().contains("Be brief."));
    window.click_at(iced::Point::new(cited.x + 9.0, cited.center_y()), Button::Left);
    window.see("Open the whole file");
}

#[test]
fn renaming_or_deleting_a_project_keeps_its_chats_and_documents() {
    let site = Site::new([Reply::say("Hello.")]);
    let folder = site.project("Home", "# Mine", &[("a.md", "Quinces")]);
    site.ask(&["Errands", "--project", "Home"]);
    let mut window = Driver::open(&site, None);
    choose(&mut window, "Home", "Rename");
    window.send("House");
    window.see("Errands");
    window.see("One document is indexed.");

    let name = window.texts().into_iter().find(|(text, at)| text == "House" && at.x < 256.0).unwrap();
    window.click_at(name.1.center(), Button::Right);
    window.click("Delete project");
    window.wait("the deletion", |_| count(&site, r#""project":null"#) == 1 && !site.any_file_holds("Quinces"));
    window.see("Errands");
    assert!(folder.join("a.md").exists());
    window.click("Undo");
    window.wait("the project", |_| count(&site, r#""project":"House""#) == 1);
    assert!(fs::read_to_string(site.home().projects().join("House.toml")).unwrap().contains("# Mine"));
}

#[test]
fn search_by_meaning_is_offered_once_and_its_index_is_made_in_the_background() {
    let site = Site::new([]);
    site.load("Errands", &["Tea?", "Cake.", "Plums?", "The vehicle?"]);
    let mut window = Driver::open(&site, None);
    window.command("k");
    window.click("No, thanks");
    until_gone(&mut window, "by their meaning");
    window.wait("the answer to be saved", |_| site.settings().contains("was_offered = true"));
    window.press(Named::Escape);

    site.configure("");
    site.understand(&["car vehicle", "cake", "tea", "plums"]);
    window.wait("a hit by meaning", |window| {
        window.command("k");
        window.send("car");
        for _ in 0..30 {
            std::thread::sleep(std::time::Duration::from_millis(10));
            window.run_tasks();
        }
        window.press(Named::Escape);
        window.find("The vehicle?").is_some()
    });
}

#[test]
fn a_learning_goal_can_use_a_project() {
    let site = Site::new([Reply::say("Let us begin.")]);
    site.project("Biology", "rules = 'Use the script.'", &[("script.md", "Cells")]);
    let mut window = Driver::open(&site, None);
    window.see("Biology");
    window.command("l");
    window.see("searches its documents");
    window.type_text("Cells");
    let list = window.texts().into_iter().find(|(text, at)| text == "No project" && at.x > 256.0).unwrap();
    window.click_at(list.1.center(), Button::Left);
    window.press(Named::ArrowDown);
    window.press(Named::Enter);
    window.click("Start learning");
    window.see("Let us begin.");
    assert!(site.provider.last_sent().contains("Use the script."));
    assert!(site.provider.last_tools().contains(&"knowledge_search".into()));
}
