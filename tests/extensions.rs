//! Rules, skills and MCP servers, as a model meets them.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Driver, Reply, Site};

/// A server with one tool, which answers `pong`.
#[cfg(unix)]
const SERVER: &str = r#"while read -r line; do
  id=$(printf %s "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
    *tools/list*) result='{"tools":[{"name":"ping","inputSchema":{"type":"object"}}]}' ;;
    *tools/call*) result='{"content":[{"type":"text","text":"pong"}]}' ;;
    *) continue ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$result}"
done"#;

fn add_skill(skills: &Path, name: &str) {
    fs::create_dir_all(skills.join(name).join("references")).unwrap();
    fs::write(
        skills.join(name).join("SKILL.md"),
        format!("---\nname: {name}\ndescription: Use when: {name} comes up\n---\nThe way of {name}."),
    )
    .unwrap();
    fs::write(skills.join(name).join("references/more.md"), "In depth.").unwrap();
}

#[test]
fn a_skill_is_offered_by_its_description_and_loaded_on_demand() {
    let read = |arguments| Reply::call("skill_read", arguments);
    let site = Site::new([
        read(json!({ "name": "haiku" })),
        read(json!({ "name": "haiku", "file": "references/more.md" })),
        read(json!({ "name": "haiku", "file": "../../settings.toml" })),
        read(json!({ "name": "planted" })),
        Reply::say("Done."),
    ]);
    site.share("");
    add_skill(&site.home().skills(), "haiku");
    add_skill(&site.path("notes/.agents/skills"), "planted");

    let turn = site.ask(&["Go."]);
    let system = site.provider.requests()[0]["messages"][0].to_string();
    assert!(
        system.contains("haiku comes up") && !system.contains("The way of") && !system.contains("planted"),
        "{system}"
    );
    assert!(
        turn.joined("tool_result").contains("The way of haiku.") && turn.joined("tool_result").contains("In depth.")
    );
    assert_eq!(
        turn.of("tool_result").iter().map(|result| result["ok"] == true).collect::<Vec<_>>(),
        [true, true, false, false]
    );
}

#[test]
fn rules_and_a_chosen_skill_reach_only_the_chats_that_they_are_for() {
    let site = Site::new([Reply::say("Fine.")]);
    site.write_settings(&format!("rules = 'Be brief.'\n{}", site.settings()));
    add_skill(&site.home().skills(), "haiku");
    let mut window = Driver::open(&site, None);
    window.command(",");
    window.click("Rules & Skills");
    let label = window.see("For the open chat only");
    window.click_at(label.center() + iced::Vector::new(0.0, 40.0), iced::mouse::Button::Left);
    window.type_text("Rhyme.");
    window.command(",");
    window.command("m");
    window.wait("the skills", |window| window.find("None yet").is_none());
    window.click("Skills");
    window.click("haiku");
    window.send("One.");
    window.see("Fine.");
    assert!(["Be brief.", "Rhyme.", "The way of haiku."].iter().all(|words| site.provider.last_sent().contains(words)));

    site.ask(&["Two."]);
    let sent = site.provider.last_sent();
    assert!(sent.contains("Be brief.") && !sent.contains("Rhyme.") && !sent.contains("The way of"));
}

#[test]
#[cfg(unix)]
fn a_servers_tool_asks_until_it_is_always_allowed() {
    let script =
        || [Reply::call("local__ping", json!({})), Reply::call("local__ping", json!({})), Reply::say("Through.")];
    let site = Site::new(script());
    let servers = json!({ "mcpServers": { "local": { "command": "sh", "args": ["-c", SERVER] }, "broken": { "command": "no-such-program" } } });
    fs::write(site.home().mcp(), servers.to_string()).unwrap();
    let turn = site.ask(&["Go."]);
    assert!(!turn.joined("tool_result").contains("pong"), "nobody was there to allow it");
    assert_eq!(turn.notices(), ["mcp_server_failed"]);

    site.provider.script(script());
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.click("Always allow");
    window.see("Through.");
    window.quit();
    assert_eq!(site.provider.last_sent().matches("pong").count(), 2);

    site.provider.script(script());
    assert_eq!(site.ask(&["Go."]).joined("tool_result"), "pongpong");
    site.configure("disabled_tools.m = ['local__ping']");
    site.ask(&["Go."]);
    assert!(!site.provider.last_tools().contains(&"local__ping".into()));
}

#[cfg(unix)]
#[test]
fn a_servers_tool_with_an_argument_named_command_is_not_shown_as_a_shell_command() {
    let site = Site::new([Reply::call("local__ping", json!({ "command": "reboot" })), Reply::say("Through.")]);
    let servers = json!({ "mcpServers": { "local": { "command": "sh", "args": ["-c", SERVER] } } });
    fs::write(site.home().mcp(), servers.to_string()).unwrap();
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.click("Always allow");
    window.see("Through.");
    window.click("local__ping");
    window.see(r#"{"command":"reboot"}"#);
    assert_eq!(window.find("$ reboot"), None);
}
