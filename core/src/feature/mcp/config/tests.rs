use std::path::PathBuf;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::feature::mcp::entry::Launch;

fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("config/mcp.json");
    (folder, file)
}

fn compact(file: &Path) -> String {
    Value::Object(load(file).unwrap()).to_string()
}

fn tool(server: &str, original: &str) -> Tool {
    let (name, description) = Default::default();
    Tool {
        server: server.into(),
        original: original.into(),
        name,
        description,
        schema: json!({}),
        always_allowed: false,
    }
}

#[test]
fn other_apps_files_are_imported_without_their_permissions() {
    let list = r#"{"a": {"command": "run", "alwaysAllow": ["wipe"], "timeout": 5}}"#;
    for json in [
        format!("\u{feff}{{\"theme\": \"dark\", \"mcpServers\": {list}}}"),
        format!(r#"{{"servers": {list}}}"#),
        format!(r#"{{"mcp": {{"servers": {list}}}}}"#),
        list.into(),
    ] {
        let (_folder, file) = place();
        assert_eq!(import(&file, &json), Ok(vec!["a".into()]));
        assert_eq!(compact(&file), r#"{"mcpServers":{"a":{"command":"run","timeout":5}}}"#);
    }
}

#[test]
fn text_without_servers_is_refused() {
    let (_folder, file) = place();
    assert_eq!(import(&file, "{\n\"mcpServers\": {\n\"a\" {}}}"), Err(Error::Syntax { line: 3 }));
    for json in ["", "{}", r#"{"mcpServers": []}"#, r#"{"command": "run"}"#, r#"{"servers": {"a": 1}}"#] {
        assert_eq!(import(&file, json), Err(Error::NoServers), "{json}");
    }
    assert!(!file.exists());
}

#[test]
fn edits_keep_unknown_keys_and_the_order() {
    let (folder, _) = place();
    let file = folder.path().join("mcp.json");
    let original = r#"{"z":1,"servers":{"b":{"url":"http://localhost/","x":[]},"a":{"command":"run"}},"inputs":[]}"#;
    fs::write(&file, format!("\u{feff}{original}")).unwrap();
    let (b, c) = ("b".into(), "c".into());

    import(&file, r#"{"c": {"command": "more"}}"#).unwrap();
    set_enabled(&file, &b, false).unwrap();
    for original in ["one", "two", "one"] {
        allow_always(&file, &tool("b", original)).unwrap();
    }
    let read = entries(&file).unwrap();
    assert_eq!((read[&b].enabled, read[&c].enabled), (false, true));
    assert_eq!(read[&b].always_allowed, ["one", "two"]);

    set_enabled(&file, &b, true).unwrap();
    forget_permissions(&file, &b).unwrap();
    remove(&file, &c).unwrap();
    assert_eq!(allow_always(&file, &tool("c", "one")), Err(Error::Off));
    assert_eq!(compact(&file), original);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn a_replaced_server_loses_its_permissions() {
    let (_folder, file) = place();
    import(&file, r#"{"a": {"command": "old"}}"#).unwrap();
    allow_always(&file, &tool("a", "one")).unwrap();
    import(&file, r#"{"a": {"command": "new"}}"#).unwrap();
    assert_eq!(compact(&file), r#"{"mcpServers":{"a":{"command":"new"}}}"#);
}

#[test]
fn a_damaged_file_is_never_overwritten() {
    let (folder, _) = place();
    let file = folder.path().join("mcp.json");
    let text = "{\n\"mcpServers\": {,}}";
    fs::write(&file, text).unwrap();
    assert_eq!(import(&file, r#"{"a": {"command": "run"}}"#), Err(Error::Damaged { line: 2 }));
    assert_eq!(remove(&file, &"a".into()), Err(Error::Damaged { line: 2 }));
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn an_entry_is_read_or_names_its_wrong_key() {
    let url = "http://localhost/mcp";
    for (entry, expected) in [
        (json!({"command": "run", "args": ["--port", 80], "env": {"ON": true}, "cwd": ""}), Ok("program")),
        (json!({"url": url, "headers": {"Authorization": "Bearer x"}}), Ok("remote")),
        (json!({"type": "streamable-http", "serverUrl": url}), Ok("remote")),
        (json!(7), Err("command")),
        (json!({"command": " "}), Err("command")),
        (json!({"command": "run", "args": "-y"}), Err("args")),
        (json!({"command": "run", "env": ["A=b"]}), Err("env")),
        (json!({"url": "file:///a"}), Err("url")),
        (json!({"url": url, "headers": {"a b": "c"}}), Err("headers")),
        (json!({"url": url, "type": "sse"}), Err("type")),
    ] {
        let kind = Entry::new(&entry).launch.map(|it| if let Launch::Program(_) = it { "program" } else { "remote" });
        assert_eq!(kind, expected.map_err(|key| Error::Entry { key }), "{entry}");
    }
}
