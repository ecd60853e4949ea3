//! What a released Waggle stored opens, whole, in this one.
//!
//! Each `fixtures/format-N` is a store of that format, and the export of a chat in it. Never write one anew: a new format adds a folder and a migration.

use std::fs;
use std::path::Path;

use serde_json::Value;
use waggle_core::learning::{Course, Mastery};

use crate::support::{Reply, Session, Site};

/// Later versions may add to a record, but all that it held must still be there.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| holds(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        // Windows keeps a file's time in steps of 100 ns.
        (Value::Number(now), Value::Number(then)) if cfg!(windows) && then.as_u64() > Some(1_000_000) => {
            now == then || now.as_u64() == then.as_u64().map(|nanoseconds| nanoseconds / 100 * 100)
        }
        _ => now == then,
    }
}

/// Puts the fixture's store in place, and returns the export that was made of its chat.
fn install(site: &Site, format: u32) -> Value {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../tests/fixtures/format-{format}"));
    fs::create_dir_all(site.home().store()).unwrap();
    fs::copy(fixture.join("data.mdb"), site.home().store().join("data.mdb")).unwrap();
    for chat in fs::read_dir(fixture.join("versions")).into_iter().flatten().map(Result::unwrap) {
        let folder = site.home().store().join("versions").join(chat.file_name());
        fs::create_dir_all(&folder).unwrap();
        for version in fs::read_dir(chat.path()).unwrap().map(Result::unwrap) {
            fs::copy(version.path(), folder.join(version.file_name())).unwrap();
        }
    }
    let mut then: Value = serde_json::from_slice(&fs::read(fixture.join("chat.json")).unwrap()).unwrap();
    fs::write(site.path("then.json"), then.to_string()).unwrap();
    then.as_object_mut().unwrap().remove("version");
    then
}

fn is_whole(site: &Site, then: &Value) -> bool {
    holds(&serde_json::from_str(&site.export(then["chat"]["id"].as_str().unwrap(), "chat.json")).unwrap(), then)
}

#[test]
fn a_store_of_each_format_opens_whole_and_its_chat_goes_on() {
    for format in [1, 2] {
        let site = Site::new([Reply::say("Still here.")]);
        let then = install(&site, format);
        let chat = then["chat"]["id"].as_str().unwrap();

        assert!(is_whole(&site, &then));
        assert!(site.run(&["search", "slope"]).contains(chat));
        let session = Session::open(&site);
        let course = Course::all(&session.store, site.clock().today()).unwrap().remove(0);
        assert_eq!(course.mastery(&course.plan.topics()[0]), Mastery::Practising);
        assert!(session.store.runs().unwrap()[0].is_done() && session.store.health().unwrap().is_sound());
        assert_eq!(site.ask(&["--chat", chat, "Are you there?"]).joined("text"), "Still here.");

        let other = Site::new([]);
        other.run(&["import", site.path("then.json").to_str().unwrap()]);
        assert!(holds(
            &serde_json::from_str::<Value>(&other.export(chat, "chat.json")).unwrap()["entries"],
            &then["entries"]
        ));
    }
}

#[test]
fn a_commands_changes_and_their_undo_and_redo_open_whole() {
    let (site, exported) = (Site::new([]), include_str!("fixtures/format-2/commands.json"));
    install(&site, 2);
    let mut then: Value = serde_json::from_str(exported).unwrap();
    then.as_object_mut().unwrap().remove("version");
    assert!(is_whole(&site, &then));
}

#[test]
fn format_1_is_kept_as_it_was_until_something_is_deleted() {
    let site = Site::new([]);
    let (then, store) = (install(&site, 1), site.home().store());
    let bytes = fs::read(store.join("data.mdb")).unwrap();
    let session = Session::open(&site);
    assert!(
        fs::read(store.join("format-1.mdb")).unwrap() == bytes && fs::read(store.join("data.mdb")).unwrap() != bytes
    );
    session.store.delete(then["chat"]["id"].as_str().unwrap().parse().unwrap()).unwrap();
    drop(session);
    assert!(!site.any_file_holds("slope"));
}

#[test]
fn a_migration_that_fails_or_is_killed_leaves_format_1_in_use() {
    let site = Site::new([Reply::say("Still here.")]);
    let (then, store) = (install(&site, 1), site.home().store());
    // The new file cannot be made, as on a full disk.
    fs::write(store.join("fresh"), "").unwrap();
    assert!(is_whole(&site, &then) && site.ask(&["New."]).succeeded);

    fs::remove_file(store.join("fresh")).unwrap();
    for milliseconds in 0..20 {
        let mut process = site.command(&["chats"]).stdout(std::process::Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(3 * milliseconds));
        let _ = (process.kill(), process.wait());
    }
    assert!(is_whole(&site, &then) && site.run(&["chats"]).contains("New."));
}

#[test]
fn a_damaged_store_of_format_1_is_salvaged() {
    let site = Site::new([]);
    let (then, file) = (install(&site, 1), site.home().store().join("data.mdb"));
    let mut bytes = fs::read(&file).unwrap();
    bytes[..8192].fill(0);
    fs::write(file, bytes).unwrap();
    assert!(site.fail(&["chats"]).contains("waggle salvage"));
    site.run(&["salvage"]);
    assert!(site.export(then["chat"]["id"].as_str().unwrap(), "chat.md").contains("slope"));
}
