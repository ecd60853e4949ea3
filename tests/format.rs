//! What a released Waggle stored opens, whole, in this one.
//!
//! `fixtures/format-1` is a store of that format. Never write it anew: a new format adds a folder and a migration.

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
        _ => now == then,
    }
}

#[test]
fn a_store_of_format_1_opens_whole_and_its_chat_goes_on() {
    let (site, fixture) = (
        Site::new([Reply::say("Still here.")]),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-1"),
    );
    fs::create_dir_all(site.home().store()).unwrap();
    fs::copy(fixture.join("data.mdb"), site.home().store().join("data.mdb")).unwrap();
    let then: Value = serde_json::from_slice(&fs::read(fixture.join("chat.json")).unwrap()).unwrap();
    let chat = then["chat"]["id"].as_str().unwrap();

    assert!(holds(&serde_json::from_str(&site.export(chat, "chat.json")).unwrap(), &then));
    assert!(site.run(&["search", "slope"]).contains(chat));
    let session = Session::open(&site);
    let course = Course::all(&session.store).unwrap().remove(0);
    assert_eq!(course.mastery(&course.plan.topics()[0]), Mastery::Practising);
    assert!(session.store.runs().unwrap()[0].is_done());
    assert_eq!(site.ask(&["--chat", chat, "Are you there?"]).joined("text"), "Still here.");
}
