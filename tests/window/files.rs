use std::fs;

use serde_json::json;

use crate::support::{Driver, Reply, Site};

fn edit() -> [Reply; 3] {
    [
        Reply::call("local_read_file", json!({ "path": "a.txt", "numbered": true })),
        Reply::call("local_edit_file", json!({ "path": "a.txt", "startLine": 2, "endLine": 2, "newContent": "TWO" })),
        Reply::say("Changed."),
    ]
}

#[test]
fn a_question_of_two_pages_is_answered() {
    let questions = json!({ "questions": [
        { "question": "Which colour?", "options": [{ "label": "Amber", "recommended": true }, { "label": "Blue" }] },
        { "question": "Which sizes?", "multiple": true, "options": [{ "label": "Small" }, { "label": "Large" }] },
    ] });
    let site = Site::new([Reply::call("ask_user", questions), Reply::say("Noted.")]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("Question 1 of 2");
    window.click("Blue");
    window.click("Next");
    window.see("Question 2 of 2");
    window.alt("1");
    window.alt("2");
    window.type_text("Huge");
    window.click("Continue");
    window.see("Noted.");
    assert!(site.provider.last_sent().contains("→ Blue") && site.provider.last_sent().contains("→ Small; Large; Huge"));
}

#[test]
fn a_deletion_is_rejected_then_confirmed_then_undone() {
    let delete = || Reply::call("local_delete_file", json!({ "path": "a.txt" }));
    let site = Site::new([delete(), Reply::say("Kept."), delete(), Reply::say("Gone.")]);
    let file = site.share("one\r\n");
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.click("Reject");
    window.see("Kept.");
    assert!(file.exists());

    window.send("Again.");
    window.see("Reject");
    window.click("Delete");
    window.see("Gone.");
    assert!(!file.exists());
    window.wait("the undo", |window| {
        window.alt("u");
        window.find("comes back").is_some()
    });
    window.alt("1");
    window.see("Undone");
    assert_eq!(fs::read_to_string(&file).unwrap(), "one\r\n");
}

#[test]
fn an_edit_is_undone_after_a_restart_and_the_model_is_told() {
    let site = Site::new(edit());
    let file = site.share("\u{feff}one\r\ntwo");
    let chat = site.ask(&["Go."]).chat().parse().unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), "\u{feff}one\r\nTWO");

    let mut window = Driver::open(&site, Some(chat));
    window.see("2 tool calls");
    window.alt("e");
    window.see("a.txt · line 2");
    window.click("Undo all");
    window.click("Undo 1 file");
    window.see("Undone");
    assert_eq!(fs::read_to_string(&file).unwrap(), "\u{feff}one\r\ntwo");
    window.send("And?");
    window.wait("the request", |_| site.provider.last_sent().contains("undone your changes to a.txt"));
}

#[test]
fn undo_asks_first_if_the_file_has_changed_since() {
    let site = Site::new(edit());
    let file = site.share("one\ntwo\n");
    let chat = site.ask(&["Go."]).chat().parse().unwrap();
    fs::write(&file, "mine").unwrap();

    let mut window = Driver::open(&site, Some(chat));
    window.click("Undo all");
    window.see("changed since");
    window.see("Undo 0 files");
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
    window.click("changed since");
    window.click("Undo 1 file");
    window.see("Undone");
    assert_eq!(fs::read_to_string(&file).unwrap(), "one\ntwo\n");

    window.click("Redo");
    window.see("You brought back");
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
}

#[cfg(unix)]
#[test]
fn undo_all_lets_the_user_leave_out_what_they_saved_while_a_command_ran() {
    let site = Site::new([]);
    site.share("");
    site.write_settings(&format!("{}\n[tools]\nsandbox = \"full-access\"", site.settings()));
    let chat = site.run_script("touch made.txt poem.txt").0.parse().unwrap();
    let mut window = Driver::open(&site, Some(chat));
    window.click("Undo all");
    window.see("saved yourself");
    // The last in the list.
    window.click("is removed");
    window.click("Undo 1 file");
    window.see("You undid the changes to made.txt.");
    window.wait("the undo", |_| site.shell("ls") == "a.txt\npoem.txt\n");
}

#[test]
fn a_link_is_completed_by_keyboard_and_brings_the_file() {
    let site = Site::new([Reply::say("Read.")]);
    fs::write(site.share("").with_file_name("Übersicht 2027.md"), "HONEY").unwrap();
    let mut window = Driver::open(&site, None);
    window.type_text("See @");
    window.see("a.txt");
    // Faster than the list follows.
    window.type_text("bers");
    window.press(iced::keyboard::key::Named::Tab);
    window.send("");
    window.see("Read.");
    assert!(site.provider.last_sent().contains("HONEY"));
}

#[test]
fn keys_that_come_before_the_first_list_wait_for_it() {
    let site = Site::new([Reply::say("Read.")]);
    let folder = site.share("").with_file_name("");
    (0..2000).for_each(|number| fs::write(folder.join(format!("{number}.md")), "").unwrap());
    fs::write(folder.join("report.md"), "HONEY").unwrap();
    let mut window = Driver::open(&site, None);
    window.clipboard.0 = "See @repo".into();
    window.command("v");
    window.press(iced::keyboard::key::Named::Tab);
    window.send("");
    window.see("Read.");
    assert!(site.provider.last_sent().contains("HONEY"));
}

#[test]
fn tasks_last_for_one_response() {
    let site = Site::new([
        Reply::call("task_add", json!({ "titles": ["Feed the bees"] })),
        Reply::say("Listed."),
        Reply::say("Other."),
    ]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.see("Listed.");
    window.see("Tasks");
    window.send("Next.");
    window.see("Other.");
    assert!(window.find("Tasks").is_none());
}
