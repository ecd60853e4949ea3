//! `waggle run`.

use std::fs;

use serde_json::json;

use crate::support::{Reply, Site, wait_for};

fn write(site: &Site, text: &str) {
    fs::create_dir_all(site.home().workflows()).unwrap();
    fs::write(site.home().workflows().join("mine.toml"), text).unwrap();
}

#[test]
fn independent_steps_run_side_by_side_and_feed_the_last() {
    let site = Site::new([Reply::begin("First case."), Reply::begin("Second case."), Reply::say("Do it.")]);
    let run = site
        .command(&["run", "weigh-a-decision", "Keep bees"])
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    wait_for("both steps at once", || site.provider.is_open(0) && site.provider.is_open(1));
    site.provider.finish(0);
    site.provider.finish(1);

    let output = run.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stdout.as_slice()), (Some(0), b"Do it.\n".as_slice()));
    assert!(["Keep bees", "First case.", "Second case."].iter().all(|words| site.provider.last_sent().contains(words)));
    assert_eq!(site.run(&["chats"]), "");
}

#[test]
fn a_step_has_only_its_own_tools_and_no_plan() {
    let site = Site::new([Reply::call("local_read_file", json!({ "path": "a.txt" })), Reply::say("See @a.txt")]);
    site.share("PRIVATE");
    write(
        &site,
        "[[step]]\nname = 'a'\nprompt = 'Go.'\nfile_tools = false\n[[step]]\nname = 'b'\nprompt = '{{a}}'\nfile_tools = false\ndisabled_tools = ['ask_user']",
    );
    site.run(&["run", "mine"]);

    assert!(site.provider.requests().iter().all(|request| !request.to_string().contains("PRIVATE")));
    let tools = site.provider.last_tools();
    assert!(tools.contains(&"task_add".into()));
    assert!(
        tools.iter().all(|tool| !["local_read_file", "run_script", "plan_add", "ask_user"].contains(&tool.as_str())),
        "{tools:?}"
    );
}

#[test]
fn a_failed_step_holds_up_what_needs_it() {
    let site = Site::new([Reply::refuse(401, "Wrong key")]);
    write(&site, "[[step]]\nname = 'a'\nprompt = 'Go.'\n[[step]]\nname = 'b'\nprompt = '{{a}}'");
    assert!(site.fail(&["run", "mine"]).contains("Wrong key"));
    site.provider.script([Reply::deltas(&[json!({ "content": "Half of" })], "length")]);
    assert!(site.fail(&["run", "mine"]).contains("output limit"));
    assert_eq!(site.provider.requests().len(), 2);
}

#[test]
fn a_flawed_file_is_refused_before_any_request() {
    let site = Site::new([]);
    for (text, complaint) in [
        ("[[step]]\nname = 'a'\nprompt = '{{b}}'\n[[step]]\nname = 'b'\nprompt = '{{a}}'", "circle"),
        ("[[step]]\nname = 'a'\nprompt = 'x'\nfile_tool = false", "file_tool"),
    ] {
        write(&site, text);
        assert!(site.fail(&["run", "mine"]).contains(complaint));
    }
    assert!(site.fail(&["run", "other"]).contains("no workflow"));
}
