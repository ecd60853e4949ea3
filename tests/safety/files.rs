use std::fs;

use serde_json::json;

use crate::support::{Reply, Site};

fn names(site: &Site) -> Vec<String> {
    let entries = fs::read_dir(site.path("notes")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Only a disk that ignores case puts this to the test.
#[test]
fn a_name_that_changed_only_its_case_is_undone_and_redone() {
    let site = Site::new([
        Reply::call("local_delete_file", json!({ "path": "a.txt" })),
        Reply::call("local_write_file", json!({ "path": "A.txt", "content": "new" })),
        Reply::say("Done."),
    ]);
    let file = site.share("old");
    site.write_settings(&format!("{}\n[tools]\ncan_delete = true", site.settings()));
    let turn = site.ask(&["Go."]);
    site.run(&["undo", turn.chat(), "--yes"]);
    assert_eq!((names(&site), fs::read_to_string(file).unwrap()), (vec!["a.txt".into()], "old".into()));
    site.run(&["undo", turn.chat(), "--yes", "--redo"]);
    assert_eq!(names(&site), ["A.txt"]);
    assert_eq!(fs::read_to_string(site.path("notes/A.txt")).unwrap(), "new");
}

#[test]
fn undo_removes_the_folders_that_were_made_for_a_file_unless_they_hold_more() {
    let write = Reply::call("local_write_file", json!({ "path": "new/deep/b.txt", "content": "b" }));
    let site = Site::new([write, Reply::say("Done.")]);
    site.share("a");
    let turn = site.ask(&["Go."]);
    site.run(&["undo", turn.chat(), "--yes"]);
    assert_eq!(names(&site), ["a.txt"]);

    site.run(&["undo", turn.chat(), "--yes", "--redo"]);
    fs::write(site.path("notes/new/mine"), "mine").unwrap();
    site.run(&["undo", turn.chat(), "--yes"]);
    assert!(site.path("notes/new/mine").exists() && !site.path("notes/new/deep").exists());
}
