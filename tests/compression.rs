//! What goes wrong with compression in other apps.

use serde_json::json;
use waggle_core::chat::{Id, Options};
use waggle_core::engine::Command;

use crate::support::{Reply, Session, Site};

fn site() -> Site {
    let site = Site::new([Reply::say("Done.").uncounted()]);
    site.provider.record().report = Some(Reply::report("Nothing that names a file.").uncounted());
    site
}

#[test]
fn the_first_message_comes_back_as_history_and_not_as_a_request() {
    let site = site();
    let (mut session, chat) = (Session::open(&site), Id::random());
    for text in ["Write a poem about bees.", "Thanks."] {
        session.say(chat, text, &Options::default());
    }
    session.obey(Command::Compress(chat));
    session.say(chat, "Now something else.", &Options::default());

    let sent = site.provider.last_sent();
    let at = |words| sent.find(words).unwrap();
    assert!(
        at("do not begin finished work again") < at("poem about bees")
            && at("poem about bees") < at("End of the history"),
        "{sent}"
    );
    assert!(sent.ends_with("\"Now something else.\"}]"), "{sent}");
}

#[test]
fn the_app_itself_tells_the_model_which_files_it_changed() {
    let site = site();
    site.share("");
    site.provider
        .script([Reply::call("local_write_file", json!({ "path": "budget.md", "content": "x" })), Reply::say("Done.")]);
    let (mut session, chat) = (Session::open(&site), Id::random());
    for text in ["Go.", "Thanks."] {
        session.say(chat, text, &Options::default());
    }
    session.obey(Command::Compress(chat));
    session.say(chat, "What did you change?", &Options::default());

    let sent = site.provider.last_sent();
    assert!(sent.contains("Files that you have changed: budget.md") && !sent.contains("local_write_file"), "{sent}");
}

#[test]
fn a_huge_first_message_does_not_keep_compression_from_freeing_room() {
    let site = site();
    site.configure("context_window = 16384");
    let (mut session, chat) = (Session::open(&site), Id::random());
    let huge = "All of this was pasted at the start. ".repeat(640);
    session.say(chat, &huge, &Options::default());
    for _ in 0..8 {
        session.say(chat, &"More talk. ".repeat(40), &Options::default());
    }

    assert!(site.provider.last_sent().len() < huge.len() / 2);
    let reports = site
        .provider
        .requests()
        .iter()
        .filter(|request| request.to_string().contains("You write the handover"))
        .count();
    assert!((1..=2).contains(&reports), "{reports} requests for a report");
}
