//! The command line.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::site::KEY;
use crate::support::{Reply, Site};

#[test]
fn an_answer_is_printed_and_the_chat_is_listed_and_exported() {
    let site =
        Site::new([Reply::deltas(&[json!({ "reasoning_content": "Hmm." }), json!({ "content": "Grüße 🐝" })], "stop")]);
    assert_eq!(site.run(&["ask", "Say hello"]), "Grüße 🐝\n");

    let listed = site.run(&["chats"]);
    let (id, title) = listed.trim().split_once("  ").unwrap();
    assert_eq!(title, "Say hello");
    assert!(["Say hello", "Hmm.", "Grüße 🐝"].iter().all(|part| site.export(id, "chat.md").contains(part)));
}

#[test]
fn a_later_request_begins_exactly_as_the_earlier_one() {
    let site = Site::new([Reply::say("Noted.")]);
    let first = site.ask(&["One."]);
    assert!(site.ask(&["Two.", "--chat", first.chat()]).succeeded);

    let [first, second] = &site.provider.requests()[..] else { panic!() };
    let (before, after) = (first["messages"].as_array().unwrap(), second["messages"].as_array().unwrap());
    assert!(after.starts_with(before) && after.len() == before.len() + 2 && first["tools"] == second["tools"]);
}

#[test]
fn the_prompt_can_come_from_standard_input_as_windows_saves_it() {
    let site = Site::new([Reply::say("Gut.")]);
    let mut process = site.command(&["ask", "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    process
        .stdin
        .take()
        .unwrap()
        .write_all(&"\u{feff}Größe".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    assert!(process.wait().unwrap().success());
    assert_eq!(site.provider.requests()[0]["messages"][1]["content"], "Größe");
}

#[test]
fn the_key_is_sent_and_kept_nowhere_even_when_the_provider_repeats_it() {
    let site = Site::new([Reply::refuse(401, &format!("Incorrect API key: {KEY}"))]);
    site.configure("key_env = \"TEST_KEY\"");
    let error = site.ask(&["Go."]).joined("error");
    assert_eq!(site.provider.record().headers["authorization"], format!("Bearer {KEY}"));
    assert!(error.contains("Incorrect API key") && !error.contains(KEY) && !site.any_file_holds(KEY), "{error}");
}

#[test]
fn a_provider_with_one_model_needs_none_named() {
    let site = Site::new([Reply::say("Here.")]);
    site.write_settings(&format!("[providers.only]\nurl = \"{}\"", site.provider.url));
    assert_eq!(site.run(&["ask", "Go."]), "Here.\n");
    assert_eq!(site.run(&["models"]), "  only · m\n");
}

#[test]
fn bad_input_is_named_and_nothing_is_overwritten() {
    let site = Site::new([Reply::say("Unused.")]);
    let closed = format!("http://{}", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    for (settings, cause) in [
        (String::new(), "No model"),
        ("model = \"m\"\n\nprovider = oops\n".into(), "line 3"),
        ("model = \"m\"\nprovider = \"gone\"".into(), "“gone”"),
        ("model = \"m\"\n[providers.a]\nkind = \"anthropic\"".into(), "needs an API key"),
        (format!("model = \"m\"\n[providers.a]\nurl = \"{closed}\"\nkey_env = \"UNSET\""), "UNSET"),
        (format!("model = \"m\"\n[providers.a]\nurl = \"{closed}\""), "Cannot reach"),
        (format!("language = \"de\"\nmodel = \"m\"\n[providers.a]\nurl = \"{closed}\""), "nicht erreichbar"),
    ] {
        site.write_settings(&settings);
        let complaint = site.fail(&["ask", "Go."]);
        assert!(complaint.contains(cause), "{complaint}");
        assert_eq!(site.settings(), settings);
    }
    site.configure("");
    assert!(site.fail(&["ask", "Go.", "--chat", "0123456789abcdef"]).contains("no chat"));
    assert!(site.fail(&["ask", " "]).contains("empty"));
    if cfg!(target_os = "linux") {
        assert!(site.fail(&[]).contains("no display"));
    }
}

#[test]
fn the_doctor_fails_only_when_something_is_wrong() {
    let site = Site::new([Reply::say("Unused.")]);
    assert!(site.run(&["doctor"]).contains("✓ main: One model"));
    site.configure("key_env = \"UNSET\"");
    site.fail(&["doctor"]);
}

#[test]
fn the_doctor_names_a_shared_folder_that_is_not_there_and_a_backslash_in_double_quotes() {
    let site = Site::new([]);
    for (folder, said) in [("'~/no such folder'", "✗ Shared folder"), (r#""C:\Users\me""#, "in single quotes")] {
        site.write_settings(&format!("shared_folders = [{folder}]"));
        let output = site.command(&["doctor"]).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stdout).contains(said), "{output:?}");
    }
}

#[cfg(unix)]
#[test]
fn piped_text_beside_a_prompt_is_sent_or_said_to_be_left_out() {
    let site = Site::new([Reply::say("One."), Reply::say("Two.")]);
    let ask = |words: &[&str]| {
        let (input, mut writer) = std::io::pipe().unwrap();
        writer.write_all(b"the piped note").unwrap();
        drop(writer);
        String::from_utf8(site.command(words).stdin(input).output().unwrap().stderr).unwrap()
    };
    assert!(ask(&["ask", "Sum up."]).contains("has not been sent"));
    assert_eq!(ask(&["ask", "Sum up.", "--attach", "/dev/stdin"]), "");
    assert!(site.any_file_holds("the piped note"));
}
